"""What every way of making land hands on: a lattice of metres, and a rule to refine it by."""

from dataclasses import dataclass, replace

import numpy as np

from terrain.land.grid import finite
from terrain.land.quadtree import Lattice, Rule, refine
from terrain.land.window import Floats, Frame


@dataclass(frozen=True)
class Surface:
    lattice: Lattice
    rule: Rule
    frame: Frame | None  # None if no option depends on the map's outline
    lowest: float  # of the home square, near enough for colouring
    highest: float
    bounds: tuple[float, float]  # hold the heights of any tile

    @property
    def home(self) -> Frame:
        return self.frame or Frame()

    def home_heights(self, level: int) -> Floats:
        """The home square at a level, which must not be coarser than the frame's."""
        finer = max(0, self.lattice.level - level)
        heights = refine(self.lattice, self.rule, self.home.window(level + finer))
        return np.ascontiguousarray(heights[:: 2**finer, :: 2**finer])

    def with_home(self, heights: Floats, level: int, *, wrap: bool) -> "Surface":
        """The surface that refines these heights of the home square instead."""
        lowest, highest = float(heights.min()), float(heights.max())
        return replace(
            self,
            lattice=finite(heights, level, wrap=wrap),
            lowest=lowest,
            highest=highest,
            bounds=with_headroom(lowest, highest),
        )


def with_headroom(lowest: float, highest: float) -> tuple[float, float]:
    """A range with room for the detail that finer levels add."""
    room = 0.1 * (highest - lowest) + 0.01
    return lowest - room, highest + room
