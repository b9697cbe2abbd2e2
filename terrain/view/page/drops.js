// A sketch, a heightmap or a recipe that is dropped on the page, or chosen with its button.

import { byId } from "./dom.js";
import { showProblem } from "./messages.js";
import { ask } from "./server.js";

/** Calls `onFile(option)` with the option that starts from each file that the server could read. */
export function listenForDrops(largest, onFile) {
  async function send([file, ...others]) {
    if (!file) return;
    if (others.length) throw new Error("Drop one file at a time.");
    if (file.size > largest) {
      throw new Error(
        `"${file.name}" is over the limit of ${largest >> 20} MB for a dropped file; ` +
          "name it in a preset, and run terrain view FILE.toml.",
      );
    }
    onFile(await (await ask("upload", { name: file.name }, null, file)).json());
  }
  const take = (files) => send([...files]).catch(({ message }) => showProblem(message));

  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("drop-here").hidden = type !== "dragover";
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    take(target.files);
    target.value = ""; // so that the same file, saved again, is a change
  };
}

export function showUpload(token) {
  byId("open").textContent = token?.replace(/ \(\w+\)$/, "") ?? "A file…";
  byId("forget-upload").hidden = !token;
}
