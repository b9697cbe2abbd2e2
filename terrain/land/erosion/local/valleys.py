"""The first ground: the trunk rivers' valleys cut into the rock, and their fans and deltas."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.bedrock import Bedrock
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.drainage import Curves
from terrain.land.erosion.local.geology import ROOT_LEVEL, VALLEY_LEVEL, Traits
from terrain.land.erosion.local.stamps import cut_valleys, lay_beds, placed, raise_cones
from terrain.land.erosion.local.stencils import UNREACHED, F, drained, enlarged, sine
from terrain.land.erosion.local.trunks import MOUTH_HEIGHT, Trunks
from terrain.land.quadtree.window import Window

# Lengths are in cells of the valleys' level, unless they are said to be the root's.
FINER = 1 << VALLEY_LEVEL - ROOT_LEVEL
WIDEST_SIDE, WIDEST_FLOOR, WIDEST_FAN = 11, 4, 24
ROOT_MARGIN = (2 * WIDEST_SIDE + WIDEST_FLOOR) // FINER + 5  # root cells; 4 for a link and its bend
MARGIN = DRAINING_STEPS = 22  # more than the 12 from any point to a stream
HALF_GROWN = 14  # root cells that drain to a valley of half the greatest width
SHALLOWEST = 0.02  # of the relief; a valley that would be shallower is left to the sweeps
FAN_SLOPE = F(0.0042)  # of the relief, for each cell of a fan's radius
LEAST_DELTA = 18  # root cells drained
FILL_SLOPES = F(0.0005), F(0.002)  # the least of filled ground, and the most that chance adds
BENCH_HEIGHT, BENCH_FLATNESS = F(0.34), F(0.14)  # of the relief, and 1 / (2 pi) is level
TILL = F(4)  # metres that ice leaves
CORNER_REACH = 20  # over which the ground is eased back to the user's corners


class Valleys(NamedTuple):
    heights: Floats
    area: Floats  # cells drained
    sediment: Floats  # metres
    hardness: Floats


def cut_first_valleys(bedrock: Bedrock, roots: Blocks, inner: Window) -> Valleys:
    geology, window = bedrock.geology, inner.grown(MARGIN)
    root, cell = window.covering(ROOT_LEVEL).grown(ROOT_MARGIN), F(geology.cell(VALLEY_LEVEL))
    stack, country = roots.read(root), Traits(geology, root)
    at = np.nonzero(stack[0])
    nodes = stack[:, at[0], at[1]]
    trunks, curves = Trunks(*nodes[:-8]), Curves(*nodes[-8:].reshape(4, 2, -1))
    relief, breadth, wall, trough, strata, floodplain, faulting = (
        np.broadcast_to(getattr(country, name), stack[0].shape)[at]
        for name in ("relief", "breadth", "wall", "trough", "strata", "floodplain", "faulting")
    )
    t = np.arange(3, dtype=F) / 2
    places = placed(curves.at(t), at, root, window)
    beds = trunks.bed[:, None] * (1 - t) + trunks.end_bed[:, None] * t

    rock, grown = bedrock.at(window), trunks.cells / (trunks.cells + HALF_GROWN)
    base = enlarged(Trunks(*stack[:-8]).base, root, window)
    is_land = rock.heights > 0
    uncut = np.where(is_land, np.maximum(rock.heights, base * F(0.9)), rock.heights)
    depth = trunks.rock - trunks.end_bed
    side = breadth * FINER * (F(0.5) + grown) + np.maximum(depth, 0) / (wall * cell)
    trough = trough * smoothstep(trunks.cells / 3)
    floor = np.minimum(grown * grown * floodplain * F(1.3) + trough * F(0.4), WIDEST_FLOOR)
    forms = np.column_stack((floor, side.clip(1, WIDEST_SIDE), trough, strata))
    # Hard rock makes a side narrower, never wider, so that a valley's reach is known.
    spurs = rock.hardness * (1 + geology.noise("spurs", window, 2) * F(0.16))
    resistance = 1 + np.maximum(spurs - F(0.6), 0) * F(0.5)
    ground, ice, is_cut = uncut.copy(), np.zeros_like(uncut), depth > relief * F(SHALLOWEST)
    cut_valleys(places[is_cut], beds[is_cut], forms[is_cut], uncut, resistance, ground, ice)

    # Level beds of hard rock leave broad benches on a canyon's sides.
    bench = geology.typical.relief * BENCH_HEIGHT
    in_canyon = Traits(geology, window).strata ** 2 * smoothstep((uncut - ground) / bench * 5)
    ground += sine(ground / bench + spurs * F(0.1)) * in_canyon * bench * BENCH_FLATNESS

    radius = np.minimum(np.sqrt(trunks.cells) * 3 + 6, WIDEST_FAN)
    fans = np.zeros_like(ground)
    has_fan = (trunks.has_fan > 0) & (trunks.cells > 2)
    raise_cones(
        places[has_fan, 0], (radius * relief * faulting * FAN_SLOPE)[has_fan], radius[has_fan], fans
    )
    gravel = np.maximum(rock.apron * F(0.8), base) + fans
    sediment = np.maximum(gravel - ground, 0) * smoothstep(rock.apron / geology.typical.relief * 80)

    radius = np.minimum(np.sqrt(trunks.cells) * floodplain * F(0.75) + 1, WIDEST_FAN / 2)
    deltas = np.zeros_like(ground)
    has_delta = (trunks.has_delta > 0) & (trunks.cells > LEAST_DELTA)
    raise_cones(places[has_delta, 0], np.ones(has_delta.sum(), F), radius[has_delta], deltas)
    silt = deltas * (geology.typical.relief * MOUTH_HEIGHT) - ground
    sediment += np.maximum(silt, 0) * smoothstep(deltas * spurs * 5)
    ground += sediment
    if geology.ground.corners is not None:
        ground += (rock.heights - ground) * _near_corners(bedrock, window)

    levels, area = np.where(ground > 0, UNREACHED, ground), np.ones_like(ground)
    lay_beds(places, beds, trunks.cells * F(FINER * FINER), levels, area)
    drop = (geology.chance("fill").uniform(window) * FILL_SLOPES[1] + FILL_SLOPES[0]) * cell
    heights = drained(levels, ground, drop, DRAINING_STEPS)
    planes = heights, area, sediment + smoothstep(ice) * TILL, rock.hardness
    return Valleys(*(np.ascontiguousarray(window.cut(each, inner)) for each in planes))


def _near_corners(bedrock: Bedrock, window: Window) -> Floats:
    _, rows, columns = bedrock.geology.home.at(window.level)
    south, east = (
        smoothstep(F(1.25) - np.minimum(abs(numbers), abs(numbers - last)).astype(F) / CORNER_REACH)
        for numbers, last in ((window.row_numbers(), rows), (window.column_numbers(), columns))
    )
    return south[:, None] * east
