"""The rock that erosion works on: how it rises, how hard it is and how finely it breaks."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep, soft_clip

BROAD_CELLS = 64  # across the canvas that holds what varies slowly
HILLSIDE_SHARE = 4e-5  # of the map, at the middle valley size
VALLEY_RANGE = 12  # each end of --valley-size multiplies or divides that by this
MOST_HARDNESS = 0.8  # how far hardness and grain may stray from 1
BEDS_PER_PEAK = 2  # beds from the shore to the peak, so that bands follow the contours
BANDED_BIAS = 0.4  # more puts bands on more of the map
BAND_CONTRAST = 0.35  # the most that a band changes the hardness
CELLS_PER_GRAIN = 3  # between independent values of the grain
GRAIN = 0.25  # its deviation; more roughens the hillsides
MOST_VALLEY_CHANGE = 0.7  # how far the size of valleys may stray from 1
# By hash stream: independent values across the home square, and their deviation.
FIELDS = {
    "hardness": (8, 0.26),  # regions of steeper and of gentler land
    "local hardness": (21, 0.15),
    "valleys": (8, 0.45),  # regions of broad and of narrow valleys
    "dales": (21, 0.3),
    "folds": (3, 2.6),  # in beds: how the bands sweep across the map
    "kinks": (16, 0.08),
    "banding": (5, 1.0),  # where the bands show
}


class Rock(NamedTuple):
    hardness: Floats  # near 1; hard rock stands steeper
    grain: Floats  # near 1; the same, varying from cell to cell
    hillside: Floats  # the drainage area, in cells, below which ground is hillside, not stream


class Geology:
    def __init__(self, canvas: Canvas, heights: Floats, valley_size: float) -> None:
        """`heights` are on `canvas.coarser(BROAD_CELLS)`, with peaks near 1."""
        broad = canvas.coarser(BROAD_CELLS)

        def field(stream: str) -> Floats:
            features, deviation = FIELDS[stream]
            return broad.noise(stream, features) * deviation

        hardness = field("hardness") + field("local hardness")
        self._hardness = 1 + soft_clip(hardness, MOST_HARDNESS)
        size = 1 + soft_clip(field("valleys") + field("dales"), MOST_VALLEY_CHANGE)
        self._hillside = (
            size * size * size * np.float32(HILLSIDE_SHARE * VALLEY_RANGE ** (2 * valley_size - 1))
        )
        # Folded beds crop out in long bands, which turn rivers and line up ridges.
        folds = field("folds") + field("kinks")
        self._beds = folds + heights * np.float32(BEDS_PER_PEAK)
        self._banding = smoothstep(field("banding") + np.float32(BANDED_BIAS)) * np.float32(
            BAND_CONTRAST
        )

    def on(self, canvas: Canvas) -> Rock:
        beds = canvas.fitted(self._beds)
        bands = np.abs(beds - np.floor(beds) - np.float32(0.5)) * 4 - 1
        hardness = canvas.fitted(self._hardness) * (1 + bands * canvas.fitted(self._banding))
        grain = 1 + soft_clip(
            canvas.noise("grain", canvas.across / CELLS_PER_GRAIN) * np.float32(GRAIN),
            MOST_HARDNESS,
        )
        hillside = np.maximum(canvas.fitted(self._hillside), 1e-8) * np.float32(canvas.across**2)
        return Rock(hardness, grain, hillside)
