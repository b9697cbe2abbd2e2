"""recipe.toml, with copies of the files it names, so that the folder replays anywhere."""

from pathlib import Path

import tomli_w

from terrain.format_numbers import RECIPE_FORMAT
from terrain.formats.atomic import safe_name
from terrain.options.declare import dumped, input_files
from terrain.request import Request


def recipe_files(request: Request) -> dict[str, bytes]:
    """File contents by relative name, with recipe.toml last."""
    files = {}
    head = {"format": RECIPE_FORMAT, "version": request.recipe.version, "name": request.name}
    values = head | dumped(request.recipe)
    for key, file in input_files(request.recipe).items():
        values[key] = name = f"inputs/{key}/{safe_name(Path(file.name).stem)}{file.suffix}"
        files[name] = file.data
        files |= {f"inputs/{key}/{each.name.lower()}": each.data for each in file.companions}
    text = "# Make this map again with: terrain gen recipe.toml\n" + tomli_w.dumps(values)
    return {**files, "recipe.toml": text.encode()}
