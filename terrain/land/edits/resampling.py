"""A site's values at a grid's samples: `interpolate`, compiled, since each edit is so small."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.quadtree.grid import Axis, Grid, Weights, cubic_weights
from terrain.land.quadtree.window import Window

Taps = tuple[NDArray[np.uintp], Floats]  # [sample, one of four]: the points read, and their weights
RECENT_AXES = 16  # an edit has several planes to lay on the same samples
RECENT_CYCLES = 32


def resampled(
    values: Floats, window: Window, grid: Grid, weights: Weights = cubic_weights
) -> Floats:
    """The values lie at the window, and those at its edges go on beyond it. It may be a view."""
    level, top, left, rows, columns = window
    down, across = (axis.stride(level) for axis in grid)
    if down and across and window.overlap(read := grid.window(level)) == read:
        return window.cut(values, read)[::down, ::across]
    return _weighted(
        np.ascontiguousarray(values),
        *_taps(grid.rows, level, top, rows, weights),
        *_taps(grid.columns, level, left, columns, weights),
    )


@lru_cache(RECENT_AXES)
def _taps(axis: Axis, level: int, first: int, count: int, weights: Weights) -> Taps:
    cells, within = axis.locate(level)
    period = axis.steps // math.gcd(axis.span << level, axis.steps)
    return _listed(cells, first, count, _cycle(within[:period].tobytes(), weights))


@lru_cache(RECENT_CYCLES)
def _cycle(within: bytes, weights: Weights) -> Floats:
    """The samples' places in their cells soon repeat, and most edits have the same ones."""
    return np.array(weights(np.frombuffer(within).astype(np.float32))).T.copy()


@kernel
def _listed(cells: NDArray[np.int64], first: int, count: int, cycle: Floats) -> Taps:
    points, weights = np.empty((len(cells), 4), np.uintp), np.empty((len(cells), 4), np.float32)
    for sample in range(len(cells)):
        for tap in range(4):
            points[sample, tap] = min(max(cells[sample] + tap - 1 - first, 0), count - 1)
            weights[sample, tap] = cycle[sample % len(cycle), tap]
    return points, weights


@kernel
def _weighted(
    values: Floats, rows: NDArray[np.uintp], down: Floats, columns: NDArray[np.uintp], east: Floats
) -> Floats:
    found = np.empty((len(rows), len(columns)), np.float32)
    between = np.empty(values.shape[1], np.float32)
    for i in range(len(rows)):
        between[:] = 0
        for tap in range(4):
            row, weight = rows[i, tap], down[i, tap]
            for j in range(len(between)):
                between[j] += values[row, j] * weight
        for j in range(len(columns)):
            total = np.float32(0)
            for tap in range(4):
                total += between[columns[j, tap]] * east[j, tap]
            found[i, j] = total
    return found
