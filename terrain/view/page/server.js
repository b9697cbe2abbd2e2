// What the page asks of the server. A refusal becomes an Error with the server's message.

export async function ask(route, query, signal, body) {
  const posted = body ? { method: "POST", body } : {};
  let response;
  try {
    response = await fetch(`api/${route}?${new URLSearchParams(query)}`, { signal, ...posted });
  } catch {
    signal?.throwIfAborted();
    throw new Error("The preview's server does not answer. Start it again with: terrain view");
  }
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const factsOf = (response) => JSON.parse(response.headers.get("Terrain-Facts"));

export const fetchJson = async (route, query) => (await ask(route, query)).json();

const summaries = new Map();

/** The last few are kept: a moving map asks for them at every frame. */
export async function fetchSummary(query) {
  if (summaries.size > 50) summaries.clear();
  if (!summaries.has(query)) summaries.set(query, await fetchJson("summary", query));
  return summaries.get(query);
}

export const forgetSummaries = () => summaries.clear();

/** A piece of ground: its heights, its colours and, in a scene, the depth of its water. */
export async function fetchPatch(route, query, signal) {
  const response = await ask(route, query, signal);
  const facts = factsOf(response);
  const body = await response.arrayBuffer();
  const count = facts.rows * facts.columns;
  const pixels = new Uint8ClampedArray(body, 4 * count, 4 * count);
  return {
    ...facts,
    heights: new Float32Array(body, 0, count),
    image: new ImageData(pixels, facts.columns, facts.rows),
    depths: new Float32Array(body, 8 * count),
  };
}

const ARRAYS = { float32: Float32Array, uint32: Uint32Array, uint8: Uint8Array };

/** Facts and named arrays, as `packed` in walk.py writes them. */
export async function fetchPacked(route, query, signal) {
  const body = await (await ask(route, query, signal)).arrayBuffer();
  const start = 4 + new DataView(body).getUint32(0, true);
  const { arrays, ...facts } = JSON.parse(new TextDecoder().decode(body.slice(4, start)));
  for (const [name, [type, offset, count]] of Object.entries(arrays))
    facts[name] = new ARRAYS[type](body, start + offset, count);
  return facts;
}

export async function fetchFile(route, query) {
  const response = await ask(route, query);
  return { ...factsOf(response), blob: await response.blob() };
}
