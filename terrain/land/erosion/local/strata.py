"""Level beds of hard and soft rock. Ground is shaped as if its rock were all one. Its heights are
then stretched through each hard bed, into a cliff, and squeezed above that, into a bench."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local.stencils import F, blur, smoothstep

# From the sea up: where each bed begins, in reliefs before they are stretched, and its stretch.
# A cliff that is much thinner turns with the grid. With a lower rim, the top would have a shoulder.
Column = tuple[tuple[float, float], ...]

RIM = 0.785
RIM_BEDS = (0.715, 3.6), (RIM, 0.14), (0.86, 0.45)  # the wall, its caprock, and soft beds on top
# Each seed has one of these. They all come to about the same height.
COLUMNS: tuple[Column, ...] = (
    # A gorge with a ledge, a broad bench, and long talus under one great wall.
    ((0, 1.3), (0.13, 3.2), (0.17, 0.9), (0.205, 3.4), (0.245, 0.22), (0.415, 0.55), (0.515, 1.1),
     *RIM_BEDS),
    # A deep slot below a high esplanade.
    ((0, 1.5), (0.11, 3), (0.18, 1.1), (0.225, 3.2), (0.29, 0.16), (0.53, 0.4), (0.59, 0.8),
     *RIM_BEDS),
    # Three even steps.
    ((0, 1.4), (0.1, 3), (0.175, 0.25), (0.3, 0.9), (0.38, 3), (0.435, 0.22), (0.58, 0.85),
     *RIM_BEDS),
    # An inner gorge, a low bench, and two tiers above it.
    ((0, 1.5), (0.11, 3), (0.195, 0.2), (0.37, 0.5), (0.43, 0.9), (0.5, 2.5), (0.55, 0.4),
     (0.63, 0.85), *RIM_BEDS),
)  # fmt: skip

CLIFF_BEDS, BENCH_BEDS = 2, 0.3  # the stretch from which a bed is a cliff, and up to which a bench
GULLIED_TOP, GULLIED_CLIFF = F(0.6), (0.22, 0.55)  # beside talus; at fine levels and coarse ones
FLUTING = 12  # between those, for each relief across a cell
UNDER_CLIFF, OVER_RIM = 0.9, 0.19  # cells of height in which gullies die out
WIDEST_GULLIES = 0.112, 0.2  # of the relief: a wider cell cuts none in the walls, and in the top
HEIGHT_STEPS = 256  # for each relief
UNIT = np.ones((), F)


def benches(column: Column) -> list[tuple[float, float]]:
    """Where each one below the rim begins and ends."""
    beds = ((foot, top, stretch) for (foot, stretch), (top, _) in pairwise(column))
    return [(foot, top) for foot, top, stretch in beds if stretch <= BENCH_BEDS and top < RIM]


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
    fluted = F(np.clip(cell * FLUTING, *GULLIED_CLIFF))
    wall = np.where(is_slope[own] & is_slope[above], F(1), fluted)
    rim = stepped(np.array(RIM, F), column, UNIT, UNIT)
    top = smoothstep((steps - rim) / F(cell * OVER_RIM) - 1)
    on_wall, on_top = (F(np.clip(2 - 2 * cell / widest, 0, 1)) for widest in WIDEST_GULLIES)
    table = np.maximum(wall * (steps < rim) * on_wall, top * on_top * GULLIED_TOP)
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
