// The page's state, kept in the address bar: the recipe in the query, the viewpoint after the #.
// Each change to the options is a step, which Undo or the Back button takes back.

const WRITE_DELAY = 350; // browsers refuse to rewrite the address at every frame of a drag
const MOST_STEPS = 100;

export class Address {
  #timer;
  #past; // each step is {options, place}
  #future;
  #place; // counts the steps that named another tile: only those move the map when taken back
  #isNewEntry = false;
  #gesture = null;
  #onTravel;

  /** `onTravel()` is called when the options or the viewpoint are replaced as a whole. */
  constructor(onTravel) {
    this.#onTravel = onTravel;
    this.#read();
    addEventListener("popstate", ({ state }) => {
      const here = { viewpoint: this.viewpoint, place: this.#place, options: this.options };
      this.#read();
      // An address that was typed has no state, and means all that it says.
      if (state) {
        this.viewpoint = here.viewpoint;
        if (here.place === this.#place) this.#keepTile(here.options);
      }
      this.#isNewEntry = false;
      this.#gesture = null;
      this.write();
      onTravel();
    });
    for (const type of ["pointerup", "pointercancel", "keyup", "focusout"]) {
      addEventListener(type, () => {
        this.#gesture = null;
        if (this.#timer) this.write();
      });
    }
    this.write();
  }

  /** Takes a step. Changes in a row that name one `gesture`, such as a slider's drag, are one. */
  step(options, gesture = null) {
    const next = new URLSearchParams(options);
    if (`${next}` === `${this.options}`) return;
    const continues = gesture !== null && gesture === this.#gesture;
    if (!continues) {
      if (this.#timer) this.write();
      this.#past = [...this.#past, this.#snapshot].slice(-MOST_STEPS);
      this.#future = [];
      this.#isNewEntry = true;
    }
    if (next.get("tile") !== this.options.get("tile")) this.#place++;
    [this.options, this.#gesture] = [next, gesture];
    if (continues) this.#writeSoon();
    else this.write();
  }

  /** The options before the last step, or null. */
  get previous() {
    return this.#past.at(-1)?.options ?? null;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /** The tile follows the map, and so is no step. */
  setTile(tile) {
    this.options = changed(this.options, { tile });
    this.#writeSoon();
  }

  setViewpoint(key, value) {
    this.viewpoint = changed(this.viewpoint, { [key]: value });
    this.#writeSoon();
  }

  /** The viewpoint's numbers under a key, or null unless there are `count` of them. */
  numbers(key, count) {
    const numbers = (this.viewpoint.get(key) ?? "").split(",").map(parseFloat);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
  }

  /** Brings the address bar up to date now. */
  write() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const part = (mark, values) =>
      values.size ? mark + `${values}`.replaceAll("%2C", ",").replaceAll("%2F", "/") : "";
    const url = location.pathname + part("?", this.options) + part("#", this.viewpoint);
    const state = { past: this.#past, future: this.#future, place: this.#place };
    history[this.#isNewEntry ? "pushState" : "replaceState"](state, "", url);
    this.#isNewEntry = false;
  }

  get #snapshot() {
    return { options: `${this.options}`, place: this.#place };
  }

  #travel(from, to) {
    if (!from.length) return;
    const [{ options, place }, before] = [from.pop(), this.options];
    to.push(this.#snapshot);
    this.options = new URLSearchParams(options);
    if (place === this.#place) this.#keepTile(before);
    [this.#place, this.#gesture, this.#isNewEntry] = [place, null, true];
    this.write();
    this.#onTravel();
  }

  #keepTile(options) {
    this.options = changed(this.options, { tile: options.get("tile") });
  }

  #read() {
    const { past = [], future = [], place = 0 } = structuredClone(history.state) ?? {};
    [this.#past, this.#future, this.#place] = [past, future, place];
    this.options = new URLSearchParams(location.search);
    this.viewpoint = new URLSearchParams(location.hash.slice(1));
  }

  #writeSoon() {
    this.#timer ??= setTimeout(() => this.write(), WRITE_DELAY);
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
