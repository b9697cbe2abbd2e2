"""A cubic B-spline of a grid's values, at fractional rows and columns."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.fitting.lines import Array

Taps = tuple[tuple[np.uintp, ...], tuple[float, ...]]  # four points along one axis, and weights


@kernel
def spline_at(values: Floats, rows: Array, columns: Array) -> Array:
    found = np.zeros(len(rows))
    for point in range(len(rows)):
        down = _taps(rows[point], values.shape[0])
        taps, weights = _taps(columns[point], values.shape[1])
        for tap in range(4):
            found[point] += _down_column(values, down, taps[tap]) * weights[tap]
    return found


@kernel
def spline_on_grid(values: Floats, rows: Array, columns: Array) -> Array:
    """The columns rise. It sums in the order of `spline_at`, so the two give the same bits."""
    found, between = np.empty((len(rows), len(columns))), np.empty(values.shape[1])
    across = [_taps(column, values.shape[1]) for column in columns]
    for row in range(len(rows) if len(columns) else 0):
        down = _taps(rows[row], values.shape[0])
        for column in range(across[0][0][0], across[-1][0][3] + np.uintp(1)):
            between[column] = _down_column(values, down, column)
        for number, (taps, weights) in enumerate(across):
            total = 0.0
            for tap in range(4):
                total += between[taps[tap]] * weights[tap]
            found[row, number] = total
    return found


@inlined
def _taps(place: float, count: int) -> Taps:
    cell = np.floor(place)
    t, at, last = place - cell, int(cell), count - 1
    u = 1 - t
    inner = (4 - t * t * (6 - 3 * t)) / 6, (4 - u * u * (6 - 3 * u)) / 6
    points = _within(at - 1, last), _within(at, last), _within(at + 1, last), _within(at + 2, last)
    return points, (u * u * u / 6, inner[0], inner[1], t * t * t / 6)


@inlined
def _within(point: int, last: int) -> np.uintp:
    return np.uintp(min(max(point, 0), last))


@inlined
def _down_column(values: Floats, down: Taps, column: np.uintp | int) -> float:
    rows, weights = down
    upper = values[rows[0], column] * weights[0] + values[rows[1], column] * weights[1]
    lower = values[rows[2], column] * weights[2] + values[rows[3], column] * weights[3]
    return float(upper + lower)
