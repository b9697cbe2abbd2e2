"""`terrain gen`"""

from pathlib import Path
from typing import Annotated

import typer

from terrain.applicability import check_result
from terrain.cli.flags import from_flags, with_flags
from terrain.cli.terminal import showing_progress
from terrain.cli.unconverted import UnconvertedCommand
from terrain.export.save import is_picture
from terrain.formats.atomic import joined_name, safe_name, seed_folder
from terrain.options.declare import declared
from terrain.options.presets import TERRAIN_KIND, load_preset
from terrain.pipeline import write_map
from terrain.recipe import Recipe
from terrain.request import Request, make_request

MAIN_OPTIONS = ("seed", "size", "landscape", "shape", "export")

MOST_LISTED = 12


def register(app: typer.Typer) -> None:
    app.command(cls=UnconvertedCommand, rich_help_panel="Terrain")(gen)


@with_flags(Recipe, first=MAIN_OPTIONS)
def gen(
    preset: Annotated[
        str | None,
        typer.Argument(metavar="PRESET", help="A built-in preset or a .toml file to start from"),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", help="A folder, or a .png for the map alone", metavar="PATH"
        ),
    ] = None,
    **flags: object,
) -> None:
    """Make a map and its heightmap.

    ```
    terrain gen --seed 42
    terrain gen --landscape mountains --size 1025 -o alps
    terrain gen --shape island --export godot -o level
    ```

    Most maps need only the first box of options. The boxes after it fine-tune.
    """
    start = None if preset is None else load_preset(preset)
    given = {key: value for key, value in flags.items() if value is not None}
    overrides = from_flags(Recipe, given)
    if start is not None and start.kind != TERRAIN_KIND:
        from terrain.cli.figures import draw_preset

        draw_preset(start, overrides, None if output is None else Path(output))
        return

    request = make_request(start, overrides)
    path = Path("outputs", folder_name(request)) if output is None else Path(output)
    if is_picture(path):
        check_result("picture", overrides)
    with showing_progress():
        saved = write_map(request, path)
    if request.seed_was_picked:
        print(f"Picked seed {request.recipe.seed}")
    print(f"Wrote {path}" if is_picture(path) else f"Wrote {path}: {_listed(saved.files)}")
    for note in saved.notes:
        print(f"Note: {note}")


def folder_name(request: Request) -> str:
    recipe = request.recipe
    size = declared(Recipe)["size"].kind.dump(recipe.size)
    tile = [] if recipe.tile is None else ["_".join(map(str, recipe.tile))]
    return joined_name(safe_name(request.name), seed_folder(recipe.seed), str(size), *tile)


def _listed(files: list[str]) -> str:
    """A folder of many files is given as their number."""
    tops = [name.partition("/")[0] for name in files]
    names = (
        f"{top}/ ({count} files)" if (count := tops.count(top)) > MOST_LISTED else name
        for top, name in zip(tops, files, strict=True)
    )
    return ", ".join(dict.fromkeys(names))
