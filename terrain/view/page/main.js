// Joins the parts. Any change goes into the address, and `refresh` brings the page up to date:
// first the controls and the command, then a draft, then the sharp picture, then the seed strip.

import { Address, changed } from "./address.js";
import { acceptedChoice, currentChoice } from "./choice.js";
import { byId, selectValue } from "./dom.js";
import { listenForDrops, showUpload } from "./drops.js";
import { Editor } from "./editor.js";
import { MapView } from "./map.js";
import { showNotice, showProblem } from "./messages.js";
import { Panel } from "./panel.js";
import { SceneView } from "./scene.js";
import { SeedStrip } from "./seeds.js";
import { fetchJson } from "./server.js";
import { Takeaway } from "./takeaway.js";
import { listenForUndo, showUndo } from "./undo.js";
import { WalkView } from "./walk.js";
import { watchPreset } from "./watch.js";

const SHARPEN_DELAY = 120; // a slider in motion gets drafts only
const PATIENCE = 4000;
const KEPT_BY_RESET = ["preset", "seed", "layer", "size", "export"];
const KEPT_BY_UPLOAD = ["seed", "export", "landscape", "erode", "palette"];

const declared = await fetchJson("controls").catch((error) => {
  showProblem(error.message);
  throw error;
});
const address = new Address(enterView);
const editor = new Editor(declared.editKinds, address, (edits) => setOption("edits", edits));
// Each view has the methods `draft`, `sharpen`, `leave`, `zoom` and `home`.
const views = {
  "3d": new SceneView(address),
  map: new MapView(address, followMap, editor),
  walk: new WalkView(address),
};
const panel = new Panel(declared.options, setOption);
const seeds = new SeedStrip((seed) => setOption("seed", seed));
const exports = declared.options.find(({ key }) => key === "export").names;
const takeaway = new Takeaway(exports, setOption, () => currentChoice(address, accepted));

let view = null;
let accepted = null; // the last choice that the server summarised
let drawn = null; // the last one that it drew
let revision = null; // of the user's preset, once that has been edited
let latest = new AbortController();
let patience = null;
let drafting = Promise.resolve();

async function refresh() {
  latest.abort();
  seeds.pause();
  const { signal } = (latest = new AbortController());
  byId("stage").ariaBusy = true;
  patience ??= setTimeout(explainWait, PATIENCE);
  showUndo(address);
  try {
    const choice = await currentChoice(address, accepted);
    signal.throwIfAborted();
    showControls((accepted = choice));
    takeaway.show(choice.summary);
    await draft(choice, signal);
    showProblem(null);
    if (view !== views.map) await new Promise((resolve) => setTimeout(resolve, SHARPEN_DELAY));
    signal.throwIfAborted();
    await view.sharpen(signal);
    signal.throwIfAborted();
    seeds.load();
  } catch (error) {
    if (!signal.aborted) await showRefusal(error, signal);
    if (signal.aborted) return;
  }
  clearTimeout(patience);
  patience = null;
  byId("waiting").hidden = true;
  byId("stage").ariaBusy = false;
}

function showControls({ query, summary }) {
  const { options } = address;
  panel.show(summary, options, query);
  editor.show(summary, query);
  showUpload(options.get("upload"));
  selectValue(byId("preset"), options.get("preset") ?? "");
  selectValue(byId("layer"), options.get("layer") ?? "map");
  document.title = `${summary.name} · terrain`;
}

/** A draft under way may finish, so that a drag shows something. Those queued behind it lapse. */
async function draft(choice, signal) {
  const query = changed(choice.query, { revision });
  drafting = drafting
    .catch(() => {})
    .then(async () => {
      if (signal.aborted) return;
      seeds.show(query, choice.summary.values.seed);
      await view.draft(choice.summary, query, signal);
      drawn = choice;
    });
  await drafting;
  signal.throwIfAborted();
}

