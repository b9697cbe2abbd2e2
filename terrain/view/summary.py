"""What the page shows about a recipe besides its picture. None of it needs the world."""

from dataclasses import replace
from typing import Any

from terrain.applicability import governed_by, home_only, idle_options
from terrain.conditions import NOTED, NOTED_IF_FLAG, REFUSED
from terrain.formats.atomic import safe_name
from terrain.formats.palettes import load_palette
from terrain.land.base import control_of, outline_of
from terrain.land.countries import countries_of, usual_relief, usual_sea
from terrain.land.shaping.natural import USUAL_PLAINS, ridges_of
from terrain.land.shaping.shapes import SHAPES
from terrain.land.shaping.steered import relief_of
from terrain.options.command import command_line, flag_text
from terrain.options.declare import declared, dumped, input_files
from terrain.recipe import Recipe
from terrain.recipe.ground import DEFAULT_RELIEF, Ground
from terrain.region import HOME_TILE
from terrain.view.edits import edit_tables
from terrain.view.queries import Chosen, open_kinds, settled


def summarise(chosen: Chosen) -> dict[str, Any]:
    recipe, start = chosen.request.recipe, chosen.start
    values = dumped(replace(recipe, layers=chosen.layers))
    values |= {key: file.name for key, file in input_files(recipe).items()}
    idle = idle_options(recipe, REFUSED)
    outline, cell = _proportions(recipe)
    name = f"{safe_name(chosen.request.name)}-{safe_name(str(recipe.seed))}"
    return {
        "command": _command(chosen, name),
        "edits": edit_tables(recipe.edit or ()),
        "relief": recipe.relief or (usual_relief(recipe) if recipe.landscape else DEFAULT_RELIEF),
        "name": name,
        "zipName": "-".join((name, *recipe.export)),
        "values": {key: _text(value) for key, value in values.items() if key in open_kinds()},
        "automatic": {k: _text(value) for k, value in _automatic(recipe).items() if k not in idle},
        "idle": idle,
        "dependants": _dependants(chosen),
        "unread": idle_options(recipe, NOTED, NOTED_IF_FLAG),
        "confinedBy": home_only(recipe),
        "tile": recipe.tile or HOME_TILE,
        "presetHasTile": start.base.tile is not None,
        "outline": outline,
        "cell": cell,
        "extent": recipe.extent,
        "sun": recipe.sun,
        "camera": recipe.camera,
    }


def _command(chosen: Chosen, name: str) -> str:
    recipe, start = chosen.request.recipe, chosen.start
    own = start.base.edit or ()
    if not start.name:
        return command_line("gen", recipe)
    if (recipe.edit or ())[: len(own)] == own:
        return command_line(("gen", start.name), recipe, start.base)
    # A flag cannot take back one of the preset's edits, so the command does without the preset.
    flagless = (each for each in declared(Recipe).values() if each.place == "preset")
    if any(getattr(recipe, each.field) != each.default for each in flagless):
        return f"terrain gen {name}-recipe.toml"
    return command_line("gen", recipe)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else flag_text(value)


def _dependants(chosen: Chosen) -> dict[str, list[str]]:
    """For each changed option, the others that would lose their meaning if it were taken back."""
    given, found = dict(chosen.options), {}
    for cause in given:
        if governed := given.keys() & governed_by(cause):
            rest = settled(chosen.start, (pair for pair in chosen.options if pair[0] != cause))
            found[cause] = sorted(governed & idle_options(rest, REFUSED).keys())
    return found


def _automatic(recipe: Recipe) -> dict[str, object]:
    """What an option that is left to the method, shape, file or palette comes to."""
    automatic: dict[str, object] = {
        "sea": SHAPES[recipe.shape].sea,
        "relief": DEFAULT_RELIEF,
        "plains": USUAL_PLAINS.get(recipe.method, 0),
        "ridges": ridges_of(recipe.ground),
        "rivers": recipe.has_rivers,
        "shade": load_palette(recipe.palette).shaded,
    }
    if recipe.landscape is not None:
        automatic |= _of_landscape(recipe.ground)
    if control := control_of(recipe.ground):
        del automatic["sea"]  # the user's heights place the shore, and no share does
        automatic["sketch"] = control.is_sketch(None)
        automatic["relief"] = "" if control.in_metres else DEFAULT_RELIEF
        if recipe.corners is not None:
            automatic["relief"] = relief_of(control.values)
        automatic["ridges"] = ridges_of(recipe.ground)
    return automatic


def _of_landscape(ground: Ground) -> dict[str, object]:
    """Where its countries differ, no one number is in use."""
    countries = countries_of(ground)
    found: dict[str, object] = {"sea": usual_sea(ground), "relief": usual_relief(ground)}
    for key in ("plains", "ridges"):
        values = {getattr(country, key) for country in countries}
        found[key] = values.pop() if len(values) == 1 else ""
    return found


def _proportions(recipe: Recipe) -> tuple[list[float], list[float]]:
    """The width and height, in extents, of the home map and of the map view's tile 0/0/0."""
    if outline := outline_of(recipe):
        fitted = [
            side / max(outline.rows, outline.columns) for side in (outline.columns, outline.rows)
        ]
        return fitted, fitted
    return [(side - 1) / (max(recipe.size) - 1) for side in recipe.size], [1, 1]
