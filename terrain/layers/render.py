"""A lit picture of the terrain in perspective."""

import math

import numpy as np

from terrain.draw.perspective import draw_block, sunshine
from terrain.draw.relief import Pixels, gradients
from terrain.land.curves import blurred
from terrain.layers.emphasis import emphasis
from terrain.layers.layer import Layer
from terrain.layers.picture import map_pixels, tints_of
from terrain.layers.water import RIVER, water_depth, water_kinds
from terrain.region import Region, proportioned

CELLS = 1024  # along the longer side, whatever the map's size
EXAGGERATION = 1.35
SUNLIGHT, SKYLIGHT = np.array([(0.84, 0.76, 0.62), (0.38, 0.44, 0.53)], np.float32)
SUN_ALTITUDE = 0.7  # of the map's sun; a lower one throws shadows that show the land's form


def render(region: Region) -> Pixels:
    recipe = region.recipe
    region = region.resized(proportioned(recipe.size, CELLS))
    to_cells = np.float32(EXAGGERATION * emphasis(region) / region.spacing)
    still = region.gather(
        lambda band: water_depth(band) * (water_kinds(band) != RIVER), "Rendering"
    )
    ground = region.heights() * to_cells
    top = ground + still * to_cells

    east, south = gradients(np.pad(top, 1, "edge"), 1)
    sun = recipe.sun[0], recipe.sun[1] * SUN_ALTITUDE
    bearing, altitude = map(math.radians, sun)
    length = np.sqrt(1 + east * east + south * south)
    facing = (
        1 + (south * math.cos(bearing) - east * math.sin(bearing)) / math.tan(altitude)
    ) / length
    direct = np.sqrt(np.maximum(facing, 0) + 0.1) - math.sqrt(0.1)
    direct = 1.25 * direct * sunshine(top, sun)
    surroundings = top
    for _ in range(12):
        surroundings = blurred(np.pad(surroundings, 1, "edge"))
    open_sky = (0.7 + 0.3 / length) * np.clip(1 + (top - surroundings) * 0.3, 0.6, 1.2)
    light = direct[..., None] * SUNLIGHT + open_sky[..., None] * SKYLIGHT

    colours = region.gather(lambda band: map_pixels(band, light=False), "Rendering") * light
    water = tints_of(region).palette.sea.at(0.3).astype(np.float32)
    return draw_block(ground, top, colours.astype(np.float32), water, recipe.camera)


RENDER = Layer(render, whole=True)
