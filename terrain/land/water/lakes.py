"""Lakes: hollows that fill to the height at which they spill."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.water.flow import Drainage, Points


@kernel
def spill_heights(surfaces: Floats, order: Points, receiver: Points) -> Floats:
    """Raise heights, in place, to the height at which water would stand on them."""
    for point in order:
        surfaces[point] = max(surfaces[point], surfaces[receiver[point]])
    return surfaces


def lake_surfaces(heights: Floats, drainage: Drainage, fewest_cells: float) -> Floats:
    """The water's height at each point of a lake that large or larger, and 0 elsewhere."""
    surfaces = spill_heights(heights.flatten(), drainage.order, drainage.receiver)
    flooded = np.flatnonzero((surfaces > heights.ravel()) & (heights.ravel() > 0))
    # One lake has one spill point, so its height tells it from all others.
    _, lake, cells = np.unique(surfaces[flooded], return_inverse=True, return_counts=True)
    large = flooded[cells[lake] >= fewest_cells]
    lakes = np.zeros(heights.size, np.float32)
    lakes[large] = surfaces[large]
    return lakes.reshape(heights.shape)
