"""Each point of a planner's grid from its neighbours. The values at the edges go on beyond them."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.cones import under
from terrain.land.fitting.lines import Mask


def softened(values: Floats, passes: int = 1) -> Floats:
    """By 1-2-1 blurs both ways."""
    return _softened(np.ascontiguousarray(values), passes)


def dilated(values: np.ndarray, passes: int = 1) -> np.ndarray:
    """The greatest value within so many points."""
    if values.dtype == np.bool_:
        return _dilated(np.ascontiguousarray(values).view(np.uint8), passes).view(np.bool_)
    return _dilated(np.ascontiguousarray(values), passes)


def slopes(heights: Floats, cell: float) -> Floats:
    return _slopes(np.ascontiguousarray(heights), np.float32(0.5 / cell))


def distance_from(mask: Mask, cell: float) -> Floats:
    far = ~mask * np.float32(1e6)
    return under(far, np.float32(cell)) if 0 < np.count_nonzero(mask) < mask.size else far


@kernel
def islands(is_sea: Mask, cells: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each cell, the first of them that can be reached from it over land."""
    rows, columns = is_sea.shape
    is_closed, first = is_sea.copy(), np.full(len(cells), -1, np.intp)
    for number in range(len(cells)):
        if first[number] >= 0:
            continue
        first[number], pending = number, [(cells[number, 0], cells[number, 1])]
        is_closed[cells[number, 0], cells[number, 1]] = False
        while pending:  # a whole run of a row at a time
            i, left = pending.pop()
            if is_closed[i, left]:
                continue
            right = left + 1
            while left > 0 and not is_closed[i, left - 1]:
                left -= 1
            while right < columns and not is_closed[i, right]:
                right += 1
            is_closed[i, left:right] = True
            for other in range(number + 1, len(cells)):
                if cells[other, 0] == i and left <= cells[other, 1] < right:
                    first[other] = number
            for y in (max(i - 1, 0), min(i + 1, rows - 1)):
                was_closed = True
                for x in range(max(left - 1, 0), min(right + 1, columns)):
                    if was_closed and not is_closed[y, x]:
                        pending.append((y, x))
                    was_closed = is_closed[y, x]
    return first


@kernel
def _dilated(values: np.ndarray, reach: int) -> np.ndarray:
    rows, columns = values.shape
    greatest, row = np.empty_like(values), np.empty(columns + 2 * reach, values.dtype)
    middle = row[reach:]
    for i in range(rows):
        for j in range(columns):
            middle[j] = values[i, j]
        for other in range(max(i - reach, 0), min(i + reach + 1, rows)):
            for j in range(columns):
                middle[j] = max(middle[j], values[other, j])
        for j in range(reach):
            row[j], middle[columns + j] = middle[0], middle[columns - 1]
        for j in range(columns):
            greatest[i, j] = row[j]
        for shift in range(1, 2 * reach + 1):
            shifted = row[shift:]
            for j in range(columns):
                greatest[i, j] = max(greatest[i, j], shifted[j])
    return greatest


@kernel
def _softened(values: Floats, passes: int) -> Floats:
    rows, columns = values.shape[0] + 2 * passes, values.shape[1] + 2 * passes
    around = np.empty((rows, columns), values.dtype)
    for i in range(rows):
        given, row = values[min(max(i - passes, 0), len(values) - 1)], around[i, passes:]
        for j in range(len(given)):
            row[j] = given[j]
        for j in range(passes):
            around[i, j], row[len(given) + j] = given[0], given[-1]
    # Each pass uses up a margin of one point, and moves the rest into the corner.
    sums, soft = np.empty(columns, values.dtype), np.empty_like(values)
    for left in range(passes - 1, -1, -1):
        rows, columns = rows - 2, columns - 2
        for i in range(rows):
            for j in range(columns + 2):
                sums[j] = (around[i, j] + around[i + 2, j]) + (around[i + 1, j] + around[i + 1, j])
            row = around[i] if left else soft[i]
            for j in range(columns):
                row[j] = ((sums[j] + sums[j + 2]) + (sums[j + 1] + sums[j + 1])) * np.float32(
                    1 / 16
                )
    return soft


@kernel
def _slopes(heights: Floats, scale: np.float32) -> Floats:
    rows, columns = heights.shape
    steepness, row = np.empty_like(heights), np.empty(columns + 2, heights.dtype)
    for i in range(rows):
        before, after = max(i - 1, 0), min(i + 1, rows - 1)
        for j in range(columns):
            row[j + 1] = heights[i, j]
        row[0], row[-1] = row[1], row[-2]
        for j in range(columns):
            east, south = row[j + 2] - row[j], heights[after, j] - heights[before, j]
            steepness[i, j] = np.sqrt(east * east + south * south) * scale
    return steepness
