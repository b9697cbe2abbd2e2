"""Files dropped on the page. They stay in memory, and may name only what was dropped with them."""

import hashlib
import io
import threading
import zlib
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from terrain.errors import TerrainError, quoted
from terrain.options.declare import Source, declared, spelling
from terrain.options.kinds import File, InputFile, Kind, NameOrFile
from terrain.options.presets import Preset, built_in_presets, read_preset, read_toml
from terrain.recipe import Recipe
from terrain.recipe.elevation_file import PICTURES
from terrain.view.edits import FILE_KEYS

LARGEST_UPLOAD = 64 << 20  # bytes, and the most that a zip may unpack to
LARGEST_RECIPE = 1 << 20
MOST_HELD = 4 * LARGEST_UPLOAD
MOST_FILES = 64
# Each is whole in itself. A mosaic or a header would name other files.
HEIGHTS = (*PICTURES, ".tif", ".tiff", ".npy", ".exr", ".raw", ".r16", ".asc", ".hgt", ".csv")
RECIPES = (".toml", ".zip")

Files = Mapping[str, InputFile]


class Uploads:
    """The latest files, each under its name and the start of its hash."""

    def __init__(self) -> None:
        self._files: OrderedDict[str, InputFile] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, name: str, data: bytes) -> str:
        file = _held(name, data)
        token = f"{file.name} ({hashlib.sha256(data).hexdigest()[:8]})"
        with self._lock:
            self._files[token] = file
            self._files.move_to_end(token)
            while len(self._files) > MOST_FILES or self._bytes() > MOST_HELD:
                self._files.popitem(last=False)
        return token

    def find(self, token: str, suffixes: tuple[str, ...]) -> InputFile:
        file = self._files.get(token)
        if file is None or file.suffix not in suffixes:
            raise TerrainError(f"the preview does not hold {quoted(token)}; drop the file again.")
        return file

    def _bytes(self) -> int:
        return sum(len(file.data) for file in self._files.values())


def check_upload(name: str, size: int) -> None:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix not in (*HEIGHTS, *RECIPES) or not name.isprintable():
        raise TerrainError(
            f"{quoted(name)} is not a sketch, a heightmap or a recipe. "
            f"Drop a file ending in {', '.join((*HEIGHTS, *RECIPES))}."
        )
    if size > (limit := LARGEST_RECIPE if suffix == ".toml" else LARGEST_UPLOAD):
        raise TerrainError(
            f"{quoted(name)} is over the limit of {limit >> 20} MB for a dropped file; "
            "name it in a preset, and run terrain view FILE.toml."
        )


def dropped_preset(file: InputFile) -> tuple[str, Preset]:
    """A recipe, or a zip of one with its files, and what to call it in a command."""
    beside: Files = {}
    if file.suffix == ".zip":
        file, beside = _unzipped(file)
    parents = [str(value) for key, value in read_toml(file).items() if key.lower() == "extends"]
    if not all(parent.lower() in built_in_presets() for parent in parents):
        raise _needs_more(f"{file.name}, extends")
    preset = read_preset(file)
    *inherited, own = preset.sources
    values = {key: _supplied(own, key, beside) for key in own.values}
    return file.name, replace(preset, sources=(*inherited, Source(values, own.locate)), paths=())


def _held(name: str, data: bytes) -> InputFile:
    name = PurePosixPath(name.replace("\\", "/")).name
    return InputFile(name, data, Path(name))


def _unzipped(file: InputFile) -> tuple[InputFile, Files]:
    """Its recipe.toml, and the files under the inputs/ beside that."""
    try:
        with ZipFile(io.BytesIO(file.data)) as archive:
            entries = {PurePosixPath(e.filename): e for e in archive.infolist() if not e.is_dir()}
            recipes = [path for path in entries if path.name == "recipe.toml"]
            if len(recipes) != 1:
                raise TerrainError(f"{file.name} must hold one recipe.toml; it has {len(recipes)}.")
            folder = recipes[0].parent
            wanted = [*recipes, *(p for p in entries if p.is_relative_to(folder / "inputs"))]
            check_upload(recipes[0].name, entries[recipes[0]].file_size)
            check_upload(file.name, sum(entries[path].file_size for path in wanted))
            files = {
                str(path.relative_to(folder)): _held(path.name, archive.read(entries[path]))
                for path in wanted
            }
    except TerrainError:
        raise
    except (BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise TerrainError(f"{file.name} is not a zip that can be read.") from None
    return files.pop("recipe.toml"), files


def _supplied(source: Source, key: str, beside: Files) -> object:
    """A recipe's value, with each file that it names taken from those beside it."""
    value, place = source.values[key], source.locate(key)
    known = declared(Recipe).get(spelling(key))
    if known is None or type(known.kind).anchor is Kind.anchor:  # it holds no path
        return value
    if isinstance(known.kind, NameOrFile) and isinstance(value, str) and "." not in value:
        return value
    if isinstance(known.kind, File | NameOrFile):
        return _file(value, beside, place)
    if known.key == "edit" and isinstance(value, list) and all(type(t) is dict for t in value):
        return [
            {k: _file(v, beside, place) if spelling(k) in FILE_KEYS else v for k, v in t.items()}
            for t in value
        ]
    raise _needs_more(place)


def _file(name: object, beside: Files, place: str) -> InputFile:
    file = beside.get(str(name))
    if file is None or file.suffix in (".vrt", ".zip", ".gz", ".geojson", ".json"):
        raise _needs_more(place)  # those kinds could name further files
    folder = PurePosixPath(str(name)).parent
    others = (each for path, each in beside.items() if PurePosixPath(path).parent == folder)
    return replace(file, companions=tuple(each for each in others if each is not file))


def _needs_more(place: str) -> TerrainError:
    return TerrainError(
        f"{place}: a dropped recipe cannot read files from the disk. "
        "Drop the zip that the Recipe button saves, or run terrain view FILE.toml."
    )
