"""From a preset and overrides to a complete recipe, refusing what cannot work before any work."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from terrain.applicability import check_tile, reconciled, without_refused
from terrain.errors import TerrainError
from terrain.land.base import model_of
from terrain.land.edits import checks
from terrain.options.declare import Source, input_paths, settle, spelling
from terrain.options.kinds import random_seed
from terrain.options.presets import TERRAIN_KIND, Preset
from terrain.recipe import Recipe
from terrain.recipe.elevation_file import HeldFile
from terrain.recipe.versions import DEFAULTS

USUAL_CELLS = 512


@dataclass(frozen=True)
class Request:
    """A complete recipe and where it came from. It needs no disk, and can be pickled."""

    recipe: Recipe
    name: str = TERRAIN_KIND
    preset_paths: tuple[Path, ...] = ()
    seed_was_picked: bool = False
    flags: frozenset[str] = frozenset()  # the keys that were given over the preset

    @property
    def inputs(self) -> list[Path]:
        """Every file that was read, and so must not be overwritten."""
        return [*self.preset_paths, *input_paths(self.recipe)]


def make_request(preset: Preset | None, *overrides: Source) -> Request:
    if preset is not None and preset.kind != TERRAIN_KIND:
        raise TerrainError(f"the preset {preset.name} draws a {preset.kind} figure, not a terrain.")
    sources = [*(preset.sources if preset else ()), *overrides]
    given = _keys(sources)
    recipe = settle(Recipe, *sources)
    defaults = {**DEFAULTS[recipe.version], **recipe.implied}.items()
    unset: dict[str, Any] = {key: value for key, value in defaults if spelling(key) not in given}
    recipe = replace(recipe, **unset)
    if "seed" not in given:
        recipe = replace(recipe, seed=random_seed())

    recipe = reconciled(_as_it_was_read(recipe, sources), sources)
    if (model := model_of(recipe)) is not None and "size" not in given:
        rows, columns = model.values.shape
        size = _size_for((rows, columns), keep_samples=model.in_metres)
        is_array = isinstance(recipe.from_, HeldFile) and recipe.from_.suffix == ".npy"
        recipe = replace(recipe, size=(columns, rows) if is_array else size)
    if model is not None and model.extent is not None and "extent" not in given:
        source = model.name if model.placement else "terrain.json"
        place = Source({"extent": model.extent}, lambda _: f"{source}, the map's extent")
        recipe = replace(recipe, extent=settle(Recipe, place).extent)
    recipe = checks.checked(recipe)
    check_tile(recipe)
    name, paths = (preset.name, preset.paths) if preset else (TERRAIN_KIND, ())
    return Request(recipe, name, paths, "seed" not in given, _keys(overrides))


def _as_it_was_read(recipe: Recipe, sources: list[Source]) -> Recipe:
    """Release 0.1.0 took some models for pictures, and a picture's options must still work."""
    if (model := model_of(recipe)) is None or not model.in_metres or recipe.read_as:
        return recipe
    rank = max(rank for rank, source in enumerate(sources) if "from" in _keys([source]))
    with_file = _keys(sources[rank:])
    scaling = (
        {"sea", "relief", "sketch"} if model.may_be_greys else {"sea"} if model.is_unit else ()
    )
    if with_file.intersection(scaling):
        return replace(recipe, read_as="relative")
    # Such a model may also count as detailed now, which its stored recipe could not foresee.
    is_stored = str(sources[rank].values.get("from")).startswith("inputs/from/")
    if is_stored and (model.may_be_greys or model.placement):
        stored = {"ridges", "method"} - _keys(sources[rank + 1 :])
        return without_refused(recipe, *stored) if stored else recipe
    return recipe


def _keys(sources: Iterable[Source]) -> frozenset[str]:
    pairs = (pair for each in sources for pair in each.values.items())
    return frozenset(spelling(key) for key, value in pairs if value is not None)


def _size_for(shape: tuple[int, ...], *, keep_samples: bool) -> tuple[int, int]:
    """The file's own proportions, enlarged to about the usual size if it is smaller."""
    longest = max(shape) - 1
    factor = max(1, round(USUAL_CELLS / longest) if keep_samples else USUAL_CELLS / longest)
    rows, columns = (max(1, round((side - 1) * factor)) + 1 for side in shape)
    return columns, rows
