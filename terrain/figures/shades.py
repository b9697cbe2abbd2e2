"""A palette's colours for shapes drawn on the page."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain.draw.palette import Palette
from terrain.draw.theme import Rgb, colour_of

SHADES = 192
LEAST_CONTRAST = 70  # distance in RGB from the background


class Shades:
    """The land colours, less any that would vanish against the background, by a share of 0 to 1."""

    def __init__(self, palette: Palette, theme: str, glowing: bool = False) -> None:
        ramp = palette.land.at([(i + 0.5) / SHADES for i in range(SHADES)])
        if glowing:  # dark colours are brightened and keep their hue, or thin lines would be lost
            ramp = ramp * np.sqrt(255 / ramp.max(1, keepdims=True).clip(1))
        shades = [(round(red), round(green), round(blue)) for red, green, blue in ramp.tolist()]
        paper = colour_of("paper", theme)
        self._shades = [
            each for each in shades if math.dist(each, paper) > LEAST_CONTRAST
        ] or shades

    def one(self, share: float) -> Rgb:
        return self._shades[min(len(self._shades) - 1, int(share * len(self._shades)))]

    def many(self, shares: ArrayLike) -> NDArray[np.uint8]:
        places = (np.asarray(shares) * len(self._shades)).astype(np.intp)
        colours: NDArray[np.uint8] = np.array(self._shades, np.uint8).take(places, 0, mode="clip")
        return colours
