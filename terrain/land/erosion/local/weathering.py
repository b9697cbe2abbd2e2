"""What a level's ground shows besides its gullies: crags, ledges, slips and the beds of brooks."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import ONE, ZERO, F, ease, ripple

TRAITS = "hillslope", "dissection", "rounding", "talus", "strata", "crags"
HILLSLOPE, DISSECTION, ROUNDING, TALUS, STRATA, CRAGS = range(len(TRAITS))
HALF_BURIED = F(1.5)  # metres of sediment that hide half of the rock's forms
BUMP_GAIN = F(2.55)  # restores the deviation of blurred noise
BARE_BUMPS, SOIL_BUMPS = F(0.11), F(0.018)  # of the fall across a cell
TUSSOCKS = F(0.014)  # metres, times the root of a cell's
CRAG_SLOPE = F(0.95)  # of the talus slope, from which rock shows
FROST = F(0.9)  # how much more readily it shows at the relief's full height than at the sea
SCREE = F(1)  # rock is buried where about this share of a gully head's area drains
GULLY_BED, BED_AREA = F(0.16), F(4000)  # of a cell's width, and the square metres that cut one
COARSEST_BED = F(16)  # metres; a wider cell cannot show one
LEDGES, CRAG_LEDGES = F(0.085), F(0.45)  # of a bed's thickness, and the share of that in any crag
SLIP_DEPTH, SLIP_RARITY = F(0.35), F(1.9)  # of the fall across a cell, and in deviations


@inlined
def ledge(beds: F) -> F:
    """Beds of uneven thickness: ground is drawn away from each hard one, to leave a cliff."""
    beds += ripple(beds * F(0.37)) * F(0.22) + ripple(beds * F(0.61) + F(0.3)) * F(0.1)
    return (ripple(beds) + ripple(beds + beds) * F(0.35)) * LEDGES


@kernel
def weather(
    heights: Floats, area: Floats, sediment: Floats, steep: Floats, patches: Floats, water: Floats,
    free: Floats, bumps: Floats, grit: Floats, dip: Floats, bedding: Floats, traits: Floats,
    cell: F, thickness: F, head: F, relief: F, target: Floats,
) -> None:  # fmt: skip
    """Fill in the target. A bed is `thickness` metres thick, lies `dip` metres off the level, and
    shows as boldly as `bedding`."""
    tussock, is_fine = TUSSOCKS * np.sqrt(cell), ease(F(1.3) * (ONE - cell / COARSEST_BED))
    to_grade, to_beds, to_gully = ONE / cell, ONE / thickness, cell * cell / BED_AREA
    to_scree, to_frost = SCREE / head, FROST / relief
    for y in range(len(target)):
        own = min(y, traits.shape[1] - 1)
        talus, crags, tilt, bold = traits[TALUS, own], traits[CRAGS, own], dip[y], bedding[y]
        ground, drained, silt, falls = heights[y], area[y], sediment[y], steep[y]
        noise, level, loose, out = patches[y], water[y], free[y], target[y]
        smooth, white = bumps[y], grit[y]
        for x in range(len(out)):
            height, fall, patch = ground[x], falls[x], noise[x]
            grade, exposed = fall * to_grade, HALF_BURIED / (HALF_BURIED + silt[x])
            steepest = grade / talus[x]
            frost = min(max(height, ZERO) * to_frost, FROST) + ONE - FROST * F(0.35)
            bare = ease((steepest * frost - CRAG_SLOPE + patch * F(0.1)) * F(4)) * crags[x]
            bare *= ease(F(1.25) - drained[x] * to_scree)  # scree buries the hollows and the foot
            bump = smooth[x] * BUMP_GAIN + white[x] * F(0.4)
            roughness = bare * BARE_BUMPS + SOIL_BUMPS * ease(F(0.3) - patch * F(0.4))
            slip = ease((patch - SLIP_RARITY) * F(4)) * ease(steepest * F(3) - ONE)
            ledges = min(bold[x] * ease(grade * F(6) - F(0.5)) + bare * CRAG_LEDGES, ONE)
            rock = ledge((height + tilt[x]) * to_beds + patch * F(0.12) * (ONE - bold[x]))
            change = (bump * roughness - slip * SLIP_DEPTH) * fall + rock * thickness * ledges
            change = change * exposed + white[x] * tussock * ease(patch * F(0.2) + F(0.6))
            in_gully = ease(drained[x] * to_gully - F(0.1)) * is_fine
            change -= in_gully * (change * F(0.7) + cell * GULLY_BED * min(grade * F(5), ONE))
            out[x] = height + change * loose[x] * ease((height - level[x]) / (fall + tussock))
