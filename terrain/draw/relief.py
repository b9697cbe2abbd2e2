"""Heights to colours: the palette's tints, bare rock, hillshade and contours.

Each pixel depends on its own sample and the four beside it, so strips and tiles join exactly.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.draw.palette import Colour, Palette, nearest, shares_between

Floats = NDArray[np.floating[Any]]
Pixels = NDArray[np.uint8]

HEIGHT_STEPS = 4096
ROCK_STEPS = 12
ROCK_SLOPES = (0.55, 1.1)  # rise over run at which rock first shows, and covers all
EXAGGERATION = 1.6  # seen from above, ground lit at its true slope looks too flat
SUN_SHARES = (0.74, 0.68, 0.56)  # the sky's blue fills the shadows
SEA_FLOOR_LIGHT = 0.12
CONTOUR_INK = (72, 48, 30)


@dataclass(frozen=True)
class Tints:
    """A palette stretched over one world's heights."""

    palette: Palette
    lowest: float
    highest: float

    def steps(self, heights: Floats) -> NDArray[np.intp]:
        """Each height's place in the table. Rounding up puts the shore at exactly 0."""
        per_metre, first = self._spacing
        places = heights * np.float32(per_metre)
        np.ceil(places, out=places)
        places -= np.float32(first)
        np.clip(places, 0, HEIGHT_STEPS - 1, out=places)
        return places.astype(np.intp)

    def colours(self, heights: Floats, steepness: Floats | None = None) -> Pixels:
        """Red, green, blue and a spare byte. `steepness` is the squared slope."""
        steps = self.steps(heights)
        if steepness is not None and self.palette.rock is not None:
            rock = bare_rock(steepness) * np.float32(ROCK_STEPS - 1)
            steps += rock.astype(np.intp) * HEIGHT_STEPS
        return _unpacked(self._with_rock.take(steps, mode="wrap"))

    def in_three_tones(self, heights: Floats, light: Floats) -> Pixels:
        """Shading with no colour but the palette's own."""
        tone = (light > -0.3).astype(np.intp) + (light > 0.22)
        return _unpacked(self._tones.take(self.steps(heights) + tone * HEIGHT_STEPS, mode="wrap"))

    @cached_property
    def _spacing(self) -> tuple[float, int]:
        span = max(self.highest - self.lowest, 1e-3 * max(1, abs(self.highest)))
        per_metre = (HEIGHT_STEPS - 4) / span
        return per_metre, math.floor(self.lowest * per_metre) - 1

    @cached_property
    def _shares(self) -> Floats:
        per_metre, first = self._spacing
        metres = (np.arange(HEIGHT_STEPS) + first - 0.5) / per_metre
        return shares_between(self.lowest, self.highest, metres).clip(-1, 1)

    @cached_property
    def _with_rock(self) -> NDArray[np.uint32]:
        colours = self.palette.at(self._shares).astype(np.float32)
        if self.palette.rock is None:
            return _packed(colours)
        # Snow, the only near-white, clings on where soil would not.
        cover = np.where(colours.min(-1) > 200, 0.5, 0.8) * (self._shares > 0)
        towards = (cover[:, None] * (self.palette.rock - colours)).astype(np.float32)
        return _packed(colours + np.linspace(0, 1, ROCK_STEPS, dtype="f")[:, None, None] * towards)

    @cached_property
    def _tones(self) -> NDArray[np.uint32]:
        colours = self.palette.at(self._shares)
        paints = list(dict.fromkeys(self.palette.land.colours))
        own, which = np.unique(colours, axis=0, return_inverse=True)
        on_land = (self._shares > 0)[:, None]
        tones = [
            np.where(
                on_land, np.array(paints)[nearest(own * light, paints)][which.ravel()], colours
            )
            for light in (0.68, 1, 1.25)
        ]
        return _packed(np.stack(tones))


