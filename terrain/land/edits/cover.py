"""How much of each place a `paint`, a `beach` or a tall edit covers."""

from collections.abc import Iterator, Sequence

import numpy as np

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.land.curves import smoothstep
from terrain.land.edits.frame import FINEST_LEVEL, Frame
from terrain.land.edits.layering import Layering, Reach, grid_span, part_in
from terrain.land.edits.masks import LARGEST_MASK, read_mask
from terrain.land.edits.resampling import resampled
from terrain.land.edits.site import F, Site
from terrain.land.quadtree.grid import Grid, linear_weights
from terrain.land.quadtree.window import Window
from terrain.recipe.edits.edit import Edit
from terrain.recipe.edits.painting import Paint
from terrain.recipe.edits.shaping import Beach

STRAND = F(0.7)  # sizes beyond a beach where low ground is sand too
PAINT_RAGGEDNESS = 0.15  # paint keeps closer to what was drawn than a coast does
FEATHER, BORDERLAND = F(0.12), F(0.7)  # sizes over which a cover fades, and a kind of country
FEWEST_MASK_CELLS = 64
MASK_BORDERLAND = 0.05
TALL_FOOT, TALL_SLOPE = F(0.2), F(0.8)  # sizes outside a tall edit, and inwards from there
Where = tuple[slice, slice]


class Covers:
    def __init__(self, frame: Frame, edits: Sequence[Edit], *, of_country: bool = False) -> None:
        self._frame, self._edits = frame, edits
        self._feather = BORDERLAND if of_country else FEATHER
        self._windows = [cover_window(frame, edit) for edit in edits]
        self._made = Layering(Reach(self._windows, frame.period), self._cover, is_piled=False)

    def over(self, grid: Grid) -> Iterator[tuple[Edit, Where, Floats]]:
        """In order: each edit that touches the grid, the samples that it does, and its share."""
        for (edit, cover), window in self._made.within(grid_span(grid)):
            if found := part_in(grid, window):
                part, where = found
                yield edit, where, resampled(cover, window, part, linear_weights)

    def _cover(self, number: int) -> tuple[Edit, Floats]:
        edit, window = self._edits[number], self._windows[number]
        site = Site(self._frame, edit, window, np.zeros(window[3:], F))
        if isinstance(edit, Beach):
            return edit, (site.inside(edit) / STRAND + 1).clip(0, 1)
        if not isinstance(edit, Paint):
            return edit, smoothstep((TALL_FOOT - site.outside(edit)) / TALL_SLOPE) * site.fade()
        if edit.mask is None:
            return edit, smoothstep(site.inside(edit, PAINT_RAGGEDNESS) / self._feather + F(0.5))
        cover = self._masked(site, edit, memoized(read_mask, edit.mask))
        if not edit.covers_home:
            cover *= smoothstep(site.inside(edit, 0) * F(site.size / site.cell) + 1)
        if self._feather == BORDERLAND:
            cover = site.broad(cover, MASK_BORDERLAND)
        return edit, cover * site.fade()

    def _masked(self, site: Site, edit: Paint, mask: Floats) -> Floats:
        """The mask, stretched over the box round the area."""
        (west, north), (east, south) = site.local(np.reshape(self._frame.drawn(edit), (2, 2)))
        for places in ((site.south - north) / (south - north), (site.east - west) / (east - west)):
            pixels = (places * len(mask) - 0.5).clip(0, len(mask) - 1)
            first = pixels.astype(np.intp)
            share, second = (
                (pixels - first).astype(F)[:, None],
                np.minimum(first + 1, len(mask) - 1),
            )
            mask = (mask[first] * (1 - share) + mask[second] * share).T
        return mask


def cover_window(frame: Frame, edit: Edit) -> Window:
    """A mask gets a point for each of its pixels, up to a limit."""
    if not isinstance(edit, Paint) or edit.mask is None:
        return frame.own_window(edit)
    west, _, east, _ = frame.drawn(edit)
    pixel = (east - west) / max(*memoized(read_mask, edit.mask).shape, FEWEST_MASK_CELLS)
    level = frame.least_level
    while frame.cell(level) > pixel and max(frame.window(edit, level)[3:]) < LARGEST_MASK / 2:
        level += 1
    return frame.window(edit, min(level, FINEST_LEVEL))
