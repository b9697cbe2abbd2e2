"""Small filters that keep an array's shape. Each spoils as wide a border as it reads."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.quadtree.window import Window

F: TypeAlias = np.float32
# The eight neighbours, as steps south and east: the sides, then the corners.
DOWN, EAST = np.array([-1, 1, 0, 0, -1, -1, 1, 1]), np.array([0, 0, -1, 1, -1, 1, -1, 1])
DIAGONAL, ROOT_TWO = F(np.sqrt(0.5)), F(np.sqrt(2))
NO_RECEIVER = -1
ZERO, ONE, UNREACHED = F(0), F(1), F(1e9)


@inlined
def ease(x: F) -> F:
    """`smoothstep`, for kernels."""
    x = min(max(x, ZERO), ONE)
    return x * x * (F(3) - F(2) * x)


@inlined
def ripple(turns: F) -> F:
    """Near a sine, and the same on every machine."""
    x = (turns - np.rint(turns)) * F(2)
    return F(F(4) * x * (ONE - abs(x)))


@inlined
def sine(turns: Any) -> Any:
    """Of a number or an array. It is within a thousandth, and the same on every machine."""
    arch = ripple(turns)
    return arch * (F(0.775) + F(0.225) * abs(arch))


@inlined
def _blur_between(before: Floats, own: Floats, after: Floats, blurred: Floats) -> None:
    for i in range(len(after)):
        blurred[i] = ((before[i] + after[i]) + (own[i] + own[i])) * F(0.25)


@kernel
def _blur(values: Floats, passes: int) -> Floats:
    """Each pass follows a row behind the last, so that all of them work in the cache."""
    rows, columns = values.shape
    blurred, recent = np.empty_like(values), np.empty((passes, 3, columns), F)
    for front in range(rows + passes):
        for number in range(max(front - rows, 0), min(front + 1, passes)):
            row, along = front - number, recent[number]
            if row < rows:
                own, out = blurred[row] if number else values[row], along[row % 3]
                out[0], out[-1] = own[0], own[-1]
                _blur_between(own, own[1:], own[2:], out[1:])
            if row:
                north, south = along[max(row - 2, 0) % 3], along[min(row, rows - 1) % 3]
                _blur_between(north, along[(row - 1) % 3], south, blurred[row - 1])
    return blurred


def blur(values: Floats, passes: int) -> Floats:
    """A 1-2-1 blur both ways, once or more. Each pass reads one point further."""
    return _blur(np.ascontiguousarray(values), passes)


@kernel
def _eased(values: Floats) -> Floats:
    eased = np.empty_like(values)
    for i in range(len(values)):
        eased[i] = ease(values[i])
    return eased


def smoothstep(values: Floats) -> Floats:
    """That of `curves`, in one pass over a whole plane."""
    return _eased(values.ravel()).reshape(values.shape)


@kernel
def _slope(heights: Floats, width: int, slopes: Floats) -> None:
    north, level, south, out = (
        heights[1:],
        heights[width:],
        heights[2 * width + 1 :],
        slopes[width + 1 :],
    )
    for i in range(heights.size - 2 * width - 2):
        own = level[i + 1]
        n, s, w, e = north[i] - own, south[i] - own, level[i] - own, level[i + 2] - own
        out[i] = np.sqrt(((n * n + s * s) + (w * w + e * e)) * F(0.5))


def slope(heights: Floats) -> Floats:
    """Height for each cell. On a crest or in a valley's bed, it is that of the two sides."""
    slopes = np.zeros(heights.shape, F)
    _slope(heights.ravel(), heights.shape[1], slopes.ravel())
    return slopes


@inlined
def _steeper(fall: np.float32, way: int, steepest: np.float32, best: int) -> tuple[np.float32, int]:
    return max(fall, steepest), way if fall > steepest else best


