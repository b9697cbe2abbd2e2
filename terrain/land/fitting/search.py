"""The cheapest way over a grid, for a road that may be no steeper than its grade.

After Galin et al. 2010: steps go to many more than eight neighbours, so that a way can cross a
slope at any angle, and climbs it in hairpins.
"""

import heapq
import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel

Cells = NDArray[np.intp]
CLIMB = 1.3  # added to the cost of a metre at the steepest grade allowed
TOO_STEEP = 22.0  # and for each further multiple of that grade
HOPELESS = 2.5  # multiples; only a step to a next neighbour may be steeper
EARTHWORK = 0.35  # for each metre that the ground strays from a step's straight line
SHORT_STEP = 3.2  # cells; longer steps are tried only where the ground is steep
GREED = 1.3  # times the distance left is the guess at its cost, since few metres cost only 1
RECOVERY = 70.0  # metres in which a way forgets half of its last bends
WINDING = 4.0  # how much dearer a bend is straight after a U-turn; hairpins need legs between
BEND, HAIRPIN = 16.0, 60.0  # metres of road that a right angle, and beyond that a U-turn, is worth


def cheapest_way(
    heights: Floats,
    toll: Floats,
    starts: Floats,
    ends: Floats,
    aim: tuple[float, float],
    cell: float,
    grade: float,
    longest_step: int,
) -> tuple[Cells, float]:
    """The rows and columns of the way, which has none if there is no way, and its cost.

    `toll` is the cost of a level metre at each point. `starts` and `ends` are what it costs to set
    out from, or to stop at, each; an end costs at least its distance from the point `aim`.
    """
    steps, crossed = _steps(longest_step)
    heights, toll = (np.ascontiguousarray(each, np.float32) for each in (heights, toll))
    came_by, last, cost = _search(heights, toll, starts, ends, *aim, cell, grade, steps, crossed)
    way = [divmod(last, heights.shape[1])] if last >= 0 else []
    while way and (step := came_by[way[-1]]) >= 0:
        way.append((way[-1][0] - steps[step, 0], way[-1][1] - steps[step, 1]))
    return np.array(way[::-1], np.intp).reshape(-1, 2), cost


@cache
def _steps(longest: int) -> tuple[Cells, Cells]:
    """Each step's rows, columns and number of points, and the points that it passes on its way."""
    span = range(-longest, longest + 1)
    pairs = [(y, x) for y in span for x in span if math.gcd(y, x) == 1]
    pairs = [(y, x) for y, x in pairs if y * y + x * x <= longest * longest + 1]
    pairs.sort(key=lambda pair: pair[0] ** 2 + pair[1] ** 2)
    steps = np.array([(y, x, max(abs(y), abs(x))) for y, x in pairs], np.intp)
    shares = np.arange(1, longest + 1)[:, None] / steps[:, None, 2:]
    return steps, np.rint(steps[:, None, :2] * np.minimum(shares, 1)).astype(np.intp)


@kernel
def _search(
    heights: Floats,
    toll: Floats,
    starts: Floats,
    ends: Floats,
    aim_row: float,
    aim_column: float,
    cell: float,
    grade: float,
    steps: Cells,
    crossed: Cells,
) -> tuple[NDArray[np.int8], int, float]:
    """A*. A point keeps only its cheapest arrival, whose heading prices the next bend."""
    rows, columns = heights.shape
    spent, came_by = np.full((rows, columns), np.inf), np.full((rows, columns), -1, np.int8)
    is_done, lengths = np.zeros((rows, columns), np.bool_), np.empty(len(steps))
    for step in range(len(steps)):
        lengths[step] = np.sqrt(steps[step, 0] * steps[step, 0] + steps[step, 1] * steps[step, 1])
    wound = np.zeros((rows, columns), np.float32)  # how far the way has turned of late
    queue = [(np.inf, -1)]
    for i in range(rows):
        for j in range(columns):
            if starts[i, j] < np.inf:
                spent[i, j] = starts[i, j] * GREED
                left = np.sqrt((i - aim_row) * (i - aim_row) + (j - aim_column) * (j - aim_column))
                heapq.heappush(queue, (spent[i, j] + GREED * left * cell, i * columns + j))

    best, last = np.inf, -1
    while True:
        bound, point = heapq.heappop(queue)
        if bound >= best:
            return came_by, last, best
        i, j = point // columns, point % columns
        if is_done[i, j]:
            continue
        is_done[i, j] = True
        if spent[i, j] + ends[i, j] * GREED < best:
            best, last = spent[i, j] + ends[i, j] * GREED, point
        before = came_by[i, j]
        south = heights[min(i + 1, rows - 1), j] - heights[max(i - 1, 0), j]
        east = heights[i, min(j + 1, columns - 1)] - heights[i, max(j - 1, 0)]
        is_gentle = south * south + east * east < (2 * cell * grade) * (2 * cell * grade)
        for step in range(len(steps)):
            down, across, count = steps[step, 0], steps[step, 1], steps[step, 2]
            if is_gentle and lengths[step] > SHORT_STEP:
                break
            onward = 1 if before < 0 else down * steps[before, 0] + across * steps[before, 1]
            if is_gentle and onward < 0:
                continue
            y, x = i + down, j + across
            if not (0 <= y < rows and 0 <= x < columns) or is_done[y, x] or toll[y, x] == np.inf:
                continue
            metres, rise = lengths[step] * cell, np.float64(heights[y, x]) - heights[i, j]
            steepness = abs(rise) / (metres * grade)
            price = CLIMB * min(steepness * steepness, 1.0) + TOO_STEEP * max(steepness - 1, 0.0)
            cost, turn = spent[i, j], 0.0
            if steepness > HOPELESS and lengths[step] > 1.5:
                continue
            if before >= 0:
                turn = max(1 - onward / (lengths[step] * lengths[before]), 0.0)
                sharpness = HAIRPIN * turn * (1 + WINDING * wound[i, j])
                cost += (BEND + cell) * np.sqrt(turn) + sharpness
            if cost + metres * (price + 1) >= spent[y, x]:
                continue
            share = 1 / count
            for part in range(count):
                v, u = i + crossed[step, part, 0], j + crossed[step, part, 1]
                stray = abs(heights[i, j] + rise * (part + 1) * share - heights[v, u])
                price += (toll[v, u] + EARTHWORK * stray) * share
            cost += metres * price
            if cost < spent[y, x]:
                spent[y, x], came_by[y, x] = cost, step
                wound[y, x] = (wound[i, j] + turn) * RECOVERY / (RECOVERY + metres)
                left = np.sqrt((y - aim_row) * (y - aim_row) + (x - aim_column) * (x - aim_column))
                heapq.heappush(queue, (cost + GREED * left * cell, y * columns + x))
