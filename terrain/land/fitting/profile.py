"""A road's heights along its line: as near to the ground as its grade allows."""

import numpy as np

from terrain.compiled import kernel
from terrain.land.fitting.lines import Array, smoothed

MARGIN = 0.95  # of the grade; the rest is for a heightmap's own rounding of the bed
MEASURE = 20.0  # metres over which a grade is measured
EASING = 14.0  # metres over which one grade eases into the next


class Profile:
    """The band of heights that a road may take. Each demand narrows it as far as it still can."""

    def __init__(self, line: Array, along: Array, grade: float) -> None:
        step = float(along[1] - along[0])
        half = max(1, round(MEASURE / 2 / max(step, 0.1)))
        self._climb = _runs(line, along, half) * (grade * MARGIN)
        self._passes = min(round(2 * (EASING / max(step, 1)) ** 2), 60)
        self._low, self._high = np.full(len(line), -1e7), np.full(len(line), 1e7)

    def demand(self, low: Array, high: Array) -> None:
        """Keep between these heights. Either may be infinite."""
        _narrow(low, high, self._climb, self._low, self._high)

    def pin(self, heights: Array) -> None:
        """Keep to those that are finite."""
        is_set = np.isfinite(heights)
        if is_set.any():
            self.demand(np.where(is_set, heights, -np.inf), np.where(is_set, heights, np.inf))

    def fitted(self, ground: Array) -> Array:
        heights = np.minimum(np.maximum(ground, self._low), self._high)
        for _ in range(2):
            heights = smoothed(heights, self._passes // 2)
            _grade(heights, self._climb, self._low, self._high)
        fitted: Array = heights
        return fitted


@kernel
def _narrow(low: Array, high: Array, climb: Array, least: Array, most: Array) -> None:
    """Change the last two."""
    depths = highest_below(-np.minimum(np.maximum(low, least), most), climb)
    high = highest_below(np.minimum(np.maximum(high, least), most), climb)
    for at in range(len(climb)):
        middle = (high[at] - depths[at]) / 2  # where they cross, the demand is at odds with itself
        least[at], most[at] = min(-depths[at], middle), max(high[at], middle)


@kernel
def _grade(heights: Array, climb: Array, least: Array, most: Array) -> None:
    """In place: halfway between the profiles that keep the grade by filling and by cutting."""
    depths, below = highest_below(-heights, climb), highest_below(heights, climb)
    for at in range(len(heights)):
        heights[at] = min(max((below[at] - depths[at]) / 2, least[at]), most[at])


@kernel
def _runs(line: Array, along: Array, half: int) -> Array:
    """Metres to each vertex. A bend counts for less, as its chord is shorter than its arc."""
    runs = np.zeros(len(line))
    for at in range(len(line) - 1):
        first, last = max(at - half, 0), min(at + half + 1, len(line) - 1)
        east, south = line[last, 0] - line[first, 0], line[last, 1] - line[first, 1]
        directness = np.sqrt(east * east + south * south) / max(along[last] - along[first], 1e-9)
        runs[at + 1] = runs[at] + (along[at + 1] - along[at]) * min(directness, 1.0)
    return runs


@kernel
def highest_below(heights: Array, climb: Array) -> Array:
    """The highest profile that keeps the grade and is nowhere above these."""
    below, onward, back = np.empty(len(heights)), np.inf, np.inf
    for at in range(len(heights)):
        onward = min(onward, heights[at] - climb[at])
        below[at] = onward + climb[at]
    for at in range(len(heights) - 1, -1, -1):
        back = min(back, heights[at] + climb[at])
        below[at] = min(below[at], back - climb[at])
    return below
