"""Reads the control grids that `--from` takes: tables, arrays and pictures."""

import io
import json
import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.draw.palette import nearest
from terrain.errors import TerrainError, quoted
from terrain.format_numbers import DESCRIPTION_FORMAT, NewerFormat, check_format
from terrain.formats import terrain_rgb
from terrain.land.shaping.steered import Control
from terrain.options.kinds import InputFile, Number
from terrain.recipe.ground import HIGHEST_METRES
from terrain.recipe.look import LARGEST_SIZE

OUR_FILES = {"height.raw", "height.npy", "height.exr", "height.tiff", "height-rgb.png"}
NO_DATA = (-32768, -32767, -9999, -99999)
# A sketch in colour is read as a map: each paint stands for a height, from 0 to 1.
PAINTS = {
    (0, 0, 0): 0.0,
    (20, 40, 140): 0.0,
    (0, 0, 255): 0.0,
    (60, 120, 220): 0.0,
    (0, 200, 240): 0.04,
    (160, 210, 240): 0.04,
    (235, 220, 160): 0.14,
    (255, 240, 0): 0.14,
    (140, 210, 90): 0.22,
    (0, 255, 0): 0.22,
    (50, 160, 60): 0.28,
    (20, 90, 30): 0.42,
    (185, 130, 85): 0.6,
    (120, 70, 30): 0.68,
    (200, 30, 30): 0.68,
    (128, 128, 128): 0.8,
    (255, 255, 255): 1.0,
}


def read_control(file: InputFile) -> Control:
    try:
        values, in_metres = _READERS.get(file.suffix, _read_picture)(file)
    except (TerrainError, MemoryError):
        raise
    except Exception as error:  # each decoder has errors of its own for a damaged file
        cause = "it is not a picture" if "BytesIO" in str(error) else str(error).rstrip(".")
        raise TerrainError(f"cannot read {file.name} as {file.suffix}: {cause}.") from None
    _check_shape(file, values.shape)
    extent = None
    if ours := _our_description(file):
        if (ours["height"], ours["width"]) != values.shape:
            raise TerrainError(
                f"{file.name} is {values.shape[1]}x{len(values)}, but the terrain.json beside it "
                f"describes {ours['width']:g}x{ours['height']:g}; correct it, or rename the file."
            )
        extent = ours["metres_per_sample"] * (max(values.shape) - 1)
        if not in_metres:
            low, high = ours["height_min"], ours["height_max"]
            values, in_metres = low + values.astype(np.float64) * (high - low), True
    if in_metres:
        _check_metres(file, values)
    return Control(values.astype(np.float32), in_metres, file.name, extent)


def _read_csv(file: InputFile) -> tuple[NDArray[Any], bool]:
    from terrain.formats.tables import read_table

    return np.array([row.values for row in read_table(file)]), True


def _read_npy(file: InputFile) -> tuple[NDArray[Any], bool]:
    values = np.lib.format.read_array(io.BytesIO(file.data), allow_pickle=False)
    if values.dtype.kind not in "iuf":
        raise TerrainError(f"{file.name} holds {values.dtype} values; heights must be numbers.")
    return (values.squeeze() if values.ndim > 2 else values), True


def _read_tiff(file: InputFile) -> tuple[NDArray[Any], bool]:
    import tifffile

    with tifffile.TiffFile(io.BytesIO(file.data)) as tiff:
        page = tiff.pages.first
        _check_shape(file, (page.imagelength, page.imagewidth))
        if page.dtype is None or page.dtype.itemsize == 1:
            return _read_picture(file)
        if page.samplesperpixel == 1 and page.compression != 1 and page.dtype.itemsize <= 4:
            if tiff.byteorder == ">" and page.dtype != np.uint16:  # Pillow would swap them twice
                raise TerrainError(
                    f"{file.name} is compressed and big-endian; save it uncompressed, or in "
                    "little-endian (PC) order."
                )
            # Pillow unpacks LZW and float predictors, which tifffile needs another package for.
            values = np.asarray(_open_picture(file)).astype(page.dtype)
        else:
            values = page.asarray()
        if page.samplesperpixel > 1:
            values = _one_channel(file, np.moveaxis(values, page.axes.index("S"), -1))
    return (values / 65535, False) if values.dtype == np.uint16 else (values, True)


def _read_exr(file: InputFile) -> tuple[NDArray[Any], bool]:
    from terrain.formats.exr import exr_shape, read_exr

    _check_shape(file, exr_shape(file.data))
    channels = read_exr(file.data)
    names = [name for name in "RGB" if name in channels] or [n for n in channels if n != "A"]
    if len(names) not in (1, 3):
        raise TerrainError(
            f"{file.name} has the channels {quoted(', '.join(channels))}; save one channel, or RGB."
        )
    return _one_channel(file, np.stack([channels[name] for name in names], axis=-1)), True


