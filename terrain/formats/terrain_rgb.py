"""Terrain-RGB: tenths of a metre above -10000 m, as one 24-bit number in red, green and blue."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats

STEM = "height-rgb"
LOWEST_METRES = -10_000
STEPS_PER_METRE = 10


def encoded(heights: Floats) -> NDArray[np.uint8]:
    steps = np.rint((heights.astype(np.float64) - LOWEST_METRES) * STEPS_PER_METRE)
    words = steps.clip(0, 2**24 - 1).astype(">u4")
    return words.view(np.uint8).reshape(*heights.shape, 4)[..., 1:]


def decoded(colours: NDArray[np.uint8]) -> NDArray[np.float64]:
    red, green, blue = np.moveaxis(colours, -1, 0).astype(np.int32)
    metres: NDArray[np.float64] = (red << 16 | green << 8 | blue) / STEPS_PER_METRE + LOWEST_METRES
    return metres


def is_encoded(colours: NDArray[np.uint8]) -> bool:
    """Heights from -3446 to 9660 m all have a red of 1 or 2, as no painting in colour does."""
    red = colours[..., 0]
    return bool(red.min() >= 1 and red.max() <= 2 and colours.max() > 2)
