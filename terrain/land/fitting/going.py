"""How hard the going is across a survey, and the way through it: coarse first, then fine."""

import copy
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.curves import smoothstep
from terrain.land.fitting.earthworks import Works
from terrain.land.fitting.lines import (
    HALF,
    REACH,
    Array,
    Box,
    Mask,
    chainage,
    joined,
    nearest_point,
)
from terrain.land.fitting.profile import highest_below
from terrain.land.fitting.search import (
    HAIRPIN,
    Cells,
    cheapest_way,
    hasty_guesses,
    straight_guesses,
)
from terrain.land.fitting.site import COARSER, Patch, Site, Survey
from terrain.land.fitting.spline import add_enlarged
from terrain.land.fitting.stencils import dilated, slopes, softened
from terrain.land.fitting.strokes import greatest, mark

# Tolls are added to the cost of a metre of level road, which is 1.
SIDE_SLOPE = 2.0  # times the slope squared
WANDER = 1.4  # at most, in patches of soft or stony ground; it keeps a plain's roads from a ruler
UPLAND = 0.7  # at most, on ground that stands above the valleys round it
RIVER, RIVER_PER_METRE = 5.0, 0.25  # the second for the width of its channel
COARSE_RIVER = 0.4  # of that; a coarse cell with a river in it usually has room for a road as well
SHORE, LAKE, SEA = 1.5, 25.0, 60.0
ROADSIDE = 14.0  # beside a road that is there already
CAUSEWAY = 1.5  # metres above standing water at which a way crosses it
NARROWEST = 130.0  # metres of corridor on each side of the coarse way
LONG_HAUL_CELL = 16.0  # metres; a square with a coarser survey has a hundred kilometres of road
COARSE_HAIRPIN = 150.0  # there, cheaper ones are sought in knots that no road can follow
Part = tuple[slice, slice]  # of a grid


class Pace(NamedTuple):
    """Of one search."""

    longest_step: int  # cells
    haste: float | None = None  # the cost that is guessed for each metre to the nearest end
    lag: float = np.inf  # cells; a hasty search turns back no further, unless it must
    hairpin: float = HAIRPIN


class Effort(NamedTuple):
    coarse: Pace
    corridor: int  # coarse cells on each side of the coarse way
    fine: Pace
    tries: int = 4  # at an easy way, if one is sound
    short_cut: float = 1.55  # one is sought if the road is this much longer than the crow flies
    is_haul: bool = False  # see `hauls`

    @property
    def second(self) -> "Effort":
        """For a way that was hard to build."""
        return HARD_HAUL if self.is_haul else THOROUGH


# Each takes about half the time of the one before, and its ways cost a few per cent more.
THOROUGH = Effort(Pace(4), 2, Pace(5))
QUICK = Effort(Pace(2, haste=2.5), 1, Pace(5))
HARD_HAUL = QUICK._replace(fine=Pace(5, haste=6, hairpin=COARSE_HAIRPIN), tries=2, is_haul=True)
LONG_HAUL = HARD_HAUL._replace(
    coarse=Pace(2, haste=5, lag=24),
    fine=Pace(3, haste=6, lag=24, hairpin=COARSE_HAIRPIN),
    short_cut=2.2,
)


def first_effort(site: Site) -> Effort:
    """For a square's own roads. A landscape has no last square, and its user waits for each."""
    if site.cell(site.level) > LONG_HAUL_CELL:
        return LONG_HAUL
    return QUICK if site.ground.landscape else THOROUGH


class Errand(NamedTuple):
    """Starts and ends have four columns: east, south, height, and the cost of using each."""

    starts: Array
    ends: Array
    aim: Array  # an end costs at least its distance from this
    box: Box  # which the way stays in
    longest: float = np.inf  # metres, with the costs of its start and end


class Route(NamedTuple):
    """A way on a part of the coarse grid."""

    cells: Cells
    part: Part
    along: Array  # metres to each cell
    heights: Array
    cost: float

    def cut(self, grade: float) -> float:
        """Metres, at the deepest cutting that it would need to keep this grade."""
        climb = self.along * grade
        gaps = highest_below(-self.heights, climb) + highest_below(self.heights, climb)
        return float(gaps.min()) / -2


class Way(NamedTuple):
    points: Array
    start: int  # which of the starts it leaves from
    end: int
    cost: float


