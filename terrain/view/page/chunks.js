// The ground round the walker, as a quadtree of chunks: finer near, fetched as they come in range.
//
// A chunk draws those of its quarters that no finer chunk covers, so there is never a gap. Towards
// the end of its range it takes its parent's shape, which hides the step between the two.

import { changed } from "./address.js";
import { clamp } from "./numbers.js";
import { fetchPacked } from "./server.js";

const RANGE = 1.25; // in a chunk's own sides
const MORPH_FROM = 0.7; // of the range
const LEAST_SIGHT = 4000; // metres, as long as that is under two home squares
const MOST_SIGHT = 20000;
const AT_ONCE = 3;
const SPARE_CHUNKS = 40; // besides those in range
export const PROP_FLOATS = 11; // place, model, rotation, scale

export class Chunks {
  drawn = []; // each is {chunk, quarters}, with 1 for each quarter that it draws
  version = 0; // counts the changes to `drawn`
  #kept = new Map(); // the least lately used first
  #fetching = new Map();
  #missing = [];
  #waiting = [];
  #signature = "";
  #failure = null;

  /** `world` is the server's description. `hooks` has `onLoad(chunk)` and `onDrop(chunk)`. */
  constructor(query, world, hooks) {
    Object.assign(this, { query, world, hooks });
    const side = Math.max(...world.side) / 2 ** world.zooms[0];
    const least = world.hasOpenSea ? 0 : Math.min(LEAST_SIGHT, 2 * side);
    const usual = clamp(RANGE * side, least, MOST_SIGHT);
    this.sight = Math.max(usual, (RANGE * side) / 2);
  }

  get count() {
    return this.#kept.size;
  }

