"""How one level's hillsides wear: gullies where water gathers, and creep on the crests."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.erosion.local.schedules import WEATHERING_SWEEPS, Schedule
from terrain.land.erosion.local.stencils import ONE, ZERO, F, blur, ease, slope
from terrain.land.erosion.local.strata import Column, softness, spalled, stepped, unstepped
from terrain.land.erosion.local.sweep import (
    BASE,
    CREEP,
    HILLSIDE,
    INCISION,
    TARGET,
    Rates,
    sweep,
)
from terrain.land.erosion.local.uplands import least_falls
from terrain.land.erosion.local.weathering import (
    BED_AREA,
    BUMP_GAIN,
    CRAGS,
    DISSECTION,
    FOOTING,
    HALF_BURIED,
    HILLSLOPE,
    ROUNDING,
    SHATTERING,
    STRATA,
    TALUS,
    TRAITS,
    weather,
)
from terrain.land.quadtree.window import Window
from terrain.land.water.sediments import DEEP_GRAVEL

SLOPE_BLURS = 3
SLOPE_REACH = SLOPE_BLURS + 1
SETTLING_PULL, WEATHERING_PULL = 0.6, 0.85
LEAST_DROP = 1e-4  # of a cell, which the guard keeps between a point and its receiver
BEDDED_DROP = 2e-3  # the same, in unstepped ground; a bench would squeeze the other into a pit
HEAD_GROWTH = 0.97  # more cells drain to a gully's head at levels finer than a hillslope
HALF_CUT = F(0.35)  # hillslopes across a cell of the level that cuts half as much as a coarse one
GRAVEL_WEAR = F(0.46)  # of sediment, beside rock
FAN_WEAR = F(0.02)  # the same, of a fan
YOUNG_FAN, OLD_FAN = F(0.13), F(0.41)  # and more, at the levels that show its furrows
FURROWS, FURROWED_SLOPE = F(3.2), F(0.07)  # the hillslopes across a cell too wide to show them
AWASH = F(5e-4)  # of a cell; a level sea bed deeper than this is not worn, lest it shoal
CAPROCK = F(1.12)  # how far level beds of hard rock hold up the coarse levels' slopes
# Even flutes would bead a cliff, so chance decides where it yields: by stretches, and in spots.
JOINTED_WALLS, JOINTS = F(0.4), F(0.53)
BEDDED_CONCAVITY = 0.95  # the least in level beds, whose talus would else have no ribs
PAST_TALUS = F(0.92)  # a hillside steepens no further than about this many times its talus slope
USUAL_EASING, MOST_EASING = F(0.96), F(0.4)  # the share of its slope that a hillside keeps
EASING_AT_TALUS = F(0.24)  # more of it, lest its foot become a cliff
PATCHINESS = F(0.1)  # of the rock's strength, from one hillside to the next
CUTTING, LEAST_CREEP, CREEPING = F(0.25), F(0.034), F(0.44)  # shares of the way, for each sweep
FINE_CUTTING = F(0.33)  # the share of that left at the finest levels
CREEP_REACH = F(3.8)  # hillslopes; a level with cells this wide shows half of the creep
FEEBLEST_PACE = F(0.75)  # the share of the cutting that is left where erosion has no vigour
UNSCRATCH = F(0.5)  # the share of the finest ripples that is removed
SCRATCHES, EDGES = F(0.72), F(0.35)  # the same at coarse levels, of hollow and of convex ones
CLIFF_TEETH = F(0.91)  # and of level beds; with less the grid shows, and more would blur the cliffs
SPELLS, SPELL_LEVELS = F(0.25), 3  # each level gullies some hillsides more, and spares others
SEEDED_PLAIN = F(0.5)  # of the slope that gullies give a plain; its bumps go by that share
FINE_SEEDING = F(0.12)  # the share of the bumps left at the finest levels
OLD_CREEP = F(0.08)  # more, at coarse levels, which rounds the crests where erosion is feeble
DIP = F(0.37)  # of the beds: a deviation, in reliefs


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


def worn(
    geology: Geology, window: Window, ground: Hillsides, schedule: Schedule, is_stepped: bool
) -> tuple[Floats, Floats, Floats]:
    """The heights, drained areas and sediment. It uses up the ground's own.

    Gullies notch a cliff and keep it sheer if they are cut in the unstepped ground. It weathers
    with its steps back, which takes the grid's teeth off them.
    """
    beds = geology.column, geology.typical.relief, geology.typical.strata
    plain = _unstepped(ground, *beds) if is_stepped else ground
    heights, target, area, sediment, steep, patches, water, base, free = plain
    country, cell = Traits(geology, window), F(geology.cell(window.level))
    traits, grit = country.stacked(*TRAITS), geology.chance("grit").normal(window)
    bumps, spells = blur(grit, 1), geology.broad_noise("gullying", window, SPELL_LEVELS)
    surroundings, head = (sediment, steep, patches, water, free), _head(geology, cell, schedule)
    laws = np.empty((5, window.rows, window.columns), F)
    laws[BASE] = base
    in_basins = schedule.in_basins + schedule.badlands * geology.typical.sinking
    belts = F(schedule.fine_rock - 1), F(schedule.coarse_rock - 1), F(in_basins - 1)
    texture = country.texture if any(belts) else spells  # any plane will do, if it counts for 0
    basins = country.basins if belts[2] else spells
    soft = spells  # nor does this count, with no beds
    if bedded := max(each.relief * each.strata for each in geology.countries):
        soft = softness(ground.target, geology.column, country.relief, float(cell / bedded))
    _set_laws(
        target, *surroundings, slope(target), bumps, country.vigour, spells, texture, basins, soft,
        belts, blur(np.sqrt(head / (head + area)), SLOPE_REACH), traits, cell,
        F(1 + schedule.upslope / head), F(schedule.seeding), F(schedule.footing),
        least_falls(geology, country, target, window.level, schedule.run(geology, window.level)),
        laws,
    )  # fmt: skip
    concavity = max(schedule.concavity, BEDDED_CONCAVITY * is_stepped)
    vastness = geology.vastness(window.level)
    eroding = Rates(schedule.pace, schedule.pull, schedule.crest_pull * float(vastness), concavity)
    steps = [Rates(pull=SETTLING_PULL)] * schedule.settling + [eroding] * schedule.eroding
    sweep(heights, area, laws, steps, head, cell * (BEDDED_DROP if is_stepped else LEAST_DROP))
    faces = heights
    if is_stepped:
        if window.level > geology.first:
            faces = spalled(heights, soft, spells, area / head, free, float(cell / bedded))
        heights, faces, laws[BASE] = stepped(heights, *beds), stepped(faces, *beds), ground.base
        surroundings = sediment, ground.steep, patches, ground.water, free

    traits[SHATTERING] /= vastness
    weather(
        *_unscratched(faces, free, geology.coarseness(window.level), is_stepped),
        *_gullies(area, max(2 * BED_AREA / (cell * cell), 2 * head)),
        *surroundings, bumps, grit, spells, F(schedule.knobs),
        country.dip * (country.relief * DIP * (1 - country.strata)), country.vigour, traits, cell,
        head, geology.typical.relief, F(not geology.ground.is_steered), laws[TARGET],
    )  # fmt: skip
    steps = [Rates(pull=WEATHERING_PULL)] * WEATHERING_SWEEPS
    sweep(heights, area, laws, steps, head, cell * LEAST_DROP)
    return heights, area, sediment


def _unstepped(ground: Hillsides, column: Column, relief: Floats, strata: Floats) -> Hillsides:
    heights, target, water, base = (
        unstepped(each, column, relief, strata)
        for each in (ground.heights, ground.target, ground.water, ground.base)
    )
    steep = steepness(target)
    return ground._replace(heights=heights, target=target, steep=steep, water=water, base=base)


def _head(geology: Geology, cell: F, schedule: Schedule) -> F:
    """The cells that drain to a gully's head."""
    fine = geology.typical.hillslope / cell
    gathering = 1 + (geology.typical.gathering - 1) * schedule.gathering / (1 + fine * fine)
    return F(schedule.head * gathering + HEAD_GROWTH * fine * np.sqrt(fine))


