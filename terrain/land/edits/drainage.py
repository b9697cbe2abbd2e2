"""Keeps water running on an edited lattice: a drawn river is sunk in, and a dam is breached."""

import heapq

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.edits.fields import Metres
from terrain.land.water.flow import lowest_first, ring

F = np.float32
LEAST_DROP = 2e-4  # of a cell, from each point of a channel to the next
DIGGING = 12.0  # what a cell's depth of digging costs, beside a cell's length of detour
GORGE_CELLS, GORGE_SLOPE = 4, 0.45  # the sides of a breach


def chain_along(course: Metres) -> NDArray[np.intp]:
    """The rows and columns of the points that a line of columns and rows passes, each once."""
    steps = int(np.abs(np.diff(course[:, :2], axis=0)).max()) * 2 + 2
    shares = (np.arange(steps) / steps)[:, None]
    places = course[:-1, None, :2] + np.diff(course[:, :2], axis=0)[:, None] * shares
    points = np.rint(np.vstack((places.reshape(-1, 2), course[-1:, :2]))).astype(np.intp)[:, ::-1]
    numbers = points[:, 0] << 32 ^ points[:, 1] & 0xFFFFFFFF  # rows of two are slow to compare
    return np.ascontiguousarray(points[np.sort(np.unique(numbers, return_index=True)[1])])


@kernel
def burn(heights: Floats, chain: NDArray[np.intp], cell: float, wrap: bool) -> NDArray[np.bool_]:
    """Make a chain fall all the way, and bank it so that its water cannot leave; in place.

    The result marks its points on land.
    """
    rows, columns = heights.shape
    on_chain, level, drop = np.zeros(heights.shape, np.bool_), F(np.inf), F(cell * LEAST_DROP)
    points = [
        (row % rows, column % columns)
        for row, column in chain
        if wrap or (0 <= row < rows and 0 <= column < columns)
    ]
    for row, column in points:
        # Near the sea the drop shrinks, so that the river gets there.
        lower = min(level - min(drop, level * F(0.01)), np.nextafter(level, F(-np.inf)))
        level = min(heights[row, column], lower)
        if level <= 0 and heights[row, column] > 0:  # it has crossed a bay, and begins again
            level = heights[row, column]
        heights[row, column], on_chain[row, column] = level, level > 0
    for row, column in points:
        for y in range(max(row - 1, 0), min(row + 2, rows) * on_chain[row, column]):
            for x in range(max(column - 1, 0), min(column + 2, columns)):
                if not on_chain[y, x] and heights[y, x] > 0:
                    heights[y, x] = max(heights[y, x], heights[row, column] * F(1.000001) + drop)
    return on_chain


def breach(heights: Floats, spared: NDArray[np.bool_], cell: float) -> None:
    """Give each pit that is not spared the cheapest way down to lower ground, in place.

    The highest go first, since a way may end above a lower pit. One with no way stays a pit.
    """
    # Sorted backwards, so that of two as high the first still comes first.
    highest_first = heights.size - 1 - lowest_first(heights.ravel()[::-1].copy())[::-1]
    _breach(heights, highest_first.astype(np.intp), spared, cell)


@kernel
def _breach(
    heights: Floats, order: NDArray[np.intp], spared: NDArray[np.bool_], cell: float
) -> None:
    rows, columns = heights.shape
    flat, edge = heights.ravel(), GORGE_CELLS + 1
    costs, source = np.zeros(flat.size), np.zeros(flat.size, np.int64)
    seen_from = np.full(flat.size, -1)
    for pit in order:
        row, column = divmod(pit, columns)
        if flat[pit] <= 0 or spared[row, column]:
            continue
        if not (edge <= row < rows - edge and edge <= column < columns - edge):
            continue
        lowest = flat[pit]
        for other in ring(pit, column, columns, flat.size, False):
            lowest = min(lowest, flat[other])
        if lowest < flat[pit]:
            continue
        pending, costs[pit], seen_from[pit] = [(0.0, pit, 0)], 0, pit
        while pending:
            cost, point, steps = heapq.heappop(pending)
            if flat[point] <= 0 or flat[point] < flat[pit] - steps * cell * LEAST_DROP:
                _dig(heights, source, pit, point, steps, cell)
                break
            row, column = divmod(point, columns)
            for y in range(max(row - 1, edge), min(row + 2, rows - edge) * (cost <= costs[point])):
                for x in range(max(column - 1, edge), min(column + 2, columns - edge)):
                    other, length = y * columns + x, 1.0 if y == row or x == column else 1.4142
                    total = cost + length * (1 + DIGGING * max(flat[other] - flat[pit], 0) / cell)
                    if seen_from[other] != pit or total < costs[other]:
                        costs[other], source[other], seen_from[other] = total, point, pit
                        heapq.heappush(pending, (total, other, steps + 1))


@kernel
def _dig(
    heights: Floats, source: NDArray[np.int64], pit: int, end: int, steps: int, cell: float
) -> None:
    columns = heights.shape[1]
    top, bottom = heights.ravel()[pit], max(heights.ravel()[end], 0)
    point = source[end]
    for step in range(1, steps):
        row, column = divmod(point, columns)
        bed = bottom + (top - bottom) * step / steps
        for y in range(-GORGE_CELLS, GORGE_CELLS + 1):
            for x in range(-GORGE_CELLS, GORGE_CELLS + 1):
                away = np.sqrt(y * y + x * x)
                share = min(away / (GORGE_CELLS + 1), 1.0)
                height, side = heights[row + y, column + x], bed + away * cell * GORGE_SLOPE
                # The pit's own surroundings must still slope down to it.
                if side < height and (away == 0 or side > top):
                    heights[row + y, column + x] = side + (height - side) * share * share
        point = source[point]
