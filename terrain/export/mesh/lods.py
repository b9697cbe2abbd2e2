"""A map's levels of detail, within the limits that the recipe sets."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.export.mesh.tin import (
    Tin,
    fewest_to_join,
    largest_error,
    triangulate,
    triangulate_to_join,
)
from terrain.land.curves import soft_clip
from terrain.progress import report
from terrain.recipe import Recipe
from terrain.recipe.outputs import MOST_TRIANGLES
from terrain.region import Region

LARGEST_MESHED = 8193
USUAL_TRIANGLES = 250_000
SHORE_WEIGHT = 5


class Lod(NamedTuple):
    tin: Tin
    error: float  # metres, measured at every sample


_made: WeakKeyDictionary[Region, list[Lod]] = WeakKeyDictionary()  # several formats share them


def has_neighbours(recipe: Recipe) -> bool:
    return recipe.wrap or recipe.tile is not None


def check_mesh(recipe: Recipe) -> None:
    if max(recipe.size) > LARGEST_MESHED:
        raise TerrainError(
            f"a mesh takes a --size of at most {LARGEST_MESHED}; make a larger world in tiles."
        )
    fewest = fewest_to_join(recipe.size)
    if has_neighbours(recipe) and recipe.triangles is not None and recipe.triangles < fewest:
        raise TerrainError(
            f"--triangles {recipe.triangles} is too few: with --tile or --wrap a mesh keeps every "
            f"sample on its edge, so that neighbours join, and this one needs {fewest} or more."
        )


def lods_of(region: Region, count: int) -> list[Lod]:
    """The finest first. Each further one has a quarter of the triangles that can be spared."""
    lods, heights = _made.setdefault(region, []), region.heights()
    mesher, fewest = triangulate, 2
    if has_neighbours(region.recipe):
        mesher, fewest = triangulate_to_join, fewest_to_join(region.shape)
    error, budget = _limits(region)
    while len(lods) < count:
        report("Meshing")
        if lods:
            finer = lods[-1]
            budget = fewest + (len(finer.tin.triangles) - fewest) // 4
            tin = mesher(_shore_steepened(heights, finer.error), 0, budget)
        else:
            tin = mesher(heights, error, budget)
        lods.append(Lod(tin, largest_error(tin, heights)))
    return lods[:count]


def describe(region: Region, names: list[str]) -> dict[str, Any]:
    """For terrain.json. A user who set a limit is told on the terminal too how it came out."""
    recipe, lods = region.recipe, lods_of(region, len(names))
    files = [
        {"file": name, "triangles": len(level.tin.triangles), "error": level.error}
        for name, level in zip(names, lods, strict=True)
    ]
    (tin, error), notes = lods[0], []
    outcome = f"{names[0]} has {len(tin.triangles)} triangles and a largest error of {error:.4g} m"
    budget = _limits(region)[1]
    if recipe.mesh_error is not None and error > recipe.mesh_error + 1e-3:
        notes = [f"{outcome}: --mesh-error {recipe.mesh_error:g} needs over {budget} triangles."]
    elif (recipe.mesh_error, recipe.triangles) != (None, None) and recipe.tile is None:
        notes = [f"{outcome}."]
    return {**files[0], "lods": files[1:], "notes": notes}


def _shore_steepened(heights: Floats, error: float) -> Floats:
    """On a flat coast a small error moves the waterline far, so the mesher is shown a steep one."""
    return heights + soft_clip(heights * SHORE_WEIGHT, 8 * error + 1e-6)


def _limits(region: Region) -> tuple[float, int]:
    recipe, surface = region.recipe, region.world.surface
    if recipe.mesh_error is None and recipe.triangles is None:
        return min(region.spacing / 15, (surface.highest - surface.lowest) / 600), USUAL_TRIANGLES
    return recipe.mesh_error or 0, recipe.triangles or MOST_TRIANGLES
