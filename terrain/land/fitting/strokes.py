"""The one rasteriser of segments. It cuts roads into the heights and draws them in every layer."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.fitting.lines import (
    EAST,
    END_EAST,
    END_HEIGHT,
    HALF,
    HEIGHT,
    REACH,
    SOUTH,
    Array,
    Chord,
    Mask,
    chord,
    foot,
)

CORE = 0.25  # square metres; the nearest segment's weight stops growing about this close to it


class Strokes(NamedTuple):
    """For the samples that some segment reaches."""

    samples: tuple[np.ndarray, ...]  # rows and columns
    clearance: Array  # metres from the nearest edge, and negative inside one
    height: Array  # a mean in which the nearest count most: theirs alone would crack between two
    hold: Array  # from 1 at an edge to 0 at the end of its reach


def strokes(segments: Array, east: Array, south: Array, *, rounded: bool = False) -> Strokes:
    """`east` and `south` are the rising places of a grid's columns and rows. A `rounded` hold is
    the same beside a straight line, but has no crease on the inside of a bend.

    A sample's answer depends on the order of the segments that reach it, and on nothing else.
    """
    slots = np.zeros((len(south), len(east)), np.int32)
    # Memory that is never written costs nothing.
    samples, sums = np.empty((2, slots.size), np.intp), np.empty((slots.size, 4))
    count = _lay(segments, east, south, rounded, slots, samples, sums)
    clearance, total, weight, hold = sums[:count].T
    return Strokes(
        tuple(samples[:, :count]), clearance, total / weight, np.sqrt(hold) if rounded else hold
    )


@kernel
def _lay(
    segments: Array, east: Array, south: Array, rounded: bool,
    slots: Array, samples: Array, sums: Array,
) -> int:  # fmt: skip
    """Lists each sample when it is first reached, and keeps in `slots` its place, from 1."""
    count, across, down = 0, _density(east), _density(south)
    for number in range(len(segments)):
        half, reach = segments[number, HALF], segments[number, REACH]
        radius, start = half + reach, segments[number, HEIGHT]
        top, bottom, left, right = _span(segments, number, east, across, south, down)
        own, rise = chord(segments, number), segments[number, END_HEIGHT] - start
        for i in range(top, bottom):
            for j in range(left, right):
                share, square = foot(own, east[j], south[i])
                if square > radius * radius:
                    continue
                clearance = np.sqrt(square) - half
                fade = min(1 - clearance / reach, 1.0)
                if fade <= 1e-6:
                    continue
                if slots[i, j] == 0:
                    samples[0, count], samples[1, count], slots[i, j] = i, j, count + 1
                    sums[count, 0], sums[count, 1] = clearance, 0
                    sums[count, 2], sums[count, 3] = 0, 0
                    count += 1
                slot, nearness = np.uintp(slots[i, j] - 1), 1 / (square + CORE)
                weight = nearness * nearness * nearness * fade * fade
                sums[slot, 0] = min(sums[slot, 0], clearance)
                sums[slot, 1] += weight * (start + rise * share)
                sums[slot, 2] += weight
                if rounded:
                    sums[slot, 3] += _part_of_hold(own, east[j], south[i], half, reach)
                else:
                    sums[slot, 3] = max(sums[slot, 3], fade)
    return count


@inlined
def _part_of_hold(segment: Chord, east: float, south: float, half: float, reach: float) -> float:
    """The square of the hold of the segment's whole line, times its share of the line in reach."""
    x, y, run_x, run_y, square = segment
    length = np.sqrt(square)
    start = ((x - east) * run_x + (y - south) * run_y) / length
    aside = max((x - east) * (x - east) + (y - south) * (y - south) - start * start, 0.0)
    fade = min(1 - (np.sqrt(aside) - half) / reach, 1.0)
    span = np.sqrt(max((half + reach) * (half + reach) - aside, 1e-9))
    first, last = max(start / span, -1.0), min((start + length) / span, 1.0)
    share = (last * (3 - last * last) - first * (3 - first * first)) / 4
    return float(fade * fade * (share if length > 1e-3 else 1.0))


