// The 3D view: fetches the map's ground, and lets the user circle it.

import { changed } from "./address.js";
import { byId, element, fitCanvas, oncePerFrame, paintTrack } from "./dom.js";
import { listenForGestures } from "./gestures.js";
import { showLegend } from "./legend.js";
import { modelOf } from "./model.js";
import { distanceText, metresText, tileName } from "./numbers.js";
import { Orbit, towards } from "./orbit.js";
import { Renderer } from "./renderer.js";
import { fetchPatch } from "./server.js";

const DRAFT_SAMPLES = 257;
const USUAL_STRETCH = 1.5;
const STEEP_ENOUGH = 0.25; // a block this tall for its length is not stretched unless asked

export class SceneView {
  #canvas = byId("scene");
  #stretch = byId("stretch");
  #renderer = null; // made on first use
  #orbit = new Orbit();
  #redraw = oncePerFrame(() => this.#draw());
  #shown = null; // the query, the summary, the model, and its samples along the longer side

  constructor(address) {
    this.address = address;
    listenForGestures(this.#canvas, this);
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    this.#stretch.oninput = () => {
      address.setViewpoint("height", this.#stretch.value);
      this.#redraw();
    };
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = Renderer.on(this.#canvas);
      this.#redraw();
    });
  }

  get works() {
    this.#renderer ??= Renderer.on(this.#canvas);
    return this.#renderer !== null;
  }

  async draft(summary, query) {
    if (`${query}` !== `${this.#shown?.query}`) await this.#fetch(summary, query, DRAFT_SAMPLES);
    showLegend(this.#shown.legend);
    await this.#redraw();
  }

  async sharpen(signal) {
    const { summary, query, samples } = this.#shown;
    const finest = this.#canvas.width > 700 ? 1025 : 513;
    if (samples >= finest) return;
    await this.#fetch(summary, query, finest, signal);
    showLegend(this.#shown.legend);
    await this.#redraw();
  }

  leave() {
    byId("needle").style.rotate = "";
  }

  drag(right, down, sideways) {
    const { clientHeight } = this.#canvas;
    this.#move((orbit) =>
      sideways ? orbit.slide(right / clientHeight, down / clientHeight) : orbit.turn(right, down),
    );
  }

  zoom(steps) {
    this.#move((orbit) => orbit.set(orbit.numbers.with(2, orbit.zoom + steps / 2)));
  }

  home() {
    this.address.setViewpoint("orbit", null);
    this.#redraw();
  }

  #move(change) {
    if (!this.#orbit.distance) return;
    this.#place();
    change(this.#orbit);
    const numbers = this.#orbit.numbers.map((number) => Number(number.toFixed(4)));
    this.address.setViewpoint("orbit", `${numbers}`);
    this.#redraw();
  }

  #place() {
    this.#orbit.set(this.address.numbers("orbit", 5) ?? this.#shown.summary.camera);
  }

  async #fetch(summary, query, samples, signal) {
    const asked = changed(query, { samples, draft: samples === DRAFT_SAMPLES });
    const patch = await fetchPatch("scene", asked, signal);
    signal?.throwIfAborted();
    const model = modelOf(patch, (query.get("layer") ?? "map") === "map");
    this.#shown = { summary, query, samples, model, legend: patch.legend };
    const { metres, lowest, highest } = model;
    const [low, high] = [lowest, highest].map((end) => metresText(end, (highest - lowest) / 50));
    byId("scene-facts").replaceChildren(
      element("span", {}, `${tileName(summary.tile)} · ${distanceText(metres)} across ·`),
      element("b", {}, `${low} to ${high}`),
    );
  }

  #draw() {
    if (!this.#shown || !this.#renderer || this.#canvas.hidden) return;
    fitCanvas(this.#canvas);
    const { model, summary } = this.#shown;
    const usual = model.top - model.bottom < STEEP_ENOUGH ? USUAL_STRETCH : 1;
    this.#stretch.value = this.address.numbers("height", 1)?.[0] ?? usual;
    const stretch = this.#stretch.valueAsNumber;
    byId("stretch-shown").value = `×${stretch.toFixed(1)}`;
    paintTrack(this.#stretch);
    const aspect = this.#canvas.width / this.#canvas.height;
    this.#place();
    const camera = this.#orbit.camera(model, stretch, aspect, summary.camera);
    // A mesh finer than about two pixels a cell costs much and shows nothing.
    const mostCells =
      2 ** Math.max(8, Math.round(Math.log2(this.#canvas.width) + this.#orbit.zoom - 1));
    this.#renderer.draw(model, { ...camera, stretch, sun: towards(...summary.sun) }, mostCells);
    byId("needle").style.rotate = `${180 - this.#orbit.bearing}deg`;
  }
}