@kernel
def _receivers(heights: Floats, diagonals: Floats, width: int, ways: NDArray[np.int8]) -> None:
    north, level, south, out = heights, heights[width:], heights[2 * width :], ways[width + 1 :]
    diagonals = diagonals[width + 1 :]
    for i in range(heights.size - 2 * width - 2):
        own, diagonal = level[i + 1], diagonals[i]
        steepest, way = _steeper(own - north[i + 1], 0, F(0), NO_RECEIVER)
        steepest, way = _steeper(own - south[i + 1], 1, steepest, way)
        steepest, way = _steeper(own - level[i], 2, steepest, way)
        steepest, way = _steeper(own - level[i + 2], 3, steepest, way)
        steepest, way = _steeper((own - north[i]) * diagonal, 4, steepest, way)
        steepest, way = _steeper((own - north[i + 2]) * diagonal, 5, steepest, way)
        steepest, way = _steeper((own - south[i]) * diagonal, 6, steepest, way)
        steepest, way = _steeper((own - south[i + 2]) * diagonal, 7, steepest, way)
        out[i] = way


def receivers(heights: Floats, diagonal: Floats | F = DIAGONAL) -> NDArray[np.int8]:
    """The neighbour that each point slopes down to most steeply, as an index of DOWN and EAST.

    The fall to a corner counts `diagonal` times as much as that to a side.
    """
    ways = np.full(heights.shape, NO_RECEIVER, np.int8)
    _receivers(
        heights.ravel(), np.full(heights.shape, diagonal, F).ravel(), heights.shape[1], ways.ravel()
    )
    ways[:, [0, -1]] = NO_RECEIVER
    return ways


@kernel
def _lower(both: Floats, ground: Floats, drops: Floats, width: int, steps: int) -> None:
    """Each step reads one of `both`, and writes the other."""
    ground, drops = ground[width + 1 :], drops[width + 1 :]
    for step in range(steps):
        north, out = both[step % 2], both[1 - step % 2][width + 1 :]
        level, south = north[width:], north[2 * width :]
        for i in range(north.size - 2 * width - 2):
            drop = drops[i]
            side = min(min(north[i + 1], south[i + 1]), min(level[i], level[i + 2]))
            corner = min(min(north[i], north[i + 2]), min(south[i], south[i + 2]))
            out[i] = min(level[i + 1], max(ground[i], min(side + drop, corner + drop * ROOT_TWO)))


def drained(levels: Floats, ground: Floats, drop: Floats | F, steps: int) -> Floats:
    """Lower `levels` towards the ground wherever a neighbour is lower by `drop`, so that no new
    pit forms. Each step reads one point further."""
    both, drops = np.empty((2, levels.size), F), np.full(ground.shape, drop, F).ravel()
    both[:] = levels.ravel()
    _lower(both, ground.ravel(), drops, ground.shape[1], steps)
    lowered: Floats = both[steps % 2].reshape(ground.shape)
    return lowered


@inlined
def _cells(first: int, count: int, finer: int) -> tuple[NDArray[np.uintp], Floats]:
    """The coarser cell that each point lies in, and the share of the way across it."""
    cells, shares = np.empty(count, np.uintp), np.empty(count, F)
    for i in range(count):
        cells[i], shares[i] = (first + i) >> finer, ((first + i) & (1 << finer) - 1) / (1 << finer)
    return cells, shares


@kernel
def _bilinear(values: Floats, finer: int, top: int, left: int, shape: tuple[int, int]) -> Floats:
    """`top` and `left` count the finer points from the values' first."""
    rows, down = _cells(top, shape[0], finer)
    columns, across = _cells(left, shape[1], finer)
    wide, result = np.empty((len(values), columns.size), F), np.empty((rows.size, columns.size), F)
    for row in range(len(values)):
        for i in range(columns.size):
            west = values[row, columns[i]]
            wide[row, i] = west + (values[row, columns[i] + np.uintp(1)] - west) * across[i]
    for row in range(rows.size):
        north, south, out = wide[rows[row]], wide[rows[row] + np.uintp(1)], result[row]
        for i in range(columns.size):
            out[i] = north[i] + (south[i] - north[i]) * down[row]
    return result


def enlarged(values: Floats, coarse: Window, window: Window) -> Floats:
    """The values of `window.covering(level)`, interpolated linearly to the window's points."""
    finer = window.level - coarse.level
    top, left = window.top - (coarse.top << finer), window.left - (coarse.left << finer)
    return _bilinear(np.ascontiguousarray(values), finer, top, left, (window.rows, window.columns))
