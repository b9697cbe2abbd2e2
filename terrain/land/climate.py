"""Temperature and rain. Rain depends on the land upwind, within a fixed reach of each point."""

import math

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import blurred, smoothstep

LAPSE_RATE = 0.0065  # degrees Celsius for each metre of height
METRES_PER_DEGREE = 111_195
UPWIND_STEPS = 20
BLURS = 2
REACH = UPWIND_STEPS + BLURS + 1  # points
SHADOW_FADE = 0.022  # of the peak's height, for each step downwind


def temperature(heights: Floats, latitudes: Floats) -> Floats:
    """The yearly mean: at the shore, 27 degrees on the equator and freezing from latitude 59."""
    degrees: Floats = (
        27
        - np.float32(0.0078) * latitudes * latitudes
        - np.maximum(heights, 0) * np.float32(LAPSE_RATE)
    )
    return degrees


def wetness(heights: Floats, wind: float) -> Floats:
    """Rain beside that on an open plain: more where wind climbs, less behind what it has crossed.

    `heights` have the sea at 0 and peaks near 1, and a margin of `REACH`, which is used up.
    """
    land = np.maximum(heights, 0)
    north, east = math.cos(math.radians(wind)), math.sin(math.radians(wind))
    rows, columns = (side - 2 * UPWIND_STEPS for side in land.shape)

    def upwind(steps: int) -> Floats:
        top, left = UPWIND_STEPS - round(steps * north), UPWIND_STEPS + round(steps * east)
        return land[top : top + rows, left : left + columns]

    own = upwind(0)
    barrier, dry_run = own, np.zeros_like(own)
    for steps in range(1, UPWIND_STEPS + 1):
        barrier = np.maximum(barrier, upwind(steps) - np.float32(SHADOW_FADE * steps))
        dry_run += upwind(steps) > 0
    climb = np.maximum(own * 2 - upwind(2) - upwind(5), 0)
    shadow = smoothstep((barrier - own) * np.float32(3.5))
    wet: Floats = (
        1.12 - dry_run * np.float32(0.22 / UPWIND_STEPS) + np.minimum(climb * 1.6, 0.5) + own * 0.3
    ) * (1 - 0.62 * shadow)
    for _ in range(BLURS + 1):
        wet = blurred(wet)
    return wet
