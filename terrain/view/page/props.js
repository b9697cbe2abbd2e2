// Draws what stands on the chunks: trees, rocks, houses, bridges and grass.

import { PROP_FLOATS } from "./chunks.js";
import { PORTRAIT_HEIGHT, PORTRAITS } from "./foliage.js";
import { attributes, buffer, texture, vertexArray } from "./gl.js";
import { axesOf, orthographic } from "./lens.js";
import { clamp } from "./numbers.js";

// Metres within which a kind has its near mesh and its far one. Trees have a picture beyond.
const RANGES = { house: [220, 1e5], bridge: [220, 1e5], rock: [70, 300], fern: [45, 45], bush: [50] };
const TREE_RANGE = [85];
const UNBENDING = ["house", "bridge", "rock", "cactus"];
const BUILT = ["house", "bridge"];
const FARTHEST_WILD = 300;
const PORTRAIT_PIXELS = 256;
const BULK = [1.7, 1.18]; // the width and height of trees, for each step of thinning
// Metres between tufts, how far they reach, their size, and whether they are flowers.
const TUFTS = [
  [0.22, 13, 0.8, 0],
  [0.55, 42, 1.15, 0],
  [0.7, 30, 0.8, 1],
];
const SOLIDS_WITHIN = 24;
const INSTANCE = [4, 4, 3];

export class Props {
  #sorted = new WeakMap(); // each chunk's props, by how they are drawn

  static async load(gl, programs, tally, sent) {
    const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" };
    const decode = (_, i) => createImageBitmap(new Blob([sent[`picture${i}`]]), options);
    const images = await Promise.all(Array.from({ length: sent.pictures }, decode));
    return new Props(gl, programs, tally, sent, images);
  }

