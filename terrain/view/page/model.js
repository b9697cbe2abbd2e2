// A patch as the renderer takes it: a block one unit long, with x east, y up and z south.

const PLINTH = 0.022; // under the lowest ground

/** With `wet`, the top of the block is the water's surface wherever there is water. */
export function modelOf(patch, wet) {
  const { rows, columns, heights, depths, spacing } = patch;
  const cells = Math.max(rows, columns) - 1;
  const metres = cells * spacing;
  let [lowest, highest, sum, deepest] = [Infinity, -Infinity, 0, 0];
  for (let i = 0; i < heights.length; i++) {
    lowest = Math.min(lowest, heights[i]);
    highest = Math.max(highest, heights[i]);
    deepest = Math.max(deepest, depths[i]);
  }
  // A small tile far out at sea would be a tower of water, so it shows the bare sea floor.
  wet &&= deepest < metres / 2;
  // The textures hold half floats, which are finest near 0: put that at the shore or the foot.
  const datum = lowest < 0 && (wet || highest > 0) ? 0 : lowest;

  const ground = new Float32Array(4 * heights.length); // surface, two slopes, bed
  const colours = new Uint8Array(patch.image.data); // alpha is 255 under water
  let top = -Infinity;
  for (let row = 0, i = 0; row < rows; row++) {
    const [north, south] = [row > 0 ? 1 : 0, row < rows - 1 ? 1 : 0];
    for (let column = 0; column < columns; column++, i++) {
      const west = column > 0 ? 1 : 0;
      const east = column < columns - 1 ? 1 : 0;
      const depth = wet ? depths[i] : 0;
      const surface = (heights[i] + depth - datum) / metres;
      const southwards = heights[i + south * columns] - heights[i - north * columns];
      ground[4 * i] = surface;
      ground[4 * i + 1] = (heights[i + east] - heights[i - west]) / ((west + east) * spacing);
      ground[4 * i + 2] = southwards / ((north + south) * spacing);
      ground[4 * i + 3] = (heights[i] - datum) / metres;
      colours[4 * i + 3] = depth > 0 ? 255 : 0;
      top = Math.max(top, surface);
      sum += surface;
    }
  }
  const size = [(columns - 1) / cells, (rows - 1) / cells];
  const [bottom, middle] = [(lowest - datum) / metres - PLINTH, sum / heights.length];

  function surfaceAt(x, z) {
    const [column, row] = [(x + size[0] / 2) * cells, (z + size[1] / 2) * cells].map(Math.round);
    const inside = column >= 0 && column < columns && row >= 0 && row < rows;
    return inside ? ground[4 * (row * columns + column)] : bottom;
  }
  return {
    ...{ rows, columns, ground, colours, size, bottom, middle, top, surfaceAt },
    ...{ metres, lowest, highest },
  };
}
