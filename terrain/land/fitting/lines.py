"""Boxes, polylines and tables of segments."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import inlined, kernel
from terrain.land.easing import ease

Array = NDArray[Any]  # float64, but NumPy's annotations lose the width in arithmetic
Mask = NDArray[np.bool_]
Chord = tuple[float, float, float, float, float]  # a segment's start, its run, and that squared
# The columns of a table of segments. Each acts for REACH metres beyond its HALF width.
EAST, SOUTH, HEIGHT, END_EAST, END_SOUTH, END_HEIGHT, HALF, REACH = range(8)
NO_SEGMENTS = np.empty((0, 8))
CHUNK, STRETCH = 12, 144  # neighbouring points that share a list of the segments near them


class Box(NamedTuple):
    west: float
    north: float
    east: float
    south: float

    @classmethod
    def round(cls, points: Array) -> "Box":
        return cls(*_bounds(_table(points)))

    def grown(self, by: float) -> "Box":
        return Box(self.west - by, self.north - by, self.east + by, self.south + by)

    def moved(self, east: float, south: float) -> "Box":
        return Box(self.west + east, self.north + south, self.east + east, self.south + south)

    def meets(self, other: "Box") -> bool:
        across = self.west <= other.east and other.west <= self.east
        return across and self.north <= other.south and other.north <= self.south

    def holds(self, east: Array | float, south: Array | float) -> Mask:
        across = (self.west <= east) & (east < self.east)
        return np.asarray(across & (self.north <= south) & (south < self.south))

    @property
    def span(self) -> float:
        return max(self.east - self.west, self.south - self.north)


class Nearest(NamedTuple):
    """For each of some points, the nearest segment."""

    clearance: Array  # metres from its edge, or infinity if none is near
    place: Array  # the nearest point of its centre line, with the height there


def norm(east: Array, south: Array) -> Array:
    """`hypot` rounds differently from one system to the next."""
    length: Array = np.sqrt(east * east + south * south)
    return length


def distances(points: Array, place: Array) -> Array:
    return norm(points[..., 0] - place[..., 0], points[..., 1] - place[..., 1])


def chainage(line: Array) -> Array:
    """Metres along the line to each vertex."""
    return along_line(_table(line))


def at_chainage(line: Array, along: Array, wanted: Array) -> Array:
    """The rows of `line` at rising distances. `np.interp` may fuse a multiply with an add."""
    return _at_chainage(_table(line), _table(along), _table(wanted))


def resampled(line: Array, step: float) -> Array:
    """With the same ends, and equal steps of about this length."""
    return _resampled(_table(line), float(step))


def smoothed(values: Array, passes: int) -> Array:
    """A 1-2-1 blur along the first axis that keeps both ends."""
    rows = np.array(values, np.float64, order="C")
    ease(rows.reshape(len(rows), -1), passes)
    return rows


def headings(line: Array) -> Array:
    """A unit vector along the line at each vertex."""
    return unit_headings(_table(line))


def to_the_right(heading: Array) -> Array:
    right: Array = heading[..., ::-1] * (-1, 1)
    return right


def runs_of(mask: Mask) -> list[tuple[int, int]]:
    """The start and stop of each run of True."""
    closed = np.concatenate(([False], mask, [False]))
    edges = (closed[1:] != closed[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def widened(mask: Mask) -> Mask:
    """With the neighbours of each True."""
    wider = mask.copy()
    wider[1:] |= mask[:-1]
    wider[:-1] |= mask[1:]
    return wider


def segments_of(line: Array, half: float, reach: Array | float = 0) -> Array:
    table = np.empty((len(line) - 1, 8))
    table[:, :3], table[:, 3:6], table[:, HALF], table[:, REACH] = line[:-1], line[1:], half, reach
    return table


def joined(tables: Iterable[Array]) -> Array:
    return np.concatenate((NO_SEGMENTS, *tables))


def shifted(segments: Array, east: float, south: float) -> Array:
    moved: Array = segments + np.array((east, south, 0, east, south, 0, 0, 0))
    return moved


def touching(segments: Array, box: Box) -> Array:
    """Those that act on some of the box."""
    return segments.compress(_touches(segments, *map(float, box)), axis=0)


def points_in(box: Box, east: Array, south: Array) -> NDArray[np.intp]:
    """The numbers of the places that the box holds."""
    return _points_in(_table(east), _table(south), *map(float, box))


def nearest(points: Array, segments: Array, within: float) -> Nearest:
    """It is quickest if points that follow one another lie close together."""
    found = _nearest(_table(points), segments, float(within))
    return Nearest(found[:, 3], found[:, :3])


def close_to(points: Array, segments: Array, within: float) -> Array:
    """The segments whose edge comes this near to any of the points."""
    return segments.compress(_are_close(_table(points), segments, float(within)), axis=0)


def nearest_points(places: Array, first: float, cell: float, count: int) -> NDArray[np.intp]:
    """Of the evenly spaced points along one axis of a grid."""
    return _nearest_points(_table(places), float(first), float(cell), count)


def _table(values: Array) -> Array:
    """A kernel would be compiled again for each other type and layout."""
    return np.ascontiguousarray(values, np.float64)


@inlined
def chord(segments: Array, number: int | np.uintp) -> Chord:
    x, y = segments[number, EAST], segments[number, SOUTH]
    run_x, run_y = segments[number, END_EAST] - x, segments[number, END_SOUTH] - y
    return x, y, run_x, run_y, run_x * run_x + run_y * run_y + 1e-12


@inlined
def foot(segment: Chord, east: float, south: float) -> tuple[float, float]:
    """The share of the way along a segment that is nearest to a place, and the distance squared."""
    start_x, start_y, run_x, run_y, square = segment
    x, y = east - start_x, south - start_y
    share = min(max((x * run_x + y * run_y) / square, 0.0), 1.0)
    x, y = x - share * run_x, y - share * run_y
    return share, x * x + y * y


@kernel
def _bounds(points: Array) -> tuple[float, float, float, float]:
    return _bounds_of(points, 0, len(points))


@inlined
def _bounds_of(points: Array, first: int, stop: int) -> tuple[float, float, float, float]:
    west, north, east, south = np.inf, np.inf, -np.inf, -np.inf
    for point in range(np.uintp(first), np.uintp(stop)):
        west, east = min(west, points[point, 0]), max(east, points[point, 0])
        north, south = min(north, points[point, 1]), max(south, points[point, 1])
    return west, north, east, south


@inlined
def nearest_point(place: float, first: float, cell: float, count: int) -> int:
    """One of `nearest_points`."""
    return min(max(round((place - first) / cell), 0), count - 1)


@kernel
def _nearest_points(places: Array, first: float, cell: float, count: int) -> NDArray[np.intp]:
    points = np.empty(len(places), np.intp)
    for at in range(len(places)):
        points[at] = nearest_point(places[at], first, cell, count)
    return points


@kernel
def along_line(line: Array) -> Array:
    along = np.zeros(len(line))
    for at in range(1, len(line)):
        east, south = line[at, 0] - line[at - 1, 0], line[at, 1] - line[at - 1, 1]
        along[at] = along[at - 1] + np.sqrt(east * east + south * south)
    return along


@kernel
def _at_chainage(line: Array, along: Array, wanted: Array) -> Array:
    places, at = np.empty((len(wanted), line.shape[1])), 0
    for number in range(len(wanted)):
        while at < len(line) - 2 and along[at + 1] <= wanted[number]:
            at += 1
        share = min((wanted[number] - along[at]) / max(along[at + 1] - along[at], 1e-9), 1.0)
        for axis in range(line.shape[1]):
            places[number, axis] = line[at, axis] + (line[at + 1, axis] - line[at, axis]) * share
    return places


@kernel
def _resampled(line: Array, step: float) -> Array:
    along = along_line(line)
    count = max(2, round(along[-1] / step))
    even = _at_chainage(line, along, np.arange(count + 1) * (along[-1] / count))
    for axis in range(line.shape[1]):
        even[-1, axis] = line[-1, axis]
    return even


@kernel
def unit_headings(line: Array) -> Array:
    unit = np.empty((len(line), 2))
    for at in range(len(line)):
        before, after = max(at - 1, 0), min(at + 1, len(line) - 1)
        east, south = line[after, 0] - line[before, 0], line[after, 1] - line[before, 1]
        length = max(np.sqrt(east * east + south * south), 1e-9)
        unit[at, 0], unit[at, 1] = east / length, south / length
    return unit


@inlined
def acts_on(
    segments: Array, number: int | np.uintp, west: float, north: float, east: float, south: float
) -> bool:
    x, end_x = segments[number, EAST], segments[number, END_EAST]
    y, end_y = segments[number, SOUTH], segments[number, END_SOUTH]
    radius = segments[number, HALF] + segments[number, REACH]
    across = (min(x, end_x) - radius <= east) & (max(x, end_x) + radius >= west)
    return bool(across & (min(y, end_y) - radius <= south) & (max(y, end_y) + radius >= north))


@kernel
def _points_in(
    x: Array, y: Array, west: float, north: float, east: float, south: float
) -> NDArray[np.intp]:
    numbers, count = np.empty(len(x), np.intp), 0
    for at in range(len(x)):
        numbers[count] = at
        count += (west <= x[at]) & (x[at] < east) & (north <= y[at]) & (y[at] < south)
    return numbers[:count]


@kernel
def _touches(segments: Array, west: float, north: float, east: float, south: float) -> Mask:
    touches = np.empty(len(segments), np.bool_)
    for number in range(len(segments)):
        touches[number] = acts_on(segments, number, west, north, east, south)
    return touches


@inlined
def _sift(
    points: Array, first: int, stop: int, segments: Array, numbers: Array, count: int,
    within: float, near: Array,
) -> int:  # fmt: skip
    """Lists in `near` those of `count` segments that may come this near to the points; how many."""
    west, north, east, south = _bounds_of(points, first, min(stop, len(points)))
    west, north, east, south, kept = west - within, north - within, east + within, south + within, 0
    for at in range(count):
        near[np.uintp(kept)] = numbers[at]
        kept += acts_on(segments, np.uintp(numbers[at]), west, north, east, south)
    return kept


@kernel
def _are_close(points: Array, segments: Array, within: float) -> Mask:
    is_close, every = np.zeros(len(segments), np.bool_), np.arange(len(segments))
    near, kept, count = np.empty_like(every), np.empty_like(every), 0
    for first in range(0, len(points), CHUNK):
        stop = min(first + CHUNK, len(points))
        if first % STRETCH == 0:
            count = _sift(points, first, first + STRETCH, segments, every, len(every), within, near)
        for at in range(_sift(points, first, stop, segments, near, count, within, kept)):
            number = np.uintp(kept[at])
            radius, own = segments[number, HALF] + within, chord(segments, number)
            is_found, point = is_close[number], np.uintp(first)
            while point < stop and not is_found:
                is_found = foot(own, points[point, 0], points[point, 1])[1] < radius * radius
                point += np.uintp(1)
            is_close[number] = is_found
    return is_close


@kernel
def _nearest(points: Array, segments: Array, within: float) -> Array:
    found, every = np.full((len(points), 4), np.inf), np.arange(len(segments))
    near, kept, count = np.empty_like(every), np.empty_like(every), 0
    for first in range(0, len(points), CHUNK):
        stop = min(first + CHUNK, len(points))
        if first % STRETCH == 0:
            count = _sift(points, first, first + STRETCH, segments, every, len(every), within, near)
        for at in range(_sift(points, first, stop, segments, near, count, within, kept)):
            number = np.uintp(kept[at])
            own, half = chord(segments, number), segments[number, HALF]
            beyond = (within + half) * (within + half) + 1  # most pairs need no root
            for point in range(np.uintp(first), np.uintp(stop)):
                share, square = foot(own, points[point, 0], points[point, 1])
                if square < beyond and np.sqrt(square) - half < min(within, found[point, 3]):
                    found[point, 3] = np.sqrt(square) - half
                    for axis in range(3):
                        start, end = segments[number, axis], segments[number, axis + 3]
                        found[point, axis] = start + (end - start) * share
    return found
