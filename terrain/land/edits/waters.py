"""A world's `Waters` with the user's lakes added, and the user's rivers where it has no others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.edits.drainage import burn, chain_along
from terrain.land.edits.frame import size_of
from terrain.land.edits.layering import part_in, window_grid
from terrain.land.edits.overlay import Overlay
from terrain.land.edits.resampling import resampled
from terrain.land.edits.shores import LAKE_DEPTH, river_width
from terrain.land.quadtree.grid import Grid
from terrain.land.water.raster import rasterise
from terrain.land.water.reaches import EDGE, FLOWING, PLACE_STEP, RIVER_DEPTH, SEA, Reaches
from terrain.land.water.rivers import WIDTH
from terrain.land.water.waters import Waters
from terrain.recipe.edits.shaping import Lake, River

F = np.float32
RIVER_LEVEL = 10  # whose cells measure the drawn rivers
SPRING_WIDTH, FULL_WIDTH = 0.35, 0.5  # a river's share of its width at first, and where it has all


@dataclass(frozen=True, eq=False)
class DrawnWaters:
    natural: Waters
    has_natural: bool  # then they hold the drawn rivers too
    overlay: Overlay

    def reaches(self, grid: Grid) -> Reaches:
        return self.natural.reaches(grid) if self.has_natural else self._drawn(grid)

    def cut_channels(self, heights: Floats, grid: Grid) -> None:
        if self.has_natural:
            self.natural.cut_channels(heights, grid)
        else:
            _cut_drawn(heights, grid, self._drawn(grid))
        for level, depths, where in self._lakes(grid):
            above = np.maximum(heights[where] - (F(level) - np.maximum(depths, 0)), 0)
            # The levelled ground goes under water at once, and an island in it gradually.
            heights[where] -= np.minimum(above, np.maximum(depths, 0) * 8)

    def lake_surface(self, grid: Grid) -> Floats:
        surface = self.natural.lake_surface(grid) if self.has_natural else np.zeros(grid.shape, F)
        for level, depths, where in self._lakes(grid):
            surface[where] = np.where(depths > 0, F(level), surface[where])
        return surface

    def drained_area(self, grid: Grid, spacing: float) -> Floats:
        return self.natural.drained_area(grid, spacing)

    def sediment(self, grid: Grid) -> Floats:
        return self.natural.sediment(grid)

    def bank_wetness(self, grid: Grid) -> Floats:
        return self.natural.bank_wetness(grid) if self.has_natural else np.zeros(grid.shape, F)

    @property
    def deepest(self) -> float:
        depths = [self.natural.deepest if self.has_natural else 0]
        for edit in self.overlay.edits:
            if isinstance(edit, Lake):
                depths.append(edit.depth or LAKE_DEPTH * size_of(edit))
            elif isinstance(edit, River):
                depths.append(river_width(edit) * RIVER_DEPTH)
        return max(depths)

    @property
    def thickest_sediment(self) -> float:
        return self.natural.thickest_sediment

    def _lakes(self, grid: Grid) -> Iterator[tuple[float, Floats, tuple[slice, slice]]]:
        for patch, window in self.overlay.patches(grid, "lake"):
            if patch.lake and (found := part_in(grid, window)):
                level, depths = patch.lake
                yield level, resampled(depths, window, found[0]), found[1]

    def _drawn(self, grid: Grid) -> Reaches:
        """Each is a chain of nodes, from its mouth up."""
        cell, chains, count = self.overlay.frame.cell(RIVER_LEVEL), [np.empty((0, 6))], 0
        for patch, window in self.overlay.patches(grid.grown(2), "river"):
            assert patch.course is not None and isinstance(patch.edit, River)
            columns, rows, levels = patch.course[::-1].T
            places = np.array((rows + window.top, columns + window.left))
            places = np.rint(places * 2.0 ** (RIVER_LEVEL - window.level) / PLACE_STEP) * PLACE_STEP
            nodes = np.arange(len(levels))
            grown = np.minimum(SPRING_WIDTH + (1 - nodes / nodes[-1]) / FULL_WIDTH, 1)
            receiver = count + np.maximum(nodes - 1, 0)
            mouth = np.where(nodes, FLOWING, EDGE if levels[0] > 0 else SEA)
            chains.append(
                np.column_stack((*places, levels, grown * river_width(patch.edit), receiver, mouth))
            )
            count += len(nodes)
        table = np.concatenate(chains)
        place, (levels, widths), (receiver, mouth) = (
            table[:, :2],
            table[:, 2:4].T.astype(F),
            table[:, 4:].T.astype(np.intp),
        )
        depth = widths * F(RIVER_DEPTH)
        return Reaches(
            level=RIVER_LEVEL,
            cell=cell,
            origin=(0, 0),
            period=None,
            place=place,
            run=place[receiver] - place,
            receiver=receiver,
            mouth=mouth,
            half_width=widths / F(2 * cell),
            bed=levels - depth,
            depth=depth,
            share=np.square(widths / F(2 * WIDTH * cell * 2**RIVER_LEVEL)),
        )


def _cut_drawn(heights: Floats, grid: Grid, reaches: Reaches) -> None:
    if reaches.bed.size:
        clearance, bed = rasterise(reaches, grid, reaches.half_width, 0, reaches.bed)
        wet = np.nonzero(clearance < 0)
        half_width = rasterise(reaches, grid, reaches.half_width, 0, reaches.half_width)[1][wet]
        within = smoothstep(-2 * clearance[wet] / half_width)
        heights[wet] -= np.maximum(heights[wet] - bed[wet], 0) * within


def burn_rivers(overlay: Overlay, heights: Floats, level: int) -> Floats:
    """Sink the drawn rivers into the home square's lattice, in place, and give their widths."""
    frame, widths = overlay.frame, np.zeros_like(heights)
    for patch, window in overlay.patches(window_grid(frame.home.window(level)), "river"):
        assert patch.course is not None and isinstance(patch.edit, River)
        course = (patch.course[:, :2] + (window.left, window.top)) * 2.0 ** (level - window.level)
        on_chain = burn(heights, chain_along(course), frame.cell(level), frame.wrap)
        widths[on_chain] = np.maximum(widths[on_chain], F(river_width(patch.edit)))
    return widths
