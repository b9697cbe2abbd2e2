"""Playas: the level beds of clay and salt between a desert basin's fans.

The sediment is thicker under one than anywhere else, which is how every level knows of it.
"""

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.geology import Geology
from terrain.land.erosion.local.stencils import F, blur, slope
from terrain.land.quadtree.window import Window
from terrain.land.water.sediments import THICKEST_CLAY, THICKEST_GRAVEL

FULL_RELIEF = F(1350)  # metres
BURIAL = F(0.052)  # of the relief, at most
REACH = 2  # points that `with_clay` reads
STEEPEST = F(0.002)  # of the relief, across a cell of the first level
RAGGED = F(0.055)  # chance's part in the clay's thickness, at each level


def clay_depths(geology: Geology, window: Window, drained: Floats) -> Floats:
    """Metres of the fans' toes that clay buries. A basin that a river has `drained` holds none."""
    is_shut_in = smoothstep(geology.broad_noise("playas", window, 4) * F(0.5) + F(0.65))
    depths: Floats = is_shut_in * (1 - smoothstep(drained * 2)) * (geology.typical.relief * BURIAL)
    return depths


def deepened(geology: Geology, gravel: Floats) -> Floats:
    """On a small map fans are lower, but must count as deep, or gullies would destroy them."""
    gain = max(FULL_RELIEF / geology.typical.relief, F(1))
    sediment: Floats = np.minimum(gravel * gain, THICKEST_GRAVEL)
    return sediment


def with_clay(geology: Geology, heights: Floats, sediment: Floats, flooded: Floats) -> Floats:
    """Clay settles on level ground, where it has `flooded` the fans by some metres."""
    relief = geology.typical.relief
    is_low = smoothstep(flooded / (relief * BURIAL * F(0.25)))
    is_level = smoothstep(2 - slope(heights) / (relief * STEEPEST))
    covered: Floats = sediment + (THICKEST_CLAY - sediment) * blur(is_low * is_level, 1)
    return covered


def frayed(sediment: Floats, patches: Floats) -> Floats:
    """Each level gives a shore smaller bays."""
    clay = np.maximum(sediment - THICKEST_GRAVEL, 0)
    changed: Floats = np.minimum(sediment + clay * patches * RAGGED, THICKEST_CLAY)
    return changed
