"""Waves cut a coast back to a cliff or a low bluff, and leave a beach at its foot."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.doubling import LINEAR, doubled, warped
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.stencils import ONE, ZERO, F, blur, ease, smoothstep
from terrain.land.quadtree.window import Window

RETREAT = 0.5  # of a hillslope's length, on a coast of the usual vigour
RETREAT_CELLS = 2  # the level that cuts it is the first with this many cells to that length
BEACH_SLOPE, SAND = F(0.045), F(8)  # and metres
SURF_REACH = 4  # cells; no more than `steep` has read
SHORE_BLURS, SHORE_RISE = 3, F(4)  # the second is cells' falls, across the blurred shore
NIBBLES = F(0.09)  # chance's part in its line
STRAIT_LEVELS = 3  # below the first; finer ones would widen the rivers' own channels
OPEN_SEA, STRAIT_WIDTH = F(0.66), F(2)  # the share of sea round a point; and the parent's cells
COVES = F(0.09)  # chance's part in the retreat
BAY_LEVELS, BAYS = 3, F(0.55)  # coarser: the noise that parts bays from headlands; and its part
PLUNGING = F(0.6)  # the slope of a coast that has a beach in only a few of its bays


def with_straits(is_sea: NDArray[np.bool_], parent: Floats, down: Floats, east: Floats) -> Floats:
    """1 at sea, and across the whole width of an inlet that was one of the parent's points wide.
    Between high banks, each level would else halve that, down to a thread."""
    was_sea = (parent <= 0).astype(F)
    narrows = was_sea * smoothstep((OPEN_SEA - blur(was_sea, 1)) * 8)
    straits = warped(doubled(narrows, LINEAR), down, east) * STRAIT_WIDTH
    sea: Floats = straits.clip(is_sea, 1)
    return sea


def round_shore(sea: Floats, steep: Floats, patches: Floats, target: Floats) -> None:
    """Lower the target towards a smooth shore that is as steep under water as above it. Beside a
    shallow sea, doubling would lay the shore through the sea's last points, along the grid."""
    if sea.any():
        wet = blur(sea, SHORE_BLURS)
        _round_shore(wet.ravel(), steep.ravel(), patches.ravel(), target.reshape(-1))


@kernel
def _round_shore(wet: Floats, steep: Floats, patches: Floats, target: Floats) -> None:
    for i in range(len(target)):
        near = ease(wet[i] * (ONE - wet[i]) * F(6))
        smooth = (F(0.5) - wet[i] + patches[i] * NIBBLES) * steep[i] * SHORE_RISE
        target[i] += (
            min(smooth - target[i], ZERO) * near * ease(F(2) - target[i] / (steep[i] + F(1e-9)))
        )


def surf_level(geology: Geology) -> int:
    level = geology.first + 1
    while geology.cell(level) * RETREAT_CELLS > geology.typical.hillslope * RETREAT:
        level += 1
    return level


def cut_coast(
    geology: Geology, window: Window, is_sea: NDArray[np.bool_], steep: Floats, patches: Floats,
    target: Floats, sediment: Floats, free: Floats,
) -> None:  # fmt: skip
    """Change the last three. The shore itself stays where it is."""
    cell, vigour = F(geology.cell(window.level)), Traits(geology, window).vigour
    cells = np.minimum(geology.typical.hillslope * F(RETREAT) / cell, F(2 * RETREAT_CELLS))
    wet = blur(is_sea.astype(F), SURF_REACH)
    bays = geology.broad_noise("coves", window, BAY_LEVELS)
    planes = wet, vigour, bays, steep, patches, target, sediment, free
    _cut_coast(cell, cells, *(each.reshape(-1) for each in planes))


@kernel
def _cut_coast(
    cell: F, cells: F, wet: Floats, vigour: Floats, bays: Floats, steep: Floats, patches: Floats,
    target: Floats, sediment: Floats, free: Floats,
) -> None:  # fmt: skip
    for i in range(len(target)):
        fall = steep[i] + cell * F(1e-3)
        bay = ease(F(1.1) - min(fall / (cell * PLUNGING), ONE) + bays[i] * BAYS)
        retreat = cells * max(vigour[i] * F(0.6) + F(0.4) + patches[i] * COVES, F(0.2)) * bay
        # Cells from the shore. A low floodplain is as near the sea's level, but no wave reaches it.
        inland = abs(target[i]) / fall + max(ONE - wet[i] * F(250), ZERO) * F(9)
        beach = ease((retreat - inland) * F(1.6) + F(0.5)) * free[i] * ease(retreat * F(2))
        target[i] *= ONE + (min(cell * BEACH_SLOPE / fall, ONE) - ONE) * beach
        sediment[i] = max(sediment[i], ease(retreat - inland) * SAND)
        free[i] *= ease((inland - retreat) * F(0.4) - F(0.2))
