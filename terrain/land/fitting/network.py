"""The roads of one square. Each new one runs from the roads that are there to the roads that are
there, so they share stretches and meet only at junctions."""

import heapq
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.land.fitting.earthworks import Road, Works
from terrain.land.fitting.going import Going
from terrain.land.fitting.lines import (
    Array,
    Box,
    Mask,
    distances,
    headings,
    nearest,
    widened,
)
from terrain.land.fitting.roads import Draft, best_draft, drafted
from terrain.progress import report

GRADE = 0.1
TRACK_GRADES = (0.14, 0.2, 0.35, 1.0)  # allowed in turn to a road that cannot be built otherwise
WIDTHS = {"hamlet": 3.5, "village": 4.5, "town": 5.5, "city": 6.5, "capital": 7.0}
SHORT_CUT = 1.55  # joined towns get another road if theirs is this much longer than the crow flies
WORTHWHILE = 0.72  # and if the new way is no more than this share of the old
DEAREST = 3.0  # times the old way's length; no short cut is built at a higher cost
LONGEST_BRIDGE = 120.0  # metres over standing water, on top of two cells
DETOUR, LEAST_DETOUR = 0.45, 14  # how far a way may stray: beside the crow's flight, and in cells
MOST_STRETCHES = 4  # to join one pair, when other roads lie between them


class Stop(NamedTuple):
    """A town's middle, or the inner end of a road from the next square."""

    place: Array
    width: float  # of the road that it deserves


class Network:
    """A line is a road's vertices, or a stop's one. A junction ties a vertex of one to another."""

    def __init__(self, going: Going, works: Works, inner: Box) -> None:
        self._going, self.works, self._inner = going, works, inner
        self._lines: list[Array] = []
        self._along: list[Array] = []
        self._open: list[Mask] = []  # where a junction may be made
        self._junctions: list[list[tuple[int, int, int]]] = []  # own vertex, other line, its vertex
        self._joined_to: list[int] = []
        self._roads: dict[int, Road] = {}
        for road in works.roads:
            self._tie_to_roads(self._add_road(road))

    def join(self, stops: list[Stop]) -> None:
        """Every stop of one island to every other, and neighbours directly where that pays."""
        lines = [self._add(stop.place[None], np.zeros(1), np.ones(1, bool)) for stop in stops]
        for line in lines:
            self._tie_to_roads(line)
        places = np.array([stop.place for stop in stops]).reshape(-1, 3)
        ground = self._going.ground
        islands = _islands(self._going.is_sea, np.column_stack(ground.cells(places)))
        pairs = neighbours(places, islands)
        for done, (is_last_resort, (a, b)) in enumerate(product((False, True), pairs)):
            report("Building roads", min(done / len(pairs), 1))
            widths = sorted((stops[a].width, stops[b].width))
            width = round(2 * widths[0] + widths[1]) / 3
            if not (is_last_resort and self._group(lines[a]) == self._group(lines[b])):
                self._join_pair(lines[a], lines[b], width, is_last_resort)

    def _join_pair(self, a: int, b: int, width: float, is_last_resort: bool) -> None:
        """As a last resort a road may go anywhere in the square, and be a steep track."""
        origin, aim = self._lines[a][0], self._lines[b][0]
        flight = float(distances(origin, aim))
        margin = DETOUR * flight + LEAST_DETOUR * self._going.ground.cell
        box = Box.round(np.array((origin, aim))).grown(
            self._inner.span if is_last_resort else margin
        )
        for _ in range(len(self._lines) if is_last_resort else MOST_STRETCHES):
            from_a = self._distances(a)
            if (old := float(from_a[b][0])) <= SHORT_CUT * flight:
                return
            starts, ends = self._termini(from_a, self._distances(b), aim, box)
            draft_at = partial(self._draft, starts, ends, aim, box, width, old)
            for grade in (GRADE, *TRACK_GRADES * is_last_resort):
                draft = best_draft(partial(draft_at, grade))
                if draft is None or draft.is_sound:
                    break
            if draft is None:
                return
            is_fair = draft.is_sound and draft.afloat < LONGEST_BRIDGE + 2 * draft.cell
            if not (is_fair or is_last_resort):
                return
            line = self._add_road(draft.road)
            start, end = starts[draft.way.start], ends[draft.way.end]
            self._tie(line, 0, int(start[4]), int(start[5]))
            self._tie(line, len(draft.road.line) - 1, int(end[4]), int(end[5]))
            self.works = self.works.plus(Works(roads=(draft.road,)))
            self._going.avoid(draft.road.segments)
            if self._group(a) == self._group(b):
                return

    def _termini(
        self, from_a: list[Array], from_b: list[Array], aim: Array, box: Box
    ) -> tuple[Array, Array]:
        """Rows of east, south, height, cost, line and vertex."""
        counts = [len(line) for line in self._lines]
        places, a, b = (np.concatenate(each) for each in (self._lines, from_a, from_b))
        lines = np.repeat(np.arange(len(counts)), counts)
        vertices = np.arange(len(lines)) - np.repeat(np.cumsum(counts) - counts, counts)
        usable = np.concatenate(self._open) & box.holds(places[:, 0], places[:, 1])
        is_start = a < b
        # A road that is joined to neither is as good an end as the rest of the way is short.
        cost = np.where(is_start, a, np.where(b < np.inf, b, 3 * distances(places, aim)))
        if a[b.argmin()] < np.inf:
            usable &= b < np.inf
        table = np.column_stack((places, cost, lines, vertices))
        return table[usable & is_start], table[usable & ~is_start]

    def _draft(
        self,
        starts: Array,
        ends: Array,
        aim: Array,
        box: Box,
        width: float,
        old: float,
        grade: float,
        slack: float,
    ) -> Draft | None:
        """`old` is the length of the way that there is already, if any."""
        way = self._going.way(starts, ends, aim, grade * slack, box, WORTHWHILE * old)
        if way is None or way.cost > DEAREST * old:
            return None
        heights = np.array((starts[way.start, 2], ends[way.end, 2]))
        return drafted(self._going.survey, self.works, way, heights, width, grade, starts[:0, :2])

    def _group(self, line: int) -> int:
        """The same for all the lines that are joined."""
        while self._joined_to[line] != line:
            line = self._joined_to[line]
        return line

    def _distances(self, stop: int) -> list[Array]:
        """Metres by road from a stop to every vertex: Dijkstra, from junction to junction."""
        metres = [np.full(len(along), np.inf) for along in self._along]
        queue = [(0.0, stop, 0)]
        while queue:
            far, line, vertex = heapq.heappop(queue)
            if far < metres[line][vertex]:
                onward = far + np.abs(self._along[line] - self._along[line][vertex])
                for own, other, theirs in self._junctions[line]:
                    if onward[own] < metres[other][theirs]:
                        heapq.heappush(queue, (float(onward[own]), other, theirs))
                np.minimum(metres[line], onward, out=metres[line])
        return metres

    def _add(self, line: Array, along: Array, is_open: Mask) -> int:
        self._lines.append(line)
        self._along.append(along)
        self._open.append(is_open)
        self._junctions.append([])
        self._joined_to.append(len(self._joined_to))
        return len(self._lines) - 1

    def _add_road(self, road: Road) -> int:
        """No junction is made on a bridge, in a tight bend or in a deep cutting."""
        line, survey = road.line, self._going.survey
        heading = headings(line)
        ahead = heading[np.minimum(np.arange(len(line)) + 3, len(line) - 1)]
        is_closed = distances(heading, ahead) > 0.55
        is_closed |= np.abs(self.works.lay(survey.ground, line[:, 0], line[:, 1]) - line[:, 2]) > 3
        is_closed[1:] |= road.bridged
        for _ in range(5):
            is_closed = widened(is_closed)
        is_closed[[0, -1]] = False
        is_open = ~is_closed & self._inner.holds(line[:, 0], line[:, 1])
        is_open[[0, -1]] = self._inner.grown(survey.ground.cell * 8).holds(*line[[0, -1], :2].T)
        number = self._add(line, road.along, is_open)
        self._roads[number] = road
        return number

    def _tie_to_roads(self, line: int) -> None:
        """Where the user's roads meet one another, or pass through a stop."""
        own = self._lines[line]
        for other, road in self._roads.items():
            if other != line and road.box.meets(Box.round(own)):
                clearance = nearest(own, road.segments, 2).clearance
                if clearance[vertex := int(clearance.argmin())] < np.inf:
                    self._tie(line, vertex, other, int(distances(road.line, own[vertex]).argmin()))

    def _tie(self, line: int, vertex: int, other: int, theirs: int) -> None:
        self._junctions[line].append((vertex, other, theirs))
        self._junctions[other].append((theirs, line, vertex))
        self._joined_to[self._group(line)] = self._group(other)


