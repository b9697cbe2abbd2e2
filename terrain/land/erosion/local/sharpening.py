"""A map whose samples fall between a level's points takes a B-spline of them, which blurs. The
level is first sharpened by about as much, so that a map of 1009 is as crisp as one of 1025."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.stencils import F
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Window

GAIN = F(0.22)  # of the bulge; with much more, ripples show where the two grids drift out of step


def sharpened(lattice: Lattice) -> Lattice:
    def heights(window: Window) -> Floats:
        return _sharpened(np.ascontiguousarray(lattice.heights(window.grown(1))))

    return Lattice(lattice.level, heights)


@kernel
def _sharpened(heights: Floats) -> Floats:
    """Without the outermost points. None goes below all its neighbours, or the foot of a slope
    would get a moat."""
    sharp = np.empty((len(heights) - 2, heights.shape[1] - 2), F)
    for row in range(len(sharp)):
        north, level, south, out = heights[row], heights[row + 1], heights[row + 2], sharp[row]
        for i in range(len(out)):
            own, n, s, w, e = level[i + 1], north[i + 1], south[i + 1], level[i], level[i + 2]
            bulge = ((own - n) + (own - s)) + ((own - w) + (own - e))
            out[i] = max(own + bulge * GAIN, min(min(min(n, s), min(w, e)), own))
    return sharp