class Going:
    def __init__(self, site: Site, survey: Survey, works: Works) -> None:
        self.survey = survey
        ground, heights = survey.ground, survey.ground.values.copy()
        works.level(heights, ground.east, ground.south)
        self.is_sea, is_wet = heights <= 0, heights <= survey.water
        np.add(survey.water, CAUSEWAY, out=heights, where=is_wet)
        self.ground = ground.holding(heights)
        self.coarse = Patch(ground.west, ground.north, ground.cell * COARSER, _coarsened(heights))

        toll = _tolls(slopes(heights, ground.cell), dilated(is_wet), is_wet, self.is_sea)
        rivers, broad = _river_tolls(survey.channels.segments, ground), self._broad_toll(site)
        self._coarse_toll = _coarsened(toll) + _coarsened(rivers) * COARSE_RIVER + broad
        toll += rivers
        add_enlarged(broad, COARSER, toll)
        self._toll = toll
        self.avoid(joined(road.segments for road in works.roads))

    def copy(self) -> "Going":
        """One that may avoid other roads than this does."""
        other = copy.copy(self)
        other._toll = self._toll.copy()
        return other

    def avoid(self, beds: Array) -> None:
        """Later ways leave these roads squarely, and cross them only if they must."""
        if not len(beds):
            return
        beds, ground = beds.copy(), self.ground
        beds[:, REACH] = ground.cell * 0.8
        box = Box.round(beds).grown(3 * ground.cell + float(beds[:, HALF].max()))
        top, bottom, left, right = ground.ends(box)
        tolls = self._toll[top:bottom, left:right]
        is_beside = np.zeros(tolls.shape, bool)
        mark(beds, ground.east[left:right], ground.south[top:bottom], is_beside, True)
        tolls += is_beside * np.float32(ROADSIDE)

    def confine(self, allowed: np.ndarray) -> None:
        self._toll[~allowed] = np.inf
        self._coarse_toll[~allowed[::COARSER, ::COARSER]] = np.inf

    def way(self, errand: Errand, grade: float, effort: Effort) -> Way | None:
        route = self.route(errand, grade, effort.coarse)
        return route and self.along(route, errand, grade, effort)

    def route(self, errand: Errand, grade: float, pace: Pace) -> Route | None:
        top, bottom, left, right = self.coarse.ends(errand.box.grown(self.coarse.cell))
        part = slice(top, bottom + 1), slice(left, right + 1)
        toll: Array = self._coarse_toll[part]
        cells, start, end, cost = _searched(self.coarse, part, toll, errand, grade, pace)
        if not len(cells):
            return None
        along = chainage(cells) * self.coarse.cell
        if along[-1] + errand.starts[start, 3] + errand.ends[end, 3] > errand.longest:
            return None
        heights = self.coarse.values[part][*cells.T].astype(np.float64)
        return Route(cells, part, along, heights, cost)

    def along(self, route: Route, errand: Errand, grade: float, effort: Effort) -> Way | None:
        radius = max(effort.corridor, round(NARROWEST / self.coarse.cell))
        part, toll = self._corridor(route.cells, route.part, radius)
        east, south = self.ground.east[part[1]], self.ground.south[part[0]]
        cells, start, end, cost = _searched(self.ground, part, toll, errand, grade, effort.fine)
        if not len(cells):
            return None
        between = np.column_stack((east[cells[1:-1, 1]], south[cells[1:-1, 0]]))
        points = np.vstack((errand.starts[start, :2], between, errand.ends[end, :2]))
        return Way(points, start, end, cost)

    def _corridor(self, way: Cells, within: Part, radius: int) -> tuple[Part, Array]:
        """The fine grid's tolls near a way through a part of the coarse one, and else infinity."""
        first = np.array([each.start for each in within])
        corner = np.maximum(way.min(axis=0) - radius, 0)
        beyond = np.minimum(way.max(axis=0) + radius + 1, self._coarse_toll[within].shape)
        rows, columns = map(slice, (first + corner) * COARSER, (first + beyond) * COARSER)
        toll = np.full(self._toll[rows, columns].shape, np.inf, np.float32)
        _open_along(way - corner, radius, self._toll, rows.start, columns.start, toll)
        return (rows, columns), toll

    def _broad_toll(self, site: Site) -> Floats:
        level, top, left, *_ = window = self.survey.window
        rows, columns = self.coarse.values.shape
        window = window._replace(
            level=level - 2, top=top // COARSER, left=left // COARSER, rows=rows, columns=columns
        )
        soft = smoothstep(site.noise("going", window, 2) * 3 - 1)
        heights = self.coarse.values
        lowest, highest = -dilated(-heights, 5), dilated(heights, 5)
        raised = (heights - lowest) / (highest - lowest + np.float32(self.coarse.cell * 0.1))
        toll: Floats = soft * np.float32(WANDER) + softened(raised) * np.float32(UPLAND)
        return toll


