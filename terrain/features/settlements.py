"""Towns with their streets and plots, roads with their bridges, and pads."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from terrain.features.feature import Feature
from terrain.features.names.namer import Namer
from terrain.features.squares import HOME, Square, once_for, stretch
from terrain.land.fitting import plots as lots
from terrain.land.fitting.earthworks import Road, Works
from terrain.land.fitting.layout import Layout
from terrain.land.fitting.lines import Array, Box, Mask, chainage, runs_of
from terrain.land.fitting.pads import outline_of
from terrain.land.fitting.streets import STREET_WIDTH
from terrain.land.fitting.towns import Town
from terrain.region import Bounds, Region

PEOPLE_PER_STOREY = 4


def towns(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """A town on the east or south edge belongs to the next tile."""
    works, box, scale = _within(region, bounds)
    for town in works.towns:
        if box.holds(*town.middle[:2]):
            layout, seat = _layout(region, town), town.seat
            properties = {
                "name": town_name(region, town),
                "rank": seat.rank,
                "setting": seat.setting,
                "radius": seat.radius,
                "market": layout.market,
                "population": PEOPLE_PER_STOREY * int(layout.plots[:, lots.STOREYS].sum()),
            }
            yield Feature("town", "Point", [town.middle[None] * scale], properties)


def roads(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """The middle of the surface, which over a bridge is the deck."""
    works, box, scale = _within(region, bounds)
    for road in works.roads:
        for start, stop in runs_of(_segments_in(road.line, box.grown(road.width))):
            properties = _named(road) | {"width": road.width, "grade": road.grade}
            yield Feature("road", "LineString", [road.line[start : stop + 1] * scale], properties)


def bridges(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """The whole deck of each, from bank to bank."""
    works, box, scale = _within(region, bounds)
    decks = [
        (road.line[start : stop + 1], road.width)
        for road in works.roads
        for start, stop in runs_of(road.bridged)
    ]
    for town in works.towns:
        decks += [(deck, STREET_WIDTH) for deck in _layout(region, town).bridges]
    for deck, width in decks:
        if _segments_in(deck, box).any():
            properties = {"width": width, "length": float(chainage(deck)[-1])}
            yield Feature("bridge", "LineString", [deck * scale], properties)


def streets(region: Region, bounds: Bounds) -> Iterator[Feature]:
    works, box, scale = _within(region, bounds)
    for town in works.towns:
        properties = {"town": town_name(region, town), "width": STREET_WIDTH}
        for street in _layout(region, town).streets:
            if _segments_in(street, box).any():
                yield Feature("street", "LineString", [street * scale], dict(properties))


def plots(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """Those whose middle is in the bounds. The first two corners are on the street."""
    works, box, scale = _within(region, bounds)
    for town in works.towns:
        name, table = town_name(region, town), _layout(region, town).plots
        table = table[box.holds(table[:, lots.X], table[:, lots.Y])]
        rings = np.empty((len(table), 5, 3))
        rings[..., :2] = lots.corners(table)[:, (0, 1, 2, 3, 0)]
        rings[..., 2] = table[:, lots.Z, None]
        facings = np.degrees(np.arctan2(table[:, lots.FACING_X], -table[:, lots.FACING_Y]))
        setbacks = lots.setbacks(table).tolist()
        for ring, plot, facing, setback in zip(
            rings * scale, table.tolist(), (facings.round(1) % 360).tolist(), setbacks, strict=True
        ):
            properties = {
                "town": name,
                "facing": round(facing, 1),
                "width": plot[lots.WIDTH],
                "depth": plot[lots.LENGTH],
                "house_width": plot[lots.HOUSE_WIDTH],
                "house_depth": plot[lots.HOUSE_LENGTH],
                "setback": setback,
                "storeys": int(plot[lots.STOREYS]),
            }
            yield Feature("plot", "Polygon", [ring], properties)


def pads(region: Region, bounds: Bounds) -> Iterator[Feature]:
    works, box, scale = _within(region, bounds)
    for pad in works.pads:
        if Box.round(ring := outline_of(pad)).meets(box):
            name = {"name": pad.edit.name} if pad.edit.name else {}
            yield Feature("pad", "Polygon", [ring * scale], name | {"height": pad.height})


def town_name(region: Region, town: Town) -> str:
    plan, seat = region.world.plan, town.seat
    assert plan is not None
    if seat.edit is None:
        return once_for(_town_names, region, plan.site.square_of(seat.east, seat.south))[seat[:2]]
    return seat.edit.name or once_for(_own_town_names, region, HOME)[seat.edit.at]


def _own_town_names(region: Region, square: Square) -> dict[tuple[float, float], str]:
    """For the user's towns that have no name."""
    namer, names = Namer(region.recipe), dict[tuple[float, float], str]()
    for edit in region.world.ground.fitting_edits:
        if edit.kind == "town" and not edit.name:
            at = edit.at  # type: ignore[attr-defined]
            names[at] = namer.name("town", at, rank=len(names), taken=names.values())
    return names


def _town_names(region: Region, square: Square) -> dict[tuple[float, float], str]:
    plan, namer = region.world.plan, Namer(region.recipe)
    assert plan is not None
    names = dict(once_for(_own_town_names, region, HOME))
    for town in plan.settled(square).towns:
        place, rank = town.seat[:2], len(names) if square == HOME else None
        names[place] = namer.name(
            "town", place, rank=rank, form=town.seat.setting, taken=names.values()
        )
    return names


def _within(region: Region, bounds: Bounds) -> tuple[Works, Box, Array]:
    """What is built in the bounds, the bounds in the world's metres, and the map's for each."""
    scale, plan = stretch(region), region.world.plan
    box = Box(*(np.array([float(each) for each in bounds]) / scale[[0, 1, 0, 1]]).tolist())
    return plan.works(box) if plan else Works(), box, scale


def _layout(region: Region, town: Town) -> Layout:
    assert region.world.plan is not None
    return region.world.plan.layout(town)


def _named(road: Road) -> dict[str, Any]:
    return {"name": road.edit.name} if road.edit and road.edit.name else {}


def _segments_in(line: Array, box: Box) -> Mask:
    low, high = np.minimum(line[1:], line[:-1])[:, :2], np.maximum(line[1:], line[:-1])[:, :2]
    return np.asarray(((low <= (box.east, box.south)) & (high >= box[:2])).all(axis=1))
