"""`terrain presets`"""

from pathlib import Path
from typing import Annotated

import typer

from terrain.errors import TerrainError
from terrain.formats.atomic import write_whole
from terrain.options.kinds import Choice
from terrain.options.presets import TERRAIN_KIND, built_in_presets, load_preset


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Terrain")(presets)


def presets(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Print this one, to start from")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Save it as a new .toml file instead"),
    ] = None,
) -> None:
    """List the built-in presets, or print one."""
    if name is None:
        if output is not None:
            raise TerrainError("-o needs the name of a preset to save.")
        _list()
        return
    text = load_preset(Choice(*built_in_presets()).parse(name)).paths[-1].read_text("utf-8")
    if output is None:
        print(text, end="")
    elif output.suffix.lower() != ".toml":
        raise TerrainError(f"-o: a preset's file ends in .toml, and {output} does not.")
    elif output.exists():
        raise TerrainError(f"{output} is there already; choose another -o.")
    else:
        write_whole(output, text.encode())
        print(f"Wrote {output}")


def _list() -> None:
    from terrain.jobs.presets import description

    loaded = {name: load_preset(name) for name in built_in_presets()}
    width = max(map(len, loaded))
    for heading, is_terrain in (("Terrains", True), ("Figures", False)):
        print(heading)
        for name, preset in loaded.items():
            if (preset.kind == TERRAIN_KIND) == is_terrain:
                print(f"  {name:{width}}  {description(preset)}")
        print()
    print("Make one with `terrain gen NAME`, or read it with `terrain presets NAME`.")
