"""The first stage: uneroded land, from the seed alone or steered by the user's heights."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Outline, Window
from terrain.land.shaping.natural import natural_surface
from terrain.land.surface import Surface
from terrain.recipe import Recipe
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.imported.model import Model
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


def model_of(ground: Ground) -> "Model | None":
    """The --from file, read as the options say, with its water at 0."""
    if ground.from_ is None:
        return None
    from terrain.land.imported.grids import read_model
    from terrain.land.imported.model import levelled
    from terrain.land.imported.reading import Reading

    reading = Reading(ground.read_as, ground.band, ground.crop, ground.thin)
    model = memoized(read_model, ground.from_, reading)
    relief = ground.relief if model.is_unit else None
    if model.in_metres and (relief or ground.sea_level):
        model = memoized(levelled, model, relief, ground.sea_level)
    # A small model is real ground too, but without these options recipes rely on its added hills.
    is_survey = model.placement and (ground.landscape or ground.crop or ground.thin)
    return replace(model, is_survey=True) if is_survey else model


def unrounded_land(ground: Ground, outline: Outline | None) -> Surface:
    """The base land as water meets it: a plain in whole metres has its slope back."""
    surface, model = memoized(base_land, ground, outline), model_of(ground)
    if model is None or model.step is None or not model.is_detailed(ground.sketch):
        return surface
    from terrain.land.imported.steps import is_stepped

    if not is_stepped(model.values, model.step):
        return surface

    def heights(window: Window) -> Floats:  # on use, since most maps never ask where water goes
        return memoized(_unrounded_lattice, ground, outline).heights(window)

    return replace(surface, lattice=Lattice(surface.lattice.level, heights))


def _unrounded_lattice(ground: Ground, outline: Outline | None) -> Lattice:
    from terrain.land.imported.steps import unrounded
    from terrain.land.shaping.steered import steered_surface

    model = model_of(ground)
    assert model and model.step
    smooth = replace(model, values=unrounded(model.values, model.step, wrap=ground.wrap))
    return steered_surface(ground, smooth, outline or Outline()).lattice


def control_of(ground: Ground) -> "Control | None":
    if ground.from_ is not None:
        return model_of(ground)
    if ground.corners is not None:
        from terrain.land.shaping.steered import Control

        return Control(np.array(ground.corners, np.float32).reshape(2, 2), True, "--corners")
    return None
