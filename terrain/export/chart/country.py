"""What a chart shows, measured once and moved to its place on the sheet."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from terrain.draw.layers import Points
from terrain.draw.polylines import along, length, lengths, relaxed, thinned
from terrain.export.cells.board import places_of
from terrain.export.chart.rasters import TOLERANCE, Raster
from terrain.export.chart.sheet import Sheet, corner_of
from terrain.export.covers import COVERS, covers
from terrain.features.catalogue import find_features
from terrain.features.flows import flows
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Window
from terrain.region import Region, proportioned

MOST_SAMPLES = 2048  # along the map
CLIMATE_DENSITY = 1.2  # samples to a unit
SMALLEST_ISLAND, SMALLEST_LAKE = 0.25, 0.5  # square units
SHORTEST_BROOK = 9  # units
FINEST_RIVER, BOLDEST_RIVER = 0.16, 0.85  # units wide
SOURCE_TAPER = 7  # units over which a river swells from nothing


class Found(NamedTuple):
    """A feature on the sheet."""

    points: Points
    properties: dict[str, Any]

    @property
    def name(self) -> str:
        return " ".join(str(self.properties.get("name") or "").split())

    @property
    def at(self) -> complex:
        return complex(self.points[0])


class River(NamedTuple):
    line: Points
    widths: Points  # as drawn
    name: str


class Detail(NamedTuple):
    """How much of the land a style shows."""

    density: float  # samples of height to a unit
    least_basin: float  # square units that a river must drain
    road_smoothing: int  # passes, which straighten hairpins


class Country:
    def __init__(self, region: Region, sheet: Sheet, detail: Detail) -> None:
        self.region, self.sheet, self._detail = region, sheet, detail
        self.metres_per_unit = (region.shape[1] - 1) * region.spacing / sheet.map.width
        self.fine = self._sampled(detail.density)
        self.heights = Raster(self.fine.heights(), sheet.map)
        self._found: dict[str, list[Found]] = {}
        self._draws = count()

    def _sampled(self, density: float) -> Region:
        cells = min(MOST_SAMPLES, round(max(self.sheet.map.width, self.sheet.map.height) * density))
        return self.region.resized(proportioned(self.region.recipe.size, cells))

    def chance(self, *shape: int) -> Points:
        """Numbers from 0 to 1, new at each call and the same in each run."""
        offsets = Offsets(self.region.recipe.seed, f"chart {next(self._draws)}")
        return offsets.uniform(Window(0, 0, 0, *shape))

    def found(self, kind: str) -> list[Found]:
        if kind not in self._found:
            self._found[kind] = [
                Found(self.on_sheet(places_of(self.region, each.parts[0])), each.properties)
                for each in find_features(kind, self.region)
            ]
        return self._found[kind]

    def on_sheet(self, places: Points) -> Points:
        return np.asarray(places / self.metres_per_unit + corner_of(self.sheet.map))

    @cached_property
    def is_in_open_sea(self) -> bool:
        """Then the sea runs on beyond the map, under the title and the key."""
        heights = self.heights.values
        edges = np.concatenate((heights[0], heights[-1], heights[:, 0], heights[:, -1]))
        return bool(edges.max() <= 0) and self.region.recipe.tile is None

    @cached_property
    def lake_depth(self) -> Raster:
        """Below 0 on dry land."""
        heights = self.heights.values
        if not self.region.world.has_rivers:
            return self.heights.holding(np.full_like(heights, -1))
        surface = self.region.world.waters.lake_surface(self.fine.grid)
        return self.heights.holding(np.where((surface > 0) & (heights > 0), surface - heights, -1))

    @cached_property
    def is_dry(self) -> Raster:
        return self.heights.holding((self.heights.values > 0) & (self.lake_depth.values <= 0))

    @cached_property
    def coasts(self) -> list[Points]:
        return self.heights.rings(SMALLEST_ISLAND)

    @cached_property
    def lakes(self) -> list[Points]:
        return self.lake_depth.rings(SMALLEST_LAKE)

    @cached_property
    def _covers(self) -> Raster:
        return self.heights.holding(self._sampled(CLIMATE_DENSITY).gather(covers, "Charting"))

    def cover(self, *names: str) -> Raster:
        """1 where the land bears one of these."""
        is_named = np.isin(self._covers.values, [COVERS.index(name) for name in names])
        return self._covers.holding(is_named.astype(np.float32))

    @cached_property
    def roads(self) -> list[Points]:
        lines = (
            _smooth(each.points, 0.4, self._detail.road_smoothing) for each in self.found("road")
        )
        return [thinned(line, TOLERANCE) for line in lines]

    @cached_property
    def rivers(self) -> list[River]:
        """Greatest first."""
        found = sorted(self.found("river"), key=lambda each: -each.properties["area"])
        return list(self._rivers(found)) if found else []

    @cached_property
    def crossings(self) -> list[Points]:
        """The rivers' ways through lakes, which show where a lake is too thin to."""
        least = self._detail.least_basin * self.metres_per_unit**2
        found = (
            each for each in flows(self.region, self.region.bounds, least) if each.through_lakes
        )
        return [line for each in found for line in self.on_sheet(np.column_stack(each[:2]))]

    def _rivers(self, found: list[Found]) -> Iterator[River]:
        widest = max(max(each.properties["widths"]) for each in found) or 1
        for river in found:
            basin, run = river.properties["area"] / self.metres_per_unit**2, length(river.points)
            is_brook = basin < 4 * self._detail.least_basin
            if not run or basin < self._detail.least_basin or (is_brook and run < SHORTEST_BROOK):
                continue
            line = _smooth(river.points, 0.35, 3)
            shares = np.linspace(0, run, len(line))
            true = np.interp(shares, lengths(river.points), river.properties["widths"])
            widths = FINEST_RIVER + (BOLDEST_RIVER - FINEST_RIVER) * true / widest
            if true[0] < 0.7 * true[-1] or is_brook:  # it rises here, and is no lake's outlet
                widths *= np.minimum(0.35 + shares / SOURCE_TAPER, 1)
            yield River(line, np.maximum(widths, true / self.metres_per_unit), river.name)


def _smooth(line: Points, step: float, passes: int) -> Points:
    """In a deep tile one segment may be far longer than the sheet, so the points are limited."""
    total = length(line)
    points = min(max(2, round(total / step) + 1), 8000)
    return relaxed(along(line, np.linspace(0, total, points)), passes)
