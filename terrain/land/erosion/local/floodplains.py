"""Fits a level's ground to the water: floodplains, terraces, channels and lake beds.

Distances are in cells, and heights in metres.
"""

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.network import BANK_HEIGHT
from terrain.land.erosion.local.stamps import BANK, DEPTH, FLOOR, LAKE, LEVEL, SURFACE, WEIGHT
from terrain.land.erosion.local.stencils import ONE, UNREACHED, ZERO, F, ease, ripple
from terrain.land.water.reaches import CHANNEL_CELL

REACH = F(4)  # beyond a floor's edge, that its river shapes
TINY = F(1e-6)
SHORE_HEIGHT = F(0.01)
SCOUR = F(2.5)  # a lake's bed is lowered by this many times its depth
SILTED = F(2.1)  # channel depths; a lake twice as deep has no channel in its bed

PLAIN_SLOPE = F(0.003)  # towards the channel
SHAPING_LEVELS, INNER_FLOOR = 2, F(0.6)  # finer levels leave this outer share of a floor alone
RAGGED_FLOOR, COVES = F(0.45), F(0.15)  # chance's part in a floor's edge: cells, and of its width
PINCHING, SPITS = F(1.3), F(0.9)  # the most that bays move a terrace's edge and a bank, in widths
BLUFFS = F(1.5)  # half widths of a river, by which it has lately cut into its valley's side
NOTCH = F(0.75)  # cells; between steep walls, a sharper V would show the grid as a dotted line
PARING = F(0.3)  # of a cell: the most that a finer level takes off a floor, away from the channel
FOOT = F(1)  # trimmed off the slope at a floor's edge
FAN_SLOPE, FAN_SOURCE = F(0.07), F(0.2)  # of a fan on a floor, and of the sides that build one
FANNED = F(0.41)  # about the share of such a floor's edge that has them
SILT = F(4.2)  # on a floodplain, for each metre of channel
HIGHEST_DYKE, DYKE_DEPTHS = F(0.25), F(2.8)  # of a cell, and of the channel
DYKE_FADING = F(0.4)  # for each cell from the bank; a wider fill would be combed by the old links
BESIDE_RIVER = F(0.06)  # the least slope down to a floodplain
RAVINE = F(0.64)  # the same, of the land's slope; with less, gullies run beside a steep stream
UNDERCUT = F(0.3)  # more, at a level too coarse to show the stream

FREEING, COARSE_FREEING = F(0.49), F(0.44)  # to erode, for each cell from a bank; and more

RISER = F(1.8)  # a terrace's height, in channel depths
TERRACED_WIDTH = F(6)  # half widths of a river; a much narrower floor has no room for one
RISER_SLOPE = F(0.45)  # about where finer levels stop steepening its edge
LOW_FLOOR, WIDEST_LOW = F(0.3), F(1.3)  # of a floor lies below its terrace; and in cells
NARROWEST_LOW = F(0.7)  # cells; so no terrace stands in the channel
SCARS, WIDEST_SCAR = F(0.8), F(2.2)  # chance's part in it: of a floor, and in cells

RESOLVING = F(0.69)  # of its half width; with cells this wide, a channel has all its water's depth
BANK_RUN = F(4.4)  # a bank is at least this many times as wide as the channel is deep
RAGGED_BANK, BANK_INSET, SLUMPS = F(0.3), F(1), F(0.6)  # the last two are of a wide river's
BARS, BAR_DEPTH = F(3), F(0.75)  # of gravel: in half widths, and of the bank's height
BAR_WAVES = F(0.6)  # bars for each deviation of a floor's age
SWALE_WAVES, SWALE_DEPTH = F(0.11), F(0.45)  # for each half width, and of the bank's height


@inlined
def _bounded(value: F, limit: F) -> F:
    return value * limit / (limit + abs(value) + TINY)


@inlined
def channel_cut(depth: F, freeboard: F, half: F, cell: F) -> F:
    """How far below its floodplain a level with these cells lays the middle of a channel."""
    resolved = min(half * RESOLVING, ONE)
    return (depth * resolved * resolved + freeboard) * min(ONE, CHANNEL_CELL / cell)


