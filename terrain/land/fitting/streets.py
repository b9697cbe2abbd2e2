"""A town's streets and plots. They grow from the roads that enter it, and change no height."""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain.compiled import kernel
from terrain.land.fitting.channels import RIVERSIDE
from terrain.land.fitting.earthworks import BANK, Works
from terrain.land.fitting.lines import (
    HALF,
    REACH,
    Array,
    Box,
    Mask,
    at_chainage,
    chainage,
    distances,
    headings,
    joined,
    nearest,
    norm,
    runs_of,
    segments_of,
    shifted,
    to_the_right,
    touching,
    widened,
)
from terrain.land.fitting.site import Patch, Site
from terrain.land.fitting.strokes import mark
from terrain.land.fitting.towns import Town

# Lengths are metres.
CELL = 1.25  # of the grid on which land is claimed
COARSER = 4  # such cells in one of the grid that says where there is room
STREET_WIDTH, STEP = 4.0, 5.0
BLOCK = 46.0, 92.0  # between the turnings off a main street, and off those; up to a third more
SHORTEST_STREET, LONGEST_STREET = 30.0, 190.0
CROWDED, MEETING = 27.0, 48.0  # a street that comes this near another must meet it within this
LONGEST_BRIDGE, LANDING = 45.0, 6  # of a street; and the steps of dry street that it must lead to
CURL = 0.006  # radians for each metre, at most
MARKET = 0.06, 7.0, 19.0  # its radius beside the town's, at least and at most
FRONTAGE, DEPTH = (8.0, 17.0), (13.0, 21.0)  # of a plot in the middle of a town, and at its edge
VERGE, PACE = 1.5 * CELL + 0.3, 1.6  # from a street to its plots; between the places tried for one
DEEPEST_SETBACK = 0.45  # of the land that a house leaves free
THINNING = 0.5  # the share of the plots at the very edge that stay empty
BANK_FOOT = 4.0  # that stay free beyond a road's bank or cutting
UNEVEN = 0.7  # a road this far above or below a town's ground has no plots or turnings
# The columns of a table of plots. A plot faces its street.
X, Y, Z, FACING_X, FACING_Y, WIDTH, LENGTH, HOUSE_WIDTH, HOUSE_LENGTH, STOREYS, LUCK = range(11)
COLUMNS, FACING = 11, slice(FACING_X, FACING_Y + 1)
Chance = Callable[[int], Array]


class Layout(NamedTuple):
    market: float  # the radius of the open place in the middle
    streets: tuple[Array, ...]
    bridges: tuple[Array, ...]  # the parts of streets that span a river
    paving: Array  # the segments of the market and the streets
    plots: Array

    def moved(self, east: float, south: float) -> "Layout":
        shift, plots = np.array((east, south, 0)), self.plots.copy()
        plots[:, :3] += shift
        streets = tuple(each + shift for each in self.streets)
        bridges = tuple(each + shift for each in self.bridges)
        return Layout(self.market, streets, bridges, shifted(self.paving, east, south), plots)


def setbacks(plots: Array) -> Array:
    """From the front of each plot to its house."""
    spare: Array = plots[:, LENGTH] - plots[:, HOUSE_LENGTH]
    return spare * DEEPEST_SETBACK * plots[:, LUCK] * plots[:, LUCK] / plots[:, STOREYS]


def rectangles(plots: Array, *, houses: bool) -> tuple[Array, Array]:
    """The middle of each plot or of its house, and its width and length."""
    if not houses:
        return plots[:, :2], plots[:, [WIDTH, LENGTH]]
    forward = (plots[:, LENGTH] - plots[:, HOUSE_LENGTH]) / 2 - setbacks(plots)
    return plots[:, :2] + plots[:, FACING] * forward[:, None], plots[:, [HOUSE_WIDTH, HOUSE_LENGTH]]


def corners(plots: Array) -> Array:
    """[plot, corner, east or south]. The first two are on the street."""
    across = to_the_right(plots[:, FACING]) * plots[:, WIDTH, None] / 2
    along = plots[:, FACING] * plots[:, LENGTH, None] / 2
    turns = ((1, 1), (1, -1), (-1, -1), (-1, 1))
    return np.stack([plots[:, :2] + along * a + across * b for a, b in turns], axis=1)


