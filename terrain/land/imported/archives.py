"""An elevation model as it is downloaded: zipped with its sidecars, or gzipped."""

import gzip
import io
import zipfile
from dataclasses import replace
from pathlib import PurePosixPath

from terrain.errors import TerrainError
from terrain.options.kinds import InputFile
from terrain.recipe.elevation_file import LARGEST_FILE, PICTURES, belongs_to
from terrain.wording import listed

# The first of these that a zip holds is the model; downloads also hold previews and read-mes.
MODELS = (
    (".hgt", ".tif", ".tiff", ".asc", ".bil", ".flt", ".img", ".dem", ".nc", ".bt", ".sdat"),
    (".dt0", ".dt1", ".dt2", ".grd", ".xyz", ".npy", ".exr", ".raw", ".r16"),
    (".csv", *PICTURES),
)


def unpacked(file: InputFile) -> InputFile:
    if file.suffix == ".gz":
        data = gzip.GzipFile(fileobj=io.BytesIO(file.data)).read(LARGEST_FILE + 1)
        _check_size(file, len(data))
        return _checked(replace(file, name=file.name[:-3], data=data))
    if file.suffix != ".zip":
        return file
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        paths = {PurePosixPath(each.filename): each for each in archive.infolist()}
        paths = {path: each for path, each in paths.items() if not path.name.startswith(".")}
        found = ([path for path in paths if path.suffix.lower() in kinds] for kinds in MODELS)
        models = next(filter(None, found), [])
        if len(models) != 1:
            held = listed([path.name for path in models], 4) or "no elevation model"
            raise TerrainError(f"{file.name} holds {held}; unpack it, and give one file.")
        model = models[0]
        beside = [p for p in paths if p.parent == model.parent and belongs_to(p.name, model.name)]
        _check_size(file, sum(paths[path].file_size for path in (model, *beside)))
        first, *others = (
            InputFile(path.name, archive.read(paths[path]), file.path) for path in (model, *beside)
        )
    return replace(first, companions=tuple(others))


def _checked(file: InputFile) -> InputFile:
    if file.suffix == ".vrt":
        raise TerrainError(f"{file.name} names other files, so it must be unpacked first.")
    return file


def _check_size(file: InputFile, size: int) -> None:
    if size > LARGEST_FILE:
        raise TerrainError(f"{file.name} unpacks to over the limit of {LARGEST_FILE >> 20} MB.")