@inlined
def _terraced(above: F, riser: F, patch: F, floor: F, cell: F) -> F:
    """A height above the floodplain, drawn to that or to the terrace, whichever is nearer."""
    steps = min(max(above / riser, ZERO), F(2))
    tread = max(steps - ONE, ZERO)
    sharp = ease((steps + patch * F(0.06)) * F(1.7) - F(0.35)) + tread * tread * (F(2) - tread)
    share = ease(ONE - floor * F(0.5)) * ease(cell / riser * RISER_SLOPE - F(0.1))
    return above + (sharp - steps) * riser * share


@inlined
def _across(bank: F, half: F, run: F, age: F, patch: F, ragged: F, slumps: F) -> F:
    """The way up the bank, from -0.5 to 0.5. A level too coarse to show the bank of a wide river
    stops short of it, or it would leave steps there."""
    wide = ease(half - F(0.8))
    run *= ONE + ripple(age * BAR_WAVES) * wide * F(0.4)
    coarse = ease(F(1.5) - run * F(0.25))
    inset = wide * (coarse * BANK_INSET + (ONE - coarse) * patch * slumps)
    return (bank + inset + patch * ragged) / max(F(1.9), run)


@inlined
def _shoal(bank: F, half: F, age: F, patch: F) -> F:
    """How far a gravel bar, or a swale that the channel has left, lies below the bank's top."""
    bar = max(ripple(age * BAR_WAVES), ZERO) * half * BARS
    gravel = ease((bar - bank + patch * RAGGED_BANK) / max(ONE, half * F(0.4))) * BAR_DEPTH
    turns = age * BAR_WAVES + bank / half * SWALE_WAVES + patch * F(0.015)
    swale = ease(ripple(turns) * F(0.8) + ripple(turns * F(1.7) + age) * F(0.5) - F(0.1))
    return max(gravel, swale * ease(half * F(2)) * ease(F(0.5) - age * F(0.6)) * SWALE_DEPTH)


