"""How one level's hillsides wear: gullies where water gathers, and creep on the crests."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.stencils import ONE, ZERO, F, blur, ease, slope
from terrain.land.erosion.local.sweep import (
    BASE,
    CREEP,
    HILLSIDE,
    INCISION,
    SWEEP_REACH,
    TARGET,
    sweep,
)
from terrain.land.erosion.local.weathering import (
    BED_AREA,
    BUMP_GAIN,
    DISSECTION,
    HALF_BURIED,
    HILLSLOPE,
    ROUNDING,
    STRATA,
    TALUS,
    TRAITS,
    weather,
)
from terrain.land.quadtree.window import Window

SLOPE_BLURS = 3
SLOPE_REACH = SLOPE_BLURS + 1
SETTLING_PULL, WEATHERING_PULL, WEATHERING_SWEEPS = 0.6, 0.85, 2
LEAST_DROP = 1e-4  # of a cell, which the guard keeps between a point and its receiver
HEAD_CELLS, HEAD_GROWTH = 6, 1.2  # drain to a gully's head; more at levels finer than a hillslope
HALF_CUT = F(0.5)  # hillslopes across a cell of the level that cuts half as much as a coarse one
GRAVEL_WEAR = F(0.3)  # of sediment, beside rock
LEAST_HILLSIDE = F(0.03)  # the slope that gullies give even a plain
CAPROCK = F(1)  # how far level beds of hard rock hold up the coarse levels' slopes
PAST_TALUS = F(1.15)  # a hillside steepens no further than about this many times its talus slope
PATCHINESS = F(0.15)  # of the rock's strength, from one hillside to the next
SEED_BUMPS = F(0.16)  # of the slope; gullies grow from these
CUTTING, LEAST_CREEP, CREEPING = F(0.4), F(0.04), F(0.5)  # shares of the way, for each sweep
FINE_CUTTING = F(0.25)  # the share of that left at the finest levels
CREEP_REACH = F(1.9)  # hillslopes; a level with cells this wide shows half of the creep
RIM_BLURS, RIM_SHARPNESS, RIM_HEIGHT = 2, F(2.2), F(0.66)  # the last is of the relief
THICK_BEDS, THIN_BEDS = F(0.21), F(6)  # of the relief, and in cells
THICK_CELLS = 2, 20  # the thick beds are sharpened at levels where they are this many cells high
SCARP_VIGOUR, SCARPS, DIP = F(1), F(0.9), F(0.2)  # the last is a deviation, in reliefs
THIN_BEDDING = F(0.5)


class Schedule(NamedTuple):
    settling: int  # sweeps that only draw the ground to its target, and let the water gather
    eroding: int
    pull: float  # back towards the target, during those

    @property
    def reach(self) -> int:
        return SWEEP_REACH * (self.settling + self.eroding + WEATHERING_SWEEPS) + RIM_BLURS


class Hillsides(NamedTuple):
    """A window's ground before it wears."""

    heights: Floats  # with no pit
    target: Floats
    area: Floats
    sediment: Floats
    steep: Floats  # metres for each cell, blurred
    patches: Floats  # smooth noise
    water: Floats  # the level of the sea or lake
    base: Floats  # nothing is worn below this: the sea, or the bank of a river nearby
    free: Floats  # 0 where a river has settled the height


def steepness(heights: Floats) -> Floats:
    return blur(slope(np.maximum(heights, 0)), SLOPE_BLURS)