/** The panel keeps the refused value, over the last picture that could be made. */
async function showRefusal(error, signal) {
  if (!drawn) {
    // The page was opened on the refused options.
    const nearest = await acceptedChoice(address.previous ?? address.options);
    accepted ??= nearest;
    if (nearest) await draft(nearest, signal).catch(() => {});
  }
  if (signal.aborted) return;
  if (accepted) showControls(accepted);
  const canUndo = drawn !== null && `${drawn.query}` !== `${address.options}`;
  showProblem(error.message, { canUndo });
  takeaway.setStale(canUndo || !drawn);
}

function explainWait() {
  const { erode, rivers, landscape } = accepted?.summary.values ?? {};
  byId("waiting").hidden = !(landscape || erode === "true" || rivers === "true");
}

/** Sets an option, or with null takes it back. It goes last, and so overrides the others. */
function setOption(key, value, gesture = null) {
  const dependants = (value === null && accepted?.summary.dependants[key]) || [];
  const others = [...address.options].filter(([other]) => ![key, ...dependants].includes(other));
  if (["seed", "tile"].includes(key)) address.setViewpoint("walk", null);
  if (key === "camera") views["3d"].home();
  setOptions(changed(others, { [key]: value }), gesture);
}

function setOptions(options, gesture = null) {
  address.step(options, gesture);
  refresh();
}

function startFrom(preset) {
  address.setViewpoint("walk", null);
  const kept = [...address.options].filter(([key]) => KEPT_BY_RESET.includes(key));
  setOptions(changed(kept, { preset: preset || null }));
}

/** A recipe replaces every option. A sketch or a heightmap brings its own size and shore. */
function startFromFile(option) {
  const kept = [...address.options].filter(([key]) => KEPT_BY_UPLOAD.includes(key));
  for (const key of ["at", "walk"]) address.setViewpoint(key, null);
  setOptions(changed(option.upload ? kept : [], option));
}

function followMap(tile) {
  const isHome = tile?.every((number) => number === 0) && !accepted.summary.presetHasTile;
  const text = isHome ? null : tile?.join("/");
  if (tile) address.setViewpoint("walk", null); // the next walk starts in the frame
  if (tile && text !== address.options.get("tile")) address.setTile(text);
  refresh();
}

function enterView() {
  const wanted = ["map", "walk"].find((name) => name === address.viewpoint.get("view")) ?? "3d";
  const name = wanted === "map" || views[wanted].works ? wanted : "map";
  if (name !== wanted) showNotice("The 3D view needs WebGL2, which this browser lacks.");
  if (view !== views[name]) view?.leave();
  view = views[name];
  for (const part of document.querySelectorAll("[data-view]"))
    part.hidden = !part.dataset.view.split(" ").includes(name);
  document.querySelector(`[name="view"][value="${name}"]`).checked = true;
  refresh();
}

byId("preset").append(...declared.presets.map((name) => new Option(name || "none", name)));
byId("layer").append(...declared.layers.map((name) => new Option(name)));
byId("preset").onchange = ({ target }) => startFrom(target.value);
byId("layer").onchange = ({ target }) =>
  setOption("layer", target.value === "map" ? null : target.value);
byId("reset-all").onclick = () => startFrom(byId("preset").value);
byId("undo-refused").onclick = () =>
  address.previous === `${drawn.query}` ? address.undo() : setOptions(drawn.query);
byId("dice").onclick = () => setOption("seed", Math.floor(Math.random() * 1e6));
byId("zoom-in").onclick = () => view.zoom(1);
byId("zoom-out").onclick = () => view.zoom(-1);
byId("home").onclick = () => view.home();
document.querySelector(".tabs").onchange = ({ target }) => {
  address.setViewpoint("view", target.value === "3d" ? null : target.value);
  address.write();
  enterView();
};
byId("forget-upload").onclick = () => setOption("upload", null);
listenForDrops(declared.largestUpload, startFromFile);
listenForUndo(address);
watchPreset(declared, (edited) => {
  revision = edited;
  refresh();
});
enterView();
