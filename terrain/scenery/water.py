"""The surfaces of rivers and lakes.

They share the ground's own vertices, each raised by the depth there. The depth is negative all
round the rim, so a surface ends inside its banks and cannot hang in the air.
"""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.draw.relief import Pixels
from terrain.formats.palettes import load_palette
from terrain.land.water.reaches import (
    Reaches,
    banks_shown,
    midstream_widths,
    overflow_widths,
    stroke_widths,
)
from terrain.recipe import Recipe
from terrain.region import Region
from terrain.scenery.colours import Array, as_bytes
from terrain.scenery.lattice import at_any_corner, triangulated
from terrain.scenery.materials import normal_map
from terrain.scenery.textures.canvas import Canvas

DRY = np.float32(-0.3)  # metres of depth, far from any water
LEAST_HALF_WIDTH = 0.75  # samples; a thinner river would break up on a diagonal
THINNEST = 0.06  # samples of half width; a thinner river is left out
FILM = 0.22  # metres over the middle of a bed that the samples are too coarse to cut
OVERFLOW = 1.0  # samples beyond its width over which a river may seek its banks
BANK_SLOPE = 0.5
MOUTH = 0.02  # metres; a river that lay closer above the sea would flicker with it
SLOWEST, FASTEST, PACE = 0.35, 2.5, 7  # metres a second, and those at a gradient of 1


class Water(NamedTuple):
    positions: Floats  # metres east, up and south from the region's north-west corner
    triangles: Array
    depth: Floats  # metres
    flow: Floats  # metres a second, east and south


def water_colours(recipe: Recipe) -> tuple[Array, Array, Array]:
    """Of the sea's shallows, of its deeps, and of fresh water, in sRGB."""
    palette = load_palette(recipe.palette)
    murk = np.array((0.55, 0.7, 0.5))  # a map's rivers are bluer than real ones
    return (
        palette.sea.at(0.03) * (0.6, 0.92, 0.85),
        palette.sea.at(0.6) * 0.8,
        murk * palette.fresh_water,
    )


def ripples() -> Pixels:
    """A picture that tiles: the tilt of small waves in red and green, and foam in blue."""
    canvas = Canvas(256, "ripples")
    tilts = normal_map(canvas.noise(3, 45, 1.7, stretch=1.6) * 2.2)[..., :2]
    lace = 0.75 - 0.9 * canvas.cells(13, 13, 0.012)[0] + 0.13 * canvas.noise(4, 90, 0.7)
    return np.dstack((tilts, as_bytes(lace)))


def fresh_water(region: Region) -> Water:
    depth = region.gather(fresh_depth, "Filling the rivers")
    level, is_wet = region.heights() + depth, depth > 0
    is_level = (
        np.abs(level[1:, 1:] - level[:-1, :-1]) + np.abs(level[1:, :-1] - level[:-1, 1:]) < 1e-3
    )
    rows, columns, triangles = triangulated(
        at_any_corner(is_wet), is_level & ~at_any_corner(depth < 1)
    )
    positions = np.column_stack(
        (columns * region.spacing, level[rows, columns], rows * region.spacing)
    )
    flow = _flow(region)[rows, columns] if len(rows) else np.empty((0, 2), np.float32)
    return Water(positions.astype(np.float32), triangles, depth[rows, columns], flow)


def fresh_depth(region: Region) -> Floats:
    """Metres of river or lake over each sample. Beside them it is how far below the surface is."""
    heights = region.heights()
    if not region.world.has_rivers:
        return np.full_like(heights, DRY)
    reaches = region.world.waters.reaches(region.grid)
    shown, levels = banks_shown(reaches, region.spacing), reaches.bed + reaches.depth
    outside, level = _beside_rivers(region, reaches, overflow_widths(reaches, shown), levels)
    aside = outside
    if shown.any():
        aside = _beside_rivers(region, reaches, midstream_widths(reaches, shown), levels)[0]
    middle = np.minimum(aside / np.float32(-LEAST_HALF_WIDTH * region.spacing), 1) * FILM
    banks = (np.float32(OVERFLOW * region.spacing) - outside) * np.float32(BANK_SLOPE)
    river = np.where(level > 0, np.maximum(np.minimum(level - heights, banks), middle), DRY)
    lake = region.world.waters.lake_surface(region.grid)
    depth = np.where(lake > 0, lake - heights, river)
    depth = np.where((lake > 0) & (depth <= 0) & (river > 0), river, depth)
    # A river's bed reaches the sea's level long before its water does. Only then does it dip under.
    at_sea = np.where(heights + river > MOUTH, river, np.minimum(heights, DRY / 8))
    return np.where(heights > 0, depth, at_sea).astype(np.float32)


def _beside_rivers(
    region: Region, reaches: Reaches, widths: Floats, values: Floats
) -> tuple[Floats, Floats]:
    """Metres from each sample to the nearest river's edge, and the value of its nodes there."""
    from terrain.land.water.raster import rasterise  # brings in Numba

    sample = region.spacing / reaches.cell
    strokes = stroke_widths(widths, LEAST_HALF_WIDTH * sample, THINNEST * sample)
    clearance, found = rasterise(reaches, region.grid, strokes, (OVERFLOW + 1.5) * sample, values)
    return clearance * np.float32(reaches.cell), found


def _flow(region: Region) -> Floats:
    reaches = region.world.waters.reaches(region.grid)
    length, level = np.hypot(*reaches.run.T) + 1e-9, reaches.bed + reaches.depth
    gradient = np.maximum(level - level[reaches.receiver], 0) / (length * reaches.cell)
    speed = np.minimum(SLOWEST + PACE * gradient, FASTEST) / length
    widths = overflow_widths(reaches, banks_shown(reaches, region.spacing))
    parts = [
        _beside_rivers(region, reaches, widths, (run * speed).astype(np.float32))[1]
        for run in reaches.run.T
    ]
    is_still = region.world.waters.lake_surface(region.grid) > region.heights()
    return np.stack(parts[::-1], axis=-1) * ~is_still[..., None]