@kernel
def fit(
    planes: Floats, steep: Floats, patches: Floats, ages: Floats, bays: Floats, talus: Floats,
    cell: F, terrace: F, unit_depth: F, depth_below: int,
    target: Floats, sediment: Floats, water: Floats, base: Floats, free: Floats,
) -> None:  # fmt: skip
    """Change the target and the sediment. Fill in the level of standing `water`, the `base` that
    no point may be worn below, and how `free` each is to erode.

    `ages` is noise that all levels share: where it is high a terrace is left, and where it is low
    the river has been lately. This level is `depth_below` the streams' own. Only the first few
    hollow out lakes and whole floors; after that, their edges are wherever the ground meets them.
    A channel two metres wide is `unit_depth` deep.
    """
    shown, scour = min(ONE, CHANNEL_CELL / cell), SCOUR if depth_below == 1 else ZERO
    ragged_bank = RAGGED_BANK * ease(cell / CHANNEL_CELL * F(2) - F(0.5))
    slumps = SLUMPS * ease(cell / CHANNEL_CELL * F(4) - F(0.4))
    to_half_width = ONE / (unit_depth * unit_depth * cell)
    freeing = FREEING + (ONE - shown) * COARSE_FREEING
    ravine = RAVINE + (ONE - shown) * UNDERCUT
    shaping, to_cells = ONE if depth_below <= SHAPING_LEVELS else ZERO, ONE / cell
    fans, to_fans = FAN_SLOPE * cell * shaping, ONE / (cell * FAN_SOURCE)
    paring = UNREACHED if depth_below <= SHAPING_LEVELS else PARING
    for row in range(len(target)):
        weights, levels, depths = planes[WEIGHT, row], planes[LEVEL, row], planes[DEPTH, row]
        banks, floors, lakes = planes[BANK, row], planes[FLOOR, row], planes[LAKE, row]
        heights, silt, waters, frees = target[row], sediment[row], water[row], free[row]
        bases, surfaces, falls = base[row], planes[SURFACE, row], steep[row]
        strays = bays[row]
        noise, age, wall = patches[row], ages[row], talus[0, min(row, talus.shape[1] - 1)]
        for i in range(len(heights)):
            inverse = ONE / (weights[i] + F(1e-30))
            level, depth = levels[i] * inverse, depths[i] * inverse
            bank, floor, lake, patch = min(banks[i], F(1e5)), floors[i], lakes[i], noise[i]
            # A stream that is still above the lake keeps its ground, which juts out as a delta.
            surface, is_lake = surfaces[i], lake > 0
            lake *= ease(ONE - (level - surface) / (lake * F(0.3) + depth + TINY))
            aside, height = max(bank, ZERO) * cell, heights[i]
            freeboard = min(depth * BANK_HEIGHT, level)
            plain = level + freeboard + aside * PLAIN_SLOPE - lake
            hollowed = max(height - lake * scour * (ONE + patch * F(0.3)), surface - lake)
            height = hollowed if is_lake else height

            width = min(max(bank - floor, ZERO), F(1e4))  # of the floor, from the bank
            half = depth * depth * to_half_width + TINY  # of the channel
            narrows = _bounded(strays[i] * to_cells * F(1.6), width * PINCHING)
            bank += _bounded(strays[i] * to_cells, half * SPITS) * ease(bank / half + ONE)
            # A level that shows a floor's width leaves its edge alone, or it would be beaded.
            ragged = RAGGED_FLOOR * ease(width + half) * ease(F(2) - width)
            ragged = patch * (ragged + width * COVES * shaping)
            ragged += min(age[i], ZERO) * min(half, ONE) * ease(F(2) - half) * BLUFFS
            outside = max(floor + width * (ONE - shaping) * INNER_FLOOR + ragged, ZERO)
            notch = NOTCH * (ONE - shown) * ease(wall[i] * F(4) - F(1.8))
            outside *= outside / (outside + notch + TINY)
            riser = min(max(depth * RISER - lake, ZERO), terrace) * ease(age[i] * F(0.7) + F(0.4))
            riser = riser * ease(width / (half * TERRACED_WIDTH) - F(0.3)) + F(1e-4)
            scar = patch * min(width * SCARS, WIDEST_SCAR) * (F(0.4) + shaping * F(0.6))
            low = min(width * LOW_FLOOR, WIDEST_LOW) + scar - age[i] * F(0.5) - narrows
            low = max(low, NARROWEST_LOW)
            above = min(height - plain, riser * ease(bank - low) + outside * cell * wall[i])
            # Where two floors overlap, each finer level would else steepen the step between them.
            pared = (paring + max(ONE + half - bank, ZERO) * F(2)) * cell
            above = max(above, height - plain - pared - depth)
            # Fans spread from a steep side over a wide floor, and end short of the channel.
            fan = ease(age[i] * F(0.6) + FANNED) * ease(width - ONE) * ease(falls[i] * to_fans)
            fan *= min(max(bank - NARROWEST_LOW, ZERO), width) * fans * ease(ONE - floor * F(0.5))
            above = above if is_lake or height <= 0 else max(above, min(above, ZERO) + fan)
            above = _terraced(above, riser, patch, floor, cell)
            # The foot of the slope is trimmed wherever it lies, so that the floor has an edge.
            slope, foot = max(above - riser, ZERO), falls[i] * FOOT * ease(width - ONE) + TINY
            above -= min(slope, foot) * ease(F(1.3) - slope / (foot * F(4)))
            # Ground just beside a river may not lie below it, but a stream builds no dyke.
            deepest = channel_cut(depth, freeboard, half, cell)
            side, near = max(floor, ZERO) * falls[i] * ravine, ease(F(1.6) - floor * F(0.4))
            dyke = min(cell * HIGHEST_DYKE, depth * DYKE_DEPTHS) + side
            dyke *= max(ease(ONE + above / (freeboard + TINY)), ease(F(1.6) - bank * DYKE_FADING))
            above += min(max(side - above - deepest, ZERO), dyke) * near if height > 0 else ZERO
            height += (plain + above - height) * ease(ONE - floor / REACH)

            run = depth * BANK_RUN / cell
            across = _across(bank, half, run, age[i], patch, ragged_bank, slumps)
            flooded = ease(F(0.7) - floor * F(0.5)) * ease(F(1.2) - above / (freeboard + TINY))
            shoal = (
                _shoal(bank + narrows, half, age[i], patch)
                * flooded
                * freeboard
                * min(shown * F(2), ONE)
            )
            channel = max(ease(F(0.5) - across) * deepest, shoal)
            channel *= ONE - ease(lake / (depth * SILTED + TINY) - ONE)
            heights[i] = max(height - channel, min(height, plain - channel))
            silt[i] = max(silt[i], ease(-floor) * depth * SILT)
            side = max(side * near, outside * cell * BESIDE_RIVER)
            bases[i] = plain - channel + side if floor < REACH else SHORE_HEIGHT
            waters[i], frees[i] = surface, ease(min(bank, F(9)) * freeing - F(0.15))
