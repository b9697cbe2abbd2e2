// The sun's shadow maps: three round the walker, each drawn again only when it is out of date.

import { texture } from "./gl.js";
import { axesOf, orthographic, snapped } from "./lens.js";
import { passOf } from "./sight.js";

const SHADOW_RADII = [45, 320, 4500]; // metres
const SHADOW_DRIFT = 0.2; // of its radius; when the eye has gone this far, a map is drawn again

export class Shadows {
  #maps = [];

  constructor(gl, shadowPixels) {
    Object.assign(this, { gl, shadowPixels });
    this.depths = texture(gl, gl.DEPTH_COMPONENT24, [shadowPixels, shadowPixels, 3], null);
    gl.texParameteri(gl.TEXTURE_2D_ARRAY, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.frame = gl.createFramebuffer();
  }

  setSun(bearing, altitude) {
    this.sunAxes = axesOf(bearing + 180, -altitude);
    this.forget();
  }

  forget() {
    this.#maps = [];
  }

  /** Calls `draw(pass)` for each stale map, and returns the uniforms that read them all. */
  cast(chunks, walker, eye, uniforms, draw) {
    const { gl, sunAxes, shadowPixels } = this;
    const lensOf = ({ middle, radius }) => {
      const fromEye = middle.map((at, axis) => at - eye[axis]);
      return orthographic(sunAxes, fromEye, radius, 3 * radius + 3000);
    };
    const feet = eye.with(1, walker.floor);
    SHADOW_RADII.forEach((radius, layer) => {
      const old = this.#maps[layer];
      const drift = old ? Math.hypot(...feet.map((at, axis) => at - old.middle[axis])) : Infinity;
      const middle = snapped(sunAxes, feet, (2 * radius) / shadowPixels);
      // Only a chunk that has just arrived and is near enough to matter calls for a new map.
      const casters = chunks.drawn.filter(({ chunk }) => chunk.width > radius / 16);
      const isNew = ({ chunk }) => chunk.width < 8 * radius && !old.chunks.has(chunk);
      if (drift < SHADOW_DRIFT * radius && !casters.some(isNew)) return;
      const map = { middle, radius, chunks: new WeakSet(casters.map(({ chunk }) => chunk)) };
      this.#maps[layer] = map;
      gl.bindFramebuffer(gl.FRAMEBUFFER, this.frame);
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, this.depths.handle, 0, layer);
      gl.viewport(0, 0, shadowPixels, shadowPixels);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      const uMeshes = Number(layer === 0); // in the wider maps, every tree is its picture
      const pass = passOf(chunks, lensOf(map), eye, { ...uniforms, uMeshes });
      Object.assign(pass, { isShadow: true, texel: (2 * radius) / shadowPixels });
      draw(pass);
    });
    return {
      uShadows: this.depths,
      uShadowLenses: this.#maps.flatMap((map) => lensOf(map).matrix),
      uShadowTexels: SHADOW_RADII.map((radius) => (2 * radius) / shadowPixels),
    };
  }
}
