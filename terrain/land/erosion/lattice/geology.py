"""The rock that erosion works on: how it rises, how hard it is and how finely it breaks."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep, soft_clip

BROAD_CELLS = 64  # across the canvas that holds what varies slowly
HILLSIDE_SHARE = 4e-5  # of the map, at the middle valley size


class Rock(NamedTuple):
    hardness: Floats  # near 1; hard rock stands steeper
    grain: Floats  # near 1; the same, varying from cell to cell
    hillside: Floats  # the drainage area, in cells, below which ground is hillside, not stream


class Geology:
    def __init__(self, canvas: Canvas, heights: Floats, valley_size: float) -> None:
        """`heights` are on `canvas.coarser(BROAD_CELLS)`, with peaks near 1."""
        broad = canvas.coarser(BROAD_CELLS)
        hardness = broad.noise("hardness", 8) * 0.26 + broad.noise("local hardness", 21) * 0.15
        self._hardness = 1 + soft_clip(hardness, 0.8)
        size = 1 + soft_clip(broad.noise("valleys", 8) * 0.45 + broad.noise("dales", 21) * 0.3, 0.7)
        self._hillside = (
            size * size * size * np.float32(HILLSIDE_SHARE * 12 ** (2 * valley_size - 1))
        )
        # Folded beds crop out in long bands, which turn rivers and line up ridges.
        folds = broad.noise("folds", 3) * 2.6 + broad.noise("kinks", 16) * 0.08
        self._beds = folds + heights * np.float32(2)
        self._banding = smoothstep(broad.noise("banding", 5) + np.float32(0.4)) * np.float32(0.35)

    def on(self, canvas: Canvas) -> Rock:
        beds = canvas.fitted(self._beds)
        bands = np.abs(beds - np.floor(beds) - np.float32(0.5)) * 4 - 1
        hardness = canvas.fitted(self._hardness) * (1 + bands * canvas.fitted(self._banding))
        grain = 1 + soft_clip(canvas.noise("grain", canvas.across / 3) * np.float32(0.25), 0.8)
        hillside = np.maximum(canvas.fitted(self._hillside), 1e-8) * np.float32(canvas.across**2)
        return Rock(hardness, grain, hillside)
