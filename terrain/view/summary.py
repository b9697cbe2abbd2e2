"""What the page shows about a recipe besides its picture. None of it needs the world."""

from typing import Any

from terrain.applicability import NOTED, NOTED_IF_FLAG, REFUSED, home_only, idle_options
from terrain.formats.atomic import safe_name
from terrain.formats.palettes import load_palette
from terrain.land.base import outline_of
from terrain.land.shaping.natural import USUAL_PLAINS, ridges_of
from terrain.land.shaping.shapes import SHAPES
from terrain.options.command import command_line, flag_text
from terrain.options.declare import dumped, input_files
from terrain.recipe import Recipe
from terrain.recipe.ground import DEFAULT_RELIEF
from terrain.region import HOME_TILE
from terrain.view.queries import Chosen, open_kinds


def summarise(chosen: Chosen) -> dict[str, Any]:
    recipe = chosen.request.recipe
    words = ("gen", chosen.preset) if chosen.preset else ("gen",)
    values = dumped(recipe) | {key: file.name for key, file in input_files(recipe).items()}
    outline, cell = _proportions(recipe)
    return {
        "command": command_line(words, recipe, chosen.base),
        "name": f"{safe_name(chosen.request.name)}-{safe_name(str(recipe.seed))}",
        "values": {key: _text(value) for key, value in values.items() if key in open_kinds()},
        "automatic": {key: _text(value) for key, value in _automatic(recipe).items()},
        "idle": idle_options(recipe, REFUSED),
        "unread": idle_options(recipe, NOTED, NOTED_IF_FLAG),
        "confinedBy": home_only(recipe),
        "tile": recipe.tile or HOME_TILE,
        "presetHasTile": chosen.base.tile is not None,
        "outline": outline,
        "cell": cell,
        "extent": recipe.extent,
        "sun": recipe.sun,
        "camera": recipe.camera,
    }


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else flag_text(value)


def _automatic(recipe: Recipe) -> dict[str, object]:
    """What an option that is left to the method, shape or palette comes to."""
    return {
        "sea": SHAPES[recipe.shape].sea,
        "relief": DEFAULT_RELIEF,
        "plains": USUAL_PLAINS.get(recipe.method, 0),
        "ridges": ridges_of(recipe.ground),
        "rivers": recipe.has_rivers,
        "shade": load_palette(recipe.palette).shaded,
    }


def _proportions(recipe: Recipe) -> tuple[list[float], list[float]]:
    """The width and height, in extents, of the home map and of the map view's tile 0/0/0."""
    if outline := outline_of(recipe):
        fitted = [
            side / max(outline.rows, outline.columns) for side in (outline.columns, outline.rows)
        ]
        return fitted, fitted
    return [(side - 1) / (max(recipe.size) - 1) for side in recipe.size], [1, 1]
