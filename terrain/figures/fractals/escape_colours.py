"""Counts as colours, lit as though they were the heights of a landscape."""

from math import log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.draw.palette import Palette
from terrain.recursion.escape import INSIDE, Reals

LEVELS = 4096
REACH = 3  # the table runs on past the usual counts, through the palette and back this many times
SEA_SHARE = 0.3  # of the way through the palette
USUAL_COUNTS = (0.01, 0.5, 0.985)  # the quantiles at the palette's two ends, and the median
# The scale of counts is logarithmic above a knee: so much of the way to the top, or to the median.
KNEE_OF_RANGE, KNEE_OF_MEDIAN = 0.04, 1.5
RELIEF = 0.3  # how much lighter or darker the steepest slope is
GENTLE_SLOPE = 60.0  # counts across the picture, at which a slope is half lit
INSIDE_DARKNESS = 0.55
BASIN_FADE = 1.5  # how quickly Newton's colours darken, over the usual range of counts


class Colours(NamedTuple):
    table: NDArray[np.float32]  # [basin, level, channel]
    inside: NDArray[np.float32]
    # A count's level is gain * log(1 + (count - least) / knee).
    least: float
    knee: float
    gain: float


def escape_colours(palette: Palette, counts: Reals) -> Colours:
    """From the deepest sea, far from the set, to the highest land at its edge."""
    along = np.linspace(0, REACH, LEVELS)
    beyond = 1 - (1 - SEA_SHARE) * (1 - abs((along - 1) % 2 - 1))  # to the shore and back
    share = np.where(along <= 1, along, beyond)
    sea, land = (
        palette.sea.at(1 - share / SEA_SHARE),
        palette.land.at((share - SEA_SHARE) / (1 - SEA_SHARE)),
    )
    table = np.where(share[:, None] < SEA_SHARE, sea, land)
    # The shore is a hard edge in most palettes, and would show as a contour.
    blur = np.hanning(LEVELS // REACH // 6)
    padded = np.pad(table, ((len(blur) // 2, (len(blur) - 1) // 2), (0, 0)), "edge")
    table = np.stack([np.convolve(each, blur / blur.sum(), "valid") for each in padded.T], axis=1)
    return _scaled(table[None], palette, counts)


def basin_colours(palette: Palette, counts: Reals, basins: int) -> Colours:
    """A land colour for each basin, sinking to the deepest sea where the root is slow to come."""
    tints = palette.land.at(np.linspace(0, 1, basins))[:, None]
    kept = np.exp(-BASIN_FADE * np.linspace(0, REACH, LEVELS) ** 3)[:, None]
    return _scaled(tints * kept + palette.sea.at(1) * (1 - kept), palette, counts)


def _scaled(table: Reals, palette: Palette, counts: Reals) -> Colours:
    least, median, most = np.quantile(counts, USUAL_COUNTS).tolist() if len(counts) else (0, 1, 2)
    spread = max(most - least, 1)
    knee = min(KNEE_OF_RANGE * spread, KNEE_OF_MEDIAN * max(median - least, 1))
    gain = LEVELS / REACH / log(1 + spread / knee)
    inside = palette.sea.at(1) * INSIDE_DARKNESS
    return Colours(table.astype(np.float32), inside.astype(np.float32), least, knee, gain)


@kernel
def shade(
    pixels: NDArray[np.uint8],
    counts: Reals,
    basins: NDArray[np.uint8],
    samples: int,
    across: float,
    table: NDArray[np.float32],
    inside: NDArray[np.float32],
    least: float,
    knee: float,
    gain: float,
) -> None:
    """Each pixel is the mean of its samples, of which the picture is `across` wide."""
    flat = (GENTLE_SLOPE / across) ** 2
    for row in range(pixels.shape[0]):
        for column in range(pixels.shape[1]):
            red = green = blue = 0.0
            for y in range(row * samples, (row + 1) * samples):
                for x in range(column * samples, (column + 1) * samples):
                    count = counts[y, x]
                    if count == INSIDE:
                        red, green, blue = red + inside[0], green + inside[1], blue + inside[2]
                        continue
                    east, south = counts[y, x + 1] - count, counts[y + 1, x] - count
                    facing = (east + south) / sqrt(2 * (east * east + south * south + flat))
                    light, basin = 1 + RELIEF * facing, basins[y, x]
                    level = min(LEVELS - 1, int(gain * log(1 + max(0.0, count - least) / knee)))
                    red += table[basin, level, 0] * light
                    green += table[basin, level, 1] * light
                    blue += table[basin, level, 2] * light
            for channel, total in enumerate((red, green, blue)):
                pixels[row, column, channel] = min(255, int(total / samples**2 + 0.5))
