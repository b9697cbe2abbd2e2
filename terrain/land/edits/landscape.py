"""Edits in a landscape. They go into its first level, so that its streams and gullies follow.

That level is too coarse for a small edit, a lake's shore or a beach. Those are laid over the
finished heights as well, and leave the streams open.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.errors import TerrainError
from terrain.land.countries import countries_of, usual_relief, usual_sea
from terrain.land.curves import smoothstep
from terrain.land.edits.cover import Covers
from terrain.land.edits.drainage import breach, burn, chain_along
from terrain.land.edits.forms import formed
from terrain.land.edits.frame import Frame, first_window, is_coarse
from terrain.land.edits.layering import Layering, Reach, window_grid, window_span
from terrain.land.edits.shores import river_width
from terrain.land.edits.site import F, Site
from terrain.land.erosion.local import streams
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.drainage import links
from terrain.land.erosion.local.geology import COARSE_BLOCK, Geology
from terrain.land.erosion.local.landscape import Landscape
from terrain.land.erosion.local.waters import MAIN_RIVER
from terrain.land.quadtree.grid import Grid
from terrain.land.quadtree.window import Window
from terrain.land.water.flow import accumulate, carry_greatest, lowest_first
from terrain.land.water.raster import rasterise, samples_near
from terrain.land.water.reaches import Places
from terrain.land.water.waters import Waters
from terrain.recipe.edits.edit import Edit
from terrain.recipe.edits.painting import Paint
from terrain.recipe.edits.shaping import Crater, River
from terrain.recipe.ground import Ground

CRATER_BOWL = 0.8  # of its radius; a pit within this is meant
LARGEST_SITE = 2**24
BURIED = 0.02  # of a cell; ground that rises more has lost its trunk river
OPEN_BANKS = 0.5  # cells of the first level beside a stream
BANK_SLOPES = np.array((0.08, 0.6), F)  # the least and the most, of those
HEIGHTS, AREA, SEDIMENT, TRUNKS, DRAWN = range(5)


class FirstLevel:
    """The planes of a landscape's first level after the edits, and then DRAWN."""

    def __init__(
        self,
        frame: Frame,
        base: Landscape,
        edits: Sequence[Edit],
        ground: Ground,
        landscape_of: Callable[[Ground], Landscape],
    ) -> None:
        self.frame, self._base, self._ground, self._landscape_of = frame, base, ground, landscape_of
        self.edits = [edit for edit in edits if is_coarse(frame, base.first, edit)]
        self._windows = [first_window(frame, base.first, edit) for edit in self.edits]
        for edit, window in zip(self.edits, self._windows, strict=True):
            if window.rows * window.columns > LARGEST_SITE:
                raise TerrainError(f"{edit.origin}: it is too large for so fine a --from file.")
        self._patches = Layering(Reach(self._windows, frame.period), self._patch)

    def read(self, window: Window, before: int | None = None) -> Floats:
        planes = self._base.planes(window)
        planes = np.concatenate((planes, np.zeros_like(planes[:1])))
        for (patch, changed), placed in self._patches.within(window_span(window), before):
            if shared := window.overlap(placed):
                where = True if changed is None else placed.cut(changed, shared)
                np.copyto(window.cut(planes, shared), placed.cut(patch, shared), where=where)
        return planes

    def planes(self, window: Window) -> Floats:
        return self.read(window)[:DRAWN]

    def other_country(self, paint: Paint) -> Ground:
        """The same coast, and the same scale, in the kind of country that is painted."""
        ground = self._ground
        other = replace(ground, landscape=paint.landscape)
        if ground.is_steered:
            return other
        relief = ground.relief and ground.relief * usual_relief(other) / usual_relief(ground)
        return replace(
            other, relief=relief, sea=usual_sea(ground) if ground.sea is None else ground.sea
        )

    def _patch(self, number: int) -> tuple[Floats, NDArray[Any] | None]:
        """Its planes. In a wrapped world it may overlap its repeat, so says where it changed."""
        edit, window = self.edits[number], self._windows[number]
        before = self.read(window, number)
        site, planes = Site(self.frame, edit, window, before[HEIGHTS]), before.copy()
        chain = None
        if isinstance(edit, Paint):
            self._paint(edit, window, planes)
        else:
            change = formed(site, edit)
            planes[HEIGHTS] = change.heights
            planes[SEDIMENT] *= 1 if change.keep is None else change.keep
            if change.course is not None:
                chain = chain_along(site.in_cells(change.course[:, :2]))
                burn(planes[HEIGHTS], chain, site.cell, False)
        spared = pits_of(before[HEIGHTS]) & (planes[HEIGHTS] == before[HEIGHTS])
        if isinstance(edit, Crater):
            spared |= site.from_point(edit.at) < CRATER_BOWL * edit.radius
        breach(planes[HEIGHTS], spared, site.cell)
        if isinstance(edit, River) and chain is not None:  # a breach may have cut across it
            on_chain = burn(planes[HEIGHTS], chain, site.cell, False)
            breach(planes[HEIGHTS], spared, site.cell)  # its banks may dam a tributary, or its end
            cells = _basin(edit, site.cell, float(self._base.geology.typical.runoff))
            planes[DRAWN] = np.maximum(planes[DRAWN], on_chain * F(cells))
        reroute(planes, before, site.cell)
        return planes, (planes != before).any(axis=0) if self.frame.period else None

    def _paint(self, edit: Paint, window: Window, planes: Floats) -> None:
        other = self._landscape_of(self.other_country(edit)).planes(window)
        covers = Covers(self.frame, [edit], of_country=True)
        for _, (rows, columns), share in covers.over(window_grid(window)):
            own = planes[:DRAWN, rows, columns]
            own += (other[:, rows, columns] - own) * share


