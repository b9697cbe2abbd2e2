// The page's state, kept in the address bar: the recipe in the query, the viewpoint after the #.

const WRITE_DELAY = 200; // browsers refuse to rewrite the address at every frame of a drag

export class Address {
  #timer;
  #isStep = false;

  constructor(onTravel) {
    this.#read();
    addEventListener("popstate", () => {
      clearTimeout(this.#timer);
      this.#isStep = false;
      this.#read();
      onTravel();
    });
  }

  /** Sets an option, or with null takes it back. It goes last, and so overrides the others. */
  setOption(key, value) {
    this.options.delete(key);
    if (value !== null) this.options.set(key, value);
    this.#writeSoon();
  }

  replaceOptions(options) {
    this.options = new URLSearchParams(options);
    this.#writeSoon();
  }

  setViewpoint(key, value) {
    if (value === null) this.viewpoint.delete(key);
    else this.viewpoint.set(key, value);
    this.#writeSoon();
  }

  /** The viewpoint's numbers under a key, or null unless there are `count` of them. */
  numbers(key, count) {
    const numbers = (this.viewpoint.get(key) ?? "").split(",").map(parseFloat);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
  }

  /** Makes the change in hand one that the Back button undoes. */
  beginStep() {
    this.#isStep = true;
  }

  #read() {
    this.options = new URLSearchParams(location.search);
    this.viewpoint = new URLSearchParams(location.hash.slice(1));
  }

  #writeSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#write(), WRITE_DELAY);
  }

  #write() {
    // However long a slider is held, its drag is one step.
    if (document.querySelector("input:active")) return this.#writeSoon();
    const part = (mark, values) =>
      values.size ? mark + `${values}`.replaceAll("%2C", ",").replaceAll("%2F", "/") : "";
    const url = location.pathname + part("?", this.options) + part("#", this.viewpoint);
    history[this.#isStep ? "pushState" : "replaceState"](null, "", url);
    this.#isStep = false;
  }
}

/** A copy of a query with some keys set, or with null removed. */
export function changed(query, changes) {
  const copy = new URLSearchParams(query);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) copy.delete(key);
    else copy.set(key, value);
  }
  return copy;
}
