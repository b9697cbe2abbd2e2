"""Whole-array work on one level of a finite map, which may wrap."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.curves import blurred
from terrain.land.quadtree.grid import Weights, cubic_weights, stretched
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Window


@dataclass(frozen=True)
class Canvas:
    """A wrapped map's arrays leave out the last row and column, which repeat the first."""

    seed: int | str
    shape: tuple[int, int]
    across: float  # cells along the home square's longer side
    wrap: bool

    def coarser(self, across: float) -> "Canvas":
        """The same ground with about this many cells across, or itself if it has no more."""
        if across >= self.across:
            return self
        extra = not self.wrap
        rows, columns = (
            max(3, round((n - extra) * across / self.across)) + extra for n in self.shape
        )
        return Canvas(self.seed, (rows, columns), across, self.wrap)

    def fitted(self, values: Floats, weights: Weights = cubic_weights) -> Floats:
        """Another canvas's values, resampled to this one."""
        if values.shape == self.shape:
            return values
        rows, columns = self.shape
        shape = (rows + self.wrap, columns + self.wrap)
        fitted = stretched(self.closed(values), shape, wrap=self.wrap, weights=weights)
        return np.ascontiguousarray(fitted[:rows, :columns])

    def closed(self, values: Floats) -> Floats:
        """With the repeated last row and column put back."""
        return np.pad(values, (0, 1), "wrap") if self.wrap else values

    def inside(self, margin: int) -> tuple[slice, slice]:
        return slice(margin, self.shape[0] - margin), slice(margin, self.shape[1] - margin)

    def padded(self, values: Floats) -> Floats:
        return np.pad(values, 1, "wrap") if self.wrap else np.pad(values, 1, "edge")

    def softened(self, values: Floats, passes: int = 1) -> Floats:
        for _ in range(passes):
            values = blurred(self.padded(values))
        return values

    def dilate(self, values: Floats) -> Floats:
        """The greatest value among each point and its eight neighbours."""
        around = self.padded(values)
        around = np.maximum(np.maximum(around[:-2], around[2:]), around[1:-1])
        greatest: Floats = np.maximum(np.maximum(around[:, :-2], around[:, 2:]), around[:, 1:-1])
        return greatest

    def slope(self, heights: Floats) -> Floats:
        """The slope at each point, in height per cell."""
        around = self.padded(heights)
        east, south = around[1:-1, 2:] - around[1:-1, :-2], around[2:, 1:-1] - around[:-2, 1:-1]
        return np.sqrt(east * east + south * south) * np.float32(0.5)

    def chance(self, stream: str) -> Floats:
        return Offsets(self.seed, stream).uniform(self._window)

    def noise(self, stream: str, features: float) -> Floats:
        """Smooth Gaussian noise with this many independent values across the home square."""
        coarse = self.coarser(features)
        return self.fitted(Offsets(self.seed, stream).normal(coarse._window))

    def exits(self, heights: Floats) -> NDArray[np.bool_]:
        """Where water may leave the map. A wrapped map has no edge, but needs one way out if it
        has no sea: the lowest point of its seam."""
        edge = np.ones(self.shape, bool)
        edge[1 : None if self.wrap else -1, 1 : None if self.wrap else -1] = False
        if not self.wrap:
            return edge
        lowest = np.zeros(self.shape, bool)
        lowest.flat[np.where(edge, heights, np.inf).argmin()] = heights.min() > 0
        return lowest

    @property
    def _window(self) -> Window:
        return Window(int(self.across).bit_length(), 0, 0, *self.shape)
