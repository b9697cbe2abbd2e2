"""What the thickness of a landscape's sediment means: silt, a fan's gravel, or a playa's clay."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.water.waters import Waters
from terrain.recipe.ground import Ground

F = np.float32
# These are metres.
DEEP_GRAVEL = F(25)  # only a fan or a filled basin has as much
THICKEST_GRAVEL, THICKEST_CLAY = F(60), F(170)
SHORE, SHORE_WIDTH = F(115), F(16)  # at a playa's edge, and the rise across that


def may_hold_playas(ground: Ground, waters: Waters) -> bool:
    return ground.landscape is not None and waters.thickest_sediment > float(SHORE)


def gravel_share(sediment: Floats) -> Floats:
    """1 on a fan or a playa, and 0 on a floodplain."""
    return smoothstep(sediment * (2 / DEEP_GRAVEL) - 1)


def playa_share(sediment: Floats) -> Floats:
    return smoothstep((sediment - SHORE) / SHORE_WIDTH + F(0.5))
