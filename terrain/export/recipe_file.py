"""recipe.toml, with copies of the files it names, so that the folder replays anywhere."""

from pathlib import Path
from typing import Any

import tomli_w

from terrain.format_numbers import RECIPE_FORMAT
from terrain.formats.atomic import safe_name
from terrain.options.declare import dumped, input_files, item_files
from terrain.options.kinds import InputFile
from terrain.request import Request


def recipe_files(request: Request) -> dict[str, bytes]:
    """File contents by relative name, with recipe.toml last."""
    files = {}
    head = {"format": RECIPE_FORMAT, "version": request.recipe.version, "name": request.name}
    values: dict[str, Any] = head | dumped(request.recipe)
    for key, file in input_files(request.recipe).items():
        values[key] = name = f"inputs/{key}/{_stem_of_copy(file)}{file.suffix}"
        files[name] = file.data
        files |= {f"inputs/{key}/{each.name.lower()}": each.data for each in file.companions}
    copies: dict[InputFile, str] = {}
    for key, index, inner, file in item_files(request.recipe):
        name = f"inputs/{key}/{len(copies) + 1}/{_stem_of_copy(file)}{file.suffix}"
        values[key][index][inner] = name = copies.setdefault(file, name)
        files[name] = file.data
    edits = "".join(map(_edit_text, values.pop("edit", ())))
    text = "# Make this map again with: terrain gen recipe.toml\n" + tomli_w.dumps(values) + edits
    return {**files, "recipe.toml": text.encode()}


def _edit_text(table: dict[str, object]) -> str:
    """With each path on one line, where `tomli_w` would give every number its own."""
    lines = (
        f"{key} = {value}\n" if isinstance(value, list) else tomli_w.dumps({key: value})
        for key, value in table.items()
    )
    return "\n[[edit]]\n" + "".join(lines)


def _stem_of_copy(file: InputFile) -> str:
    stem = Path(file.name).stem
    if file.companions:  # they are found by it
        return stem.lower()
    if file.suffix == ".gz":  # the suffix before it says what is inside
        return f"{safe_name(Path(stem).stem)}.{safe_name(Path(stem).suffix)}"
    return safe_name(stem)
