// The map tiles of one recipe: fetched a few at a time, and kept while there is room.

import { changed } from "./address.js";
import { fetchPatch } from "./server.js";

export const TILE_CELLS = 256;
const AT_ONCE = 3;
const SPARE_TILES = 160; // besides those on screen; each takes half a megabyte

const keyOf = ({ z, x, y, draft }) => `${z}/${x}/${y}${draft ? " draft" : ""}`;

export class Tiles {
  legend = {};
  #kept = new Map(); // the least lately used first
  #fetching = new Set();
  #wanted = [];
  #waiting = [];
  #stop = new AbortController();

  constructor(query, onTile) {
    this.query = query;
    this.onTile = onTile;
  }

  get(place) {
    return this.#kept.get(keyOf(place));
  }

  /** The finest tile at hand that covers a place: its own, or one from a level above. */
  covering({ z, x, y }) {
    for (; z >= 0; z--, x = Math.floor(x / 2), y = Math.floor(y / 2)) {
      const tile = this.get({ z, x, y }) ?? this.get({ z, x, y, draft: true });
      if (tile) return tile;
    }
    return null;
  }

  /** Fetches these in order, instead of any wanted before. Resolves when none is missing. */
  want(places) {
    this.#wanted = places;
    for (const key of places.map(keyOf)) {
      const tile = this.#kept.get(key);
      if (this.#kept.delete(key)) this.#kept.set(key, tile);
    }
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.#fetchMore();
    });
  }

  /** Drops every request, and keeps the tiles. */
  pause() {
    this.#stop.abort();
    this.#stop = new AbortController();
    this.#fetching = new Set();
    this.want([]);
  }

  #fetchMore() {
    const missing = this.#wanted.filter((place) => !(this.get(place)?.samples >= place.samples));
    if (!missing.length) for (const { resolve } of this.#waiting.splice(0)) resolve();
    for (const place of missing) {
      if (this.#fetching.size >= AT_ONCE) break;
      if (!this.#fetching.has(keyOf(place))) this.#fetch(place);
    }
  }

  async #fetch(place) {
    const { z, x, y, draft = false, samples } = place;
    const [key, fetching, { signal }] = [keyOf(place), this.#fetching, this.#stop];
    fetching.add(key);
    try {
      const query = changed(this.query, { tile: `${z}/${x}/${y}`, samples, draft });
      const { image, heights, rows, columns, legend } = await fetchPatch("tile", query, signal);
      const bitmap = await createImageBitmap(image);
      this.#kept.set(key, { z, x, y, samples, rows, columns, bitmap, heights: heights.slice() });
      this.legend = legend;
      this.#makeRoom();
      this.onTile();
    } catch (error) {
      if (signal.aborted) return;
      this.#wanted = [];
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    } finally {
      fetching.delete(key);
    }
    this.#fetchMore();
  }

  #makeRoom() {
    for (const [key, tile] of this.#kept) {
      if (this.#kept.size <= this.#wanted.length + SPARE_TILES) break;
      tile.bitmap.close();
      this.#kept.delete(key);
    }
  }
}

/** The height at a point given in tiles of the tile's own level. */
export function heightIn(tile, x, y) {
  const [across, down] = [(x - tile.x) * (tile.columns - 1), (y - tile.y) * (tile.rows - 1)];
  const column = Math.min(Math.floor(across), tile.columns - 2);
  const row = Math.min(Math.floor(down), tile.rows - 2);
  const mix = (from, to, share) => from + (to - from) * share;
  const along = (start) => mix(tile.heights[start], tile.heights[start + 1], across - column);
  const first = row * tile.columns + column;
  return mix(along(first), along(first + tile.columns), down - row);
}
