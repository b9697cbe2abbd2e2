"""Twice the points, bent by a warp."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import DOWN, EAST, NO_RECEIVER, F, receivers

FARTHEST_WARP = 3  # cells of the finer level
CUBIC, LINEAR = F(1 / 16), F(0)
# The cubic reads two of the parent's points, and the warp moves that far again and one more. The
# warp itself reads as far. Links read five cells further, and so less than the creases and slopes.
REACH = 4 + FARTHEST_WARP + 1
DRAINING_STEPS = FARTHEST_WARP + 1  # no point is further than this from one of the parent's


@inlined
def _midpoint(first: F, second: F, third: F, fourth: F, far: F) -> F:
    """A cubic would dip at the foot of a slope, under the river or the sea there."""
    return max((second + third) * (F(0.5) + far) - (first + fourth) * far, min(second, third))


@kernel
def doubled(values: Floats, far: np.float32) -> Floats:
    """Midpoints both ways: linear if `far` is 0, and cubic if it is 1/16."""
    rows, columns = values.shape
    result = np.empty((2 * rows, 2 * columns), F)
    for row in range(rows):
        own, out = values[row], result[2 * row]
        for i in range(columns - 3):
            out[2 * i + 2] = own[i + 1]
            out[2 * i + 3] = _midpoint(own[i], own[i + 1], own[i + 2], own[i + 3], far)
        out[0] = out[1] = own[0]
        for i in range(2 * columns - 4, 2 * columns):
            out[i] = own[i // 2]
    for row in range(rows):
        first, second = result[2 * max(row - 1, 0)], result[2 * row]
        third, fourth = result[2 * min(row + 1, rows - 1)], result[2 * min(row + 2, rows - 1)]
        out = result[2 * row + 1]
        for i in range(2 * columns):
            out[i] = _midpoint(first[i], second[i], third[i], fourth[i], far)
    return result


@kernel
def warped(values: Floats, down: Floats, east: Floats) -> Floats:
    """Each point takes the value from that many cells south and east of it."""
    width, flat, result = values.shape[1], values.ravel(), values.copy()
    start = (FARTHEST_WARP + 1) * (width + 1)
    down, east, out = down.ravel()[start:], east.ravel()[start:], result.ravel()[start:]
    for i in range(flat.size - 2 * start):
        rows, columns = np.floor(down[i]), np.floor(east[i])
        u, v = down[i] - rows, east[i] - columns
        at = np.uint64(start + i + np.int32(rows) * width + np.int32(columns))
        below, step = at + np.uint64(width), np.uint64(1)
        upper = flat[at] + (flat[at + step] - flat[at]) * v
        lower = flat[below] + (flat[below + step] - flat[below]) * v
        out[i] = upper + (lower - upper) * u
    return result


@inlined
def _moved(row: int, column: int, down: Floats, east: Floats) -> tuple[int, int]:
    """Where the warp takes a parent's point."""
    row, column = 2 * row, 2 * column
    return row - int(np.rint(down[row, column])), column - int(np.rint(east[row, column]))


@inlined
def _is_by_land(heights: Floats, row: int, column: int) -> bool:
    across = max(heights[row, column - 1], heights[row, column + 1])
    return bool(max(across, max(heights[row - 1, column], heights[row + 1, column])) > 0)


@kernel
def _lay_links(
    parent: Floats, ways: NDArray[np.int8], down: Floats, east: Floats, levels: Floats
) -> None:
    rows, columns = parent.shape
    for row in range(3, rows - 3):
        for column in range(3, columns - 3):
            y, x = _moved(row, column, down, east)
            height, first = parent[row, column], ways[row, column]
            levels[y, x] = min(levels[y, x], height)
            if first == NO_RECEIVER:
                continue
            # A strait's points may each slope to a deep of their own, so all their ways are kept.
            is_shore = height <= 0 and _is_by_land(parent, row, column)
            for way in range(0 if is_shore else first, len(DOWN) if is_shore else first + 1):
                below = row + DOWN[way], column + EAST[way]
                end_y, end_x = _moved(below[0], below[1], down, east)
                steps = max(abs(end_y - y), abs(end_x - x))
                for step in range(1, steps if parent[below] < height else 0):
                    share = F(step) / F(steps)
                    i = y + int(np.rint(F(end_y - y) * share))
                    j = x + int(np.rint(F(end_x - x) * share))
                    levels[i, j] = min(levels[i, j], height + (parent[below] - height) * share)


def lay_links(parent: Floats, down: Floats, east: Floats, levels: Floats) -> None:
    """Lower `levels` along each link from a parent's point to its receiver, wherever the warp has
    taken it. All of the parent's water then still has its way down."""
    _lay_links(parent, receivers(parent), down, east, levels)