  constructor(gl, programs, tally, { models, vertices, indices }, images) {
    Object.assign(this, { gl, programs, tally, models });
    const upload = (size, data) => texture(gl, gl.SRGB8_ALPHA8, size, data, { tiled: true });
    this.pictures = images.map((image) => upload([image.width, image.height], image));
    this.pictures.push(upload([1, 1], new Uint8Array(4).fill(255)));
    this.tufts = vertexArray(gl);
    this.buffers = [buffer(gl, vertices), buffer(gl, indices, gl.ELEMENT_ARRAY_BUFFER)];
    attributes(gl, [3, 3, 2, 3]);
    this.meshes = vertexArray(gl);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers[1]);
    attributes(gl, [3, 3, 2, 3]);
    this.buffers.push((this.instances = gl.createBuffer()));
    this.billboards = vertexArray(gl);
    for (const model of models) {
      const [low, high] = model.box;
      model.ranges = RANGES[model.kind] ?? TREE_RANGE;
      model.radius = 1.04 * Math.max(-low[0], high[0], -low[2], high[2]);
      model.frame = [model.radius, low[1], 1.04 * high[1], model.ranges[0]];
    }
    this.frames = models.flatMap(({ frame }) => frame);
    this.portraits = this.#paintPortraits();
  }

  dispose() {
    const { gl } = this;
    for (const { handle } of [...this.pictures, this.portraits]) gl.deleteTexture(handle);
    for (const each of this.buffers) gl.deleteBuffer(each);
    for (const each of [this.tufts, this.meshes, this.billboards]) gl.deleteVertexArray(each);
  }

  /** `pass` has the lens, the eye, the uniforms, the chunks in sight, and whether it is of shadows. */
  draw(pass) {
    const { gl, programs } = this;
    const mesh = (pass.isShadow ? programs.meshShadow : programs.mesh).use(pass.uniforms);
    for (const [parts, { model, rows }] of this.#meshesInSight(pass)) {
      mesh.use({ uFoliage: UNBENDING.includes(model.kind) ? 0 : 1 });
      this.#drawInstances(mesh, parts, rows);
    }
    if (!pass.isShadow) this.#drawGrass(pass);

    const billboard = pass.isShadow ? programs.billboardShadow : programs.billboard;
    billboard.use(pass.uniforms, { uPicture: this.portraits, uCutoff: 0.35, uFrames: this.frames });
    gl.bindVertexArray(this.billboards);
    for (const { chunk, quarters, uniforms } of pass.inSight) {
      const { starts } = this.#sort(chunk);
      if (!starts[4]) continue;
      billboard.use(uniforms, { uBulk: BULK.map((bulk) => bulk ** chunk.thinning) });
      gl.bindBuffer(gl.ARRAY_BUFFER, chunk.trees);
      for (const quarter of [0, 1, 2, 3]) {
        const count = starts[quarter + 1] - starts[quarter];
        if (!quarters[quarter] || !count) continue;
        attributes(gl, INSTANCE, { first: 4, divisor: 1, skip: starts[quarter] });
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, count);
        this.tally(2 * count);
      }
    }
  }

  /** Boxes that a walker bumps into, and decks that they walk on. */
  solidsNear(chunks, { east, south }) {
    const solids = [];
    for (const { chunk, quarters } of chunks.drawn) {
      if (distanceTo(chunk, east, south) > SOLIDS_WITHIN) continue;
      const { props } = chunk;
      for (let i = 0; i < props.length; i += PROP_FLOATS) {
        const at = { east: chunk.west + props[i], south: chunk.north + props[i + 2] };
        const { solid, kind } = this.models[props[i + 3]];
        if (!solid || Math.hypot(at.east - east, at.south - south) > SOLIDS_WITHIN) continue;
        if (!quarters[quarterOf(chunk, i)]) continue;
        const [x, y, z, w, ...scale] = props.subarray(i + 4, i + PROP_FLOATS);
        const [low, high] = solid.map((corner) => corner.map((part, axis) => part * scale[axis]));
        const turn = 2 * Math.atan2(y, w);
        const stance = { sin: Math.sin(turn), cos: Math.cos(turn), rise: 2 * (y * z - w * x) };
        solids.push({ ...at, ...stance, low, high, height: props[i + 1], isDeck: kind === "bridge" });
      }
    }
    return solids;
  }

  /** Puts the chunk's trees in a buffer, quarter by quarter, and notes where its buildings are. */
  #sort(chunk) {
    if (this.#sorted.has(chunk)) return this.#sorted.get(chunk);
    const [{ gl }, { props }] = [this, chunk];
    const [byQuarter, built, all] = [[[], [], [], []], [], []];
    for (let i = 0; i < props.length; i += PROP_FLOATS) {
      const { ranges, kind } = this.models[props[i + 3]];
      if (ranges.length === 1) byQuarter[quarterOf(chunk, i)].push(i);
      if (BUILT.includes(kind)) built.push(i);
      if (!chunk.thinning) all.push(i);
    }
    const order = byQuarter.flat();
    const trees = new Float32Array(order.length * PROP_FLOATS);
    order.forEach((i, at) => trees.set(props.subarray(i, i + PROP_FLOATS), at * PROP_FLOATS));
    gl.deleteBuffer(chunk.trees ?? null);
    chunk.trees = buffer(gl, trees);
    const starts = byQuarter.reduce((sums, { length }) => [...sums, sums.at(-1) + length], [0]);
    return this.#sorted.set(chunk, { starts, built, all }).get(chunk);
  }

  /** For each mesh, the rows of its instances, placed from the eye. */
  #meshesInSight({ inSight, lens, eye, uniforms: { uMeshes } }) {
    const batches = new Map();
    for (const { chunk, quarters } of inSight) {
      const [{ all, built }, { props }] = [this.#sort(chunk), chunk];
      const isNear = uMeshes && distanceTo(chunk, eye[0], eye[2]) < FARTHEST_WILD;
      const [west, north] = [chunk.west - eye[0], chunk.north - eye[2]];
      for (const i of isNear ? all : built) {
        const [x, y, z] = [west + props[i], props[i + 1] - eye[1], north + props[i + 2]];
        const [model, far] = [this.models[props[i + 3]], Math.sqrt(x * x + y * y + z * z)];
        if (far >= model.ranges.at(-1) || !quarters[quarterOf(chunk, i)]) continue;
        const radius = 1.5 * model.radius * Math.max(props[i + 8], props[i + 10]);
        const half = (model.frame[2] * props[i + 9]) / 2;
        if (!lens.sees(x, y + half, z, radius, half + radius / 2, radius)) continue;
        const parts = far < model.ranges[0] ? model.near : model.far;
        if (!batches.has(parts)) batches.set(parts, { model, rows: [] });
        batches.get(parts).rows.push(x, y, z, ...props.subarray(i + 3, i + PROP_FLOATS));
      }
    }
    return batches;
  }

  #drawInstances(program, parts, rows) {
    const { gl } = this;
    gl.bindVertexArray(this.meshes);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instances);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(rows), gl.STREAM_DRAW);
    attributes(gl, INSTANCE, { first: 4, divisor: 1 });
    this.#drawParts(program, parts, rows.length / PROP_FLOATS);
  }

  #drawParts(program, parts, instances) {
    const { gl } = this;
    gl.enable(gl.CULL_FACE);
    for (const { first, count, picture, cutoff } of parts) {
      program.use({ uPicture: this.pictures.at(picture ?? -1), uCutoff: cutoff });
      gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 4 * first, instances);
      this.tally((instances * count) / 3);
    }
    gl.disable(gl.CULL_FACE);
  }

  #drawGrass({ inSight, uniforms: shared, lens, eye }) {
    const program = this.programs.grass.use(shared);
    this.gl.bindVertexArray(this.tufts);
    for (const [apart, reach, size, isFlower] of TUFTS) {
      if (shared.uAltitude > reach) continue;
      const { near } = this.models.find(({ kind }) => kind === (isFlower ? "flowers" : "grass"));
      for (const { chunk, uniforms } of inSight) {
        if (distanceTo(chunk, eye[0], eye[2]) > reach || chunk.spacing > 2) continue;
        const cells = Math.round(chunk.width / apart);
        const corner = [chunk.west - eye[0], chunk.north - eye[2]];
        // Few tufts behind the walker can be seen, unless they look down.
        const [[left, right], [top, bottom]] = [0, 2].map((axis, i) =>
          [-1, 1].map((way) => {
            const share = clamp(0.95 + way * lens.ahead[axis], 0.15, 1);
            const at = (way * share * reach - corner[i]) / (i ? chunk.depth : chunk.width);
            return clamp(Math.round(at * cells), 0, cells);
          }),
        );
        if (left === right || top === bottom) continue;
        const uGrid = [left, top, right - left, cells];
        program.use(uniforms, { uGrid, uTufts: [reach, size, isFlower] });
        this.#drawParts(program, near, (right - left) * (bottom - top));
      }
    }
  }

  /** Each tree from the side, unlit, on one sheet. */
  #paintPortraits() {
    const { gl } = this;
    const side = PORTRAITS * PORTRAIT_PIXELS;
    const sheet = texture(gl, gl.SRGB8_ALPHA8, [side, side], null, { tiled: true });
    const depth = texture(gl, gl.DEPTH_COMPONENT16, [side, side], null);
    const frame = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, sheet.handle, 0);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth.handle, 0);
    gl.enable(gl.DEPTH_TEST);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const uLens = orthographic(axesOf(0, 0), [0, 0, 0], 1, 2).matrix;
    const program = this.programs.portrait.use({ uLens, uFoliage: 0 });
    this.models.forEach(({ near, ranges, frame: [radius, foot, top] }, i) => {
      if (ranges.length > 1) return;
      const place = [i % PORTRAITS, Math.floor(i / PORTRAITS), 1, PORTRAIT_HEIGHT];
      gl.viewport(...place.map((at) => at * PORTRAIT_PIXELS));
      const scale = [1 / radius, 2 / (top - foot), 1 / radius];
      this.#drawInstances(program, near, [0, -1 - foot * scale[1], 0, i, 0, 0, 0, 1, ...scale]);
    });
    gl.deleteFramebuffer(frame);
    gl.deleteTexture(depth.handle);
    gl.bindTexture(gl.TEXTURE_2D, sheet.handle);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 5); // beyond it, neighbours would mix
    return sheet;
  }
}

function quarterOf({ props, spacing, cells }, i) {
  const half = (spacing * cells) / 2;
  return (props[i] >= half) + 2 * (props[i + 2] >= half);
}

function distanceTo({ west, north, width, depth }, east, south) {
  const [x, z] = [clamp(east, west, west + width), clamp(south, north, north + depth)];
  return Math.hypot(east - x, south - z);
}
