// Where the walker is, and how they move: on the ground, over bridges, afloat, or flying.

import { axesOf } from "./lens.js";
import { clamp } from "./numbers.js";

export const EYE_HEIGHT = 1.7;
const AFLOAT = 0.6; // the eye's height over water too deep to stand in
const [WALKING, RUNNING, FLYING] = [4, 12, 25]; // metres a second
const FLYING_PER_METRE = 0.6; // more, for each metre of altitude
const HURRY = 4; // times as fast, in flight
const HIGHEST = 20000;
const TURNING = 100; // degrees a second
const STRIDE = 0.25; // metres at most between two looks for obstacles
const BODY = 0.5; // its radius
const KERB = 0.7; // it steps over anything lower
const FARTHEST = 1e12;

export class Walker {
  east = 0;
  south = 0;
  bearing = 0;
  pitch = 0;
  height = EYE_HEIGHT; // of the eye, above the sea
  isFlying = false;
  floor = 0; // the ground, or the deck or water on it

  get altitude() {
    return Math.max(this.height - this.floor, 0);
  }

  /** As the address keeps it. Only a flyer has a height of their own. */
  get numbers() {
    const all = [this.east, this.south, this.bearing, this.pitch, this.height];
    return all.slice(0, this.isFlying ? 5 : 4).map((number) => Number(number.toFixed(2)));
  }

  set numbers([east, south, bearing, pitch = 0, height]) {
    [this.east, this.south] = [east, south].map((at) => clamp(at, -FARTHEST, FARTHEST));
    [this.bearing, this.pitch, this.isFlying] = [0, 0, height !== undefined];
    this.height = height ?? Infinity;
    this.look(bearing, pitch);
  }

  look(right, up) {
    this.bearing = (((this.bearing + right) % 360) + 360) % 360;
    this.pitch = clamp(this.pitch + up, -89, 89);
  }

  /** `solids` are the props near by, as `Props.solidsNear` gives them. */
  move(wish, seconds, solids) {
    this.look(wish.turn * TURNING * seconds, wish.tilt * TURNING * seconds);
    const { ahead, right } = axesOf(this.bearing, this.isFlying ? this.pitch : 0);
    const flying = (FLYING + FLYING_PER_METRE * this.altitude) * (wish.isHurrying ? HURRY : 1);
    const speed = this.isFlying ? flying : wish.isHurrying ? RUNNING : WALKING;
    const metres = (speed * seconds) / Math.max(1, Math.hypot(wish.ahead, wish.right));
    const [x, y, z] = ahead.map((part, i) => (part * wish.ahead + right[i] * wish.right) * metres);
    if (this.isFlying) this.height = Math.min(this.height + y + wish.up * metres, HIGHEST);
    const strides = this.isFlying ? 1 : Math.ceil(metres / STRIDE);
    for (let stride = 0; stride < strides; stride++) {
      this.east += x / strides;
      this.south += z / strides;
      if (!this.isFlying) for (const solid of solids) this.#keepOut(solid);
    }
  }

  /** Puts the feet on whatever is under them. */
  settle(chunks, solids) {
    const { confinedTo } = chunks.world;
    if (confinedTo) {
      const within = (at, side) => clamp(at, side * 1e-6, side * (1 - 1e-6));
      [this.east, this.south] = [within(this.east, confinedTo[0]), within(this.south, confinedTo[1])];
    }
    const ground = chunks.under(this.east, this.south);
    if (ground) {
      const water = Math.max(ground.height + ground.water, 0);
      const decks = solids.map((solid) => this.#deckOf(solid));
      this.floor = Math.max(ground.height, water + AFLOAT - EYE_HEIGHT, ...decks);
    }
    const standing = this.floor + EYE_HEIGHT;
    if (!this.isFlying) this.height = standing;
    else if (ground?.chunk.z === chunks.world.zooms[1]) this.height = Math.max(this.height, standing);
  }

  /** The walker's place along the solid's own x and z. */
  #within({ east, south, sin, cos }) {
    const [x, z] = [this.east - east, this.south - south];
    return [x * cos - z * sin, x * sin + z * cos];
  }

  #deckOf(solid) {
    if (!solid.isDeck) return -Infinity;
    const [[x, z], { low, high }] = [this.#within(solid), solid];
    const deck = solid.height + z * solid.rise;
    const isOver = x > low[0] && x < high[0] && z > low[2] - BODY && z < high[2] + BODY;
    return isOver && this.height > deck ? deck : -Infinity;
  }

  #keepOut(solid) {
    const { low, high, sin, cos } = solid;
    if (solid.isDeck || solid.height + high[1] < this.floor + KERB) return;
    const [x, z] = this.#within(solid);
    const gaps = [x - low[0], high[0] - x, z - low[2], high[2] - z].map((gap) => gap + BODY);
    const least = Math.min(...gaps);
    if (least <= 0) return;
    const side = gaps.indexOf(least);
    const push = side % 2 ? least : -least;
    this.east += push * (side < 2 ? cos : sin);
    this.south += push * (side < 2 ? -sin : cos);
  }
}