def gradients(heights: Floats, spacing: float) -> tuple[Floats, Floats]:
    """Rise over run to the east and to the south, inside a margin of one sample."""
    east, south = heights[1:-1, 2:] - heights[1:-1, :-2], heights[2:, 1:-1] - heights[:-2, 1:-1]
    east *= np.float32(0.5 / spacing)
    south *= np.float32(0.5 / spacing)
    return east, south


def bare_rock(steepness: Floats) -> Floats:
    """The share of the ground too steep for soil."""
    first, full = (slope * slope for slope in ROCK_SLOPES)
    share = (steepness - np.float32(first)) * np.float32(1 / (full - first))
    return np.clip(share, 0, 1, out=share)


def sunlight(
    east: Floats, south: Floats, steepness: Floats, sun: tuple[float, ...], emphasis: float = 1
) -> Floats:
    """Light beside that on level ground: -1 in full shade, 0 on the level, more facing the sun."""
    bearing, altitude = map(math.radians, sun)
    exaggeration = EXAGGERATION * emphasis
    reach = exaggeration / math.tan(altitude)
    light = east * np.float32(-math.sin(bearing) * reach)
    light += south * np.float32(math.cos(bearing) * reach)
    light += np.float32(1)
    length = steepness * np.float32(0.5 * exaggeration**2)
    length += np.float32(1)
    light /= np.sqrt(length, out=length)
    light -= np.float32(1)
    # Bend both ends, so that neither deep shade nor bright slopes lose their detail.
    np.abs(light, out=length)
    length *= np.float32(0.45)
    length += np.float32(1)
    light /= length
    return light


def lit(colours: Pixels, light: Floats) -> Pixels:
    pixels = np.empty((*light.shape, 3), np.uint8)
    sunny = (light > 0) * np.float32(1)
    for channel, share in enumerate(SUN_SHARES):
        own = colours[..., channel].astype(np.float32)
        # Pale ground brightens by less, or sunlit snow would burn out to a blank white.
        value = np.maximum(own - np.float32(170), 0)
        value *= sunny
        value *= np.float32(-2.2)
        value += own
        value *= light
        value *= np.float32(share)
        value += own
        pixels[..., channel] = np.clip(value, 0, 255, out=value)
    return pixels


def contour_ink(heights: Floats, fall: Floats, interval: float) -> Floats:
    """How much of each pixel a contour covers; `fall` is in metres a pixel. Each fifth is bold."""
    number = np.rint(heights / np.float32(interval))
    pixels_away = np.abs(heights - number * np.float32(interval)) / (fall + np.float32(1e-9))
    bold = number % 5 == 0
    cover = np.clip(np.where(bold, 1.15, 0.8).astype("f") - pixels_away, 0, 1)
    # Lines that crowd together fade, or they would blot the slope out.
    apart = np.where(bold, 5, 1).astype("f") * np.float32(interval) / (fall + np.float32(1e-9))
    room = np.clip(apart / 2 - np.float32(0.75), 0, 1)
    ink: Floats = cover * room * (number > 0) * (fall > 0)
    return ink


def painted(pixels: Pixels, colour: Colour | NDArray[np.generic], cover: Floats) -> None:
    """Lay a colour over the pixels, in place."""
    where = np.unravel_index(np.flatnonzero(cover != 0), cover.shape)  # `nonzero` is far slower
    paint = np.broadcast_to(np.asarray(colour), (*cover.shape, 3))[where]
    under = pixels[..., :3][where].astype(np.float32)
    pixels[..., :3][where] = under + (paint - under) * cover[where][:, None] + np.float32(0.5)


def _packed(colours: NDArray[np.floating]) -> NDArray[np.uint32]:
    """One word for each colour, so that a single look-up finds all three channels."""
    table = np.zeros((colours.size // 3, 4), np.uint8)
    table[:, :3] = colours.reshape(-1, 3) + 0.5
    return table.view(np.uint32).ravel()


def _unpacked(words: NDArray[np.uint32]) -> Pixels:
    return words.view(np.uint8).reshape(*words.shape, 4)
