// What the options in the address come to: the server's summary of them, or the nearest options
// that it accepts. A choice is {query, summary}.

import { changed } from "./address.js";
import { showNotice } from "./messages.js";
import { fetchSummary } from "./server.js";

/** The choice in the address at this moment. `before` is the one on screen, if there is one. */
export async function currentChoice(address, before) {
  let query = new URLSearchParams(address.options);
  const tile = query.get("tile");
  // A change may shrink the world to the home square while the map is elsewhere.
  if (tile && tile === before?.query.get("tile") && liesAway(tile)) {
    const atHome = changed(query, { tile: before.summary.presetHasTile ? "0/0/0" : null });
    const { confinedBy } = await fetchSummary(`${atHome}`);
    if (confinedBy) {
      if (address.options.get("tile") === tile) address.setTile(atHome.get("tile"));
      showNotice(`Back at the home square, since ${confinedBy} covers only that.`);
      query = atHome;
    }
  }
  return { query, summary: await fetchSummary(`${query}`) };
}

/** As many of the options as the server accepts together, the earliest first. */
export async function acceptedChoice(options) {
  const all = [...new URLSearchParams(options)];
  const choiceOf = async (pairs) => {
    const query = new URLSearchParams(all.filter((pair) => pairs.includes(pair)));
    const summary = await fetchSummary(`${query}`).catch(() => null);
    return summary && { query, summary, pairs };
  };
  let best = (await choiceOf(all)) ?? (await choiceOf([]));
  // Twice, since an option may need one that follows it.
  for (const pair of [...all, ...all]) {
    if (best && !best.pairs.includes(pair)) best = (await choiceOf([...best.pairs, pair])) ?? best;
  }
  return best;
}

function liesAway(tile) {
  const [z, ...numbers] = tile.split("/").map(Number);
  return numbers.some((number) => number < 0 || number >= 2 ** z);
}
