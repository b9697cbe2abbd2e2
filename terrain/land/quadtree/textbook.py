"""Midpoint displacement as the textbook gives it: one patch at a time, by recursion.

This is the definition of `--method classic`. `quadtree.linear` finds the same bits, faster.
"""

from collections.abc import Callable

import numpy as np

from terrain.arrays import Floats
from terrain.land.quadtree.offsets import CENTRE, NORTH_SIDE, WEST_SIDE, Offsets
from terrain.land.quadtree.window import Window


def displace(
    corners: tuple[float, float, float, float],
    depth: int,
    offsets: Offsets,
    spread: Callable[[int], float],
) -> Floats:
    """A square of 2^depth + 1 heights a side, from its NW, NE, SW and SE corners.

    `spread(level)` is the standard deviation for a side of that level: in the textbook, a
    constant times the side's length.
    """
    side = 2**depth
    height = np.zeros((side + 1, side + 1), np.float32)
    height[0, 0], height[0, side], height[side, 0], height[side, side] = corners

    def offset(part: int, top: int, left: int, length: int) -> np.float32:
        # Keyed by place, so two patches that share a side give its midpoint one value.
        level = depth - length.bit_length() + 1
        gaussian = offsets.of_cells(Window(level, top // length, left // length, 1, 1))[part]
        return np.float32(gaussian[0, 0] * np.float32(spread(level)))

    def patch(top: int, left: int, length: int) -> None:
        if length == 1:
            return
        half = length // 2
        bottom, right, row, column = top + length, left + length, top + half, left + half
        nw, ne, sw, se = height[[top, top, bottom, bottom], [left, right, left, right]]
        height[top, column] = (nw + ne) / 2 + offset(NORTH_SIDE, top, left, length)
        height[bottom, column] = (sw + se) / 2 + offset(NORTH_SIDE, bottom, left, length)
        height[row, left] = (nw + sw) / 2 + offset(WEST_SIDE, top, left, length)
        height[row, right] = (ne + se) / 2 + offset(WEST_SIDE, top, right, length)
        by_diagonal = offset(CENTRE, top, left, length) * np.sqrt(np.float32(2))
        height[row, column] = ((nw + ne) + (sw + se)) / 4 + by_diagonal
        for quadrant in (top, left), (top, column), (row, left), (row, column):
            patch(*quadrant, half)

    patch(0, 0, side)
    return height
