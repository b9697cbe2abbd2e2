"""The files that the page's buttons save."""

import io
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from terrain.errors import TerrainError
from terrain.export.recipe_file import recipe_files
from terrain.pipeline import write_map
from terrain.recipe import Recipe
from terrain.region import Region
from terrain.request import Request
from terrain.world import World

LARGEST_DOWNLOAD = 4097  # a zip is held in memory, here and in the browser
ZIP = "application/zip"


class Download(NamedTuple):
    media_type: str
    body: bytes
    notes: tuple[str, ...] = ()


def recipe_download(request: Request) -> Download:
    """recipe.toml, zipped with the files that it names if there are any."""
    files = recipe_files(request)
    if len(files) == 1:
        return Download("application/toml", files["recipe.toml"])
    return Download(ZIP, _zipped(files.items()))


def check_download(recipe: Recipe) -> None:
    if (side := max(recipe.size) * recipe.scale) > LARGEST_DOWNLOAD:
        raise TerrainError(
            f"a zip may be {LARGEST_DOWNLOAD} across at most, and this map is {side}; "
            "run the command to make it."
        )


def folder_download(request: Request, world: World) -> Download:
    """What `terrain gen` would write."""
    with TemporaryDirectory(prefix="terrain-") as folder:
        saved = write_map(request, Path(folder), Region.of(request.recipe, world))
        body = _zipped((name, Path(folder, name).read_bytes()) for name in saved.files)
    return Download(ZIP, body, tuple(saved.notes))


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        for name, data in files:
            archive.writestr(name, data, ZIP_STORED if name.endswith(".png") else ZIP_DEFLATED, 1)
    return stream.getvalue()
