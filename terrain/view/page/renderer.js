// Draws a model with WebGL2. There are no vertex buffers: shaders read the ground's texture.

import { LIGHT, SIDES, TABLE, TOP } from "./shaders.js";

const UNITS = { ground: 0, colours: 1, light: 2 };
const RESTART = 0xffffffff;

export class Renderer {
  #model = null;
  #litFor = null;
  #cells = [];
  #indexCount = 0;

  /** Null if the browser cannot do it. */
  static on(canvas) {
    const gl = canvas.getContext("webgl2");
    const hasHalfFloats = ["EXT_color_buffer_float", "EXT_color_buffer_half_float"].some((name) =>
      gl?.getExtension(name),
    );
    return hasHalfFloats ? new Renderer(gl) : null;
  }

  constructor(gl) {
    this.gl = gl;
    const [light, top, sides, table] = [LIGHT, TOP, SIDES, TABLE].map((both) => link(gl, both));
    this.programs = { light, top, sides, table };
    const anisotropy = gl.getExtension("EXT_texture_filter_anisotropic");
    this.textures = {};
    for (const [name, unit] of Object.entries(UNITS)) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, (this.textures[name] = gl.createTexture()));
      const set = (key, value) => gl.texParameteri(gl.TEXTURE_2D, key, value);
      set(gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
      set(gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
      set(gl.TEXTURE_MIN_FILTER, name === "light" ? gl.LINEAR : gl.LINEAR_MIPMAP_LINEAR);
      if (anisotropy && name !== "light") set(anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 4);
    }
    this.lightTarget = gl.createFramebuffer();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  }

  /**
   * `scene` has the uniforms that do not come from the model: sun, stretch, eye and matrix.
   * `mostCells` limits the mesh and its shadows; colours and slopes keep every sample.
   */
  draw(model, scene, mostCells) {
    const { gl } = this;
    if (model !== this.#model) this.#load(model);
    this.#divide(model, mostCells);
    const uniforms = { ...model, ...scene, ...UNITS, cells: this.#cells };
    if (this.#litFor !== `${scene.sun} ${scene.stretch}`) this.#light(uniforms);
    this.#litFor = `${scene.sun} ${scene.stretch}`;

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.disable(gl.DEPTH_TEST);
    use(gl, this.programs.table, uniforms);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.enable(gl.DEPTH_TEST);
    use(gl, this.programs.top, uniforms);
    gl.drawElements(gl.TRIANGLE_STRIP, this.#indexCount, gl.UNSIGNED_INT, 0);
    use(gl, this.programs.sides, uniforms);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * (Math.max(...this.#cells) + 1), 4);
  }

  #load(model) {
    const { gl } = this;
    const { columns, rows } = model;
    this.#upload("ground", gl.RGBA16F, columns, rows, gl.FLOAT, model.ground);
    this.#upload("colours", gl.RGBA8, columns, rows, gl.UNSIGNED_BYTE, model.colours);
    [this.#model, this.#litFor] = [model, null];
  }

  #divide({ columns, rows }, mostCells) {
    const { gl } = this;
    const share = Math.min(1, mostCells / (Math.max(columns, rows) - 1));
    const cells = [columns, rows].map((samples) => Math.ceil((samples - 1) * share));
    if (`${cells}` === `${this.#cells}`) return;
    const indices = strips(...cells);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
    this.#upload("light", gl.RGBA8, cells[0] + 1, cells[1] + 1, gl.UNSIGNED_BYTE, null);
    [this.#cells, this.#indexCount, this.#litFor] = [cells, indices.length, null];
  }

  #upload(name, format, width, height, type, data) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + UNITS[name]);
    gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, gl.RGBA, type, data);
    if (data) gl.generateMipmap(gl.TEXTURE_2D);
  }

  #light(uniforms) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.lightTarget);
    const texture = this.textures.light;
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    gl.viewport(0, 0, this.#cells[0] + 1, this.#cells[1] + 1);
    // A pass may not have the texture that it writes among those it could read.
    use(gl, this.programs.light, { ...uniforms, light: UNITS.colours });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }
}

/** The grid's vertex numbers, as one triangle strip for each row of cells. */
function strips(across, down) {
  const indices = new Uint32Array(down * (2 * across + 3));
  for (let row = 0, i = 0; row < down; row++) {
    for (let column = 0; column <= across; column++) {
      indices[i++] = row * (across + 1) + column;
      indices[i++] = (row + 1) * (across + 1) + column;
    }
    indices[i++] = RESTART;
  }
  return indices;
}

function link(gl, sources) {
  const program = gl.createProgram();
  const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type, which) => {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, sources[which]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
    throw new Error(`The 3D view cannot start: ${logs.join("")}${gl.getProgramInfoLog(program)}`);
  }
  const uniforms = Array.from(
    { length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) },
    (_, i) => {
      const { name, type } = gl.getActiveUniform(program, i);
      return { name, type, location: gl.getUniformLocation(program, name) };
    },
  );
  return { program, uniforms };
}

function use(gl, { program, uniforms }, values) {
  gl.useProgram(program);
  for (const { name, type, location } of uniforms) {
    const value = values[name];
    if (type === gl.SAMPLER_2D) gl.uniform1i(location, value);
    else if (type === gl.FLOAT) gl.uniform1f(location, value);
    else if (type === gl.INT_VEC2) gl.uniform2iv(location, value);
    else if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, true, value);
    else gl[`uniform${value.length}fv`](location, value);
  }
}
