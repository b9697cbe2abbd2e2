// The map view: tiles of the endless plane, the frame that the command makes, and the readouts.

import { changed } from "./address.js";
import { byId, element, fitCanvas, oncePerFrame } from "./dom.js";
import { fromCentre, listenForGestures } from "./gestures.js";
import { showLegend } from "./legend.js";
import { distanceText, metresText, roundLength, tileName } from "./numbers.js";
import { Tiles, heightIn } from "./tiles.js";
import { Viewport } from "./viewport.js";

const SCALE_BAR_PIXELS = 120;
const UNDER_TOOLBAR = 64;

export class MapView {
  #canvas = byId("map");
  #context = this.#canvas.getContext("2d");
  #viewport = new Viewport(this.#canvas);
  #redraw = oncePerFrame(() => this.#draw());
  #tiles = null;
  #summary = null;
  #pointer = null;
  #placed; // the address's viewpoint when it last agreed with the viewport

  /** `onMove(tile)` is told the framed tile when the map moves, and null when it is resized. */
  constructor(address, onMove, editor) {
    Object.assign(this, { address, onMove, editor });
    editor.attach(this.#canvas, this.#viewport, (place) => this.#heightAt(place));
    listenForGestures(this.#canvas, this);
    this.#canvas.addEventListener("pointermove", (e) => this.#point(fromCentre(this.#canvas, e)));
    this.#canvas.addEventListener("pointerleave", () => this.#point(null));
    this.#canvas.addEventListener("keydown", () => this.#point(null));
    new ResizeObserver(() => {
      this.#draw();
      if (this.#isLive) onMove(null);
    }).observe(this.#canvas);
  }

  async draft(summary, query, signal) {
    const viewport = this.#viewport;
    viewport.setWorld(summary);
    if (!signal.aborted) this.#followAddress(summary.tile);

    // The old picture stays until the new one can fill the window.
    const pictured = `${changed(query, { tile: null })}`;
    const tiles = this.#tiles?.query === pictured ? this.#tiles : new Tiles(pictured, this.#redraw);
    if (tiles !== this.#tiles) {
      this.#tiles?.pause();
      await tiles.want(viewport.draftsInSight());
    }
    showLegend(tiles.legend);
    [this.#tiles, this.#summary] = [tiles, summary];
    const { confinedBy } = summary;
    byId("confined").textContent = confinedBy && `${confinedBy} covers only the home square`;
    this.#redraw();
  }

  async sharpen() {
    const [viewport, tiles] = [this.#viewport, this.#tiles];
    const inSight = viewport.tilesInSight();
    const hasGaps = inSight.some((place) => !tiles.covering(place));
    await tiles.want([...(hasGaps ? viewport.draftsInSight() : []), ...inSight]);
    if (tiles === this.#tiles && this.#isLive) showLegend(tiles.legend);
    await this.#redraw();
  }

  leave() {
    this.#tiles?.pause();
  }

  drag(right, down) {
    if (!this.#isLive) return;
    this.#viewport.moveTo(...this.#viewport.placeAt([-right, -down]), this.#viewport.zoom);
    this.#moved();
  }

  zoom(steps, at = [0, 0]) {
    if (!this.#isLive) return;
    const viewport = this.#viewport;
    const [x, y] = viewport.placeAt(at);
    viewport.zoomBy(steps);
    viewport.moveTo(x - at[0] / viewport.scale, y - at[1] / viewport.scale, viewport.zoom);
    this.#moved();
  }

  home() {
    if (!this.#isLive) return;
    this.#viewport.frameTile([0, 0, 0]);
    this.#moved();
  }

  /** The address changes under the map with the Back button, or when a tile is typed. */
  #followAddress(tile) {
    const viewport = this.#viewport;
    const written = this.address.viewpoint.get("at");
    const place = written !== this.#placed && this.address.numbers("at", 3);
    if (place) viewport.moveTo(...place);
    else if (written !== this.#placed) viewport.frameTile(tile);
    else viewport.moveTo(viewport.x, viewport.y, viewport.zoom);
    this.#placed = written;
    if (`${viewport.framedTile}` === `${tile}`) return;
    viewport.frameTile(tile);
    this.#placed = null;
    this.address.setViewpoint("at", null);
  }

  get #isLive() {
    return this.#summary !== null && !this.#canvas.hidden;
  }

  #moved() {
    const { x, y, zoom, framedTile } = this.#viewport;
    const decimals = 4 + Math.ceil(Math.max(0, zoom) * Math.log10(2));
    const place = [x.toFixed(decimals), y.toFixed(decimals), zoom.toFixed(3)];
    this.#placed = `${place.map(Number)}`;
    this.address.setViewpoint("at", this.#placed);
    this.#redraw();
    this.onMove(framedTile);
  }

  #draw() {
    if (!this.#isLive) return;
    const density = fitCanvas(this.#canvas);
    this.#context.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
    for (const place of this.#viewport.tilesInSight()) {
      const tile = this.#tiles.covering(place);
      if (tile) this.#drawTile(tile, place, density);
      if (tile?.z === place.z) continue;
      // On the way out, the finer tiles just seen are better than a blur.
      for (const quarter of [0, 1, 2, 3]) {
        const [x, y] = [2 * place.x + (quarter % 2), 2 * place.y + (quarter >> 1)];
        const finer = this.#tiles.get({ z: place.z + 1, x, y });
        if (finer) this.#drawTile(finer, finer, density);
      }
    }
    this.#drawFrame(density);
    this.editor.draw();
    this.#showScale();
    this.#point(this.#pointer);
  }

  /** Left, top, width and height in whole pixels, so that neighbours leave no gap. */
  #onCanvas({ z, x, y }, [width, height], density) {
    const viewport = this.#viewport;
    const scale = viewport.scale * density;
    const across = (at) =>
      Math.round(((at * width) / 2 ** z - viewport.x) * scale + this.#canvas.width / 2);
    const down = (at) =>
      Math.round(((at * height) / 2 ** z - viewport.y) * scale + this.#canvas.height / 2);
    return [across(x), down(y), across(x + 1) - across(x), down(y + 1) - down(y)];
  }

  /** Neighbours share their edge samples, so a tile reaches from pixel centre to pixel centre. */
  #drawTile(tile, place, density) {
    const parts = 2 ** (place.z - tile.z);
    const [width, height] = [(tile.columns - 1) / parts, (tile.rows - 1) / parts];
    const left = 0.5 + (place.x - tile.x * parts) * width;
    const top = 0.5 + (place.y - tile.y * parts) * height;
    const target = this.#onCanvas(place, this.#viewport.cell, density);
    this.#context.drawImage(tile.bitmap, left, top, width, height, ...target);
  }

  #drawFrame(density) {
    const context = this.#context;
    const [z, x, y] = this.#viewport.framedTile;
    const frame = this.#onCanvas({ z, x, y }, this.#viewport.outline, density);
    const outside = new Path2D();
    outside.rect(0, 0, this.#canvas.width, this.#canvas.height);
    outside.rect(...frame);
    context.fillStyle = "#0c0f1330";
    context.fill(outside, "evenodd");
    for (const [colour, width] of [
      ["#0c0f1370", 4],
      ["#fff", 1.5],
    ]) {
      Object.assign(context, { strokeStyle: colour, lineWidth: width * density });
      context.strokeRect(...frame);
    }

    const top = Math.max(frame[1], UNDER_TOOLBAR * density);
    const label = `${tileName([z, x, y])} · ${distanceText(this.#summary.extent / 2 ** z)}`;
    const [left, right] = [
      Math.max(frame[0], 0),
      Math.min(frame[0] + frame[2], this.#canvas.width),
    ];
    this.#drawLabel(label, (left + right) / 2, top, density);
  }

  #drawLabel(text, x, y, density) {
    const context = this.#context;
    context.font = `${12 * density}px ${getComputedStyle(this.#canvas).fontFamily}`;
    const [width, height] = [context.measureText(text).width + 18 * density, 22 * density];
    context.beginPath();
    context.roundRect(x - width / 2, y - height / 2, width, height, height / 2);
    context.fillStyle = "#10141ae6";
    context.fill();
    Object.assign(context, { fillStyle: "#e6eaef", textAlign: "center", textBaseline: "middle" });
    context.fillText(text, x, y);
  }

  get #metresPerPixel() {
    return this.#summary.extent / this.#viewport.scale;
  }

  #showScale() {
    const [bar, words] = byId("scale").children;
    const metres = roundLength(SCALE_BAR_PIXELS * this.#metresPerPixel);
    bar.style.width = `${metres / this.#metresPerPixel}px`;
    words.textContent = distanceText(metres);
  }

  #heightAt(place) {
    const { level: z, cell } = this.#viewport;
    const inTiles = (level) => place.map((at, axis) => (at / cell[axis]) * 2 ** level);
    const [x, y] = inTiles(z).map(Math.floor);
    const tile = this.#tiles.covering({ z, x, y });
    return tile && heightIn(tile, ...inTiles(tile.z));
  }

  /** Shows the height under the pointer, or else at the centre. */
  #point(pointer) {
    this.#pointer = pointer;
    if (!this.#isLive) return;
    const place = this.#viewport.placeAt(pointer ?? [0, 0]);
    const height = this.#heightAt(place);
    if (height === null) return byId("map-facts").replaceChildren();
    const step = this.#metresPerPixel;
    const [across, down] = place.map((at) => metresText(Math.abs(at) * this.#summary.extent, step));
    const ways = [place[0] < 0 ? "west" : "east", place[1] < 0 ? "north" : "south"];
    byId("map-facts").replaceChildren(
      element("span", {}, `${across} ${ways[0]}, ${down} ${ways[1]} ·`),
      "Height",
      element("b", {}, metresText(height, step / 10)),
    );
  }
}
