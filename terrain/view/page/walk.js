// The Walk view: keeps the ground round the walker fetched, moves them, and draws what they see.

import { changed } from "./address.js";
import { Chunks } from "./chunks.js";
import { byId, element, fitCanvas } from "./dom.js";
import { showLegend } from "./legend.js";
import { showProblem } from "./messages.js";
import { metresText } from "./numbers.js";
import { Outdoors } from "./outdoors.js";
import { ask, fetchPacked } from "./server.js";
import { Steering } from "./steering.js";
import { Walker } from "./walker.js";

const LONGEST_STEP = 0.5; // seconds; a stalled page does not leap
const REST = 6; // while only the ground changes, a slow frame is followed by this many times its time
const SLOW_FRAME = 100; // milliseconds; if frames take longer, wind and waves stand still
const STILL = matchMedia("(prefers-reduced-motion: reduce)");
const BY_TOUCH = matchMedia("(pointer: coarse)");

export class WalkView {
  #canvas = byId("walk");
  #walker = new Walker();
  #steering = new Steering(this.#canvas, this);
  #outdoors = null; // made on first use
  #chunks = null;
  #summary = null;
  #kit = null; // what the materials and models at hand depend on
  #placed; // the address's viewpoint when it last agreed with the walker
  #stale = null; // why the picture is out of date: "view" or "ground"
  #isRunning = false;
  #movedAt = 0;
  #frame = { began: 0, took: 0, isDrawing: false };
  #onShown = [];

  constructor(address) {
    this.address = address;
    byId("fly").onclick = () => {
      this.toggleFlight();
      this.#canvas.focus({ preventScroll: true });
    };
    new ResizeObserver(() => this.#redraw("view")).observe(this.#canvas);
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => location.reload());
  }

  get works() {
    this.#outdoors ??= Outdoors.on(this.#canvas, this.address.viewpoint.get("detail"));
    return this.#outdoors !== null;
  }

