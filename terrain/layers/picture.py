"""The coloured map, and the heights as 16-bit grey."""

import math
from functools import lru_cache, partial

import numpy as np

from terrain.draw import relief
from terrain.draw.relief import Pixels, Tints
from terrain.formats.palettes import load_palette
from terrain.layers.cover import cover_heights, paint_new_sea
from terrain.layers.desert import paint_desert
from terrain.layers.emphasis import emphasis
from terrain.layers.layer import Layer
from terrain.region import Region

_tints = lru_cache(maxsize=8)(Tints)


def tints_of(region: Region) -> Tints:
    surface = region.world.surface
    return _tints(load_palette(region.recipe.palette), surface.lowest, surface.highest)


def map_pixels(region: Region, *, light: bool = True) -> Pixels:
    """Red, green and blue. Without `light` there is no hillshade and no contour: the albedo."""
    recipe, tints = region.recipe, tints_of(region)
    palette, heights = tints.palette, region.heights()
    east, south = relief.gradients(region.heights(1), region.spacing)
    steepness = east * east
    steepness += south * south

    if palette.biomes:
        from terrain.layers.satellite import satellite_colours

        colours = satellite_colours(region, tints, steepness)
    else:
        colours = tints.colours(cover_heights(region), steepness)
    paint_new_sea(colours, region, palette)
    paint_desert(colours, region, palette)
    if light and (palette.shaded if recipe.shade is None else recipe.shade):
        sunlight = relief.sunlight(east, south, steepness, recipe.sun, emphasis(region))
        if palette.exact and not recipe.shade:
            colours = tints.in_three_tones(cover_heights(region), sunlight)
            paint_new_sea(colours, region, palette)
        else:
            sunlight *= np.where(heights > 0, np.float32(1), np.float32(relief.SEA_FLOOR_LIGHT))
            colours = relief.lit(colours, sunlight)
    pixels = colours[..., :3]

    if light and recipe.contours:
        fall = np.sqrt(steepness) * np.float32(region.spacing)
        ink = relief.contour_ink(heights, fall, contour_interval(region))
        relief.painted(pixels, relief.CONTOUR_INK, np.rint(ink) if palette.exact else ink * 0.55)
    if region.world.has_rivers:
        from terrain.layers.water import paint_fresh_water

        paint_fresh_water(pixels, region, palette)
    if region.world.plan is not None:
        from terrain.layers.roads import paint_works

        paint_works(pixels, region, palette, light=light)
    return pixels


def contour_interval(region: Region) -> float:
    """If none was given, a round number of metres that makes 10 to 25 lines."""
    if not isinstance(region.recipe.contours, str):
        return region.recipe.contours
    surface = region.world.surface
    least = max(surface.highest - max(0, surface.lowest), 0.025) / 25
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


MAP = Layer(map_pixels)
ALBEDO = Layer(partial(map_pixels, light=False))
HEIGHT = Layer(Region.heights, Region.quantized)
