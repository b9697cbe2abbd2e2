"""`terrain` itself, before any subcommand is added."""

from typing import Annotated

import typer

from terrain import __version__
from terrain.cli.unconverted import UnconvertedGroup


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


def root_app() -> typer.Typer:
    app = typer.Typer(
        cls=UnconvertedGroup,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    return app
