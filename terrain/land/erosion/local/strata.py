"""Level beds of hard and soft rock. Ground is shaped as if its rock were all one. Its heights are
then stretched through each hard bed, into a cliff, and squeezed above that, into a bench."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.stencils import DIAGONAL, F, drained


class Column(NamedTuple):
    """A sequence of beds. Heights are in reliefs, before they are stretched."""

    # From the sea up: where each begins, and its stretch. A cliff that is thinner, or stretched
    # more than threefold, turns with the grid. With a lower rim, the top would have a shoulder.
    beds: tuple[tuple[float, float], ...]
    bench: float  # the cliffs above this retreat


RIM_BEDS = (0.75, 2.7), (0.815, 0.3)
# Each seed has one of these. They all come to about the same height.
COLUMNS = (
    Column(  # an inner gorge, a broad bench, and two tiers above it
        ((0, 1.3), (0.07, 2.5), (0.112, 0.6), (0.155, 2.5), (0.197, 0.25), (0.42, 0.8),
         (0.555, 2.3), (0.6, 0.6), (0.67, 1.05), *RIM_BEDS),
        bench=0.2,
    ),
    Column(  # a deep slot below a high esplanade
        ((0, 1.9), (0.065, 2.6), (0.12, 1.4), (0.155, 2.6), (0.22, 0.2), (0.58, 0.8),
         (0.67, 1.2), *RIM_BEDS),
        bench=0.22,
    ),
    Column(  # three even steps
        ((0, 1.3), (0.055, 2.2), (0.13, 0.27), (0.3, 0.8), (0.38, 2.1), (0.48, 0.33),
         (0.63, 0.95), *RIM_BEDS),
        bench=0.2,
    ),
    Column(  # a shallow gorge in a low basin, and long talus under one great wall
        ((0, 1.5), (0.05, 2.9), (0.095, 0.22), (0.36, 0.6), (0.5, 1.05), (0.66, 1.9),
         (0.715, 2.9), *RIM_BEDS),
        bench=0.15,
    ),
)  # fmt: skip
RIM = F(0.9)  # no cliff above this retreats
RETREATS = 3  # cells at most
RETREAT_REACH = 2 * RETREATS


def retreated(
    heights: Floats, column: Column, relief: Floats, boldness: Floats, pace: Floats, drop: F
) -> Floats:
    """Springs sap the upper cliffs. Gullies open into alcoves, and spurs are left as buttes."""
    plain = unstepped(heights, column, relief, boldness)
    for _ in range(RETREATS):
        down = _lower_beside(plain, 0)
        sides, corners = np.minimum(down, _lower_beside(plain, 1)), _lower_beside(down, 1)
        fall = np.maximum(np.maximum(plain - sides, (plain - corners) * DIAGONAL), 0)
        sapped = smoothstep((plain / relief - F(column.bench)) * 8)
        sapped *= smoothstep((RIM - (plain - fall) / relief) * 12)
        plain -= fall * sapped * pace * boldness
    return drained(heights, stepped(plain, column, relief, boldness), drop, RETREATS)


def _lower_beside(heights: Floats, axis: int) -> Floats:
    lower: Floats = np.minimum(np.roll(heights, 1, axis), np.roll(heights, -1, axis))
    return lower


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


def _knees(
    column: Column, relief: Floats, boldness: Floats
) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
    """Each bed's foot before and after stepping, and the stretch below and above it."""
    if not np.any(boldness):
        return
    plain = raised = relief * F(0)
    below = plain + F(1)
    for start, fullest in column.beds:
        foot, stretch = relief * F(start), boldness * F(fullest - 1) + F(1)
        raised = raised + (foot - plain) * below
        yield foot, raised, below, stretch
        plain, below = foot, stretch
