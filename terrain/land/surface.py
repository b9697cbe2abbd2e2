"""What every way of making land hands on: a lattice of metres, and a rule to refine it by."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.flat_sea import FlatSea
from terrain.land.quadtree.grid import Axis, Grid, from_array, sample
from terrain.land.quadtree.refine import Lattice, Rule
from terrain.land.quadtree.window import Outline, Window
from terrain.recipe.ground import LARGEST_LATTICE

HEADROOM = 0.1  # of a range, added at each end
LEAST_HEADROOM = 0.01  # metres, so that flat land has a range too


@dataclass(frozen=True, eq=False)
class Surface:
    lattice: Lattice
    rule: Rule
    outline: Outline | None  # None if no option depends on the map's outline
    lowest: float  # of the home square, near enough for colouring
    highest: float
    bounds: tuple[float, float]  # hold the heights of any tile
    mipmaps: tuple[Lattice, ...] = ()  # coarser lattices, each used for the grids that it can serve
    rainfall: Lattice | None = None  # times the usual, where the kind of country decides it
    overlays: tuple[Callable[[Floats, Grid], None], ...] = ()  # edits, which change the samples
    flat_sea: FlatSea | None = None
    unedited: "Surface | None" = None  # which decides where rain falls, so that edits stay local
    sharpened: Callable[[Lattice], Lattice] | None = None  # for samples that miss its points

    @property
    def home(self) -> Outline:
        return self.outline or Outline()

    def heights(self, window: Window) -> Floats:
        level, top, left, rows, columns = window
        return self.sample(Grid(Axis(top, rows, 1, 2**level), Axis(left, columns, 1, 2**level)))

    def sample(self, grid: Grid, *, keep_points: bool = False) -> Floats:
        lattice = next((each for each in self.mipmaps if grid.fits(each.level)), self.lattice)
        if self.sharpened and grid.misses(lattice.level):
            lattice = self.sharpened(lattice)
        heights = sample(lattice, self.rule, grid, keep_points=keep_points and not self.mipmaps)
        if self.flat_sea:
            heights = self.flat_sea.calmed(heights, grid)
        if self.overlays and heights.base is not None:
            heights = heights.copy()  # it may be part of a cached lattice
        for overlay in self.overlays:
            overlay(heights, grid)
        return heights

    def lattice_level(self, lattice_side: int) -> int:
        """The level that erosion and rivers work on. A finer control grid keeps its own."""
        if max(self.home.rows, self.home.columns) >= LARGEST_LATTICE:
            raise TerrainError(
                f"erosion, rivers and flow take a --from file of at most {LARGEST_LATTICE} "
                "samples across; give --thin or --crop."
            )
        return max((lattice_side - 1).bit_length() - 1, self.home.level)

    def with_home(self, heights: Floats, level: int, *, wrap: bool) -> "Surface":
        """The surface that refines these heights of the home square instead."""
        lowest, highest = float(heights.min()), float(heights.max())
        return replace(
            self,
            lattice=from_array(heights, level, wrap=wrap),
            overlays=(),
            unedited=None,
            flat_sea=None if self.overlays else self.flat_sea,  # they may have raised land there
            lowest=lowest,
            highest=highest,
            bounds=with_headroom(lowest, highest),
        )


def with_headroom(lowest: float, highest: float) -> tuple[float, float]:
    """A range with room for the detail that finer levels add."""
    room = HEADROOM * (highest - lowest) + LEAST_HEADROOM
    return lowest - room, highest + room
