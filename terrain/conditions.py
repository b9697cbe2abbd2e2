"""When each option applies. The command, Python, batches and the preview all follow these tables.

No option is silently ignored: one that would not apply is refused, or else gets a note.
"""

from collections.abc import Callable
from typing import NamedTuple

from terrain.formats.palettes import load_palette
from terrain.land.base import model_of
from terrain.options.declare import declared
from terrain.recipe import Recipe
from terrain.recipe.ground import NOISE_METHODS
from terrain.recipe.outputs import ENGINES, MESHES, PROJECTS, WITH_PROPS, Outputs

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
