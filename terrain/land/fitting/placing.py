"""Where people would settle in one square: each place is scored, and the best are taken first."""

import math

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.fitting import towns
from terrain.land.fitting.channels import placed
from terrain.land.fitting.lines import Box, Mask, norm
from terrain.land.fitting.site import Patch, Site, Survey, grid_of
from terrain.land.fitting.stencils import dilated, slopes, softened
from terrain.land.fitting.towns import EARTHWORK, SURE_CORE, Seat, outskirts
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import FLOWING, main_sources
from terrain.land.water.sediments import SHORE, may_hold_playas
from terrain.recipe.edits.fitting import TOWN_RADII

FEWEST_CELLS = 200  # across the square
GENTLE = 0.07  # the slope that halves a place's worth
STEEPEST = 0.45  # no town stands on more
MAIN_RIVER = 0.01  # of the square; a river that drains this is worth 0.7 of the greatest
# What each setting adds to a place's worth, which is about 1 on gentle low ground.
SETTINGS = {"harbour": 1.7, "confluence": 2.0, "ford": 1.1, "lakeside": 1.0}
NOTABLE = 0.35  # a setting that adds less goes unnamed
FERTILE, LUCK = 0.6, 0.5
SPACING, TIGHTER = 0.86, 0.88  # of the side of each town's share of the land; and for a second try
SPARSEST = 0.25  # of a square is counted as land, so that towns do not crowd onto an islet
# The least share of the towns that outrank one of each rank, but for the one capital.
RANKS = {"hamlet": 0.64, "village": 0.3, "town": 0.1, "city": 0.0}
ROOM = 0.27  # the largest radius, beside the spacing
SMALLEST = 45.0  # metres
OFF_PLAYA = 150.0  # metres from one to any town's middle; it is level, but it floods


def choose_seats(
    site: Site, square: Box, inner: Box, count: int, taken: tuple[Seat, ...]
) -> list[Seat]:
    """Up to `count` seats, the greatest first. They lie in `inner`, and clear of those `taken`."""
    cell = max(site.cell(site.level), site.ground.extent / FEWEST_CELLS / 2)
    window, ground, water = _thinned(site.survey_of(square), site.level_for(cell))
    is_dry = ground.values > water
    worth, gains = _worth(site, window, ground, water)

    cells = max(int(np.count_nonzero(worth > 0)), SPARSEST * is_dry.size * (inner != square))
    spacing = SPACING * math.sqrt(max(cells, 1) / (count + len(taken))) * ground.cell
    closest = 2 * outskirts(SMALLEST) + 2 * ground.cell
    while True:
        spacing = max(spacing, closest)
        places = _spaced(ground, worth, inner, spacing, count, taken)
        if len(places) == count or spacing == closest:
            break
        spacing *= TIGHTER
        if inner != square and len(places) and spacing < _least_spacing(square, count):
            break

    largest = max(SMALLEST, ROOM * spacing)
    extent = min(largest, TOWN_RADII["capital"])
    places.sort(key=lambda at: -_room(ground, is_dry, at, extent) * math.sqrt(worth[at]))
    seats = []
    for number, (row, column) in enumerate(places):
        east, south = float(ground.east[column]), float(ground.south[row])
        rank = next(rank for rank, share in RANKS.items() if number >= share * len(places))
        rank = "capital" if number == 0 and len(places) >= 3 else rank
        size = TOWN_RADII[rank] * (0.88 + 0.24 * float(site.chance("size", east, south)(1)[0]))
        # Where towns are close, all shrink, and the greatest most.
        size = SMALLEST + (size - SMALLEST) * min(1, largest / TOWN_RADII["capital"])
        gain, setting = max((float(each[row, column]), name) for name, each in gains.items())
        leeway = max(ground.cell, SURE_CORE)
        seat = Seat(east, south, size, setting if gain > NOTABLE else None, leeway, rank)
        while seat.radius > SMALLEST and not _fits(seat.reach, inner):
            seat = seat._replace(radius=max(SMALLEST, seat.radius * 0.9))
        seats.append(seat)
    return seats


