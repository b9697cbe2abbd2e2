"""How far a picture of a continent overstates its slopes and rivers, as an atlas does."""

import math

from terrain.land.countries import continental_share
from terrain.region import Region

TRUE_SPACING = 100  # metres; samples that lie farther apart miss the hillsides between them


def emphasis(region: Region) -> float:
    """1 for any land but a landscape of more than the usual extent, and for that one close up."""
    if not region.recipe.landscape:
        return 1
    coarse = math.sqrt(max(region.spacing / TRUE_SPACING, 1))
    return 1 + (coarse - 1) * continental_share(region.recipe.extent)
