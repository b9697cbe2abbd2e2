"""The `terrain` command: finds the subcommand, runs it, and turns bad input into one message.

Whatever is slow to import is imported inside `main`, where Ctrl-C shows no traceback.
"""

import gc
import re
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

from terrain.cli.process import delivered, prepare_streams, stopping_tidily
from terrain.errors import TerrainError

if TYPE_CHECKING:
    import typer

# Each of these modules has `register(app)`. A command named after one loads that one alone.
MODULES = ("gen", "palettes", "materials", "presets", "batch", "tiles", "view", "figures")
READER_LEFT, BAD_INPUT = 1, 2
SIGNALLED = 128  # a shell adds the signal's number to this
_CONTOUR_VALUE = re.compile(r"[-+]?([0-9.,e]+|nan|inf|auto|true|false)$", re.IGNORECASE)


def build_app(command: str = "") -> "typer.Typer":
    from terrain.cli.root import root_app

    app = root_app()
    for name in (command,) if command in MODULES else MODULES:
        import_module(f"terrain.cli.{name}").register(app)
    return app


def program() -> int:
    """`main`, for a process that ends with it."""
    gc.disable()  # until the command is loaded; searching new modules for cycles finds none
    status = main(loaded=_collect_from_now)
    gc.freeze()  # Python's last search for cycles would take a tenth of a plain map's time
    return status


def _collect_from_now() -> None:
    gc.freeze()
    gc.enable()


def main(arguments: Sequence[str] | None = None, loaded: Callable[[], None] = lambda: None) -> int:
    # Passing the arguments on also stops Typer from expanding "A*B" as a file pattern on Windows.
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    with stopping_tidily() as signals:
        try:
            prepare_streams()
            status = _run(arguments, loaded)
        except KeyboardInterrupt:
            status = SIGNALLED + signal.SIGINT
        except Exception:
            if not signals:  # a library that is interrupted as it loads raises what it likes
                raise
            status = SIGNALLED + signal.SIGINT
    return SIGNALLED + signals[0] if signals and status else status


def _run(arguments: list[str], loaded: Callable[[], None]) -> int:
    import typer

    try:
        _refuse_empty_output(arguments)
        arguments = _with_contour_value(arguments)
        app = build_app(arguments[0])
        loaded()
        status = app(arguments, prog_name="terrain", standalone_mode=False)
        sys.stdout.flush()
    except TerrainError as error:
        return _fail(str(error))
    except typer.TyperException as error:
        return _fail(error.format_message())
    except MemoryError:
        return _fail("there is not enough memory for that; try a smaller --size.")
    except OSError as error:
        return _system_failure(error)
    return int(status or 0)


def _refuse_empty_output(arguments: list[str]) -> None:
    """It is most often an unset variable, and as a path it would mean the current folder."""
    if "--output=" in arguments or {("-o", ""), ("--output", "")} & set(pairwise(arguments)):
        raise TerrainError("-o is empty; give a name, or . for the current folder.")


def _with_contour_value(arguments: list[str]) -> list[str]:
    """`--contours` may stand without its value, which Typer has no way to declare."""
    return [
        "--contours=auto" if word == "--contours" and not _CONTOUR_VALUE.match(after) else word
        for word, after in zip(arguments, [*arguments[1:], ""], strict=True)
    ]


def _system_failure(error: OSError) -> int:
    output_works, reason = delivered(sys.stdout), error.strerror or error
    if isinstance(error, BrokenPipeError):  # as after `| head`, which is nobody's fault
        return READER_LEFT
    if error.filename:
        return _fail(f"cannot use {error.filename}: {reason}.")
    return _fail(f"{reason}." if output_works else f"cannot write to standard output: {reason}.")


def _fail(message: str) -> int:
    delivered(sys.stderr, f"Error: {message}\n")
    return BAD_INPUT
