"""Joins eroded land to the basins that erosion kept as they were."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import soft_clip
from terrain.land.erosion.lattice.carving import WALL
from terrain.land.erosion.lattice.sculpt import slump
from terrain.land.water.flow import Mask

SHORE_SLOPE = 0.7  # of the talus slope
SPURS = ((6, 0.45), (17, 0.35))  # cells between bumps in that slope, and their deviation
MOST_SPUR = 0.8  # how far they may bend it
SLUMPS = 2  # each reaches round one more corner of a shore


def aprons(canvas: Canvas, gain: Floats, kept: Mask, talus: float) -> Floats:
    """What to add so that land which has risen by `gain` slopes down into the basins.

    `talus` is in height per cell. If no shore stands as a wall, nothing is added.
    """
    gain = np.maximum(gain, 0) * ~kept
    shores = gain * canvas.dilate(kept.astype(np.float32))
    if shores.max() <= WALL * talus:
        return np.zeros_like(gain)
    bumps = np.zeros(canvas.shape, np.float32)
    for cells, deviation in SPURS:
        bumps += canvas.noise(f"spurs {cells}", canvas.across / cells) * np.float32(deviation)
    slope = (1 + soft_clip(bumps, MOST_SPUR)) * np.float32(SHORE_SLOPE * talus)
    slope[~kept] = WALL * talus  # or a low islet would be left as a pit in the apron
    # Upside down, an apron is ground that slumps towards the wall's top.
    inverted = -shores
    for _ in range(SLUMPS):
        slump(inverted, slope, canvas.wrap)
    return np.maximum(-inverted - gain, 0)
