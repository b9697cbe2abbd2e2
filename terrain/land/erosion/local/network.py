"""The streams as links from point to point of the first level."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.drainage import CURVE_PLANES, Curves
from terrain.land.erosion.local.stencils import F
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Nodes

# Lengths are in cells of the first level, unless they are said to be metres.
LINK_REACH = 9  # from a link's own point to the far edge of its valley floor or lake
BANK_HEIGHT = F(0.7)  # in channel depths above the water, but never more than its own height
SPRING_TAPER = F(0.9)  # the share of its size that a stream lacks at its source


class Links(NamedTuple):
    """For each stretch of a stream from one point to the next."""

    area: Floats  # cells drained
    flow: Floats  # the same, but less in dry country, and 0 at sea
    level: Floats  # metres: the height of the water
    end_level: Floats
    half_width: Floats
    end_half_width: Floats
    depth: Floats  # metres
    end_depth: Floats
    floor: Floats  # the half width of the valley's floor
    end_floor: Floats
    lake: Floats  # metres deep
    end_lake: Floats
    spread: Floats  # how far the lake reaches past the floor, or falls short of its edge
    end_spread: Floats
    sag: Floats  # how much of its fall a tributary makes early, before it reaches the main floor
    bends: Floats  # whole waves
    swing: Floats  # how far they reach to each side
    is_spring: Floats
    luck: Floats  # from 0 to 1; it gives each link's bends a shape of their own
    run_south: Floats
    run_east: Floats


FLOW = Links._fields.index("flow")


class Network(NamedTuple):
    """The links that begin in a window."""

    points: tuple[NDArray[np.intp], ...]
    links: Links
    curves: Curves

    @classmethod
    def of(cls, blocks: Blocks, window: Window) -> "Network":
        stack = blocks.read(window)
        rows, columns = np.nonzero(stack[0])
        nodes = np.ascontiguousarray(stack[:, rows, columns])
        return cls((rows, columns), Links(*nodes[:-CURVE_PLANES]), Curves.of(nodes))

    def only(self, chosen: Nodes) -> "Network":
        rows, columns = self.points
        links, curves = (
            (each[chosen] for each in self.links),
            (each[:, chosen] for each in self.curves),
        )
        return Network((rows[chosen], columns[chosen]), Links(*links), Curves(*curves))

    def receivers(self, window: Window) -> Nodes:
        """The link that each flows into; itself, if there is none in the window."""
        (rows, columns), own = self.points, np.arange(self.links.area.size)
        link_at = np.full((window.rows + 2, window.columns + 2), -1)
        link_at[rows + 1, columns + 1] = own
        south, east = (run.astype(np.intp) for run in (self.links.run_south, self.links.run_east))
        below = link_at[rows + 1 + south, columns + 1 + east]
        return np.where(below < 0, own, below)
