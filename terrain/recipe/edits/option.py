"""The `edit` option. It imports the kinds on use, since declaring them slows a plain map."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from terrain.errors import TerrainError
from terrain.options.command import flag_text
from terrain.options.declare import Growing, Source, declared, dumped
from terrain.recipe.edits.edit import Edit


class Edits(Growing[Edit]):
    metavar = '"KIND KEY=VALUE ..."'
    allowed = 'tables that each have a kind, or text such as "mountain at=700,600 radius=400 ..."'

    def grown(self, before: tuple[Edit, ...], source: Source, key: str) -> tuple[Edit, ...]:
        from terrain.recipe.edits.catalogue import check_count, read_edits

        value = source.values[key]
        items = value if isinstance(value, list | tuple) else [value]
        edits = list(before)
        check_count(len(edits) + len(items), source.locate(key))
        for number, item in enumerate(items, 1):
            label = f"{key} {number}"
            if not isinstance(item, Edit | os.PathLike | str | Mapping):
                raise TerrainError(f"{source.locate(label)}: {self.refuse(item)}")
            edits += read_edits(item, source, label)
            check_count(len(edits), source.locate(key))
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


def _table(edit: Edit) -> dict[str, Any]:
    options = declared(type(edit))
    given = {
        key: value
        for key, value in dumped(edit).items()
        if value != [] and (value != 0 or options[key].default is None)
    }
    return {"kind": edit.kind} | given