@kernel
def draw(
    segments: Array, east: Array, south: Array, spacing: float, edges: Array, covers: Floats
) -> None:
    """Raise each plane to the share of each sample that the segments cover, were their edges so
    many metres further out. Their reach must be half a sample more than the greatest of those."""
    across, down, per_metre = _density(east), _density(south), 1 / spacing
    for number in range(len(segments)):
        half, own = segments[number, HALF], chord(segments, number)
        top, bottom, left, right = _span(segments, number, east, across, south, down)
        for i in range(top, bottom):
            for j in range(left, right):
                clearance = np.sqrt(foot(own, east[j], south[i])[1]) - half
                for plane in range(len(edges)):
                    share = np.float32(min(0.5 + (edges[plane] - clearance) * per_metre, 1.0))
                    covers[plane, i, j] = max(covers[plane, i, j], share)


@kernel
def mark(segments: Array, east: Array, south: Array, marks: Mask, value: bool) -> None:
    """Set the samples that some segment reaches. It is far quicker than their `strokes`."""
    across, down = _density(east), _density(south)
    for number in range(len(segments)):
        radius, own = segments[number, HALF] + segments[number, REACH], chord(segments, number)
        top, bottom, left, right = _span(segments, number, east, across, south, down)
        for i in range(top, bottom):
            row, y = marks[i], south[i]
            for j in range(left, right):
                row[j] = value if foot(own, east[j], y)[1] < radius * radius else row[j]


@kernel
def greatest(segments: Array, values: Floats, east: Array, south: Array) -> Floats:
    """Of the values of the segments that reach each sample, and else 0."""
    found = np.zeros((len(south), len(east)), np.float32)
    across, down = _density(east), _density(south)
    for number in range(len(segments)):
        radius, own = segments[number, HALF] + segments[number, REACH], chord(segments, number)
        top, bottom, left, right = _span(segments, number, east, across, south, down)
        for i in range(top, bottom):
            for j in range(left, right):
                if foot(own, east[j], south[i])[1] < radius * radius:
                    found[i, j] = max(found[i, j], values[number])
    return found


@inlined
def _span(
    segments: Array, number: int, east: Array, across: float, south: Array, down: float
) -> tuple[np.uintp, np.uintp, np.uintp, np.uintp]:
    """The rows and then the columns that a segment may reach."""
    top, bottom = _reached(south, down, segments, number, SOUTH)
    if top == bottom:
        return top, bottom, top, bottom
    left, right = _reached(east, across, segments, number, EAST)
    return top, bottom, left, right


@inlined
def _reached(
    places: Array, density: float, segments: Array, number: int, axis: int
) -> tuple[np.uintp, np.uintp]:
    """The range of one axis's places that a segment may reach."""
    start, end = segments[number, axis], segments[number, axis + END_EAST]
    radius = segments[number, HALF] + segments[number, REACH]
    least, most = min(start, end) - radius, max(start, end) + radius
    return _first(places, density, least), _first(places, density, most)


@inlined
def _density(places: Array) -> float:
    """Places to the metre."""
    return float((len(places) - 1) / (places[-1] - places[0])) if len(places) > 1 else 0.0


@inlined
def _first(places: Array, density: float, least: float) -> np.uintp:
    """The number of places below `least`. They are evenly spaced, so a guess is nearly right."""
    if len(places) == 0 or least <= places[0]:
        return np.uintp(0)
    if least > places[-1]:
        return np.uintp(len(places))
    count = int((least - places[0]) * density) + 1
    while places[np.uintp(count - 1)] >= least:
        count -= 1
    while places[np.uintp(count)] < least:
        count += 1
    return np.uintp(count)
