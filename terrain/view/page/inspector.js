// The chosen edit's numbers and name, in boxes.

import { byId, element } from "./dom.js";

const capital = (word) => word[0].toUpperCase() + word.slice(1);

export class Inspector {
  #form = byId("inspector");
  #shown = null;

  /** `set(key, value)` is called with each change; undefined leaves the value to the program. */
  constructor(kinds, set, remove) {
    Object.assign(this, { kinds, set, remove });
    this.#form.onsubmit = (event) => event.preventDefault();
  }

  show(edit, index) {
    this.#form.hidden = !edit;
    if (!edit) return;
    const fields = (this.kinds[edit.kind]?.fields ?? []).filter(
      ({ key }) => !edit.fixed && !(key === "radius" && edit.polygon),
    );
    // The boxes are kept while they are the same, since one of them may hold the focus.
    const layout = `${index} ${edit.kind} ${fields.length}`;
    if (layout !== this.#shown) this.#build(`${capital(edit.kind)} · edit ${index + 1}`, fields);
    this.#shown = layout;
    for (const input of this.#form.querySelectorAll("input")) {
      if (!input.matches(".typing")) input.value = edit[input.name] ?? "";
    }
  }

  #build(title, fields) {
    const remove = element("button", { type: "button", onclick: this.remove }, "Delete");
    const rows = fields.flatMap(({ key, help, usual, isNumber, names }) => {
      const placeholder = usual ?? (isNumber ? "auto" : "");
      const input = element("input", { type: "text", name: key, id: `edit-${key}`, placeholder });
      input.oninput = () => input.classList.add("typing");
      input.onblur = () => input.classList.remove("typing");
      input.onchange = () => {
        input.classList.remove("typing");
        const text = input.value.trim();
        const isPlain = isNumber && Number.isFinite(Number(text));
        this.set(key, text === "" ? undefined : isPlain ? Number(text) : text);
      };
      const list = element("datalist", { id: `edit-${key}s` }, ...names.map((n) => new Option(n)));
      if (names.length) input.setAttribute("list", list.id);
      const label = element("label", { htmlFor: input.id }, capital(key));
      label.dataset.help = input.dataset.help = `${help}.`;
      return [label, input, list];
    });
    this.#form.replaceChildren(element("b", {}, title), ...rows, remove);
  }
}
