// The strip of other seeds, drawn with the options on screen.

import { changed } from "./address.js";
import { byId, element } from "./dom.js";
import { fetchPatch } from "./server.js";

const THUMBNAIL_PIXELS = 84;

export class SeedStrip {
  #strip = byId("thumbnails");
  #first = null;
  #seed;
  #query = null;
  #loading = new AbortController();

  constructor(pick) {
    this.#strip.onclick = (event) => {
      const button = event.target.closest("button");
      if (button) pick(button.value);
    };
    byId("earlier-seeds").onclick = () => this.#turn(-1);
    byId("more-seeds").onclick = () => this.#turn(1);
    this.#lay();
    new ResizeObserver(() => this.#lay() && this.load()).observe(this.#strip);
  }

  /** Marks what no longer matches; `load` draws it when the main picture is done. */
  show(query, seed) {
    const unrelated = { seed: null, tile: null, layer: null, export: null, layers: null };
    this.#query = changed(query, unrelated);
    this.#seed = seed;
    this.#first ??= /^\d{1,14}$/.test(seed) ? Number(seed) : 1;
    this.#label();
  }

  pause() {
    this.#loading.abort();
  }

  async load() {
    this.pause();
    const { signal } = (this.#loading = new AbortController());
    for (const button of this.#strip.querySelectorAll(".stale")) {
      const query = this.#queryOf(button);
      const asked = changed(query, { samples: 129, draft: true });
      // Whatever the server refuses here it refuses for the main picture too, which says so.
      const patch = await fetchPatch("tile", asked, signal).catch(() => null);
      if (!patch || signal.aborted) return;
      const canvas = button.firstChild;
      Object.assign(canvas, { width: patch.columns, height: patch.rows });
      canvas.getContext("2d").putImageData(patch.image, 0, 0);
      button.dataset.drawn = query;
      button.classList.remove("stale");
    }
  }

  #turn(pages) {
    if (this.#first === null) return;
    this.#first += pages * this.#strip.childElementCount;
    this.#strip.replaceChildren();
    this.#lay();
    this.load();
  }

  #queryOf(button) {
    return `${changed(this.#query, { seed: button.value })}`;
  }

  /** Fills the strip's width with buttons, and says whether their number changed. */
  #lay() {
    const count = Math.max(5, Math.round(this.#strip.clientWidth / THUMBNAIL_PIXELS));
    const buttons = [...this.#strip.children];
    if (count === buttons.length) return false;
    const fresh = () => element("button", {}, element("canvas"), element("span"));
    this.#strip.replaceChildren(...Array.from({ length: count }, (_, i) => buttons[i] ?? fresh()));
    this.#label();
    return true;
  }

  #label() {
    if (!this.#query) return;
    [...this.#strip.children].forEach((button, place) => {
      button.value = button.lastChild.textContent = this.#first + place;
      button.ariaLabel = `Seed ${button.value}`;
      button.ariaPressed = button.value === this.#seed;
      button.classList.toggle("stale", button.dataset.drawn !== this.#queryOf(button));
    });
  }
}
