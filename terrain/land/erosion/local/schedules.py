"""How long, and how hard, each level of a landscape wears."""

from itertools import count, takewhile
from typing import NamedTuple

from terrain.land.countries import continental_share
from terrain.land.erosion.local.geology import Geology
from terrain.land.erosion.local.stencils import F
from terrain.land.erosion.local.sweep import SWEEP_REACH
from terrain.land.erosion.local.uplands import upland_fall

WEATHERING_SWEEPS, UNSCRATCH_REACH = 2, 2  # that follow every schedule; the second is points
LONGEST_ROLL = 6  # hillslopes; a wider cell adds little more to the depth of a plain's valleys
ROLLING_RISE = 4.5  # runs: about how far a level's valleys leave the crests above a plain
UPLAND_RISE = 1.1  # the same, in falls, of what a continent's uplands have besides


class Schedule(NamedTuple):
    settling: int  # sweeps that only draw the ground to its target, and let the water gather
    eroding: int
    pace: float  # of those
    pull: float  # back towards the target, during those
    head: float  # cells that drain to a gully's head
    seeding: float  # the bumps that gullies grow from, as a share of the fall across a cell
    rolling: float  # the share of the country's own that this level adds
    footing: float  # the same
    gathering: float  # and the same
    knobs: float = 1  # the share of the usual ones that it adds; finer levels would show lumps
    crest_pull: float = 0.95  # keeps crests at their height, so that valleys are cut down from them
    concavity: float = 0  # see `Rates`
    upslope: float = 2  # cells that drain to a hillside's point, whose easing is made up for
    fine_rock: float = 1  # times the usual gullying, in a belt of small valleys
    coarse_rock: float = 1  # and in one of large ones
    in_basins: float = 1  # the share of its rolling that a basin gets
    badlands: float = 0  # and more, where it has sunk and filled with soft beds
    on_slabs: float = 1  # the share of its wear that a slab gets
    warp: float = 2.05  # cells by which the level above is bent
    warp_blurs: int = 2  # a longer bend turns whole hillsides off the grid, and leaves no lumps
    contouring: float = 1  # how far that bend keeps to the contours; the rest of it makes spurs
    keenness: float = 0.2  # how much sharper than they were it draws the crests, if it is coarse

    @property
    def reach(self) -> int:
        return SWEEP_REACH * (self.settling + self.eroding + WEATHERING_SWEEPS) + UNSCRATCH_REACH

    def run(self, geology: Geology, level: int) -> F:
        """The metres across which a plain gets its country's least slope, for each cell."""
        cell, longest = geology.cell(level), float(geology.typical.hillslope) * LONGEST_ROLL
        return F(cell * longest / (cell + longest) * self.rolling)


FIRST_SCHEDULE = Schedule(
    settling=2, eroding=24, pace=2, pull=0.003, head=3.3, seeding=0.25,
    rolling=1.5, footing=0.48, gathering=0.25, knobs=0.2, crest_pull=3.5, concavity=0.85,
    upslope=12, fine_rock=0.27, coarse_rock=1.4, in_basins=0.22, badlands=0.38, on_slabs=0.7,
)  # fmt: skip
CALM_UPSLOPE = 2.5  # with the usual one, a continent's peaks would stand 11 km high
COARSE_SCHEDULE = Schedule(
    settling=1, eroding=8, pace=1.03, pull=0.03, head=7, seeding=1.11,
    rolling=1.5, footing=1, gathering=1,
)  # fmt: skip
# Gullies need time to capture one another and grow into valleys. That is cheap at the levels
# just below the first.
VALLEY_SCHEDULES = (
    COARSE_SCHEDULE._replace(
        eroding=18, pace=1.45, pull=0.014, head=8.1, seeding=0.32, rolling=0.49, footing=1.25,
        gathering=1.08, knobs=0.45, crest_pull=3, concavity=0.96, upslope=4.5, fine_rock=0.85,
        coarse_rock=1.45, in_basins=0.6, on_slabs=0.061, warp=1.9, warp_blurs=6, keenness=0.18,
        contouring=0.85, badlands=0.9,
    ),
    COARSE_SCHEDULE._replace(
        eroding=10, pull=0.061, head=8.6, seeding=0.43, rolling=1.15, gathering=0.46, knobs=0.98,
        crest_pull=2.8, concavity=0.45, fine_rock=1.02, coarse_rock=0.7, on_slabs=0.84, warp=2.3,
        warp_blurs=4, badlands=0.6,
    ),
)  # fmt: skip
VALLEY_CELLS = 75, 37  # metres; any coarser level of a larger square takes them too
# A slab is one hillside, which is narrower than its cells.
CONTINENT_SCHEDULE = VALLEY_SCHEDULES[0]._replace(on_slabs=1, contouring=0.35, badlands=0)
CONTINENT_CELL = 150  # metres; any coarser level takes that
# A level much finer than a hillslope has little to cut.
FINE_SCHEDULE = COARSE_SCHEDULE._replace(eroding=6, pace=1.25, pull=0.053, head=6, seeding=0.62)
FINE_HILLSLOPES = 0.5  # for each cell


def first_schedule(geology: Geology) -> Schedule:
    """It steepens a continent less, and the user's own land."""
    calm = 1 if geology.ground.is_steered else continental_share(geology.ground.extent)
    usual = FIRST_SCHEDULE.upslope
    return FIRST_SCHEDULE._replace(
        upslope=usual + (CALM_UPSLOPE - usual) * calm, badlands=FIRST_SCHEDULE.badlands * (1 - calm)
    )


def schedule_of(geology: Geology, level: int) -> Schedule:
    cell, is_ours = geology.cell(level), not geology.ground.is_steered
    if is_ours and cell > CONTINENT_CELL:  # the user's own land must keep its forms
        return CONTINENT_SCHEDULE
    for below, (schedule, finest) in enumerate(zip(VALLEY_SCHEDULES, VALLEY_CELLS, strict=True), 1):
        if level - geology.first == below or (is_ours and cell > finest):
            return schedule
    is_fine = cell < FINE_HILLSLOPES * geology.typical.hillslope
    return FINE_SCHEDULE if is_fine else COARSE_SCHEDULE


def growth(geology: Geology) -> float:
    """About the metres that the levels below the first add to a crest."""
    country, hillslope = geology.typical, geology.typical.hillslope
    levels = takewhile(lambda level: geology.cell(level) > hillslope, count(geology.first + 1))
    falls = sum(
        float(schedule_of(geology, level).run(geology, level) * country.rolling) * ROLLING_RISE
        + upland_fall(geology, level) * float(country.relief) * UPLAND_RISE
        for level in levels
    )
    return falls * float(1 - country.strata)
