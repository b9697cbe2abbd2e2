"""`terrain view`"""

from importlib.util import find_spec
from typing import Annotated

import typer

from terrain.errors import TerrainError
from terrain.options.kinds import Whole

USUAL_PORT = 8642
EXTRA = ("starlette", "uvicorn")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Terrain")(view)


def view(
    preset: Annotated[
        str | None,
        typer.Argument(metavar="[PRESET]", help="A built-in preset or a .toml file to start from"),
    ] = None,
    port: Annotated[
        str | None,
        typer.Option(
            metavar="N", help=f"The port; {USUAL_PORT} if it is free. 0 takes any free one"
        ),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the address without opening it")
    ] = False,
) -> None:
    """Find a map by eye in the browser, then export it."""
    ports = (USUAL_PORT, 0) if port is None else (Whole(0, 65535).parse_at("--port", port),)
    if not all(map(find_spec, EXTRA)):
        raise TerrainError(
            f'the preview needs the extra "view". Add it with: pip install {" ".join(EXTRA)}'
        )

    import webbrowser
    from contextlib import suppress
    from threading import Thread

    from terrain.view.server import Preview

    preview = Preview(preset, ports)
    print(f"The preview is at {preview.address}  (Ctrl-C stops it)", flush=True)
    if not no_browser:  # some browsers hold their caller until they close
        Thread(target=webbrowser.open, args=(preview.address,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        preview.run()
