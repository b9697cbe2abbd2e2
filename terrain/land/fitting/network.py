"""The roads of one square. Each new one runs from the roads that are there to the roads that are
there, so they share stretches and meet only at junctions."""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.land.fitting.alignment import ROOMY_CELL
from terrain.land.fitting.earthworks import Road, Works
from terrain.land.fitting.going import Effort, Errand, Going, Way
from terrain.land.fitting.hauls import Drafter, haul, toil
from terrain.land.fitting.junctions import ALONG, LINE, VERTEX, Junctions
from terrain.land.fitting.lines import (
    Array,
    Box,
    distances,
    headings,
    nearest,
    widened,
)
from terrain.land.fitting.roads import Draft, best_draft, drafted
from terrain.land.fitting.stencils import islands
from terrain.progress import report

GRADE = 0.1
TRACK_GRADES = (0.14, 0.2, 0.35, 1.0)  # allowed in turn to a road that cannot be built otherwise
WIDTHS = {"hamlet": 3.5, "village": 4.5, "town": 5.5, "city": 6.5, "capital": 7.0}
WORTHWHILE = 0.72  # joined towns get a short cut if it is no more than this share of the old way
DEAREST = 3.0  # times the old way's length; no short cut is built at a higher cost
LONGEST_BRIDGE = 120.0  # metres over standing water, on top of two cells
DETOUR, LEAST_DETOUR = 0.45, 14  # how far a way may stray: beside the crow's flight, and in cells
MOST_STRETCHES = 4  # to join one pair, when other roads lie between them


class Stop(NamedTuple):
    """A town's middle, or the inner end of a road from the next square."""

    place: Array
    width: float  # of the road that it deserves


