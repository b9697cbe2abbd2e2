"""The page's controls, from the recipe's declarations."""

from contextlib import suppress
from typing import Any

import numpy as np

from terrain.errors import TerrainError
from terrain.formats.palettes import load_palette
from terrain.options.declare import declared
from terrain.options.kinds import Choice, Kind, Many, Number, Switch, Tint, Whole
from terrain.options.palette_option import PALETTE
from terrain.recipe import Recipe
from terrain.recipe.look import Direction
from terrain.view.edits import describe_kinds
from terrain.view.presets import Presets
from terrain.view.queries import open_kinds, shown_layers
from terrain.view.uploads import LARGEST_UPLOAD

SWATCH_SHARES = np.array([-0.6, -0.2, -0.01, 0.02, 0.1, 0.25, 0.4, 0.55, 0.7, 0.9])


def describe_controls(presets: Presets) -> dict[str, Any]:
    known = declared(Recipe)
    options = [
        {"key": key, "help": known[key].help, "group": known[key].group, **_widget(kind)}
        | {"optional": known[key].default is None}
        for key, kind in open_kinds().items()
    ]
    return {
        "presets": presets.names,
        "ownPreset": presets.own,
        "revision": presets.revision,
        "layers": shown_layers(),
        "options": options,
        "editKinds": describe_kinds(),
        "largestUpload": LARGEST_UPLOAD,
    }


def _widget(kind: Kind[Any]) -> dict[str, Any]:
    if kind is PALETTE.names:
        return {"widget": "swatches", "swatches": [_swatch(name) for name in PALETTE.names.names]}
    match kind:
        case Switch():
            return {"widget": "switch"}
        case Choice():
            return {"widget": "menu", "names": kind.names}
        case Many(item=Choice() as item):
            return {"widget": "chips", "names": item.names}
        case Direction():
            return {"widget": "direction"}
        case Whole() if type(kind) is not Whole:  # it takes only some of its range
            return {"widget": "menu", "names": _accepted(kind)}
        case Whole() | Number():
            whole = isinstance(kind, Whole)
            return {"widget": "slider", "low": kind.low, "high": kind.high, "whole": whole}
    return {"widget": "text", "hint": kind.metavar}


def _accepted(kind: Whole) -> list[str]:
    names = []
    for number in range(kind.low, kind.high + 1):
        with suppress(TerrainError):
            names.append(str(kind.parse(number)))
    return names


def _swatch(name: str) -> dict[str, Any]:
    palette = load_palette(name)
    colours = palette.at(SWATCH_SHARES).round().astype(int).tolist()
    return {"name": name, "help": palette.description, "colours": [*map(Tint().dump, colours)]}
