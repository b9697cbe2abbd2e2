"""The trunk rivers as a window of the valleys' level sees them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.countries import Country
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.drainage import CURVE_PLANES, Curves
from terrain.land.erosion.local.geology import ROOT_LEVEL, VALLEY_LEVEL, Geology, Traits
from terrain.land.erosion.local.stamps import placed
from terrain.land.erosion.local.stencils import F, enlarged
from terrain.land.erosion.local.trunks import Trunks
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Places

FINER = 1 << VALLEY_LEVEL - ROOT_LEVEL
REACH = 24  # cells of the valleys' level; nothing is cut or raised further from a line
ROOT_MARGIN = REACH // FINER + 5  # root cells; 4 for a link and its bend


class Lines(NamedTuple):
    """The trunks' links that can reach a window."""

    trunks: Trunks
    country: Country
    places: Places
    beds: Floats  # metres, for each vertex
    base: Floats  # on the window's own points
    points: tuple[NDArray[np.intp], ...]  # where each begins, in the window's `roots_of`

    @classmethod
    def of(cls, geology: Geology, roots: Blocks, window: Window) -> "Lines":
        root = roots_of(window)
        stack, traits = roots.read(root), Traits(geology, root)
        at = np.nonzero(stack[0])
        nodes = stack[:, at[0], at[1]]
        trunks, t = Trunks(*nodes[:-CURVE_PLANES]), np.arange(3, dtype=F) / 2
        everywhere = (
            np.broadcast_to(getattr(traits, name), stack[0].shape) for name in Country._fields
        )
        return cls(
            trunks,
            Country(*(trait[at] for trait in everywhere)),
            placed(Curves.of(nodes).at(t), at, root, window),
            trunks.bed[:, None] * (1 - t) + trunks.end_bed[:, None] * t,
            enlarged(Trunks(*stack[:-CURVE_PLANES]).base, root, window),
            at,
        )


def roots_of(window: Window) -> Window:
    return window.covering(ROOT_LEVEL).grown(ROOT_MARGIN)