def worn(geology: Geology, window: Window, ground: Hillsides, schedule: Schedule) -> Floats:
    """The heights, drained areas and sediment, as one stack."""
    heights, target, area, sediment, steep, patches, water, base, free = ground
    country, cell = Traits(geology, window), F(geology.cell(window.level))
    traits, grit = country.stacked(*TRAITS), geology.chance("grit").normal(window)
    bumps, fine = blur(grit, 1), geology.typical.hillslope / cell
    head = F(HEAD_CELLS + HEAD_GROWTH * fine * np.sqrt(fine))
    laws = np.empty((5, window.rows, window.columns), F)
    laws[BASE] = base
    _set_laws(
        target, sediment, steep, patches, water, free, slope(target), bumps, country.vigour,
        traits, cell, F(1 + 2 / head), laws,
    )  # fmt: skip
    steps = [(0.0, SETTLING_PULL)] * schedule.settling + [(1.0, schedule.pull)] * schedule.eroding
    heights, area = sweep(heights, area, laws, steps, head, cell * LEAST_DROP)

    thick = geology.typical.relief * F(THICK_BEDS)
    if THICK_CELLS[0] <= thick / cell <= THICK_CELLS[1]:
        bed, bedding = thick, ONE
    else:
        bed, bedding = cell * THIN_BEDS, THIN_BEDDING * (thick / cell > THICK_CELLS[1])
    surroundings = sediment, steep, patches, water, free
    gullied = blur(np.minimum(area, max(2 * BED_AREA / (cell * cell), 2 * head)), 1)
    # Where erosion is feeble the rock is massive, and its tilted beds stand out as scarps.
    massive = smoothstep((SCARP_VIGOUR - country.vigour) * 2) * country.crags
    bedded = np.maximum(country.strata, np.minimum(massive * SCARPS, 1)) * bedding
    dip = country.dip * (country.relief * DIP * (1 - country.strata))
    weather(
        heights, gullied, *surroundings, bumps, grit, dip, bedded, traits,
        cell, bed, head, geology.typical.relief, laws[TARGET],
    )  # fmt: skip
    if any(each.strata > 0.5 for each in geology.countries):
        is_top = smoothstep((heights / country.relief - RIM_HEIGHT) * 8)
        laws[TARGET] += _rims(heights) * (is_top * country.strata * free)
    steps = [(0.0, WEATHERING_PULL)] * WEATHERING_SWEEPS
    heights, area = sweep(heights, area, laws, steps, head, cell * LEAST_DROP)
    return np.stack((heights, area, sediment))


def _rims(heights: Floats) -> Floats:
    """What turns a rounded shoulder into a rim above a cliff. It never raises a lip."""
    tops = np.maximum(np.maximum(np.roll(heights, 1, 0), np.roll(heights, -1, 0)), heights)
    tops = np.maximum(np.maximum(np.roll(tops, 1, 1), np.roll(tops, -1, 1)), tops)
    bulge = (heights - blur(heights, RIM_BLURS)) * RIM_SHARPNESS
    raised: Floats = np.minimum(np.maximum(bulge, bulge * F(0.3)), (tops - heights) * F(0.7))
    return raised


@kernel
def _set_laws(
    target: Floats, sediment: Floats, steep: Floats, patches: Floats, water: Floats, free: Floats,
    local: Floats, bumps: Floats, vigour: Floats, traits: Floats, cell: F, soil_gain: F,
    laws: Floats,
) -> None:  # fmt: skip
    for y in range(len(target)):
        own = min(y, traits.shape[1] - 1)
        hillslope, dissection = traits[HILLSLOPE, own], traits[DISSECTION, own]
        rounding, talus, strata = traits[ROUNDING, own], traits[TALUS, own], traits[STRATA, own]
        ground, silt, falls, noise, level = target[y], sediment[y], steep[y], patches[y], water[y]
        frees, own_falls, smooth, vigours = free[y], local[y], bumps[y], vigour[y]
        targets, hillsides = laws[TARGET, y], laws[HILLSIDE, y]
        incisions, creeps = laws[INCISION, y], laws[CREEP, y]
        for x in range(len(ground)):
            # Near 0 far below a hillslope's size, which is greater where erosion is feeble.
            coarse = cell * vigours[x] / (cell * vigours[x] + hillslope[x] * HALF_CUT)
            exposed = GRAVEL_WEAR + (ONE - GRAVEL_WEAR) * HALF_BURIED / (HALF_BURIED + silt[x])
            loose = frees[x] * exposed
            cutting = vigours[x] * loose * coarse
            # A flat top stays flat right to its rim.
            fall = falls[x] + min(own_falls[x] * F(1.2) - falls[x], ZERO) * strata[x]
            hillside = (fall + cell * LEAST_HILLSIDE * cutting * exposed * exposed) * soil_gain
            hillside *= ONE + dissection[x] * cutting
            share = hillside / (max(talus[x] * cell, fall) * PAST_TALUS)
            share *= share
            hillside /= np.sqrt(np.sqrt(ONE + share * share * F(0.5)))
            dry = ease((ground[x] - level[x]) / (fall + cell * F(0.01)) + F(0.5))
            targets[x] = ground[x] + smooth[x] * BUMP_GAIN * SEED_BUMPS * fall * loose * coarse
            hillsides[x] = hillside * max(ONE + noise[x] * PATCHINESS * coarse, F(0.3))
            crisp = cell / (cell + hillslope[x] * HALF_CUT)  # feeble erosion still keeps an edge
            pace = (FINE_CUTTING + (ONE - FINE_CUTTING) * crisp) * (
                ONE - strata[x] * crisp * CAPROCK
            )
            incisions[x] = CUTTING * pace * dry * loose
            span = cell / (hillslope[x] * CREEP_REACH)
            creep = rounding[x] * CREEPING / (ONE + span * span)
            creeps[x] = (LEAST_CREEP + creep) * loose
