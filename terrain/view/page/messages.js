// What the page says over the picture: a problem, a passing notice, and a layer's legend.

import { byId, element } from "./dom.js";
import { rounded } from "./numbers.js";

const NOTICE_TIME = 7000;
let noticeTimer;

const asSentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());

/** With null, takes the problem away. */
export function showProblem(text, { canUndo = false } = {}) {
  byId("problem").hidden = text === null;
  byId("problem").firstElementChild.textContent = asSentence(text ?? "");
  byId("undo").hidden = !canUndo;
}

export function showNotice(text, { stays = false } = {}) {
  clearTimeout(noticeTimer);
  byId("notice").hidden = text === null;
  byId("notice").textContent = asSentence(text ?? "");
  if (text !== null && !stays) noticeTimer = setTimeout(() => showNotice(null), NOTICE_TIME);
}

/** `layer` is the layer's entry in terrain.json. */
export function showLegend(layer) {
  const end = (value) => `${rounded(value, 3)} ${layer.unit}`;
  let entries = layer.legend ?? [];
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
