"""Roads across the borders between squares.

Each square plans its own roads, and keeps them out of a strip along its borders. What crosses a
strip depends on that border alone, so two squares meet without either planning the other.
"""

import math

import numpy as np

from terrain.land.fitting.earthworks import Road, Works
from terrain.land.fitting.going import first_effort
from terrain.land.fitting.lines import Box, nearest, runs_of
from terrain.land.fitting.network import GRADE, WIDTHS
from terrain.land.fitting.roads import farthest_reach, through
from terrain.land.fitting.site import COARSER, Site, Survey, on_coarse_points
from terrain.land.fitting.stencils import slopes, softened

Ends = tuple[float, ...]  # east and south, twice
CLEAR = 1 / 80  # of a square's side; nothing but a crossing changes the heights this near a border
CORNER = 3.2  # strips from a corner to the nearest crossing, whose corridor is 1.5 to each side
APART = 2.4  # spacings of the towns between two crossings
WIDTH = WIDTHS["town"]
LAKE = 50.0  # the slope that is as bad as a lake
CLIMB = 0.2  # the slope that is as bad as crossing at the height of the highest peak


def strip(site: Site) -> float:
    """Metres on each side of a border."""
    cell = site.cell(site.level)
    return site.square.span * CLEAR + farthest_reach(cell) + 2 * cell + WIDTH


def rim(site: Site) -> int:
    """Points of a survey on each side of a border that its crossings read."""
    points = math.ceil((strip(site) + _bank_width(site)) / site.cell(site.level)) + 1
    return points + -points % COARSER


def border_reach(site: Site, square: Box, is_west: bool) -> Box:
    """What the roads across a square's west or north border may change."""
    across, along = 2 * strip(site) + _overshoot(site), site.square.span * CLEAR
    west, north, east, south = square
    if is_west:
        return Box(west - across, north + along, west + across, south - along)
    return Box(west + along, north - across, east - along, north + across)


def crossings(site: Site, square: Box, is_west: bool, towns: int) -> tuple[Ends, ...]:
    """The two ends of each road across a square's west or north border."""
    depth, (west, north, east, south) = strip(site), square
    window = site.window(site.level, _line(square, is_west).grown(depth))
    _, ground, water, channels = site.once(_survey, square, is_west).part(window)
    cost = softened(slopes(ground.values, ground.cell)) + ground.values * np.float32(
        CLIMB / max(site.surface.highest, 1)
    )
    cost = np.where(ground.values > water, cost, np.where(ground.values > 0, LAKE, np.inf))
    along, first, last = (ground.south, north, south) if is_west else (ground.east, west, east)
    across = (cost if is_west else cost.T).astype(np.float64)
    cost = np.cumsum(across, axis=1)[:, -1] + np.where(across[:, [0, -1]] < LAKE, 0, np.inf).max(1)

    ends = np.empty((len(along), 2, 2))
    ends[:, :, int(is_west)] = along[:, None]
    ends[:, :, 1 - is_west] = (west if is_west else north) + np.array((-depth, depth))
    for side in range(2):
        cost += np.isfinite(nearest(ends[:, side], channels.segments, 25).clearance) * 1e3

    is_land = (across < np.inf).all(axis=1)
    is_open = is_land & (along > first + CORNER * depth) & (along < last - CORNER * depth)
    apart = max(APART * square.span / math.sqrt(towns), 10 * depth)
    chosen = []
    for start, stop in runs_of(is_open):
        count = max(1, round((stop - start) * ground.cell / apart))
        for part in np.array_split(np.arange(start, stop), count):
            middle = part[len(part) // 5 : len(part) - len(part) // 5]
            best = int(middle[cost[middle].argmin()])
            if cost[best] < np.inf and len(part) * ground.cell > 2 * depth:
                chosen.append(best)
    return tuple(map(tuple, ends[chosen].reshape(-1, 4).tolist()))


def crossing_reach(site: Site, ends: Ends) -> Box:
    return _banks(site, ends).grown(_overshoot(site))


def plan_crossing(site: Site, square: Box, is_west: bool, ends: Ends, works: Works) -> Road | None:
    window = on_coarse_points(site.window(site.level, _banks(site, ends)))
    survey = site.once(_survey, square, is_west).part(window)
    path, box = np.reshape(ends, (2, 2)), _corridor(site, ends)
    draft = through(site, survey, works, path, WIDTH, GRADE, box, first_effort(site))
    return draft.road if draft is not None and draft.is_sound else None


def _line(square: Box, is_west: bool) -> Box:
    west, north, east, south = square
    return Box(west, north, west, south) if is_west else Box(west, north, east, north)


def _survey(site: Site, square: Box, is_west: bool) -> Survey:
    """Only as far as a crossing's banks, since the next square may not be wanted at all."""
    line = on_coarse_points(site.window(site.level, _line(square, is_west)))
    return site.survey(line.grown(rim(site)))


def _bank_width(site: Site) -> float:
    return farthest_reach(site.cell(site.level)) + 2 * WIDTH


def _overshoot(site: Site) -> float:
    """Metres by which a way on the coarse grid may leave its corridor."""
    return 2 * COARSER * site.cell(site.level)


def _banks(site: Site, ends: Ends) -> Box:
    return _corridor(site, ends).grown(_bank_width(site))


def _corridor(site: Site, ends: Ends) -> Box:
    west, north, east, south = ends
    room = 1.5 * strip(site)
    if north == south:
        return Box(west, north - room, east, south + room)
    return Box(west - room, north, east + room, south)
