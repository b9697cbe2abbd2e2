"""A world: the fixed work that all sizes and tiles of one recipe share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from terrain.arrays import Floats
from terrain.land.quadtree.grid import Grid
from terrain.land.quadtree.window import Outline
from terrain.land.surface import Surface
from terrain.land.water.waters import Waters
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.fitting.plan import Plan


@dataclass(frozen=True, eq=False)
class World:
    ground: Ground
    outline: Outline | None  # the map's proportions, if the land is fitted to them
    surface: Surface
    waters: Waters  # a world without rivers still drains
    rebuild: Callable[[], "World"]  # what is pickled, since a surface holds closures
    plan: "Plan | None" = None  # of its pads, towns and roads, if it has any

    @property
    def has_rivers(self) -> bool:
        """Whether rivers and lakes are cut into the heights, drawn and written."""
        return self.ground.has_rivers or self.ground.has_drawn_water

    @cached_property
    def key(self) -> frozenset[object]:
        """For the cache. A frozenset keeps its hash, which is slow to find with many edits."""
        return frozenset((self.surface, self.ground))

    def heights(self, grid: Grid) -> Floats:
        heights = None if self.plan is None else self.plan.surveyed(grid)
        if heights is None:
            heights = self.surface.sample(grid, keep_points=self.ground.is_steered)
            if self.has_rivers:
                self.waters.cut_channels(heights, grid)
        if self.plan is not None:
            self.plan.fit(heights, grid)
        return heights

    def lake_surface(self, grid: Grid) -> Floats:
        """It may be a view."""
        surface = None if self.plan is None else self.plan.site.surveyed_water(grid)
        return self.waters.lake_surface(grid) if surface is None else surface

    def __reduce__(self) -> tuple[object, ...]:
        return self.rebuild, ()
