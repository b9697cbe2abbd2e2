"""Reads whatever `--from` is given, by the reader that its name calls for."""

import io
import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.errors import TerrainError
from terrain.format_numbers import DESCRIPTION_FORMAT, NewerFormat, check_format
from terrain.land.imported.ascii_grids import is_ascii_grid, read_ascii_grid
from terrain.land.imported.model import Model, modelled
from terrain.land.imported.pictures import is_deep_colour, read_exr, read_picture
from terrain.land.imported.reading import Reading, Samples, cut
from terrain.land.imported.tables import read_table
from terrain.options.kinds import InputFile, Number
from terrain.recipe.elevation_file import PICTURES

OUR_FILES = {"height.raw", "height.npy", "height.exr", "height.tiff", "height-rgb.png"}


def read_model(file: InputFile, reading: Reading) -> Model:
    samples, extent = _samples(file, reading), None
    if ours := _our_description(file):
        if (ours["height"], ours["width"]) != samples.shape:
            rows, columns = samples.shape
            raise TerrainError(
                f"{file.name} is {columns}x{rows}, but the terrain.json beside it "
                f"describes {ours['width']:g}x{ours['height']:g}; correct it, or rename the file."
            )
        cells = (max(samples.values.shape) - 1) * (reading.thin or 1)
        extent = ours["metres_per_sample"] * cells
        if samples.white is not None:
            low, high = ours["height_min"], ours["height_max"]
            shares = samples.values / np.float32(samples.white)
            samples.values, samples.white = low + shares.astype(np.float64) * (high - low), None
        samples.may_be_greys = False
    return modelled(file.name, samples, reading, extent)


def _samples(file: InputFile, reading: Reading) -> Samples:
    try:
        if file.suffix in (".zip", ".gz"):
            from terrain.land.imported.archives import unpacked

            file = unpacked(file)
        reader = read_ascii_grid if is_ascii_grid(file) else _READERS.get(file.suffix, _read_raster)
        return reader(file, reading)
    except (TerrainError, MemoryError):
        raise
    except Exception as error:  # each decoder has errors of its own for a damaged file
        cause = "it is not a picture" if "BytesIO" in str(error) else str(error).rstrip(".")
        raise TerrainError(f"cannot read {file.name} as {file.suffix}: {cause}.") from None


def _read_raster(file: InputFile, reading: Reading) -> Samples:
    from terrain.land.imported.rasters import read_raster

    return read_raster(file, reading)


def _read_any_picture(file: InputFile, reading: Reading) -> Samples:
    return (_read_raster if is_deep_colour(file) else read_picture)(file, reading)


def _read_npy(file: InputFile, reading: Reading) -> Samples:
    values = np.lib.format.read_array(io.BytesIO(file.data), allow_pickle=False)
    if values.dtype.kind not in "iuf":
        raise TerrainError(f"{file.name} holds {values.dtype} values; heights must be numbers.")
    return _plain(file, values.squeeze() if values.ndim > 2 else values, reading)


def _read_raw(file: InputFile, reading: Reading) -> Samples:
    """It has no header: the shape is in terrain.json, or else square."""
    ours, side = _our_description(file), math.isqrt(len(file.data) // 2)
    rows, columns = (int(ours["height"]), int(ours["width"])) if ours else (side, side)
    if 2 * rows * columns != len(file.data):
        wanted = (
            f"the {columns}x{rows} 16-bit samples that the terrain.json beside it describes"
            if ours
            else "a square of 16-bit samples; other shapes need height.raw with its terrain.json"
        )
        raise TerrainError(f"{file.name} has {len(file.data)} bytes, which is not {wanted}.")
    reading.part(file.name, (rows, columns))
    samples = np.frombuffer(file.data, "<u2").reshape(rows, columns)
    # Ground is smooth, so bytes in the wrong order show as noise.
    some = samples[:: rows // 64 + 1]
    as_read, swapped = (
        np.abs(np.diff(each.astype(int))).mean() for each in (some, some.byteswap())
    )
    if not ours and as_read > max(4 * swapped, 2**14):
        raise TerrainError(f"{file.name} is big-endian; save it in little-endian (Windows) order.")
    return _plain(file, samples, reading, 65535)


def _plain(
    file: InputFile, values: NDArray[Any], reading: Reading, white: float | None = None
) -> Samples:
    reading.check_kind(file.name)
    reading.check_band(file.name, 1)
    return cut(file.name, values, reading, white)


def _our_description(file: InputFile) -> dict[str, float] | None:
    """What the terrain.json beside one of our own files says of it."""
    if not file.companions or file.companions[0].name.lower() != "terrain.json":
        return None
    keys = ("width", "height", "metres_per_sample", "height_min", "height_max")
    try:
        description = json.loads(file.companions[0].text())
        check_format(description.get("format", 1), DESCRIPTION_FORMAT, "terrain.json")
        numbers = {key: Number(-1e12, 1e12).parse(description[key]) for key in keys}
        is_stale = file.name.lower() in OUR_FILES - set(description.get("files", OUR_FILES))
    except NewerFormat:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise TerrainError(
            f"the terrain.json beside {file.name} must be JSON with numbers for {', '.join(keys)}."
        ) from None
    if is_stale:
        raise TerrainError(
            f"{file.name} is left from an earlier map, and the terrain.json beside it describes "
            "another; export it again, or rename it to read it without those numbers."
        )
    return numbers


_READERS: dict[str, Callable[[InputFile, Reading], Samples]] = {
    **dict.fromkeys(PICTURES, _read_any_picture),
    **dict.fromkeys((".csv", ".tsv", ".txt", ".xyz"), read_table),
    **dict.fromkeys((".raw", ".r16"), _read_raw),
    ".npy": _read_npy,
    ".exr": read_exr,
}
