"""Reads a `paint` edit's mask."""

import io

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.options.kinds import InputFile

F = np.float32
LARGEST_MASK = 4097


def read_mask(file: InputFile) -> Floats:
    """From 0 for black or clear to 1 for white."""
    from PIL import Image, ImageOps

    try:
        image = Image.open(io.BytesIO(file.data), formats=("PNG", "JPEG", "BMP", "TIFF"))
        if max(image.size) > LARGEST_MASK:
            raise TerrainError(f"{file.name} is over {LARGEST_MASK} pixels across; shrink it.")
        upright = ImageOps.exif_transpose(image)
    except TerrainError:
        raise
    except Exception:  # each decoder has errors of its own for a damaged file
        raise TerrainError(f"cannot read {file.name}: it is not a whole picture.") from None
    if upright.mode.startswith(("I", "F")):
        white = F(1 if upright.mode == "F" else 65535)
        deep: Floats = np.nan_to_num(np.asarray(upright, F) / white).clip(0, 1)
        return deep
    grey, opacity = np.moveaxis(np.asarray(upright.convert("RGBA").convert("LA"), F) / 255, -1, 0)
    cover: Floats = grey * opacity
    return cover
