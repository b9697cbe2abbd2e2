"""`Waters` for a landscape, whose streams go on over the whole plane."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from terrain.arrays import Floats
from terrain.land.erosion.local import streams
from terrain.land.erosion.local.channels import segments_at
from terrain.land.erosion.local.landscape import AREA, SEDIMENT, Landscape
from terrain.land.erosion.local.stamps import placed
from terrain.land.erosion.local.stencils import F, blur
from terrain.land.quadtree.grid import Grid, interpolate, linear_weights
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Window
from terrain.land.water.raster import rasterise
from terrain.land.water.reaches import EDGE, FLOWING, LAKE, SEA, Nodes, Reaches

MAIN_RIVER = 900  # cells drained by the least river shown at --streams 0
BANK_MOISTURE, BANK_BLURS, HALF_WET_CELLS = F(1.5), 1, F(120)
THICKEST_SEDIMENT = 0.15  # of the relief


@dataclass(frozen=True, eq=False)
class LandscapeWaters:
    landscape: Landscape
    streams: float

    def reaches(self, grid: Grid) -> Reaches:
        return self._reaches(grid, self.streams)[0]

    def cut_channels(self, heights: Floats, grid: Grid) -> None:
        """Every level of a landscape has its channels already."""

    def lake_surface(self, grid: Grid) -> Floats:
        reaches, lake_widths = self._reaches(grid, 1, only_lakes=True)
        return rasterise(reaches, grid, lake_widths, 0, reaches.bed + reaches.depth)[1]

    def drained_area(self, grid: Grid, spacing: float) -> Floats:
        geology, reaches = self.landscape.geology, self._reaches(grid, 1)[0]
        gullies = self._plane(AREA, grid) * F(geology.cell(self._level(grid)) ** 2)
        strokes = np.maximum(reaches.half_width, F(spacing / reaches.cell / 2))
        share = rasterise(reaches, grid, strokes, 0, reaches.share)[1]
        area: Floats = np.maximum(gullies, share * F(geology.ground.extent**2))
        return area

    def sediment(self, grid: Grid) -> Floats:
        return self._plane(SEDIMENT, grid)

    def bank_wetness(self, grid: Grid) -> Floats:
        def wetness(window: Window) -> Floats:
            outer = window.grown(BANK_BLURS)
            flow = self.landscape.network.read(outer, slice(streams.FLOW, streams.FLOW + 1))[0]
            wet: Floats = flow / (flow + HALF_WET_CELLS) * BANK_MOISTURE
            return outer.cut(blur(wet, BANK_BLURS), window)

        return interpolate(Lattice(self.landscape.first, wetness), grid, linear_weights).clip(0, 1)

    @property
    def deepest(self) -> float:
        return self._relief * float(streams.LAKE_HEAD) * 2 + 10

    @property
    def thickest_sediment(self) -> float:
        return self._relief * THICKEST_SEDIMENT

    @property
    def _relief(self) -> float:
        return float(max(each.relief for each in self.landscape.geology.countries))

    def _level(self, grid: Grid) -> int:
        """The coarsest that has a point for each sample."""
        levels = range(self.landscape.first, self.landscape.finest + 1)
        return next((level for level in levels if grid.fits(level)), levels[-1])

    def _plane(self, number: int, grid: Grid) -> Floats:
        lattice = Lattice(self._level(grid), partial(self.landscape.plane, number))
        return interpolate(lattice, grid, linear_weights)

    def _reaches(
        self, grid: Grid, amount: float, only_lakes: bool = False
    ) -> tuple[Reaches, Floats]:
        """The streams that show at this --streams, and the half width of the lake at each node."""
        landscape = self.landscape
        window = grid.grown(2).window(landscape.first).grown(streams.REACH)
        network = streams.Network.of(landscape.network, window)
        links, receiver = network.links, network.receivers(window)
        at_sea, is_lake = links.flow == 0, (links.lake > 0) | (links.end_lake > 0)
        fewest = streams.fewest_cells(landscape.geology)
        scarcity = (1 - amount) ** 6
        is_shown = (
            is_lake if only_lakes else links.flow >= (amount < 1) * fewest + scarcity * MAIN_RIVER
        )
        is_shown &= ~at_sea
        # A river that is not shown from here on, or not known, ends at the start of a link.
        is_end = np.zeros_like(is_shown)
        is_end[receiver[is_shown]] = True
        order = _downstream_first(receiver)
        order = order[(is_shown | is_end)[order]]
        flows = (is_shown & (receiver != np.arange(receiver.size)))[order]

        network, segments = network.only(order), segments_at(self._level(grid) - landscape.first)
        links, (offsets, course) = network.links, network.courses(segments)
        places = placed(offsets, network.points, window, window)
        counts = np.where(flows, segments, 1)
        first, start = np.cumsum(counts) - counts, np.zeros(receiver.size, np.intp)
        start[order] = first
        # Within a link too, the lowest node comes first.
        link = np.repeat(np.arange(order.size), counts)
        nodes = np.arange(link.size)
        vertex = (first + counts - 1)[link] - nodes
        start[order] += counts - 1
        below = np.where(nodes == first[link], start[receiver[order]][link], nodes - 1)
        below = np.where(flows[link], below, nodes)

        is_sink = (links.run_south == 0) & (links.run_east == 0)
        ends = np.where(at_sea[order], SEA, np.where(is_sink, LAKE, EDGE))
        place, cell = places[link, vertex], landscape.geology.cell(window.level)
        course = streams.Course(*(each[link, vertex] for each in course))
        # A sink's lake lies round its last node, so that node is given a reach of no length.
        mouth = np.where(flows | (is_sink & only_lakes), FLOWING, ends)[link]
        reaches = Reaches(
            level=window.level,
            cell=cell,
            origin=(window.top, window.left),
            period=None,
            place=place,
            run=place[below] - place,
            receiver=below,
            mouth=mouth,
            half_width=course.half_width,
            bed=course.level - course.depth,
            depth=course.depth,
            share=links.area[link] * F((cell / landscape.geology.ground.extent) ** 2),
        )
        return reaches, (course.floor + course.spread) * is_lake[order][link]


def _downstream_first(receiver: Nodes) -> Nodes:
    steps, ahead = (receiver != np.arange(receiver.size)).astype(np.intp), receiver
    while steps[ahead].any():
        steps, ahead = steps + steps[ahead], ahead[ahead]
    return np.argsort(steps, kind="stable")
