"""The streams as one window of a level sees them: how near each point is, and their beds."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.curves import smoothstep
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.floodplains import REACH, SILTED, channel_cut
from terrain.land.erosion.local.network import BANK_HEIGHT, LINK_REACH, Network
from terrain.land.erosion.local.stamps import (
    BANK,
    FLOOR,
    SURFACE,
    lay_beds,
    measure_rivers,
    placed,
)
from terrain.land.erosion.local.stencils import UNREACHED, F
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
    offsets, course = network.courses(segments_at(finer, float(cell * cells)))
    places = placed(offsets, network.points, near, window)
    forms = np.stack(course, axis=-1) * np.array((cells, 1, 1, cells, cells, 1), F)
    planes = np.zeros((SURFACE + 1, window.rows, window.columns), F)
    planes[BANK], planes[FLOOR] = UNREACHED, REACH
    measure_rivers(places, forms, REACH, planes)
    # A point takes the bed from its cell's upper end, so that finer levels only ever cut deeper.
    links = network.links
    upper = ((links.level - links.end_level) * F(0.5) / cells)[:, None]
    bank = np.minimum(course.depth * BANK_HEIGHT, course.level)
    cut = _cuts(course.depth, bank, np.square(course.depth / unit_depth) / cell, cell)
    cut *= 1 - smoothstep(course.lake / (course.depth * SILTED) - 1)
    cut += course.lake * (course.lake > bank)
    beds = np.minimum(course.level + bank + upper, (course.level + bank)[:, :1]) - cut
    # Under still water a bed cannot fall, so none of it may be dry.
    beds = np.where(course.lake > 0, np.minimum(beds, course.level - course.lake * F(0.5)), beds)
    return Rivers(planes, places, beds, links.area * cells * cells)


@kernel
def _cuts(depths: Floats, banks: Floats, halves: Floats, cell: F) -> Floats:
    cuts = np.empty_like(depths)
    for line in range(len(depths)):
        for at in range(depths.shape[1]):
            cuts[line, at] = channel_cut(depths[line, at], banks[line, at], halves[line, at], cell)
    return cuts
