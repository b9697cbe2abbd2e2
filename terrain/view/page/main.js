// Joins the parts. Any change goes into the address, and `refresh` brings the page up to date:
// first the controls and the command, then a draft, then the sharp picture, then the seed strip.

import { Address, changed } from "./address.js";
import { byId, selectValue } from "./dom.js";
import { MapView } from "./map.js";
import { showNotice, showProblem } from "./messages.js";
import { Panel } from "./panel.js";
import { SceneView } from "./scene.js";
import { SeedStrip } from "./seeds.js";
import { fetchJson, fetchSummary } from "./server.js";
import { Takeaway } from "./takeaway.js";

const SHARPEN_DELAY = 120; // a slider in motion gets drafts only
const PATIENCE = 4000;
const KEPT_BY_RESET = ["preset", "seed", "layer", "size", "export"];

const declared = await fetchJson("controls").catch((error) => {
  showProblem(error.message);
  throw error;
});
const address = new Address(enterView);
const views = { "3d": new SceneView(address), map: new MapView(address, followMap) };
const panel = new Panel(declared.options, setOption);
const seeds = new SeedStrip((seed) => setOption("seed", seed));
const exports = declared.options.find(({ key }) => key === "export").names;
const takeaway = new Takeaway(exports, setOption);

let view = null;
let summary = null;
let lastGood = "";
let latest = new AbortController();
let patience = null;
let drafting = Promise.resolve();

async function refresh() {
  latest.abort();
  seeds.pause();
  const { signal } = (latest = new AbortController());
  byId("stage").ariaBusy = true;
  patience ??= setTimeout(explainWait, PATIENCE);
  try {
    // A draft under way may finish, so that a drag shows something. Those queued behind it lapse.
    await (drafting = drafting.catch(() => {}).then(() => signal.aborted || draft(signal)));
    if (view !== views.map) await new Promise((resolve) => setTimeout(resolve, SHARPEN_DELAY));
    signal.throwIfAborted();
    await view.sharpen(signal);
    signal.throwIfAborted();
    seeds.load();
  } catch (error) {
    if (signal.aborted) return;
    const canUndo = `${address.options}` !== lastGood;
    showProblem(error.message, { canUndo });
    takeaway.setStale(canUndo);
  }
  clearTimeout(patience);
  patience = null;
  byId("waiting").hidden = true;
  byId("stage").ariaBusy = false;
}

async function draft(signal) {
  const query = await summarise();
  if (!signal.aborted) {
    panel.show(summary, query);
    selectValue(byId("preset"), query.get("preset") ?? "");
    selectValue(byId("layer"), query.get("layer") ?? "map");
  }
  takeaway.show(summary, query);
  seeds.show(query, summary.values.seed);
  document.title = `${summary.name} · terrain`;
  await view.draft(summary, query, signal);
  lastGood = `${query}`;
  showProblem(null);
}

/** Fetches the summary, and returns the query that it is for. */
async function summarise() {
  const query = new URLSearchParams(address.options);
  const tile = query.get("tile");
  // A change may shrink the world to the home square while the map is elsewhere.
  if (tile && tile === new URLSearchParams(lastGood).get("tile") && liesAway(tile)) {
    const atHome = changed(query, { tile: summary.presetHasTile ? "0/0/0" : null });
    const { confinedBy } = await fetchSummary(`${atHome}`);
    if (confinedBy) {
      address.setOption("tile", atHome.get("tile"));
      showNotice(`Back at the home square, since ${confinedBy} covers only that.`);
      return summarise();
    }
  }
  summary = await fetchSummary(`${query}`);
  return query;
}

function liesAway(tile) {
  const [z, ...numbers] = tile.split("/").map(Number);
  return numbers.some((number) => number < 0 || number >= 2 ** z);
}

function explainWait() {
  byId("waiting").hidden = !["erode", "rivers"].some((key) => summary?.values[key] === "true");
}

function setOption(key, value) {
  address.beginStep();
  address.setOption(key, value);
  if (key === "camera") views["3d"].home();
  refresh();
}

function setOptions(options) {
  address.beginStep();
  address.replaceOptions(options);
  refresh();
}

function startFrom(preset) {
  const kept = [...address.options].filter(([key]) => KEPT_BY_RESET.includes(key));
  setOptions(changed(kept, { preset: preset || null }));
}

function followMap(tile) {
  const isHome = tile?.every((number) => number === 0) && !summary.presetHasTile;
  const text = isHome ? null : tile?.join("/");
  if (tile && text !== address.options.get("tile")) address.setOption("tile", text);
  refresh();
}

function enterView() {
  const wantsMap = address.viewpoint.get("view") === "map";
  const name = wantsMap || !views["3d"].works ? "map" : "3d";
  if (name === "map" && !wantsMap)
    showNotice("The 3D view needs WebGL2, which this browser lacks.");
  view?.leave();
  view = views[name];
  for (const part of document.querySelectorAll("[data-view]"))
    part.hidden = part.dataset.view !== name;
  document.querySelector(`[name="view"][value="${name}"]`).checked = true;
  refresh();
}

byId("preset").append(...declared.presets.map((name) => new Option(name || "none", name)));
byId("layer").append(...declared.layers.map((name) => new Option(name)));
byId("preset").onchange = ({ target }) => startFrom(target.value);
byId("layer").onchange = ({ target }) =>
  setOption("layer", target.value === "map" ? null : target.value);
byId("reset-all").onclick = () => startFrom(byId("preset").value);
byId("undo").onclick = () => setOptions(lastGood);
byId("dice").onclick = () => setOption("seed", Math.floor(Math.random() * 1e6));
byId("zoom-in").onclick = () => view.zoom(1);
byId("zoom-out").onclick = () => view.zoom(-1);
byId("home").onclick = () => view.home();
document.querySelector(".tabs").onchange = ({ target }) => {
  address.setViewpoint("view", target.value === "map" ? "map" : null);
  enterView();
};
enterView();
