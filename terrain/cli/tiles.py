"""`terrain tiles`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from terrain.cli.batch import JobsFlag, SchedulerFlag, parsed, recipe_flags, sum_up, worker_pool
from terrain.cli.flags import with_flags
from terrain.cli.terminal import showing_progress
from terrain.errors import TerrainError
from terrain.jobs.ranges import WholeRange
from terrain.options.declare import Source
from terrain.recipe import Recipe
from terrain.recipe.look import DEEPEST_ZOOM, FARTHEST_TILE

ZOOMS, PLACES = WholeRange(0, DEEPEST_ZOOM), WholeRange(-FARTHEST_TILE, FARTHEST_TILE)
USUAL_ZOOMS = range(4)
_ACROSS = "at the first zoom; those of the home square if not given"


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Terrain")(tiles)


@with_flags(Recipe, without=("tile",))
def tiles(
    preset: Annotated[
        str | None,
        typer.Argument(metavar="PRESET", help="A built-in preset or a .toml file to start from"),
    ] = None,
    zoom: Annotated[
        str | None,
        typer.Option(metavar=WholeRange.metavar, help="Zoom levels, 0 to 30", show_default="0-3"),
    ] = None,
    x: Annotated[
        str | None, typer.Option(metavar=WholeRange.metavar, help=f"Columns {_ACROSS}")
    ] = None,
    y: Annotated[
        str | None, typer.Option(metavar=WholeRange.metavar, help=f"Rows {_ACROSS}")
    ] = None,
    web: Annotated[
        bool,
        typer.Option(
            "--web", help="256-pixel colour and Terrain-RGB tiles, with TileJSON and a page"
        ),
    ] = False,
    url: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where the folder will be served; the set keeps it"),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="The folder to fill")
    ] = None,
    jobs: JobsFlag = None,
    scheduler: SchedulerFlag = None,
    **flags: object,
) -> None:
    """Bake a pyramid of tiles, or any range of the endless plane."""
    from terrain.export.occupant import MANIFEST
    from terrain.formats.atomic import joined_name, safe_name, seed_folder
    from terrain.jobs import web_map
    from terrain.jobs.bake import Order, bake
    from terrain.jobs.pyramid import pyramid
    from terrain.jobs.web_page import PAGE
    from terrain.options.presets import load_preset
    from terrain.request import make_request

    pool = worker_pool(jobs, scheduler)
    if url is not None and not web:
        raise TerrainError("--url needs --web.")
    if zoom is None and (x, y) != (None, None):
        raise TerrainError("--x and --y need --zoom, to say how large their tiles are.")
    zooms = parsed("--zoom", ZOOMS, zoom) or USUAL_ZOOMS
    blocks = pyramid(zooms, parsed("--x", PLACES, x), parsed("--y", PLACES, y))
    overrides = web_map.web_flags(recipe_flags(flags)) if web else recipe_flags(flags)
    start = None if preset is None else load_preset(preset)
    request = make_request(start, overrides, Source({"tile": "0/0/0"}))  # --zoom overrides a tile
    request = replace(request, recipe=replace(request.recipe, tile=None))

    seed = [] if request.seed_was_picked else [seed_folder(request.recipe.seed)]
    name = joined_name(safe_name(request.name), *seed, "web" if web else "tiles")
    path = output or Path("outputs", name)
    order = Order(request, blocks, web, None if url is None else web_map.base_url(url))
    with showing_progress():
        order, tally = bake(order, path, pool)
    if request.seed_was_picked:
        print(f"Picked seed {order.request.recipe.seed}")
    served = f"Open {path / PAGE}, or serve the folder at {order.url or web_map.USUAL_URL}"
    sum_up(tally, "tile", path, served if web else f"See {path / MANIFEST}")
