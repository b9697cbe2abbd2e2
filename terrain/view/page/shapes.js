// Edits as shapes: new ones from a stroke of the pointer, and changes to them. All is in metres.

import { rounded } from "./numbers.js";

const RISE = 0.5; // of a new mountain or ridge, for each metre from its foot to its middle
const RIDGE_WIDTH = 0.4; // of its length; a valley's too
const TOWN_AND_PAD = 40; // metres; a click makes no pad wider than this

export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
export const pointsOf = (edit) => edit.path ?? edit.polygon ?? (edit.at ? [edit.at] : []);

export function withPoints(edit, points) {
  if (edit.at) return { ...edit, at: points[0] };
  return { ...edit, [edit.path ? "path" : "polygon"]: points };
}

/**
 * `shape` is {at, radius}, {path} or {polygon}. What else the kind needs is chosen to suit it:
 * `ground` is the height under it, and `relief` that of the map's own peaks.
 */
export function newEdit(kind, required, shape, { ground, relief, wasClick }) {
  const edit = { kind, ...shape };
  if (wasClick && kind === "town") delete edit.radius;
  if (wasClick && kind === "flatten") edit.radius = Math.min(edit.radius, TOWN_AND_PAD);
  if (required.includes("width")) {
    const length = edit.path.slice(1).reduce((sum, at, i) => sum + distance(at, edit.path[i]), 0);
    edit.width = rounded(RIDGE_WIDTH * length, 2);
  }
  if (required.includes("height")) {
    const rise = Math.min(RISE * (edit.radius ?? edit.width / 2), relief);
    edit.height = rounded(Math.max(ground, 0) + rise, 2);
  }
  if (kind === "paint") edit.biome = "forest";
  return edit;
}

/** Douglas and Peucker: the fewest of the points that keep within `tolerance` of them all. */
export function simplified(points, tolerance) {
  const [first, last] = [points[0], points.at(-1)];
  const aways = points.map((point) => distanceToSegment(point, first, last));
  const farthest = aways.indexOf(Math.max(...aways));
  if (aways[farthest] <= tolerance) return [first, last];
  return [
    ...simplified(points.slice(0, farthest + 1), tolerance).slice(0, -1),
    ...simplified(points.slice(farthest), tolerance),
  ];
}

function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return distance([x, y], [x0 + share * dx, y0 + share * dy]);
}
