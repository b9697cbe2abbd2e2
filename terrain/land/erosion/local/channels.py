"""The streams as one window of a level sees them: how near each point is, and their beds."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.courses import Course, courses
from terrain.land.erosion.local.floodplains import REACH, SILTED, channel_cut
from terrain.land.erosion.local.network import BANK_HEIGHT, LINK_REACH, Network
from terrain.land.erosion.local.stamps import (
    BANK,
    DEPTH,
    FLOOR,
    LAKE,
    LEVEL,
    SPREAD,
    SURFACE,
    lay_beds,
    measure_rivers,
    placed,
)
from terrain.land.erosion.local.stencils import ONE, UNREACHED, ZERO, F, ease
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Places

FEWEST_SEGMENTS, ENOUGH_SEGMENTS, MOST_SEGMENTS = 2, 32, 256  # for each link
LONGEST_SEGMENT = 4  # metres


class Rivers(NamedTuple):
    """The rivers as one window sees them."""

    planes: Floats  # see `measure_rivers`
    places: Places
    beds: Floats  # metres, for each vertex
    areas: Floats  # cells drained, for each line

    def lay(self, levels: Floats, area: Floats) -> None:
        lay_beds(self.places, self.beds, self.areas, levels, area)


def segments_at(finer: int, link: float) -> int:
    """For each link of so many metres, this many levels below the network's: one for every second
    cell, until they are short enough to pass for a curve."""
    most = ENOUGH_SEGMENTS
    while most < MOST_SEGMENTS and link / most > LONGEST_SEGMENT:
        most *= 2
    return min(max(2 ** max(finer - 1, 0), FEWEST_SEGMENTS), most)


def network_window(window: Window, level: int) -> Window:
    return window.grown(int(REACH)).covering(level).grown(LINK_REACH)


def rivers_in(blocks: Blocks, window: Window, cell: F, unit_depth: F) -> Rivers:
    near, finer = network_window(window, blocks.level), window.level - blocks.level
    network, cells = Network.of(blocks, near), F(2**finer)
    offsets, middles, course = courses(network, segments_at(finer, float(cell * cells)))
    places, links = placed(offsets, network.points, near, window), network.links
    forms, beds = np.empty((*course.level.shape, len(course)), F), np.empty_like(course.level)
    _fit_channels(course, links.level - links.end_level, cells, cell, unit_depth, forms, beds)
    planes = np.zeros((SURFACE + 1, window.rows, window.columns), F)
    planes[BANK], planes[FLOOR] = UNREACHED, REACH
    measure_rivers(places, placed(middles, network.points, near, window), forms, REACH, planes)
    return Rivers(planes, places, beds, links.area * cells * cells)


@kernel
def _fit_channels(
    course: Course, falls: Floats, cells: F, cell: F, unit_depth: F, forms: Floats, beds: Floats
) -> None:
    """Fill the last two, for a level that has so many `cells` to a link."""
    for line in range(len(beds)):
        # A point takes the bed from its cell's upper end, so that finer levels only cut deeper.
        upper, highest = falls[line] * F(0.5) / cells, ZERO
        for at in range(beds.shape[1]):
            level, depth = course.level[line, at], course.depth[line, at]
            lake, form = course.lake[line, at], forms[line, at]
            form[LEVEL], form[DEPTH], form[LAKE] = level, depth, lake
            form[SPREAD] = course.spread[line, at] * cells
            form[BANK] = course.half_width[line, at] * cells
            form[FLOOR] = course.floor[line, at] * cells
            bank, root = min(depth * BANK_HEIGHT, level), depth / unit_depth
            highest = highest if at else level + bank
            cut = F(channel_cut(depth, bank, root * root / cell, cell))
            cut *= ONE - ease(lake / (depth * SILTED) - ONE)
            bed = min(level + bank + upper, highest) - (cut + (lake if lake > bank else ZERO))
            # Under still water a bed cannot fall, so none of it may be dry.
            beds[line, at] = min(bed, level - lake * F(0.5)) if lake > 0 else bed
