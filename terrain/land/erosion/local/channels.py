"""Fits a level's ground to the water: floodplains, channels and lake beds."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.network import BANK_HEIGHT, LINK_REACH, Network
from terrain.land.erosion.local.stamps import (
    BANK,
    DEPTH,
    FLOOR,
    LAKE,
    LEVEL,
    SURFACE,
    WEIGHT,
    lay_beds,
    measure_rivers,
    placed,
)
from terrain.land.erosion.local.stencils import ONE, UNREACHED, ZERO, F, ease
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Places

REACH = F(4)  # cells beyond a floor's edge that its river shapes
FEWEST_SEGMENTS, MOST_SEGMENTS = 2, 32  # for each link
PLAIN_SLOPE = F(0.003)  # towards the channel
CHANNEL_CELL = F(5)  # metres; a coarser level shows only that share of a channel's depth
RAGGED_FLOOR, RAGGED_BANK, HIGHEST_DYKE = F(0.45), F(0.3), F(0.25)  # cells
RESOLVING = F(1.4)  # a channel is cut below its water once a cell is under this times depth squared
BESIDE_RIVER = F(0.06)  # the least slope down to a floodplain
RAVINE = F(0.75)  # and beside the slope of the land, or gullies would run alongside a steep stream
SHORE_HEIGHT = F(0.01)  # metres
SCOUR = F(2.5)  # a lake's bed is lowered by this many times its depth
SHAPING_LEVELS, INNER_FLOOR = 2, F(0.6)  # finer levels leave this outer share of a floor alone
COVES, FOOT = F(0.25), F(0.7)  # chance's part in a floor's width, and the cells trimmed at its edge
BANK_RUN = F(3)  # a bank is at least this many times as wide as the channel is deep
SILT = F(3)  # metres on a floodplain, for each metre of channel


class Rivers(NamedTuple):
    """The rivers as one window sees them."""

    planes: Floats  # see `measure_rivers`
    places: Places
    beds: Floats  # metres, for each vertex
    areas: Floats  # cells drained, for each line

    def lay(self, levels: Floats, area: Floats) -> None:
        lay_beds(self.places, self.beds, self.areas, levels, area)


def segments_at(finer: int) -> int:
    """For each link, this many levels below the network's: one for every second cell."""
    return min(max(2 ** max(finer - 1, 0), FEWEST_SEGMENTS), MOST_SEGMENTS)


def network_window(window: Window, level: int) -> Window:
    return window.grown(int(REACH)).covering(level).grown(LINK_REACH)


def rivers_in(blocks: Blocks, window: Window, cell: F) -> Rivers:
    near, finer = network_window(window, blocks.level), window.level - blocks.level
    network, cells = Network.of(blocks, near), F(2**finer)
    offsets, course = network.courses(segments_at(finer))
    places = placed(offsets, network.points, near, window)
    forms = np.stack(course, axis=-1) * np.array((cells, 1, 1, cells, cells, 1), F)
    planes = np.zeros((SURFACE + 1, window.rows, window.columns), F)
    planes[BANK], planes[FLOOR] = UNREACHED, REACH
    measure_rivers(places, forms, REACH, planes)
    # A point takes the bed from its cell's upper end, so that finer levels only ever cut deeper.
    links = network.links
    upper = ((links.level - links.end_level) * F(0.5) / cells)[:, None]
    bank = np.minimum(course.depth * BANK_HEIGHT, course.level)
    resolved = np.minimum(course.depth * course.depth * (RESOLVING / cell), 1)
    cut = (course.depth * resolved * resolved + bank) * min(ONE, CHANNEL_CELL / cell)
    cut += course.lake * (course.lake > bank)  # a shallower lake would leave a dry pit
    beds = np.minimum(course.level + bank + upper, (course.level + bank)[:, :1]) - cut
    return Rivers(planes, places, beds, links.area * cells * cells)


