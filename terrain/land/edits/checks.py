"""What can be said of an edit only once the rest of its recipe is known."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from terrain.cache import memoized
from terrain.errors import TerrainError, quoted, suggest
from terrain.land.base import model_of
from terrain.land.edits.masks import read_mask
from terrain.recipe import Recipe
from terrain.recipe.biomes import DEFAULT_BIOMES
from terrain.recipe.edits.edit import Edit, Point

if TYPE_CHECKING:
    from terrain.recipe.edits.painting import Paint

WIDEST = 4  # extents that one edit may span
MOST_NOTED = 5
DEGREES = "CRS84", "4326"
SMALL_MAP = 720  # metres; on a smaller one, places that look like degrees may be metres


def checked(recipe: Recipe) -> Recipe:
    """With every edit in the map's own metres, or else an error that names the edit."""
    edits = []
    for edit in recipe.edit or ():
        try:
            edits.append(_checked(recipe, _in_metres(recipe, edit)))
        except TerrainError as error:
            raise TerrainError(f"{edit.origin}: {error}") from None
    return replace(recipe, edit=tuple(edits)) if edits else recipe


def notes_on_misses(recipe: Recipe) -> list[str]:
    """A tile is expected to miss most edits, and a wrapped map misses none."""
    if recipe.tile is not None or recipe.wrap:
        return []
    width, height = map_metres(recipe)
    missed = [
        f"edit {number} ({edit.kind})"
        for number, edit in enumerate(recipe.edit or (), 1)
        for west, north, east, south in [edit.box]
        if east < 0 or south < 0 or west > width or north > height
    ]
    if not missed:
        return []
    more = f" and {len(missed) - MOST_NOTED:,} more" * (len(missed) > MOST_NOTED)
    which = f"{', '.join(missed[:MOST_NOTED])}{more} {'lie' if missed[1:] else 'lies'}"
    return [f"{which} outside this map, which runs {width:g} m east and {height:g} m south."]


def map_metres(recipe: Recipe) -> Point:
    width, height = (recipe.extent * (side - 1) / (max(recipe.size) - 1) for side in recipe.size)
    return width, height


def _checked(recipe: Recipe, edit: Edit) -> Edit:
    paint = cast("Paint", edit) if edit.kind == "paint" else None
    if not (paint and paint.covers_home):
        west, north, east, south = edit.box
        if (span := max(east - west, south - north)) > WIDEST * recipe.extent:
            raise TerrainError(
                f"it is {span:g} m across, and may span at most {WIDEST} times --extent "
                f"{recipe.extent:g}; make it in several edits."
            )
    return _checked_paint(recipe, paint) if paint else edit


def _checked_paint(recipe: Recipe, edit: "Paint") -> Edit:
    if edit.landscape is not None and recipe.landscape is None:
        raise TerrainError("painting a kind of landscape needs --landscape.")
    if edit.mask is not None and not memoized(read_mask, edit.mask).any():
        raise TerrainError(f"{edit.mask.name} is all black; paint white where the edit applies.")
    if edit.biome is None:
        return edit
    names = [biome.name for biome in recipe.biomes or DEFAULT_BIOMES]
    if edit.biome in names:
        return edit
    if alike := [name for name in names if name.lower() == edit.biome.strip().lower()]:
        return replace(edit, biome=alike[0])
    raise TerrainError(f"no biome is named {quoted(edit.biome)}. {suggest(edit.biome, names)}")


def _in_metres(recipe: Recipe, edit: Edit) -> Edit:
    """An edit from a GIS may be in the coordinates of the --from file."""
    if edit.crs is None:
        return edit
    crs, model = edit.crs, model_of(recipe)
    placement = model.placement if model else None
    is_earthly = bool(crs) and not crs.startswith(("LOCAL_CS", "ENGCRS"))
    is_degrees = edit.may_be_in_degrees and (not crs or crs.endswith(DEGREES))
    if placement is not None and (recipe.georeference or is_earthly or is_degrees):
        width, height = map_metres(recipe)
        own = "EPSG:4326" if is_degrees else crs if is_earthly else None

        def in_map(point: Point) -> Point:
            across, down = placement.shares(point[0], -point[1], own)
            return round(across * width, 3), round(down * height, 3)

        return _moved(edit, in_map)
    if is_degrees and recipe.extent > SMALL_MAP:
        raise TerrainError(
            "its coordinates look like degrees; draw it over height.tiff, and save the layer "
            "with that file's CRS. If they are metres, give the edit in the recipe instead."
        )
    return edit


def _moved(edit: Edit, move: Callable[[Point], Point]) -> Edit:
    places: dict[str, Any] = {
        key: move(value) if key == "at" else tuple(map(move, value))
        for key in ("at", "path", "polygon")
        if (value := getattr(edit, key, None))
    }
    return replace(edit, crs=None, **places)