  async draft(summary, query, signal) {
    const asked = changed(query, { layer: null });
    if (`${asked}` !== `${this.#chunks?.query}`) {
      this.#chunks?.pause();
      const world = await (await ask("walk", asked, signal)).json();
      this.#chunks?.dispose();
      this.#outdoors.setWorld(world, summary.sun);
      this.#chunks = new Chunks(asked, world, {
        onLoad: (chunk) => {
          this.#outdoors.upload(chunk);
          this.#update("ground");
        },
        onDrop: (chunk) => this.#outdoors.release(chunk),
        onFailure: (error) => showProblem(error.message),
      });
    }
    this.#summary = summary;
    showLegend({});
    const written = this.address.viewpoint.get("walk");
    if (written !== this.#placed || written === null) {
      const place = this.address.numbers("walk", 4) ?? this.address.numbers("walk", 5);
      this.#walker.numbers = place ?? this.#chunks.world.start;
      this.#placed = written;
    }
    if (document.activeElement.matches('body, [name="view"]:not(:focus-visible)'))
      this.#canvas.focus({ preventScroll: true });
    this.#update("ground");
    await this.#chunks.until(() => signal.aborted || this.#chunks.drawn.length > 0);
    await this.#shown();
  }

  async sharpen(signal) {
    const chunks = this.#chunks;
    const kit = ["seed", "palette"].map((key) => this.#summary.values[key]);
    const key = `${[...kit, chunks.query.get("preset"), chunks.query.get("revision")]}`;
    if (key !== this.#kit) {
      this.#outdoors.setMaterials(await fetchPacked("materials", chunks.query, signal));
      this.#redraw("ground");
      await this.#outdoors.setModels(await fetchPacked("models", chunks.query, signal));
      this.#kit = key;
      this.#update("ground");
    }
    await chunks.until(() => signal.aborted);
    await this.#shown();
  }

  leave() {
    this.#chunks?.pause();
    byId("needle").style.rotate = "";
    if (document.pointerLockElement) document.exitPointerLock();
  }

  zoom() {}

  home() {
    if (!this.#isLive) return;
    this.#walker.numbers = this.#chunks.world.start;
    this.#moved();
  }

  look(right, up) {
    if (!this.#isLive) return;
    this.#walker.look(right, up);
    this.#moved();
  }

  toggleFlight() {
    if (!this.#isLive) return;
    this.#walker.isFlying = !this.#walker.isFlying;
    this.#moved();
  }

  /** Walks for the time since the last call, if the walker was being steered then. */
  wake() {
    const now = performance.now();
    const seconds = this.#movedAt ? Math.min((now - this.#movedAt) / 1000, LONGEST_STEP) : 0;
    this.#movedAt = this.#steering.isActive ? now : 0;
    if (!this.#isLive || !this.#steering.isActive) return;
    this.#walker.move(this.#steering.wish, seconds, this.#solids);
    this.#moved();
  }

  get #isLive() {
    return this.#summary !== null && !this.#canvas.hidden;
  }

  get #solids() {
    return this.#outdoors.props?.solidsNear(this.#chunks, this.#walker) ?? [];
  }

  #moved() {
    this.#update("view");
    this.address.setViewpoint("walk", (this.#placed = `${this.#walker.numbers}`));
  }

  #update(reason) {
    if (!this.#isLive) return;
    const walker = this.#walker;
    walker.settle(this.#chunks, this.#solids);
    this.#chunks.update(walker.east, walker.south, walker.altitude);
    this.#showFacts();
    this.#redraw(reason);
  }

  /** Resolves when the picture on the screen is up to date. */
  #shown() {
    this.#redraw("view");
    return this.#isLive && new Promise((resolve) => this.#onShown.push(resolve));
  }

  async #redraw(reason) {
    if (this.#stale !== "view") this.#stale = reason;
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      while (this.#isLive && this.#tick(performance.now())) {
        // Without a GPU, even asking for frames takes time from drawing them.
        const isSlow = this.#frame.took > SLOW_FRAME;
        await new Promise(isSlow ? (go) => setTimeout(go, SLOW_FRAME) : requestAnimationFrame);
      }
    } finally {
      this.#isRunning = false;
      for (const resolve of this.#onShown.splice(0)) resolve();
    }
  }

  /** Begins a frame only once the last is done, so a slow machine lags by one. False when idle. */
  #tick(now) {
    const frame = this.#frame;
    this.wake();
    if (frame.isDrawing) {
      if (this.#outdoors.isBusy) return true;
      Object.assign(frame, { isDrawing: false, took: now - frame.began });
      for (const resolve of frame.awaited) resolve();
    }
    const isSlow = frame.took > SLOW_FRAME;
    if (!this.#chunks.drawn.length) return false;
    if (!this.#stale && (STILL.matches || isSlow)) return this.#steering.isActive;
    if (this.#stale === "ground" && isSlow && now < frame.began + REST * frame.took) return true;
    this.#stale = null;
    Object.assign(frame, { began: now, isDrawing: true, awaited: this.#onShown.splice(0) });
    fitCanvas(this.#canvas);
    const tally = this.#outdoors.draw(this.#chunks, this.#walker, STILL.matches ? 0 : now / 1000);
    Object.assign(this.#canvas.dataset, tally, { chunks: this.#chunks.count });
    return true;
  }

  #showFacts() {
    const { east, south, height, bearing, isFlying } = this.#walker;
    const [across, down] = [east, south].map((at) => metresText(Math.abs(at), 1));
    const ways = [east < 0 ? "west" : "east", south < 0 ? "north" : "south"];
    byId("walk-facts").replaceChildren(
      element("span", {}, `${across} ${ways[0]}, ${down} ${ways[1]} ·`),
      "Eye at",
      element("b", {}, metresText(height, 0.1)),
    );
    const keys = `W A S D · drag to look · ${isFlying ? "E and Q rise and sink" : "Shift runs"}`;
    byId("walk-help").textContent = BY_TOUCH.matches ? "Left thumb moves, right looks" : keys;
    byId("fly").ariaPressed = isFlying;
    byId("needle").style.rotate = `${-bearing}deg`;
  }
}
