// The Undo and Redo buttons, and their keys.

import { byId } from "./dom.js";

export function listenForUndo(address) {
  byId("undo").onclick = () => address.undo();
  byId("redo").onclick = () => address.redo();
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    if (event.target.matches(".typing")) return; // the box undoes what has not been entered yet
    event.preventDefault();
    if (key === "y" || event.shiftKey) address.redo();
    else address.undo();
  });
}

export function showUndo(address) {
  byId("undo").ariaDisabled = address.previous === null;
  byId("redo").ariaDisabled = !address.canRedo;
}
