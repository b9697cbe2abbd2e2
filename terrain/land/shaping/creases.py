"""Turns rounded highlands into crests and spurs, level by level as the quadtree refines.

Hillsides are pushed towards one steepness and eased where a few neighbours drain together. Each
pass reads only a few points around, so unlike erosion it works anywhere on the endless plane.
"""

from collections.abc import Iterable
from functools import partial

import numpy as np

from terrain.arrays import Floats
from terrain.land.quadtree.refine import Lattice, Rule, refine
from terrain.land.quadtree.window import Window

FIRST_LEVEL, LAST_LEVEL = 6, 8
PASSES = {6: 4, 7: 3, 8: 2}
GATHERING_STEPS = 3
REACH = GATHERING_STEPS + 2  # of one pass, in points
HILLSIDE = 26.0  # twice a crest's fall across the home square, in heights of the peak
FOOTHILLS = 0.2  # the height, as a share of the peak's, at which hillsides are half as steep
NEARLY_STEEPEST = 0.7  # of the steepest fall; a neighbour that falls less gets no water
SLOPE_EASING = 0.9  # how strongly a point's own fall lowers it; more flattens hillsides
SHORE_FADE = 10  # changes fade below one over this of the peak
PACE = 0.3  # the share of its change that one pass makes
MOST_LOWERED = 0.4  # of its height that a point may lose in one pass


def creased(
    lattice: Lattice, rule: Rule, strength: float, levels: Iterable[int] = PASSES
) -> Lattice:
    """The lattice has the sea at 0 and peaks near 1, and is no finer than the first level."""
    for level in levels:
        lattice = Lattice(level, partial(_heights, lattice, rule, strength))
    return lattice


def _heights(above: Lattice, rule: Rule, strength: float, window: Window) -> Floats:
    passes = PASSES[window.level]
    outer = window.grown(passes * REACH)
    # Flat arrays are the fastest. Rows then run into each other, but only within the margin.
    heights = refine(above, rule, outer).flatten()
    for _ in range(passes):
        _crease(heights, outer.columns, np.float32(HILLSIDE / 2**window.level), strength)
    return outer.cut(heights.reshape(outer.rows, outer.columns), window)


def _crease(heights: Floats, width: int, hillside: np.float32, strength: float) -> None:
    steps = (1, width, width + 1, width - 1)
    edge = width + 1
    own = heights[edge:-edge]
    count = own.size
    zero = np.zeros(count, np.float32)  # NumPy compares with an array faster than with a number
    shifts = [sign * step for step in steps for sign in (1, -1)]
    shares, steepest = [], zero.copy()
    for number, shift in enumerate(shifts):
        fall = own - heights[edge + shift :][:count]
        if number >= 4:
            fall *= np.float32(np.sqrt(0.5))
        np.maximum(steepest, fall, out=steepest)
        shares.append(fall)

    # Water is shared among the neighbours that fall nearly as steeply as the steepest.
    nearly, whole = steepest * np.float32(NEARLY_STEEPEST), zero + np.float32(1e-9)
    for share in shares:
        share -= nearly
        whole += np.maximum(share, zero, out=share)
    area = np.ones(count, np.float32)
    for _ in range(GATHERING_STEPS):
        area /= whole
        gathered = np.ones(heights.size, np.float32)
        for share, shift in zip(shares, shifts, strict=True):
            gathered[edge + shift :][:count] += share * area
        area = gathered[edge:-edge]

    land = np.maximum(own, zero)
    highland = land * land
    highland /= highland + np.float32(FOOTHILLS**2)
    change = highland * hillside / (area + np.sqrt(area)) - steepest * np.float32(SLOPE_EASING)
    soft = change[:-2] + change[2:] + change[1:-1] * 2
    soft = soft[: -2 * width] + soft[2 * width :] + soft[width:-width] * 2
    change = change[edge:-edge] + soft * np.float32(1 / 16)
    change *= np.minimum(land[edge:-edge] * np.float32(SHORE_FADE), 1)  # the coast stays put
    change *= np.float32(PACE * strength)
    inner = own[edge:-edge]
    inner += np.maximum(change, land[edge:-edge] * np.float32(-MOST_LOWERED))
