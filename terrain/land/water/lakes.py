"""Lakes: hollows that fill to the level at which they spill."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.water.flow import Drainage, Points


@kernel
def spill_levels(levels: Floats, order: Points, receiver: Points) -> Floats:
    """Raise heights, in place, to the level at which water would stand on them."""
    for point in order:
        levels[point] = max(levels[point], levels[receiver[point]])
    return levels


def lake_levels(heights: Floats, drainage: Drainage, fewest_cells: float) -> Floats:
    """The water's level at each point of a lake that large or larger, and 0 elsewhere."""
    levels = spill_levels(heights.flatten(), drainage.order, drainage.receiver)
    flooded = np.flatnonzero((levels > heights.ravel()) & (heights.ravel() > 0))
    # One lake has one spill point, so its level tells it from all others.
    _, lake, cells = np.unique(levels[flooded], return_inverse=True, return_counts=True)
    large = flooded[cells[lake] >= fewest_cells]
    lakes = np.zeros(heights.size, np.float32)
    lakes[large] = levels[large]
    return lakes.reshape(heights.shape)
