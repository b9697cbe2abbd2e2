"""How far each point of a new level is moved. Without that, gullies run straight along the grid."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.doubling import CUBIC, FARTHEST_WARP, LINEAR, doubled
from terrain.land.erosion.local.drainage import Curves
from terrain.land.erosion.local.geology import Geology
from terrain.land.erosion.local.schedules import schedule_of
from terrain.land.erosion.local.stencils import UNREACHED, F, blur, ease, slope
from terrain.land.quadtree.window import Window

LEAST_WARP, HALF_WARP = 0.45, 0.32  # the share at the finest levels, and the hillslopes for half
CREASE_FREEDOM = F(0.26)  # a crest or a gully has no one contour, and may move any way


def warp_of(
    geology: Geology, parent: Window, heights: Floats, network: Blocks, floor: Floats, slabs: Floats
) -> list[Floats]:
    """Cells south and east. It is calm beside the rivers, which stay where they are.

    `heights` and `slabs` are the parent's, and `floor` is the new level's.
    """
    hillslopes = geology.cell(parent.level + 1) / float(geology.typical.hillslope)
    share = LEAST_WARP + (1 - LEAST_WARP) * hillslopes / (hillslopes + HALF_WARP)
    schedule = schedule_of(geology, parent.level + 1)
    share *= schedule.warp
    down, east = (geology.noise(way, parent, schedule.warp_blurs) for way in ("down", "east"))
    is_first = parent.level == network.level
    keeping = np.full_like(heights, 1 - F(1 - schedule.contouring) * (1 - slabs))
    _keep_to_contours(blur(heights, 1), slope(heights), keeping, down, east)
    warp = [doubled(way, CUBIC) for way in (down, east)]
    _calm(
        floor.ravel(), F(share), UNREACHED if is_first else F(FARTHEST_WARP), *map(np.ravel, warp)
    )
    if is_first:  # this once, valleys move to where their rivers are drawn
        planes = network.read(parent)
        nearness = blur((planes[0] > 0).astype(F), 1) + F(0.03)
        for way, offsets in zip(warp, Curves.of(planes).start, strict=True):
            way -= doubled(blur(offsets, 1) / nearness * 2, LINEAR)
            way.clip(-FARTHEST_WARP, FARTHEST_WARP, out=way)
    return warp


@kernel
def _calm(floor: Floats, share: F, farthest: F, down: Floats, east: Floats) -> None:
    for i in range(len(floor)):
        amount = ease(floor[i] * F(0.4)) * share
        down[i] = min(max(down[i] * amount, -farthest), farthest)
        east[i] = min(max(east[i] * amount, -farthest), farthest)


@kernel
def _keep_to_contours(
    smooth: Floats, fall: Floats, keeping: Floats, down: Floats, east: Floats
) -> None:
    """In place, as far as `keeping` says. A move up or down a slope would leave a bump on it."""
    for i in range(1, len(smooth) - 1):
        for j in range(1, smooth.shape[1] - 1):
            south, across = smooth[i + 1, j] - smooth[i - 1, j], smooth[i, j + 1] - smooth[i, j - 1]
            spread = south * south + across * across + fall[i, j] * fall[i, j] * CREASE_FREEDOM
            uphill = (down[i, j] * south + east[i, j] * across) / (spread + F(1e-9))
            uphill *= keeping[i, j]
            down[i, j] -= uphill * south
            east[i, j] -= uphill * across
