"""Level beds of hard and soft rock. Ground is shaped as if its rock were all one. Its heights are
then stretched through each hard bed, into a cliff, and squeezed above that, into a bench."""

from collections.abc import Iterator

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local.stencils import F

# From the sea up: where each bed begins before it is stretched, in reliefs, and the stretch.
# A cliff stretched more than threefold turns with the grid.
BEDS = (
    (0.0, 1.6),
    (0.11, 2.7),  # the inner gorge
    (0.175, 0.8),
    (0.22, 0.24),  # the broad bench
    (0.48, 0.9),
    (0.59, 1.7),
    (0.645, 2.8),  # the rim
    (0.693, 0.45),
)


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
