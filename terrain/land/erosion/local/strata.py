"""Level beds of hard and soft rock. Ground is shaped as if its rock were all one. Its heights are
then stretched through each hard bed, into a cliff, and squeezed above that, into a bench."""

from collections.abc import Iterator

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.stencils import DIAGONAL, F, drained

# From the sea up: where each bed begins before it is stretched, in reliefs, and the stretch.
# A cliff that is thinner, or stretched more than threefold, turns with the grid.
BEDS = (
    (0.0, 1.3),
    (0.075, 2.9),  # the inner gorge
    (0.11, 0.5),
    (0.16, 2.9),
    (0.195, 0.25),  # the broad bench
    (0.42, 0.8),
    (0.56, 2.6),
    (0.6, 0.55),
    (0.67, 1.1),
    (0.755, 2.9),  # the rim; any lower, and the top would have a rounded shoulder
    (0.815, 0.3),
)
BENCH, RIM = F(0.2), F(0.9)  # the cliffs between these retreat
RETREATS = 3  # cells at most
RETREAT_REACH = 2 * RETREATS


def retreated(heights: Floats, relief: Floats, boldness: Floats, pace: Floats, drop: F) -> Floats:
    """Springs sap the upper cliffs. Gullies open into alcoves, and spurs are left as buttes."""
    plain = unstepped(heights, relief, boldness)
    for _ in range(RETREATS):
        down = _lower_beside(plain, 0)
        sides, corners = np.minimum(down, _lower_beside(plain, 1)), _lower_beside(down, 1)
        fall = np.maximum(np.maximum(plain - sides, (plain - corners) * DIAGONAL), 0)
        sapped = smoothstep((plain / relief - BENCH) * 8)
        sapped *= smoothstep((RIM - (plain - fall) / relief) * 12)
        plain -= fall * sapped * pace * boldness
    return drained(heights, stepped(plain, relief, boldness), drop, RETREATS)


def _lower_beside(heights: Floats, axis: int) -> Floats:
    lower: Floats = np.minimum(np.roll(heights, 1, axis), np.roll(heights, -1, axis))
    return lower


def stepped(heights: Floats, relief: Floats, boldness: Floats) -> Floats:
    result = heights.copy()
    for foot, _, below, stretch in _knees(relief, boldness):
        result += np.maximum(heights - foot, 0) * (stretch - below)
    return result


def unstepped(heights: Floats, relief: Floats, boldness: Floats) -> Floats:
    result = heights.copy()
    for _, foot, below, stretch in _knees(relief, boldness):
        result += np.maximum(heights - foot, 0) * (1 / stretch - 1 / below)
    return result


def _knees(relief: Floats, boldness: Floats) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
    """Each bed's foot before and after stepping, and the stretch below and above it."""
    if not np.any(boldness):
        return
    plain = raised = relief * F(0)
    below = plain + F(1)
    for start, fullest in BEDS:
        foot, stretch = relief * F(start), boldness * F(fullest - 1) + F(1)
        raised = raised + (foot - plain) * below
        yield foot, raised, below, stretch
        plain, below = foot, stretch
