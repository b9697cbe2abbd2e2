"""The first stage: uneroded land, from the seed alone or steered by the user's heights."""

from typing import TYPE_CHECKING

import numpy as np

from terrain.cache import memoized
from terrain.land.quadtree.window import Outline
from terrain.land.shaping.natural import natural_surface
from terrain.land.surface import Surface
from terrain.recipe import Recipe
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.shaping.steered import Control

OUTLINE_LEVEL = 5  # an oblong's proportions are rounded to 32nds, so near sizes share a world


def base_land(ground: Ground, outline: Outline | None) -> Surface:
    if control := control_of(ground):
        from terrain.land.shaping.steered import steered_surface

        return steered_surface(ground, control, outline or Outline())
    return natural_surface(ground, outline)


def outline_of(recipe: Recipe) -> Outline | None:
    """The map's proportions, if the land is fitted to them rather than cut to them."""
    if not (recipe.wrap or recipe.is_steered or recipe.shape != "none"):
        return None
    width, height = (side - 1 for side in recipe.size)
    longest = max(width, height)
    rows, columns = (max(1, round(side * 2**OUTLINE_LEVEL / longest)) for side in (height, width))
    outline = Outline(OUTLINE_LEVEL, rows, columns)
    while outline.rows % 2 == 0 and outline.columns % 2 == 0:
        outline = Outline(outline.level - 1, outline.rows // 2, outline.columns // 2)
    return outline


def control_of(ground: Ground) -> "Control | None":
    if ground.from_ is not None:
        from terrain.land.imported.grids import read_control

        return memoized(read_control, ground.from_)
    if ground.corners is not None:
        from terrain.land.shaping.steered import Control

        return Control(np.array(ground.corners, np.float32).reshape(2, 2), True, "--corners")
    return None
