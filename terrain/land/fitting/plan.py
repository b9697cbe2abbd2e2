"""Which pads, towns and roads lie in some bounds. Each is planned when it is first asked for."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import product

import numpy as np

from terrain.arrays import Floats
from terrain.cache import CACHE
from terrain.land.fitting import borders
from terrain.land.fitting.earthworks import Road, Works
from terrain.land.fitting.going import Going, first_effort
from terrain.land.fitting.layout import Layout, lay_out
from terrain.land.fitting.lines import Array, Box
from terrain.land.fitting.network import WIDTHS, Network, Stop
from terrain.land.fitting.pads import Pad, pad_reach, plan_pad
from terrain.land.fitting.placing import choose_seats
from terrain.land.fitting.roads import plan_road, road_reach
from terrain.land.fitting.site import COARSER, Site, Square, Survey
from terrain.land.fitting.towns import Seat, Town, plan_town, seat_of
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.shaping.shapes import SHAPES
from terrain.land.surface import Surface
from terrain.land.water.waters import Waters
from terrain.recipe.edits import fitting
from terrain.recipe.ground import Ground
from terrain.strips import for_strips

RECENT_SQUARES, RECENT_TOWNS = 9, 256  # kept at hand, since each strip of a map asks again
Border = tuple[Square, bool]  # a square's west border, or else its north one


def plan_of(ground: Ground, surface: Surface, waters: Waters) -> "Plan":
    bare = ground.with_shaping_edits()
    site = CACHE.get((Site, bare, surface), partial(Site, bare, surface, waters))
    return Plan(site, ground.fitting_edits, ground.towns or 0)


@dataclass(frozen=True, eq=False)
class Plan:
    """Pads come first, then the user's towns, the user's roads, and each square's own of both.

    Each is cached by the earlier ones that lie near it, so moving one plans little else again.
    """

    site: Site
    edits: tuple[fitting.Fitting, ...]
    count: int  # of towns in each square

    def surveyed(self, grid: Grid) -> Floats | None:
        """The bare heights of a map of the home square, if its survey has the same points."""
        site = self.site
        if not self.count or any(axis.stride(site.level) != 1 for axis in grid):
            return None
        window, square = grid.window(site.level), site.window_of(site.square)
        if window.overlap(square) != square:
            return None
        whole = self._survey_round(site.square)
        return whole.land(window).values if whole.window.overlap(window) == window else None

    def fit(self, heights: Floats, grid: Grid) -> None:
        """Change a grid's heights, in place."""
        for part, east, south in self.frames(grid):
            works = self.works(Box(east[0], south[0], east[-1], south[-1]))
            if any(works):
                strip = partial(_build_strip, works, heights[part], east, south)
                for_strips(strip, len(south), len(east), "Building")

    def frames(self, grid: Grid) -> Iterator[tuple[tuple[slice, slice], Array, Array]]:
        """Parts of a grid, each with the metres of its columns and rows. A wrapped world's are
        brought back to the home square, so that every repeat gets the same bits."""
        level, rows, columns = self.site.surface.home
        for (down, south), (across, east) in product(
            self._runs(grid.rows, level, rows), self._runs(grid.columns, level, columns)
        ):
            yield (down, across), east, south

    def works(self, box: Box) -> Works:
        """Everything that changes the ground in a box."""
        if not self.site.ground.wrap:
            return self._unwrapped(box)
        found, (_, _, width, height) = Works(), self.site.square
        drawn = Box.round(np.vstack((self._reaches, self.site.square)).reshape(-1, 2))
        drawn = drawn.grown(width / 2 if self.count else 0)
        for y, x in product(
            _repeats(box.north - drawn.south, box.south - drawn.north, height),
            _repeats(box.west - drawn.east, box.east - drawn.west, width),
        ):
            works = self._unwrapped(box.moved(-x * width, -y * height))
            found = found.plus(works.moved(x * width, y * height) if x or y else works)
        return found

    def layout(self, town: Town) -> Layout:
        """Its streets and plots."""
        if town.repeat is not None:
            first, east, south = town.repeat
            return self.layout(first).moved(east, south)
        return self._recent_layouts(town)

    @cached_property
    def _recent_layouts(self) -> Callable[[Town], Layout]:
        return lru_cache(RECENT_TOWNS)(self._layout)

    def _layout(self, town: Town) -> Layout:
        works = self._unwrapped(town.box)
        # After the cache has dropped it, a town is planned again, as an equal but another object.
        town = next(each for each in works.towns if each.seat == town.seat)
        return self.site.once(lay_out, town, works)

    def edited(self, box: Box) -> Works:
        """What the edits build in a box."""
        pads = tuple(map(self._pad, self._near(box, fitting.Flatten)))
        towns = tuple(map(self._town, self._near(box, fitting.Town)))
        return Works(pads, towns, self._roads(self._near(box, fitting.Road))).near(box)

    def reach(self, edit: fitting.Fitting) -> Box:
        """What an edit may change by itself."""
        if isinstance(edit, fitting.Flatten):
            return pad_reach(edit)
        if isinstance(edit, fitting.Town):
            return seat_of(edit).reach
        assert isinstance(edit, fitting.Road)
        return road_reach(self.site, edit)

    def settled(self, square: Square) -> Works:
        """A square's own towns, the greatest first, and the roads between them."""
        if not self.count or (square != (0, 0) and not self.is_endless):
            return Works()
        return self._recent_squares(square)

    @cached_property
    def _recent_squares(self) -> Callable[[Square], Works]:
        return lru_cache(RECENT_SQUARES)(self._settled)

    def _settled(self, square: Square) -> Works:
        box = self.site.box_of(square)
        self._survey_round(box)  # first, so that the edits' and the borders' are cut from it
        crossings = [each for border in self._borders(square) for each in self._crossing(*border)]
        given = self.edited(box).plus(Works(roads=tuple(crossings)))
        return self.site.once(_settle, box, self._inner(square), self.count, *given)

    def _survey_round(self, square: Box) -> Survey:
        rim = borders.rim(self.site) if self._has_borders else COARSER
        return self.site.survey_round(square, rim)

    @cached_property
    def is_endless(self) -> bool:
        """Whether the squares beyond home have towns of their own."""
        ground = self.site.ground
        confined = ground.is_steered or (ground.landscape is None and ground.has_rivers)
        confined = confined or ground.erode or SHAPES[ground.shape].has_open_sea
        return not (confined or ground.wrap)

    def _unwrapped(self, box: Box) -> Works:
        if not self.count:
            return self.edited(box)
        works, reach = Works(), borders.strip(self.site) * 3
        (west, north), (east, south) = (
            self.site.square_of(*corner) for corner in np.reshape(box.grown(reach), (2, 2)).tolist()
        )
        squares = [(x, y) for y in range(north, south + 1) for x in range(west, east + 1)]
        squares = squares if self.is_endless else [(0, 0)]
        settled = {
            square: self.settled(square)
            for square in squares
            if any(each.meets(box) for each in self._influence(square))
        }
        for square in squares:
            for border in ((square, True), (square, False)) if self._has_borders else ():
                works = works.plus(Works(roads=self._crossing(*border, box)))
            works = works.plus(settled.get(square, Works()))
        return self.edited(box).plus(works).near(box)

    @cached_property
    def _has_borders(self) -> bool:
        ground = self.site.ground
        is_open = self.is_endless or (ground.wrap and not SHAPES[ground.shape].has_open_sea)
        return is_open and 10 * borders.strip(self.site) < min(self.site.square[2:])

    def _inner(self, square: Square) -> Box:
        """Where a square's own roads may go."""
        is_open = self.is_endless or self._has_borders
        return self.site.box_of(square).grown(-borders.strip(self.site) * is_open)

    def _influence(self, square: Square) -> list[Box]:
        """What a square's own towns and roads may change."""
        box, depth = self.site.box_of(square), borders.strip(self.site)
        seats = (seat_of(self.edits[each]) for each in self._near(box, fitting.Town))  # type: ignore[arg-type]
        own = self._inner(square).grown(depth - box.span * borders.CLEAR)
        return [own, *(seat.reach.grown(2.5 * depth) for seat in seats)]

    def _borders(self, square: Square) -> list[Border]:
        x, y = square
        sides = [((x, y), True), ((x, y), False), ((x + 1, y), True), ((x, y + 1), False)]
        return sides if self._has_borders else []

    def _crossing(self, square: Square, is_west: bool, box: Box | None = None) -> tuple[Road, ...]:
        """The roads across a border, or those of them that may reach a box."""
        site, own = self.site, self.site.box_of(square)
        if site.ground.wrap and square != (0, 0):
            return Works(roads=self._crossing((0, 0), is_west)).moved(own.west, own.north).roads
        if box is not None and not borders.border_reach(site, own, is_west).meets(box):
            return ()
        roads = []
        for ends in site.once(borders.crossings, own, is_west, self.count):
            reach = borders.crossing_reach(site, ends)
            if box is None or reach.meets(box):
                works = self.edited(reach)
                roads.append(site.once(borders.plan_crossing, own, is_west, ends, works))
        return tuple(road for road in roads if road is not None)

    @cached_property
    def _reaches(self) -> Array:
        return np.array([self.reach(edit) for edit in self.edits]).reshape(-1, 4)

    def _near(self, box: Box, kind: type[fitting.Fitting]) -> list[int]:
        """The numbers of the edits of one kind that may change a box."""
        west, north, east, south = self._reaches.T
        meets = (
            (west <= box.east) & (east >= box.west) & (north <= box.south) & (south >= box.north)
        )
        return [each for each in np.flatnonzero(meets).tolist() if type(self.edits[each]) is kind]

    def _pad(self, number: int) -> Pad:
        return self.site.once(plan_pad, self.edits[number])  # type: ignore[arg-type]

    def _town(self, number: int) -> Town:
        box = Box(*self._reaches[number])
        pads = Works(tuple(map(self._pad, self._near(box, fitting.Flatten)))).near(box)
        return self.site.once(_own_town, seat_of(self.edits[number]), pads)  # type: ignore[arg-type]

    def _roads(self, numbers: list[int]) -> tuple[Road, ...]:
        """A road needs the earlier ones that it may meet, and those need theirs."""
        built, pending = self._built_roads, set(numbers) - self._built_roads.keys()
        earlier: dict[int, list[int]] = {}
        while pending:
            number = pending.pop()
            near = self._near(Box(*self._reaches[number]), fitting.Road)
            earlier[number] = [each for each in near if each < number]
            pending |= set(earlier[number]) - earlier.keys() - built.keys()
        for number in sorted(earlier):
            box = Box(*self._reaches[number])
            works = Works(
                tuple(map(self._pad, self._near(box, fitting.Flatten))),
                tuple(map(self._town, self._near(box, fitting.Town))),
                tuple(built[each] for each in earlier[number]),
            )
            built[number] = self.site.once(plan_road, self.edits[number], works.near(box))  # type: ignore[arg-type]
        return tuple(built[number] for number in numbers)

    @cached_property
    def _built_roads(self) -> dict[int, Road]:
        return {}

    def _runs(self, axis: Axis, level: int, period: int) -> list[tuple[slice, Array]]:
        cells, within = axis.locate(level)
        starts = []
        if self.site.ground.wrap:
            repeats, cells = np.divmod(cells, period)
            starts = (np.flatnonzero(np.diff(repeats)) + 1).tolist()
        metres = (cells + within) * self.site.cell(level)
        parts = map(slice, [0, *starts], [*starts, len(cells)])
        return [(part, metres[part]) for part in parts]


