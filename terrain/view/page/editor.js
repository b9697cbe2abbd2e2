// Placing, dragging and deleting edits on the map. The option `edits` lists them all in order, as
// JSON: a table for each that was made or changed here, and an index for each of the preset's own.

import { byId, element } from "./dom.js";
import { fromCentre } from "./gestures.js";
import { Inspector } from "./inspector.js";
import { markParts, newMark } from "./marks.js";
import { distance, newEdit, pointsOf, simplified, withPoints } from "./shapes.js";

const DOUBLE_CLICK = 500; // milliseconds
// In pixels.
const SLIP = 5; // a press that moves less is a click
const NEW_RADIUS = 45;
const STROKE_TOLERANCE = 4;
const NUDGES = { ArrowLeft: [-4, 0], ArrowRight: [4, 0], ArrowUp: [0, -4], ArrowDown: [0, 4] };
const HELP = {
  spot: "Click to place it, or drag out its radius",
  area: "Click for a circle, or drag round its outline",
  line: "Drag along its way, or click each point and then press Enter",
};

export class Editor {
  #marks = byId("marks");
  #summary = null;
  #edits = []; // each is {item, edit}: what the option holds, and its table
  #chosen = null;
  #tool = null;
  #clicked = []; // the points of a line so far
  #sketch = null; // the edit being drawn
  #isDragging = false;
  #pressed = null; // the handle, as {index, grip, point, time}

