"""Slides a road's line across a steep hillside, to where the ground is at the road's own height.

A way on a coarse grid can be half a cell off that contour, which on a cliff is tens of metres of
cutting.
"""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.easing import ease
from terrain.land.fitting.lines import Array, along_line, unit_headings
from terrain.land.fitting.profile import highest_below
from terrain.land.fitting.spline import spline_of

ROUNDS = 3
SPARE = 0.88  # of the grade; the line is shortened afterwards
TOLERATED = 2.0  # metres of cutting or bank
STEEP_SIDE = 0.3  # the slope across a line that slides half of the way
FARTHEST_SLIDE = 0.6  # cells, in one round
BLURS = 4
UNMOVED = 0.05  # metres


@kernel
def slide_to_contour(
    line: Array, ends: Array, grade: float, west: float, north: float, cell: float, ground: Floats
) -> None:
    """In place. `ends` are the heights at which the road starts and stops."""
    count = len(line)
    heights, sides, slides = np.empty(count), np.empty(count), np.ones((count, 2))
    for _ in range(ROUNDS):
        heading, climb = unit_headings(line), along_line(line) * (grade * SPARE)
        for at in range(count):
            if abs(slides[at, 0]) + abs(slides[at, 1]) < UNMOVED:
                continue
            row, column = (line[at, 1] - north) / cell, (line[at, 0] - west) / cell
            down, east = heading[at, 0] * 0.125, heading[at, 1] * -0.125
            right = spline_of(ground, row + down, column + east)
            left = spline_of(ground, row - down, column - east)
            heights[at], sides[at] = (right + left) / 2, (right - left) * 4 / cell
        heights[0], heights[-1] = ends[0], ends[1]
        below, depths = highest_below(heights, climb), highest_below(-heights, climb)
        worst = 0.0
        for at in range(count):
            road, left = (below[at] - depths[at]) / 2, climb[-1] - climb[at]
            road = min(max(road, ends[0] - climb[at]), ends[0] + climb[at])
            short = min(max(road, ends[1] - left), ends[1] + left) - heights[at]
            short -= min(max(short, -TOLERATED), TOLERATED)
            slide = short * sides[at] / (sides[at] * sides[at] + STEEP_SIDE * STEEP_SIDE)
            slide = min(max(slide, -FARTHEST_SLIDE * cell), FARTHEST_SLIDE * cell)
            slide *= 0 < at < count - 1
            slides[at, 0], slides[at, 1] = heading[at, 1] * -slide, heading[at, 0] * slide
            worst = max(worst, abs(short))
        if worst < TOLERATED:
            break
        ease(slides, BLURS)
        for at in range(count):
            for axis in range(2):
                line[at, axis] += slides[at, axis]