@kernel
def fit(
    planes: Floats, steep: Floats, patches: Floats, talus: Floats, cell: F, depth_below: int,
    target: Floats, sediment: Floats, water: Floats, base: Floats, free: Floats,
) -> None:  # fmt: skip
    """Change the target and the sediment. Fill in the level of standing `water`, the `base` that
    no point may be worn below, and how `free` each is to erode. This level is `depth_below` the
    streams' own. Only the first few hollow out lakes and whole floors; after that, their edges are
    wherever the ground meets them."""
    shown, scour = min(ONE, CHANNEL_CELL / cell), SCOUR if depth_below == 1 else ZERO
    ragged_bank = RAGGED_BANK * ease(cell / CHANNEL_CELL * F(2) - F(0.5))
    resolving = RESOLVING / cell
    settled = ZERO if depth_below <= SHAPING_LEVELS else ONE
    for row in range(len(target)):
        weights, levels, depths = planes[WEIGHT, row], planes[LEVEL, row], planes[DEPTH, row]
        banks, floors, lakes = planes[BANK, row], planes[FLOOR, row], planes[LAKE, row]
        heights, silt, waters, frees = target[row], sediment[row], water[row], free[row]
        bases, surfaces, falls = base[row], planes[SURFACE, row], steep[row]
        noise, wall = patches[row], talus[0, min(row, talus.shape[1] - 1)]
        for i in range(len(heights)):
            inverse = ONE / (weights[i] + F(1e-30))
            level, depth = levels[i] * inverse, depths[i] * inverse
            bank, floor, lake, patch = min(banks[i], F(1e5)), floors[i], lakes[i], noise[i]
            # A stream that is still above the lake keeps its ground, which juts out as a delta.
            surface, is_lake = surfaces[i], lake > 0
            lake *= ease(ONE - (level - surface) / (lake * F(0.3) + depth + F(1e-6)))
            aside, height = max(bank, ZERO) * cell, heights[i]
            freeboard = min(depth * BANK_HEIGHT, level)
            plain = level + freeboard + aside * PLAIN_SLOPE - lake
            hollowed = max(height - lake * scour * (ONE + patch * F(0.3)), surface - lake)
            height = hollowed if is_lake else height

            width = min(max(bank - floor, ZERO), F(1e4))  # of the floor, from the bank
            ragged = patch * (RAGGED_FLOOR * ease(width) + width * COVES * (ONE - settled))
            outside = max(floor + width * settled * INNER_FLOOR + ragged, ZERO)
            fitted = min(height, plain + outside * cell * wall[i])
            # The foot of the slope is trimmed wherever it lies, so that the floor has an edge.
            above, foot = max(fitted - plain, ZERO), falls[i] * FOOT * ease(width - ONE) + F(1e-6)
            fitted -= min(above, foot) * ease(F(1.3) - above / (foot * F(4)))
            # Ground just beside a river may not lie below it, but a stream builds no dyke.
            resolved = min(depth * depth * resolving, ONE)
            deepest = (depth * resolved * resolved + freeboard) * shown
            side = max(floor, ZERO) * falls[i] * RAVINE
            short = min(max(plain + side - fitted - deepest, ZERO), cell * HIGHEST_DYKE + side)
            fitted += short * ease(F(1.6) - floor * F(0.4)) if height > 0 else ZERO
            height += (fitted - height) * ease(ONE - floor / REACH)

            apart = ease(min(bank, F(9)) * F(0.45) - F(0.15))
            across = (bank + patch * ragged_bank) / max(F(1.4), depth * BANK_RUN / cell)
            channel = ease(F(0.5) - across) * deepest
            heights[i] = max(height - channel, min(height, plain - channel))
            silt[i] = max(silt[i], ease(F(0.5) - floor) * depth * SILT)
            side = max(side * ease(F(1.6) - floor * F(0.4)), outside * cell * BESIDE_RIVER)
            bases[i] = plain - channel + side if floor < REACH else SHORE_HEIGHT
            waters[i], frees[i] = surface, apart
