"""Folded beds. Soft ones fill the basins between the ranges, and hard ones stand along each basin's
edge as hogbacks. Distances are in cells of the valleys' level.
"""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local.stencils import ROOT_TWO, F, slope, smoothstep
from terrain.land.quadtree.window import Outline, Window

Wave = tuple[int, int]  # its crests down and across the home square: whole, so that it can wrap
GRAINS: tuple[Wave, ...] = ((1, 2), (2, 1), (2, -1), (-1, 2), (1, 1), (1, -1))  # of the ranges

# Of a basin, in wavelengths: its half width with no plains, and what they and chance add to that.
LEAST_BASIN, PLAINS_BASIN, BASIN_WANDER = F(-0.25), F(0.5), F(0.2)
WIDEST_BASIN, ROUND_KEEL = F(0.42), F(0.002)  # the second is a square
FRONT_WIDTH = F(5)  # over which a range falls to its basin
INNER_HOGBACK, OUTER_HOGBACK = F(4.5), F(14)  # from the front
HOGBACK_HALF_WIDTH, SCARP_SIDE, DIP_SIDE = F(2.4), F(1.2), F(0.8)  # the last two are steepnesses
LEAST_DIP, STEEPEST_DIP = F(0.35), F(1.5)  # beside the usual; flatter beds would make domes
CREST_POINTS, CREST_SLOPE, CREST_KNOBS = F(1.6), F(0.26), F(0.45)  # that a finer level adds
CREST_KINKS = F(0.5)  # points


class Folds(NamedTuple):
    """Smooth planes, which any level may interpolate."""

    past_front: Floats  # into a basin; negative in a range
    dip: Floats  # how fast that changes, for each cell
    facies: Floats  # the inner hogback is bold where this is high, and the outer where it is low

    @classmethod
    def of(
        cls, phase: Floats, wander: Floats, plains: Floats, facies: Floats, wave: F, cell: F
    ) -> "Folds":
        """Ranges lie at whole `phase`, `wave` apart. The points are `cell` apart, and the
        outermost are spoilt."""
        keel = phase - np.floor(phase) - F(0.5)
        width = LEAST_BASIN + plains * PLAINS_BASIN + wander * BASIN_WANDER
        past = (np.minimum(width, WIDEST_BASIN) - np.sqrt(keel * keel + ROUND_KEEL)) * wave
        return cls(past, slope(past) * (ROOT_TWO / cell), facies)

    def hogbacks(self, wider: float = 0) -> Floats:
        """Their height, from 0 to 1, with crests that are so much wider on each side."""
        aside, bold = self._nearest_hogback()
        heights: Floats = np.maximum(bold - np.maximum(aside - F(wider), 0) / HOGBACK_HALF_WIDTH, 0)
        return heights

    def crests(self, points: int, knobs: Floats, kinks: Floats) -> tuple[Floats, Floats]:
        """For a level with so many points to a cell: the height in its own cells that keeps each
        crest sharp, and how far each point is hard rock."""
        aside, bold = self._nearest_hogback(kinks * (CREST_KINKS / points))
        rise = np.maximum(CREST_POINTS - aside * F(points), 0) * CREST_SLOPE
        rise *= bold * np.maximum(1 + knobs * CREST_KNOBS, 0)
        return rise, smoothstep((bold - aside / HOGBACK_HALF_WIDTH) * 3 + bold)

    def _nearest_hogback(self, shift: Floats | float = 0) -> tuple[Floats, Floats]:
        """The way down from its crest, which is longer on the steeper side, and its boldness."""
        is_inner = self.past_front < (INNER_HOGBACK + OUTER_HOGBACK) / 2
        beyond = self.past_front - np.where(is_inner, INNER_HOGBACK, OUTER_HOGBACK)
        beyond = beyond / self.dip.clip(LEAST_DIP, STEEPEST_DIP) + shift
        bold = smoothstep(np.where(is_inner, self.facies, -self.facies) * F(0.4) + F(0.7))
        bold *= smoothstep(self.dip / LEAST_DIP - F(0.5))
        return np.maximum(beyond * DIP_SIDE, beyond * -SCARP_SIDE), bold


def basins(past_front: Floats) -> Floats:
    """1 in one, and 0 in a range."""
    return smoothstep(past_front / FRONT_WIDTH + 1)


def phase_of(wave: Wave, window: Window, period: Outline | None, spread: float = 1) -> Floats:
    """Whole numbers on the wave's crests, once those are spread so many times as far apart."""
    rows, columns = (round(each * spread) for each in (period or Outline()).at(window.level)[1:])
    south = (window.row_numbers() * wave[0] % rows / rows).astype(F)
    east = (window.column_numbers() * wave[1] % columns / columns).astype(F)
    phase: Floats = south[:, None] + east
    return phase


def wavelength(wave: Wave, level: int, period: Outline | None) -> F:
    """In that level's cells."""
    _, rows, columns = (period or Outline()).at(level)
    down, east = wave[0] / rows, wave[1] / columns
    return F(1 / np.sqrt(down * down + east * east))
