"""The figure commands. Each is the same command, given another figure's options."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from terrain.cli.flags import from_flags, with_flags
from terrain.cli.terminal import showing_progress
from terrain.errors import TerrainError, quoted
from terrain.figures.catalogue import FIGURE_KINDS, figure_settings, make_figure
from terrain.figures.files import FRAME_FORMAT, Numbered, settled, stem_of, write_figure
from terrain.options.declare import Source
from terrain.options.presets import Preset, load_preset

_GENERATORS = ("fractal", "sierpinski", "path")


class _TakesMinusSigns(TyperCommand):
    """Reads -3 and -x^2+1 as arguments, while a mistyped flag is still reported as one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [each for each in self.get_params(ctx) if each.param_type_name == "option"]
        valued = {name for each in options if not getattr(each, "is_flag", 0) for name in each.opts}
        flags: list[str] = []
        arguments: list[str] = []
        rules: list[str] = []  # the one flag that may be repeated
        words = iter(args)
        for word in words:
            if word == "--":
                arguments += words
            elif word in valued:
                value = next(words, None)
                if value is None:
                    raise TerrainError(f"{word} needs a value.")
                if word == "--rule":
                    rules.append(value)
                else:
                    flags += [word, value]
            elif word.startswith("--rule="):
                rules.append(word.removeprefix("--rule="))
            elif word.startswith(("--", "-o")) or word == "-h":
                flags.append(word)
            else:
                arguments.append(word)
        flags += ["--rule", ";".join(rules)] * bool(rules)
        return super().parse_args(ctx, [*flags, "--", *arguments])


def register(app: typer.Typer) -> None:
    for kind in FIGURE_KINDS:
        _register(app, kind)


def _register(app: typer.Typer, kind: str) -> None:
    settings = figure_settings(kind)
    output_help = f"A .png, .svg, .pdf or .gif file; outputs/{kind}.png if not given"

    @with_flags(settings)
    def command(
        output: Annotated[
            Path | None, typer.Option("-o", "--output", metavar="FILE", help=output_help)
        ] = None,
        preset: Annotated[
            str | None, typer.Option(metavar="NAME|FILE", help="Start from a preset")
        ] = None,
        as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON")] = False,
        frames: Annotated[
            Path | None,
            typer.Option(metavar="DIR", help="Write each step as a numbered file in this folder"),
        ] = None,
        frame_format: Annotated[
            str | None, typer.Option(metavar="png|svg", help="Of --frames; as -o, or else png")
        ] = None,
        **flags: object,
    ) -> None:
        start = Preset(kind, kind, (), ()) if preset is None else load_preset(preset)
        if start.kind != kind:
            raise TerrainError(
                f"--preset: {start.name} is of kind {quoted(start.kind)}, not {kind}."
            )
        numbered = _numbered(frames, frame_format, output)
        draw_preset(start, from_flags(settings, flags), output, as_json=as_json, frames=numbered)

    panel = "Fractals and puzzles" if kind in _GENERATORS else "Classic recursive algorithms"
    app.command(kind, cls=_TakesMinusSigns, help=settings.__doc__, rich_help_panel=panel)(command)


def _numbered(folder: Path | None, kind: str | None, output: Path | None) -> Numbered | None:
    if folder is None:
        if kind is not None:
            raise TerrainError("--frame-format does nothing without --frames; leave it out.")
        return None
    if folder.is_file():
        raise TerrainError(f"--frames: {folder} is a file, not a folder.")
    usual = "svg" if output and output.suffix.lower() == ".svg" else "png"
    return Numbered(folder, "." + FRAME_FORMAT.parse_at("--frame-format", kind or usual))


def draw_preset(
    preset: Preset,
    overrides: Source,
    output: Path | None,
    *,
    as_json: bool = False,
    frames: Numbered | None = None,
) -> None:
    """Draw a figure and report it. An `output` with no suffix is a folder to draw it in."""
    settings = settled(preset, overrides)
    stem = stem_of(preset, settings)
    path = output or (None if frames else Path("outputs"))
    if path and (not path.suffix or path.is_dir()):
        path /= stem + (frames.suffix if frames else ".png")
    if path:
        settings.check_format(path.suffix.lower())

    with showing_progress():
        figure = make_figure(preset.kind, settings)
        files, steps = write_figure(figure, preset, path, frames)

    print(json.dumps(figure.result) if as_json else figure.summary)
    told = sys.stderr if as_json else sys.stdout
    written = [f"{steps[0]} to {steps[-1].name}"] if len(steps) > 1 else steps
    print(f"Wrote {', '.join(map(str, [*files, *written]))}", file=told)
    if frames and (stale := frames.path(stem, len(steps))).exists():
        print(f"Note: {stale.name} and any after it are from an earlier run.", file=told)
    if figure.status:
        raise typer.Exit(figure.status)
