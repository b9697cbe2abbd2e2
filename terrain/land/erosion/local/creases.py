"""Doubling rounds off every valley, crest and foot of a slope. This draws them sharp again."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import ZERO, F, ease

PASSES = 2
REACH = 2 * PASSES  # points
SIDE_SHARE, CORNER_SHARE = F(0.25), F(0.125)
DEEPEST = F(0.5)  # of its height, in one pass; a crease that reached 0 would become a pool of sea


@inlined
def _to_crease(far: F, near: F, own: F, next_: F, beyond: F, crest: F) -> F:
    """How far the point lies from where the slopes on its two sides would meet."""
    before, after = (near - far) + (near - own), (next_ - beyond) + (next_ - own)
    return min(max(before, after), ZERO) + max(min(before, after), ZERO) * crest


@kernel
def _sharpen(heights: Floats, width: int, floors: Floats, crests: Floats, out: Floats) -> None:
    top, north, level = heights, heights[width:], heights[2 * width :]
    south, bottom, start = heights[3 * width :], heights[4 * width :], 2 * width + 2
    floors, crests, out = floors[start:], crests[start:], out[start:]
    for i in range(heights.size - 2 * start):
        own, crest = level[i + 2], crests[i]
        down = _to_crease(top[i + 2], north[i + 2], own, south[i + 2], bottom[i + 2], crest)
        across = _to_crease(level[i], level[i + 1], own, level[i + 3], level[i + 4], crest)
        one = _to_crease(top[i], north[i + 1], own, south[i + 3], bottom[i + 4], crest)
        other = _to_crease(top[i + 4], north[i + 3], own, south[i + 1], bottom[i], crest)
        change = (down + across) * SIDE_SHARE + (one + other) * CORNER_SHARE
        change = max(change, -own * DEEPEST) if own > 0 else change
        out[i] = own + change * ease(floors[i] * F(0.6) - F(0.45))


def creased(heights: Floats, floors: Floats, crests: Floats) -> Floats:
    """`crests` is how sharp those become: 1 is an edge. `floors` is the cells to the nearest valley
    floor: a crease there would lie below its river."""
    flat, out = heights.flatten(), heights.flatten()
    crests = np.full(heights.shape, crests, F).ravel()
    for _ in range(PASSES):
        _sharpen(flat, heights.shape[1], floors.ravel(), crests, out)
        flat, out = out, flat
    return flat.reshape(heights.shape)
