"""Every kind of edit, and how each is read from a table, a flag or a file."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.declare import Source, declared, spelling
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
    Valley,
)

KINDS: dict[str, type[Edit]] = {
    each.kind: each
    for each in (
        *(Mountain, Ridge, Valley, Crater, Land, Sea, Lake, Beach, River),
        *(Flatten, Road, Town, Paint),
    )
}
Given = Edit | os.PathLike[str] | str | Mapping[str, Any]
MOST_EDITS = 10_000
_FILE = re.compile(r"^[^=]*\.(geojson|json|gpkg|shp|kml)$", re.IGNORECASE)
_NEXT_KEY = re.compile(r"(?:^|[\s,]+)([A-Za-z_-]+)\s*=\s*")


def check_count(count: int, place: str) -> None:
    if count > MOST_EDITS:
        raise TerrainError(f"{place}: that makes {count:,} edits; the limit is {MOST_EDITS:,}.")


def read_edits(item: Given, source: Source, label: str) -> Iterator[Edit]:
    if isinstance(item, Edit):
        yield item
        return
    if isinstance(item, os.PathLike) or (isinstance(item, str) and _FILE.search(item)):
        item = {"file": item}
    table = _from_words(item, source.locate(label)) if isinstance(item, str) else item
    if "file" not in table:
        yield checked_edit(
            Source(table, lambda key: source.locate(f"{label} {key}"), source.folder)
        )
        return
    path = GEOJSON.anchor(table["file"], source.folder) if source.folder else table["file"]
    file = GEOJSON.parse_at(source.locate(label), path)
    drawing = read_drawing(file)
    check_count(len(drawing.tables), file.name)
    shared = {spelling(str(key)): value for key, value in table.items() if key != "file"}
    edits = []
    for number, own in drawing.tables:
        values = shared | {spelling(key): value for key, value in own.items()}
        place = partial("{}, feature {} {}".format, file.name, number)
        edits.append(checked_edit(Source(values, place, file.path.parent)))
    # QGIS saves a layer in our own metres with no crs. One far place shows that it is not degrees.
    crs = drawing.crs or ("" if all(edit.may_be_in_degrees for edit in edits) else "LOCAL_CS")
    yield from (replace(edit, drawn_in=file.path, crs=crs) for edit in edits)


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
