"""Heights as one 24-bit number in red, green and blue.

Terrain-RGB counts tenths of a metre above -10000 m, and Terrarium 256ths above -32768 m.
"""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats

STEM = "height-rgb"
LOWEST_METRES = -10_000
STEPS_PER_METRE = 10
TERRAIN_RGB, TERRARIUM = "terrain-rgb", "terrarium"
EARTHLY_REDS = {TERRAIN_RGB: (0, 2), TERRARIUM: (84, 163)}  # from the deepest trench to Everest
BUSIER = {TERRAIN_RGB: 3, TERRARIUM: 16}  # times that a low byte changes more than a high one
FEWEST_COLOURS = 9  # with fewer, it is flat paint
TELLING_ROWS = 256


def encoded(heights: Floats) -> NDArray[np.uint8]:
    steps = np.rint((heights.astype(np.float64) - LOWEST_METRES) * STEPS_PER_METRE)
    words = steps.clip(0, 2**24 - 1).astype(">u4")
    return words.view(np.uint8).reshape(*heights.shape, 4)[..., 1:]


def decoded(colours: NDArray[np.uint8]) -> NDArray[np.float64]:
    red, green, blue = np.moveaxis(colours, -1, 0).astype(np.int32)
    metres: NDArray[np.float64] = (red << 16 | green << 8 | blue) / STEPS_PER_METRE + LOWEST_METRES
    return metres


def decoded_terrarium(colours: NDArray[np.uint8]) -> NDArray[np.float64]:
    red, green, blue = np.moveaxis(colours, -1, 0).astype(np.int32)
    metres: NDArray[np.float64] = (red << 16 | green << 8 | blue) / 256 - 32768
    return metres


DECODERS = {TERRAIN_RGB: decoded, TERRARIUM: decoded_terrarium}


def has_height(pixels: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Black and transparency are gaps."""
    found: NDArray[np.bool_] = (pixels[..., 3] > 0) & pixels[..., :3].any(axis=-1)
    return found


def is_plain(pixels: NDArray[np.uint8]) -> bool:
    """Terrain-RGB from -3446 to 9660 m has only reds of 1 or 2, as no painting in colour does."""
    red = pixels[..., 0]
    return bool(red.min() >= 1 and red.max() <= 2 and pixels[..., :3].max() > 2)


def possible_encoding(pixels: NDArray[np.uint8]) -> str | None:
    """The one in which all the colours are heights that the Earth has."""
    if not (reds := pixels[..., 0][has_height(pixels)]).size:
        return None
    fits = (n for n, (low, high) in EARTHLY_REDS.items() if low <= reds.min() <= reds.max() <= high)
    return next(fits, None)


def evident_encoding(pixels: NDArray[np.uint8]) -> str | None:
    """Where paints meet, all channels change alike. In a number, the low bytes change far more."""
    if is_plain(pixels):
        return TERRAIN_RGB
    if (encoding := possible_encoding(pixels)) is None:
        return None
    stride = len(pixels) // TELLING_ROWS + 1
    own = pixels[:-1:stride, :-1]
    colours = own[has_height(own)][:, :3]
    if encoding == TERRAIN_RGB and (colours[:, 0] > 0).sum() * 2 > len(colours):
        return encoding if colours.max() > 2 else None
    if len(np.unique(decoded(colours))) < FEWEST_COLOURS:
        return None
    red, green, blue = sum(
        np.abs(other.astype(np.int32) - own)[has_height(own) & has_height(other)].sum(axis=0)[:3]
        for other in (pixels[:-1:stride, 1:], pixels[1::stride, :-1])
    ) + np.zeros(3)
    high, low = (green, blue) if encoding == TERRAIN_RGB else (red, green)
    return encoding if green > 0 and low > BUSIER[encoding] * high else None
