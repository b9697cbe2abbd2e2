"""A cubic B-spline of a grid's values, at fractional rows and columns."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.fitting.lines import Array

Taps = tuple[tuple[np.uintp, ...], tuple[float, ...]]  # four points along one axis, and weights


@kernel
def spline_at(values: Floats, rows: Array, columns: Array) -> Array:
    found = np.empty(len(rows))
    for point in range(len(rows)):
        found[point] = spline_of(values, rows[point], columns[point])
    return found


@inlined
def spline_of(values: Floats, row: float, column: float) -> float:
    return _mean(values, _taps(row, values.shape[0]), _taps(column, values.shape[1]))


@kernel
def spline_slopes(values: Floats, places: Array, west: float, north: float, cell: float) -> Array:
    """From the rise over a metre east and a metre south of each place."""
    (rows, columns), slopes = values.shape, np.empty(len(places))
    for point in range(len(places)):
        x, y = places[point, 0], places[point, 1]
        down, across = _taps((y - north) / cell, rows), _taps((x - west) / cell, columns)
        here = _mean(values, down, across)
        east = _mean(values, down, _taps((x + 1 - west) / cell, columns)) - here
        south = _mean(values, _taps((y + 1 - north) / cell, rows), across) - here
        slopes[point] = np.sqrt(east * east + south * south)
    return slopes


@kernel
def spline_on_grid(values: Floats, rows: Array, columns: Array) -> Array:
    """The same sums as `_mean`, but a row at a time, so that they run on vectors."""
    found, weights = np.zeros((len(rows), len(columns))), np.empty((4, len(columns)))
    points = np.empty((4, len(columns)), np.uintp)
    for x in range(len(columns)):
        across = _taps(columns[x], values.shape[1])
        for j in range(4):
            points[j, x], weights[j, x] = across[0][j], across[1][j]
    spread, held = np.empty((4, 4, len(columns))), np.full(4, -1)  # the last four rows of values
    for row in range(len(rows)):
        down, total = _taps(rows[row], values.shape[0]), found[row]
        for i in range(4):
            y, share = np.intp(down[0][i]), down[1][i]
            taps = spread[y % 4]
            for j in range(4 * (held[y % 4] != y)):
                for x in range(len(total)):
                    taps[j, x] = values[y, points[j, x]]
            held[y % 4] = y
            for x in range(len(total)):
                first = total[x] + taps[0, x] * share * weights[0, x]
                second = first + taps[1, x] * share * weights[1, x]
                third = second + taps[2, x] * share * weights[2, x]
                total[x] = third + taps[3, x] * share * weights[3, x]
    return found


@kernel
def add_enlarged(values: Floats, times: int, fine: Floats) -> None:
    """Add the spline to a grid that is so many times as fine: along the rows, and then down."""
    wide = np.empty((len(values), fine.shape[1]))
    for x in range(fine.shape[1]):
        at, by = _taps(x / times, values.shape[1])
        for y in range(len(values)):
            wide[y, x] = values[y, at[0]] * by[0] + values[y, at[1]] * by[1]
            wide[y, x] += values[y, at[2]] * by[2] + values[y, at[3]] * by[3]
    for y in range(len(fine)):
        at, by = _taps(y / times, len(values))
        a, b, c, d, row = wide[at[0]], wide[at[1]], wide[at[2]], wide[at[3]], fine[y]
        for x in range(len(row)):
            row[x] += a[x] * by[0] + b[x] * by[1] + c[x] * by[2] + d[x] * by[3]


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
def _mean(values: Floats, down: Taps, across: Taps) -> float:
    """The order of this sum is part of a town's heights."""
    total = 0.0
    for i in range(4):
        for j in range(4):
            total += values[down[0][i], across[0][j]] * down[1][i] * across[1][j]
    return total