def _unscratched(
    heights: Floats, free: Floats, coarse: F, is_stepped: bool
) -> tuple[Floats, Floats]:
    """A gully one point wide would show as a scratch. Second comes how convex the ground is."""
    ripples = heights - blur(heights, 1)
    swells = blur(ripples, 1)
    scratch, edge = (UNSCRATCH + (each - UNSCRATCH) * coarse for each in (SCRATCHES, EDGES))
    if is_stepped:
        scratch = edge = CLIFF_TEETH
    planes = (each.ravel() for each in (heights, ripples, swells, free))
    smooth = _unrippled(scratch, edge, *planes)
    return smooth.reshape(heights.shape), swells


@kernel
def _unrippled(
    scratch: F, edge: F, heights: Floats, ripples: Floats, swells: Floats, free: Floats
) -> Floats:
    smooth = np.empty_like(heights)
    for i in range(len(heights)):
        ripple = ripples[i] - swells[i]
        smooth[i] = heights[i] - (min(ripple, ZERO) * (scratch - edge) + ripple * edge) * free[i]
    return smooth


def _gullies(area: Floats, most: F) -> tuple[Floats, Floats]:
    """The area that drains through each point, and through those around it."""
    own = blur(np.minimum(area, most), 1)
    return own, blur(own, 1)


