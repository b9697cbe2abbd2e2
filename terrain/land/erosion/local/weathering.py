"""What a level's ground shows besides its gullies: crags, ledges, boulders and brooks' beds."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import ONE, ZERO, F, ease, ripple

TRAITS = "hillslope", "dissection", "rounding", "talus", "strata", "crags", "shattering", "footing"
HILLSLOPE, DISSECTION, ROUNDING, TALUS, STRATA, CRAGS, SHATTERING, FOOTING = range(8)
HALF_BURIED = F(1.5)  # metres of sediment that hide half of the rock's forms
BUMP_GAIN = F(2.55)  # restores the deviation of blurred noise
STONY_SOIL, SOFT_KNOBS = F(0.15), F(0.3)  # the bumps and knobs of a country with no crags
BARE_BUMPS, SOIL_BUMPS = F(0.044), F(0.028)  # of the fall across a cell
RUGGED, RUGGED_SOIL = F(4.4), F(5.2)  # times more, in a cell much wider than a hillslope
COULOIRS = F(4.4)  # the same, where bare rock gathers all the water around
NARROWEST_COULOIR = F(8)  # metres; much finer ones would comb the rock
KNOBS, KNOBBED_PLAIN = F(0.11), F(0.6)  # the same, where erosion is feeble; and the least slope
KNOB_RUN, LONGEST_RUN = F(0.65), F(200)  # of the relief, and metres; knobs grow no more past these
CAPPED_RUN = F(0.18)  # of the relief, in caprock, which deeper knobs and rills would break through
TUSSOCKS = F(0.03)  # metres, times the root of a cell's
LEVEL_TUFTS = F(0.25)  # the share of those on level ground, where silt settles between them
TUFTS_PER_SLOPE = F(12)  # and more on a slope
TURF = F(0.58)  # they are so much higher on deep soil
WRINKLES, WRINKLE_RISE = F(1.7), F(2.3)  # of a tussock; and cells of height between two
SLUMPS = F(0.25)  # of the fall across a cell: the scoops that slipped soil leaves
RILLS = F(5.5)  # that sheet wash cuts in stony ground, in tussocks
RUNNELS, STEEPEST_RUNNEL = F(3), F(0.5)  # of the fall across a cell, up to this slope
UNCOMBED = F(0.8)  # the share of those that a steep slope lacks, where they would run side by side
CAP_RILLS = F(0.26)  # of a cell: those on the level tops and benches of a plateau
CAP_KNOBS = F(0.15)  # the share of a plain's knobs that these have
CRAG_SLOPE = F(1.14)  # of the talus slope, from which rock shows
SOIL_REPOSE = F(0.55)  # which counts as that slope close up, in a country of steeper talus
FROST = F(0.87)  # how much more readily it shows at the relief's full height than at the sea
SCREE = F(1)  # rock is buried where about this share of a gully head's area drains
GULLY_BED, BED_AREA = F(0.2), F(4500)  # of a cell's width, and the square metres that cut one
RAGGED_BED = F(0.28)  # chance's part in its depth, which breaks it into steps and shallows
COARSEST_BED = F(16)  # metres; a wider cell cannot show one
LEDGES, CRAG_LEDGES = F(0.085), F(0.13)  # of a bed's thickness, and the share of that in any crag
BED_CELLS, LEVEL_LEDGES = F(6), F(0.4)  # a bed's thickness, and the share that level ones show
SCARPS_APART, STEEP_DIP = F(0.33), F(1.6)  # of the relief; and times the dip of thin beds
SCARP_SPAN = F(0.4)  # of the way between two, to each side of one
SCARP_LEVELS, DISTRICTS = F(80), F(1.6)  # cells to the relief that show one; and per relief of dip
SCARP_BOLDNESS = F(0.45)
PARING, HOLLOWS_FILL = F(4.8), F(0.3)  # of a crest's bulge, by frost; that share of a hollow's
OLD_CRESTS = F(1.6)  # for each unit of vigour; frost spares those of a feeble erosion
SMOOTH_BELTS = F(0.6)  # the share of its bumps that ground loses or gains from belt to belt
MOUNDS, MOUND_RARITY = F(0.25), F(2.9)  # that roots leave in soil: in metres, and in deviations
BOULDERS, BOULDER_RARITY = F(0.4), F(1.1)  # of a cell, and in deviations within a field of them
FIELD_RARITY = F(2.9)  # deviations, on level ground; single ones everywhere would look sprinkled


@inlined
def ledge(beds: F) -> F:
    """Beds of uneven thickness: ground is drawn away from each hard one, to leave a cliff."""
    beds += ripple(beds * F(0.37)) * F(0.22) + ripple(beds * F(0.61) + F(0.3)) * F(0.1)
    return (ripple(beds) + ripple(beds + beds) * F(0.35)) * LEDGES


@inlined
def _scarp(depth: F, apart: F) -> F:
    """A thick hard bed stands as a cliff between two benches. Each level steepens the same ones."""
    turns, span = depth / apart, apart * SCARP_SPAN
    across = min(max((turns - np.rint(turns)) * apart / span, -ONE), ONE)
    return F(across * (ONE - abs(across)) * (ONE - abs(across)) * span)


@kernel
def weather(
    heights: Floats, convexity: Floats, area: Floats, area_around: Floats, sediment: Floats,
    steep: Floats, patches: Floats, water: Floats, free: Floats, bumps: Floats, grit: Floats,
    spells: Floats, knobbiness: F, dip: Floats, vigour: Floats, traits: Floats, cell: F, head: F,
    relief: F, scarps: F, target: Floats,
) -> None:  # fmt: skip
    """Fill in the target. The beds lie `dip` metres off the level; `scarps` lets some be thick."""
    tussock, is_fine = TUSSOCKS * np.sqrt(cell), ease(F(1.3) * (ONE - cell / COARSEST_BED))
    thickness, boulder = cell * BED_CELLS, BOULDERS * cell * ease(F(1.5) - cell * F(0.25))
    to_grade, to_beds, to_gully = ONE / cell, ONE / thickness, cell * cell / BED_AREA
    run, capped_run = min(cell, relief * KNOB_RUN, LONGEST_RUN), min(cell, relief * CAPPED_RUN)
    slumps = SLUMPS * ease(cell * F(0.6)) * is_fine
    creeping, to_wrinkles = ease(F(1.6) - cell * F(0.4)), ONE / (cell * WRINKLE_RISE)
    mound = MOUNDS * ease(cell * F(1.2) - F(0.4)) * ease(F(1.8) - cell * F(0.4))
    runnels = RUNNELS * cell * ease(F(1.75) - cell * F(0.25))
    couloirs = COULOIRS * ease((cell + ONE) / NARROWEST_COULOIR)
    to_scree, to_frost = SCREE / head, FROST / relief
    to_district, scarps = DISTRICTS / relief, scarps * ease(cell / relief * SCARP_LEVELS - F(0.2))
    for y in range(len(target)):
        own = min(y, traits.shape[1] - 1)
        talus, crags, strata = traits[TALUS, own], traits[CRAGS, own], traits[STRATA, own]
        hillslope, tilt, vigours = traits[HILLSLOPE, own], dip[y], vigour[y]
        ground, drained, silt, falls = heights[y], area[y], sediment[y], steep[y]
        noise, level, loose, out = patches[y], water[y], free[y], target[y]
        soil = traits[ROUNDING, own]
        smooth, white, around = bumps[y], grit[y], area_around[y]
        shattering, convex, spell = traits[SHATTERING, own], convexity[y], spells[y]
        for x in range(len(out)):
            height, fall, patch = ground[x], falls[x], noise[x]
            grade, exposed = fall * to_grade, HALF_BURIED / (HALF_BURIED + silt[x])
            thin_soil = max(talus[x] - SOIL_REPOSE, ZERO) * is_fine * (ONE - strata[x])
            steepest, coarse = grade / (talus[x] - thin_soil), cell / (cell + hillslope[x])
            frost = min(max(height, ZERO) * to_frost, FROST) + ONE - FROST * F(0.47)
            bare = ease((steepest * frost - CRAG_SLOPE + patch * F(0.1)) * F(3.3)) * crags[x]
            bare *= ease(F(1.25) - drained[x] * to_scree)  # scree buries the hollows and the foot

            broken = ease(F(0.35) - spell[x] * F(0.4))  # as against ground that soil has smoothed
            stones = (crags[x] + STONY_SOIL) * ease(F(0.25) + broken * F(0.4) - patch * F(0.2))
            roughness = bare * BARE_BUMPS * (ONE + coarse * coarse * RUGGED)
            roughness += stones * SOIL_BUMPS * (ONE + coarse * coarse * RUGGED_SOIL)
            knobs = KNOBS * coarse * coarse * ease(F(1.11) - vigours[x] * F(0.58) + patch * F(0.23))
            knobs *= min(crags[x] + SOFT_KNOBS, ONE)
            washed = strata[x] * coarse * capped_run * ease(ONE - grade * F(4)) * (broken + F(0.4))
            bump = smooth[x] * BUMP_GAIN + white[x] * F(0.36)
            knob = (smooth[x] * BUMP_GAIN + white[x]) * F(0.75)
            knobbed = (run + (capped_run * broken * CAP_KNOBS - run) * strata[x]) * KNOBBED_PLAIN
            bedded = fall * (ONE - strata[x] * coarse)  # level beds keep a wall even
            change = (bump * roughness * bedded + knob * knobs * (bedded + knobbed)) * knobbiness
            change *= ONE + ripple(tilt[x] * to_district + F(0.27)) * SMOOTH_BELTS * coarse
            gathering = max((drained[x] - around[x]) / (drained[x] + around[x]), F(-0.08))
            fluted = couloirs * bare * fall * (ONE - coarse) * (ONE - strata[x] * F(0.7))
            change -= gathering * fluted
            change -= (gathering - bump * F(0.12)) * washed * CAP_RILLS
            edge = max(convex[x], ZERO) - min(convex[x], ZERO) * HOLLOWS_FILL
            jagged = ease(patch * F(0.28) + bump * F(0.27) + F(0.69))
            jagged *= ease(vigours[x] * OLD_CRESTS - F(0.72))
            change += edge * shattering[x] * PARING * frost * coarse * jagged
            bold = strata[x] * LEVEL_LEDGES * is_fine * ease(steepest * F(2) - F(0.7))
            bold *= ease(broken + patch * F(0.2) + F(0.25))
            rock = ledge((height + tilt[x]) * to_beds + patch * F(0.12) * (ONE - strata[x]))
            change += rock * thickness * min(bold + bare * CRAG_LEDGES * (ONE - coarse), ONE)
            outcrop = ease(ripple(tilt[x] * to_district) + F(0.45)) * crags[x] * (ONE - strata[x])
            outcrop *= ease(steepest * F(2) - F(0.4)) * scarps * ease(patch * F(0.25) + F(0.8))
            in_beds = height + tilt[x] * STEEP_DIP + patch * fall * F(0.35)
            change += _scarp(in_beds, relief * SCARPS_APART) * outcrop * SCARP_BOLDNESS
            field = patch * F(0.3) - spell[x] + min(steepest, ONE) * F(1.5) - FIELD_RARITY
            fallen = max(white[x] - BOULDER_RARITY, ZERO) * ease(field * F(3))
            change += fallen * boulder * crags[x] * crags[x]
            tufts = ease(patch * F(0.14) + F(0.2) + min(grade, F(0.25)) + broken * F(0.2))
            tufts *= min(LEVEL_TUFTS + grade * TUFTS_PER_SLOPE, ONE) * (ONE + soil[x] * TURF)
            # Creeping turf wrinkles along the contours, where a slope is not too steep to show it.
            wrinkled = ease(grade * F(6) - F(0.39)) * ease(F(3) - grade * F(4)) * soil[x] * creeping
            wrinkle = ripple(height * to_wrinkles + patch * F(0.14) + spell[x] * F(0.7))
            tufts *= (bump + (wrinkle * WRINKLES - bump * F(0.64)) * wrinkled) * tussock * F(0.8)
            tufts -= max(-patch - F(0.3), ZERO) * (broken + F(0.1)) * soil[x] * slumps * fall
            thrown = white[x] + patch * F(0.3) - spell[x] * F(0.43)
            tufts += max(thrown - MOUND_RARITY, ZERO) * mound * soil[x] * F(1.3)
            change = change * exposed + tufts - gathering * tussock * RILLS * crags[x]

            in_gully = ease(drained[x] * to_gully - F(0.1)) * is_fine
            bed = cell * GULLY_BED * min(grade * F(5), ONE) * (ONE + patch * soil[x] * RAGGED_BED)
            change -= in_gully * (change * F(0.7) + bed)
            runnel = runnels * min(grade, STEEPEST_RUNNEL) * ease(broken + F(0.15))
            runnel *= ONE - ease(grade * F(2.5) - F(0.5)) * UNCOMBED
            unledged = max(ONE - bold * F(3), ZERO)  # runnels across ledges would hatch a wall
            change -= gathering * runnel * unledged
            out[x] = height + change * loose[x] * ease((height - level[x]) / (fall + tussock))
