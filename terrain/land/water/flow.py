"""Where water goes. Flat arrays carry it all: each point's receiver, and an order in which every
point comes after its receiver.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel

Points = NDArray[np.int32]
Mask = NDArray[np.bool_]
ROOT_TWO = np.sqrt(2.0)
HALF_ROOT_TWO = np.float32(np.sqrt(0.5))
# A point's state while hollows are flooded; WATCHED is a flag for the points beside a hollow.
OPEN, IN_HOLLOW, QUEUED, ROUTED, WATCHED = 0, 1, 2, 3, 4


class Drainage(NamedTuple):
    order: Points  # the land alone, downstream first
    receiver: Points  # a point of the sea, or one where water leaves the map, is its own
    beside: Points  # with the receiver, it spans the facet that the point slopes down
    is_diagonal: Mask  # whether the receiver is a diagonal neighbour
    area: Floats  # in cells, the point's own included


def route_flow(
    heights: Floats, exits: Mask, chance: Floats, *, wrap: bool, is_small: bool = False
) -> Drainage:
    """Route all land to the sea, at or below 0, or to an exit; through hollows, along the floor.

    `chance`, from 0 to 1, picks between the two neighbours that the true slope lies between, so
    that on average water runs straight downhill and not along the grid. A wrapped map is given
    without its repeated last row and column. A small one fits the processor's cache, so is left in
    the order of the flood, in which a point seldom waits for the one before.
    """
    flat, columns = np.maximum(heights, 0).ravel(), heights.shape[1]
    land, rising = flat > 0, _rising(flat)
    receiver = np.empty(flat.size, np.int32)
    links = receiver, np.empty_like(receiver), np.empty(flat.size, bool)
    _link(flat, chance.ravel(), columns, wrap, *links)
    order = _route(rising, flat, exits.ravel(), columns, wrap, *links)
    if not is_small:
        order = _downstream_first(land, receiver, links[1], rising.size)
    return Drainage(order, *links, accumulate(land.astype(np.float32), order, receiver))


def lowest_first(heights: Floats) -> Points:
    """The land's points, of a flat array. Of two as high, the first comes first."""
    return _rising(heights).astype(np.int32)


def _rising(heights: Floats) -> NDArray[np.int64]:
    """The land's points from the lowest up, each in the low half of a key.

    Positive floats sort as their bits do, and the point's number settles ties alike everywhere.
    """
    keys = _keys(heights)
    keys.sort()
    return keys


@kernel
def _keys(heights: Floats) -> NDArray[np.int64]:
    keys, bits, count = np.empty(heights.size, np.int64), heights.view(np.int32), 0
    for point in range(heights.size):
        keys[count] = np.int64(bits[point]) << 32 | point
        count += heights[point] > 0
    return keys[:count]


@kernel
def accumulate(amounts: Floats, order: Points, receiver: Points) -> Floats:
    """Each point's amount plus all that upstream of it, in place."""
    for place in range(order.size - 1, -1, -1):
        point = order[place]
        if receiver[point] != point:
            amounts[receiver[point]] += amounts[point]
    return amounts


@kernel
def carry_greatest(amounts: Floats, order: Points, receiver: Points) -> Floats:
    """The greatest of each point's amount and all those upstream of it, in place."""
    for place in range(order.size - 1, -1, -1):
        point = order[place]
        amounts[receiver[point]] = max(amounts[receiver[point]], amounts[point])
    return amounts


@inlined
def ring(point: int, column: int, columns: int, size: int, wrap: bool) -> tuple[int, ...]:
    """The eight neighbours, clockwise from north. Past an edge, the edge's own points stand in."""
    north = -columns if point >= columns else (size - columns) * wrap
    south = columns if point < size - columns else (columns - size) * wrap
    west = -1 if column > 0 else (columns - 1) * wrap
    east = 1 if column < columns - 1 else (1 - columns) * wrap
    up, down = point + north, point + south
    return (
        up,
        up + east,
        point + east,
        down + east,
        down,
        down + west,
        point + west,
        up + west,
    )


@inlined
def _downhill(
    point: int, neighbours: tuple[int, ...], own: float, around: tuple[float, ...], chance: float
) -> tuple[int, int, bool]:
    """The receiver, the point beside it, and whether the step is diagonal. `around` are the
    neighbours' heights. It only ever picks between two values, so that it runs on vectors."""
    steepest, first, second, is_corner, low, aside = np.float32(0), point, point, False, own, own
    for turn in range(8):
        left, right = (turn + 7) & 7, (turn + 1) & 7
        slope = (own - around[turn]) * (HALF_ROOT_TWO if turn & 1 else np.float32(1))
        lower = neighbours[left] if around[left] < around[right] else neighbours[right]
        if slope > steepest:
            steepest, first, second, is_corner = slope, neighbours[turn], lower, turn & 1 == 1
            low, aside = around[turn], min(around[left], around[right])
    straight, diagonal = (aside, low) if is_corner else (low, aside)
    is_diagonal = straight - diagonal > chance * (own - straight)
    if aside >= own:
        return first, first, is_corner
    return (
        (first, second, is_diagonal) if is_diagonal == is_corner else (second, first, is_diagonal)
    )


