"""`terrain materials`"""

from pathlib import Path
from typing import Annotated

import typer

from terrain.options.kinds import Choice, Whole
from terrain.options.palette_option import DEFAULT_PALETTE, PALETTE
from terrain.recipe.assets import MATERIALS

SIZES = Whole(64, 2048)


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Terrain")(materials)


def materials(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME ...", help=f"Of {', '.join(MATERIALS)}; all if none"),
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", help="The folder to write", metavar="DIR")
    ] = Path("outputs/materials"),
    palette: Annotated[
        str, typer.Option(help="The palette that tints them", metavar="NAME|FILE")
    ] = DEFAULT_PALETTE,
    size: Annotated[str, typer.Option(help="Pixels across, 64 to 2048", metavar="N")] = "1024",
) -> None:
    """Write ground textures that tile: albedo, normal, roughness and height."""
    from terrain.formats.folder import new_files
    from terrain.formats.palettes import load_palette
    from terrain.formats.png import png_bytes
    from terrain.scenery.materials import make_material

    chosen = dict.fromkeys(Choice(*MATERIALS).parse(name) for name in names or MATERIALS)
    pixels, colours = (
        SIZES.parse_at("--size", size),
        load_palette(PALETTE.parse_at("--palette", palette)),
    )
    with new_files(output) as folder:
        made = [make_material(name, colours, pixels) for name in chosen]
        for material in made:
            for name, picture in material.pictures().items():
                folder.write(name, png_bytes(picture))
    for material in made:
        print(f"{material.name:8}repeats every {material.metres:g} m")
    print(f"Wrote {output}: NAME-albedo.png, NAME-normal.png, NAME-roughness.png, NAME-height.png")
