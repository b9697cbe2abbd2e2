"""From a preset and overrides to a complete recipe, refusing what cannot work before any work."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from terrain.errors import TerrainError
from terrain.land.shaping.shapes import SHAPES
from terrain.options.declare import Source, input_paths, settle, spelling
from terrain.options.kinds import random_seed
from terrain.options.presets import TERRAIN_KIND, Preset
from terrain.pipeline import control_of
from terrain.recipe import Recipe
from terrain.recipe.conflicts import Conflict, conflicts, reconciled

USUAL_CELLS = 512


@dataclass(frozen=True)
class Request:
    """A complete recipe and where it came from. It needs no disk, and can be pickled."""

    recipe: Recipe
    name: str = TERRAIN_KIND
    preset_paths: tuple[Path, ...] = ()
    seed_was_picked: bool = False

    @property
    def inputs(self) -> list[Path]:
        """Every file that was read, and so must not be overwritten."""
        return [*self.preset_paths, *input_paths(self.recipe)]


def make_request(preset: Preset | None, *overrides: Source) -> Request:
    if preset is not None and preset.kind != TERRAIN_KIND:
        raise TerrainError(f"the preset {preset.name} draws a {preset.kind} figure, not a terrain.")
    sources = [*(preset.sources if preset else ()), *overrides]
    given = {
        spelling(key) for each in sources for key, value in each.values.items() if value is not None
    }
    recipe = settle(Recipe, *sources)
    if "seed" not in given:
        recipe = replace(recipe, seed=random_seed())

    control = control_of(recipe) if recipe.from_ else None
    recipe = reconciled(recipe, sources, conflicts_of(recipe))
    if control is not None and "size" not in given:
        recipe = replace(
            recipe, size=_size_for(control.values.shape, keep_samples=control.in_metres)
        )
    if control is not None and control.extent is not None and "extent" not in given:
        place = Source({"extent": control.extent}, lambda _: "terrain.json, the map's extent")
        recipe = replace(recipe, extent=settle(Recipe, place).extent)
    check_reach(recipe)
    name, paths = (preset.name, preset.paths) if preset else (TERRAIN_KIND, ())
    return Request(recipe, name, paths, "seed" not in given)


def conflicts_of(recipe: Recipe) -> Iterator[Conflict]:
    control = control_of(recipe) if recipe.from_ else None
    if control is None:
        return conflicts(in_metres=False, detailed=False)
    return conflicts(control.in_metres, control.is_detailed(recipe.sketch))


def home_only(recipe: Recipe) -> str | None:
    """What confines the recipe to the home square, if anything does."""
    if recipe.wrap or SHAPES[recipe.shape].has_open_sea:
        return None
    confining = {
        "--from": recipe.from_,
        "--corners": recipe.corners,
        "--erode": recipe.erode,
        "--rivers": recipe.rivers,
    }
    return next((flag for flag, value in confining.items() if value), None)


def check_reach(recipe: Recipe) -> None:
    if recipe.wrap and recipe.shape == "coast":
        raise TerrainError("--wrap cannot join --shape coast, which has land on one edge only.")
    if recipe.tile is None or (flag := home_only(recipe)) is None:
        return
    zoom, x, y = recipe.tile
    if not (0 <= x < 2**zoom and 0 <= y < 2**zoom):
        raise TerrainError(
            f"--tile {zoom}/{x}/{y} lies outside the home square, and {flag} covers only that: "
            f"at zoom {zoom}, X and Y run from 0 to {2**zoom - 1}."
        )


def _size_for(shape: tuple[int, ...], *, keep_samples: bool) -> tuple[int, int]:
    """The file's own proportions, enlarged to about the usual size if it is smaller."""
    longest = max(shape) - 1
    factor = max(1, round(USUAL_CELLS / longest) if keep_samples else USUAL_CELLS / longest)
    rows, columns = (max(1, round((side - 1) * factor)) + 1 for side in shape)
    return columns, rows