def _build_strip(
    works: Works, heights: Floats, east: Array, south: Array, start: int, stop: int
) -> None:
    works.build(heights[start:stop], east, south[start:stop])


def _repeats(low: float, high: float, period: float) -> range:
    return range(math.ceil(low / period), math.floor(high / period) + 1)


def _own_town(site: Site, seat: Seat, pads: Works) -> Town:
    level = site.level_for(max(site.cell(site.level), seat.radius / 100))
    survey = site.survey(site.window(level, seat.reach).grown(2))
    return plan_town(site, seat, survey, partial(pads.lay, survey.ground))


def _square_town(site: Site, square: Box, seat: Seat, pads: Works) -> Town:
    survey = site.survey_of(square)
    return plan_town(site, seat, survey, partial(pads.lay, survey.ground))


def _settle(
    site: Site,
    square: Box,
    inner: Box,
    count: int,
    pads: tuple[Pad, ...],
    placed: tuple[Town, ...],
    roads: tuple[Road, ...],
) -> Works:
    taken = [town.seat for town in placed]
    taken += [Seat(*pad.middle, pad.box.span / 4, None, 0, "hamlet") for pad in pads]
    seats = site.once(choose_seats, square, inner, count, tuple(taken))
    survey = site.survey_of(square)
    towns = tuple(
        site.once(_square_town, square, seat, Works(pads).near(seat.reach)) for seat in seats
    )
    works = Works(pads, placed + towns, roads)
    going = Going(site, survey, works)
    east, south = survey.ground.east, survey.ground.south[:, None]
    allowed = inner.grown(survey.ground.cell / 2).holds(east, south)
    for town in placed:
        allowed |= town.seat.reach.grown(borders.strip(site)).holds(east, south)
    going.confine(allowed)

    own = (town for town in works.towns if square.holds(*town.middle[:2]))
    stops = [Stop(town.middle, WIDTHS[town.seat.rank]) for town in own]
    for road in roads:
        ends = road.line[[0, -1]] if road.edit is None else road.line[:0]
        stops += [Stop(end, road.width) for end in ends if square.holds(*end[:2])]
    network = Network(going, works, inner, first_effort(site))
    network.join(stops)
    return Works((), towns, network.works.roads[len(roads) :])
