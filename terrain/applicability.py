"""Applies the tables of `conditions.py` to a recipe: its refusals and its notes."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from terrain.conditions import (
    CONDITIONS,
    HOME_ONLY,
    NOTED,
    NOTED_IF_FLAG,
    REFUSED,
    RESULTS,
    STEERING,
)
from terrain.errors import TerrainError
from terrain.land.base import model_of
from terrain.land.edits.checks import notes_on_misses
from terrain.land.needles import notes_on_relief
from terrain.land.shaping.shapes import SHAPES
from terrain.options.declare import Source, declared, spelling
from terrain.recipe import Recipe
from terrain.recipe.versions import DEFAULTS


def reconciled(recipe: Recipe, sources: Sequence[Source]) -> Recipe:
    """Refuse an idle option, unless its cause overrides the preset that set it."""
    given = {
        spelling(key): (rank, source, key)
        for rank, source in enumerate(sources)
        for key, value in source.values.items()
        if value is not None
    }
    for keys, is_idle, reason, causes, outcome in CONDITIONS:
        for key in keys:
            if outcome != REFUSED or key not in given or not _is_set(recipe, key):
                continue
            if is_idle(recipe):
                rank, source, spelt = given[key]
                if not any(given[cause][0] > rank for cause in causes if cause in given):
                    raise TerrainError(f"{source.locate(spelt)} {reason}.")
                recipe = _unset(recipe, key)
    return recipe


def without_refused(recipe: Recipe, *only: str) -> Recipe:
    """A recipe that was changed after its check, made fit to be stored and opened again."""
    for key in idle_options(recipe, REFUSED):
        recipe = _unset(recipe, key) if key in only or not only else recipe
    return recipe


def idle_options(recipe: Recipe, *outcomes: str) -> dict[str, str]:
    """The options that would do nothing if they were set, each with the reason."""
    return {
        key: condition.reason
        for condition in CONDITIONS
        if condition.outcome in outcomes and condition.is_idle(recipe)
        for key in condition.keys
    }


def governed_by(cause: str) -> list[str]:
    """The options that may lose their meaning when this one changes."""
    return [key for each in CONDITIONS if cause in each.causes for key in each.keys]


def notes_on_recipe(recipe: Recipe) -> list[str]:
    idle = idle_options(recipe, NOTED)
    unread = [_note(key, reason) for key, reason in idle.items() if _is_set(recipe, key)]
    return notes_on_reading(recipe) + unread


def notes_on_reading(recipe: Recipe, *, only_doubts: bool = False) -> list[str]:
    """What the --from file was found to hold, and then what was guessed or changed; and
    which edits miss the map."""
    if (model := model_of(recipe)) is None:
        return notes_on_misses(recipe)
    from terrain.land.imported.notes import doubts, summary

    return (
        ([] if only_doubts else summary(model, recipe))
        + doubts(model, recipe)
        + notes_on_misses(recipe)
    )


def notes_on_flags(flags: Collection[str], recipes: Collection[Recipe]) -> list[str]:
    """For flags that none of the recipes reads, and for an extent too small for its relief.

    A replay has no flags, so no file holds these.
    """
    steep = {note for recipe in recipes for note in notes_on_relief(recipe.ground, flags)}
    return sorted(steep) + sorted(
        _note(key, reason)
        for keys, is_idle, reason, _, outcome in CONDITIONS
        for key in keys
        if outcome == NOTED_IF_FLAG and key in flags and recipes and all(map(is_idle, recipes))
    )


def check_result(result: str, flags: Source) -> None:
    for key, value in flags.values.items():
        if value is not None and (reason := RESULTS[result].get(spelling(key))):
            raise TerrainError(f"{flags.locate(key)} {reason}.")


def home_only(recipe: Recipe) -> str | None:
    """The flag that confines the recipe to the home square, if one does."""
    if recipe.wrap or SHAPES[recipe.shape].has_open_sea:
        return None
    options = declared(Recipe)
    keys = HOME_ONLY if recipe.landscape is None else STEERING
    return next((f"--{key}" for key in keys if getattr(recipe, options[key].field)), None)


def check_tile(recipe: Recipe) -> None:
    if recipe.tile is None or (flag := home_only(recipe)) is None:
        return
    zoom, x, y = recipe.tile
    if not (0 <= x < 2**zoom and 0 <= y < 2**zoom):
        raise TerrainError(
            f"--tile {zoom}/{x}/{y} lies outside the home square, and {flag} covers only that: "
            f"at zoom {zoom}, X and Y run from 0 to {2**zoom - 1}."
        )


def _default(recipe: Recipe, key: str) -> Any:
    known = declared(Recipe)[key]
    return DEFAULTS[recipe.version].get(known.field, known.default)


def _is_set(recipe: Recipe, key: str) -> bool:
    return bool(getattr(recipe, declared(Recipe)[key].field) != _default(recipe, key))


def _unset(recipe: Recipe, key: str) -> Recipe:
    return replace(recipe, **{declared(Recipe)[key].field: _default(recipe, key)})


def _note(key: str, reason: str) -> str:
    name = f"[[{key}]]" if declared(Recipe)[key].place == "preset" else f"--{key}"
    return f"{name} had no effect; it {reason}."
