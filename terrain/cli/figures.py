"""The figure commands. Each is the same command, given another figure's options."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from terrain.cli.flags import from_flags, with_flags
from terrain.cli.terminal import showing_progress
from terrain.errors import TerrainError, quoted
from terrain.figures.catalogue import FIGURE_KINDS, figure_settings, make_figure
from terrain.formats.atomic import refuse_overwriting, safe_name, write_whole
from terrain.options.declare import Source, input_paths, settle
from terrain.options.kinds import random_seed
from terrain.options.presets import Preset, load_preset

_GENERATORS = ("sierpinski", "path")


class _TakesMinusSigns(TyperCommand):
    """Reads -3 and -x^2+1 as arguments, while a mistyped flag is still reported as one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [each for each in self.get_params(ctx) if each.param_type_name == "option"]
        valued = {name for each in options if not getattr(each, "is_flag", 0) for name in each.opts}
        flags: list[str] = []
        arguments: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif word in valued:
                value = next(words, None)
                if value is None:
                    raise TerrainError(f"{word} needs a value.")
                flags += [word, value]
            elif word.startswith(("--", "-o")) or word == "-h":
                flags.append(word)
            else:
                arguments.append(word)
        return super().parse_args(ctx, [*flags, "--", *arguments])


def register(app: typer.Typer) -> None:
    for kind in FIGURE_KINDS:
        _register(app, kind)


def _register(app: typer.Typer, kind: str) -> None:
    settings = figure_settings(kind)
    output_help = f"A .png, .svg or .gif file; outputs/{kind}.png if not given"

    @with_flags(settings)
    def command(
        output: Annotated[
            Path | None, typer.Option("-o", "--output", metavar="FILE", help=output_help)
        ] = None,
        preset: Annotated[
            str | None, typer.Option(metavar="NAME|FILE", help="Start from a preset")
        ] = None,
        as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON")] = False,
        **flags: object,
    ) -> None:
        start = Preset(kind, kind, (), ()) if preset is None else load_preset(preset)
        if start.kind != kind:
            raise TerrainError(
                f"--preset: {start.name} is of kind {quoted(start.kind)}, not {kind}."
            )
        draw_preset(start, from_flags(settings, flags), output, as_json=as_json)

    panel = "Fractals and puzzles" if kind in _GENERATORS else "Classic recursive algorithms"
    app.command(kind, cls=_TakesMinusSigns, help=settings.__doc__, rich_help_panel=panel)(command)


def draw_preset(
    preset: Preset, overrides: Source, output: Path | None, *, as_json: bool = False
) -> None:
    """Draw a figure and report it. An `output` with no suffix is a folder to draw it in."""
    settings: Any = settle(figure_settings(preset.kind), *preset.sources, overrides)
    if settings.takes_seed and settings.seed is None:
        settings = replace(settings, seed=random_seed())
    path = output or Path("outputs")
    if not path.suffix or path.is_dir():
        path /= f"{safe_name(preset.name)}.png"
    suffix = path.suffix.lower()
    settings.check_format(suffix)

    with showing_progress():
        figure = make_figure(preset.kind, settings)
        files = {path: figure.encode(suffix)}
    for ending, data in figure.companions(suffix).items():
        files[path.with_name(path.stem + ending)] = data
    refuse_overwriting(files, [*preset.paths, *input_paths(settings)])
    for target, data in files.items():
        write_whole(target, data)

    print(json.dumps(figure.result) if as_json else figure.summary)
    print(f"Wrote {', '.join(map(str, files))}", file=sys.stderr if as_json else sys.stdout)
    if figure.status:
        raise typer.Exit(figure.status)
