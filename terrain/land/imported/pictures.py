"""Pictures: greys, paintings, and heights encoded in colours."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.draw.palette import nearest
from terrain.errors import TerrainError, quoted
from terrain.formats import terrain_rgb
from terrain.land.imported.reading import Reading, Samples
from terrain.options.kinds import InputFile

FORMATS = ("PNG", "JPEG", "BMP", "TIFF", "WEBP", "GIF", "TGA")
MOST_PIXELS = 2**29  # a picture is unpacked whole before it is cropped
COLOURFUL, COLOURED_SHARE = 40, 0.02  # channels this far apart, in this share, make a painting
GREY_TOLERANCE = 0.01  # of their range; deep channels that differ by less are one grey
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


def is_deep_colour(file: InputFile) -> bool:
    """A 16-bit PNG with more channels than grey, which Pillow would cut to 8 bits."""
    return file.data.startswith(b"\x89PNG") and file.data[24:26] in (
        b"\x10\2",
        b"\x10\4",
        b"\x10\6",
    )


def read_picture(file: InputFile, reading: Reading) -> Samples:
    from PIL import ImageOps

    image = ImageOps.exif_transpose(_opened(file, reading))
    shape = image.size[::-1]
    part = reading.part(file.name, shape)
    if image.mode.startswith(("I", "F")):
        reading.check_kind(file.name)
        reading.check_band(file.name, 1)
        return Samples(np.asarray(image)[part], shape, 65535 if ";16" in image.mode else None)

    reading.check_kind(file.name, "painting", *terrain_rgb.DECODERS)
    pixels = np.asarray(image.convert("RGBA"))[part]
    if reading.band:
        reading.check_band(file.name, 4 if image.has_transparency_data else 3)
        channel = ("red", "green", "blue", "alpha")[reading.band - 1]
        how = [f"band {reading.band} ({channel})"]
        return Samples(pixels[..., reading.band - 1], shape, 255, how=how)
    if encoding := _encoding(file, pixels, reading):
        return _decoded(file, pixels, shape, encoding, is_guess=reading.read_as != encoding)

    colours, opacity = pixels[..., :3], pixels[..., 3] / np.float32(255)
    is_grey = (np.ptp(colours, axis=-1) * opacity > COLOURFUL).mean() < COLOURED_SHARE
    if reading.read_as in ("metres", "feet"):
        if not is_grey:
            raise TerrainError(f"{file.name} is in colour; --band chooses a channel of heights.")
        return Samples(np.asarray(image.convert("L"))[part], shape)
    if is_grey and reading.read_as != "painting":
        return Samples(np.asarray(image.convert("L"))[part] / np.float32(255) * opacity, shape, 1)
    samples = Samples(_painted_heights(colours) * opacity, shape, 1, is_painting=True)
    if not reading.read_as and (maybe := terrain_rgb.possible_encoding(pixels)):
        samples.doubts.append(
            f"{file.name} was read as a painting; if its colours encode heights, give "
            f"--read-as {maybe}."
        )
    return samples


def read_exr(file: InputFile, reading: Reading) -> Samples:
    from terrain.formats import exr

    reading.check_kind(file.name)
    part = reading.part(file.name, shape := exr.exr_shape(file.data))
    channels = exr.read_exr(file.data)
    colours = [name for name in "RGB" if name in channels]
    others = sorted(channels.keys() - {*colours, "A"})
    if reading.band:
        names = [*colours, *others, *channels.keys() & {"A"}]
        reading.check_band(file.name, len(names))
        name = names[reading.band - 1]
        return Samples(channels[name][part], shape, how=[f"band {reading.band} ({quoted(name)})"])
    if len(names := colours or others) not in (1, 3):
        raise TerrainError(
            f"{file.name} has the channels {quoted(', '.join(names))}; choose one with --band."
        )
    return Samples(grey_channel(file, [channels[name][part] for name in names]), shape)


def grey_channel(file: InputFile, channels: list[NDArray[Any]]) -> NDArray[Any]:
    """Of deep red, green and blue: the first if they agree, or the only one that is in use."""
    used = [each for each in channels if np.nan_to_num(each).any()] or channels
    first, *others = map(np.nan_to_num, used)
    if any(np.abs(other - first).max() > GREY_TOLERANCE * np.ptp(first) for other in others):
        raise TerrainError(
            f"{file.name} has 16-bit or float colour channels that differ; choose one with --band."
        )
    return used[0]


def _opened(file: InputFile, reading: Reading) -> Any:
    from PIL import Image

    # Pillow's own limit is below ours, which is checked next, before anything is unpacked.
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        image = Image.open(io.BytesIO(file.data), formats=FORMATS)
        if not reading.crop:  # which is checked once the picture is turned upright
            reading.part(file.name, image.size[::-1])
        if image.width * image.height > MOST_PIXELS:
            raise TerrainError(f"{file.name} is too large a picture to unpack; make it a GeoTIFF.")
        with warnings.catch_warnings(action="ignore"):
            image.load()
    finally:
        Image.MAX_IMAGE_PIXELS = usual
    return image


def _encoding(file: InputFile, pixels: NDArray[np.uint8], reading: Reading) -> str | None:
    if reading.read_as == "painting":
        return None
    if reading.read_as in terrain_rgb.DECODERS:
        return reading.read_as
    if Path(file.name).stem.lower() == terrain_rgb.STEM:
        return terrain_rgb.TERRAIN_RGB
    return terrain_rgb.evident_encoding(pixels)


def _decoded(
    file: InputFile,
    pixels: NDArray[np.uint8],
    shape: tuple[int, ...],
    encoding: str,
    *,
    is_guess: bool,
) -> Samples:
    # In our own export, black is ground that lay too deep to encode.
    has_height = pixels[..., 3] > 0 if file.companions else terrain_rgb.has_height(pixels)
    values = np.where(has_height, terrain_rgb.DECODERS[encoding](pixels[..., :3]), np.nan)
    how = f"decoded as {encoding}" + ", unless --read-as painting" * is_guess
    # Release 0.1.0 took all others for paintings, so recipes may give them a relief or a sea.
    return Samples(values, shape, may_be_greys=not terrain_rgb.is_plain(pixels), how=[how])


def _painted_heights(colours: NDArray[np.uint8]) -> NDArray[np.float32]:
    shades = np.indices((32, 32, 32), np.float32).reshape(3, -1).T * 8 + 4
    height_of = np.array(list(PAINTS.values()), np.float32)[nearest(shades, list(PAINTS))]
    red, green, blue = np.moveaxis(colours >> 3, -1, 0)
    heights: NDArray[np.float32] = height_of.reshape(32, 32, 32)[red, green, blue]
    return heights
