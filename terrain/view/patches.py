"""Pieces of ground as the page draws them: heights, colours and, for 3D, the water's depth."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from terrain.applicability import check_tile
from terrain.arrays import Floats
from terrain.cache import is_memoized, memoized
from terrain.land.base import outline_of
from terrain.land.quadtree.window import Outline
from terrain.layers.catalogue import find_layer
from terrain.pipeline import build_world, world_of
from terrain.recipe import Recipe
from terrain.recipe.ground import LatticeSide
from terrain.region import Region, proportioned
from terrain.view.legends import shown
from terrain.world import World

SAMPLES = (65, 129, 257, 513, 1025)  # along a patch's longer side


class Patch(NamedTuple):
    facts: dict[str, Any]
    body: bytes  # little-endian float32 heights, then RGBA, then any float32 depths


def finished_world(recipe: Recipe) -> World:
    """It is cached whole as well as by stage, so that a draft can tell when it is at hand."""
    return memoized(build_world, recipe.ground, outline_of(recipe))


def draft_world(recipe: Recipe, samples: int) -> World:
    """Unless the finished world is at hand, water runs no finer than the draft can show."""
    if is_memoized(build_world, recipe.ground, outline_of(recipe)):
        return finished_world(recipe)
    if recipe.landscape is not None or not (recipe.erode or recipe.has_rivers):
        return world_of(recipe)
    visible = ((samples - 1) << recipe.zoom) + 1
    lattice = min(recipe.lattice, max(visible, LatticeSide().low))
    return world_of(replace(recipe, lattice=lattice))


def at_tile(recipe: Recipe, tile: tuple[int, int, int]) -> Recipe:
    recipe = replace(recipe, tile=tile)
    check_tile(recipe)
    return recipe


def map_tile(recipe: Recipe, world: World, layer: str, samples: int) -> Patch:
    """A square, unless the land is fitted to an oblong: then it has that oblong's proportions."""
    outline = outline_of(recipe) or Outline()
    size = proportioned((outline.columns + 1, outline.rows + 1), samples - 1)
    return _patch(Region.of(replace(recipe, size=size, scale=1), world), layer)


def scene(recipe: Recipe, world: World, layer: str, samples: int) -> Patch:
    """Exactly the ground of the recipe's map, with no light in its colours."""
    size = proportioned(recipe.size, samples - 1)
    region = Region.of(replace(recipe, shade=False), world).resized(size)
    facts, body = _patch(region, layer)
    return Patch(facts, body + _water_depth(region).astype("<f4").tobytes())


def _patch(region: Region, layer: str) -> Patch:
    pixels, legend = shown(region, layer)
    rows, columns = region.shape
    opaque = np.full((rows, columns, 4), 255, np.uint8)
    for channel in range(3):  # faster than all at once, which NumPy copies three bytes at a time
        opaque[..., channel] = pixels[..., channel]
    facts = {"rows": rows, "columns": columns, "spacing": region.spacing, "legend": legend}
    return Patch(facts, region.heights().astype("<f4").tobytes() + opaque.tobytes())


def _water_depth(region: Region) -> Floats:
    if not region.world.has_rivers:
        return np.maximum(-region.heights(), 0)
    return find_layer("water").of(region)
