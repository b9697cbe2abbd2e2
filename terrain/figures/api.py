"""The figures from Python: `figure`, and the `Drawing` that it returns."""

import io
import os
from copy import deepcopy
from pathlib import Path
from typing import Any

from PIL import Image

from terrain.errors import TerrainError, quoted, suggest
from terrain.figures.catalogue import FIGURE_KINDS, figure_settings, make_figure
from terrain.figures.files import FRAME_FORMAT, Numbered, settled, write_figure
from terrain.figures.fractals.names import KNOWN
from terrain.options.declare import Source, declared, spelling
from terrain.options.presets import Preset, built_in_presets, load_preset

NOTEBOOK_SIDE = 1200


def figure(name: str | os.PathLike[str], /, *arguments: Any, **options: Any) -> "Drawing":
    """A figure from a command's name or a preset, with that command's arguments and options.

    `figure("hanoi", 4, theme="dark")` is `terrain hanoi 4 --theme dark`. Hyphens in an option's
    name become underscores, and `--in` is `in_`. Bad input raises `TerrainError`.
    """
    preset = _preset(name)
    places = declared(figure_settings(preset.kind)).items()
    keys = [key for key, each in places if each.place == "argument"]
    if len(arguments) > len(keys):
        taken = f"only {', '.join(keys)}" if keys else "nothing"
        raise TerrainError(f"{preset.kind} takes {taken} by position; give the rest by name.")
    by_position = dict(zip(keys, arguments, strict=False))
    if twice := by_position.keys() & map(spelling, options):
        raise TerrainError(f"{min(twice)} is given both by position and by name.")
    return Drawing(preset, Source(by_position | options))


def _preset(name: str | os.PathLike[str]) -> Preset:
    if isinstance(name, str) and name in FIGURE_KINDS:
        return Preset(name, name, (), ())
    if isinstance(name, str) and name in KNOWN and name not in built_in_presets():
        raise TerrainError(f'{name} is a fractal; write figure("fractal", "{name}").')
    if isinstance(name, str) and not Path(name).suffix and name.lower() not in built_in_presets():
        hint = suggest(name, [*FIGURE_KINDS, *built_in_presets()])
        raise TerrainError(f"{quoted(name)} is not a figure, a preset or a .toml file. {hint}")
    preset = load_preset(name)
    if preset.kind not in FIGURE_KINDS:
        raise TerrainError(f"{preset.name} is a map's preset; give it to terrain.generate.")
    return preset


class Drawing:
    """One figure, as `figure` returns it."""

    def __init__(self, preset: Preset, overrides: Source) -> None:
        self._preset = preset
        self._figure = make_figure(preset.kind, settled(preset, overrides))

    @property
    def result(self) -> dict[str, Any]:
        """What `--json` prints."""
        return deepcopy(self._figure.result)

    def image(self) -> Image.Image:
        """The picture that a .png would hold."""
        return Image.open(io.BytesIO(self._figure.encode(".png")))

    def save(self, file: str | os.PathLike[str]) -> list[Path]:
        """Write a .png, .svg, .pdf or .gif, and any files that go with it. Returns the paths."""
        return list(write_figure(self._figure, self._preset, Path(file), None)[0])

    def save_frames(self, folder: str | os.PathLike[str], format: str = "png") -> list[Path]:
        """Write each step as a numbered "png" or "svg", and return their paths."""
        frames = Numbered(Path(folder), "." + FRAME_FORMAT.parse_at("format", format))
        return list(write_figure(self._figure, self._preset, None, frames)[1])

    def __repr__(self) -> str:
        return f"<Drawing: {self._figure.summary}>"

    def _repr_png_(self) -> bytes:
        stream = io.BytesIO()
        self._figure.thumbnail(NOTEBOOK_SIDE).save(stream, "PNG")
        return stream.getvalue()
