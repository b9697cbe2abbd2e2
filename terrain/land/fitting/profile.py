"""A road's heights along its line: as near to the ground as its grade allows."""

import numpy as np

from terrain.land.fitting.lines import Array, smoothed

MARGIN = 0.95  # of the grade; the rest is for a heightmap's own rounding of the bed
MEASURE = 20.0  # metres over which a grade is measured
EASING = 14.0  # metres over which one grade eases into the next


class Profile:
    """The band of heights that a road may take. Each demand narrows it as far as it still can."""

    def __init__(self, line: Array, along: Array, grade: float) -> None:
        # A bend is eased by as much as its chord is shorter than its arc.
        steps = np.diff(along)
        half = max(1, round(MEASURE / 2 / max(float(steps[0]), 0.1)))
        numbers = np.arange(len(steps))
        first, last = np.maximum(numbers - half, 0), np.minimum(numbers + half + 1, len(steps))
        run = line[last] - line[first]
        chord = np.sqrt(run[:, 0] * run[:, 0] + run[:, 1] * run[:, 1])
        directness = np.minimum(chord / np.maximum(along[last] - along[first], 1e-9), 1)
        self._climb = np.append(0, np.cumsum(steps * directness)) * (grade * MARGIN)
        self._passes = min(round(2 * (EASING / max(float(steps[0]), 1)) ** 2), 60)
        self._low, self._high = np.full(len(line), -1e7), np.full(len(line), 1e7)

    def demand(self, low: Array, high: Array) -> None:
        """Keep between these heights. Either may be infinite."""
        low, high = (np.clip(each, self._low, self._high) for each in (low, high))
        low, high = self._above(low), self._below(high)
        middle = (low + high) / 2  # where they cross, the demand is at odds with itself
        self._low, self._high = np.minimum(low, middle), np.maximum(high, middle)

    def pin(self, heights: Array) -> None:
        """Keep to those that are finite."""
        is_set = np.isfinite(heights)
        if is_set.any():
            self.demand(np.where(is_set, heights, -np.inf), np.where(is_set, heights, np.inf))

    def fitted(self, ground: Array) -> Array:
        heights = np.clip(ground, self._low, self._high)
        for _ in range(2):
            heights = smoothed(heights, self._passes // 2)
            heights = (self._above(heights) + self._below(heights)) / 2
            heights = np.clip(heights, self._low, self._high)
        return heights

    def _below(self, heights: Array) -> Array:
        """The highest profile that keeps the grade and is nowhere above these."""
        onward = np.minimum.accumulate(heights - self._climb) + self._climb
        back = np.minimum.accumulate((heights + self._climb)[::-1])[::-1] - self._climb
        below: Array = np.minimum(onward, back)
        return below

    def _above(self, heights: Array) -> Array:
        return -self._below(-heights)
