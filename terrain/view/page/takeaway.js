// The footer: the command for what is on screen, and the downloads.

import { byId, element, selectValue } from "./dom.js";
import { showNotice, showProblem } from "./messages.js";
import { fetchFile } from "./server.js";

const FILE_NAMES = { recipe: ({ name }) => `${name}-recipe`, zip: ({ zipName }) => zipName };

export class Takeaway {
  #choose;
  #saving = { recipe: new Map(), zip: new Map() }; // what is under way, by its query

  /** `choose()` promises the query and summary of the options at the moment of the call. */
  constructor(exports, set, choose) {
    this.#choose = choose;
    const target = byId("target");
    target.append(new Option("PNG only", ""), ...exports.map((name) => new Option(name)));
    target.onchange = () => set("export", target.value);
    this.#onClick("copy", copyCommand);
    this.#onClick("save-recipe", (choice, button) => this.#save("recipe", choice, button));
    this.#onClick("save-zip", (choice, button) => this.#save("zip", choice, button));
    // What is being typed may mend a refusal, and a disabled button would drop the click.
    addEventListener("input", (event) => event.target.type === "text" && this.setStale(false));
    this.setStale(true);
  }

  show(summary) {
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

  #onClick(id, take) {
    const button = byId(id);
    button.onclick = () => {
      button.focus(); // a tap need not leave a box, and only leaving it enters its text
      take(this.#choose(), button).catch(({ message }) => {
        if (byId("problem").hidden) showProblem(message);
      });
    };
  }

  /** Each waits for those before it. A second click for a file that is under way adds nothing. */
  async #save(route, choice, button) {
    showProblem(null);
    const { query, summary } = await choice;
    const saving = this.#saving[route];
    if (saving.has(`${query}`)) return;
    const turn = Promise.allSettled([...saving.values()]);
    const saved = turn.then(() => download(route, query, FILE_NAMES[route](summary)));
    saving.set(`${query}`, saved);
    button.ariaBusy = true;
    await saved.finally(() => {
      saving.delete(`${query}`);
      button.ariaBusy = saving.size > 0;
    });
  }
}

async function download(route, query, name) {
  const { blob, notes } = await fetchFile(route, query);
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `${name}.${blob.type.endsWith("zip") ? "zip" : "toml"}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (notes.length) showNotice(notes.join("\n"));
}

async function copyCommand(choice, button) {
  // Safari allows a write only during the click, so the clipboard is given a promise.
  const text = choice.then(({ summary }) => new Blob([summary.command], { type: "text/plain" }));
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}
