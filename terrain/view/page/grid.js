// The flat mesh that all chunks share, and that the shader lifts to their heights.

import { buffer, vertexArray } from "./gl.js";

/** The triangles of a chunk, a quarter at a time and each with its skirt. `count` is of a quarter. */
export function gridMesh(gl, cells, stride) {
  const [side, half, indices] = [cells + 1, cells / 2, []];
  const lowered = side * side;
  for (const quarter of [0, 1, 2, 3]) {
    const first = (quarter >> 1) * half * side + (quarter & 1) * half;
    const [right, down] = [stride, stride * side];
    for (let row = first; row < first + half * side; row += down) {
      for (let at = row; at < row + half; at += right)
        indices.push(at, at + down, at + right, at + right, at + down, at + down + right);
    }
    // Anticlockwise from above, so that each skirt faces out.
    for (const [start, step] of [
      [first, down],
      [first + half * side, right],
      [first + half * side + half, -down],
      [first + half, -right],
    ]) {
      for (let at = start; at !== start + (half / stride) * step; at += step)
        indices.push(at, at + lowered, at + step, at + step, at + lowered, at + step + lowered);
    }
  }
  const mesh = vertexArray(gl);
  buffer(gl, new Uint16Array(indices), gl.ELEMENT_ARRAY_BUFFER);
  return { mesh, count: indices.length / 4 };
}
