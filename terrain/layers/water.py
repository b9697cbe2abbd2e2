"""Sea, lakes and rivers on a map, and what they carry."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels, painted
from terrain.land.curves import smoothstep
from terrain.land.water.reaches import (
    Reaches,
    banks_shown,
    midstream_widths,
    overflow_widths,
    stroke_widths,
)
from terrain.layers.emphasis import emphasis
from terrain.layers.layer import Layer, measurement
from terrain.region import UINT16_MAX, Region

DRY, SEA, LAKE, RIVER = range(4)
THINNEST_RIVER = 0.04  # half its width in samples; a thinner one does not show at that size
LEAST_WET = 0.55  # the same, of a river that shows: enough to leave no gap on a diagonal
LEAST_PAINTED = 0.5  # a thinner river is drawn one pixel wide, and fainter
FULL_INK = 3.6  # a river is no fainter once half its width is one over this, in samples
DARKEST_LAKE = 30  # a lake has its deepest colour at one over this of the world's relief
ESTUARY = 150  # a river takes the sea's colour below one over this of the world's highest ground
FILM = 0.2  # the share of a river's depth that covers a bar in midstream
SHOALING = 0.5  # metres of depth for each metre from the farthest that it may reach
CLEARNESS = np.float32(0.55)  # the share of a bed that shows through the shallows
WATER_EDGE, HALF_CLEAR = np.float32(0.15), np.float32(0.8)  # metres deep; half shows at the second
FLOW_DECADES = 8


def water_depth(region: Region) -> Floats:
    """Metres of sea, lake or river over each sample, and 0 on dry land."""
    heights = region.heights()
    depth = np.where(heights > 0, 0, np.maximum(-heights, np.float32(1e-3)))
    if not region.world.has_rivers:
        return depth
    lake = _lake_depth(region)
    fresh = np.maximum(lake, _river_depth(region, lake))
    return np.where(heights > 0, fresh, depth)


def water_kinds(region: Region) -> NDArray[np.uint8]:
    """DRY, SEA, LAKE or RIVER. A river that shows at this size is at least one sample wide."""
    kinds = np.full(region.shape, DRY, np.uint8)
    if region.world.has_rivers:
        lake = _lake_depth(region)
        kinds[_river_depth(region, lake) > 0] = RIVER
        kinds[lake > 0] = LAKE
    kinds[region.heights() <= 0] = SEA
    return kinds


def paint_fresh_water(pixels: Pixels, region: Region, palette: Palette) -> None:
    if palette.exact:
        painted(pixels, palette.fresh_water, np.float32(1) * (water_kinds(region) >= LAKE))
        return
    heights, lake, surface = region.heights(), _lake_depth(region), region.world.surface
    reaches = region.world.waters.reaches(region.grid)
    cover = _river_ink(region, reaches)
    if reaches.crossings is not None:
        cover = np.maximum(cover, _river_ink(region, reaches.crossings))
    if reaches.has_banks:
        depths = np.maximum(_between_banks(region, reaches), lake)
        under = depths > 0
        cover[under] = np.maximum(cover[under], _opacity(depths[under]))
    else:
        cover[lake > 0] = 1
    cover *= heights > 0

    # One colour for all fresh water, by its level and depth, so that no mouth shows as a line.
    wet = np.nonzero(cover)
    level, depth = (heights[wet] + lake[wet])[:, None], lake[wet][:, None]
    fresh = np.array(palette.fresh_water, np.float32)
    shore, deep = palette.sea.at(np.array((0, 0.4))).astype(np.float32)
    per_metre = ESTUARY * emphasis(region) ** 2 / max(surface.highest, 1e-3)
    inland = smoothstep(level * np.float32(per_metre))
    shallows = fresh + (shore - fresh) * (1 - inland)
    relief = max(surface.highest - surface.lowest, 1e-3)
    darkness = np.minimum(depth * np.float32(DARKEST_LAKE / relief), 1)
    colours = np.empty((*cover.shape, 3), np.float32)
    colours[wet] = shallows + (deep - shallows) * darkness
    painted(pixels, colours, cover)


def flow(region: Region) -> Floats:
    """Square metres that drain through each sample; 0 at sea."""
    return region.world.waters.drained_area(region.grid, region.spacing) * (region.heights() > 0)


def sediment(region: Region) -> Floats:
    return region.world.waters.sediment(region.grid)


def _lake_depth(region: Region) -> Floats:
    surface = region.world.lake_surface(region.grid)
    return np.maximum(surface - region.heights(), 0) * (surface > 0)


def _river_depth(region: Region, lake_depth: Floats) -> Floats:
    """Where a lake is too thin for the samples to meet it, the river through it shows instead."""
    reaches = region.world.waters.reaches(region.grid)
    depth = _stroked_depth(region, reaches)
    if (between_banks := _between_banks(region, reaches)).any():
        depth = np.where(between_banks > 0, between_banks, depth)
    if reaches.crossings is None:
        return depth
    is_dry = (depth == 0) & (lake_depth == 0)
    return np.where(is_dry, _stroked_depth(region, reaches.crossings), depth)


def _stroked_depth(region: Region, reaches: Reaches) -> Floats:
    from terrain.land.water.raster import rasterise  # brings in Numba

    sample = region.spacing / reaches.cell
    shown = banks_shown(reaches, region.spacing)
    half_widths = midstream_widths(reaches, shown)
    strokes = stroke_widths(half_widths, LEAST_WET * sample, THINNEST_RIVER * sample)
    return rasterise(reaches, region.grid, strokes, 0, reaches.depth * (1 - shown * (1 - FILM)))[1]


def _between_banks(region: Region, reaches: Reaches) -> Floats:
    """Metres of river over the ground, where the samples are close enough to show its banks."""
    from terrain.land.water.raster import rasterise

    shown = banks_shown(reaches, region.spacing)
    if not shown.any():
        return np.zeros((), np.float32)
    strokes = overflow_widths(reaches, shown) * (shown > 0)
    clearance, level = rasterise(reaches, region.grid, strokes, 0, reaches.bed + reaches.depth)
    # In a dry side channel the water shoals, and does not end in a wall.
    shoaling = -clearance * np.float32(reaches.cell * SHOALING)
    depth: Floats = np.maximum(np.minimum(level - region.heights(), shoaling), 0)
    return depth


def _opacity(depth: Floats) -> Floats:
    clear = CLEARNESS / (1 + np.square(depth / HALF_CLEAR))
    opacity: Floats = smoothstep(depth / WATER_EDGE) * (1 - clear)
    return opacity


def _river_ink(region: Region, reaches: Reaches) -> Floats:
    from terrain.land.water.raster import rasterise

    sample = region.spacing / reaches.cell
    as_drawn = np.float32(sample / emphasis(region))  # the width that fills a sample
    half_widths = reaches.half_width / as_drawn
    shown = banks_shown(reaches, region.spacing)
    strokes = stroke_widths(midstream_widths(reaches, shown) / as_drawn, LEAST_PAINTED)
    strokes = strokes * np.float32(sample)
    strength = np.minimum(np.sqrt(half_widths * np.float32(FULL_INK)), 1 - shown * CLEARNESS)
    clearance, ink = rasterise(reaches, region.grid, strokes, sample / 2, strength)
    cover: Floats = np.clip(0.5 - clearance / np.float32(sample), 0, 1) * ink
    return cover


def _flow_pixels(region: Region) -> NDArray[np.uint16]:
    share = flow(region) / np.float32(region.recipe.extent**2)
    decades = np.log10(np.maximum(share, 10.0**-FLOW_DECADES), dtype=np.float64)
    pixels: NDArray[np.uint16] = (
        np.rint((1 + decades / FLOW_DECADES) * UINT16_MAX).clip(0, UINT16_MAX).astype(np.uint16)
    )
    return pixels


def _describe_flow(region: Region) -> dict[str, object]:
    whole = region.recipe.extent**2
    return {"unit": "m2", "min": whole / 10**FLOW_DECADES, "max": whole, "scale": "logarithmic"}


def _deepest(region: Region) -> tuple[float, float]:
    world, (low, high) = region.world, region.world.surface.bounds
    fresh = max(world.waters.deepest, 0.01 * high) if world.has_rivers else 0
    return 0, max(-low, fresh, 1)


def _thickest(region: Region) -> tuple[float, float]:
    return 0, max(0.01, region.world.waters.thickest_sediment)


WATER = measurement(water_depth, "m", _deepest)
FLOW = Layer(flow, _flow_pixels, _describe_flow)
SEDIMENT = measurement(sediment, "m", _thickest)
