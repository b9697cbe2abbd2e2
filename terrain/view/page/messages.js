// What the page says over the picture: a problem, or a passing notice.

import { byId } from "./dom.js";

const NOTICE_TIME = 7000;
let noticeTimer;

const asSentence = (text) => text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());

/** With null, takes the problem away. */
export function showProblem(text, { canUndo = false } = {}) {
  byId("problem").hidden = text === null;
  byId("problem").firstElementChild.textContent = asSentence(text ?? "");
  byId("undo-refused").hidden = !canUndo;
}

export function showNotice(text) {
  clearTimeout(noticeTimer);
  byId("notice").hidden = false;
  byId("notice").textContent = asSentence(text);
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), NOTICE_TIME);
}