def lay_out(site: Site, town: Town, works: Works) -> Layout:
    """`works` are those that meet the town's box."""
    chance, radius = site.chance("streets", town.seat[:2]), town.seat.radius
    market = min(max(MARKET[0] * radius, MARKET[1]), MARKET[2])

    def raised(places: Array) -> Array:
        east, south = places[:, 0], places[:, 1]
        return np.column_stack((east, south, works.lay(town.target, east, south)))

    passable = _room(town, works)
    free = passable._replace(values=passable.values.copy())
    _claim(free, town.channels, RIVERSIDE - 1)
    beds, fronts = [], []
    for road in works.roads:
        beds.append(touching(segments_of(road.line, road.width / 2), town.box))
        inside = np.flatnonzero(town.box.holds(road.line[:, 0], road.line[:, 1]))
        misfit = np.zeros(len(road.line))
        misfit[inside] = np.abs(raised(road.line[inside])[:, 2] - road.line[inside, 2])
        is_even = (misfit < UNEVEN) & free.values[free.cells(road.line)]
        fronts += [(road.line[a:b, :2], road.width) for a, b in runs_of(is_even) if b - a > 2]
        banks = road.segments.copy()
        banks[:, HALF] += np.minimum(misfit[1:] / BANK, road.reach)
        banks = touching(banks[~(is_even[1:] & is_even[:-1])], town.box)
        _claim(free, banks, BANK_FOOT)
        _claim(passable, banks, BANK_FOOT)

    streets = _grow(town, free, passable, joined(beds), [line for line, _ in fronts], chance)
    paving = joined((segments_of(np.array([town.middle] * 2), market), *map(_bed, streets)))
    _claim(free, joined((*beds, paving)), CELL * 0.75)
    ring = _ring(town.middle[:2], market + 1)
    fronts = [(ring, 0.0), *fronts, *((street, STREET_WIDTH) for street in streets)]
    plots = np.concatenate([_frontage(town, *front, chance) for front in fronts])
    plots = plots[_take(free.values, free.west, free.north, plots)]
    out = np.minimum(distances(plots, town.middle) / radius, 1.2)
    plots = plots[chance(len(plots)) > THINNING * out * out * out]
    plots[:, :3] = raised(plots)
    lines = tuple(map(raised, streets))
    bridges = tuple(
        line[start:stop]
        for line in (lines if len(town.channels) else ())
        for start, stop in runs_of(
            widened(nearest(line, town.channels, RIVERSIDE / 2).clearance < np.inf)
        )
    )
    return Layout(market, lines, bridges, paving, plots)


def _room(town: Town, works: Works) -> Patch:
    """True where a street or a plot may lie, were there no river."""
    box = Box(*town.middle[:2], *town.middle[:2]).grown(town.seat.radius * 1.32)
    count = math.ceil(box.span / CELL / COARSER)
    middles = (np.arange(count) * COARSER + (COARSER - 1) / 2) * CELL
    east, south = box.west + middles, box.north + middles[:, None]
    room = town.room.at(east, south) > 0.5
    for pad in works.pads:
        outside = pad.outside(east, south)
        is_under = pad.outside(*town.middle[:2, None])[0] < 0
        # A town may stand on a pad, but not on the slope round one.
        room &= ((outside < -CELL * COARSER / 2) & is_under) | (outside > pad.blend / 2)
    for other in works.towns:
        if other is not town:
            rival = norm(east - other.middle[0], south - other.middle[1]) / other.seat.radius
            own = norm(east - town.middle[0], south - town.middle[1]) / town.seat.radius
            is_later = works.towns.index(other) > works.towns.index(town)
            room &= (rival > own + 0.1) & ~(is_later & (other.weight.at(east, south) > 0.02))
    room[[0, -1]] = room[:, [0, -1]] = False
    return Patch(box.west, box.north, CELL, room.repeat(COARSER, 0).repeat(COARSER, 1))


