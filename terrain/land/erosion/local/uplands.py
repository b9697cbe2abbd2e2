"""A continent's uplands and plains. Its ranges are far too wide for their height to have steep
sides, so they owe their ruggedness to the valleys that the finer levels cut in them.
"""

import numpy as np

from terrain.arrays import Floats
from terrain.land.countries import continental_forms, power_of
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.stencils import F

FULL_UPLAND = F(0.55)  # of the relief
CALM_PLAIN = F(0.3)  # the share of a country's rolling that is left at the sea's level
UPLAND_FALL = 0.13  # of the relief, across a cell that holds one hill
HILL, RANGE = 350, 4000  # metres; cells as wide as these get half of that
FIRST_SHARE = 0.4  # the most that the first level gets, since it would lift whole ranges


def least_falls(geology: Geology, country: Traits, heights: Floats, level: int, run: F) -> Floats:
    """The metres across a cell to which gullies steepen even level ground."""
    usual, share = run * country.rolling, F(continental_forms(geology.ground))
    if not share:
        return np.full_like(heights, usual)
    upland = (heights / (country.relief * FULL_UPLAND)).clip(0, 1)
    upland *= np.sqrt(upland)
    more = country.relief * (1 - country.strata) * F(upland_fall(geology, level))
    falls: Floats = usual * (1 - (1 - upland) * (share * (1 - CALM_PLAIN))) + more * upland
    return falls


def upland_fall(geology: Geology, level: int) -> float:
    """What a level adds to those in the highest country, in reliefs."""
    cell, ground = geology.cell(level), geology.ground
    hills, ranges = (cell * cell / (width * width) for width in (HILL, RANGE))
    share = min(1 / (1 + ranges * ranges), FIRST_SHARE if level == geology.first else 1)
    return UPLAND_FALL * hills / (1 + hills) * share * continental_forms(ground) * power_of(ground)
