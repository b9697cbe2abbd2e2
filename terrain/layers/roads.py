"""Roads, streets and houses on a map."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels
from terrain.land.fitting.borders import CLEAR
from terrain.land.fitting.earthworks import Works
from terrain.land.fitting.layout import Layout
from terrain.land.fitting.lines import HALF, REACH, Array, Box, joined, segments_of
from terrain.land.fitting.plan import Plan
from terrain.land.fitting.plots import (
    COLUMNS,
    FACING,
    FACING_X,
    FACING_Y,
    LUCK,
    STOREYS,
    rectangles,
)
from terrain.land.fitting.streets import STREET_WIDTH
from terrain.land.fitting.strokes import draw
from terrain.layers.layer import Layer
from terrain.region import Region

LEAST_HALF_WIDTH = 0.55  # samples; a thinner road is drawn this wide, to leave no gap on a diagonal
THINNEST_STREET = 0.16  # samples wide; a thinner one is left out
CASING = 0.9  # samples of dark edge on each side of a road
SURFACE, EDGE, DECK, PARAPET = (222, 203, 160), (92, 72, 50), (186, 178, 166), (58, 52, 48)
YARD, YARD_COVER = (176, 172, 118), 0.55
ROOFS = np.array([(178, 84, 58), (160, 72, 52), (196, 112, 72), (140, 92, 70), (112, 108, 112)])
MARK, MARK_RIM = (178, 62, 44), (252, 246, 232)
MARK_RADII = {"hamlet": 1.6, "village": 2.2, "town": 2.9, "city": 3.6, "capital": 4.4}  # samples
HOUSES_SHOW = 16.0  # metres between samples; on a coarser map a mark stands for each town
SUNNY_SIDE = 0.2  # how much lighter a roof is that faces the sun


class View(NamedTuple):
    """Some of a map's samples, and what is built there."""

    part: tuple[slice, slice]
    east: Array
    south: Array
    spacing: float
    works: Works
    layouts: list[Layout]

    def cover(self, segments: Array, least: float = 0, wider: float = 0) -> Floats:
        """How much of each sample they cover. `least` and `wider` are in samples."""
        cover: Floats = self.covers(segments, least, wider)[0]
        return cover

    def covers(self, segments: Array, least: float, *widenings: float) -> Floats:
        """The `cover` at each of several widths, from one drawing."""
        table, edges = segments.copy(), np.array(widenings, float) * self.spacing
        table[:, HALF] = np.maximum(table[:, HALF], max(least, 0.5) * self.spacing)
        table[:, REACH] = edges.max() + self.spacing / 2
        covers = np.zeros((len(widenings), len(self.south), len(self.east)), np.float32)
        draw(table, self.east, self.south, float(self.spacing), edges, covers)
        return covers

    def roads(self, *, bridged: bool | None = None) -> Array:
        tables = ((segments_of(road.line, road.width / 2), road) for road in self.works.roads)
        return joined(
            each if bridged is None else each[road.bridged == bridged] for each, road in tables
        )

    def streets(self) -> Array:
        return joined(layout.paving for layout in self.layouts)

    def plots(self) -> Array:
        return np.concatenate([np.empty((0, COLUMNS)), *(e.plots for e in self.layouts)])


def road_cover(region: Region, *, bridges: bool = True) -> Floats:
    """From 0 to 1, for roads and streets. On any map a road is at least a sample wide."""
    cover = np.zeros(region.shape, np.float32)
    for view in _views(region, STREET_WIDTH / THINNEST_STREET):
        roads = view.roads() if bridges else view.roads(bridged=False)
        cover[view.part] = view.cover(joined((roads, view.streets())), LEAST_HALF_WIDTH)
    return cover


def paint_works(pixels: Pixels, region: Region, palette: Palette, *, light: bool) -> None:
    """Without `light` it is the ground's own colour, with no dark edges and no marks."""
    for view in _views(region, HOUSES_SHOW if light else 4 * HOUSES_SHOW):
        own = pixels[view.part]
        if palette.exact:
            _paint_exactly(own, view, palette)
            continue
        plots, lanes, roads = view.plots(), view.streets(), view.roads()
        fineness = min(STREET_WIDTH / view.spacing, 1)
        if len(plots):
            _paint(own, YARD, _rectangles(view, plots, houses=False)[0] * np.float32(YARD_COVER))
        surface, edges = view.covers(roads, LEAST_HALF_WIDTH, 0, CASING)
        if not light:
            surface *= np.float32(fineness**0.5)
        edges *= np.float32(0.42)
        if len(lanes):
            paving, kerbs = view.covers(lanes, 0, 0, CASING)
            np.maximum(surface, paving * np.float32(fineness), out=surface)
            np.maximum(edges, kerbs * np.float32(0.3 * fineness**2), out=edges)
        if light:
            _paint(own, EDGE, edges)
        _paint(own, SURFACE, surface)
        if fineness > 0.3:
            _paint_bridges(own, view, light)
        _paint_roofs(own, view, plots, region.recipe.sun[0] if light else None)
        if light and view.spacing > HOUSES_SHOW:
            marks, rims = view.covers(_marks(view, region), 0, 0, 1)
            _paint(own, MARK_RIM, rims)
            _paint(own, MARK, marks)


def _views(region: Region, coarsest_streets: float) -> Iterator[View]:
    plan, spacing = region.world.plan, region.spacing
    if plan is None:
        return
    margin = min((max(MARK_RADII.values()) + 2) * spacing, _widest_mark(plan) + 1.5 * spacing)
    for part, east, south in plan.frames(region.grid):
        works = plan.works(Box(east[0], south[0], east[-1], south[-1]).grown(margin))
        if works.towns or works.roads:
            shown = works.towns if spacing <= coarsest_streets else ()
            yield View(part, east, south, spacing, works, list(map(plan.layout, shown)))


