"""The edits that the page draws: from a query to checked values, and back for its handles."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from terrain.errors import TerrainError, quoted
from terrain.options.declare import Source, declared, input_files, spelling
from terrain.options.kinds import Choice, File, Number
from terrain.options.presets import Preset
from terrain.recipe.biomes import DEFAULT_BIOMES
from terrain.recipe.edits.catalogue import KINDS
from terrain.recipe.edits.edit import Area, Edit, Line, Place, Places, Spot
from terrain.recipe.edits.option import Edits

FORMS = {Spot: "spot", Line: "line", Area: "area"}
# "file" is a drawing of many edits.
FILE_KEYS = {"file"} | {
    key
    for kind in KINDS.values()
    for key, each in declared(kind).items()
    if isinstance(each.kind, File)
}


def with_edits(preset: Preset, own: tuple[Edit, ...], text: str) -> Preset:
    """With a JSON list in place of its `own` edits. A number keeps the one of that index."""
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        items = None
    if not isinstance(items, list):
        raise TerrainError(f"edits: {quoted(text)} is not a JSON list.")
    others = (
        replace(each, values={k: v for k, v in each.values.items() if spelling(k) != "edit"})
        for each in preset.sources
    )
    edits = [_edit(item, own, number) for number, item in enumerate(items, 1)]
    return replace(preset, sources=(*others, Source({"edit": edits})))


def _edit(item: object, own: tuple[Edit, ...], number: int) -> object:
    if type(item) is int and 0 <= item < len(own):
        return own[item]
    if not isinstance(item, Mapping):
        raise TerrainError(f"edit {number}: the preset has no edit {quoted(item)}.")
    if named := FILE_KEYS.intersection(map(spelling, item)):
        raise TerrainError(f"edit {number}: {min(named)} must come from a preset.")
    return item


def edit_tables(edits: tuple[Edit, ...]) -> list[dict[str, Any]]:
    """As a recipe has them. One that holds a file is `fixed`: no query could give it back."""
    return [
        {key: value for key, value in table.items() if key not in FILE_KEYS}
        | ({"fixed": True} if input_files(edit) else {})
        for edit, table in zip(edits, Edits().dump(edits), strict=True)
    ]


def describe_kinds() -> dict[str, Any]:
    """For each kind, how it is drawn and what may be typed."""
    return {
        name: {
            "form": next(form for base, form in FORMS.items() if issubclass(kind, base)),
            "required": kind.required,
            "fields": [
                {"key": key, "help": each.help, "usual": each.default or None}
                | {"isNumber": isinstance(each.kind, Number), "names": _names(key, each.kind)}
                for key, each in declared(kind).items()
                if not isinstance(each.kind, Place | Places | File)
            ],
        }
        for name, kind in KINDS.items()
    }


def _names(key: str, kind: object) -> tuple[str, ...]:
    if key == "biome":
        return tuple(biome.name for biome in DEFAULT_BIOMES)
    return tuple(kind.names) if isinstance(kind, Choice) else ()
