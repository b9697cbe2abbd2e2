"""The one rasteriser of segments. It cuts roads into the heights and draws them in every layer."""

from typing import NamedTuple

import numpy as np

from terrain.compiled import kernel
from terrain.land.fitting.lines import (
    EAST,
    END_EAST,
    END_HEIGHT,
    END_SOUTH,
    HALF,
    HEIGHT,
    REACH,
    SOUTH,
    Array,
    foot,
)

CORE = 0.25  # square metres; the nearest segment's weight stops growing about this close to it


class Strokes(NamedTuple):
    """For the samples that some segment reaches."""

    samples: tuple[np.ndarray, ...]  # rows and columns
    clearance: Array  # metres from the nearest edge, and negative inside one
    height: Array  # a mean in which the nearest count most: theirs alone would crack between two
    hold: Array  # from 1 at an edge to 0 at the end of its reach


def strokes(segments: Array, east: Array, south: Array) -> Strokes:
    """`east` and `south` are the rising places of a grid's columns and rows.

    A sample's answer depends on the order of the segments that reach it, and on nothing else.
    """
    hold, sums = np.zeros((len(south), len(east))), np.empty((len(south), len(east), 3))
    touched = np.empty(hold.size, np.intp)  # memory that is never written costs nothing
    touched = touched[: _lay(segments, east, south, hold, sums, touched)]
    clearance, total, weight = sums.reshape(-1, 3)[touched].T
    return Strokes(np.divmod(touched, len(east)), clearance, total / weight, hold.ravel()[touched])


@kernel
def _lay(
    segments: Array, east: Array, south: Array, hold: Array, sums: Array, touched: Array
) -> int:
    count = 0
    for number in range(len(segments)):
        half, reach = segments[number, HALF], segments[number, REACH]
        x, end_x = segments[number, EAST], segments[number, END_EAST]
        y, end_y = segments[number, SOUTH], segments[number, END_SOUTH]
        radius, start = half + reach, segments[number, HEIGHT]
        top, bottom = _first(south, min(y, end_y) - radius), _first(south, max(y, end_y) + radius)
        if top == bottom:
            continue
        left, right = _first(east, min(x, end_x) - radius), _first(east, max(x, end_x) + radius)
        for i in range(top, bottom):
            for j in range(left, right):
                share, square = foot(segments, number, east[j], south[i])
                clearance = np.sqrt(square) - half
                fade = min(1 - clearance / reach, 1.0)
                if fade <= 1e-6:
                    continue
                if hold[i, j] == 0:
                    sums[i, j, 0], sums[i, j, 1], sums[i, j, 2] = clearance, 0.0, 0.0
                    touched[count], count = i * len(east) + j, count + 1
                nearness = 1 / (square + CORE)
                weight = nearness * nearness * nearness * fade * fade
                hold[i, j] = max(hold[i, j], fade)
                sums[i, j, 0] = min(sums[i, j, 0], clearance)
                sums[i, j, 1] += weight * (start + (segments[number, END_HEIGHT] - start) * share)
                sums[i, j, 2] += weight
    return count


@kernel
def _first(places: Array, least: float) -> int:
    """The number of places below `least`."""
    low, high = 0, len(places)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if places[middle] < least else (low, middle)
    return low
