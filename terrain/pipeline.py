"""How a recipe becomes a world: the stages, in order."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from terrain.arrays import Floats
from terrain.land.quadtree.grid import Grid, sample
from terrain.land.quadtree.window import Outline
from terrain.land.shaping.natural import natural_surface
from terrain.land.surface import Surface
from terrain.recipe import Recipe
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.erosion.lattice.stages import Eroded
    from terrain.land.shaping.steered import Control
    from terrain.land.water.waters import Waters

OUTLINE_LEVEL = 5  # an oblong's proportions are rounded to 32nds, so near sizes share a world
_building = threading.Lock()


@dataclass(frozen=True, eq=False)
class World:
    """The fixed work that all sizes and tiles of one recipe share."""

    ground: Ground
    outline: Outline | None
    surface: Surface
    eroded: "Eroded | None" = None
    waters: "Waters | None" = None

    def heights(self, grid: Grid) -> Floats:
        heights = sample(
            self.surface.lattice, self.surface.rule, grid, keep_points=self.ground.is_steered
        )
        if self.waters is not None:
            self.waters.cut_channels(heights, grid)
        return heights

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the slow stages' results, and repeats only the quick ones."""
        return build_world, (self.ground, self.outline, self.eroded, self.waters)


def build_world(
    ground: Ground,
    outline: Outline | None,
    eroded: "Eroded | None" = None,
    waters: "Waters | None" = None,
) -> World:
    # A stage is imported when it runs: most maps need few, and water brings in Numba.
    if control := control_of(ground):
        from terrain.land.shaping.steered import steered_surface

        surface = steered_surface(ground, control, outline or Outline())
    else:
        surface = natural_surface(ground, outline)

    if ground.erode:
        from terrain.land.erosion.lattice.stages import erode, eroded_surface

        eroded = eroded or erode(ground, surface)
        surface = eroded_surface(ground, surface, eroded)

    if ground.terraces:
        from terrain.land.shaping.terraces import terraced

        surface = terraced(surface, ground.terraces)

    if ground.has_rivers and waters is None:
        from terrain.land.water.waters import Waters

        waters = Waters.of(ground, surface)
    return World(ground, outline, surface, eroded, waters)


_recent_world = lru_cache(maxsize=4)(build_world)


def world_of(recipe: Recipe) -> World:
    """The last few worlds are kept, so tile after tile of one recipe pays for it once."""
    with _building:
        return _recent_world(recipe.ground, outline_of(recipe))


def outline_of(recipe: Recipe) -> Outline | None:
    """The map's proportions, if the land is fitted to them rather than cut to them."""
    if not (recipe.wrap or recipe.is_steered or recipe.shape != "none"):
        return None
    width, height = (side - 1 for side in recipe.size)
    longest = max(width, height)
    rows, columns = (max(1, round(side * 2**OUTLINE_LEVEL / longest)) for side in (height, width))
    frame = Outline(OUTLINE_LEVEL, rows, columns)
    while frame.rows % 2 == 0 and frame.columns % 2 == 0:
        frame = Outline(frame.level - 1, frame.rows // 2, frame.columns // 2)
    return frame


def control_of(ground: Ground) -> "Control | None":
    if ground.from_ is not None:
        from terrain.land.imported.grids import read_control

        return read_control(ground.from_)
    if ground.corners is not None:
        from terrain.land.shaping.steered import Control

        return Control(np.array(ground.corners, np.float32).reshape(2, 2), True, "--corners")
    return None