def _read_raw(file: InputFile) -> tuple[NDArray[Any], bool]:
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
    _check_shape(file, (rows, columns))
    samples = np.frombuffer(file.data, "<u2").reshape(rows, columns)
    # Ground is smooth, so bytes in the wrong order show as noise.
    some = samples[:: rows // 64 + 1]
    as_read, swapped = (
        np.abs(np.diff(each.astype(int))).mean() for each in (some, some.byteswap())
    )
    if not ours and as_read > max(4 * swapped, 2**14):
        raise TerrainError(f"{file.name} is big-endian; save it in little-endian (Windows) order.")
    return samples / np.float32(65535), False


def _one_channel(file: InputFile, channels: NDArray[Any]) -> NDArray[Any]:
    if channels.shape[-1] > 2 and not all(
        np.array_equal(channels[..., 0], channels[..., other], equal_nan=True) for other in (1, 2)
    ):
        raise TerrainError(f"{file.name} has deep colour channels that differ; save it as grey.")
    return channels[..., 0]


def _open_picture(file: InputFile) -> Any:
    from PIL import Image

    # Pillow's own limit is below ours, which is checked next, before anything is unpacked.
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        image = Image.open(io.BytesIO(file.data), formats=("PNG", "JPEG", "BMP", "TIFF"))
        _check_shape(file, image.size[::-1])
        deep = any(";16" in str(tile.args) for tile in image.tile)
        if deep and not image.mode.startswith(("I", "F")):
            raise TerrainError(
                f"{file.name} is 16-bit colour or has 16-bit transparency, which would be cut "
                "to 8 bits; save it as 16-bit grey with no alpha channel."
            )
        with warnings.catch_warnings(action="ignore"):
            image.load()
    finally:
        Image.MAX_IMAGE_PIXELS = usual
    return image


def _read_picture(file: InputFile) -> tuple[NDArray[Any], bool]:
    from PIL import ImageOps

    image = ImageOps.exif_transpose(_open_picture(file))
    if image.mode.startswith("I;16"):
        return np.asarray(image) / np.float32(65535), False
    if image.mode in ("I", "F"):
        return np.asarray(image), True
    pixels = np.asarray(image.convert("RGBA"))
    colours, opacity = pixels[..., :3], pixels[..., 3] / np.float32(255)
    if Path(file.name).stem.lower() == terrain_rgb.STEM or terrain_rgb.is_encoded(colours):
        return np.where(opacity > 0, terrain_rgb.decoded(colours), np.nan), True
    if (np.ptp(colours, axis=-1) * opacity > 40).mean() < 0.02:
        return np.asarray(image.convert("L")) / np.float32(255) * opacity, False
    shades = np.indices((32, 32, 32), np.float32).reshape(3, -1).T * 8 + 4
    height_of = np.array(list(PAINTS.values()), np.float32)[nearest(shades, list(PAINTS))]
    red, green, blue = np.moveaxis(colours >> 3, -1, 0)
    return height_of.reshape(32, 32, 32)[red, green, blue] * opacity, False


def _our_description(file: InputFile) -> dict[str, float] | None:
    """What the terrain.json beside one of our own files says of it."""
    if not file.companions:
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


def _check_shape(file: InputFile, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not all(2 <= side <= LARGEST_SIZE for side in shape):
        raise TerrainError(
            f"{file.name} is {'x'.join(map(str, shape[::-1])) or 'one number'}; a grid needs "
            f"rows and columns, 2 to {LARGEST_SIZE} of each."
        )


def _check_metres(file: InputFile, values: NDArray[Any]) -> None:
    bad = ~((values >= -HIGHEST_METRES) & (values <= HIGHEST_METRES))
    if values.min() in NO_DATA:
        bad |= values == values.min()
    if bad.any():
        row, column = np.unravel_index(bad.argmax(), bad.shape)
        raise TerrainError(
            f"{file.name}, row {row + 1}, column {column + 1}: {values[row, column]:g} is a gap "
            f"or out of range; fill gaps, and keep within {HIGHEST_METRES} m of the sea."
        )


_READERS = {
    ".csv": _read_csv,
    ".npy": _read_npy,
    ".tif": _read_tiff,
    ".tiff": _read_tiff,
    ".exr": _read_exr,
    ".raw": _read_raw,
    ".r16": _read_raw,
}