  /** `altitude` is over the ground. It counts as distance, so a high flight needs no fine chunks. */
  update(east, south, altitude) {
    const { zooms, confinedTo } = this.world;
    const [drawn, missing] = [[], []];
    let used = 0;
    const visit = (z, x, y, parent) => {
      const [width, depth] = this.world.side.map((side) => side / 2 ** z);
      const [west, north, key] = [x * width, y * depth, `${z}/${x}/${y}`];
      if (confinedTo && (x < 0 || y < 0 || west >= confinedTo[0] || north >= confinedTo[1]))
        return true;
      const away = Math.hypot(
        east - clamp(east, west, west + width),
        south - clamp(south, north, north + depth),
        parent ? altitude : 0,
      );
      const range = parent ? RANGE * width : this.sight;
      if (away >= range) return false;
      const chunk = this.#kept.get(key);
      if (!chunk) {
        const morph = parent ? [MORPH_FROM * range, range] : [1e9, 2e9];
        const place = { key, z, x, y, west, north, width, depth, morph };
        missing.push({ place, parent, urgency: away / range - z / 50 });
        return false;
      }
      this.#kept.delete(key);
      this.#kept.set(key, chunk);
      used++;
      const isCovered = (q) => z < zooms[1] && visit(z + 1, 2 * x + (q & 1), 2 * y + (q >> 1), chunk);
      const quarters = [0, 1, 2, 3].map((quarter) => (isCovered(quarter) ? 0 : 1));
      if (quarters.includes(1)) drawn.push({ chunk, quarters });
      return true;
    };
    const [columns, rows] = [east, south].map((at, axis) =>
      [-1, 1].map((way) =>
        Math.floor(((at + way * this.sight) / this.world.side[axis]) * 2 ** zooms[0]),
      ),
    );
    for (let y = rows[0]; y <= rows[1]; y++)
      for (let x = columns[0]; x <= columns[1]; x++) visit(zooms[0], x, y, null);

    this.drawn = drawn.sort((one, other) => other.chunk.z - one.chunk.z);
    const signature = drawn.map(({ chunk, quarters }) => chunk.key + quarters).join();
    if (signature !== this.#signature) this.version++;
    this.#signature = signature;
    this.#missing = missing.sort((one, other) => one.urgency - other.urgency);
    this.#makeRoom(used + SPARE_CHUNKS);
    this.#fetchMore();
  }

  /** Resolves once `isEnough()`, or when nothing in range is missing. */
  until(isEnough = () => false) {
    this.#failure = null;
    return new Promise((resolve, reject) => {
      this.#waiting.push({ isEnough, resolve, reject });
      this.#fetchMore();
    });
  }

  /** Drops every request, and keeps the chunks. */
  pause() {
    this.#missing = [];
    this.#fetchMore();
  }

  dispose() {
    this.pause();
    this.#makeRoom(0);
  }

  /** The finest chunk at hand under a place, with the ground's height and the water's depth. */
  under(east, south) {
    const { zooms, side } = this.world;
    for (let z = zooms[1]; z >= zooms[0]; z--) {
      const [x, y] = [east, south].map((at, axis) => Math.floor((at / side[axis]) * 2 ** z));
      const chunk = this.#kept.get(`${z}/${x}/${y}`);
      if (!chunk) continue;
      const column = ((east - chunk.west) / chunk.width) * chunk.cells;
      const row = ((south - chunk.north) / chunk.depth) * chunk.cells;
      const height = onTriangles(chunk.shape, 2, chunk.cells, column, row);
      return { chunk, height, water: onTriangles(chunk.depths, 1, chunk.cells, column, row) };
    }
    return null;
  }

  #fetchMore() {
    const wanted = new Set(this.#missing.map(({ place }) => place.key));
    for (const [key, request] of this.#fetching) {
      if (!wanted.has(key) && this.#fetching.delete(key)) request.abort();
    }
    this.#waiting = this.#waiting.filter(({ isEnough, resolve }) =>
      !wanted.size || isEnough() ? resolve() : true,
    );
    for (const { place, parent } of this.#failure ? [] : this.#missing) {
      if (this.#fetching.size >= AT_ONCE) break;
      if (!this.#fetching.has(place.key)) this.#fetch(place, parent);
    }
  }

  async #fetch(place, parent) {
    const [{ key, z, x, y }, request] = [place, new AbortController()];
    this.#fetching.set(key, request);
    try {
      const sent = await fetchPacked("chunk", changed(this.query, { z, x, y }), request.signal);
      if (request.signal.aborted) return;
      this.#fetching.delete(key);
      const chunk = { ...place, ...sent, cells: this.world.cells };
      this.#kept.set(key, Object.assign(chunk, shapeOf(chunk, parent)));
      this.hooks.onLoad(chunk);
    } catch (error) {
      if (request.signal.aborted) return;
      this.#fetching.delete(key);
      this.#failure = error;
      for (const { reject } of this.#waiting.splice(0)) reject(error);
      this.hooks.onFailure(error);
    }
  }

  #makeRoom(most) {
    for (const [key, chunk] of this.#kept) {
      if (this.#kept.size <= most) break;
      this.#kept.delete(key);
      this.hooks.onDrop(chunk);
    }
  }
}

/** A value on the mesh, whose cells are cut from north-east to south-west. */
function onTriangles(values, stride, cells, column, row) {
  const [left, top] = [column, row].map((at) => clamp(Math.floor(at), 0, cells - 1));
  const [u, v] = [column - left, row - top];
  const at = (right, down) => values[stride * ((top + down) * (cells + 1) + left + right)];
  if (u + v <= 1) return at(0, 0) * (1 - u - v) + at(1, 0) * u + at(0, 1) * v;
  return at(1, 1) * (u + v - 1) + at(1, 0) * (1 - v) + at(0, 1) * (1 - u);
}

/** `shape` has each point's height and its parent's there; `surface` its slopes and its hollow. */
function shapeOf({ heights, cells, width, depth, x, y }, parent) {
  const [side, padded] = [cells + 1, cells + 3];
  const [shape, surface] = [new Float32Array(2 * side * side), new Float32Array(4 * side * side)];
  const [left, top] = [x, y].map((at) => (Math.abs(at % 2) * cells) / 2);
  let [lowest, highest] = [Infinity, -Infinity];
  for (let row = 0, i = 0; row < side; row++) {
    for (let column = 0; column < side; column++, i++) {
      const at = (row + 1) * padded + column + 1;
      const height = heights[at];
      const [west, east] = [heights[at - 1], heights[at + 1]];
      const [north, south] = [heights[at - padded], heights[at + padded]];
      const coarse = parent && onTriangles(parent.shape, 2, cells, left + column / 2, top + row / 2);
      shape[2 * i] = height;
      shape[2 * i + 1] = coarse ?? height;
      surface[4 * i] = ((east - west) * cells) / (2 * width);
      surface[4 * i + 1] = ((south - north) * cells) / (2 * depth);
      surface[4 * i + 2] = clamp(height, -6e4, 6e4); // the most that half floats hold
      surface[4 * i + 3] = (((west + east + north + south) / 4 - height) * cells) / width;
      lowest = Math.min(lowest, height);
      highest = Math.max(highest, height);
    }
  }
  return { shape, surface, lowest, highest };
}