@kernel
def _set_laws(
    target: Floats, sediment: Floats, steep: Floats, patches: Floats, water: Floats, free: Floats,
    local: Floats, bumps: Floats, vigour: Floats, spells: Floats, texture: Floats, basins: Floats,
    soft: Floats, belts: tuple[F, F, F], easing: Floats, traits: Floats, cell: F, soil_gain: F,
    seeding: F, footing: F, least_fall: Floats, laws: Floats,
) -> None:  # fmt: skip
    """`easing` is how far the water that gathers round each point would flatten it. Making up for
    that keeps a hillside steep to its foot, so that its gullies do not fade before they join.

    `belts` are the shares of gullies that this level adds in fine and in coarse rock, and of
    rolling in a basin. Where there are level beds, gullies cut only as far as those are `soft`.
    """
    for y in range(len(target)):
        own = min(y, traits.shape[1] - 1)
        hillslope, dissection = traits[HILLSLOPE, own], traits[DISSECTION, own]
        rounding, talus, strata = traits[ROUNDING, own], traits[TALUS, own], traits[STRATA, own]
        crags, leasts = traits[CRAGS, own], least_fall[y]
        spell, rock, softs, basin = spells[y], texture[y], soft[y], basins[y]
        ground, silt, falls, noise, level = target[y], sediment[y], steep[y], patches[y], water[y]
        frees, own_falls, smooth, vigours = free[y], local[y], bumps[y], vigour[y]
        targets, hillsides = laws[TARGET, y], laws[HILLSIDE, y]
        easings, footings = easing[y], traits[FOOTING, own]
        incisions, creeps = laws[INCISION, y], laws[CREEP, y]
        for x in range(len(ground)):
            # Near 0 far below a hillslope's size. That is greater where erosion is feeble, but
            # even there an edge stays crisp.
            bite = cell * vigours[x] * (vigours[x] + F(0.2))
            coarse = bite / (bite + hillslope[x] * HALF_CUT)
            crisp = cell / (cell + hillslope[x] * HALF_CUT)
            jointed = ease(F(0.6) + spell[x] * JOINTED_WALLS + noise[x] * JOINTS) * F(2) - ONE
            yielding = softs[x] * (ONE + (ONE - softs[x]) * jointed)
            uncapped = ONE - strata[x] * min(crisp * CAPROCK, ONE) * (ONE - yielding)
            exposed = GRAVEL_WEAR + (ONE - GRAVEL_WEAR) * HALF_BURIED / (HALF_BURIED + silt[x])
            # A fan keeps its form, but one that is old and steep is furrowed by small gullies.
            old = ease(vigours[x] * F(2) - F(1.5)) * ease(falls[x] / (cell * FURROWED_SLOPE))
            furrows = (YOUNG_FAN + old * OLD_FAN) * ease(ONE - cell / (hillslope[x] * FURROWS))
            loose = exposed + (furrows + FAN_WEAR - exposed) * ease(silt[x] / DEEP_GRAVEL)
            loose *= frees[x]
            gullying = ONE + (ease(spell[x] * F(0.4) + F(0.5)) * F(2) - ONE) * SPELLS
            gullying *= ONE + max(rock[x], ZERO) * belts[0] + max(-rock[x], ZERO) * belts[1]
            cutting = dissection[x] * vigours[x] * loose * coarse * gullying
            # A flat top stays flat right to its rim.
            fall = falls[x] + min(own_falls[x] * F(1.2) - falls[x], ZERO) * strata[x]
            # A plain is gullied everywhere, but deep valleys are only where erosion has vigour.
            least = leasts[x] * (ONE + (vigours[x] - ONE) * crisp * crisp)
            least *= ONE + basin[x] * belts[2]
            least *= (loose * exposed * exposed) * (crisp * gullying * uncapped)
            hillside = np.sqrt(fall * fall + least * least) * soil_gain
            hillside *= ONE + cutting
            share = hillside / (max(talus[x] * cell, fall) * PAST_TALUS)
            share *= share
            hillside /= np.sqrt(np.sqrt(ONE + share * share * F(0.66)))
            firm = footing * footings[x] * ease(crisp * F(2) - F(0.55))
            lowest = MOST_EASING + min(hillside / (talus[x] * cell), ONE) * EASING_AT_TALUS
            hillside *= ONE + (USUAL_EASING / max(easings[x], lowest) - ONE) * firm
            dry = ease((ground[x] - level[x]) / (fall + cell * AWASH) + F(0.5))
            seed = smooth[x] * BUMP_GAIN * seeding * crisp
            seeded = fall * coarse + least * SEEDED_PLAIN * dry * dry
            seed *= seeded * (crisp * crisp + FINE_SEEDING)
            targets[x] = ground[x] + seed * loose * uncapped
            hillsides[x] = hillside * max(ONE + noise[x] * PATCHINESS * coarse, F(0.3))
            pace = (FINE_CUTTING + (ONE - FINE_CUTTING) * crisp) * uncapped
            pace *= min(FEEBLEST_PACE + (ONE - FEEBLEST_PACE) * vigours[x], ONE)
            incisions[x] = CUTTING * pace * dry * loose * min(gullying, ONE)
            span = cell / (hillslope[x] * CREEP_REACH)
            creep = rounding[x] * CREEPING / (ONE + (span * span) * (span * span))
            creep += OLD_CREEP * crisp * ease(F(1.9) - vigours[x] * F(1.7)) * (ONE - strata[x])
            soiled = ONE - crags[x] * (ONE - crisp) * F(0.8)  # bare rock does not creep
            creeps[x] = (LEAST_CREEP * soiled + creep) * loose * uncapped
