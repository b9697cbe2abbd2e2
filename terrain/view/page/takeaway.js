// The footer: the command for what is on screen, and the downloads.

import { byId, element, selectValue } from "./dom.js";
import { showNotice, showProblem } from "./messages.js";
import { fetchFile } from "./server.js";

export class Takeaway {
  #query;
  #name;

  constructor(exports, set) {
    const target = byId("target");
    target.append(new Option("PNG only", ""), ...exports.map((name) => new Option(name)));
    target.onchange = () => set("export", target.value);
    byId("copy").onclick = copyCommand;
    byId("save-recipe").onclick = (event) => this.#save(event.currentTarget, "recipe", "-recipe");
    byId("save-zip").onclick = (event) => this.#save(event.currentTarget, "zip", "");
    this.setStale(true);
  }

  show(summary, query) {
    this.#query = query;
    this.#name = summary.name;
    // A line may break between flags, but not inside one.
    const flags = summary.command.split(/ (?=--)/).map((flag) => element("span", {}, flag));
    byId("command").replaceChildren(...flags.flatMap((flag) => [" ", flag]).slice(1));
    selectValue(byId("target"), summary.values.export);
    this.setStale(false);
  }

  /** While the options are refused, there is nothing to take. */
  setStale(stale) {
    byId("take").classList.toggle("stale", stale);
    for (const id of ["copy", "save-recipe", "save-zip"]) byId(id).disabled = stale;
  }

  async #save(button, route, ending) {
    if (button.ariaBusy === "true") return;
    button.ariaBusy = true;
    const name = this.#name + ending;
    showProblem(null);
    try {
      const { blob, notes } = await fetchFile(route, this.#query);
      const download = `${name}.${blob.type.endsWith("zip") ? "zip" : "toml"}`;
      const href = URL.createObjectURL(blob);
      element("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      if (notes.length) showNotice(notes.join("\n"));
    } catch (error) {
      showProblem(error.message);
    } finally {
      button.ariaBusy = false;
    }
  }
}

async function copyCommand() {
  await navigator.clipboard.writeText(byId("command").textContent);
  byId("copy").textContent = "Copied";
  setTimeout(() => (byId("copy").textContent = "Copy"), 1500);
}
