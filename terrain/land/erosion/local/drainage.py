"""Flow along single links, followed for a bounded number of steps so that any window agrees."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import DIAGONAL, DOWN, EAST, NO_RECEIVER, F, receivers
from terrain.land.water.reaches import Nodes, main_sources

Points = NDArray[np.int32]
Ways = NDArray[np.int8]
STEPS = np.column_stack((np.append(DOWN, 0), np.append(EAST, 0)))  # NO_RECEIVER takes the last
FORK, FARTHEST_FORK = F(0.8), F(0.6)  # the tangent of a confluence's least angle; and cells
FOLLOWING = F(0.7)  # how far a tributary's last node moves with the confluence
LEAST_CAPTURED, CAPTOR = F(8), F(1.3)  # cells drained; and times more, by the one that takes it
CURVE_PLANES = 8
SMOOTHINGS = 2
CURVE_REACH = SMOOTHINGS + 3  # links on either side that a curve depends on, unless it is forked


class Upstream(NamedTuple):
    """Of the points that drain to each point in a given number of steps, itself among them."""

    count: Floats  # type: ignore[assignment]
    greatest: Floats
    longest: Floats  # the most steps that any takes


def links(heights: Floats, diagonal: Floats | F = DIAGONAL) -> tuple[Ways, Points]:
    """Each point's way down, and the number of the point there; a sink's is its own."""
    ways = receivers(heights, diagonal).ravel()
    steps = (STEPS[:, 0] * heights.shape[1] + STEPS[:, 1]).astype(np.int32)
    return ways, np.arange(ways.size, dtype=np.int32) + steps[ways]


def capture(ways: Ways, receiver: Points, heights: Floats, area: Floats) -> None:
    """Turn a stream, in place, into a larger one that lies just below it. Else the two would run
    side by side, the one on a ledge above the other, and their bends would cross."""
    steps, heights, area = DOWN * heights.shape[1] + EAST, heights.ravel(), area.ravel()
    points = np.flatnonzero((area > LEAST_CAPTURED) & (ways >= 0))
    around = steps[:, None] + points
    # A corner must lie below both sides as well, lest this link and another make an X.
    sides = heights[(steps - EAST)[:, None] + points], heights[EAST[:, None] + points]
    lower = heights[around]
    areas = area[around] * ((lower < heights[points]) & (lower <= np.minimum(*sides)))
    way = areas.argmax(axis=0)
    is_taken = areas.max(axis=0) > area[receiver[points]] * CAPTOR
    points, way = points[is_taken], way[is_taken]
    ways[points], receiver[points] = way, points + steps[way]


@kernel
def _walk(
    receiver: Points, land: NDArray[np.bool_], marks: Floats, steps: int, found: Floats
) -> None:
    for source in range(receiver.size):
        point = np.uint32(source)
        for step in range(1, steps + 1 if land[source] else 0):
            below = np.uint32(receiver[point])
            if below == point:
                break
            point = below
            found[point, 0] += F(1)
            found[point, 1] = max(found[point, 1], marks[source])
            found[point, 2] = max(found[point, 2], F(step))


def upstream(receiver: Points, land: NDArray[np.bool_], marks: Floats, steps: int) -> Upstream:
    """Where `longest` is under `steps`, the whole basin was counted. Only land sends anything."""
    found = np.zeros((receiver.size, 3), F)
    found[:, 0], found[:, 1] = land.ravel(), marks.ravel()
    _walk(receiver, land.ravel(), marks.ravel(), steps, found)
    return Upstream(*(np.ascontiguousarray(each).reshape(marks.shape) for each in found.T))


def basin_size(found: Upstream, steps: int, largest: float) -> Floats:
    """A count that never falls downstream. It is `largest` once any of the basin is missed."""
    length = found.longest / F(steps)
    length *= length
    short = np.maximum(F(largest) - found.count, 0) * (1 - length * length)
    size: Floats = np.rint(F(largest) - short)
    return size


@inlined
def hermite(start: Any, chord: Any, leaving: Any, arriving: Any, t: Any) -> Any:
    """The place along one axis of a curve, from numbers or from arrays."""
    u = F(1) - t
    return start + chord * (t * t * (F(3) - F(2) * t)) + (leaving * u - arriving * t) * (t * u)


class Curves(NamedTuple):
    """A smooth line for each link. All are [axis, link], in cells south and east."""

    start: Floats  # from the link's own point
    chord: Floats
    leaving: Floats
    arriving: Floats

    @classmethod
    def of(cls, planes: Floats) -> "Curves":
        """From the last planes of a stack."""
        return cls(*planes[-CURVE_PLANES:].reshape(len(cls._fields), 2, *planes.shape[1:]))

    def at(self, t: Floats) -> Floats:
        """[axis, link, sample], for t from 0 to 1."""
        start, chord, leaving, arriving = (each[..., None] for each in self)
        places: Floats = hermite(start, chord, leaving, arriving, t)
        return places


class Tree(NamedTuple):
    """The points that hold a stream. Each array has an entry for each, and refers to them so."""

    points: Nodes
    receiver: Nodes  # at a mouth, itself
    source: Nodes  # the largest inflow; at a spring, itself
    run: Floats  # [axis, node]: cells to the receiver

    @classmethod
    def of(cls, is_stream: NDArray[np.bool_], ways: Ways, receiver: Points, size: Floats) -> "Tree":
        points = np.flatnonzero(is_stream)
        nodes, node_at = np.arange(points.size), np.full(ways.size, -1)
        node_at[points] = nodes
        below = node_at[receiver[points]]
        below = np.where(below < 0, nodes, below)
        run = STEPS[np.where(below == nodes, NO_RECEIVER, ways[points])].T.astype(F, order="C")
        return cls(points, below, main_sources(below, size.ravel()[points]), run)

    def pick(self, values: Floats) -> Floats:
        """The nodes' values, from a window's array or from one number."""
        return values.ravel()[self.points] if values.ndim else np.full(self.points.size, values)

    @property
    def is_spring(self) -> NDArray[np.bool_]:
        first: NDArray[np.bool_] = self.source == np.arange(self.source.size)
        return first

    @property
    def is_main(self) -> NDArray[np.bool_]:
        """Whether each link is the largest that reaches its receiver."""
        largest: NDArray[np.bool_] = self.source[self.receiver] == np.arange(self.source.size)
        return largest

    def _chords(self, offsets: Floats) -> Floats:
        """From each node to its receiver, once both are moved by their offsets."""
        return offsets.take(self.receiver, 1) + self.run - offsets

    def _forked(self, offsets: Floats) -> Floats:
        """Tributaries are moved aside, lest they run along their river or cross it."""
        offsets = offsets + (offsets.take(self.receiver, 1) - offsets) * (~self.is_main * FOLLOWING)
        chord, main = self._chords(offsets), self.source[self.receiver]
        south, east = chord.take(main, 1)
        length, run = np.sqrt(south * south + east * east) + F(0.1), self.run.take(main, 1)
        side = np.sign(run[0] * self.run[1] - run[1] * self.run[0])
        across = np.stack((-east, south)) / length * side
        along = (chord[0] * south + chord[1] * east) / length
        lacking = along * FORK - (chord[0] * across[0] + chord[1] * across[1])
        forked: Floats = offsets - across * lacking.clip(0, FARTHEST_FORK)
        return forked

    def curves(self, offsets: Floats, winding: Floats, *, fork: bool = False) -> Curves:
        """Through the nodes, which are moved by the offsets, eased towards their stream, and then
        swung across it by `winding` cells."""
        nodes = np.arange(self.source.size)
        ease = (~self.is_spring & (self.receiver != nodes)) * F(0.25)
        for _ in range(SMOOTHINGS):
            chord = self._chords(offsets)
            offsets = offsets + (chord - chord.take(self.source, 1)) * ease
        south, east = chord + chord.take(self.source, 1)
        swing = winding * ease * 4 / (np.sqrt(south * south + east * east) + F(0.1))
        offsets = offsets + np.stack((east, -south)) * swing
        if fork:
            offsets = self._forked(offsets)
        chord = self._chords(offsets)
        leaving = (chord + chord.take(self.source, 1)) * F(0.5) * (self.receiver != nodes)
        return Curves(
            offsets, chord, leaving, np.where(self.is_main, leaving.take(self.receiver, 1), chord)
        )
