"""Temperature, moisture and the biomes that follow from them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.draw.relief import gradients
from terrain.land import climate
from terrain.land.quadtree.grid import Axis, Grid, interpolate, linear_weights, sample
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice, Rule, cubic
from terrain.land.quadtree.window import Window
from terrain.land.shaping.methods import Spectrum, displaced
from terrain.land.surface import Surface
from terrain.layers.cover import paint_biomes
from terrain.layers.layer import Layer, measurement
from terrain.layers.surface import slope_degrees
from terrain.layers.water import DRY, water_kinds
from terrain.recipe import Recipe
from terrain.recipe.biomes import DEFAULT_BIOMES, WATER_BIOMES, Biome
from terrain.region import Region

WEATHER_CELLS = 64  # across the home square
COLDEST, HOTTEST = -100.0, 30.0
PATCHES = Spectrum(4, 0.3)  # soil and shelter vary at every scale, which frays the biomes' borders


def temperature(region: Region) -> Floats:
    """Degrees Celsius. Latitude changes from north to south across the home square only."""
    recipe = region.recipe
    south = (region.grid.rows.positions(0).clip(0, 1) - 0.5) * (0 if recipe.wrap else recipe.extent)
    latitudes = (recipe.latitude - south / climate.METRES_PER_DEGREE).clip(-90, 90)
    return np.maximum(
        climate.temperature(region.heights(), latitudes.astype(np.float32)[:, None]), COLDEST
    )


def moisture(region: Region) -> Floats:
    """From 0, desert, to 1, drenched."""
    return _moisture(region, _patches(region))


def _moisture(region: Region, patches: Floats) -> Floats:
    recipe, world = region.recipe, region.world
    whole = _on_weather_lattice(world.surface, (region.whole or region).grid).window(0)
    land = world.surface.unedited or world.surface
    lattice = Lattice(
        0, lambda window: whole.cut(memoized(_wetness, land, recipe.wind, whole), window)
    )
    wet = interpolate(lattice, _on_weather_lattice(world.surface, region.grid))
    wet = wet * (1 + patches * np.float32(0.055)) * np.float32(recipe.rain)
    if world.surface.rainfall is not None:
        wet *= interpolate(world.surface.rainfall, region.grid, linear_weights)
    if world.has_rivers:
        wet += np.maximum(1 - wet, 0) * world.waters.bank_wetness(region.grid)
    return wet.clip(0, 1)


def biome_measures(region: Region) -> tuple[Floats, Floats, Floats]:
    """The temperature, moisture and slope that pick a biome."""
    patches = _patches(region)
    return _felt_temperature(region, patches), _moisture(region, patches), slope_degrees(region)


def _felt_temperature(region: Region, patches: Floats) -> Floats:
    """A slope that faces the pole is colder, so snow and forest reach lower on it."""
    _, south = gradients(region.heights(1), region.spacing)
    towards_pole = south.clip(-1, 1) * np.float32(math.copysign(1.3, region.recipe.latitude))
    felt: Floats = temperature(region) - towards_pole + patches * np.float32(0.12)
    return felt


def biome_table(recipe: Recipe) -> tuple[Biome, ...]:
    return *WATER_BIOMES, *(recipe.biomes or DEFAULT_BIOMES)


def biome_indices(region: Region) -> NDArray[np.uint8]:
    """Each sample's row of `biome_table`."""
    land = classify(region.recipe.biomes or DEFAULT_BIOMES, *biome_measures(region))
    paint_biomes(land, region, region.recipe.biomes or DEFAULT_BIOMES)
    kinds = water_kinds(region)
    return np.where(kinds == DRY, land + np.uint8(len(WATER_BIOMES)), kinds - np.uint8(1))


def classify(biomes: tuple[Biome, ...], *measures: Floats) -> NDArray[np.uint8]:
    """The first biome that holds each temperature, moisture and slope, or else the last."""
    indices = np.full(
        np.broadcast_shapes(*(each.shape for each in measures)), len(biomes) - 1, np.uint8
    )
    for index, biome in reversed(list(enumerate(biomes))):
        holds = np.ones((), bool)
        for values, (low, high) in zip(
            measures, (biome.temperature, biome.moisture, biome.slope), strict=True
        ):
            holds = holds & (values >= low) & (values <= high)
        indices[holds] = index
    return indices


def _weather_cells(surface: Surface) -> tuple[tuple[int, int], ...]:
    """For each axis: the weather cells along the home map, and the map's own cells."""
    _, rows, columns = surface.home
    return tuple(
        (max(1, round(WEATHER_CELLS * side / max(rows, columns))), side) for side in (rows, columns)
    )


def _on_weather_lattice(surface: Surface, grid: Grid) -> Grid:
    """The grid, measured in weather cells. A whole number of them spans even an oblong map."""
    level = surface.home.level
    return Grid(
        *(
            axis._replace(span=axis.span * cells << level, steps=axis.steps * own)
            for axis, (cells, own) in zip(grid, _weather_cells(surface), strict=True)
        )
    )


def _wetness(surface: Surface, wind: float, window: Window) -> Floats:
    _, top, left, rows, columns = window.grown(climate.REACH)
    axes = (
        Axis(first, count, own, cells << surface.home.level)
        for first, count, (cells, own) in zip(
            (top, left), (rows, columns), _weather_cells(surface), strict=True
        )
    )
    heights, floor = surface.sample(Grid(*axes)), max(0, surface.lowest)
    return climate.wetness(
        (heights - np.float32(floor)) / np.float32(max(surface.highest - floor, 1)), wind
    )


def _patches(region: Region) -> Floats:
    ground, outline = region.world.ground, region.world.surface.home
    rule = Rule(cubic, Offsets(ground.seed, "patches", outline if ground.wrap else None), PATCHES)
    return sample(displaced(rule, max(6, outline.level)), rule, region.grid)


def _legend(region: Region) -> dict[str, Any]:
    return {
        "legend": [
            {"index": index, "name": biome.name, "colour": "#" + bytes(biome.colour).hex()}
            for index, biome in enumerate(biome_table(region.recipe))
        ]
    }


TEMPERATURE = measurement(temperature, "degrees Celsius", lambda region: (COLDEST, HOTTEST))
MOISTURE = measurement(moisture, "share", lambda region: (0, 1))
BIOME = Layer(
    biome_indices,
    describe=_legend,
    colours=lambda region: [biome.colour for biome in biome_table(region.recipe)],
)
