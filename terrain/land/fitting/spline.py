"""A cubic B-spline of a grid's values, at fractional rows and columns.

Both kernels add in the same order, so a place has the same bits whichever is asked.
"""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.fitting.lines import Array

SIXTH = 1 / 6


@kernel
def spline_at(values: Floats, rows: Array, columns: Array) -> Array:
    found = np.empty(len(rows))
    for point in range(len(rows)):
        (a, b, c, d), down = _taps(rows[point], values.shape[0])
        read, across = _taps(columns[point], values.shape[1])
        total = 0.0
        for tap in range(4):
            j = read[tap]
            total += (
                _mean(values[a, j], values[b, j], values[c, j], values[d, j], down) * across[tap]
            )
        found[point] = total
    return found


@kernel
def spline_on_grid(values: Floats, rows: Array, columns: Array) -> Array:
    found, between = np.empty((len(rows), len(columns))), np.empty(values.shape[1])
    read, across = np.empty((len(columns), 4), np.uintp), np.empty((len(columns), 4))
    first, stop = np.uintp(values.shape[1]), np.uintp(0)
    for column in range(len(columns)):
        points, weights = _taps(columns[column], values.shape[1])
        first, stop = min(first, points[0]), max(stop, points[3] + np.uintp(1))
        for tap in range(4):
            read[column, tap], across[column, tap] = points[tap], weights[tap]
    for row in range(len(rows)):
        (a, b, c, d), down = _taps(rows[row], values.shape[0])
        for j in range(first, stop):
            between[j] = _mean(values[a, j], values[b, j], values[c, j], values[d, j], down)
        for column in range(len(columns)):
            total = 0.0
            for tap in range(4):
                total += between[read[column, tap]] * across[column, tap]
            found[row, column] = total
    return found


@inlined
def _taps(place: float, count: int) -> tuple[tuple[np.uintp, ...], tuple[float, ...]]:
    """The four points that are read along one axis, and their weights."""
    cell = np.floor(place)
    t, at, last = place - cell, int(cell), count - 1
    u = 1 - t
    inner = (4 - t * t * (6 - 3 * t)) * SIXTH, (4 - u * u * (6 - 3 * u)) * SIXTH
    points = _within(at - 1, last), _within(at, last), _within(at + 1, last), _within(at + 2, last)
    return points, (u * u * u * SIXTH, inner[0], inner[1], t * t * t * SIXTH)


@inlined
def _within(point: int, last: int) -> np.uintp:
    return np.uintp(min(max(point, 0), last))


@inlined
def _mean(a: float, b: float, c: float, d: float, weights: tuple[float, ...]) -> float:
    return (a * weights[0] + b * weights[1]) + (c * weights[2] + d * weights[3])
