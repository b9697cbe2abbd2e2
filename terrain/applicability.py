"""When each option applies. The command, Python, batches and the preview all follow these tables.

No option is silently ignored: one that would not apply is refused, or else gets a note.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from terrain.errors import TerrainError
from terrain.formats.palettes import load_palette
from terrain.land.base import model_of
from terrain.land.edits.checks import notes_on_misses
from terrain.land.needles import notes_on_relief
from terrain.land.shaping.shapes import SHAPES
from terrain.options.declare import Source, declared, spelling
from terrain.recipe import Recipe
from terrain.recipe.ground import NOISE_METHODS
from terrain.recipe.outputs import ENGINES, MESHES, PROJECTS, WITH_PROPS, Outputs
from terrain.recipe.versions import DEFAULTS

# What becomes of an option that is set where it does not apply.
REFUSED = "refused"
NOTED = "noted"  # no error, since its export may be named only when saving
NOTED_IF_FLAG = "noted if a flag"  # a preset may set it for a layer that is asked for later


class Condition(NamedTuple):
    keys: tuple[str, ...]  # these options...
    is_idle: Callable[[Recipe], bool]  # ...do nothing when this is true
    reason: str  # follows an option's name
    causes: tuple[str, ...] = ()  # set by a later source, these drop the options with no error
    outcome: str = REFUSED


def _in_metres(recipe: Recipe) -> bool:
    return (model := model_of(recipe)) is not None and model.in_metres


def _has_own_relief(recipe: Recipe) -> bool:
    return (model := model_of(recipe)) is not None and model.in_metres and not model.is_unit


def _has_place(recipe: Recipe) -> bool:
    return (model := model_of(recipe)) is not None and model.placement is not None


def _is_detailed(recipe: Recipe) -> bool:
    return (model := model_of(recipe)) is not None and model.is_detailed(recipe.sketch)


def _writes(recipe: Recipe, *names: str) -> bool:
    return not {*recipe.layers, *recipe.export}.isdisjoint(names)


def _is_shaded(recipe: Recipe) -> bool:
    return load_palette(recipe.palette).shaded if recipe.shade is None else recipe.shade


def _has_rain(recipe: Recipe) -> bool:
    if _writes(recipe, "tiled") and (recipe.tiled_ground == "biome" or _is_hex(recipe)):
        return True
    readers = ("moisture", "biome", "scatter", "cells", "chart", *WITH_PROPS)
    return load_palette(recipe.palette).biomes or _writes(recipe, *readers)


def _is_hex(recipe: Recipe) -> bool:
    return recipe.grid not in (None, "square")


def _for_exports(keys: tuple[str, ...], *exports: str) -> Condition:
    reason = f"needs --export {' or '.join(exports)}"
    return Condition(keys, lambda recipe: not _writes(recipe, *exports), reason, outcome=NOTED)


CONDITIONS = [
    Condition(
        ("erode", "lattice"),
        lambda recipe: recipe.landscape is not None,
        "cannot be used with --landscape, which erodes the whole plane at every zoom",
        ("landscape",),
    ),
    Condition(
        ("terraces",),
        lambda recipe: recipe.landscape is not None,
        "cannot be used with --landscape, whose rock has its own beds; try plateau",
        ("landscape",),
    ),
    Condition(
        ("corners", "shape"),
        lambda recipe: recipe.from_ is not None,
        "cannot be used with --from, which sets the land's outline itself",
        ("from",),
    ),
    Condition(
        ("shape", "sea"),
        lambda recipe: recipe.corners is not None,
        "cannot be used with --corners, whose heights decide where the sea is",
        ("corners",),
    ),
    Condition(
        ("terraces",),
        lambda recipe: recipe.corners is not None,
        "cannot be used with --corners, as it would move them",
        ("corners",),
    ),
    Condition(
        ("plains",),
        lambda recipe: recipe.is_steered,
        "cannot be used with --from or --corners, which decide where the land is low",
        ("from", "corners"),
    ),
    Condition(
        ("sea", "sketch"),
        _in_metres,
        "cannot be used with a --from file in metres; try --sea-level, or --read-as relative",
        ("from", "read-as"),
    ),
    Condition(
        ("relief",),
        _has_own_relief,
        "cannot be used with a --from file in metres, unless with --read-as relative",
        ("from", "read-as"),
    ),
    Condition(
        ("read-as", "band", "crop", "thin"), lambda recipe: recipe.from_ is None, "needs --from"
    ),
    Condition(
        ("sea-level",),
        lambda recipe: not _in_metres(recipe),
        "needs a --from file in metres; for other land, --sea sets the share under water",
        ("from", "read-as"),
    ),
    Condition(
        ("georeference",),
        lambda recipe: recipe.georeference is not False and not _has_place(recipe),
        "needs a --from file that states where it lies",
        ("from",),
    ),
    Condition(
        ("ridges",),
        _is_detailed,
        "cannot be used with a detailed --from file, which has its own; try --erode",
        ("from", "sketch"),
    ),
    Condition(
        ("method",),
        lambda recipe: (
            _is_detailed(recipe) and (recipe.is_eroded or recipe.method in NOISE_METHODS)
        ),
        "cannot add to a detailed --from file; classic and diamond-square can, without erosion",
        ("from", "sketch", "erode", "landscape"),
    ),
    Condition(("sketch",), lambda recipe: recipe.from_ is None, "needs --from PICTURE"),
    Condition(
        ("wrap",),
        lambda recipe: recipe.shape == "coast",
        "cannot join --shape coast, which has land on one edge only",
    ),
    Condition(
        ("strength", "valley-size", "steepness", "sediment"),
        lambda recipe: not recipe.is_eroded,
        "needs --erode or --landscape",
        ("erode", "landscape"),
    ),
    Condition(
        ("streams",),
        lambda recipe: not recipe.has_rivers,
        "needs --rivers, --erode or --landscape",
        ("erode", "rivers", "landscape"),
    ),
    Condition(
        ("lattice",),
        lambda recipe: not (recipe.erode or recipe.has_rivers or _writes(recipe, "flow")),
        "needs --erode, --rivers or --layers flow",
        ("erode", "rivers", "layers"),
    ),
    Condition(
        ("georeference",),
        lambda recipe: not (recipe.has_rivers or _writes(recipe, "tiff")),
        "needs --export tiff, or rivers",
        outcome=NOTED,
    ),
    _for_exports(("mesh-error", "triangles"), *MESHES, "godot"),
    _for_exports(("lods",), "glb", "obj"),
    _for_exports(("tiled-size", "tiled-pixels", "tiled-ground", "tileset"), "tiled"),
    Condition(
        ("tileset",), _is_hex, "cannot be used with hexes, which have no corner sets", ("grid",)
    ),
    Condition(
        ("tileset-terrains",), lambda recipe: not recipe.tileset, "needs --tileset", ("grid",)
    ),
    Condition(
        ("tiled-pixels",),
        lambda recipe: recipe.tileset is not None,
        "cannot be used with --tileset, whose tiles have their own size",
        ("tileset",),
    ),
    Condition(
        ("tiled-ground",),
        lambda recipe: _is_hex(recipe) and recipe.tiled_ground == "height",
        "needs square tiles; a hex shows its cell's type",
        outcome=NOTED,
    ),
    _for_exports(("grid",), "cells", "chart", "tiled"),
    Condition(
        ("cells", "cell-types"),
        lambda recipe: (
            not (
                _writes(recipe, "cells", "chart") or (_writes(recipe, "tiled") and _is_hex(recipe))
            )
        ),
        "needs --export cells or chart, or a Tiled map of hexes",
        outcome=NOTED,
    ),
    _for_exports(("chart-style", "title", "paper", "dpi"), "chart"),
    _for_exports(("scatter-spacing",), "scatter"),
    _for_exports(("material", "prop"), *WITH_PROPS),
    Condition(
        ("splat",),
        lambda recipe: not _writes(recipe, "splat", *ENGINES),
        f"needs --layers splat or --export {' or '.join(ENGINES)}",
        outcome=NOTED,
    ),
    Condition(
        ("sun",),
        lambda recipe: not (_is_shaded(recipe) or _writes(recipe, "render", *PROJECTS)),
        "needs --shade or --layers render",
        outcome=NOTED_IF_FLAG,
    ),
    Condition(
        ("names",),
        lambda recipe: not (recipe.towns or recipe.edit or recipe.export),
        "needs --towns, --edit or --export features",
        outcome=NOTED_IF_FLAG,
    ),
    Condition(
        ("camera",),
        lambda recipe: not _writes(recipe, "render"),
        "needs --layers render",
        outcome=NOTED_IF_FLAG,
    ),
    Condition(
        ("latitude",),
        lambda recipe: not (_has_rain(recipe) or _writes(recipe, "temperature")),
        "needs --palette biome, a climate layer or scatter",
        outcome=NOTED_IF_FLAG,
    ),
    Condition(
        ("wind", "rain"),
        lambda recipe: not _has_rain(recipe),
        "needs --palette biome, a climate layer or scatter",
        outcome=NOTED_IF_FLAG,
    ),
]

# For each kind of result: the options that it has no use for, and why.
RESULTS: dict[str, dict[str, str]] = {
    "picture": dict.fromkeys(declared(Outputs), "needs a folder; a .png is the map alone"),
    "web tiles": {
        **dict.fromkeys(("size", "scale"), "cannot be used with --web, whose tiles are 256 pixels"),
        "export": "cannot be used with --web, whose tiles are pictures",
    },
    "figures": dict.fromkeys(
        declared(Recipe).keys() - {"size"}, "is for terrains, and these are figures"
    ),
}

# The options that make only the home square, unless it wraps or lies in open sea.
STEERING = ("from", "corners")
HOME_ONLY = (*STEERING, "erode", "rivers")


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
