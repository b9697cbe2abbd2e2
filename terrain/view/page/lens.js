// Cameras for Walk. Every place is in metres from the eye: x east, y up and z south.

import { radians } from "./numbers.js";

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scaled = (vector, by) => vector.map((part) => part * by);

/** Right, up and ahead, for a bearing and a pitch in degrees. */
export function axesOf(bearing, pitch) {
  const [sin, cos] = [Math.sin(radians(bearing)), Math.cos(radians(bearing))];
  const [rise, run] = [Math.sin(radians(pitch)), Math.cos(radians(pitch))];
  return {
    right: [cos, 0, sin],
    up: [-sin * rise, run, cos * rise],
    ahead: [sin * run, rise, -cos * run],
  };
}

class Lens {
  /** `rows` are those of the matrix that takes a place to clip space. */
  constructor(axes, rows) {
    Object.assign(this, axes);
    this.matrix = [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));
    this.planes = [rows[0], rows[1]].flatMap((row) =>
      [1, -1].map((way) => rows[3].map((part, i) => part + way * row[i])),
    );
  }

  /** False only if the box, given by its middle and its half sides, is out of sight. */
  sees(x, y, z, halfX, halfY = halfX, halfZ = halfX) {
    for (const [a, b, c, d] of this.planes) {
      const reach = Math.abs(a) * halfX + Math.abs(b) * halfY + Math.abs(c) * halfZ;
      if (a * x + b * y + c * z + d + reach < 0) return false;
    }
    return true;
  }
}

/** It has no far plane. `spread` is the tangent of half the view, across and then up. */
export function perspective(axes, spread, near) {
  return new Lens(axes, [
    [...scaled(axes.right, 1 / spread[0]), 0],
    [...scaled(axes.up, 1 / spread[1]), 0],
    [...axes.ahead, -2 * near],
    [...axes.ahead, 0],
  ]);
}

export function orthographic(axes, middle, radius, depth) {
  const row = (axis, half) => [...scaled(axis, 1 / half), -dot(axis, middle) / half];
  const rows = [row(axes.right, radius), row(axes.up, radius), row(axes.ahead, depth)];
  return new Lens(axes, [...rows, [0, 0, 0, 1]]);
}

/** The nearest place to `place` that is a whole number of steps along the right and up axes. */
export function snapped(axes, place, step) {
  return [axes.right, axes.up].reduce((moved, axis) => {
    const along = dot(axis, place);
    return moved.map((at, i) => at + axis[i] * (Math.round(along / step) * step - along));
  }, place);
}
