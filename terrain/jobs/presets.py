"""Finds the presets that a batch's arguments name, and what each says of itself."""

import glob
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.kinds import File
from terrain.options.presets import (
    TERRAIN_KIND,
    Preset,
    built_in_presets,
    file_title,
    load_preset,
    typed_path,
)


class Found(NamedTuple):
    reference: str  # what `terrain gen` takes to find it
    preset: Preset | None
    fault: str = ""  # why there is no preset

    @property
    def name(self) -> str:
        return self.preset.name if self.preset else file_title(Path(self.reference))


def description(preset: Preset) -> str:
    """The comment that opens its file."""
    first, *_ = *File(".toml").parse(preset.paths[-1]).text().strip().splitlines(), ""
    return first.lstrip("#").strip() if first.startswith("#") else ""


def find_presets(arguments: list[str]) -> list[Found]:
    """An argument that names nothing is refused; a preset that cannot be read has a fault."""
    if not arguments:
        built_in = map(_load, built_in_presets())
        return sorted(built_in, key=lambda f: bool(f.preset and f.preset.kind != TERRAIN_KIND))
    found: dict[object, Found] = {}
    for argument in arguments:
        for each in _named_by(argument):
            found.setdefault(each.preset.paths[-1] if each.preset else each.reference, each)
    return list(found.values())


def _named_by(argument: str) -> list[Found]:
    names = built_in_presets()
    if argument.lower() in names:
        return [_load(argument.lower())]
    path = typed_path(argument)
    try:
        if argument and path.is_dir():
            return _presets_among(list(path.iterdir()), argument)
        if not path.exists() and set(argument) & set("*?"):  # Windows' shells leave these to us
            return _presets_among([Path(each) for each in glob.glob(str(path))], argument)  # noqa: PTH207
        if path.suffix.lower() == ".toml":
            path.stat()
            return [_load(_reference(path))]
    except OSError as error:
        raise TerrainError(f"cannot read {argument}: {error.strerror}.") from None
    raise TerrainError(
        f"{quoted(argument)} is not a built-in preset, a .toml file or a folder. "
        f"{suggest(argument, names)}"
    )


def _presets_among(paths: list[Path], argument: str) -> list[Found]:
    """Palettes are TOML too, so a file that a preset here takes its colours from is passed over."""
    files = sorted(
        _reference(path)
        for path in paths
        if path.suffix.lower() == ".toml" and not path.name.startswith(".") and path.is_file()
    )
    if not files:
        raise TerrainError(f"there is no .toml file in {argument}.")
    found = [_load(file) for file in files]
    palettes = [
        source.folder / value.replace("\\", "/")
        for each in found
        for source in (each.preset.sources if each.preset else ())
        if source.folder and isinstance(value := source.values.get("palette"), str)
    ]
    return [each for each in found if not _is_among(Path(each.reference), palettes)]


def _is_among(path: Path, others: list[Path]) -> bool:
    for other in others:
        with suppress(OSError, ValueError):
            if path.samefile(other):
                return True
    return False


def _reference(path: Path) -> str:
    text = path.as_posix()
    return f"./{text}" if text.startswith("-") else text


def _load(reference: str) -> Found:
    try:
        return Found(reference, load_preset(reference))
    except TerrainError as error:
        return Found(reference, None, str(error))
