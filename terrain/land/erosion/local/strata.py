"""Level beds of hard and soft rock. Ground is shaped as if its rock were all one. Its heights are
then stretched through each hard bed, into a cliff, and squeezed above that, into a bench."""

from collections.abc import Iterator

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local.stencils import F, blur, drained, slope, smoothstep

# From the sea up: where each bed begins, in reliefs before they are stretched, and its stretch.
# A cliff that is much thinner turns with the grid. With a lower rim, the top would have a shoulder.
Column = tuple[tuple[float, float], ...]

RIM = 0.785
RIM_BEDS = (0.71, 3.5), (RIM, 0.3)
# Each seed has one of these. They all come to about the same height.
COLUMNS: tuple[Column, ...] = (
    # An inner gorge, a broad bench, and two tiers above it.
    ((0, 1.45), (0.07, 2.6), (0.14, 0.25), (0.36, 0.7), (0.47, 2.4), (0.515, 0.55), (0.6, 0.9),
     *RIM_BEDS),
    # A deep slot below a high esplanade.
    ((0, 1.9), (0.065, 2.6), (0.12, 1.4), (0.155, 2.6), (0.21, 0.2), (0.5, 0.65), (0.62, 0.9),
     *RIM_BEDS),
    # Three even steps.
    ((0, 1.3), (0.055, 2.2), (0.12, 0.27), (0.26, 0.7), (0.35, 2.6), (0.42, 0.3), (0.54, 0.85),
     *RIM_BEDS),
    # A shallow gorge in a low basin, and long talus under one great wall.
    ((0, 1.45), (0.06, 2.6), (0.13, 0.3), (0.3, 0.65), (0.475, 1), *RIM_BEDS),
)  # fmt: skip
SAPPED = F(0.17)  # of the relief, below the rim
SAPPING_STEPS = 4
SAPPING_REACH = SAPPING_STEPS + 2

CLIFF_BEDS = 1.5  # the stretch from which a bed is a cliff
GULLIED_TOP, GULLIED_SLOPE, GULLIED_CLIFF = F(0.4), F(0.9), F(0.28)  # beside rock that has no beds
UNDER_CLIFF, OVER_RIM = 0.9, 0.14  # cells of height in which gullies die out
WIDEST_GULLIES = 0.12, 0.2  # of the relief: a wider cell cuts none in the walls, and in the top
HEIGHT_STEPS = 256  # for each relief
UNIT = np.ones((), F)


def sapped(
    heights: Floats, column: Column, relief: Floats, boldness: Floats, wall: Floats, drop: F
) -> Floats:
    """Springs undercut the rim, so that it is as sheer round a canyon's head as along its side.
    `wall` is the fall of such a side across a cell."""
    plain = unstepped(heights, column, relief, boldness)
    below = np.maximum(relief * F(RIM) - plain, 0)
    cells = below / (blur(slope(plain), 1) + drop)
    plain -= np.maximum(np.minimum(cells * wall, relief * SAPPED) - below, 0) * boldness
    return drained(heights, stepped(plain, column, relief, boldness), drop, SAPPING_STEPS)


def stepped(heights: Floats, column: Column, relief: Floats, boldness: Floats) -> Floats:
    result = heights.copy()
    for foot, _, below, stretch in _knees(column, relief, boldness):
        result += np.maximum(heights - foot, 0) * (stretch - below)
    return result


def unstepped(heights: Floats, column: Column, relief: Floats, boldness: Floats) -> Floats:
    result = heights.copy()
    for _, foot, below, stretch in _knees(column, relief, boldness):
        result += np.maximum(heights - foot, 0) * (1 / stretch - 1 / below)
    return result


def softness(heights: Floats, column: Column, relief: Floats, cell: float) -> Floats:
    """How freely gullies cut the bed at each height. They rib the slopes and the top, and only
    flute the cliffs, whose line would else be lost. `cell` is in reliefs."""
    feet, stretches = np.array(column, F).T
    feet, is_slope = stepped(feet, column, UNIT, UNIT), stretches < CLIFF_BEDS
    steps = np.arange(2 * HEIGHT_STEPS, dtype=F) / HEIGHT_STEPS
    own, above = (np.searchsorted(feet[1:], steps + F(up)) for up in (0, cell * UNDER_CLIFF))
    wall = np.where(is_slope[own] & is_slope[above], GULLIED_SLOPE, GULLIED_CLIFF)
    top = smoothstep((steps - feet[-1]) / F(cell * OVER_RIM) - 1)
    on_wall, on_top = (F(np.clip(2 - 2 * cell / widest, 0, 1)) for widest in WIDEST_GULLIES)
    table = np.maximum(wall * (steps < feet[-1]) * on_wall, top * on_top * GULLIED_TOP)
    return blur(table.take((heights * (HEIGHT_STEPS / relief)).astype(np.int32), mode="clip"), 1)


def _knees(
    column: Column, relief: Floats, boldness: Floats
) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
    """Each bed's foot before and after stepping, and the stretch below and above it."""
    if not np.any(boldness):
        return
    plain = raised = relief * F(0)
    below = plain + F(1)
    for start, fullest in column:
        foot, stretch = relief * F(start), boldness * F(fullest - 1) + F(1)
        raised = raised + (foot - plain) * below
        yield foot, raised, below, stretch
        plain, below = foot, stretch
