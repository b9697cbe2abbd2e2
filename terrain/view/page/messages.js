// What the page says over the picture: a problem, a passing notice, and a layer's legend.

import { byId, element } from "./dom.js";
import { rounded } from "./numbers.js";

const NOTICE_TIME = 7000;
const CHANNELS = ["#f00", "#0f0", "#00f", "#fff"];
let noticeTimer;

const asSentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());

/** With null, takes the problem away. */
export function showProblem(text, { canUndo = false } = {}) {
  byId("problem").hidden = text === null;
  byId("problem").firstElementChild.textContent = asSentence(text ?? "");
  byId("undo").hidden = !canUndo;
}

export function showNotice(text) {
  clearTimeout(noticeTimer);
  byId("notice").hidden = false;
  byId("notice").textContent = asSentence(text);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), NOTICE_TIME);
}

/** `layer` is the layer's entry in terrain.json. */
export function showLegend(layer) {
  const end = (value) => `${rounded(value, 3).toLocaleString("en")} ${layer.unit}`;
  const channels = layer.channels?.map((name, which) => ({ name, colour: CHANNELS[which] }));
  let entries = layer.legend ?? channels ?? [];
  if ("min" in layer) {
    entries = [
      { colour: "black", name: end(layer.min) },
      { colour: "white", name: end(layer.max) },
    ];
  }
  const keys = entries.map(({ colour, name }) => {
    const dot = element("i");
    dot.style.background = colour;
    return element("span", {}, dot, name);
  });
  byId("legend").replaceChildren(...keys);
  byId("legend").hidden = !keys.length;
}
