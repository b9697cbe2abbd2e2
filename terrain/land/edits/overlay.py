"""Edits laid over a surface's samples, so that they are the same at every size and in any tile."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.edits.fields import Metres
from terrain.land.edits.frame import COARSEST_LEVEL, Frame, widened
from terrain.land.edits.layering import (
    Layering,
    Reach,
    grid_span,
    lattice_of,
    part_in,
    window_grid,
    window_span,
)
from terrain.land.edits.resampling import resampled
from terrain.land.edits.site import Change, Site
from terrain.land.quadtree.grid import Grid, sample
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Rule, cubic
from terrain.land.quadtree.window import Window
from terrain.land.surface import Surface
from terrain.recipe.edits.edit import Edit
from terrain.strips import strips_of

# Offsets below a site's own level, as a share of the fall across a cell: at any depth, and more
# at first, which dwindles by the third number with each level.
LEAST_RUGGED, MORE_RUGGED, RUGGED_DECAY = 0.02, 0.07, 0.68
BAND_CELLS = 2**21
Step = tuple[Edit, Callable[[Site, Edit], Change]]


class Patch(NamedTuple):
    edit: Edit
    window: Window
    after: Floats
    rise: Floats
    lost: Floats | None  # the share of the finer detail that goes
    is_rough: bool
    course: Metres | None  # column and row in the window, and the water's height
    lake: tuple[float, Floats] | None


class Overlay:
    """`guard(before, heights, grid)` may take back some of the change, in place."""

    def __init__(
        self,
        frame: Frame,
        under: Surface,
        steps: Sequence[Step],
        roughness: float,
        guard: Callable[[Floats, Floats, Grid], None] | None = None,
    ) -> None:
        self.frame, self._under, self._steps = frame, under, steps
        self._roughness, self._guard = roughness, guard
        self.edits = [edit for edit, _ in steps]
        self._windows = [frame.own_window(edit) for edit in self.edits]
        self._patches = Layering(Reach(self._windows, frame.period), self._patch)
        self.surface = replace(
            under,
            overlays=(*under.overlays, self.lay) if steps else under.overlays,
            unedited=under.unedited or under,
            bounds=widened(under.bounds, self.edits),
        )

    def patches(self, grid: Grid, kind: str) -> Iterator[tuple[Patch, Window]]:
        """Those of one kind that touch the grid, each with the window where it does."""
        return self._patches.within(grid_span(grid), only=lambda n: self._steps[n][0].kind == kind)

    def lay(self, heights: Floats, grid: Grid) -> None:
        """In place."""
        for start, stop in strips_of(*grid.shape, BAND_CELLS):
            band, rows = heights[start:stop], grid.band(start, stop)
            if patches := list(self._patches.within(grid_span(rows))):
                before = band.copy() if self._guard else band
                for patch, window in patches:
                    self._lay_patch(patch, window, band, rows)
                if self._guard:
                    self._guard(before, band, rows)

    def _lay_patch(self, patch: Patch, window: Window, heights: Floats, grid: Grid) -> None:
        if found := part_in(grid, window):
            self._lay(patch, window, heights[found[1]], found[0])

    def _lay(self, patch: Patch, window: Window, heights: Floats, grid: Grid) -> None:
        heights += resampled(patch.rise, window, grid)
        if patch.lost is None:
            return
        if patch.is_rough and not grid.fits(window.level):
            offsets = Offsets(self.frame.seed, "edits' detail", self.frame.period)
            rule = Rule(cubic, offsets, _no_spread, partial(_rugged, self._roughness, window.level))
            new = sample(lattice_of(patch.after, window), rule, grid)
        else:
            new = resampled(patch.after, window, grid)
        heights += (new - heights) * resampled(patch.lost, window, grid).clip(0, 1)

    def _patch(self, number: int) -> Patch:
        (edit, form), window = self._steps[number], self._windows[number]
        # The finest levels cost the most, and their detail bears on no form.
        level = min(window.level, max(window.level - 2, COARSEST_LEVEL + 1))
        read = window_grid(window).window(level)
        before = resampled(self._under.heights(read), read, window_grid(window)).copy()
        for patch, placed in self._patches.within(window_span(window), number):
            if placed.level == window.level:  # the usual case, made quick
                if shared := window.overlap(placed):
                    window.cut(before, shared)[:] += placed.cut(patch.rise, shared)
            else:  # an earlier edit's fine detail bears on no form either
                self._lay_patch(patch._replace(is_rough=False), placed, before, window_grid(window))
        site = Site(self.frame, edit, window, before)
        change, fade = form(site, edit), site.fade()
        lost = None if change.keep is None else ((1 - change.keep) * fade).astype(np.float32)
        rise, course = ((change.heights - before) * fade).astype(np.float32), change.course
        if course is not None:
            course = np.column_stack((site.in_cells(course[:, :2]), course[:, 2]))
        return Patch(edit, window, before + rise, rise, lost, change.is_rough, course, change.lake)


def _no_spread(level: int) -> float:
    return 0


def _rugged(roughness: float, first: int, level: int) -> float:
    return 2 * roughness * (LEAST_RUGGED + MORE_RUGGED * RUGGED_DECAY ** (level - first))