def neighbours(places: Array, islands: NDArray[np.intp]) -> list[tuple[int, int]]:
    """The Gabriel graph of each island, shortest first: pairs with no third place in the circle
    that spans them. It holds the shortest tree that joins them all."""
    apart = distances(places[:, None], places[None])
    squares = np.where(islands[:, None] == islands, apart * apart, np.inf)
    pairs = [
        (float(apart[a, b]), a, b)
        for a in range(len(places))
        for b in np.flatnonzero((squares[a] + squares).min(axis=1) >= squares[a]).tolist()
        if a < b and squares[a, b] < np.inf
    ]
    return [(a, b) for _, a, b in sorted(pairs)]


@kernel
def _islands(is_sea: Mask, cells: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each cell, the first of them that can be reached from it over land."""
    rows, columns = is_sea.shape
    owner, stack = np.full((rows, columns), -1, np.int32), np.empty(rows * columns, np.int32)
    islands = np.empty(len(cells), np.intp)
    for number in range(len(cells)):
        row, column = cells[number, 0], cells[number, 1]
        size = 0
        if owner[row, column] < 0:
            owner[row, column], stack[0], size = number, row * columns + column, 1
        while size:
            size -= 1
            i, j = stack[size] // columns, stack[size] % columns
            for y in range(max(i - 1, 0), min(i + 2, rows)):
                for x in range(max(j - 1, 0), min(j + 2, columns)):
                    if owner[y, x] < 0 and not is_sea[y, x]:
                        owner[y, x], stack[size] = number, y * columns + x
                        size += 1
        islands[number] = owner[row, column]
    return islands
