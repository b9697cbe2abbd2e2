"""`Waters` for a landscape, whose streams go on over the whole plane."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.erosion.local import lakes
from terrain.land.erosion.local.channels import segments_at
from terrain.land.erosion.local.courses import Course, courses
from terrain.land.erosion.local.landscape import AREA, SEDIMENT, Landscape
from terrain.land.erosion.local.network import (
    FLOW,
    LINK_REACH,
    SPRING_TAPER,
    Links,
    Network,
)
from terrain.land.erosion.local.stamps import placed
from terrain.land.erosion.local.stencils import F, blur
from terrain.land.erosion.local.streams import fewest_cells
from terrain.land.quadtree.grid import Grid, interpolate, linear_weights
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Window
from terrain.land.water.raster import rasterise
from terrain.land.water.reaches import EDGE, FLOWING, LAKE, SEA, Nodes, Reaches
from terrain.land.water.sediments import THICKEST_CLAY, THICKEST_GRAVEL

Mask = NDArray[np.bool_]
MAIN_RIVER = 900  # cells drained by the least river shown at --streams 0
SCARCITY = 6  # the power by which that falls as --streams rises
BANK_MOISTURE, BANK_BLURS, HALF_WET_CELLS = F(1.5), 1, F(120)
NARROWEST_LAKE = 1.5  # cells to each side, which hold its bed as this level or the last laid it
LAKE_HEAD = F(0.6)  # first-level cells round its upper end, where coarser levels laid that bed


@dataclass(frozen=True, eq=False)
class LandscapeWaters:
    landscape: Landscape
    streams: float

    def reaches(self, grid: Grid) -> Reaches:
        least = fewest_cells(self.landscape.geology) + (1 - self.streams) ** SCARCITY * MAIN_RIVER
        return self._reaches(grid, lambda links: links.flow > least * (self.streams < 1))[0]

    def cut_channels(self, heights: Floats, grid: Grid) -> None:
        """Every level of a landscape has its channels already."""

    def lake_surface(self, grid: Grid) -> Floats:
        reaches, course = self._reaches(grid, lambda links: links.end_lake > 0)
        # A lake lies round its last node too, so that is drawn as a reach of no length.
        whole = reaches._replace(mouth=np.full_like(reaches.mouth, FLOWING))
        narrowest = F(NARROWEST_LAKE / 2 ** (self._level(grid) - self.landscape.first))
        widths = np.maximum(course.floor + course.spread, narrowest)
        is_head = np.bincount(reaches.receiver, minlength=widths.size) == 0
        widths = np.maximum(widths, is_head * LAKE_HEAD)
        return rasterise(
            whole, grid, np.maximum(widths, widths[reaches.receiver]), 0, course.level
        )[1]

    def drained_area(self, grid: Grid, spacing: float) -> Floats:
        geology = self.landscape.geology
        reaches = self._reaches(grid, lambda links: links.flow > 0)[0]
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
            flow = self.landscape.network.read(outer, slice(FLOW, FLOW + 1))[0]
            wet: Floats = flow / (flow + HALF_WET_CELLS) * BANK_MOISTURE
            return outer.cut(blur(wet, BANK_BLURS), window)

        return interpolate(Lattice(self.landscape.first, wetness), grid, linear_weights).clip(0, 1)

    @property
    def deepest(self) -> float:
        return self._relief * float(lakes.HEAD) * 2 + 10

    @property
    def thickest_sediment(self) -> float:
        return float(THICKEST_CLAY if self.landscape.geology.has_basins else THICKEST_GRAVEL)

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

    def _reaches(self, grid: Grid, choose: Callable[[Links], Mask]) -> tuple[Reaches, Course]:
        """The chosen links, in as many reaches as the grid can show, and each node's course."""
        landscape, geology = self.landscape, self.landscape.geology
        window = grid.grown(2).window(landscape.first).grown(LINK_REACH)
        network = Network.of(landscape.network, window)
        is_shown, receiver = choose(network.links), network.receivers(window)
        # A river that is not shown from here on, or not known, ends at the start of a link.
        is_kept = is_shown.copy()
        is_kept[receiver[is_shown]] = True
        order = _downstream_first(receiver)
        order = order[is_kept[order]]
        flows = (is_shown & (receiver != np.arange(receiver.size)))[order]

        network, cell = network.only(order), geology.cell(window.level)
        segments = segments_at(self._level(grid) - landscape.first, cell)
        links, (offsets, _, course) = network.links, courses(network, segments)
        counts = np.where(flows, segments, 1)
        highest, start = np.cumsum(counts) - 1, np.zeros(receiver.size, np.intp)
        start[order] = highest
        link = np.repeat(np.arange(order.size), counts)
        nodes = np.arange(link.size)
        vertex = highest[link] - nodes  # within a link too, the lowest node comes first
        below = np.where(vertex == segments - 1, start[receiver[order]][link], nodes - 1)
        below = np.where(flows[link], below, nodes)

        ends = np.where(links.flow == 0, SEA, np.where(_is_sink(links), LAKE, EDGE))
        place = placed(offsets, network.points, window, window)[link, vertex]
        bed = (course.level - course.depth)[link, vertex]
        is_fed = np.bincount(receiver[order][flows], minlength=receiver.size)[order] > 0
        course = Course(*(each[link, vertex] for each in _welling(course, links, flows & ~is_fed)))
        reaches = Reaches(
            level=window.level,
            cell=cell,
            origin=(window.top, window.left),
            period=None,
            place=place,
            run=place[below] - place,
            receiver=below,
            mouth=np.where(flows, FLOWING, ends)[link],
            half_width=course.half_width,
            bed=bed,
            depth=course.level - bed,  # so that the two add up to the level exactly
            share=links.area[link] * F((cell / geology.ground.extent) ** 2),
            has_banks=True,
        )
        return reaches, course


def _welling(course: Course, links: Links, is_first: Mask) -> Course:
    """A river that begins in a dry channel wells up from its bed, as a thread that widens."""
    wells = (is_first & (links.is_spring == 0) & (links.end_lake == 0))[:, None]
    level, end = course.level, course.level[:, -1:]
    along = np.arange(level.shape[1], dtype=F) / (level.shape[1] - 1)
    # Where the bed falls less than the water's depth, a level pool reaches back to the source.
    sunk = np.minimum(course.depth[:, :1] * SPRING_TAPER / (level[:, :1] - end + F(1e-6)), 1)
    return course._replace(
        level=np.where(wells, end + (level - end) * (1 - sunk), level),
        half_width=course.half_width * (1 - wells * (1 - along) * SPRING_TAPER),
    )


def _is_sink(links: Links) -> Mask:
    ends: Mask = (links.run_south == 0) & (links.run_east == 0) & (links.flow > 0)
    return ends


def _downstream_first(receiver: Nodes) -> Nodes:
    steps, ahead = (receiver != np.arange(receiver.size)).astype(np.intp), receiver
    while steps[ahead].any():
        steps, ahead = steps + steps[ahead], ahead[ahead]
    return np.argsort(steps, kind="stable")