class Network:
    def __init__(self, going: Going, works: Works, inner: Box, effort: Effort) -> None:
        """A way is first sought with this effort, and then with more if it is hard to build."""
        self._going, self.works, self._inner, self._effort = going, works, inner, effort
        self._junctions = Junctions()
        self._roads: dict[int, Road] = {}
        for road in works.roads:
            ground = works.near(road.box).lay(going.survey.ground, *road.line[:, :2].T)
            self._tie_to_roads(self._add_road(road, ground))

    def join(self, stops: list[Stop]) -> None:
        """Every stop of one island to every other, and neighbours directly where that pays."""
        junctions = self._junctions
        lines = [junctions.add(stop.place[None], np.zeros(1), np.ones(1, bool)) for stop in stops]
        for line in lines:
            self._tie_to_roads(line)
        places = np.array([stop.place for stop in stops]).reshape(-1, 3)
        ground = self._going.ground
        pairs = neighbours(
            places, islands(self._going.is_sea, np.column_stack(ground.cells(places)))
        )
        if self._effort.is_haul:  # so a cliff is climbed once, where that is easiest
            pairs.sort(key=lambda pair: toil(ground, *places[list(pair)]))
        for done, (is_last_resort, (a, b)) in enumerate(product((False, True), pairs)):
            report("Building roads", min(done / len(pairs), 1))
            widths = sorted((stops[a].width, stops[b].width))
            width = round(2 * widths[0] + widths[1]) / 3
            if not (is_last_resort and junctions.are_joined(lines[a], lines[b])):
                self._join_pair(lines[a], lines[b], width, is_last_resort)

    def _join_pair(self, a: int, b: int, width: float, is_last_resort: bool) -> None:
        """As a last resort a road may go anywhere in the square, and be a steep track."""
        junctions = self._junctions
        origin, aim = junctions.lines[a][0], junctions.lines[b][0]
        flight = float(distances(origin, aim))
        margin = DETOUR * flight + LEAST_DETOUR * self._going.ground.cell
        box = Box.round(np.array((origin, aim))).grown(
            self._inner.span if is_last_resort else margin
        )
        effort = self._effort.second if is_last_resort else self._effort
        for _ in range(len(junctions.lines) if is_last_resort else MOST_STRETCHES):
            if (old := junctions.between(a, b)) <= effort.short_cut * flight:
                return
            starts, ends = self._termini(a, b, aim, box)
            errand = Errand(starts, ends, aim, box, WORTHWHILE * old)
            draft_of = partial(self._draft, errand, width, old)
            draft = self._sought(errand, draft_of, (GRADE, *TRACK_GRADES * is_last_resort), effort)
            if draft is None:
                return
            is_fair = draft.is_sound and draft.afloat < LONGEST_BRIDGE + 2 * draft.cell
            if not (is_fair or is_last_resort):
                return
            line = self._add_road(draft.road, draft.ground)
            start, end = starts[draft.way.start], ends[draft.way.end]
            junctions.tie(line, 0, int(start[LINE]), int(start[VERTEX]))
            junctions.tie(line, len(draft.road.line) - 1, int(end[LINE]), int(end[VERTEX]))
            self.works = self.works.plus(Works(roads=(draft.road,)))
            self._going.avoid(draft.road.segments)
            if junctions.are_joined(a, b):
                return

    def _sought(
        self, errand: Errand, draft_of: Drafter, grades: tuple[float, ...], effort: Effort
    ) -> Draft | None:
        """At the first of the grades that is sound, or else at the last."""
        if effort.is_haul:
            return haul(self._going, errand, draft_of, grades)

        def draft_at(grade: float, slack: float, effort: Effort) -> Draft | None:
            return draft_of(self._going.way(errand, grade * slack, effort), grade)

        for grade in grades:
            draft = best_draft(partial(draft_at, grade), effort)
            if draft is None or draft.is_sound:
                break
        return draft

    def _termini(self, a: int, b: int, aim: Array, box: Box) -> tuple[Array, Array]:
        """Starts and ends: tables of vertices, with the cost of each in place of ALONG."""
        table = self._junctions.open_in(box)
        from_a, from_b = (self._junctions.from_stop(stop, table) for stop in (a, b))
        is_start, is_end = from_a < from_b, from_a >= from_b
        if self._junctions.are_joined(a, b):
            is_end &= from_b < np.inf
        else:  # a road that is joined to neither is as good an end as the rest of the way is short
            from_b = np.where(from_b < np.inf, from_b, 3 * distances(table, aim))
        table[:, ALONG] = np.where(is_start, from_a, from_b)
        return table.compress(is_start, axis=0), table.compress(is_end, axis=0)

    def _draft(
        self, errand: Errand, width: float, old: float, way: Way | None, grade: float
    ) -> Draft | None:
        """`old` is the length of the way that there is already, if any."""
        if way is None or way.cost > DEAREST * old:
            return None
        heights = np.array((errand.starts[way.start, 2], errand.ends[way.end, 2]))
        survey, via = self._going.survey, way.points[:0]
        return drafted(survey, self.works, way, heights, width, grade, via, self._effort)

    def _add_road(self, road: Road, ground: Array) -> int:
        """No junction is made on a bridge, in a tight bend or in a deep cutting."""
        line, survey = road.line, self._going.survey
        heading = headings(line)
        ahead = heading[np.minimum(np.arange(len(line)) + 3, len(line) - 1)]
        is_closed = distances(heading, ahead) > 0.55
        is_closed |= np.abs(ground - line[:, 2]) > 3
        is_closed[1:] |= road.bridged
        for _ in range(5):
            is_closed = widened(is_closed)
        is_closed[1::2] |= survey.ground.cell > ROOMY_CELL  # the search could not tell them apart
        is_closed[[0, -1]] = False
        is_open = ~is_closed & self._inner.holds(line[:, 0], line[:, 1])
        is_open[[0, -1]] = self._inner.grown(survey.ground.cell * 8).holds(*line[[0, -1], :2].T)
        number = self._junctions.add(line, road.along, is_open)
        self._roads[number] = road
        return number

    def _tie_to_roads(self, line: int) -> None:
        """Where the user's roads meet one another, or pass through a stop."""
        own = self._junctions.lines[line]
        for other, road in self._roads.items():
            if other != line and road.box.meets(Box.round(own)):
                clearance = nearest(own, road.segments, 2).clearance
                if clearance[vertex := int(clearance.argmin())] < np.inf:
                    theirs = int(distances(road.line, own[vertex]).argmin())
                    self._junctions.tie(line, vertex, other, theirs)


def neighbours(places: Array, island: NDArray[np.intp]) -> list[tuple[int, int]]:
    """The Gabriel graph of each island, shortest first: pairs with no third place in the circle
    that spans them. It holds the shortest tree that joins them all."""
    apart = distances(places[:, None], places[None])
    squares = np.where(island[:, None] == island, apart * apart, np.inf)
    pairs = [
        (float(apart[a, b]), a, b)
        for a in range(len(places))
        for b in np.flatnonzero((squares[a] + squares).min(axis=1) >= squares[a]).tolist()
        if a < b and squares[a, b] < np.inf
    ]
    return [(a, b) for _, a, b in sorted(pairs)]
