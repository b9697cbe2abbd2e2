"""A plain in whole metres is a flight of level steps. Water needs the slope that they round."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import blurred
from terrain.land.imported.gaps import fill

LEVEL_SHARE = 0.4  # of neighbouring samples of land; with more at one height, it is stepped
TELLING_ROWS = 128
SMOOTHINGS = 8
LEEWAY = np.float32(0.49)  # of a step; under a half, so that no two steps change places


def is_stepped(values: Floats, step: float) -> bool:
    stride = len(values) // TELLING_ROWS + 1
    own = values[:-1:stride, :-1]
    others = values[:-1:stride, 1:], values[1::stride, :-1]
    rises = np.abs(np.concatenate([(other - own)[own > 0] for other in others]))
    level, slight = np.count_nonzero(rises == 0), np.count_nonzero(rises < 1.5 * step)
    return bool(slight > level > LEVEL_SHARE * rises.size)


def unrounded(values: Floats, step: float, *, wrap: bool) -> Floats:
    """The smooth ground that rounds to the values. The sea stays as it is."""
    around = np.pad(values, 1, "edge")
    is_tread = (around[:-2, 1:-1] == values) & (around[2:, 1:-1] == values)
    is_tread &= (around[1:-1, :-2] == values) & (around[1:-1, 2:] == values)
    leeway = np.clip(values * LEEWAY, 0, step * LEEWAY)
    low, high = values - leeway, values + leeway
    smooth = blurred(around).clip(low, high)
    fill(smooth, is_tread & (values > 0))
    for _ in range(SMOOTHINGS):
        smooth = blurred(np.pad(smooth, 1, "reflect", reflect_type="odd")).clip(low, high)
    if wrap:
        smooth[-1], smooth[:, -1] = smooth[0], smooth[:, 0]
    return smooth
