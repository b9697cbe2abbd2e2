"""One map: a world seen through a grid of samples. Layers and exports are made from this."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.quadtree.grid import Grid
from terrain.recipe import Recipe
from terrain.strips import fill_in_strips
from terrain.world import World

if TYPE_CHECKING:
    from fractions import Fraction

HOME_TILE = (0, 0, 0)
UINT16_MAX = 65535


class Bounds(NamedTuple):
    """Metres east and south of the home square's north-west corner, exact however far from it."""

    west: "Fraction"
    north: "Fraction"
    east: "Fraction"
    south: "Fraction"

    @property
    def spans(self) -> tuple[tuple["Fraction", "Fraction"], ...]:
        """The two ends of the rows, then of the columns, as a grid orders its axes."""
        return (self.north, self.south), (self.west, self.east)


@dataclass(frozen=True, eq=False)
class Region:
    recipe: Recipe
    world: World
    grid: Grid
    whole: "Region | None" = field(default=None, repr=False)  # the map that this is a band of

    @classmethod
    def of(cls, recipe: Recipe, world: World) -> "Region":
        return cls(
            recipe, world, Grid.of(recipe.size, recipe.tile or HOME_TILE, world.surface.outline)
        )

    def resized(self, size: tuple[int, int]) -> "Region":
        """Exactly the same ground in `size` samples, whose cells need not be square."""
        if size == self.recipe.size:
            return self
        grid = Grid(self.grid.rows.respaced(size[1]), self.grid.columns.respaced(size[0]))
        if any(axis.steps * axis.samples >= 2**63 for axis in grid):  # places are 64-bit numbers
            raise TerrainError("an oblong tile this deep cannot be resized; give a square --size.")
        return Region(replace(self.recipe, size=size, scale=1), self.world, grid)

    def band(self, start: int, stop: int) -> "Region":
        """Some rows of the map. They share its heights, spacing and range."""
        return Region(self.recipe, self.world, self.grid.band(start, stop), self.whole or self)

    def gather(self, work: Callable[["Region"], NDArray[Any]], task: str) -> NDArray[Any]:
        """`work` on the whole map, done band by band to spare memory."""
        self.heights()
        return fill_in_strips(lambda *rows: work(self.band(*rows)), *self.shape, task)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows, then columns."""
        return self.grid.shape

    @property
    def spacing(self) -> float:
        """Metres from one sample to the next."""
        return self.recipe.extent / 2.0**self.recipe.zoom / (max(self.recipe.size) - 1)

    @property
    def origin(self) -> tuple[float, float]:
        """Metres east and south from the home square's north-west corner to the first sample."""
        return self.grid.columns.first * self.spacing, self.grid.rows.first * self.spacing

    @cached_property
    def exact_spacing(self) -> "Fraction":
        from fractions import Fraction  # a plain map would wait for it

        return Fraction(self.recipe.extent) / ((max(self.recipe.size) - 1) << self.recipe.zoom)

    @property
    def bounds(self) -> Bounds:
        (north, south), (west, east) = (
            (axis.first * self.exact_spacing, (axis.first + axis.samples - 1) * self.exact_spacing)
            for axis in self.grid
        )
        return Bounds(west, north, east, south)

    def heights(self, margin: int = 0) -> Floats:
        """Metres, with `margin` true samples more on each side. Read-only and often a view."""
        if margin > 1:
            return self.world.heights(self.grid.grown(margin))
        return self._with_margin if margin else self._with_margin[1:-1, 1:-1]

    @cached_property
    def height_range(self) -> tuple[float, float]:
        """The metres that 16-bit 0 and 65535 stand for. A tile's come from the recipe alone."""
        if self.whole is not None:
            return self.whole.height_range
        if self.recipe.tile is not None:
            return self.world.surface.bounds
        low, high = self.extremes
        return low, high if high > low else low + 1

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return float(self.heights().min()), float(self.heights().max())

    def quantized(self) -> NDArray[np.uint16]:
        """The heights as 16 bits, across `height_range`."""
        low, high = self.height_range
        values = self.heights() - np.float32(low)
        values *= np.float32(UINT16_MAX / (high - low))
        np.rint(values, out=values)
        return np.clip(values, 0, UINT16_MAX, out=values).astype(np.uint16)

    def clipping(self) -> str | None:
        """A warning if the heights run past the 16-bit range, as a rare tile's may."""
        (low, high), (lowest, highest) = self.height_range, self.extremes
        if low <= lowest and highest <= high:
            return None
        return (
            f"this tile runs from {lowest:.1f} to {highest:.1f} m, so 16-bit files are clipped to "
            f"the recipe's {low:.1f} to {high:.1f} m; --export npy keeps every height."
        )

    @cached_property
    def _with_margin(self) -> Floats:
        if self.whole is not None:
            start = self.grid.rows.first - self.whole.grid.rows.first
            return self.whole.heights(1)[start : start + self.shape[0] + 2]
        heights = self.world.heights(self.grid.grown(1))
        heights.flags.writeable = False
        return heights


def proportioned(size: tuple[int, int], cells: int, multiple: int = 1) -> tuple[int, int]:
    """The size nearest to this shape with `cells` cells along its longer side."""
    width, height = (
        max(1, round((side - 1) * cells / (max(size) - 1) / multiple)) * multiple + 1
        for side in size
    )
    return width, height
