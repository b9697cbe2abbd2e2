"""`terrain palettes`"""

from pathlib import Path
from typing import Annotated

import typer

from terrain.errors import TerrainError
from terrain.formats.atomic import refuse_overwriting, whole_file
from terrain.options.palette_option import PALETTE, PALETTE_NAMES


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Terrain")(palettes)


def palettes(
    chosen: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME|FILE ...", help="Palettes to show; all built-ins if none"),
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", help="The swatch sheet, a .png", metavar="PATH")
    ] = Path("outputs/palettes.png"),
) -> None:
    """List the palettes and draw a swatch sheet."""
    from terrain.export.swatches import swatch_sheet
    from terrain.formats.palettes import load_palette
    from terrain.pipeline import region_of

    if output.suffix.lower() != ".png":
        raise TerrainError(f"-o {output}: the swatch sheet's name must end in .png.")
    choices = [PALETTE.parse(name) for name in chosen or PALETTE_NAMES]
    refuse_overwriting([output], (each.path for each in choices if not isinstance(each, str)))
    named = {each if isinstance(each, str) else each.name: each for each in choices}
    lines = [f"{name:12}{load_palette(each).description}" for name, each in named.items()]
    sheet = swatch_sheet(named, region_of)
    with whole_file(output) as stream:
        sheet.save(stream, "PNG")
    print(*(line.rstrip() for line in lines), f"Wrote {output}", sep="\n")
