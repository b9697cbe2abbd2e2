"""Everything that is built in some part of the world, and what it does to the heights."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.fitting.channels import distinct
from terrain.land.fitting.lines import (
    Array,
    Box,
    Mask,
    chainage,
    joined,
    points_in,
    segments_of,
    shifted,
    touching,
)
from terrain.land.fitting.pads import Pad
from terrain.land.fitting.site import Patch
from terrain.land.fitting.strokes import Strokes, strokes
from terrain.land.fitting.towns import Town
from terrain.recipe.edits.fitting import Road as RoadEdit

SHOULDER = 1.2  # metres of level bed on each side of a road
CUTTING, BANK = 1.1, 0.7  # the slopes of their sides
ROUNDING = 1.5  # metres over which a side steepens from the bed
ABUTMENT = 3.0  # metres beyond a channel over which a road's bank gives way to it
WINDING = 0.8  # makes up for the greater hold of a river that winds
KERB = 3.0  # metres round a pad over which later work gives way to it
LEAST_BANK = 0.3  # metres by which a river's bank stays above its water


@dataclass(frozen=True, eq=False)
class Road:
    line: Array  # the middle of its surface, in equal steps
    width: float
    grade: float  # no part of it is steeper
    bridged: Mask  # for each segment
    reach: Array  # for each segment: metres from the bed to untouched ground
    channels: Array
    edit: RoadEdit | None = None

    @cached_property
    def along(self) -> Array:
        return chainage(self.line)

    @cached_property
    def segments(self) -> Array:
        return segments_of(self.line, self.width / 2 + SHOULDER, self.reach)

    @cached_property
    def box(self) -> Box:
        return Box.round(self.line).grown(self.width / 2 + SHOULDER + float(self.reach.max()))

    def moved(self, east: float, south: float) -> "Road":
        line = self.line + np.array((east, south, 0))
        return replace(self, line=line, channels=shifted(self.channels, east, south))


Work = TypeVar("Work", Pad, Town, Road)


class Works(NamedTuple):
    """Each kind is in the order in which it is built, which no choice of bounds may change."""

    pads: tuple[Pad, ...] = ()
    towns: tuple[Town, ...] = ()
    roads: tuple[Road, ...] = ()

    def near(self, box: Box) -> "Works":
        return Works(_meeting(box, self.pads), _meeting(box, self.towns), _meeting(box, self.roads))

    def moved(self, east: float, south: float) -> "Works":
        return Works(
            tuple(each.moved(east, south) for each in self.pads),
            tuple(each.moved(east, south) for each in self.towns),
            tuple(each.moved(east, south) for each in self.roads),
        )

    def plus(self, later: "Works") -> "Works":
        return Works(self.pads + later.pads, self.towns + later.towns, self.roads + later.roads)

    def lay(self, ground: Patch, east: Array, south: Array) -> Array:
        """The ground with the pads and towns on it: along a line, or on a row by a column."""
        heights = ground.at(east, south)
        if self.pads or self.towns:
            self.level(heights, east, south if south.shape == heights.shape else south[:, 0])
        return heights

    def level(self, heights: Array, east: Array, south: Array) -> Array:
        """Make the towns' ground and the pads, in place. The places are a grid's columns and rows,
        or else a line's vertices. Returns how firmly a pad holds each height."""
        for town, part, *places in _parts(self.towns, heights, east, south):
            heights[part] += (town.target.at(*places) - heights[part]) * town.weight.at(*places)
        held, freedom = np.zeros(heights.shape), np.ones(heights.shape if self.pads else 0)
        for pad, part, *places in _parts(self.pads, heights, east, south):
            outside = np.maximum(pad.outside(*places), 0)
            own = smoothstep(1 - outside / KERB)
            away = pad.down_the_skirt(outside, *places)
            # Between two pads the later one's slope shrinks, so as to leave the earlier one level.
            free = freedom[part]
            share = np.maximum(own, free / (free + away * (1 - free) + 1e-12) + (free == 1))
            heights[part] += (pad.height - heights[part]) * (
                smoothstep(1 - away) * smoothstep(share)
            )
            held[part], freedom[part] = np.maximum(held[part], own), np.minimum(free, away)
        return held

    def build(self, heights: Floats, east: Array, south: Array) -> None:
        """Change a grid's heights, in place."""
        box = Box(east[0], south[0], east[-1], south[-1])
        works = self.near(box)
        if not any(works):
            return
        built = heights.astype(np.float64)
        held = works.level(built, east, south)
        rivers = _rivers_of((*works.pads, *works.towns, *works.roads), box, east, south)
        filled = held  # a pad may fill the sea's shallows, but no river
        if works.pads:
            filled, through = held.copy(), _rivers_of(works.pads, box, east, south)
            filled[through.samples] *= _up_the_bank(through)
        bare = heights[rivers.samples]
        lowest = np.minimum(bare, rivers.height + LEAST_BANK)

        def open_rivers(before: Array, share: Array) -> None:
            changed = built[rivers.samples]
            kept = np.clip(changed, np.minimum(lowest, before), before)
            share = np.maximum(share, filled[rivers.samples])
            built[rivers.samples] = kept + (changed - kept) * share

        open_rivers(bare, _up_the_bank(rivers))
        levelled = built[rivers.samples]
        for is_bridge in (True, False):
            beds = (road.segments[road.bridged == is_bridge] for road in works.roads)
            _cut_and_fill(built, held, joined(beds), east, south, fill=not is_bridge)
        open_rivers(levelled, smoothstep(rivers.clearance / ABUTMENT))
        heights[:] = built


def _rivers_of(works: Iterable[Pad | Town | Road], box: Box, east: Array, south: Array) -> Strokes:
    segments = distinct(touching(joined(each.channels for each in works), box))
    return strokes(segments, east, south, rounded=True)


def _up_the_bank(rivers: Strokes) -> Array:
    """From 0 in a channel, to 1 where levelled ground no longer gives way to it."""
    return smoothstep(1 - rivers.hold * WINDING) * smoothstep(rivers.clearance / ABUTMENT)


def _cut_and_fill(
    heights: Array, held: Array, beds: Array, east: Array, south: Array, *, fill: bool
) -> None:
    samples, clearance, bed, hold = strokes(beds, east, south)
    away, rise = np.maximum(clearance, 0), heights[samples] - bed
    room = away * away / (away + ROUNDING) * np.where(rise > 0, CUTTING, BANK)
    # A rounded minimum of the two, so that a bank meets the land without a crease.
    ratio = np.abs(rise) / (room + 1e-9)
    ratio *= ratio
    change = rise / np.sqrt(np.sqrt(1 + ratio * ratio)) - rise
    if not fill:
        change = np.minimum(change, 0)
    heights[samples] += change * smoothstep(hold * 1.6) * (1 - held[samples])


def _meeting(box: Box, works: tuple[Work, ...]) -> tuple[Work, ...]:
    return tuple([each for each in works if box.meets(each.box)])


def _parts(
    works: tuple[Work, ...], heights: Array, east: Array, south: Array
) -> Iterator[tuple[Work, Array | tuple[slice, slice], Array, Array]]:
    """Each work whose box holds some of the heights, an index of those, and their places."""
    for work in works:
        box = work.box
        if heights.ndim == 1:
            if len(inside := points_in(box, east, south)):
                yield work, inside, east[inside], south[inside]
            continue
        left, right = east.searchsorted((box.west, box.east))
        top, bottom = south.searchsorted((box.north, box.south))
        if left < right and top < bottom:
            rows, columns = slice(top, bottom), slice(left, right)
            yield work, (rows, columns), east[columns], south[rows, None]
