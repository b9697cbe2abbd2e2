"""The one model of rivers: a tree of nodes, joined by straight reaches."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import Grid

Places = NDArray[np.float64]
Nodes = NDArray[np.intp]
FLOWING, SEA, LAKE, EDGE = range(4)
RIVER_DEPTH = 0.08  # of its width
CHANNEL_CELL = np.float32(5)  # metres; a coarser landscape shows that share of a channel's depth
FEWEST_SAMPLES = 1.3  # to half of a river's width, from which its banks begin to show
MIDSTREAM = 0.4  # of a river's width
SPILL = 0.25  # of its depth; a river that falls so far in half its width overflows half as much
PLACE_STEP = 2.0**-20  # cells; nodes lie at multiples of this, so that sums of places are exact
SAMPLE_STEP = 2.0**-30  # and samples at multiples of this


class Reaches(NamedTuple):
    """Nodes, downstream first. Each flowing node begins a reach that ends at its receiver.

    Places and widths are in cells of one quadtree level, and places count from a whole `origin`,
    so they are as exact far from home as at it. A river that is cut short ends in an EDGE.
    """

    level: int
    cell: float  # metres
    origin: tuple[int, int]  # row and column
    period: tuple[int, int] | None  # the cells after which the nodes repeat, if they do
    place: Places  # row and column
    run: Places  # from there to the receiver, which may lie in the next period
    receiver: Nodes  # a mouth's is itself
    mouth: Nodes  # FLOWING, or what the river ends in
    half_width: Floats
    bed: Floats  # metres above the sea
    depth: Floats  # metres of water
    share: Floats  # the area that drains through the node, in squares of the extent
    crossings: "Reaches | None" = None  # the rivers' ways through lakes, which have no beds
    has_banks: bool = False  # close up the ground has ragged ones, which decide the water's edge

    def samples(self, grid: Grid) -> tuple[Places, Places]:
        """The places of a grid's rows and of its columns, less whole periods."""
        places = []
        for axis, origin, period in zip(grid, self.origin, self.period or (0, 0), strict=True):
            cells, within = axis.locate(self.level)
            cells -= origin
            if period:
                cells -= cells[0] // period * period
            places.append(cells + np.rint(within / SAMPLE_STEP) * SAMPLE_STEP)
        return places[0], places[1]

    def shifts(self, rows: Places, columns: Places) -> Iterator[tuple[int, ...]]:
        """What to add to the places for each repeat that may touch these `samples`."""
        if self.period is None:
            return iter([(0, 0)])
        axes = zip((rows, columns), self.period, strict=True)
        return product(*(range(-step, int(axis[-1]) + step + 1, step) for axis, step in axes))


def stroke_widths(half_widths: Floats, least: float, thinnest: float = 0) -> Floats:
    """The one rule for drawing: no stroke is under `least`, and a river under `thinnest` gets none.

    All three are half widths, in any one unit.
    """
    widths: Floats = np.maximum(half_widths, np.float32(least)) * (half_widths >= thinnest)
    return widths


def banks_shown(reaches: Reaches, spacing: float) -> Floats:
    """For each node: 0 where samples this far apart miss its banks, and 1 where they meet them."""
    samples = reaches.half_width * np.float32(reaches.cell / spacing)
    is_cut = reaches.has_banks and spacing <= CHANNEL_CELL
    return smoothstep(samples / np.float32(FEWEST_SAMPLES) - 1) * np.float32(is_cut)


def midstream_widths(reaches: Reaches, shown: Floats) -> Floats:
    """The half widths that are water wherever the banks lie, so that no river breaks."""
    widths: Floats = reaches.half_width * (1 - shown * (1 - MIDSTREAM))
    return widths


def overflow_widths(reaches: Reaches, shown: Floats) -> Floats:
    """The half widths within which rivers seek their banks: up to twice their own. On the inside
    of a bend, a steep one would spill over ground that lies beside its next stretch."""
    level, (down, east) = reaches.bed + reaches.depth, reaches.run.T.astype(np.float32)
    gradient = (level - level[reaches.receiver]) / (np.sqrt(down * down + east * east) + 1e-9)
    spill = gradient * reaches.half_width / (reaches.depth * SPILL + 1e-9)
    widths: Floats = reaches.half_width * (1 + shown / (1 + spill * spill))
    return widths


def main_sources(receiver: Nodes, share: Floats) -> Nodes:
    """For each node, the largest of those that flow into it; at a source, itself."""
    nodes = np.arange(receiver.size)
    inflows = nodes[receiver != nodes]
    greatest, first = np.full(nodes.size, -np.inf, share.dtype), np.full(nodes.size, nodes.size)
    np.maximum.at(greatest, receiver[inflows], share[inflows])
    largest = inflows[share[inflows] == greatest[receiver[inflows]]]
    np.minimum.at(first, receiver[largest], largest)
    return np.where(first < nodes.size, first, nodes)
