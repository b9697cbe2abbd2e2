"""A town's market, streets and plots. They change no height. Lengths are metres."""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from terrain.land.fitting.channels import RIVERSIDE
from terrain.land.fitting.earthworks import BANK, Works
from terrain.land.fitting.lines import (
    HALF,
    REACH,
    Array,
    Box,
    distances,
    joined,
    nearest,
    norm,
    points_in,
    runs_of,
    segments_of,
    shifted,
    touching,
    widened,
)
from terrain.land.fitting.plots import CELL, claim_frontage
from terrain.land.fitting.site import Patch, Site
from terrain.land.fitting.streets import STREET_WIDTH, bed_of, grow_streets
from terrain.land.fitting.strokes import mark
from terrain.land.fitting.towns import Town

COARSER = 4  # cells in one of the grid that says where there is room
MARKET = 0.06, 7.0, 19.0  # its radius beside the town's, at least and at most
THINNING = 0.5  # the share of the plots at the very edge that stay empty
BANK_FOOT = 4.0  # that stay free beyond a road's bank or cutting
UNEVEN = 0.7  # a road this far above or below a town's ground has no plots or turnings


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


def lay_out(site: Site, town: Town, works: Works) -> Layout:
    """`works` are those that meet the town's box."""
    draw, radius = site.chance("streets", town.seat[:2]), town.seat.radius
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
        inside = points_in(town.box, road.line[:, 0], road.line[:, 1])
        misfit = np.zeros(len(road.line))
        misfit[inside] = np.abs(raised(road.line[inside])[:, 2] - road.line[inside, 2])
        is_even = (misfit < UNEVEN) & free.values[free.cells(road.line)]
        fronts += [(road.line[a:b, :2], road.width) for a, b in runs_of(is_even) if b - a > 2]
        banks = road.segments.copy()
        banks[:, HALF] += np.minimum(misfit[1:] / BANK, road.reach)
        banks = touching(banks[~(is_even[1:] & is_even[:-1])], town.box)
        _claim(free, banks, BANK_FOOT)
        _claim(passable, banks, BANK_FOOT)

    streets = grow_streets(town, free, passable, joined(beds), [line for line, _ in fronts], draw)
    paving = joined((segments_of(np.array([town.middle] * 2), market), *map(bed_of, streets)))
    _claim(free, joined((*beds, paving)), CELL * 0.75)
    ring = _ring(town.middle[:2], market + 1)
    fronts = [(ring, 0.0), *fronts, *((street, STREET_WIDTH) for street in streets)]
    plots = np.concatenate([claim_frontage(town, free, *front, draw) for front in fronts])
    out = np.minimum(distances(plots, town.middle) / radius, 1.2)
    plots = plots[draw(len(plots)) > THINNING * out * out * out]
    plots[:, :3] = raised(plots)
    vertices = raised(np.concatenate((np.empty((0, 2)), *streets)))
    is_over_river = nearest(vertices, town.channels, RIVERSIDE / 2).clearance < np.inf
    spans = list(pairwise(accumulate(map(len, streets), initial=0)))
    lines = tuple(vertices[first:last] for first, last in spans)
    bridges = tuple(
        vertices[first + start : first + stop]
        for first, last in spans
        if is_over_river[first:last].any()
        for start, stop in runs_of(widened(is_over_river[first:last]))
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


def _ring(middle: Array, radius: float) -> Array:
    side, ones = np.arange(-4, 4) / 4, np.ones(8)
    east = np.concatenate((side, ones, -side, -ones))
    square = np.column_stack((east, np.roll(east, 8)))[[*range(32), 0]]
    ring: Array = middle + square / norm(*square.T)[:, None] * radius
    return ring
