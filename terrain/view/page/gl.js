// WebGL2's long-winded parts: programs whose uniforms are set by name, textures and buffers.

const HEAD = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler2DArrayShadow;
`;

export class Program {
  #setters = new Map();

  constructor(gl, [vertex, fragment], defines = "") {
    const program = gl.createProgram();
    Object.assign(this, { gl, program });
    for (const [type, source] of [
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, `${HEAD}${defines}\n${source}`);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      const logs = gl.getAttachedShaders(program).map((shader) => gl.getShaderInfoLog(shader));
      throw new Error([gl.getProgramInfoLog(program), ...logs].join(""));
    }
    gl.useProgram(program);
    let units = 0;
    for (let i = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); i--; ) {
      const { name, type } = gl.getActiveUniform(program, i);
      const at = gl.getUniformLocation(program, name);
      const setter = {
        [gl.FLOAT]: (value) => gl.uniform1fv(at, [value].flat()),
        [gl.FLOAT_VEC2]: (value) => gl.uniform2fv(at, value),
        [gl.FLOAT_VEC3]: (value) => gl.uniform3fv(at, value),
        [gl.FLOAT_VEC4]: (value) => gl.uniform4fv(at, value),
        [gl.FLOAT_MAT4]: (value) => gl.uniformMatrix4fv(at, false, value),
      }[type];
      this.#setters.set(name.replace("[0]", ""), setter ?? sampler(gl, at, units++));
    }
  }

  /** Values that the program does not read are passed over. */
  use(...sets) {
    this.gl.useProgram(this.program);
    for (const values of sets)
      for (const name in values) this.#setters.get(name)?.(values[name]);
    return this;
  }
}

function sampler(gl, at, unit) {
  gl.uniform1i(at, unit);
  return ({ target, handle }) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(target, handle);
  };
}

/** `size` is width, height and any layers. A `tiled` one repeats and has mipmaps. */
export function texture(gl, format, size, data, options = {}) {
  const { tiled = false, smooth = true, mipmaps = tiled, anisotropy = 1 } = options;
  const target = size.length === 3 ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
  const [handle, suffix] = [gl.createTexture(), `${size.length}D`];
  gl.activeTexture(gl.TEXTURE15); // no program uses it
  gl.bindTexture(target, handle);
  const levels = mipmaps ? 1 + Math.floor(Math.log2(Math.max(size[0], size[1]))) : 1;
  gl[`texStorage${suffix}`](target, levels, format, ...size);
  if (data) {
    const type = data instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
    const channels = format === gl.RG32F ? gl.RG : gl.RGBA;
    gl[`texSubImage${suffix}`](target, 0, ...size.map(() => 0), ...size, channels, type, data);
    if (mipmaps) gl.generateMipmap(target);
  }
  const filter = smooth ? gl.LINEAR : gl.NEAREST;
  gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, filter);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, mipmaps ? gl.LINEAR_MIPMAP_LINEAR : filter);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(target, axis, tiled ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  const slanting = anisotropy > 1 && gl.getExtension("EXT_texture_filter_anisotropic");
  if (slanting) gl.texParameterf(target, slanting.TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
  return { target, handle };
}

export function buffer(gl, data, target = gl.ARRAY_BUFFER) {
  const made = gl.createBuffer();
  gl.bindBuffer(target, made);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return made;
}

/** Lays out the bound buffer as floats in attributes of these sizes, from attribute `first` on. */
export function attributes(gl, sizes, { first = 0, divisor = 0, skip = 0 } = {}) {
  const stride = 4 * sizes.reduce((sum, size) => sum + size);
  let offset = skip * stride;
  sizes.forEach((size, i) => {
    gl.enableVertexAttribArray(first + i);
    gl.vertexAttribPointer(first + i, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(first + i, divisor);
    offset += 4 * size;
  });
}

export function vertexArray(gl) {
  const made = gl.createVertexArray();
  gl.bindVertexArray(made);
  return made;
}
