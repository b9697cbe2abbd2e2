// One widget for each kind of option. Each is given the option's declaration and `set(text)`,
// and returns its `parts`, the `input` that its label names, and `show(text)`. A slider passes
// itself to `set` too, so that its drag is one step.

import { element, paintTrack, selectValue } from "./dom.js";
import { rounded } from "./numbers.js";

const WIDE_RANGE = 2000; // past this, a slider moves by ratios
const MOST_DIGITS = 10; // that its box widens for

function text({ hint = "" }, set) {
  const input = element("input", { type: "text", placeholder: hint, spellcheck: false });
  input.autocomplete = "off";
  const { classList } = input;
  function enter() {
    if (!classList.contains("typing")) return;
    classList.remove("typing");
    set(input.value.trim() || null);
  }
  input.oninput = () => classList.add("typing");
  input.onchange = input.onblur = enter;
  const show = (value) => classList.contains("typing") || (input.value = value);
  return { parts: [input], input, show };
}

function slider({ key, low, high, whole }, set) {
  const byRatio = high > WIDE_RANGE && low >= 0;
  const least = low || 1;
  const step = whole || high - low > 20 ? 1 : 0.01;
  const ends = byRatio
    ? { min: Math.log10(least), max: Math.log10(high), step: 0.05 }
    : { min: low, max: high, step };
  const input = element("input", { type: "range", ...ends });
  const box = text({ hint: "auto" }, set);
  box.input.ariaLabel = `${key}, as a number`;
  box.input.inputMode = "decimal";
  let held = false; // answers lag behind a drag, and must not pull the thumb back

  input.onpointerdown = () => (held = true);
  input.onpointerup = input.onpointercancel = input.onchange = () => (held = false);
  input.oninput = () => {
    let value = input.valueAsNumber;
    if (byRatio) value = Math.min(high, rounded(10 ** value, 2));
    const shown = `${whole ? Math.round(value) : value}`;
    box.show(shown);
    input.ariaValueText = shown;
    paintTrack(input);
    set(shown, input);
  };
  function show(value) {
    if (held) return;
    box.show(value);
    box.input.style.setProperty("--digits", Math.min(value.length, MOST_DIGITS));
    input.ariaValueText = value;
    // Among small whole numbers several steps round to one value; the thumb must get past them.
    const isThere = byRatio && whole && Math.round(10 ** input.value) === Number(value);
    if (!isThere) input.value = byRatio ? Math.log10(Math.max(value, least)) : value || low;
    paintTrack(input);
  }
  return { parts: [element("div", { className: "slider" }, input, box.input)], input, show };
}

function direction({ key }, set) {
  let angles = [];
  const ranges = [
    { key: `${key} bearing`, low: 0, high: 360 },
    { key: `${key} altitude`, low: 1, high: 89 },
  ];
  const sliders = ranges.map((range, which) => {
    const made = slider(range, (value, gesture) => {
      angles[which] = value;
      set(value && angles.join(","), gesture);
    });
    made.input.ariaLabel = made.input.title = range.key;
    return made;
  });
  function show(value) {
    angles = value.split(",");
    sliders.forEach((each, which) => each.show(angles[which] ?? ""));
  }
  const both = element("div", {}, ...sliders.flatMap((each) => each.parts));
  return { parts: [both], input: sliders[0].input, show };
}

function menu({ names, optional }, set) {
  const input = element("select", {}, ...names.map((name) => new Option(name)));
  if (optional) input.prepend(new Option("none", ""));
  input.onchange = () => set(input.value || null);
  return { parts: [input], input, show: (value) => selectValue(input, value) };
}

function toggle(_, set) {
  const input = element("input", { type: "checkbox", className: "switch", role: "switch" });
  input.onchange = () => set(`${input.checked}`);
  return { parts: [input], input, show: (value) => (input.checked = value === "true") };
}

function chips({ key, names }, set) {
  const boxes = names.map((value) => element("input", { type: "checkbox", value }));
  const labels = boxes.map((box) => element("label", {}, box, element("span", {}, box.value)));
  const group = element("div", { className: "chips", role: "group", ariaLabel: key }, ...labels);
  group.onchange = () => set(boxes.flatMap((box) => (box.checked ? [box.value] : [])).join(","));
  function show(value) {
    for (const box of boxes) box.checked = value.split(",").includes(box.value);
  }
  return { parts: [group], show };
}

function swatches({ key, swatches: all }, set) {
  const chosen = element("span");
  const group = element("div", { className: "swatches", role: "radiogroup", ariaLabel: key });
  for (const { name, help, colours } of all) {
    const radio = element("input", { type: "radio", name: key, value: name, ariaLabel: name });
    const strip = element("span");
    strip.style.background = `linear-gradient(20deg, ${colours})`;
    const label = element("label", { title: name }, radio, strip);
    label.dataset.help = `${name}: ${help}`;
    group.append(label);
  }
  group.onchange = (event) => set(event.target.value);
  function show(value) {
    chosen.textContent = value;
    for (const radio of group.querySelectorAll("input")) radio.checked = radio.value === value;
  }
  return { parts: [chosen, group], show };
}

export const WIDGETS = { text, slider, direction, menu, switch: toggle, chips, swatches };
