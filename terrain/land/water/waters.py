"""What layers, features and exports may ask of a world's water, however it was found."""

from typing import Protocol

from terrain.arrays import Floats
from terrain.land.quadtree.grid import Grid
from terrain.land.water.reaches import Reaches


class Waters(Protocol):
    """A sample's answer never depends on the rest of the grid, so tiles and strips agree."""

    def reaches(self, grid: Grid) -> Reaches:
        """At least every reach whose water comes within two samples of the grid."""

    def cut_channels(self, heights: Floats, grid: Grid) -> None:
        """Give every river its bed, in place, so that no detail added since can dam it."""

    def lake_surface(self, grid: Grid) -> Floats:
        """The height of the lake at or beside each sample, else 0. Lower ground is under it."""

    def drained_area(self, grid: Grid, spacing: float) -> Floats:
        """Square metres, of the largest stream within half of `spacing` metres of each sample."""

    def sediment(self, grid: Grid) -> Floats:
        """Metres deep."""

    def bank_wetness(self, grid: Grid) -> Floats:
        """The share of its dryness, from 0 to 1, that the ground loses to fresh water nearby."""

    @property
    def deepest(self) -> float:
        """Metres that no lake or river of the whole world is deeper than."""

    @property
    def thickest_sediment(self) -> float:
        """Metres, in the whole world."""
