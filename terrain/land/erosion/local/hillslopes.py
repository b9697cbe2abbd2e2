"""How one level's hillsides wear: gullies, creep on the crests, crags and ledges."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.stencils import ONE, ZERO, F, blur, ease, ripple, slope
from terrain.land.erosion.local.sweep import (
    CREEP,
    HILLSIDE,
    INCISION,
    SWEEP_REACH,
    TARGET,
    WATER,
    sweep,
)
from terrain.land.quadtree.window import Window

SLOPE_BLURS = 3
SLOPE_REACH = SLOPE_BLURS + 1
SETTLING_PULL, WEATHERING_PULL, WEATHERING_SWEEPS = 0.6, 0.85, 2
LEAST_DROP = 1e-4  # of a cell, which the guard keeps between a point and its receiver
HEAD_CELLS, HEAD_GROWTH = 6, 1.2  # drain to a gully's head; more at levels finer than a hillslope
HALF_BURIED = F(1.5)  # metres of sediment that hide half of the rock's forms
LEAST_HILLSIDE = F(0.008)  # the slope that gullies give even a plain
PATCHINESS = F(0.2)  # of the rock's strength, from one hillside to the next
SEED_BUMPS = F(0.2)  # of the slope; gullies grow from these
CUTTING, LEAST_CREEP, CREEPING = F(0.4), F(0.04), F(0.5)  # shares of the way, for each sweep
CRAGS, KNOLLS, TUSSOCKS = (
    F(0.2),
    F(0.08),
    F(0.014),
)  # roughness: bare, under soil, and on any ground
CRAG_SLOPE = F(0.72)  # of the talus slope, from which rock shows
GULLY_BED, BED_AREA = F(0.1), F(5000)  # of a cell's width, and the square metres that cut one
THICK_BEDS, THIN_BEDS = 0.17, 7  # of the relief, and in cells
THICK_CELLS = 6, 48  # the thick beds are sharpened at levels with this many cells to a bed's height
LEDGES = F(0.085)
TRAITS = "hillslope", "dissection", "rounding", "talus", "strata", "crags"


class Schedule(NamedTuple):
    settling: int  # sweeps that only draw the ground to its target, and let the water gather
    eroding: int
    pull: float  # back towards the target, during those

    @property
    def reach(self) -> int:
        return SWEEP_REACH * (self.settling + self.eroding + WEATHERING_SWEEPS)


class Hillsides(NamedTuple):
    """A window's ground before it wears."""

    heights: Floats  # with no pit
    target: Floats
    area: Floats
    sediment: Floats
    steep: Floats  # metres for each cell, blurred
    patches: Floats  # smooth noise
    water: Floats  # the level of the sea or lake
    free: Floats  # 0 where a river has settled the height


def steepness(heights: Floats) -> Floats:
    return blur(slope(np.maximum(heights, 0)), SLOPE_BLURS)


def worn(geology: Geology, window: Window, ground: Hillsides, schedule: Schedule) -> Floats:
    """The heights, drained areas and sediment, as one stack."""
    country, cell = Traits(geology, window), F(geology.cell(window.level))
    traits, grit = country.stacked(*TRAITS), geology.chance("grit").normal(window)
    bumps, fine = blur(grit, 1), geology.typical.hillslope / cell
    head = HEAD_CELLS + HEAD_GROWTH * fine * np.sqrt(fine)
    laws = np.empty((5, window.rows, window.columns), F)
    laws[WATER] = ground.water
    _set_laws(
        ground.target,
        *ground[3:],
        slope(ground.target),
        bumps,
        country.vigour,
        traits,
        cell,
        F(1 + 2 / head),
        laws,
    )
    steps = [(0.0, SETTLING_PULL)] * schedule.settling + [(1.0, schedule.pull)] * schedule.eroding
    heights, area = sweep(ground.heights, ground.area, laws, steps, head, cell * LEAST_DROP)

    thick = geology.typical.relief * F(THICK_BEDS)
    has_thick = 1 <= thick / cell <= THICK_CELLS[0] * 2
    beds: tuple[F, F] = (
        (thick, ONE) if has_thick else (cell * THIN_BEDS, F(0.6) * (thick / cell > 1))
    )
    _weather(heights, area, *ground[3:], bumps, grit, traits, cell, *beds, laws[TARGET])
    steps = [(0.0, WEATHERING_PULL)] * WEATHERING_SWEEPS
    heights, area = sweep(heights, area, laws, steps, head, cell * LEAST_DROP)
    return np.stack((heights, area, ground.sediment))


