"""A canyon's broad benches, from which the walls above have retreated in amphitheatres.

Lengths are in cells of the valleys' level, and heights are those of unstepped ground.
"""

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local.geology import VALLEY_LEVEL, Geology
from terrain.land.erosion.local.lines import REACH, Lines, roots_of
from terrain.land.erosion.local.stamps import cut_valleys, snapped
from terrain.land.erosion.local.stencils import F, sine, smoothstep
from terrain.land.erosion.local.strata import benches
from terrain.land.quadtree.window import Window

NARROWEST, WIDEST = F(1.1), F(14)  # radii of an amphitheatre's floor
HALF_GROWN = F(140)  # root cells that drain through one of about 70% of the widest
UNEVEN = F(0.7)  # chance's part in that radius, from one to the next
ALCOVE, ALCOVE_BITE = F(2.5), F(2)  # the radius of one in its wall, and how far that goes in
WIDEST_SIDE = (REACH - WIDEST - ALCOVE_BITE) / 2
FLOOR = F(0.75)  # of the way up the bench's bed, which leaves gullies room to raise their crests
TOP = F(0.95)  # of the relief
FEWEST_CELLS = 8  # that drain through one at all
LEAST_BEDDED = F(0.7)  # where kinds are mixed, rock with fainter beds has no amphitheatres


def strip_benches(
    geology: Geology, window: Window, lines: Lines, beds: Floats, rock: Floats,
    resistance: Floats, ground: Floats,
) -> None:  # fmt: skip
    """Lower the ground to each bench, round every link whose bed lies below it."""
    root, country, cell = roots_of(window), lines.country, F(geology.cell(VALLEY_LEVEL))
    luck, bearing = (geology.chance(way).uniform(root)[lines.points] for way in ("bays", "alcoves"))
    district = smoothstep(geology.broad_noise("retreat", root, 2)[lines.points] * F(0.45) + F(0.45))
    grown = np.sqrt(lines.trunks.cells / (lines.trunks.cells + HALF_GROWN))
    share = smoothstep((country.strata - LEAST_BEDDED) / (1 - LEAST_BEDDED))
    share *= country.retreat
    way = np.column_stack((sine(bearing), sine(bearing + F(0.25))))
    tiers, unused = benches(geology.column), np.zeros_like(ground)
    for tier, bench in enumerate(tiers, 1):
        foot, top = (country.relief * F(each) for each in bench)
        retreat = grown * district * (1 - luck * UNEVEN) * smoothstep((top - beds) / (top - foot))
        radius = (NARROWEST + (WIDEST - NARROWEST) * retreat) * (share * F(tier / len(tiers)))
        floor = foot + (top - foot) * FLOOR
        side = (country.relief * TOP - floor) / (country.wall * (cell * 2))
        side = side.clip(0.5, WIDEST_SIDE)
        chosen = (beds < floor) & (radius > 0) & (lines.trunks.cells >= FEWEST_CELLS)
        floors, alcove = np.repeat(floor[chosen, None], 2, axis=1), np.minimum(radius, ALCOVE)
        aside = snapped(way * (radius + ALCOVE_BITE - ALCOVE)[:, None])
        for offset, width in (0, radius), (aside, alcove), (-aside, alcove):
            centres = np.repeat((lines.places[:, 0] + offset)[chosen, None], 2, axis=1)
            forms = np.column_stack((width, side, 0 * side, 0 * side + 1))
            cut_valleys(centres, floors, forms[chosen], rock, resistance, ground, unused)