def pits_of(heights: Floats) -> NDArray[np.bool_]:
    pits: NDArray[np.bool_] = links(np.ascontiguousarray(heights))[0].reshape(heights.shape) < 0
    return pits


def reroute(planes: Floats, before: Floats, cell: float) -> None:
    """Carry the drained areas down the new slopes, in place."""
    heights, rise = planes[HEIGHTS], planes[HEIGHTS] - before[HEIGHTS]
    order, receiver = lowest_first(heights.ravel()), links(heights)[1]
    inflow = before[AREA].copy()
    inflow[2:-2, 2:-2] = 1
    area = accumulate(inflow.ravel(), order, receiver).reshape(heights.shape)
    planes[AREA] = np.where(rise == 0, planes[AREA], area)
    planes[TRUNKS] = np.where(rise > BURIED * cell, 1, planes[TRUNKS])
    # Only what passes a changed point has a new way, and may replace what was there.
    is_moved = carry_greatest((rise != 0).astype(F).ravel(), order, receiver).reshape(heights.shape)
    carry_greatest(planes[DRAWN].ravel(), order, receiver)
    trunks = carry_greatest(planes[TRUNKS].flatten(), order, receiver).reshape(heights.shape)
    planes[TRUNKS] = np.maximum(np.where(is_moved > 0, trunks, planes[TRUNKS]), planes[DRAWN])


def _basin(edit: River, cell: float, runoff: float) -> float:
    """The cells that drain to a stream of the edit's width; at least those of a main river."""
    half = max(river_width(edit) / 2 - float(streams.LEAST_HALF_WIDTH), 0) / float(
        streams.HALF_WIDTH
    )
    slowing = half * half / float(streams.GREAT_RIVER) / 2
    across = (slowing + np.sqrt(slowing * slowing + half * half)) * 1000 / cell
    return float(max(across * across, MAIN_RIVER * 1.25 / runoff))


class EditedGeology(Geology):
    """Another's setting, with the kinds of country that are painted on it and the drawn rivers."""

    def __init__(self, base: Geology, first: FirstLevel) -> None:
        vars(self).update(vars(base))
        self._base, self._first = base, first
        self._paints = [edit for edit in first.edits if isinstance(edit, Paint)]
        if self._paints:
            kinds = {paint.landscape: paint for paint in self._paints}
            self._kinds, self._covers = (
                list(kinds),
                Covers(first.frame, self._paints, of_country=True),
            )
            others = [countries_of(first.other_country(paint))[0] for paint in kinds.values()]
            self.countries = [*base.countries, *others]
            self.regions = Blocks(base.regions.level, COARSE_BLOCK, self._regions)

    def drawn_rivers(self, window: Window) -> Floats:
        drawn: Floats = self._first.read(window)[DRAWN]
        return drawn

    def _regions(self, window: Window) -> Floats:
        vigour, *own = self._base.regions.read(window)
        shares = np.stack((*(own or [np.ones_like(vigour)]), *(0 * vigour for _ in self._kinds)))
        for paint, where, share in self._covers.over(window_grid(window)):
            assert isinstance(paint, Paint)
            shares[:, where[0], where[1]] *= 1 - share
            shares[self._kinds.index(paint.landscape) - len(self._kinds)][where] += share
        return np.concatenate((vigour[None], shares))


def keep_streams_open(waters: Waters, before: Floats, heights: Floats, grid: Grid) -> None:
    """Take away, in place, what an edit has piled on a stream."""
    if (is_raised := heights > before).any():
        reaches = waters.reaches(grid)
        rows, columns = reaches.samples(grid)
        half = reaches.half_width
        widths = half * _are_near(is_raised, rows, columns, reaches.place, reaches.run, half)
        clearance, bed = rasterise(reaches, grid, widths, OPEN_BANKS, reaches.bed)
        near = np.divmod(np.flatnonzero((clearance < OPEN_BANKS) & is_raised), heights.shape[1])
        aside = np.maximum(clearance[near], 0)
        # Low fill needs no steep bank.
        rise = np.clip((heights[near] - bed[near]) / F(OPEN_BANKS), *F(reaches.cell) * BANK_SLOPES)
        bank = np.maximum(before[near], bed[near] + aside * rise)
        over = np.maximum(heights[near] - bank, 0)
        heights[near] -= over * (1 - smoothstep(aside / F(OPEN_BANKS)))


@kernel
def _are_near(
    mask: NDArray[np.bool_], rows: Places, columns: Places, place: Places, run: Places, half: Floats
) -> NDArray[np.bool_]:
    """Whether each reach's open banks may hold a sample of the mask. Most are far from any edit."""
    is_near = np.empty(len(place), np.bool_)
    for node in range(len(place)):
        radius, found = half[node] + OPEN_BANKS, False
        top, bottom = samples_near(rows, place[node, 0], run[node, 0], radius)
        left, right = samples_near(columns, place[node, 1], run[node, 1], radius)
        for i in range(np.uintp(top), np.uintp(bottom)):
            for j in range(np.uintp(left), np.uintp(right)):
                found |= mask[i, j]
        is_near[node] = found
    return is_near
