"""A sea that a model gives as one exact level. Detail added to it would rise as specks of land."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import Grid, interpolate, linear_weights
from terrain.land.quadtree.refine import Lattice
from terrain.strips import strips_of

SHORE, SHORE_WIDTH = np.float32(0.35), np.float32(0.6)  # of the way from a sea sample to land


class FlatSea(NamedTuple):
    level: float
    land: Lattice  # 0 at the samples of that sea, and 1 at all others

    def calmed(self, heights: Floats, grid: Grid) -> Floats:
        """The heights, changed in place unless they are part of another array."""
        heights, level = np.require(heights, requirements=("W", "O")), np.float32(self.level)
        for start, stop in strips_of(*grid.shape, 2**20):
            land = interpolate(self.land, grid.band(start, stop), linear_weights)
            share, band = smoothstep((land - SHORE) / SHORE_WIDTH), heights[start:stop]
            np.copyto(band, level + (band - level) * share, where=share < 1)
        return heights
