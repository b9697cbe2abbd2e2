"""`Waters` for a world whose water runs on one lattice of the home square."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.land.quadtree.grid import Grid, from_array, interpolate, linear_weights
from terrain.land.quadtree.refine import Lattice
from terrain.land.surface import Surface
from terrain.land.water.reaches import RIVER_DEPTH, Reaches
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.water.network import Network

WIDEST_SEARCH = 16  # cells around a sample in which its largest stream is sought
BANK_MOISTURE = 0.6  # the most dryness that a bank loses, before it is blurred
HALF_WET_SHARE = 0.004  # of the map; a river that drains this wets its banks 0.7 as much
LAKE_SHARE = 0.01  # a lake wets its shore as a river that drains this does
CELLS_PER_BLUR = 256  # so that banks are about as wide on any lattice


@dataclass(frozen=True, eq=False)
class LatticeWaters:
    """Numba is imported only by the methods that need it."""

    ground: Ground
    surface: Surface
    deposits: Floats | None  # metres of sediment on the lattice, if the land is eroded
    found: "Network | None"  # a world without rivers finds it when it is first asked for

    def reaches(self, grid: Grid) -> Reaches:
        return self._network.reaches

    def cut_channels(self, heights: Floats, grid: Grid) -> None:
        from terrain.land.water.lattice_beds import cut_channels

        cut_channels(heights, grid, self._network)

    def lake_surface(self, grid: Grid) -> Floats:
        return _nearest(self._network, self._network.lakes, grid)

    def drained_area(self, grid: Grid, spacing: float) -> Floats:
        """0 outside the home square."""
        network, extent = self._network, self.ground.extent
        canvas = network.canvas
        search = min(int(spacing * canvas.across / extent / 2), WIDEST_SEARCH)
        share = _nearest(network, memoized(_dilated_share, network, search), grid)
        rows, columns = (
            (np.abs(places - (cells - 1) / 2) <= cells / 2) | canvas.wrap
            for places, cells in zip(network.reaches.samples(grid), canvas.shape, strict=True)
        )
        area: Floats = share * (rows[:, None] & columns) * np.float32(extent**2)
        return area

    def sediment(self, grid: Grid) -> Floats:
        if self.deposits is None:
            return np.zeros(grid.shape, np.float32)
        level = self.surface.lattice_level(self.ground.lattice)
        lattice = from_array(self.deposits, level, wrap=self.ground.wrap)
        return np.maximum(interpolate(lattice, grid, linear_weights), 0)

    def bank_wetness(self, grid: Grid) -> Floats:
        return interpolate(memoized(_banks, self._network), grid, linear_weights).clip(0, 1)

    @property
    def deepest(self) -> float:
        reaches, lakes = self._network.reaches, self._network.lakes
        river = float(reaches.half_width.max(initial=0)) * 2 * RIVER_DEPTH * reaches.cell
        return max(float(lakes.max()) - max(self.surface.bounds[0], 0), river)

    @property
    def thickest_sediment(self) -> float:
        return 0 if self.deposits is None else float(self.deposits.max())

    @property
    def _network(self) -> "Network":
        from terrain.land.water.network import find_network

        return self.found or memoized(find_network, self.ground, self.surface)


def _nearest(network: "Network", values: Floats, grid: Grid) -> Floats:
    """One of the lattice's arrays at the point nearest each sample."""
    for dimension, places in enumerate(network.reaches.samples(grid)):
        points = np.floor(places + 0.5).astype(np.int64)
        cells = network.canvas.shape[dimension]
        points = points % cells if network.canvas.wrap else points.clip(0, cells - 1)
        values = values.take(points, axis=dimension)
    return values


def _dilated_share(network: "Network", cells: int) -> Floats:
    """So that a river which passes between two samples is not missed."""
    share = network.share
    for _ in range(cells):
        share = network.canvas.dilate(share)
    return share


def _banks(network: "Network") -> Lattice:
    canvas = network.canvas
    share = np.where(network.lakes > 0, np.float32(LAKE_SHARE), network.share)
    wet = canvas.dilate(np.sqrt(share / (share + np.float32(HALF_WET_SHARE))))
    wet = canvas.softened(wet, 2 + int(canvas.across) // CELLS_PER_BLUR) * np.float32(BANK_MOISTURE)
    return from_array(canvas.closed(wet), network.reaches.level, wrap=canvas.wrap)
