// Keys, mouse and touch for Walk. On a touch screen the left half is a stick and the right looks.

import { byId } from "./dom.js";
import { clamp } from "./numbers.js";

// By place on the keyboard, so that they suit any layout.
const KEYS = {
  ...{ KeyW: ["ahead", 1], KeyS: ["ahead", -1], ArrowUp: ["ahead", 1], ArrowDown: ["ahead", -1] },
  ...{ KeyD: ["right", 1], KeyA: ["right", -1], ArrowRight: ["turn", 1], ArrowLeft: ["turn", -1] },
  ...{ KeyE: ["up", 1], KeyQ: ["up", -1], Space: ["up", 1], PageUp: ["tilt", 1] },
  PageDown: ["tilt", -1],
};
const STICK_PIXELS = 50; // pushed twice as far, it runs
const DEGREES_PER_PIXEL = 0.18;

export class Steering {
  #held = new Set();
  #isHurrying = false;
  #stick = null;

  /** `view` has `look(right, up)` in degrees, `wake()`, `toggleFlight()` and `home()`. */
  constructor(canvas, view) {
    canvas.onkeydown = (event) => {
      this.#isHurrying = event.shiftKey;
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code in KEYS) this.#held.add(event.code);
      else if (event.code === "KeyF") event.repeat || view.toggleFlight();
      else if (event.key === "Home") view.home();
      else return;
      event.preventDefault();
      view.wake();
    };
    canvas.onkeyup = (event) => {
      this.#isHurrying = event.shiftKey;
      view.wake(); // the last stretch is walked before the key is forgotten
      this.#held.delete(event.code);
    };
    canvas.onblur = () => this.#held.clear();

    const pointers = new Map();
    canvas.onpointerdown = (event) => {
      canvas.focus({ preventScroll: true });
      if (document.pointerLockElement) return;
      canvas.setPointerCapture(event.pointerId);
      const isStick = event.pointerType === "touch" && event.offsetX < canvas.clientWidth / 2;
      const from = [event.offsetX, event.offsetY];
      if (isStick && !this.#stick) this.#showStick({ id: event.pointerId, from, push: [0, 0] });
      else pointers.set(event.pointerId, from);
    };
    canvas.onpointermove = (event) => {
      const at = [event.offsetX, event.offsetY];
      const look = (right, down) => view.look(right * DEGREES_PER_PIXEL, -down * DEGREES_PER_PIXEL);
      if (document.pointerLockElement) look(event.movementX, event.movementY);
      else if (event.pointerId === this.#stick?.id) {
        const push = at.map((pixels, axis) => (pixels - this.#stick.from[axis]) / STICK_PIXELS);
        view.wake();
        this.#showStick({ ...this.#stick, push });
      } else if (pointers.has(event.pointerId)) {
        look(...at.map((pixels, axis) => pixels - pointers.get(event.pointerId)[axis]));
        pointers.set(event.pointerId, at);
      }
    };
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => {
      view.wake();
      pointers.delete(pointerId);
      if (pointerId === this.#stick?.id) this.#showStick(null);
    };
    canvas.ondblclick = () => canvas.requestPointerLock?.()?.catch(() => {});
    canvas.oncontextmenu = (event) => event.preventDefault();
  }

  get isActive() {
    return this.#held.size > 0 || this.#stick !== null;
  }

  /** Each way runs from -1 to 1. */
  get wish() {
    const [right, back] = this.#stick?.push ?? [0, 0];
    const wish = { ahead: -back, right, up: 0, turn: 0, tilt: 0 };
    for (const code of this.#held) wish[KEYS[code][0]] += KEYS[code][1];
    for (const way in wish) wish[way] = clamp(wish[way], -1, 1);
    return { ...wish, isHurrying: this.#isHurrying || Math.hypot(right, back) > 2 };
  }

  #showStick(stick) {
    this.#stick = stick;
    byId("stick").hidden = !stick;
    if (!stick) return;
    const pixels = (pair, scale) => pair.map((at) => `${at * scale}px`).join(" ");
    byId("stick").style.translate = pixels(stick.from, 1);
    const reach = STICK_PIXELS / Math.max(1, Math.hypot(...stick.push));
    byId("stick").firstElementChild.style.translate = pixels(stick.push, reach);
  }
}
