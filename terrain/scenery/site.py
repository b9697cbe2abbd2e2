"""One map made ready to walk in: its ground, what stands on it, and where the walk begins."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from terrain.features.catalogue import find_features
from terrain.layers.survey import part_of
from terrain.recipe import Recipe
from terrain.region import Bounds, Region, proportioned
from terrain.scenery.colours import Array
from terrain.scenery.cover import Cover, ground_cover
from terrain.scenery.habitat import Habitat
from terrain.scenery.lattice import height_at
from terrain.scenery.materials import materials_of
from terrain.scenery.models import own_parts
from terrain.scenery.placement import CELL, Props, find_props
from terrain.scenery.water import Water, fresh_water

FINEST_COVER = 1.5  # metres between samples; the textures carry what is finer
MOST_CELLS, CELLS_PER_SAMPLE = 640, 4  # along a side of the square that has all its props
SURVEY_CELLS, SURROUNDING_CELLS = 256, 128
GENTLE = 12  # degrees
ELBOW_ROOM = 2.5  # metres round the start in which nothing stands
FROM_BRIDGE = 12  # metres; at a nearer start, that room could take a span away
COARSE = 8  # metres between samples, past which the ground looks bare of detail from eye height


class Start(NamedTuple):
    place: tuple[float, float, float]  # metres east, up and south from the map's north-west corner
    bearing: float  # degrees clockwise from north


def check_own_files(recipe: Recipe) -> None:
    """Refuse a texture or a model that cannot be read, before any work."""
    if recipe.material:
        materials_of(recipe)
    for own in recipe.prop or ():
        own_parts(own)


def at_most(region: Region, cells: int) -> Region:
    """The same ground, with no more cells than this along its longer side."""
    size = region.recipe.size
    return region.resized(proportioned(size, cells)) if max(size) - 1 > cells else region


@dataclass(frozen=True, eq=False)
class Site:
    """Every place counts from the map's north-west corner, so no engine meets a large number."""

    region: Region

    @property
    def sides(self) -> tuple[float, float]:
        rows, columns = self.region.shape
        return (columns - 1) * self.region.spacing, (rows - 1) * self.region.spacing

    @cached_property
    def cover(self) -> Cover:
        """From corner to corner, but perhaps with fewer samples than the heights."""
        cells = max(self.region.shape) - 1
        while cells > SURVEY_CELLS and max(self.sides) / cells < FINEST_COVER:
            cells //= 2
        return ground_cover(at_most(self.region, cells))

    @cached_property
    def water(self) -> Water:
        return fresh_water(self.region)

    @cached_property
    def surroundings(self) -> Region:
        """Three maps by three, coarsely, with this one in the middle."""
        coarse = at_most(self.region, SURROUNDING_CELLS)
        spans = (range(a.first - a.samples + 1, a.first + 2 * a.samples - 1) for a in coarse.grid)
        unbuilt = replace(coarse, world=replace(coarse.world, plan=None))
        return part_of(unbuilt, *spans)

    @property
    def has_sea(self) -> bool:
        return min(self.region.extremes[0], self.surroundings.extremes[0]) < 0

    @property
    def dense_side(self) -> float:
        """Metres across the most land that has its true density of props."""
        return CELL * min(MOST_CELLS, CELLS_PER_SAMPLE * max(self.region.shape))

    @property
    def thinning(self) -> int:
        return math.ceil(math.log(max(self.sides[0] * self.sides[1] / self.dense_side**2, 1), 4))

    @cached_property
    def props(self) -> Props:
        """A large map has its true density only in a square round the start."""
        region, (east, _, south) = self.region, self.start.place
        props = find_props(region, thinning=self.thinning)
        if self.thinning:
            whole, reach = region.bounds, Fraction(self.dense_side / 2)
            x, z = whole.west + Fraction(east), whole.north + Fraction(south)
            square = Bounds(
                *(max(x - reach, whole.west), max(z - reach, whole.north)),
                *(min(x + reach, whole.east), min(z + reach, whole.south)),
            )
            props = Props.joined((props.only(~props.within(square)), find_props(region, square)))
        props.place[:, ::2] -= region.origin
        return props.only(np.hypot(*(props.place[:, ::2] - (east, south)).T) > ELBOW_ROOM)

    @cached_property
    def start(self) -> Start:
        """On a road into the largest town; else in the open, facing the highest ground."""
        here, target = self._on_road() or self._in_the_open()
        height = height_at(self.region.heights(), *(here[::-1, None] / self.region.spacing))
        east, south = target - here
        place = float(here[0]), max(float(height[0]), 0), float(here[1])
        return Start(place, math.degrees(math.atan2(east, -south)) % 360)

    def notes(self) -> list[str]:
        notes, spacing = [], self.region.spacing
        advice = "a smaller --extent, or one --tile, is better to walk in"
        if self.thinning:
            notes.append(
                f"plants and rocks have their true density in a square of {self.dense_side:.0f} m "
                f"round the start, and 1 in {4**self.thinning:,} stands beyond; {advice}."
            )
        elif spacing > COARSE:
            notes.append(f"the scene's ground has a point every {spacing:.0f} m; raise --size.")
        if self.region.extremes[1] <= 0:
            notes.append("this map has no dry land, so the scene starts at sea.")
        return notes

    def _on_road(self) -> tuple[Array, Array] | None:
        towns = list(find_features("town", self.region))
        roads = [road.parts[0] for road in find_features("road", self.region)]
        if not (towns and roads):
            return None
        town = max(towns, key=lambda each: each.properties["population"])
        middle, points = town.parts[0][0, :2] - self.region.origin, np.vstack(roads)
        places = points[:, :2] - self.region.origin
        ground = height_at(self.region.heights(), *(places.T[::-1] / self.region.spacing))
        is_firm = (np.abs(ground - points[:, 2]) < 0.3) & (ground > 0)
        places = places[is_firm & ((places > 0) & (places < self.sides)).all(axis=1)]
        misses = np.abs(np.hypot(*(places - middle).T) - 0.6 * town.properties["radius"])
        decks = [bridge.parts[0][:, :2] for bridge in find_features("bridge", self.region)]
        on_bridges = np.vstack([np.empty((0, 2)), *decks]) - self.region.origin
        for place in places[misses.argsort(kind="stable")]:
            if (np.hypot(*(on_bridges - place).T) > FROM_BRIDGE).all():
                return place, middle
        return None

    def _in_the_open(self) -> tuple[Array, Array]:
        habitat = Habitat.of(coarse := at_most(self.region, SURVEY_CELLS))
        shares = np.stack(np.meshgrid(*(np.linspace(0, 1, n) for n in coarse.shape[::-1])), axis=-1)
        places = (shares * self.sides).reshape(-1, 2)
        rows, columns = places.T[::-1] / self.region.spacing
        here, east, south = (
            height_at(self.region.heights(), rows + down, columns + across)
            for down, across in ((0, 0), (0, 1), (1, 0))
        )
        underfoot = np.degrees(np.arctan(np.hypot(east - here, south - here) / self.region.spacing))
        slope, peak = np.maximum(habitat.slope.ravel(), underfoot), places[here.argmax()]
        is_wet = (here <= 0) | (habitat.wet.ravel() > 0)
        outward = np.abs(shares - 0.5).max(axis=-1).ravel()
        from_peak = np.hypot(*(places - peak).T) / max(self.sides)
        faults = 1000 * is_wet + np.maximum(slope - GENTLE / 2, 0) + 100 * (outward > 0.45)
        faults += (3 * habitat.wood + habitat.beach).ravel() + 5 * np.abs(from_peak - 0.2) + outward
        return places[faults.argmin()], peak