def _claim(free: Patch, segments: Array, margin: float) -> None:
    table = segments.copy()
    table[:, REACH] = margin
    mark(table, free.east, free.south, free.values, False)


def _bed(street: Array) -> Array:
    return segments_of(np.column_stack((street, np.zeros(len(street)))), STREET_WIDTH / 2)


def _ring(middle: Array, radius: float) -> Array:
    side = np.arange(-4, 4) / 4
    ones = np.ones(8)
    square = np.column_stack(
        (np.r_[side, ones, -side, -ones, -1], np.r_[-ones, side, ones, -side, -1])
    )
    ring: Array = middle + square / norm(*square.T)[:, None] * radius
    return ring


def _grow(
    town: Town, free: Patch, passable: Patch, beds: Array, roads: list[Array], chance: Chance
) -> list[Array]:
    """Streets leave the middle where no road does, and then turn off every road and street."""
    middle, streets = town.middle[:2], list[Array]()
    first = chance(2) - 0.5
    if roads:
        road = min(roads, key=lambda line: distances(line, middle).min())
        first = headings(road)[distances(road, middle).argmin()]
    first = first / (norm(*first) + 1e-9)
    ways = [first, -first]
    if town.seat.radius > 1.8 * BLOCK[0]:
        ways += [to_the_right(first), -to_the_right(first)]
    pending = deque((middle, way, 2 * town.seat.radius, 0) for way in ways)

    def add_turnings(line: Array, order: int) -> None:
        along, block = chainage(line), BLOCK[order % 2]
        if distances(line[0], middle) > distances(line[-1], middle):
            line, along = line[::-1], along[-1] - along[::-1]
        luck = chance(int(along[-1] / block) + 1)
        marks = np.cumsum(block * (1 + luck / 3)) - (order > 0) * block / 4
        marks = marks[marks < along[-1] + block / 3].clip(0, along[-1])
        both = at_chainage(np.hstack((line, to_the_right(headings(line)))), along, marks)
        for row, share in zip(both, luck, strict=False):
            if distances(row, middle) < town.seat.radius - SHORTEST_STREET / 2:
                length = LONGEST_STREET * (0.55 + 0.45 * share)
                pending.extend((row[:2], row[2:] * side, length, order + 1) for side in (1, -1))

    for road in roads:
        add_turnings(road, 0)
    curls = chance(4096)
    while pending:
        start, way, length, order = pending.popleft()
        curl = (curls[len(streets) % len(curls)] * 2 - 1) * CURL * min(1, LONGEST_STREET / length)
        street = _street(free, passable if order < 2 else free, beds, start, way, length, curl)
        if street is not None:
            streets.append(street)
            beds = joined((beds, _bed(street)))
            add_turnings(street, order)
    return streets


def _street(
    free: Patch, passable: Patch, beds: Array, start: Array, way: Array, length: float, curl: float
) -> Array | None:
    """It ends where the room does, or at the next street."""
    along = np.arange(int(length / STEP) + 1) * STEP
    turned = way + to_the_right(way) * (along * curl)[:, None]
    steps = turned / norm(*turned.T)[:, None] * STEP
    line: Array = start + np.cumsum(steps, axis=0) - steps[0]
    cells = free.cells(line)
    is_free = free.values[cells]
    for first, stop in runs_of(~is_free):
        has_landing = first > 0 and is_free[stop : stop + LANDING].sum() == LANDING
        is_short = (stop - first) * STEP <= LONGEST_BRIDGE
        is_free[first:stop] = has_landing and is_short and passable.values[cells][first:stop].all()
    line = line[: len(line) if is_free.all() else int(is_free.argmin())]
    if len(line) * STEP <= SHORTEST_STREET:
        return None
    clearance, place = nearest(line, beds, CROWDED)
    along = along[: len(line)]
    crowded = np.flatnonzero(
        clearance < np.minimum(0.7 * along - beds[:, HALF].max(initial=0), CROWDED)
    )
    if len(crowded):
        first = int(crowded[0])
        met = np.flatnonzero(clearance[first : first + int(MEETING / STEP)] < STEP / 2)
        line = line[:first]
        if len(met):
            whole = start + np.cumsum(steps, axis=0) - steps[0]
            line = np.vstack((whole[: first + met[0]], place[first + met[0], :2]))
    on_land = np.flatnonzero(free.values[free.cells(line)])
    line = line[: on_land.max(initial=-1) + 1]
    return line if (len(line) - 1) * STEP >= SHORTEST_STREET else None


