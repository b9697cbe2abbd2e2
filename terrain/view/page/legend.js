// The legend of the layer in view: a ramp of colours with numbers, keys with names, or both.

import { byId, element } from "./dom.js";

export function showLegend({ title, ramp, keys }) {
  const parts = [element("b", {}, title), ramp && rampOf(ramp), keys && keysOf(keys)];
  byId("legend").replaceChildren(...parts.filter(Boolean));
  byId("legend").hidden = !title;
}

/** Each stop has an equal share of the width, with its colour above the middle of its number. */
function rampOf(stops) {
  const at = (place) => `${(100 * (place + 0.5)) / stops.length}%`;
  const bar = element("i");
  const colours = stops.map(({ colour }, place) => `${colour} ${at(place)}`);
  bar.style.background = `linear-gradient(90deg, ${colours})`;
  const numbers = element("div", {}, ...stops.map(({ name }) => element("span", {}, name)));
  return element("div", { className: "ramp" }, bar, numbers);
}

function keysOf(keys) {
  const entries = keys.map(({ colour, name }) => {
    const dot = element("i");
    dot.style.background = colour;
    return element("span", {}, dot, name);
  });
  return element("div", { className: "keys" }, ...entries);
}
