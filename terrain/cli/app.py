"""The `terrain` command: finds the subcommand, runs it, and turns bad input into one message."""

import io
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from terrain import __version__
from terrain.cli.unconverted import UnconvertedGroup
from terrain.errors import TerrainError

# Each of these modules has `register(app)`. A command named after one loads that one alone.
MODULES = ("gen", "palettes", "presets", "batch", "tiles", "view", "figures")
BAD_INPUT = 2
_CONTOUR_VALUE = re.compile(r"[-+]?([0-9.,e]+|nan|inf|auto|true|false)$", re.IGNORECASE)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"terrain {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Procedural terrain for games, and figures of the classic recursive algorithms."""


def build_app(command: str = "") -> typer.Typer:
    app = typer.Typer(
        cls=UnconvertedGroup,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in (command,) if command in MODULES else MODULES:
        import_module(f"terrain.cli.{name}").register(app)
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    # Passing the arguments on also stops Typer from expanding "A*B" as a file pattern on Windows.
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Windows pipes lack most of Unicode
    arguments = _with_contour_value(arguments)
    try:
        status = build_app(arguments[0])(arguments, prog_name="terrain", standalone_mode=False)
    except TerrainError as error:
        return _fail(str(error))
    except typer.TyperException as error:
        return _fail(error.format_message())
    except MemoryError:
        return _fail("there is not enough memory for that; try a smaller --size.")
    return int(status or 0)


def _with_contour_value(arguments: list[str]) -> list[str]:
    """`--contours` may stand without its value, which Typer has no way to declare."""
    return [
        "--contours=auto" if word == "--contours" and not _CONTOUR_VALUE.match(after) else word
        for word, after in zip(arguments, [*arguments[1:], ""], strict=True)
    ]


def _fail(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return BAD_INPUT
