// Walk's renderer. A frame is: any shadow map that is out of date, then props, ground and sky, and
// last the water. All is placed from the eye in double precision, so nothing jitters far from home.

import { PERIOD, SKY } from "./daylight.js";
import * as foliage from "./foliage.js";
import { Program, attributes, buffer, texture, vertexArray } from "./gl.js";
import { gridMesh } from "./grid.js";
import { GROUND, GROUND_SHADOW } from "./ground.js";
import { axesOf, perspective } from "./lens.js";
import { clamp } from "./numbers.js";
import { Props } from "./props.js";
import { Shadows } from "./shadows.js";
import { passOf } from "./sight.js";
import { frameTargets } from "./targets.js";
import { RING_SIDES, WATER } from "./water.js";

const SPREAD = 0.68; // the tangent of half the view, midway between across and up
// `coarsest` is how many times a far chunk's mesh may be halved.
const DETAIL = {
  full: { shadowPixels: 2048, samples: 4, anisotropy: 4, coarsest: 0 },
  low: { shadowPixels: 512, samples: 0, anisotropy: 1, coarsest: 2 },
};
const WITHOUT_GPU = /swiftshader|llvmpipe|software|basic render/i;

export class Outdoors {
  props = null;
  #counts = { triangles: 0, calls: 0 };
  #tally = (triangles) => {
    this.#counts.triangles += triangles;
    this.#counts.calls++;
  };
  #materials = null;
  #targets = null;
  #fence = null;
  #grids = null;

  /** Unless `detail` names a level, it is low where there is no GPU. */
  static on(canvas, detail) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false, alpha: false });
    if (!gl) return null;
    const unmasked = gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL;
    const usual = WITHOUT_GPU.test(gl.getParameter(unmasked ?? gl.RENDERER)) ? "low" : "full";
    return new Outdoors(gl, DETAIL[Object.hasOwn(DETAIL, detail) ? detail : usual]);
  }

  constructor(gl, detail) {
    Object.assign(this, { gl, detail });
    const sources = {
      ...{ sky: [SKY], ground: [GROUND], groundShadow: [GROUND_SHADOW], grass: [foliage.GRASS] },
      ...{ mesh: [foliage.MESH], meshShadow: [foliage.MESH_SHADOW], portrait: [foliage.PORTRAIT] },
      ...{ billboard: [foliage.BILLBOARD], billboardShadow: [foliage.BILLBOARD_SHADOW] },
      ...{ sea: [WATER], fresh: [WATER, "#define FRESH"], openSea: [WATER, "#define OPEN_SEA"] },
    };
    const compiled = ([name, source]) => [name, new Program(gl, ...source)];
    this.programs = Object.fromEntries(Object.entries(sources).map(compiled));
    let state = 1;
    const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 24;
    const noise = Uint8Array.from({ length: 4 * 256 * 256 }, random);
    this.noise = texture(gl, gl.RGBA8, [256, 256], noise, { tiled: true, mipmaps: false });
    this.shadows = new Shadows(gl, detail.shadowPixels);
    this.bare = vertexArray(gl);
  }

  /** Whether the last frame is still being drawn. */
  get isBusy() {
    const { gl } = this;
    return gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  setWorld(world, [bearing, altitude]) {
    this.world = world;
    this.sunward = axesOf(bearing, altitude).ahead;
    this.shadows.setSun(bearing, altitude);
    this.#grids ??= [1, 2, 4].map((stride) => gridMesh(this.gl, world.cells, stride));
    if (this.#materials) return;
    // Plain colours stand in until the textures come.
    const albedo = Uint8Array.from(world.plainColours.flatMap((colour) => [...colour, 128]));
    const normals = albedo.map((_, i) => (i % 4 < 2 ? 128 : 255));
    this.setMaterials({ size: 1, metres: world.plainColours.map(() => 1), albedo, normals });
  }

  setMaterials({ size, metres, albedo, normals }) {
    const { gl } = this;
    for (const name of ["uAlbedo", "uNormals"]) gl.deleteTexture(this.#materials?.[name].handle);
    const { anisotropy } = this.detail;
    const layers = (format, data) =>
      texture(gl, format, [size, size, metres.length], data, { tiled: true, anisotropy });
    this.#materials = {
      uAlbedo: layers(gl.SRGB8_ALPHA8, albedo),
      uNormals: layers(gl.RGBA8, normals),
      uMeans: metres.flatMap((_, layer) => meanColour(albedo, layer, size * size)),
      uRepeats: metres.map((each) => Math.round(PERIOD / each) / PERIOD),
    };
  }

  async setModels(sent) {
    const props = await Props.load(this.gl, this.programs, this.#tally, sent);
    this.props?.dispose();
    this.props = props;
    this.shadows.forget();
  }

  upload(chunk) {
    const { gl } = this;
    const size = [chunk.cells + 1, chunk.cells + 1];
    chunk.textures = {
      uShape: texture(gl, gl.RG32F, size, chunk.shape, { smooth: false }),
      uSurface: texture(gl, gl.RGBA16F, size, chunk.surface),
      uTint: texture(gl, gl.RGBA8, size, chunk.tint),
      uWeights: texture(gl, gl.RGBA8, [...size, 2], chunk.weights),
    };
    chunk.surface = null;
    if (!chunk.water.length) return;
    chunk.waterMesh = vertexArray(gl);
    chunk.buffers = [
      buffer(gl, chunk.water),
      buffer(gl, chunk.waterTriangles, gl.ELEMENT_ARRAY_BUFFER),
    ];
    attributes(gl, [3, 3]);
  }

  release({ textures, buffers = [], trees, waterMesh }) {
    const { gl } = this;
    for (const { handle } of Object.values(textures)) gl.deleteTexture(handle);
    for (const each of [...buffers, trees]) gl.deleteBuffer(each);
    gl.deleteVertexArray(waterMesh);
  }

  /** Returns the triangles and draw calls of the view, and those spent on shadow maps. */
  draw(chunks, walker, seconds) {
    const { gl } = this;
    const { width, height } = gl.canvas;
    const eye = [walker.east, walker.height, walker.south];
    const uniforms = {
      ...this.#materials,
      uHome: [eye[0] % PERIOD, eye[1], eye[2] % PERIOD],
      ...{ uSun: this.sunward, uTime: seconds, uAltitude: walker.altitude, uNoise: this.noise },
      uSight: [chunks.sight, Number(this.world.hasOpenSea)],
      uWaterColours: this.world.waterColours.flat(),
      uCells: this.world.cells,
      uMeshes: 1,
    };
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    this.#counts = { triangles: 0, calls: 0 };
    const drawCasters = (pass) => {
      this.#drawGround(this.programs.groundShadow, pass);
      this.props?.draw(pass);
    };
    Object.assign(uniforms, this.shadows.cast(chunks, walker, eye, uniforms, drawCasters));
    const shadowTriangles = this.#counts.triangles;
    this.#counts = { triangles: 0, calls: 0 };

    const stretch = Math.sqrt(width / height);
    const uSpread = [SPREAD * stretch, SPREAD / stretch];
    const uNear = clamp(walker.altitude / 20, 0.25, 50);
    const lens = perspective(axesOf(walker.bearing, walker.pitch), uSpread, uNear);
    const pass = passOf(chunks, lens, eye, { ...uniforms, uSpread, uNear });
    const targets = this.#targetsFor(width, height);
    gl.bindFramebuffer(gl.FRAMEBUFFER, targets.sampled);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE);
    this.props?.draw(pass);
    gl.disable(gl.SAMPLE_ALPHA_TO_COVERAGE);
    this.#drawGround(this.programs.ground, pass);
    this.programs.sky.use(pass.uniforms);
    this.#drawStrip(3);

    const copy = (to, what) => {
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, to);
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, what, gl.NEAREST);
    };
    copy(targets.behind, gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.bindFramebuffer(gl.FRAMEBUFFER, targets.sampled);
    this.#drawWater(pass, targets.textures);
    copy(targets.behind, gl.COLOR_BUFFER_BIT);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, targets.behind);
    copy(null, gl.COLOR_BUFFER_BIT);

    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    return { ...this.#counts, shadowTriangles };
  }

  #drawGround(program, { uniforms: shared, inSight, texel = 0 }) {
    const { gl } = this;
    program.use(shared);
    gl.enable(gl.CULL_FACE);
    for (const { chunk, quarters, uniforms } of inSight) {
      const halvings = Math.min(this.world.zooms[1] - chunk.z, this.detail.coarsest);
      const unseen = clamp(Math.floor(Math.log2((2 * texel) / chunk.spacing)), 0, 2);
      const { mesh, count } = this.#grids[Math.max(halvings, unseen)];
      gl.bindVertexArray(mesh);
      program.use(uniforms);
      for (let first = 0, stop; (first = quarters.indexOf(1, first)) >= 0; first = stop) {
        stop = [...quarters, 0].indexOf(0, first);
        gl.drawElements(gl.TRIANGLES, (stop - first) * count, gl.UNSIGNED_SHORT, 2 * first * count);
        this.#tally(((stop - first) * count) / 3);
      }
    }
    gl.disable(gl.CULL_FACE);
  }

  #drawWater({ uniforms: shared, inSight }, behind) {
    const { gl, programs } = this;
    if (this.world.hasOpenSea) {
      programs.openSea.use(shared, behind);
      this.#drawStrip(2 * RING_SIDES + 2);
    }
    const coastal = inSight.filter(({ chunk }) => chunk.lowest < 0);
    if (coastal.length) programs.sea.use(shared, behind);
    for (const { uniforms } of coastal) {
      programs.sea.use(uniforms);
      this.#drawStrip(4);
    }
    const watered = inSight.filter(({ chunk }) => chunk.waterMesh);
    if (watered.length) programs.fresh.use(shared, behind);
    for (const { chunk, uniforms } of watered) {
      programs.fresh.use(uniforms);
      gl.bindVertexArray(chunk.waterMesh);
      gl.drawElements(gl.TRIANGLES, chunk.waterTriangles.length, gl.UNSIGNED_INT, 0);
      this.#tally(chunk.waterTriangles.length / 3);
    }
  }

  #drawStrip(corners) {
    this.gl.bindVertexArray(this.bare);
    this.gl.drawArrays(this.gl.TRIANGLE_STRIP, 0, corners);
    this.#tally(corners - 2);
  }

  #targetsFor(width, height) {
    if (this.#targets?.width !== width || this.#targets.height !== height) {
      this.#targets?.dispose();
      this.#targets = frameTargets(this.gl, width, height, this.detail.samples);
    }
    return this.#targets;
  }
}

/** Of a layer of sRGB pixels, in linear light. */
function meanColour(pixels, layer, count) {
  const stride = Math.ceil(count / 4000);
  return [0, 1, 2].map((channel) => {
    let sum = 0;
    for (let i = 0; i < count; i += stride) sum += (pixels[4 * (layer * count + i) + channel] / 255) ** 2.2;
    return sum / Math.ceil(count / stride);
  });
}
