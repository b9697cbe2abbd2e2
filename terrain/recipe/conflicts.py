"""Options that mean nothing beside certain others. None is ever silently ignored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from terrain.errors import TerrainError
from terrain.options.declare import Source, declared, spelling
from terrain.recipe import Recipe
from terrain.recipe.ground import NOISE_METHODS


class Conflict(NamedTuple):
    keys: tuple[str, ...]  # these have no meaning...
    causes: tuple[str, ...]  # ...because of these...
    holds: Callable[[Recipe], bool]  # ...when this is true
    reason: str


def conflicts(in_metres: bool, detailed: bool) -> Iterator[Conflict]:
    """`in_metres` and `detailed` describe the file that --from names."""
    yield Conflict(
        ("corners", "shape"),
        ("from",),
        lambda recipe: recipe.from_ is not None,
        "cannot be used with --from, which sets the land's outline itself",
    )
    yield Conflict(
        ("shape", "sea"),
        ("corners",),
        lambda recipe: recipe.corners is not None,
        "cannot be used with --corners, whose heights decide where the sea is",
    )
    yield Conflict(
        ("terraces",),
        ("corners",),
        lambda recipe: recipe.corners is not None,
        "cannot be used with --corners, as it would move them",
    )
    yield Conflict(
        ("plains",),
        ("from", "corners"),
        lambda recipe: recipe.is_steered,
        "cannot be used with --from or --corners, which decide where the land is low",
    )
    yield Conflict(
        ("sea", "relief", "sketch"),
        ("from",),
        lambda recipe: in_metres,
        "cannot be used with a --from file in metres, whose heights are kept as they are",
    )
    yield Conflict(
        ("ridges",),
        ("from", "sketch"),
        lambda recipe: detailed,
        "cannot be used with a detailed --from file, which has its own; try --erode",
    )
    yield Conflict(
        ("method",),
        ("from", "sketch", "erode"),
        lambda recipe: detailed and (recipe.erode or recipe.method in NOISE_METHODS),
        "cannot add to a detailed --from file; classic and diamond-square can, without --erode",
    )
    yield Conflict(("sketch",), (), lambda recipe: recipe.from_ is None, "needs --from PICTURE")
    yield Conflict(
        ("strength", "valley-size", "steepness", "sediment"),
        ("erode",),
        lambda recipe: not recipe.erode,
        "needs --erode",
    )
    yield Conflict(
        ("streams",),
        ("erode", "rivers"),
        lambda recipe: not recipe.has_rivers,
        "needs --rivers or --erode",
    )
    yield Conflict(
        ("lattice",),
        ("erode", "rivers"),
        lambda recipe: not (recipe.erode or recipe.has_rivers),
        "needs --erode or --rivers",
    )


def reconciled(recipe: Recipe, sources: Sequence[Source], found: Iterator[Conflict]) -> Recipe:
    """Refuse a conflict, unless its cause overrides the preset that set the other option."""
    given = {
        spelling(key): (rank, source.locate(key))
        for rank, source in enumerate(sources)
        for key, value in source.values.items()
        if value is not None
    }
    options = declared(Recipe)
    for keys, causes, holds, reason in found:
        for key in keys:
            field, default = options[key].field, options[key].default
            if key not in given or getattr(recipe, field) == default or not holds(recipe):
                continue
            rank, place = given[key]
            if not any(given[cause][0] > rank for cause in causes if cause in given):
                raise TerrainError(f"{place} {reason}.")
            recipe = replace(recipe, **{field: default})
    return recipe
