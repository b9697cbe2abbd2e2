"""A preset and overrides made into a figure's settings, and a figure made into files."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from terrain.errors import TerrainError
from terrain.figures.catalogue import figure_settings
from terrain.figures.options import FigureOptions
from terrain.formats.atomic import refuse_overwriting, safe_name, write_whole
from terrain.options.declare import Source, input_paths, settle
from terrain.options.kinds import Choice, random_seed
from terrain.options.presets import Preset

if TYPE_CHECKING:
    from terrain.figures.figure import Figure

FRAME_FORMAT = Choice("png", "svg")


class Numbered(NamedTuple):
    """Where the steps go."""

    folder: Path
    suffix: str

    def path(self, stem: str, number: int) -> Path:
        return self.folder / f"{stem}-{number:04}{self.suffix}"


def settled(preset: Preset, overrides: Source) -> FigureOptions:
    settings: Any = settle(figure_settings(preset.kind), *preset.sources, overrides)
    if overrides.values.get("paper") is not None:
        if overrides.values.get("size") is not None:
            raise TerrainError("--size and --paper both set the size; give one of them.")
        settings = replace(settings, size=None)  # the flag comes before a preset's size
    if settings.takes_seed and settings.seed is None:
        settings = replace(settings, seed=random_seed())
    return cast(FigureOptions, settings)


def stem_of(preset: Preset, settings: FigureOptions) -> str:
    return safe_name(preset.name if preset.sources else settings.file_stem or preset.name)


def write_figure(
    figure: "Figure", preset: Preset, path: Path | None, frames: Numbered | None
) -> tuple[Sequence[Path], Sequence[Path]]:
    """Write the picture, the steps or both. Returns the picture and its companions; the steps."""
    stem = stem_of(preset, figure.look)
    files = {path: figure.encode(path.suffix)} if path else {}
    if beside := path or (frames and frames.folder / (stem + frames.suffix)):
        for ending, data in figure.companions(beside.suffix.lower()).items():
            files[beside.with_name(beside.stem + ending)] = data
    count, pictures = figure.frames(frames.suffix) if frames else (0, iter(()))
    steps = [frames.path(stem, number) for number in range(count) if frames]
    refuse_overwriting([*files, *steps], [*preset.paths, *input_paths(figure.look)])
    for target, data in chain(zip(steps, pictures, strict=True), files.items()):
        write_whole(target, data)
    return list(files), steps
