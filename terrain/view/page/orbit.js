// A camera that circles a point of the block.

import { clamp, radians } from "./numbers.js";

const DISTANCE = 3.2; // in radii of the block, at zoom 0
const MARGIN = 0.9;
const DEGREES_PER_PIXEL = 0.25;

const dot = (one, other) => one[0] * other[0] + one[1] * other[1] + one[2] * other[2];

/** The unit vector towards a bearing and an altitude, with x east, y up and z south. */
export function towards(bearing, altitude) {
  const level = Math.cos(radians(altitude));
  const [east, north] = [Math.sin(radians(bearing)), Math.cos(radians(bearing))];
  return [east * level, Math.sin(radians(altitude)), -north * level];
}

/** To the right, up, and back towards the eye. */
const axes = (bearing, altitude) => [
  towards(bearing - 90, 0),
  towards(bearing, altitude + 90),
  towards(bearing, altitude),
];

export class Orbit {
  /** The bearing and altitude of the eye, the zoom in doublings, and the point it looks at. */
  set([bearing, altitude, zoom = 0, x = 0, z = 0]) {
    this.bearing = ((bearing % 360) + 360) % 360;
    this.altitude = clamp(altitude, 3, 89);
    this.zoom = clamp(zoom, -1, 3.5);
    [this.x, this.z] = [clamp(x, -0.5, 0.5), clamp(z, -0.5, 0.5)];
  }

  get numbers() {
    return [this.bearing, this.altitude, this.zoom, this.x, this.z];
  }

  turn(right, down) {
    const [bearing, altitude, ...rest] = this.numbers;
    this.set([bearing + right * DEGREES_PER_PIXEL, altitude + down * DEGREES_PER_PIXEL, ...rest]);
  }

  /** Drags the ground by shares of the window's height. */
  slide(right, down) {
    const reach = (2 * this.distance) / this.focus;
    const [side, back] = [towards(this.bearing - 90, 0), towards(this.bearing, 0)];
    const along = down / Math.max(0.35, Math.sin(radians(this.altitude)));
    const [x, , z] = [this.x, 0, this.z].map(
      (at, i) => at - reach * (side[i] * right + back[i] * along),
    );
    this.set([this.bearing, this.altitude, this.zoom, x, z]);
  }

  /** The eye and the matrix to clip space. At zoom 0 the block fits, seen from `home`. */
  camera(model, stretch, aspect, home) {
    const centre = model.middle * stretch;
    const { distance, focus, shift } = fit(model, stretch, aspect, axes(...home));
    [this.distance, this.focus] = [distance / 2 ** this.zoom, focus];
    const [right, up, back] = axes(this.bearing, this.altitude);
    const eye = [this.x, centre, this.z].map((at, i) => at + back[i] * this.distance);
    eye[1] = Math.max(eye[1], model.surfaceAt(eye[0], eye[2]) * stretch + 0.03);

    const [near, far] = [this.distance / 50, this.distance + 4 * distance];
    const row = (axis, scale, extra = 0) => [
      ...axis.map((v) => v * scale),
      extra - dot(axis, eye) * scale,
    ];
    const depth = row(back, -1);
    const shifted = (values, by) => values.map((value, i) => value + by * depth[i]);
    const rows = [
      shifted(row(right, focus / aspect), shift[0]),
      shifted(row(up, focus), shift[1]),
      row(back, (far + near) / (near - far), (2 * far * near) / (near - far)),
      depth,
    ];
    return { eye, matrix: rows.flat() };
  }
}

/** The distance to stand at, and the lens's focus and shift that fill the window with the block. */
function fit({ size, bottom, middle, top, surfaceAt }, stretch, aspect, [right, up, back]) {
  const [low, high] = [(bottom - middle) * stretch, (top - middle) * stretch];
  // Most maps stay under half their peak at the rim, so the camera holds still from seed to seed.
  const shares = [-0.49, -0.25, 0, 0.25, 0.49];
  const points = shares.flatMap((across) =>
    shares.flatMap((down) => {
      const [x, z] = [across * size[0], down * size[1]];
      const surface = Math.max(high / 2, (surfaceAt(x, z) - middle) * stretch);
      return [low, surface].map((y) => [x, y, z]);
    }),
  );
  const distance = DISTANCE * Math.hypot(size[0] / 2, size[1] / 2, Math.max(-low, high));
  const spans = [right, up].map((axis, which) => {
    const seen = points.map((point) => dot(point, axis) / (distance - dot(point, back)));
    return [Math.min(...seen), Math.max(...seen)].map((end) => end / (which ? 1 : aspect));
  });
  const focus = (2 * MARGIN) / Math.max(...spans.map(([from, to]) => to - from));
  return { distance, focus, shift: spans.map(([from, to]) => (-focus * (from + to)) / 2) };
}