@kernel
def _link(
    heights: Floats, chance: Floats, columns: int, wrap: bool,
    receiver: Points, beside: Points, is_diagonal: Mask,
) -> None:  # fmt: skip
    """All points as if rows ran into each other, and then again those at the edges."""
    size, start = heights.size, columns + 1
    north, level, south, luck = heights, heights[columns:], heights[2 * columns :], chance[start:]
    firsts, seconds, diagonals = receiver[start:], beside[start:], is_diagonal[start:]
    steps = -columns, 1 - columns, 1, start, columns, columns - 1, -1, -start
    for i in range(size - 2 * start):
        n, s = (north[i], north[i + 1], north[i + 2]), (south[i], south[i + 1], south[i + 2])
        around = n[1], n[2], level[i + 2], s[2], s[1], s[0], level[i], n[0]
        first, second, diagonals[i] = _downhill(0, steps, level[i + 1], around, luck[i])
        firsts[i], seconds[i] = start + i + first, start + i + second
    for row in range(0, size, columns):
        is_edge = row == 0 or row == size - columns
        for column in range(0, columns, 1 if is_edge else max(columns - 1, 1)):
            point, h = row + column, heights
            p = ring(point, column, columns, size, wrap)
            around = h[p[0]], h[p[1]], h[p[2]], h[p[3]], h[p[4]], h[p[5]], h[p[6]], h[p[7]]
            links = _downhill(point, p, h[point], around, chance[point])
            receiver[point], beside[point], is_diagonal[point] = links


@kernel
def _route(
    rising: NDArray[np.int64],
    heights: Floats,
    exits: Mask,
    columns: int,
    wrap: bool,
    receiver: Points,
    beside: Points,
    is_diagonal: Mask,
) -> Points:
    """A priority flood, and its order. Most points drain to a neighbour that is lower and so
    already routed; the rest lie in hollows, which wait until the rising water reaches their rim."""
    size, order, count = heights.size, np.empty(rising.size, np.int32), 0
    state = np.empty(size, np.uint8)
    for point in range(size):
        state[point] = OPEN if heights[point] > 0 else ROUTED

    bits, heap = heights.view(np.int32), np.empty(rising.size + 1, np.int64)
    for key in rising:
        point = key & 0xFFFFFFFF
        if (
            state[point] == OPEN
            and state[receiver[point]] & state[beside[point]] & ROUTED == ROUTED
        ):
            state[point], order[count], count = ROUTED, point, count + 1
            continue
        waiting = 1
        heap[0] = key
        while waiting:
            waiting -= 1
            point = _pop(heap, waiting) & 0xFFFFFFFF
            neighbours = ring(point, point % columns, columns, size, wrap)
            if state[receiver[point]] & state[beside[point]] & ROUTED != ROUTED:
                # Its own way down is not open yet, so take the lowest neighbour that is.
                way, lowest = -1, np.float32(np.inf)
                for turn in range(8):
                    other = neighbours[turn]
                    if state[other] & ROUTED == ROUTED and heights[other] < lowest:
                        way, lowest = turn, heights[other]
                if way < 0 and not exits[point]:
                    for other in neighbours:
                        state[other] |= WATCHED
                    state[point] = IN_HOLLOW
                    continue
                receiver[point] = beside[point] = point if way < 0 else neighbours[way]
                is_diagonal[point] = way & 1 == 1
            state[point], order[count], count = ROUTED, point, count + 1
            for other in neighbours:
                if state[other] & ROUTED == IN_HOLLOW:
                    state[other] = QUEUED
                    _push(heap, waiting, np.int64(bits[other]) << 32 | other)
                    waiting += 1
    return order[:count]


@kernel
def _downstream_first(land: Mask, receiver: Points, beside: Points, count: int) -> Points:
    """Sorting by height would do, but this keeps near points together, and so in the cache."""
    order, stack = np.empty(count, np.int32), np.empty(count + 1, np.int32)
    listed, pending = 0, land.copy()
    for start in range(land.size):
        depth, stack[0] = 1 if pending[start] else 0, start
        while depth:
            point = stack[depth - 1]
            downstream = receiver[point] if pending[receiver[point]] else beside[point]
            if pending[downstream] and downstream != point:
                stack[depth] = downstream
                depth += 1
            else:
                pending[point], order[listed] = False, point
                listed, depth = listed + 1, depth - 1
    return order


@inlined
def _push(heap: NDArray[np.int64], place: int, key: np.int64) -> None:
    while place > 0 and heap[(place - 1) >> 1] > key:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = key


@inlined
def _pop(heap: NDArray[np.int64], last: int) -> int:
    """The least key of a binary heap whose last key is at `last`."""
    least, key, place = heap[0], heap[last], 0
    while 2 * place + 1 < last:
        child = 2 * place + 1 + (heap[2 * place + 2] < heap[2 * place + 1])
        if heap[child] >= key:
            break
        heap[place], place = heap[child], child
    heap[place] = key
    return int(least)
