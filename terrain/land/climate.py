"""Temperature and rain. Rain depends on the land upwind, within a fixed reach of each point."""

import math

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import blurred, smoothstep

EQUATOR_CELSIUS = 27  # at the shore
LAPSE_RATE = 0.0065  # degrees Celsius for each metre of height
METRES_PER_DEGREE = 111_195
UPWIND_STEPS = 20
BLURS = 2
REACH = UPWIND_STEPS + BLURS + 1  # points
SHADOW_FADE = 0.022  # of the peak's height, for each step downwind
POLEWARD_COOLING = 0.0078  # degrees Celsius for each squared degree of latitude
SHADOW_ONSET = 3.5  # the shadow is full under a barrier one over this of the peak
COASTAL_RAIN = 1.12  # where the wind comes straight off the sea
INLAND_DRYING = 0.22  # what it loses over a full run of land
CLIMB_RAIN = 1.6  # added for each peak's height that the wind climbs
MOST_CLIMB_RAIN = 0.5  # the most that climbing adds
SUMMIT_RAIN = 0.3  # added at the height of the peak
SHADOW_DRYING = 0.62  # the share of the rain that a full shadow takes


def temperature(heights: Floats, latitudes: Floats) -> Floats:
    """The yearly mean: at the shore, 27 degrees on the equator and freezing from latitude 59."""
    degrees: Floats = (
        EQUATOR_CELSIUS
        - np.float32(POLEWARD_COOLING) * latitudes * latitudes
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
    shadow = smoothstep((barrier - own) * np.float32(SHADOW_ONSET))
    wet: Floats = (
        COASTAL_RAIN
        - dry_run * np.float32(INLAND_DRYING / UPWIND_STEPS)
        + np.minimum(climb * CLIMB_RAIN, MOST_CLIMB_RAIN)
        + own * SUMMIT_RAIN
    ) * (1 - SHADOW_DRYING * shadow)
    for _ in range(BLURS + 1):
        wet = blurred(wet)
    return wet