def _widest_mark(plan: Plan) -> float:
    """Metres. With a wider one, a map would need the towns of the squares round it."""
    return plan.site.square.span * CLEAR / 4 * 3 / 2


def _marks(view: View, region: Region) -> Array:
    assert region.world.plan is not None
    shrink = min(1, _widest_mark(region.world.plan) / view.spacing / max(MARK_RADII.values()))
    return joined(
        segments_of(np.array([town.middle] * 2), MARK_RADII[town.seat.rank] * view.spacing * shrink)
        for town in view.works.towns
    )


def _paint_bridges(pixels: Pixels, view: View, light: bool) -> None:
    of_streets = (deck for layout in view.layouts for deck in layout.bridges)
    tables = [segments_of(deck, STREET_WIDTH / 2) for deck in of_streets]
    decks = joined((view.roads(bridged=True), *tables))
    if len(decks):
        if light:
            rim = view.cover(decks, LEAST_HALF_WIDTH, max(CASING, 0.6 / view.spacing))
            _paint(
                pixels,
                PARAPET,
                rim * (1 - view.cover(joined((view.roads(), view.streets())), LEAST_HALF_WIDTH)),
            )
        _paint(pixels, DECK, view.cover(decks, LEAST_HALF_WIDTH))


def _paint_roofs(pixels: Pixels, view: View, plots: Array, sun: float | None) -> None:
    if not len(plots):
        return
    if sun is not None:
        towards = np.array((np.sin(np.radians(sun)), -np.cos(np.radians(sun)))).round(3)
        shadows = plots.copy()
        shadows[:, :2] -= towards * (1 + 0.8 * plots[:, STOREYS, None])
        _paint(pixels, (30, 34, 30), _rectangles(view, shadows, houses=True)[0] * np.float32(0.45))
    cover, sides = _rectangles(view, plots, houses=True)
    roofed = np.nonzero(cover)
    plot, is_front = np.divmod(sides[roofed], 2)
    tiles = ROOFS[(plots[plot, LUCK] * 977 % 1 * len(ROOFS)).astype(int)].astype(float)
    if sun is not None and view.spacing < 3:
        facing = plots[plot, FACING_X] * towards[0] + plots[plot, FACING_Y] * towards[1]
        tiles *= 1 + (SUNNY_SIDE * facing * (2 * is_front - 1))[:, None]
    under = pixels[..., :3][roofed]
    pixels[..., :3][roofed] = under + (tiles - under) * cover[roofed][:, None] + 0.5


def _paint_exactly(pixels: Pixels, view: View, palette: Palette) -> None:
    """In two of the palette's own colours, with no blending."""
    roads = view.cover(joined((view.roads(), view.streets())), LEAST_HALF_WIDTH)
    houses = _rectangles(view, view.plots(), houses=True)[0]
    for share, cover in ((0.0, roads), (0.75, houses)):
        _paint(pixels, palette.land.at(share), np.rint(cover))


def _paint(pixels: Pixels, colour: ArrayLike, cover: Floats) -> None:
    """`relief.painted` in one colour. It is compiled, since so few pixels are covered."""
    _blend(pixels, np.asarray(colour, np.float64), cover)


def _rectangles(view: View, plots: Array, *, houses: bool) -> tuple[Floats, np.ndarray]:
    """The cover of each sample, and twice the number of its plot, plus 1 on the street's side."""
    shape = len(view.south), len(view.east)
    cover, sides = np.zeros(shape, np.float32), np.zeros(shape, np.int32)
    middles, sizes = rectangles(plots, houses=houses)
    table = np.column_stack((middles, plots[:, FACING], sizes / 2))
    radii = sizes.sum(axis=1) / 2 + view.spacing
    spans = [
        np.searchsorted(axis, middle + way * radii)
        for axis, middle in ((view.south, middles[:, 1]), (view.east, middles[:, 0]))
        for way in (-1, 1)
    ]
    _fill(table, np.column_stack(spans), view.east, view.south, view.spacing, cover, sides)
    return np.minimum(cover, 1), sides


@kernel
def _fill(
    table: Array,
    spans: np.ndarray,
    east: Array,
    south: Array,
    spacing: float,
    cover: Floats,
    sides: np.ndarray,
) -> None:
    for number in range(len(table)):
        facing_x, facing_y = table[number, 2], table[number, 3]
        for i in range(spans[number, 0], spans[number, 1]):
            for j in range(spans[number, 2], spans[number, 3]):
                x, y = east[j] - table[number, 0], south[i] - table[number, 1]
                ahead, share = x * facing_x + y * facing_y, 1.0
                for offset, half in (
                    (y * facing_x - x * facing_y, table[number, 4]),
                    (ahead, table[number, 5]),
                ):
                    overlap = min(offset + spacing / 2, half) - max(offset - spacing / 2, -half)
                    share *= max(overlap / spacing, 0.0)
                if share > 0:
                    cover[i, j] += share
                    sides[i, j] = 2 * number + (ahead > 0)


@kernel
def _blend(pixels: Pixels, colour: Array, cover: Floats) -> None:
    for i in range(cover.shape[0]):
        is_covered = False
        for j in range(cover.shape[1]):
            is_covered |= cover[i, j] != 0
        for j in range(cover.shape[1] * is_covered):
            if cover[i, j] != 0:
                for channel in range(3):
                    under = np.float64(pixels[i, j, channel])
                    pixels[i, j, channel] = under + (colour[channel] - under) * cover[i, j] + 0.5


ROAD = Layer(road_cover, lambda region: np.rint(road_cover(region) * 255).astype(np.uint8))
