"""A desert basin's colours: the salt of its playas, and the pale washes on its fans."""

import numpy as np

from terrain.arrays import Floats
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels, painted
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import interpolate, linear_weights
from terrain.land.water.sediments import (
    SHORE,
    THICKEST_CLAY,
    gravel_share,
    may_hold_playas,
    playa_share,
)
from terrain.region import Region

F = np.float32
SALT = (244, 240, 230)
MUD, CRUST, WASH = F(0.35), F(0.42), F(0.4)  # shares of that: at a shore, more within, in a wash
DAMP = F(0.45)  # the share of the crust that a wash lacks
HALF_WASHED = F(40)  # samples that drain to a wash half as pale
DESERT_RAIN = F(0.3)  # beside that of wet hills; with twice as much, a wash is overgrown


def has_playas(region: Region) -> bool:
    return may_hold_playas(region.world.ground, region.world.waters)


def playa_cover(region: Region) -> Floats:
    """1 on a playa, and 0 off it."""
    return playa_share(_sediment(region))


def paint_desert(colours: Pixels, region: Region, palette: Palette) -> None:
    """In place. A palette that is unshaded or exact is a key to the heights, and is left so."""
    if not (has_playas(region) and palette.shaded) or palette.exact:
        return
    sediment = _sediment(region)
    is_gravel = gravel_share(sediment)
    if is_gravel.any() and (rain := region.world.surface.rainfall) is not None:
        is_gravel *= smoothstep(2 - interpolate(rain, region.grid, linear_weights) / DESERT_RAIN)
        drained = region.world.waters.drained_area(region.grid, region.spacing)
        washed = drained / (drained + HALF_WASHED * F(region.spacing**2))
        crust = smoothstep((sediment - SHORE) / (THICKEST_CLAY - SHORE)) * (1 - washed * DAMP)
        wash = washed * is_gravel * WASH
        painted(colours, SALT, wash + (MUD + crust * CRUST - wash) * playa_share(sediment))


def _sediment(region: Region) -> Floats:
    return region.world.waters.sediment(region.grid) * (region.heights() > 0)
