"""How a recipe becomes files: every stage, in order.

A stage is given the result before it and only the options that it reads, and is cached by those.
It is imported when it runs, since most maps need few and water brings in Numba.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from terrain.applicability import notes_on_flags, notes_on_reading
from terrain.cache import memoized
from terrain.export.save import Saved, is_picture, save
from terrain.land.base import base_land, outline_of, unrounded_land
from terrain.land.edits import stages as editing
from terrain.land.quadtree.window import Outline
from terrain.land.water.lattice import LatticeWaters
from terrain.recipe import Recipe
from terrain.recipe.ground import Ground
from terrain.region import Region
from terrain.request import Request
from terrain.world import World

if TYPE_CHECKING:
    from terrain.land.erosion.lattice.stages import Eroded
    from terrain.land.water.network import Network

EROSION_SETTINGS = ("strength", "valley_size", "steepness", "sediment")


def build_world(
    ground: Ground,
    outline: Outline | None,
    eroded: "Eroded | None" = None,
    network: "Network | None" = None,
) -> World:
    """A worker is sent `eroded` and `network`, and so repeats only the quick stages."""
    if ground.landscape is not None:
        return _landscape_world(ground, outline)
    ground = editing.with_painted_edits(ground, outline)
    shaped = ground.with_shaping_edits()
    for_water = shaped.without("terraces", "rivers", *EROSION_SETTINGS)
    for_erosion = shaped.without("terraces", "rivers", "streams")
    for_base = for_erosion.without("edit", "erode", "extent", "lattice", *EROSION_SETTINGS)
    edits = None

    # Base land: from the seed, the corners or the user's file.
    base = memoized(base_land, for_base, outline)
    unrounded = memoized(unrounded_land, for_base, outline)
    surface = unrounded if ground.erode or (shaped.edit and ground.has_rivers) else base

    if shaped.edit:
        edits = memoized(editing.shaped, for_erosion, outline, surface)
        surface = edits.surface

    if ground.erode:
        from terrain.land.erosion.lattice.stages import erode, eroded_surface

        eroded = eroded or memoized(erode, for_erosion, surface)
        surface = memoized(eroded_surface, for_erosion, surface, eroded)
        if edits:
            edits = memoized(editing.reshaped, for_erosion, edits, surface)
            surface = edits.surface

    if ground.terraces:
        from terrain.land.shaping.terraces import terraced

        surface = memoized(terraced, surface, ground.terraces)

    drained = unrounded if surface is base else surface
    if ground.has_rivers:
        network = network or memoized(editing.network_with, for_water, drained, edits)
    waters = LatticeWaters(for_water, drained, eroded.sediment if eroded else None, network)

    rebuild = partial(build_world, ground, outline, eroded, network)
    flows = editing.with_drawn(waters, ground, edits)
    return _fitted(World(ground, outline, surface, flows, rebuild))


def _landscape_world(given: Ground, outline: Outline | None) -> World:
    """With --landscape, the land, its erosion and its water are one stage."""
    from terrain.land.erosion.local.waters import LandscapeWaters

    ground = editing.with_painted_edits(given, outline)
    shaped = ground.with_shaping_edits().without("rivers", "streams")
    landscape = memoized(editing.unedited_landscape, shaped.without("edit"), outline)
    surface, edits = landscape.surface, None
    if shaped.edit:
        landscape, edits = memoized(editing.shaped_landscape, shaped, outline, landscape)
        surface = edits.surface
    waters = editing.with_drawn(LandscapeWaters(landscape, ground.streams), ground, edits)
    return _fitted(World(ground, outline, surface, waters, partial(build_world, given, outline)))


def _fitted(world: World) -> World:
    """Pads, towns and roads come last, or finer detail would roughen them again."""
    if not (world.ground.towns or world.ground.fitting_edits):
        return world
    from terrain.land.fitting.plan import plan_of

    return replace(world, plan=plan_of(world.ground, world.surface, world.waters))


def world_of(recipe: Recipe) -> World:
    return build_world(recipe.ground, outline_of(recipe))


def region_of(recipe: Recipe) -> Region:
    """The map: the world, seen at the recipe's size and tile."""
    return Region.of(recipe, world_of(recipe))


def write_map(request: Request, path: Path, region: Region | None = None) -> Saved:
    """The last stages: layers, features and exports. A caller may have the region already."""
    files, notes = save(request, path, region or partial(region_of, request.recipe))
    if is_picture(path):  # a folder's notes hold these already
        notes += notes_on_reading(request.recipe)
    return Saved(files, notes + notes_on_flags(request.flags, [request.recipe]))
