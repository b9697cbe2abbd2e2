// Which parts of the ground a lens can see.

const TALLEST_PROP = 60;

/** What a lens sees of the chunks, quarter by quarter, and the uniforms for it and for each. */
export function passOf(chunks, lens, eye, shared) {
  const inSight = chunks.drawn.flatMap(({ chunk, quarters: drawn }) => {
    const { width, depth, lowest, highest } = chunk;
    const [west, north] = [chunk.west - eye[0], chunk.north - eye[2]];
    const top = Math.max(highest, 0) + TALLEST_PROP;
    const quarters = drawn.map((isDrawn, q) => {
      const [x, z] = [west + width * (0.25 + (q & 1) / 2), north + depth * (0.25 + (q >> 1) / 2)];
      const halves = [width / 4 + TALLEST_PROP / 4, (top - lowest) / 2, depth / 4 + TALLEST_PROP / 4];
      return Number(isDrawn && lens.sees(x, (top + lowest) / 2 - eye[1], z, ...halves));
    });
    const place = { uChunk: [west, north, width, depth], uSpacing: chunk.spacing };
    const uniforms = { ...chunk.textures, ...place, uMorph: chunk.morph, uQuarters: quarters };
    return quarters.includes(1) ? [{ chunk, quarters, uniforms }] : [];
  });
  const axes = { uLens: lens.matrix, uRight: lens.right, uUp: lens.up, uAhead: lens.ahead };
  return { lens, eye, inSight, uniforms: { ...shared, ...axes } };
}
