"""Sea, lakes and rivers on a map, and what they carry."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels, painted
from terrain.land.quadtree.grid import from_array, interpolate, linear_weights
from terrain.layers.layer import Layer, measurement
from terrain.pipeline import World
from terrain.region import TOP_LEVEL, Region

if TYPE_CHECKING:
    from terrain.land.water.waters import Waters

DRY, SEA, LAKE, RIVER = range(4)
THINNEST_RIVER = 0.04  # half its width in samples; a thinner one does not show at that size
RIVER_DEPTH = 0.08  # of its width
FLOW_DECADES = 8


def water_depth(region: Region) -> Floats:
    """Metres of sea, lake or river over each sample, and 0 on dry land."""
    heights, waters = region.heights(), region.world.waters
    depth = np.where(heights > 0, 0, np.maximum(-heights, np.float32(1e-3)))
    if waters is None:
        return depth
    fresh = np.maximum(_lake_depth(region, waters), _river_depth(region, waters))
    return np.where(heights > 0, fresh, depth)


def water_kinds(region: Region) -> NDArray[np.uint8]:
    """DRY, SEA, LAKE or RIVER. A river that shows at this size is at least one sample wide."""
    kinds = np.full(region.shape, DRY, np.uint8)
    if (waters := region.world.waters) is not None:
        kinds[_river_depth(region, waters) > 0] = RIVER
        kinds[_lake_depth(region, waters) > 0] = LAKE
    kinds[region.heights() <= 0] = SEA
    return kinds


def paint_fresh_water(pixels: Pixels, region: Region, palette: Palette) -> None:
    waters = region.world.waters
    assert waters is not None
    land, sample = region.heights() > 0, _cells_per_sample(region, waters)
    if palette.exact:
        painted(pixels, palette.fresh_water, np.float32(1) * (water_kinds(region) >= LAKE))
        return
    # A river thinner than a pixel is drawn one pixel wide, and fainter.
    widths = waters.rivers.half_width / np.float32(sample)
    strength = np.minimum(np.sqrt(widths * np.float32(3.6)), 1)
    clearance, ink = waters.nearest_river(
        region.grid, np.maximum(widths, 0.5) * np.float32(sample), sample / 2, strength
    )
    cover = np.clip(0.5 - clearance / np.float32(sample), 0, 1) * ink
    painted(pixels, palette.fresh_water, cover * land)

    depth = _lake_depth(region, waters)
    if depth.any():
        surface = region.world.surface
        deep = np.minimum(depth * np.float32(30 / (surface.highest - surface.lowest)), 1)[..., None]
        shallows = np.array(palette.fresh_water, np.float32)
        colours = shallows + (palette.sea.at(0.4).astype(np.float32) - shallows) * deep
        painted(pixels, colours, np.float32(1) * (land & (depth > 0)))


@lru_cache(maxsize=2)
def drainage_of(world: World) -> "Waters":
    """A world without rivers still drains."""
    from terrain.land.water.waters import Waters

    return world.waters or Waters.of(world.ground, world.surface)


def flow(region: Region) -> Floats:
    """Square metres that drain through each sample; 0 at sea and outside the home square."""
    waters = drainage_of(region.world)
    sample = _cells_per_sample(region, waters)
    area = waters.nearest(_widened(waters, int(sample / 2)), region.grid)
    inside = _at_home(region, waters) & (region.heights() > 0)
    return area * inside * np.float32(region.recipe.extent**2)


def sediment(region: Region) -> Floats:
    world = region.world
    if world.eroded is None:
        return np.zeros(region.shape, np.float32)
    level = world.surface.water_level(world.ground.lattice)
    lattice = from_array(world.eroded.sediment, level, wrap=world.ground.wrap)
    return np.maximum(interpolate(lattice, region.grid, linear_weights), 0)


@lru_cache(maxsize=4)
def _widened(waters: "Waters", cells: int) -> Floats:
    """So that a river which passes between two samples is not missed."""
    area = waters.area
    for _ in range(min(cells, 16)):
        area = waters.canvas.dilate(area)
    return area


def _at_home(region: Region, waters: "Waters") -> NDArray[np.bool_]:
    rows, columns = (
        (np.abs(waters.places(axis, cells) - (cells - 1) / 2) <= cells / 2) | waters.canvas.wrap
        for axis, cells in zip(region.grid, waters.canvas.shape, strict=True)
    )
    inside: NDArray[np.bool_] = rows[:, None] & columns
    return inside


def _cells_per_sample(region: Region, waters: "Waters") -> float:
    return region.spacing * waters.canvas.across / region.recipe.extent


def _lake_depth(region: Region, waters: "Waters") -> Floats:
    levels = waters.nearest(waters.lakes, region.grid)
    return np.maximum(levels - region.heights(), 0) * (levels > 0)


def _river_depth(region: Region, waters: "Waters") -> Floats:
    sample, widths = _cells_per_sample(region, waters), waters.rivers.half_width
    shown = np.maximum(widths, np.float32(0.55 * sample)) * (widths >= THINNEST_RIVER * sample)
    depths = widths * np.float32(2 * RIVER_DEPTH * region.spacing / sample)
    return waters.nearest_river(region.grid, shown, 0, depths)[1]


def _flow_pixels(region: Region) -> NDArray[np.uint16]:
    share = flow(region) / np.float32(region.recipe.extent**2)
    decades = np.log10(np.maximum(share, 10.0**-FLOW_DECADES), dtype=np.float64)
    levels: NDArray[np.uint16] = (
        np.rint((1 + decades / FLOW_DECADES) * TOP_LEVEL).clip(0, TOP_LEVEL).astype(np.uint16)
    )
    return levels


def _describe_flow(region: Region) -> dict[str, object]:
    whole = region.recipe.extent**2
    return {"unit": "m2", "min": whole / 10**FLOW_DECADES, "max": whole, "scale": "logarithmic"}


def _deepest(region: Region) -> tuple[float, float]:
    surface, waters = region.world.surface, region.world.waters
    low, high = surface.bounds
    if waters is None:
        return 0, max(-low, 1)
    cell = region.recipe.extent / waters.canvas.across
    river = float(waters.rivers.half_width.max(initial=0)) * 2 * RIVER_DEPTH * cell
    return 0, max(-low, float(waters.lakes.max()) - max(low, 0), river, 0.01 * high, 1)


def _thickest(region: Region) -> tuple[float, float]:
    eroded = region.world.eroded
    return 0, max(0.01, float(eroded.sediment.max()) if eroded else 0)


WATER = measurement(water_depth, "m", _deepest)
FLOW = Layer(flow, _flow_pixels, _describe_flow)
SEDIMENT = measurement(sediment, "m", _thickest)
