// The part of the endless plane that the map shows. Places are in extents from the home square's
// north-west corner, with x to the east and y to the south.

import { clamp } from "./numbers.js";
import { TILE_CELLS } from "./tiles.js";

const DEEPEST_TILE = 30;
const FARTHEST_TILE = 1e9;
const DEEPEST_ZOOM = 17; // past it, float32 heights show their last digit as terraces
const FRAME_LAG = 0.35; // how far the zoom passes a whole number before the frame halves
const MOST_DOUBLINGS = 2; // of a map tile's samples, where no finer tile has a number
const FRAME_SHARE = 0.8; // of the window, for a tile that has just been framed
const DRAFT_LEVELS = 2;

export class Viewport {
  x = 0.5;
  y = 0.5;
  zoom = 0; // at 0 the home map fits the window, and each step doubles it

  constructor(canvas) {
    this.canvas = canvas;
  }

  /** `outline` is the home map's width and height, and `cell` those of map tile 0/0/0. */
  setWorld({ outline, cell, confinedBy }) {
    Object.assign(this, { outline, cell, confined: Boolean(confinedBy) });
  }

  /** CSS pixels to an extent. */
  get scale() {
    const { clientWidth, clientHeight } = this.canvas;
    const fitting = Math.min(clientWidth / this.outline[0], clientHeight / this.outline[1]);
    return FRAME_SHARE * fitting * 2 ** this.zoom;
  }

  /** The level of the map tiles that are drawn. */
  get level() {
    const numbered = Math.max(this.frameLevel, deepestAt(this.x, this.y, this.cell));
    return Math.min(this.#sharpLevel, numbered);
  }

  get #sharpLevel() {
    const pixels = this.scale * Math.min(devicePixelRatio, 1.5);
    const deepest = Math.max(DEEPEST_ZOOM, this.frameLevel) + 1;
    return clamp(Math.ceil(Math.log2(pixels / TILE_CELLS) - 0.05), 0, deepest);
  }

  /** It stops where the framed tile would have no number, and never leaves the place. */
  zoomBy(steps) {
    const deepest = Math.min(DEEPEST_ZOOM, deepestAt(this.x, this.y, this.outline));
    const most = Math.max(deepest, this.frameLevel, this.zoom);
    this.moveTo(this.x, this.y, Math.min(this.zoom + steps, most));
  }

  moveTo(x, y, zoom) {
    this.zoom = clamp(zoom, this.confined ? -0.5 : -1.5, DEEPEST_TILE);
    const [low, high] = [0.5 - FARTHEST_TILE, 0.5 + FARTHEST_TILE];
    [this.x, this.y] = [x, y].map((place, axis) => {
      const side = this.outline[axis] / 2 ** this.frameLevel;
      if (this.confined) return clamp(place, 0, this.cell[axis]);
      return clamp(place, low * side, high * side);
    });
  }

  frameTile([z, x, y]) {
    const [width, height] = this.outline.map((side) => side / 2 ** z);
    this.moveTo((x + 0.5) * width, (y + 0.5) * height, z);
  }

  /** The place under a point given in CSS pixels from the centre. */
  placeAt([right, down]) {
    return [this.x + right / this.scale, this.y + down / this.scale];
  }

  get frameLevel() {
    return Math.max(0, Math.ceil(this.zoom - FRAME_LAG));
  }

  /** The tile that the command makes: the one at the centre, as large as fits the window. */
  get framedTile() {
    const z = this.frameLevel;
    const numbers = [this.x, this.y].map((at, axis) =>
      Math.floor((at / this.outline[axis]) * 2 ** z),
    );
    return [z, ...numbers.map((number) => (this.confined ? clamp(number, 0, 2 ** z - 1) : number))];
  }

  /** The map tiles of a level that are in sight, from the centre outwards. */
  tilesInSight(z = this.level) {
    const [across, down] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
    const inTiles = (point) =>
      this.placeAt(point).map((at, axis) => (at / this.cell[axis]) * 2 ** z);
    const [low, high] = this.confined ? [0, 2 ** z - 1] : [-FARTHEST_TILE, FARTHEST_TILE];
    const samples = (TILE_CELLS << Math.min(this.#sharpLevel - this.level, MOST_DOUBLINGS)) + 1;
    const numbers = (point) => inTiles(point).map((at) => clamp(Math.floor(at), low, high));
    const [[west, north], [east, south]] = [numbers([-across, -down]), numbers([across, down])];
    const places = [];
    for (let y = north; y <= south; y++)
      for (let x = west; x <= east; x++) places.push({ z, x, y, samples });
    const [middleX, middleY] = inTiles([0, 0]);
    const distance = ({ x, y }) => Math.hypot(x + 0.5 - middleX, y + 0.5 - middleY);
    return places.sort((one, other) => distance(one) - distance(other));
  }

  /** A few coarse tiles that fill the window at once. */
  draftsInSight() {
    const z = Math.max(0, this.level - DRAFT_LEVELS);
    const samples = (TILE_CELLS >> Math.max(0, DRAFT_LEVELS - this.level)) + 1;
    return this.tilesInSight(z).map((place) => ({ ...place, samples, draft: true }));
  }
}

/** The deepest level at which a tile that holds the place has a number that `--tile` takes. */
function deepestAt(x, y, [width, height]) {
  const away = Math.max(Math.abs(x / width), Math.abs(y / height));
  return clamp(Math.floor(Math.log2(FARTHEST_TILE / away)), 0, DEEPEST_TILE);
}
