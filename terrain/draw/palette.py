"""A palette: one ramp of colours for the sea and one for the land, meeting at exactly 0."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Ramp:
    """Colours at positions from 0 to 1. Two stops at one position make a hard edge."""

    positions: tuple[float, ...]
    colours: tuple[Colour, ...]

    @classmethod
    def of(cls, stops: Sequence[tuple[float, Colour]], *, smooth: bool = True) -> "Ramp":
        """Without `smooth`, each colour is a flat band that begins at its position."""
        if not smooth:
            ends = [position for position, _ in stops[1:]] + [1.0]
            bands = zip(stops, ends, strict=True)
            stops = [(edge, colour) for (start, colour), end in bands for edge in (start, end)]
        return cls(tuple(stop[0] for stop in stops), tuple(stop[1] for stop in stops))

    @classmethod
    def even(cls, colours: Sequence[Colour], *, smooth: bool = True) -> "Ramp":
        steps = max(1, len(colours) - smooth)
        return cls.of([(i / steps, colour) for i, colour in enumerate(colours)], smooth=smooth)

    def at(self, position: ArrayLike) -> NDArray[np.float64]:
        """Red, green and blue from 0 to 255, along a new last axis."""
        where = np.asarray(position, dtype=np.float64)
        channels = zip(*self.colours, strict=True)
        return np.stack([np.interp(where, self.positions, each) for each in channels], axis=-1)


@dataclass(frozen=True)
class Palette:
    sea: Ramp  # from the shore down to the deepest water
    land: Ramp  # from the shore up to the highest peak
    shaded: bool = True
    rock: Colour | None = None  # shows on steep ground
    river: Colour | None = None  # the sea's shallows if not given
    biomes: bool = False  # the land takes its colours from the climate
    exact: bool = False  # no colour but the ramps' own may appear, as pixel art needs
    description: str = ""

    def at(self, share: ArrayLike) -> NDArray[np.float64]:
        """The colours of height shares from -1, the deepest sea, to 1, the highest peak."""
        where = np.asarray(share, dtype=np.float64)
        return np.where(where[..., None] > 0, self.land.at(where), self.sea.at(-where))

    @property
    def fresh_water(self) -> Colour:
        red, green, blue = (round(channel) for channel in self.sea.at(0.12))
        return self.river or (red, green, blue)


def shares_between(
    lowest: float, highest: float, heights: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Metres as `Palette.at` counts them: -1 in a world's deepest sea, 1 on its highest peak."""
    # Ground that lies wholly above the sea uses all the land's colours but the beach.
    floor = max(0, lowest - 0.03 * (highest - lowest))
    land = np.maximum((heights - floor) / max(highest - floor, 1e-3), 1e-9)
    return np.where(heights > 0, land, heights / max(-lowest, 1e-3))


def nearest(colours: NDArray[np.floating], paints: Sequence[Colour]) -> NDArray[np.intp]:
    """For each colour, the index of the paint that looks most like it."""
    difference = colours[..., None, :] - np.array(paints, dtype=np.float32)
    lightness = (difference * (0.3, 0.59, 0.11)).sum(-1)
    hue = difference - lightness[..., None]
    index: NDArray[np.intp] = np.argmin(1.5 * lightness**2 + (hue * hue).sum(-1), axis=-1)
    return index
