"""The hillsides that gullies spare: belts of massive rock, and slopes that follow its beds."""

import math

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.stencils import F, blur, slope, smoothstep

BLURS = 2  # with the slope it reads three points, which each caller's margin holds
MASSIVE, DIP_SLOPES = F(1.09), F(2.1)  # how far each decides, and so how sharp a slab's edge is
SHATTERED = F(1)  # how far frost breaks one up towards its crest
GENTLE = F(0.05)  # such a slope hardly faces any way, and one about twice as steep may be a slab


def slabs(geology: Geology, country: Traits, heights: Floats, level: int) -> Floats:
    """From 0 to 1. The beds dip across the grain, one way or the other by district."""
    smooth, (down, east) = blur(heights, BLURS), geology.grain
    rise, per_cell = np.zeros_like(smooth), F(0.5 / math.sqrt(down * down + east * east))
    rise[1:-1] = (smooth[2:] - smooth[:-2]) * (down * per_cell)
    rise[:, 1:-1] += (smooth[:, 2:] - smooth[:, :-2]) * (east * per_cell)
    fall, gentle = slope(smooth), F(geology.cell(level)) * GENTLE
    with_beds = rise / (fall + gentle) * (country.dip * 2).clip(-1, 1)
    crest = np.maximum(heights - smooth, 0) / (fall + gentle) * country.shattering
    chosen = country.massive * MASSIVE + with_beds * DIP_SLOPES + country.slabs
    chosen = smoothstep(np.minimum(chosen, 1) - crest * SHATTERED)
    return chosen * smoothstep(fall / (gentle * 2) - F(0.6))