def _frontage(town: Town, line: Array, width: float, chance: Chance) -> Array:
    """Every plot that might lie beside a line: narrow in the middle, and broad at the edge."""
    along, radius = chainage(line), town.seat.radius
    urban = min(radius / 220, 1)
    rural = 1 - urban * (1 - np.minimum(distances(line, town.middle) / radius, 1))
    frontage = FRONTAGE[0] + (FRONTAGE[1] - FRONTAGE[0]) * rural * rural * (0.55 + 0.45 * urban)
    marks = np.arange(int(along[-1] / PACE) + 1) * PACE
    rows = at_chainage(np.column_stack((line, headings(line), rural, frontage)), along, marks)
    rows, sides = np.vstack((rows, rows)), np.repeat((1.0, -1.0), len(rows))
    deep, wide, long, tall, luck = chance(5 * len(rows)).reshape(5, -1)
    rural, outward = rows[:, 4], to_the_right(rows[:, 2:4]) * sides[:, None]
    outward /= np.maximum(norm(*outward.T), 1e-9)[:, None]

    plots = np.zeros((len(rows), COLUMNS))
    plots[:, WIDTH] = rows[:, 5]
    plots[:, LENGTH] = (DEPTH[0] + (DEPTH[1] - DEPTH[0]) * rural) * (0.8 + 0.2 * deep)
    plots[:, :2] = rows[:, :2] + outward * (width / 2 + VERGE + plots[:, LENGTH] / 2)[:, None]
    plots[:, FACING] = -outward
    plots[:, HOUSE_WIDTH] = np.minimum(rows[:, 5], 7.5 + 5 * wide)
    plots[:, HOUSE_LENGTH] = 5.5 + 2 * long + 5 * (1 - rural)
    plots[:, STOREYS] = 1 + np.floor(2.4 * (1 - rural) + 0.9 * tall + 0.25).clip(0, 2)
    plots[:, LUCK] = luck
    return plots


@kernel
def _take(free: Mask, west: float, north: float, plots: Array) -> Mask:
    """Each plot in turn claims its land if all of it is free. One that cannot tries a shallower."""
    taken, pad = np.zeros(len(plots), np.bool_), CELL * 0.71
    for number in range(len(plots)):
        plot = plots[number]
        for _ in range(2):
            x, y = (plot[X] - west) / CELL, (plot[Y] - north) / CELL
            across, along = (plot[WIDTH] / 2 + pad) / CELL, (plot[LENGTH] / 2 + pad) / CELL
            far = across + along
            top, bottom, left, right = (
                int(y - far),
                int(y + far) + 1,
                int(x - far),
                int(x + far) + 1,
            )
            is_free = min(top, left) >= 0 and bottom < free.shape[0] and right < free.shape[1]
            is_free = is_free and free[int(y), int(x)]
            for is_claiming in (False, True):
                for i in range(top, bottom + 1):
                    if not is_free:
                        break
                    for j in range(left, right + 1):
                        ahead = (j - x) * plot[FACING_X] + (i - y) * plot[FACING_Y]
                        aside = (i - y) * plot[FACING_X] - (j - x) * plot[FACING_Y]
                        if abs(ahead) <= along and abs(aside) <= across:
                            if is_claiming:
                                free[i, j] = False
                            elif not free[i, j]:
                                is_free = False
            if is_free:
                taken[number] = True
                break
            shorter = plot[LENGTH] - plot[HOUSE_LENGTH] - 1
            plot[X] += plot[FACING_X] * shorter / 2
            plot[Y] += plot[FACING_Y] * shorter / 2
            plot[LENGTH] -= shorter
    return taken