def _thinned(survey: Survey, level: int) -> tuple[Window, Patch, Floats]:
    """The ground and the standing water at the points of a level that is at most two coarser."""
    step, ground = 1 << survey.window.level - level, survey.ground
    heights, water = (each[::step, ::step].copy() for each in (ground.values, survey.water))
    window = Window(level, survey.window.top // step, survey.window.left // step, *heights.shape)
    return window, Patch(ground.west, ground.north, ground.cell * step, heights), water


def _room(ground: Patch, is_dry: Mask, place: tuple[int, int], radius: float) -> int:
    """The points near a place that a town there could build on."""
    cells = max(2, round(radius / ground.cell))
    rows, columns = (slice(max(at - cells, 0), at + cells + 1) for at in place)
    east, south = ground.east, ground.south
    away = norm(east[columns] - east[place[1]], south[rows, None] - south[place[0]])
    rise = np.abs(ground.values[rows, columns] - ground.values[place])
    is_near = away <= cells * ground.cell
    return int(
        np.count_nonzero(
            is_dry[rows, columns] & is_near & (rise < EARTHWORK + towns.STEEPEST * away)
        )
    )


def _least_spacing(square: Box, count: int) -> float:
    return 0.3 * square.span / math.sqrt(count)


def _fits(box: Box, outer: Box) -> bool:
    return bool(outer.holds(box.west, box.north) & outer.holds(box.east, box.south))


def _spaced(
    ground: Patch, worth: Floats, inner: Box, spacing: float, count: int, taken: tuple[Seat, ...]
) -> list[tuple[int, int]]:
    east, south = ground.east, ground.south[:, None]
    border = outskirts(SMALLEST) + max(ground.cell, SURE_CORE)
    left = worth * inner.grown(-max(border, spacing / 5)).holds(east, south)

    def clear(x: float, y: float, radius: float) -> None:
        columns = slice(*np.searchsorted(east, (x - radius, x + radius)))
        rows = slice(*np.searchsorted(south[:, 0], (y - radius, y + radius)))
        left[rows, columns] *= norm(east[columns] - x, south[rows] - y) >= radius

    for seat in taken:
        own = outskirts(seat.radius) + outskirts(max(SMALLEST, ROOM * spacing))
        clear(seat.east, seat.south, max(spacing * (seat.edit is not None), own))
    places: list[tuple[int, int]] = []
    while len(places) < count and left.flat[best := int(left.argmax())] > 0:
        places.append(divmod(best, left.shape[1]))
        clear(east[places[-1][1]], south[places[-1][0], 0], spacing)
    return places


def _worth(
    site: Site, window: Window, ground: Patch, water: Floats
) -> tuple[Floats, dict[str, Floats]]:
    """Each point's worth, which is 0 where no town can stand, and what each setting adds to it."""
    is_dry, is_sea = ground.values > water, ground.values <= 0
    steepness = slopes(np.maximum(ground.values, water), ground.cell)
    tilt = steepness / np.float32(GENTLE)
    gentle = is_dry / (1 + tilt * tilt)
    near = max(1, round(60 / ground.cell))
    roomy = softened(gentle, min(2 * (near + 1) ** 2, 24))
    low = 1 - np.clip(ground.values / np.float32(max(site.surface.highest, 1)), 0, 1)

    land = softened((~is_sea).astype(np.float32)[::2, ::2], 10).repeat(2, 0).repeat(2, 1)
    land = land[: len(is_dry), : is_dry.shape[1]]
    shelter = np.float32(0.35) + smoothstep((land - np.float32(0.4)) * 3) * np.float32(0.65)
    rivers, meetings = _rivers(site, window, ground)
    gains = {
        "harbour": dilated(is_sea * shelter, near),
        "confluence": dilated(meetings, near),
        "ford": dilated(rivers, near),
        "lakeside": dilated(~is_dry & ~is_sea, near) * np.float32(1),
    }
    gains = {name: gain * np.float32(SETTINGS[name]) for name, gain in gains.items()}
    appeal = low * low + np.float32(0.15) + softened(rivers, 6) * np.float32(FERTILE * 3)
    for gain in gains.values():
        appeal += gain
    luck = 1 + site.noise("settling", window, 3) * np.float32(LUCK)
    # Not on a rock in the sea, nor on a cliff.
    is_fit = (
        is_dry
        & (steepness < STEEPEST)
        & (land > 0.25)
        & (softened(is_dry.astype(np.float32)) > 0.6)
    )
    if may_hold_playas(site.ground, site.waters):
        is_playa = (site.waters.sediment(grid_of(window)) > SHORE) & is_dry
        is_fit &= ~dilated(is_playa, math.ceil(OFF_PLAYA / ground.cell))
    return appeal * np.sqrt(gentle * roomy) * luck * is_fit, gains


def _rivers(site: Site, window: Window, ground: Patch) -> tuple[Floats, Floats]:
    """How great a river passes each point, and how great a tributary joins one there; 0 to 1."""
    rivers, meetings = np.zeros((2, *ground.values.shape), np.float32)
    if not site.has_rivers:
        return rivers, meetings
    reaches = site.rivers(window)
    places, nodes = placed(reaches, grid_of(window))
    greatness = np.sqrt(reaches.share / (reaches.share + np.float32(MAIN_RIVER)))
    greatness *= reaches.mouth == FLOWING
    is_tributary = main_sources(reaches.receiver, reaches.share)[reaches.receiver] != np.arange(
        len(greatness)
    )
    is_tributary &= reaches.mouth[reaches.receiver] == FLOWING
    inside = Box(ground.west, ground.north, ground.east[-1], ground.south[-1]).holds(*places.T)
    cells, nodes = ground.cells(places[inside]), nodes[inside]
    np.maximum.at(rivers, cells, greatness[nodes])
    np.maximum.at(meetings, cells, (greatness * is_tributary)[nodes])
    return rivers, meetings