  /** `onChange(text)` is told the new value of the option. */
  constructor(kinds, address, onChange) {
    Object.assign(this, { kinds, address, onChange });
    const set = (key, value) => this.#change({ ...this.#edits[this.#chosen].edit, [key]: value });
    this.inspector = new Inspector(kinds, set, () => this.#remove());
    for (const kind of Object.keys(kinds)) {
      const button = element("button", { value: kind, onclick: () => this.#pick(kind) }, kind);
      button.dataset.kind = kind;
      byId("tools").append(button);
    }
    byId("draw").onclick = () => {
      this.#pick(null);
      this.#showTools(byId("tools").hidden);
    };
    this.#marks.onpointerdown = (event) => this.#press(event);
    this.#marks.addEventListener("focusin", ({ target }) => this.#choose(target.dataset.index));
    addEventListener("keydown", (event) => this.#key(event));
  }

  /** `heightAt(place)` takes a place in extents, as the viewport does. */
  attach(canvas, viewport, heightAt) {
    Object.assign(this, { canvas, viewport, heightAt });
    canvas.addEventListener("pointerdown", () => this.#choose(null));
    const passOn = (event) => {
      event.preventDefault();
      canvas.dispatchEvent(new WheelEvent("wheel", event));
    };
    this.#marks.addEventListener("wheel", passOn, { passive: false });
  }

  /** `summary` is of the `accepted` options. An edit that was refused is shown too, to be mended. */
  show(summary, accepted) {
    if (this.#isDragging) return;
    this.#summary = summary;
    const itemsOf = (query) => parsedList(query.get("edits")) ?? summary.edits.map((_, i) => i);
    const known = new Map(itemsOf(accepted).map((item, i) => [item, summary.edits[i]]));
    this.#edits = itemsOf(this.address.options)
      .map((item) => ({ item, edit: known.get(item) ?? item }))
      .filter(({ edit }) => edit?.kind in this.kinds && pointsOf(edit).every?.(Array.isArray));
    this.#choose(this.#edits[this.#chosen] ? this.#chosen : null);
  }

  draw() {
    if (!this.#summary || !this.viewport.outline || this.canvas.hidden) return;
    const { viewport, canvas } = this;
    const [scale, { extent }] = [viewport.scale, this.#summary];
    const toPixels = ([east, south]) => [
      (east / extent - viewport.x) * scale + canvas.clientWidth / 2,
      (south / extent - viewport.y) * scale + canvas.clientHeight / 2,
    ];
    const edits = [...this.#edits.map(({ edit }) => edit), ...(this.#sketch ? [this.#sketch] : [])];
    // A mark is kept and filled anew, since it may hold the focus.
    while (this.#marks.children.length > edits.length) this.#marks.lastChild.remove();
    while (this.#marks.children.length < edits.length) this.#marks.append(newMark());
    edits.forEach((edit, index) => {
      const [mark, isChosen] = [this.#marks.children[index], index === this.#chosen];
      Object.assign(mark.dataset, { index, kind: edit.kind });
      mark.ariaLabel = `Edit ${index + 1}: ${edit.name ?? edit.kind}`;
      mark.ariaPressed = isChosen;
      mark.replaceChildren(...markParts(edit, isChosen, toPixels, scale / extent));
    });
  }

  get #pixel() {
    return this.#summary.extent / this.viewport.scale;
  }

  /** No finer than the pointer can tell, which keeps the command short. */
  #snapped(metres) {
    const decimals = Math.min(Math.max(0, Math.ceil(-Math.log10(this.#pixel))), 6);
    return Number(metres.toFixed(decimals));
  }

  #placeOf(event) {
    const place = this.viewport.placeAt(fromCentre(this.canvas, event));
    return place.map((at) => this.#snapped(at * this.#summary.extent));
  }

  #showTools(isOpen) {
    byId("tools").hidden = !isOpen;
    byId("draw").ariaExpanded = isOpen;
  }

  #pick(kind) {
    [this.#tool, this.#clicked, this.#sketch] = [kind, [], null];
    this.#showTools(false);
    byId("draw").lastElementChild.textContent = kind ? `Drawing: ${kind}` : "Draw";
    byId("tool-help").textContent = kind ? HELP[this.kinds[kind].form] : "";
    this.#marks.classList.toggle("drawing", kind !== null);
    if (kind) this.canvas.focus({ preventScroll: true });
    this.#choose(null);
  }

  #choose(index) {
    this.#chosen = this.#edits[index] ? Number(index) : null;
    this.inspector.show(this.#edits[this.#chosen]?.edit, this.#chosen);
    this.draw();
  }

  #commit() {
    this.#choose(this.#chosen);
    this.onChange(JSON.stringify(this.#edits.map(({ item }) => item)));
  }

  #change(edit) {
    this.#edits[this.#chosen] = { item: edit, edit };
    this.#commit();
  }

  #remove() {
    this.#edits.splice(this.#chosen, 1);
    this.#chosen = null;
    this.canvas.focus({ preventScroll: true });
    this.#commit();
  }

  #add(shape, wasClick = false) {
    const [kind, { extent, relief }] = [this.#tool, this.#summary];
    const heights = pointsOf(shape).map((place) => this.heightAt(place.map((at) => at / extent)));
    const around = { ground: Math.max(...heights), relief, wasClick };
    const edit = newEdit(kind, this.kinds[kind].required, shape, around);
    this.#pick(null);
    this.#chosen = this.#edits.length;
    this.#change(edit);
  }

  /** Follows a press to its end. Both functions get the places so far, once it is not a click. */
  #follow(press, onMove, onDrag, onClick = () => {}) {
    const [places, done] = [[this.#placeOf(press)], new AbortController()];
    const on = (type, listener) =>
      addEventListener(type, (e) => e.pointerId === press.pointerId && listener(e), done);
    on("pointermove", (event) => {
      const place = this.#placeOf(event);
      if (places.length === 1 && distance(place, places[0]) < SLIP * this.#pixel) return;
      this.#isDragging = true;
      places.push(place);
      onMove(places);
      this.draw();
    });
    for (const type of ["pointerup", "pointercancel"]) {
      on(type, () => {
        done.abort();
        this.#isDragging = false;
        (places.length > 1 ? onDrag : onClick)(places);
      });
    }
  }

  #press(event) {
    if (event.button || !event.isPrimary || !this.#summary) return;
    event.preventDefault();
    this.canvas.focus({ preventScroll: true });
    if (this.#tool) return this.#drawNew(event);
    const { index } = event.target.closest("g").dataset;
    const { grip, point } = event.target.dataset;
    // A finger's events stop if what it pressed is taken away, as a mark's parts are when drawn.
    this.#marks.setPointerCapture(event.pointerId);
    const last = this.#pressed;
    this.#pressed = { index, grip, point: Number(point), time: event.timeStamp };
    this.#choose(index);
    const entry = this.#edits[index];
    const before = entry.edit;
    if (before.fixed) return;
    const move = (places) => (entry.edit = this.#dragged(before, places[0], places.at(-1)));
    // The browser sends no double click, since the first press draws the handle anew.
    const isSecond = ["index", "grip", "point"].every((key) => last?.[key] === this.#pressed[key]);
    const click = () => isSecond && event.timeStamp - last.time < DOUBLE_CLICK && this.#removePoint();
    this.#follow(event, move, () => this.#change(entry.edit), click);
  }

  #dragged(edit, from, to) {
    const [{ grip, point }, points] = [this.#pressed, pointsOf(edit)];
    if (grip === "radius") return { ...edit, radius: this.#radius(edit.at, to) };
    if (grip === "point") return withPoints(edit, points.with(point, to));
    if (grip === "between") return withPoints(edit, points.toSpliced(point, 0, to));
    return this.#shifted(edit, [to[0] - from[0], to[1] - from[1]]);
  }

  #shifted(edit, by) {
    const shift = (place) => place.map((at, axis) => this.#snapped(at + by[axis]));
    return withPoints(edit, pointsOf(edit).map(shift));
  }

  #radius(middle, edge) {
    return this.#snapped(Math.max(distance(middle, edge), SLIP * this.#pixel));
  }

  #drawNew(event) {
    const { form } = this.kinds[this.#tool];
    const shapeOf = (places) => {
      if (form === "spot") return { at: places[0], radius: this.#radius(places[0], places.at(-1)) };
      const points = simplified(places, STROKE_TOLERANCE * this.#pixel);
      if (form === "line") return { path: [...this.#clicked, ...points] };
      if (points.length > 3) return { polygon: points };
      return { at: places[0], radius: this.#radius(places[0], places.at(-1)) };
    };
    const sketch = (shape) => (this.#sketch = this.#tool && { kind: this.#tool, ...shape });
    const click = ([at]) => {
      if (!this.#tool) return;
      const radius = Number((NEW_RADIUS * this.#pixel).toPrecision(2));
      if (form !== "line") return this.#add({ at, radius }, true);
      const last = this.#clicked.at(-1);
      if (last && distance(last, at) < 2 * SLIP * this.#pixel) return this.#finishLine();
      this.#clicked.push(at);
      sketch({ path: this.#clicked });
      this.draw();
    };
    const finish = (places) => this.#tool && this.#add(shapeOf(places));
    this.#follow(event, (places) => sketch(shapeOf(places)), finish, click);
  }

  #finishLine() {
    if (this.#clicked.length > 1) this.#add({ path: this.#clicked });
  }

  #removePoint() {
    const edit = this.#edits[this.#chosen]?.edit;
    if (!edit || this.#pressed?.grip !== "point") return;
    const points = pointsOf(edit).toSpliced(this.#pressed.point, 1);
    this.#pressed = null;
    if (points.length >= (edit.path ? 2 : 3)) this.#change(withPoints(edit, points));
  }

  #key(event) {
    const { key, target } = event;
    if (this.canvas.hidden || target.matches("input, select")) return;
    const edit = this.#edits[this.#chosen]?.edit;
    if (key === "Escape") this.#pick(null);
    else if (key === "Enter" && this.#tool && target === this.canvas) this.#finishLine();
    else if (edit && (key === "Delete" || key === "Backspace")) this.#remove();
    else if (edit && !edit.fixed && key in NUDGES && this.#marks.contains(target)) {
      const by = NUDGES[key].map((pixels) => pixels * this.#pixel);
      this.#change(this.#shifted(edit, by));
    } else return;
    event.preventDefault();
  }
}

function parsedList(text) {
  try {
    const list = JSON.parse(text);
    return Array.isArray(list) ? list : null;
  } catch {
    return null; // the server says what is wrong with it
  }
}