@kernel
def _set_laws(
    target: Floats, sediment: Floats, steep: Floats, patches: Floats, water: Floats, free: Floats,
    local: Floats, bumps: Floats, vigour: Floats, traits: Floats, cell: F, soil_gain: F,
    laws: Floats,
) -> None:  # fmt: skip
    for y in range(len(target)):
        own = traits[:, min(y, traits.shape[1] - 1)]
        for x in range(target.shape[1]):
            hillslopes, talus = cell / own[0, x], own[3, x] * cell
            coarse = hillslopes / (hillslopes + F(0.5))  # 0 at levels far finer than a hillslope
            exposed = HALF_BURIED / (HALF_BURIED + sediment[y, x])
            cutting = vigour[y, x] * exposed * free[y, x] * coarse
            # A flat top stays flat right to its rim.
            fall = steep[y, x] + min(local[y, x] * F(1.2) - steep[y, x], ZERO) * own[4, x]
            hillside = (
                (fall + cell * LEAST_HILLSIDE * cutting) * (ONE + own[1, x] * cutting) * soil_gain
            )
            share = hillside / (max(talus, fall) * F(1.15))
            share *= share
            hillside /= np.sqrt(np.sqrt(ONE + share * share * F(0.5)))
            strength = max(ONE + patches[y, x] * PATCHINESS * (coarse + F(0.15)), F(0.3))
            seed = bumps[y, x] * F(2.55) * SEED_BUMPS * fall * exposed * (coarse + F(0.1))
            dry = ease((target[y, x] - water[y, x]) / (fall + cell * F(0.01)) + F(0.5))
            loose = free[y, x] * (F(0.25) + F(0.75) * exposed)
            laws[TARGET, y, x], laws[HILLSIDE, y, x] = (
                target[y, x] + seed * free[y, x],
                hillside * strength,
            )
            laws[INCISION, y, x] = CUTTING * dry * loose * (F(0.25) + F(0.75) * coarse)
            laws[CREEP, y, x] = (
                LEAST_CREEP + own[2, x] * CREEPING / (ONE + hillslopes * hillslopes)
            ) * loose


@kernel
def _weather(
    heights: Floats, area: Floats, sediment: Floats, steep: Floats, patches: Floats, water: Floats,
    free: Floats, bumps: Floats, grit: Floats, traits: Floats, cell: F, thickness: F, bedding: F,
    target: Floats,
) -> None:  # fmt: skip
    tussock, is_fine = TUSSOCKS * np.sqrt(cell), ease(F(1.3) - cell / F(12))
    for y in range(len(target)):
        own = traits[:, min(y, traits.shape[1] - 1)]
        for x in range(target.shape[1]):
            height, hillslopes, grade = heights[y, x], cell / own[0, x], steep[y, x] / cell
            exposed = HALF_BURIED / (HALF_BURIED + sediment[y, x])
            drained = area[y, x] * cell * cell
            in_gully = ease(drained / BED_AREA - F(0.3)) * is_fine
            bare = (
                ease((grade / own[3, x] - CRAG_SLOPE + patches[y, x] * F(0.08)) * F(4)) * own[5, x]
            )
            soil = hillslopes / (hillslopes + F(0.5)) * (ONE - own[2, x] * F(0.6)) + F(0.1)
            bump = bumps[y, x] * F(2.55) + grit[y, x] * F(0.3)
            change = bump * ((bare * CRAGS + soil * KNOLLS) * steep[y, x] * exposed + tussock)
            # Beds of uneven thickness: ground is drawn away from each hard one, to leave a cliff.
            beds = height / thickness
            beds += ripple(beds * F(0.37)) * F(0.22) + ripple(beds * F(0.61) + F(0.3)) * F(0.1)
            ledge = (ripple(beds) + ripple(beds + beds) * F(0.35)) * thickness * LEDGES * bedding
            change += ledge * own[4, x] * ease(grade * F(5) - F(0.15)) * exposed
            change = change * (ONE - in_gully * F(0.7)) - in_gully * cell * GULLY_BED * min(
                grade * F(4), ONE
            )
            target[y, x] = height + change * free[y, x] * ease(
                (height - water[y, x]) / (steep[y, x] + tussock)
            )
