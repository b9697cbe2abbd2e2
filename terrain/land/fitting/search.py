"""The cheapest way over a grid, for a road that may be no steeper than its grade.

After Galin et al. 2010: steps go to many more than eight neighbours, so that a way can cross a
slope at any angle, and climbs it in hairpins.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.cones import under
from terrain.land.fitting.heap import CHILDREN, NO_KEY, POINT, drop_first, key_of, offer
from terrain.land.fitting.lines import Array

Cells = NDArray[np.intp]
CLIMB = 1.3  # added to the cost of a metre at the steepest grade allowed
TOO_STEEP = 22.0  # and for each further multiple of that grade
HOPELESS = 2.5  # multiples; only a step to a next neighbour may be steeper
EARTHWORK = 0.35  # for each metre that the ground strays from a step's straight line
SHORT_STEP = 3.2  # cells; longer steps are tried only where the ground is steep
GREED = 1.3  # the cost of a metre before the start or after the end, since few cost only 1
LEFT_BEHIND = 1e8  # added to a cost, so that the point comes after all others
RECOVERY = 70.0  # metres in which a way forgets half of its last bends
WINDING = 4.0  # how much dearer a bend is straight after a U-turn; hairpins need legs between
BEND, HAIRPIN = 16.0, 60.0  # metres of road that a right angle, and beyond that a U-turn, is worth


class Steps(NamedTuple):
    """The shortest come first. A heading is the step before, or last of all, none."""

    runs: Cells  # [step, axis]
    lengths: Array  # cells
    counts: Cells  # of the points that each passes
    crossed: Cells  # [step, point, axis]
    turns: Array  # [heading, step]: 0 straight on, 1 for a right angle and 2 for a U-turn
    tried: Cells  # [whether the ground is gentle, heading]: how many steps, and then which


def straight_guesses(east: Array, south: Array) -> Floats:
    """By the distance to an aim, from columns and rows that lie so far east and south of it."""
    across, down = (np.square(each * GREED).astype(np.float32) for each in (east, south))
    guesses: Floats = np.sqrt(across + down[:, None])
    return guesses


def hasty_guesses(ends: Floats, per_cell: float) -> Floats:
    return under(ends * np.float32(GREED), np.float32(per_cell))


def cheapest_way(
    heights: Floats,
    toll: Floats,
    starts: Floats,
    ends: Floats,
    guesses: Floats,
    cell: float,
    grade: float,
    longest_step: int,
    lag: float = np.inf,
    hairpin: float = HAIRPIN,
) -> tuple[Cells, float]:
    """The rows and columns of the way, which has none if there is no way, and its cost.

    `toll` is the cost of a level metre at each point. `starts` and `ends` are what it costs to set
    out from, or to stop at, each; `guesses` are at the cost of the rest of the way from each. The
    higher they are, the less is searched, and the more the way may cost above the cheapest. Points
    whose guess is `lag` above the least so far are left behind, unless no other way is found.
    """
    heights, toll = (np.ascontiguousarray(each, np.float32) for each in (heights, toll))
    grids = heights, toll, starts, ends, guesses
    return _search(*grids, cell, grade, lag, hairpin, *_steps(longest_step))


@cache
def _steps(longest: int) -> Steps:
    span = range(-longest, longest + 1)
    pairs = [(y, x) for y in span for x in span if math.gcd(y, x) == 1]
    pairs = [(y, x) for y, x in pairs if y * y + x * x <= longest * longest + 1]
    pairs.sort(key=lambda pair: pair[0] ** 2 + pair[1] ** 2)
    runs = np.array(pairs, np.intp)
    lengths, counts = np.sqrt((runs * runs).sum(axis=1)), np.abs(runs).max(axis=1)
    shares = np.arange(1, longest + 1)[:, None] / counts[:, None, None]
    crossed = np.rint(runs[:, None] * np.minimum(shares, 1)).astype(np.intp)

    onward, turns = runs @ runs.T, np.zeros((len(runs) + 1, len(runs)))
    turns[:-1] = np.maximum(1 - onward / (lengths * lengths[:, None]), 0)
    tried = np.zeros((2, len(turns), 1 + len(runs)), np.intp)
    tried[0] = len(runs), *range(len(runs))
    for heading, turn in enumerate(turns):
        easy = np.flatnonzero((lengths <= SHORT_STEP) & (turn <= 1))
        tried[1, heading, : 1 + len(easy)] = len(easy), *easy
    return Steps(runs, lengths, counts, crossed, turns, tried)


@kernel
def _search(
    ground: Floats, tolls: Floats, starts: Floats, ends: Floats, guesses: Floats,
    cell: float, grade: float, lag: float, hairpin: float,
    runs: Cells, lengths: Array, counts: Cells, crossed: Cells, turns: Array, tried: Cells,
) -> tuple[Cells, float]:  # fmt: skip
    """A*. A point keeps only its cheapest arrival, whose heading prices the next bend.

    Points are numbered row by row, with a closed margin so that no step needs a test of its bounds.
    """
    (rows, columns), margin = ground.shape, crossed.shape[1]
    width = columns + 2 * margin
    total = (rows + 2 * margin) * width
    heights, toll = np.zeros(total, np.float32), np.empty(total, np.float32)
    wound = np.empty(total, np.float32)  # how far the way has turned of late
    spent, came_by = np.empty(total), np.empty(total, np.uint8)
    to_beat = np.full(total, -np.inf)  # what an arrival must cost less than
    keys, slots = np.full(total + CHILDREN, NO_KEY), np.full(total, -1, np.int32)
    size = 0
    for i in range(rows):
        for j in range(columns):
            point = (i + margin) * width + j + margin
            is_closed_end = tolls[i, j] == np.inf and ends[i, j] < np.inf
            heights[point], toll[point] = ground[i, j], 1 if is_closed_end else tolls[i, j]
            if toll[point] < np.inf:
                to_beat[point] = starts[i, j] * GREED
            if starts[i, j] < np.inf:
                spent[point], came_by[point], wound[point] = starts[i, j] * GREED, len(runs), 0
                size = offer(keys, slots, size, key_of(spent[point] + guesses[i, j], point))

    shifts, passed = np.empty(len(runs), np.intp), np.empty((len(runs), margin), np.intp)
    bends, spans = (BEND + cell) * np.sqrt(turns), lengths * cell
    per_rise, shares = 1 / (spans * grade), 1 / counts
    for run in range(len(runs)):
        shifts[run] = runs[run, 0] * width + runs[run, 1]
        for part in range(margin):
            passed[run, part] = crossed[run, part, 0] * width + crossed[run, part, 1]
    hopeful, costs = np.empty(len(runs), np.uintp), np.empty(len(runs))
    prices = np.empty(len(runs))

    best, last, least_guess, spent_there = np.inf, -1, np.inf, 0.0
    while size and keys[0] < key_of(best, 0):
        point, was_left = keys[0] & POINT, keys[0] >= key_of(LEFT_BEHIND, 0)
        size = drop_first(keys, slots, size)
        i, j = point // width - margin, point % width - margin
        so_far, height, heading = spent[point], heights[point], came_by[point]
        if guesses[i, j] < least_guess:
            least_guess, spent_there = guesses[i, j], so_far
        elif guesses[i, j] > least_guess + lag and so_far < spent_there and not was_left:
            slots[point] = -1
            size = offer(keys, slots, size, key_of(LEFT_BEHIND + so_far + guesses[i, j], point))
            continue
        to_beat[point], winding = -np.inf, 1 + WINDING * wound[point]
        if so_far + ends[i, j] * GREED < best:
            best, last = so_far + ends[i, j] * GREED, point
        south = ground[min(i + 1, rows - 1), j] - ground[max(i - 1, 0), j]
        east = ground[i, min(j + 1, columns - 1)] - ground[i, max(j - 1, 0)]
        is_gentle = south * south + east * east < (2 * cell * grade) * (2 * cell * grade)

        # Steps are sifted twice without a branch, since no processor can guess which will pass.
        kind, count = np.uintp(is_gentle), 0
        for number in range(1, tried[kind, heading, 0] + 1):
            step = np.uintp(tried[kind, heading, np.uintp(number)])
            cost = so_far + (bends[heading, step] + hairpin * turns[heading, step] * winding)
            hopeful[np.uintp(count)], costs[step] = step, cost
            count += cost + spans[step] < to_beat[np.uintp(point + shifts[step])]
        sifted, count = count, 0
        for number in range(sifted):
            step = hopeful[number]
            target, metres = np.uintp(point + shifts[step]), spans[step]
            steepness = abs(np.float64(heights[target]) - height) * per_rise[step]
            price = CLIMB * min(steepness * steepness, 1.0) + TOO_STEEP * max(steepness - 1, 0.0)
            hopeful[np.uintp(count)], prices[step] = step, price
            is_possible = (steepness <= HOPELESS) | (lengths[step] <= 1.5)
            count += is_possible & (costs[step] + metres * (price + 1) < to_beat[target])

        for number in range(count):
            step = hopeful[number]
            target, metres = np.uintp(point + shifts[step]), spans[step]
            price, rise, share = prices[step], np.float64(heights[target]) - height, shares[step]
            for part in range(counts[step]):
                on_way = np.uintp(point + passed[step, part])
                stray = abs(height + rise * (part + 1) * share - heights[on_way])
                price += (toll[on_way] + EARTHWORK * stray) * share
            cost = costs[step] + metres * price
            if cost < to_beat[target]:
                spent[target], to_beat[target], came_by[target] = cost, cost, step
                turned = wound[point] + turns[heading, step]
                wound[target] = turned * RECOVERY / (RECOVERY + metres)
                bound = cost + guesses[i + runs[step, 0], j + runs[step, 1]]
                size = offer(keys, slots, size, key_of(bound, point + shifts[step]))

    points, count = np.empty_like(slots), 0
    while last >= 0:
        points[count], count = last, count + 1
        last = -1 if came_by[last] == len(runs) else last - shifts[came_by[last]]
    way = np.empty((count, 2), np.intp)
    for number in range(count):
        point = points[count - 1 - number]
        way[number, 0], way[number, 1] = point // width - margin, point % width - margin
    return way, best
