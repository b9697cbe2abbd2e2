// An edit as it is drawn over the map: its outline, its label and, when chosen, its handles.

import { pointsOf } from "./shapes.js";

const LEAST_RADIUS = 9; // pixels, so that the smallest edit can be picked

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** `toPixels(place)` and `pixelsPerMetre` say where the map is. A handle's `data-grip` is its job. */
export function markParts(edit, isChosen, toPixels, pixelsPerMetre) {
  const points = pointsOf(edit).map(toPixels);
  if (!points.length) return [];
  const [x, y] = points[edit.path ? points.length >> 1 : 0];
  const radius = Math.max((edit.radius ?? 0) * pixelsPerMetre, LEAST_RADIUS);
  const outline = (role, more = {}) =>
    edit.at
      ? svg("circle", { class: role, cx: x, cy: y, r: radius, ...more })
      : svg(edit.path ? "polyline" : "polygon", { class: role, points: points.join(" "), ...more });
  const label = edit.name ?? edit.kind;
  const parts = [
    ...(edit.width ? [outline("band", { "stroke-width": edit.width * pixelsPerMetre })] : []),
    ...["grab", "casing", "line"].map((role) => outline(role)),
    ...(edit.at ? [svg("circle", { class: "middle", cx: x, cy: y, r: 4 })] : []),
    svg("text", { x, y: y - 13 }, label),
  ];
  if (!isChosen || edit.fixed) return parts;

  const handle = (grip, [cx, cy], point = 0) =>
    svg("circle", { class: "handle", "data-grip": grip, "data-point": point, cx, cy, r: 6 });
  if (edit.at) return [...parts, handle("radius", [x + radius, y])];
  const ends = edit.path ? points.slice(1) : [...points.slice(1), points[0]];
  const middles = ends.map((end, i) => end.map((at, axis) => (at + points[i][axis]) / 2));
  return [
    ...parts,
    ...middles.map((at, i) => handle("between", at, i + 1)),
    ...points.map((at, i) => handle("point", at, i)),
  ];
}

export const newMark = () => svg("g", { tabindex: 0, role: "button" });
