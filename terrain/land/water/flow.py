"""Where water goes. Two flat arrays carry it all: each point's receiver, and an order in which
every point comes after its receiver.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import inlined, kernel
from terrain.land.window import Floats

Points = NDArray[np.int32]
Mask = NDArray[np.bool_]
ROOT_TWO = np.sqrt(2.0)
UNREACHED = np.int32(2**31 - 1)


class Drainage(NamedTuple):
    order: Points  # the land alone, downstream first
    receiver: Points  # a point of the sea, or one where water leaves the map, is its own
    beside: Points  # with the receiver, it spans the facet that the point slopes down
    area: Floats  # in cells, the point's own included


def drain(heights: Floats, exits: Mask, chance: Floats, *, wrap: bool) -> Drainage:
    """Route all land to the sea, at or below 0, or to an exit; through hollows, along the floor.

    `chance`, from 0 to 1, picks between the two neighbours that the true slope lies between, so
    that on average water runs straight downhill and not along the grid. A wrapped map is given
    without its repeated last row and column.
    """
    flat = heights.ravel()
    order, receiver, beside = _flood(flat, exits.ravel(), chance.ravel(), heights.shape[1], wrap)
    return Drainage(order, receiver, beside, gather((flat > 0).astype(np.float32), order, receiver))


@kernel
def gather(amounts: Floats, order: Points, receiver: Points) -> Floats:
    """Each point's amount plus all that upstream of it, in place."""
    for point in order[::-1]:
        if receiver[point] != point:
            amounts[receiver[point]] += amounts[point]
    return amounts


@kernel
def spill_levels(heights: Floats, order: Points, receiver: Points) -> Floats:
    """The level to which water would stand at each point."""
    levels = np.empty(heights.size, np.float32)
    for point in range(heights.size):
        levels[point] = heights[point]
    for point in order:
        levels[point] = max(levels[point], levels[receiver[point]])
    return levels


@inlined
def ring(point: int, columns: int, size: int, wrap: bool) -> tuple[int, ...]:
    """The eight neighbours, clockwise from north. Past an edge, the edge's own points stand in."""
    column = point % columns
    north = -columns if point >= columns else (size - columns) * wrap
    south = columns if point < size - columns else (columns - size) * wrap
    west = -1 if column > 0 else (columns - 1) * wrap
    east = 1 if column < columns - 1 else (1 - columns) * wrap
    above, below = point + north, point + south
    return (
        above,
        above + east,
        point + east,
        below + east,
        below,
        below + west,
        point + west,
        above + west,
    )


@inlined
def is_diagonal(point: int, other: int, columns: int) -> bool:
    apart = abs(point - other)
    return point // columns != other // columns and apart % columns != 0


@kernel
def _flood(
    heights: Floats, exits: Mask, chance: Floats, columns: int, wrap: bool
) -> tuple[Points, Points, Points]:
    """Rise from the sea and the exits, always taking the lowest point reached so far."""
    size = heights.size
    bits = heights.view(np.int32)  # positive floats sort as their bits do
    order, receiver = np.empty(size, np.int32), np.empty(size, np.int32)
    beside = np.empty(size, np.int32)
    state = np.zeros(size, np.uint8)  # 0 not reached, 1 waiting, 2 routed
    heap, waiting, routed = np.empty(size + 4, np.int64), 0, 0
    for point in range(size):
        receiver[point] = beside[point] = point
        if heights[point] <= 0:
            state[point] = 2
            continue
        starts = exits[point]
        for other in ring(point, columns, size, wrap):
            starts |= heights[other] <= 0
        if starts:
            state[point] = 1
            _push(heap, waiting, np.int64(bits[point]) << 32 | point)
            waiting += 1

    while waiting:
        waiting -= 1
        point = _pop(heap, waiting) & 0xFFFFFFFF
        neighbours, own = ring(point, columns, size, wrap), heights[point]
        steepest, way = 0.0, -1
        for turn in range(8):
            other = neighbours[turn]
            if state[other] == 0:
                state[other], receiver[other], beside[other] = 1, point, point
                _push(heap, waiting, np.int64(bits[other]) << 32 | other)
                waiting += 1
            elif state[other] == 2:
                slope = (own - max(heights[other], 0.0)) * (1 / ROOT_TWO if turn & 1 else 1.0)
                if slope > steepest:
                    steepest, way = slope, turn
        if way >= 0:
            first = second = neighbours[way]
            for turn in (way + 1) & 7, (way + 7) & 7:
                other = neighbours[turn]
                if state[other] == 2 and heights[other] < (
                    own if second == first else heights[second]
                ):
                    second = other
            straight, slanted = (second, first) if way & 1 else (first, second)
            along = own - max(heights[straight], 0.0)
            aside = max(heights[straight], 0.0) - max(heights[slanted], 0.0)
            if aside > chance[point] * along:
                receiver[point], beside[point] = slanted, straight
            else:
                receiver[point], beside[point] = straight, slanted
        state[point] = 2
        order[routed] = point
        routed += 1
    return order[:routed], receiver, beside


@inlined
def _push(heap: NDArray[np.int64], place: int, key: np.int64) -> None:
    while place > 0 and heap[(place - 1) >> 2] > key:
        heap[place] = heap[(place - 1) >> 2]
        place = (place - 1) >> 2
    heap[place] = key


@inlined
def _pop(heap: NDArray[np.int64], last: int) -> int:
    """The least key of a four-way heap, whose last key is at `last`."""
    least, key, place = heap[0], heap[last], 0
    heap[last] = heap[last + 1] = heap[last + 2] = 2**63 - 1
    while 4 * place + 1 < last:
        child = 4 * place + 1
        left = child + (heap[child + 1] < heap[child])
        right = child + 2 + (heap[child + 3] < heap[child + 2])
        child = right if heap[right] < heap[left] else left
        if heap[child] >= key:
            break
        heap[place], place = heap[child], child
    heap[place] = key
    return int(least)
