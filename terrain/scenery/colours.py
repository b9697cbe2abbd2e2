"""The colours of real ground and leaves, moved towards a palette's."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels
from terrain.formats.palettes import load_palette

Array = NDArray[Any]
TRUE_TO_LIFE = "natural"  # the palette that moves nothing
PULL = 0.8  # the share of a palette's difference from that one which a colour takes on
ROCK_PULL = 0.5  # the same, of sand that is ground from the rock
GRASSY = 9  # of 255; sand has at least this much more red than green
GAMMA = 2.2


def tinted(colour: ArrayLike, palette: Palette, height: float | None, pull: float = PULL) -> Array:
    """`height` is the place on the land's ramp that the colour belongs to; None is its rock."""

    def swatch(of: Palette) -> Array:
        if height is None:
            return np.array(of.rock or of.land.at(0.6), float)
        return of.land.at(height)

    shift = swatch(palette) - swatch(load_palette(TRUE_TO_LIFE))
    return np.asarray(np.asarray(colour) + pull * shift).clip(12, 245)


def sandy(colour: ArrayLike, palette: Palette) -> Array:
    """Tinted by the palette's beach. One that begins with grass has none, and lends its rock."""
    red, green, blue = beach = tinted(colour, palette, 0)
    is_grass = green > blue + GRASSY and green > red - GRASSY
    return tinted(colour, palette, None, ROCK_PULL) if is_grass else beach


def linear(srgb: ArrayLike) -> Array:
    """From 0 to 255 as shown, to 0 to 1 as light adds up."""
    return np.asarray((np.asarray(srgb, np.float32) / 255) ** GAMMA)


def shown(light: Array) -> Pixels:
    return as_bytes(light.clip(0, 1) ** (1 / GAMMA))


def as_bytes(shares: Array) -> Pixels:
    pixels: Pixels = np.rint(shares.clip(0, 1) * 255).astype(np.uint8)
    return pixels
