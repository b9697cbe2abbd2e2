// The panel of controls: a row for each declared option, under its group's heading.

import { byId, element } from "./dom.js";
import { WIDGETS } from "./widgets.js";

const OPEN_AT_FIRST = ["shape", "erode"]; // the groups that hold these

export class Panel {
  #rows;

  /** `set(key, text, gesture)` is called with each change; null takes an option back. */
  constructor(options, set) {
    const groups = new Map();
    this.#rows = options.map((option) => {
      const row = makeRow(option, (value, gesture) => set(option.key, value, gesture));
      const slot = document.querySelector(`[data-slot="${option.key}"]`);
      if (!slot && !groups.has(option.group)) {
        groups.set(option.group, element("details", {}, element("summary", {}, option.group)));
      }
      const holder = slot ?? groups.get(option.group);
      holder.append(row.line);
      if (OPEN_AT_FIRST.includes(option.key)) holder.open = true;
      return row;
    });
    byId("controls").append(...groups.values());
    for (const type of ["pointerover", "focusin"]) addEventListener(type, showHelp);
  }

  /** `summary` is of the `accepted` options. Any of `options` that differ are shown as typed. */
  show(summary, options, accepted) {
    for (const { option, line, widget, revert } of this.#rows) {
      const { key, help } = option;
      const isRefused = options.has(key) && options.get(key) !== accepted.get(key);
      const value = isRefused ? options.get(key) : summary.values[key];
      const idle = !isRefused && summary.idle[key];
      widget.show(value ?? summary.automatic[key] ?? "");
      line.classList.toggle("automatic", value === undefined);
      line.classList.toggle("changed", options.has(key));
      line.classList.toggle("idle", Boolean(idle));
      const unread = summary.unread[key] ? ` To change the files, it ${summary.unread[key]}.` : "";
      line.dataset.help = idle ? `--${key} ${idle}.` : `${help}.${unread}`;
      for (const input of line.querySelectorAll("input, select")) input.disabled = Boolean(idle);
      revert.hidden = !options.has(key);
    }
  }
}

function makeRow(option, set) {
  const name = option.key[0].toUpperCase() + option.key.slice(1).replaceAll("-", " ");
  const widget = WIDGETS[option.widget](option, set);
  const label = element("label", {}, name);
  if (widget.input) {
    label.htmlFor = widget.input.id = `option-${option.key}`;
    widget.input.setAttribute("aria-describedby", "help");
  }
  const revert = element("button", { className: "revert quiet", hidden: true });
  revert.title = revert.ariaLabel = `Reset ${name.toLowerCase()}`;
  const line = element("div", { className: "row" }, label, ...widget.parts, revert);
  revert.onclick = () => {
    line.querySelector("input, select").focus();
    set(null);
  };
  return { option, line, widget, revert };
}

function showHelp(event) {
  const help = event.target.closest?.("[data-help]")?.dataset.help;
  if (help) byId("help").textContent = help;
}
