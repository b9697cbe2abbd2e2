"""Presets and recipes: TOML files of options, built in or the user's, that may extend another."""

import math
import os
import re
from bisect import bisect
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from terrain.errors import TerrainError, quoted, suggest
from terrain.format_numbers import RECIPE_FORMAT, check_format
from terrain.options.declare import Source
from terrain.options.kinds import File, InputFile, Whole

FIRST_VERSION = 1  # of a file that states none
TERRAIN_KIND = "terrain"
LONGEST_TITLE = 200
_PACKAGE = Path(__file__).parent.parent
# A wheel holds the presets inside the package; a checkout holds them beside it.
BUILT_IN_FOLDER = (_PACKAGE if (_PACKAGE / "presets").is_dir() else _PACKAGE.parent) / "presets"


@dataclass(frozen=True)
class Preset:
    name: str
    kind: str  # "terrain", or the command of a figure
    sources: tuple[Source, ...]  # what it extends first, itself last
    paths: tuple[Path, ...]  # the file of each source


def built_in_presets() -> list[str]:
    return sorted(path.stem for path in BUILT_IN_FOLDER.glob("*.toml"))


def load_preset(name_or_path: str | os.PathLike[str]) -> Preset:
    return _load(_find(name_or_path, Path()), ())


def typed_path(text: str, folder: Path = Path()) -> Path:
    """Backslashes part folders, as on Windows, unless a file here has them in its name."""
    literal = folder / text
    return literal if os.path.lexists(literal) else folder / text.replace("\\", "/")


def file_title(path: Path) -> str:
    """The file's name as text that can be written: on the disk it need not be UTF-8."""
    return re.sub("[\ud800-\udfff]", "\ufffd", path.stem)


def read_toml(file: InputFile) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(file.text())
    except RecursionError:
        raise TerrainError(f"{file.name} nests its brackets too deeply.") from None
    except TerrainError:
        raise
    except ValueError as error:
        raise TerrainError(f"{file.name} is not valid TOML: {error}.") from None


def locate_key(file: InputFile, key: str) -> str:
    """Where a TOML file sets a key, for a message. "edit 3 radius" is in the third [[edit]]."""
    name, ordinal, inner = key, 1, ""
    if within := re.fullmatch(r"(\S+) ([0-9]+) ?(.*)", key):
        name, ordinal, inner = within[1], int(within[2]), within[3]
    lines = _lines_that_set(file, name)
    if not lines:
        return f"{file.name}, {key}"
    line = lines[ordinal - 1] if ordinal <= len(lines) else lines[0]
    if inner and ordinal <= len(lines):
        end = lines[ordinal] if ordinal < len(lines) else math.inf
        inner_lines = _lines_that_set(file, inner)
        line = next((at for at in inner_lines[bisect(inner_lines, line) :][:1] if at < end), line)
    return f"{file.name}, line {line}, {key}"


@lru_cache(maxsize=32)  # each of thousands of edits asks for its line
def _lines_that_set(file: InputFile, key: str) -> list[int]:
    sets_key = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=\].]""", re.IGNORECASE)
    return [at for at, line in enumerate(file.text().split("\n"), 1) if sets_key.match(line)]


def _find(name_or_path: object, folder: Path) -> Path:
    if not isinstance(name_or_path, str | os.PathLike):
        raise TerrainError(f"{quoted(name_or_path)} is not a preset's name or a .toml file.")
    text = str(name_or_path)
    if Path(text).suffix.lower() == ".toml":
        return typed_path(text, folder)
    names = built_in_presets()
    if text.lower() not in names:
        hint = suggest(text, names)
        raise TerrainError(f"{quoted(text)} is not a built-in preset or a .toml file. {hint}")
    return BUILT_IN_FOLDER / f"{text.lower()}.toml"


def _load(path: Path, extended_by: tuple[Path, ...]) -> Preset:
    return read_preset(File(".toml").parse(path), path, extended_by)


def read_preset(
    file: InputFile, path: Path | None = None, extended_by: tuple[Path, ...] = ()
) -> Preset:
    """`path` is the file's as it was given, before any link in it was followed."""
    path = path or file.path
    locate = partial(locate_key, file)
    if file.path in extended_by:
        raise TerrainError(f"{locate('extends')}: the preset extends itself in a circle.")
    if len(extended_by) >= 32:
        raise TerrainError(f"{locate('extends')}: presets may extend one another 32 deep at most.")
    values = {key.lower(): value for key, value in read_toml(file).items()}

    check_format(values.pop("format", 1), RECIPE_FORMAT, locate("format"))
    parent = Preset("", TERRAIN_KIND, (), ())
    if "extends" in values:
        try:
            parent_path = _find(values.pop("extends"), path.parent)
        except TerrainError as error:
            raise TerrainError(f"{locate('extends')}: {error}") from None
        parent = _load(parent_path, (*extended_by, file.path))
    name, kind = (
        values.pop("name", file_title(path)[:LONGEST_TITLE]),
        values.pop("kind", parent.kind),
    )
    for key, value in (("name", name), ("kind", kind)):
        if not isinstance(value, str) or not 0 < len(value) <= LONGEST_TITLE:
            raise TerrainError(f"{locate(key)}: give text of 1 to {LONGEST_TITLE} characters.")
    if parent.sources and kind.lower() != parent.kind:
        raise TerrainError(f"{locate('kind')}: it extends a preset of kind {parent.kind}.")
    if kind.lower() != TERRAIN_KIND:  # figures have had only one version, so it is not an option
        version = values.pop("version", FIRST_VERSION)
        Whole(FIRST_VERSION, FIRST_VERSION).parse_at(locate("version"), version)
    elif not parent.sources:
        values.setdefault("version", FIRST_VERSION)
    source = Source(values, locate, path.parent)
    return Preset(name, kind.lower(), (*parent.sources, source), (*parent.paths, file.path))
