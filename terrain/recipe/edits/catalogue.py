"""Every kind of edit, and the `edit` option that reads them from tables, flags and files."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.command import flag_text
from terrain.options.declare import Growing, Source, declared, dumped, spelling
from terrain.options.kinds import Choice
from terrain.recipe.edits.edit import Edit
from terrain.recipe.edits.fitting import Flatten, Road, Town
from terrain.recipe.edits.geojson import GEOJSON, read_drawing
from terrain.recipe.edits.painting import Paint
from terrain.recipe.edits.shaping import (
    Beach,
    Crater,
    Lake,
    Land,
    Mountain,
    Ridge,
    River,
    Sea,
    Shaping,
    Valley,
)

KINDS: dict[str, type[Edit]] = {
    each.kind: each
    for each in (
        *(Mountain, Ridge, Valley, Crater, Land, Sea, Lake, Beach, River),
        *(Flatten, Road, Town, Paint),
    )
}
MOST_EDITS = 10_000
_FILE = re.compile(r"^[^=]*\.(geojson|json|gpkg|shp|kml)$", re.IGNORECASE)
_NEXT_KEY = re.compile(r"(?:^|[\s,]+)([A-Za-z_-]+)\s*=\s*")


class Edits(Growing[Edit]):
    metavar = '"KIND KEY=VALUE ..."'
    allowed = 'tables that each have a kind, or text such as "mountain at=700,600 radius=400 ..."'

    def grown(self, before: tuple[Edit, ...], source: Source, key: str) -> tuple[Edit, ...]:
        value = source.values[key]
        items = value if isinstance(value, list | tuple) else [value]
        edits = list(before)
        _check_count(len(edits) + len(items), source.locate(key))
        for number, item in enumerate(items, 1):
            edits += _read(item, source, f"{key} {number}")
            _check_count(len(edits), source.locate(key))
        return tuple(edits)

    def dump(self, value: tuple[Edit, ...]) -> list[dict[str, Any]]:
        return [_table(edit) for edit in value]

    def as_flag(self, item: Edit) -> str:
        table = _table(item)
        words = [table.pop("kind")]
        for key, value in table.items():
            places = value if key in ("path", "polygon") else [value]
            words.append(f"{key}={'/'.join(map(flag_text, places))}")
        return " ".join(words)

    def read_from(self, item: Edit) -> list[Path]:
        return [item.drawn_in] if item.drawn_in else []

    def anchor(self, value: object, folder: Path) -> object:
        """Overridden to say that edits can name files; `grown` does the anchoring."""
        return value


def _check_count(count: int, place: str) -> None:
    if count > MOST_EDITS:
        raise TerrainError(f"{place}: that makes {count:,} edits; the limit is {MOST_EDITS:,}.")


def _table(edit: Edit) -> dict[str, Any]:
    options = declared(type(edit))
    given = {
        key: value
        for key, value in dumped(edit).items()
        if value != [] and (value != 0 or options[key].default is None)
    }
    return {"kind": edit.kind} | given


def _read(item: object, source: Source, label: str) -> Iterator[Edit]:
    if isinstance(item, Edit):
        yield item
        return
    if isinstance(item, os.PathLike) or (isinstance(item, str) and _FILE.search(item)):
        item = {"file": item}
    table = _from_words(item, source.locate(label)) if isinstance(item, str) else item
    if not isinstance(table, Mapping):
        raise TerrainError(f"{source.locate(label)}: {Edits().refuse(item)}")
    if "file" not in table:
        yield checked_edit(
            Source(table, lambda key: source.locate(f"{label} {key}"), source.folder)
        )
        return
    path = GEOJSON.anchor(table["file"], source.folder) if source.folder else table["file"]
    file = GEOJSON.parse_at(source.locate(label), path)
    drawing = read_drawing(file)
    _check_count(len(drawing.tables), file.name)
    shared = {spelling(str(key)): value for key, value in table.items() if key != "file"}
    for number, own in drawing.tables:
        values = shared | {spelling(key): value for key, value in own.items()}
        place = partial("{}, feature {} {}".format, file.name, number)
        edit = checked_edit(Source(values, place, file.path.parent))
        yield replace(edit, drawn_in=file.path, crs=drawing.crs)


def _from_words(words: str, place: str) -> dict[str, object]:
    """A value runs on to the next key, so a name or a file's path needs no quotes."""
    kind, *rest = _NEXT_KEY.split(words.strip().removeprefix("{").removesuffix("}").strip())
    pairs = [("kind", kind)] * bool(kind) + list(zip(rest[::2], rest[1::2], strict=True))
    if len(dict(pairs)) < len(pairs):
        raise TerrainError(f"{place}: a key is given twice; give each edit an --edit of its own.")
    return {key: re.sub(r"""^(["'])(.*)\1$""", r"\2", value) for key, value in pairs}


def checked_edit(source: Source) -> Edit:
    """One table as an edit. `source.locate("")` is the place of the table itself."""
    spelt = {spelling(str(key)): key for key, value in source.values.items() if value is not None}

    def place(key: str, kind: str = "") -> str:
        table = source.locate(key).removesuffix(key).rstrip(", ")
        return f"{table}{f' ({kind})' * bool(kind)}{f', {key}' * bool(key)}"

    if "kind" not in spelt:
        raise TerrainError(f"{place('')}: it needs a kind. Choose from {', '.join(KINDS)}.")
    kind = Choice(*KINDS).parse_at(place("kind"), source.values[spelt.pop("kind")])
    options, values = declared(KINDS[kind]), {}
    for key, given in spelt.items():
        if key not in options:
            hint = suggest(key, options)
            raise TerrainError(f"{place(key, kind)}: a {kind} has no {quoted(key)}. {hint}")
        value, known = source.values[given], options[key]
        if source.folder is not None:
            value = known.kind.anchor(value, source.folder)
        try:
            values[known.field] = known.kind.parse(value)
        except TerrainError as error:
            raise TerrainError(f"{place(key, kind)}: {error}") from None
    origin = place("", kind)
    try:
        return KINDS[kind](origin=origin, **values)
    except TerrainError as error:
        raise TerrainError(f"{origin}: {error}") from None


def shaping_part(edit: Edit) -> Edit | None:
    """As much of an edit as moves the land before water runs, so that no more keys that stage."""
    if isinstance(edit, Paint):
        return replace(edit, name=None, biome=None, trees=None) if edit.landscape else None
    return replace(edit, name=None) if isinstance(edit, Shaping) else None