@kernel
def _coarsened(values: Floats) -> Floats:
    """A 1-2-1 blur both ways, at the points of the coarse grid."""
    (rows, columns), quarter = values.shape, np.float32(0.25)
    coarse = np.empty((-(-rows // COARSER), -(-columns // COARSER)), np.float32)
    row = np.empty(columns + 2, np.float32)
    for i in range(len(coarse)):
        y = i * COARSER
        north, own, south = values[max(y - 1, 0)], values[y], values[min(y + 1, rows - 1)]
        for x in range(columns):
            row[x + 1] = (north[x] + south[x] + (own[x] + own[x])) * quarter
        row[0], row[-1] = row[1], row[-2]
        for j in range(coarse.shape[1]):
            x = j * COARSER
            coarse[i, j] = (row[x] + row[x + 2] + (row[x + 1] + row[x + 1])) * quarter
    return coarse


@kernel
def _tolls(steepness: Floats, is_shore: Mask, is_wet: Mask, is_sea: Mask) -> Floats:
    tolls = np.empty_like(steepness)
    for i in range(tolls.shape[0]):
        for j in range(tolls.shape[1]):
            water = is_shore[i, j] * SHORE + is_wet[i, j] * LAKE + is_sea[i, j] * (SEA - LAKE)
            tolls[i, j] = 1 + SIDE_SLOPE * steepness[i, j] * steepness[i, j] + water
    return tolls


def _river_tolls(channels: Array, ground: Patch) -> Floats:
    """That of the widest river that passes each point."""
    table = channels.copy()
    table[:, REACH] = ground.cell * 0.55 + 3
    tolls = (RIVER + RIVER_PER_METRE * 2 * table[:, HALF]).astype(np.float32)
    return greatest(table, tolls, ground.east, ground.south)


@kernel
def _open_along(way: Cells, radius: int, tolls: Floats, top: int, left: int, part: Floats) -> None:
    """Copy the tolls within `radius` of a coarse way into a part of the fine grid."""
    rows, columns = part.shape
    before, after = radius * COARSER, (radius + 1) * COARSER
    for at in range(len(way)):
        y, x = way[at, 0] * COARSER, way[at, 1] * COARSER
        for i in range(max(y - before, 0), min(y + after, rows)):
            for j in range(max(x - before, 0), min(x + after, columns)):
                part[i, j] = tolls[top + i, left + j]


def _searched(
    ground: Patch, part: Part, toll: Floats, errand: Errand, grade: float, pace: Pace
) -> tuple[Cells, int, int, float]:
    """The cells of the way through a part of a grid, the start and end that it takes, its cost."""
    starts, ends, aim, *_ = errand
    west, north = float(ground.east[part[1].start]), float(ground.south[part[0].start])
    own = Patch(west, north, ground.cell, ground.values[part].copy())
    (start_costs, start_at), (end_costs, end_at) = (
        _entered(np.ascontiguousarray(places), *own) for places in (starts, ends)
    )
    if pace.haste:
        per_cell = pace.haste * ground.cell
        guesses, lag = hasty_guesses(end_costs, per_cell), pace.lag * per_cell
    else:
        guesses, lag = straight_guesses(own.east - aim[0], own.south - aim[1]), np.inf
    way, total = cheapest_way(
        own.values,
        toll,
        start_costs,
        end_costs,
        guesses,
        ground.cell,
        grade,
        pace.longest_step,
        lag,
        pace.hairpin,
    )
    if not len(way):
        return way, -1, -1, total
    return way, int(start_at[*way[0]]), int(end_at[*way[-1]]), total


@kernel
def _entered(
    places: Array, west: float, north: float, cell: float, heights: Floats
) -> tuple[Floats, Cells]:
    """For each point, the cost and the number of its cheapest place, whose height it is given."""
    rows, columns = heights.shape
    costs, chosen = np.full((rows, columns), np.inf, np.float32), np.empty((rows, columns), np.intp)
    for number in range(len(places)):
        x, y = places[number, 0] - west, places[number, 1] - north
        i, j = nearest_point(y, 0.0, cell, rows), nearest_point(x, 0.0, cell, columns)
        miss = np.sqrt((x - j * cell) * (x - j * cell) + (y - i * cell) * (y - i * cell))
        cost = np.float32(places[number, 3] + miss)
        if miss <= cell and cost <= costs[i, j]:
            costs[i, j], chosen[i, j], heights[i, j] = cost, number, places[number, 2]
    return costs, chosen
