"""Midpoint displacement, a whole window at a time.

A window is refined from the slightly larger window one level up, which is refined from the one
above it, up to a lattice of known heights. `textbook.py` says the same patch by patch.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Window
from terrain.strips import for_shares, strips_of

Heights = Callable[[Window], Floats]
# For the cells' north sides, west sides and centres in turn: the means, and their displacements.
Midpoints = Iterator[tuple[Floats, Floats]]
STRIP_CELLS = 2**20  # with fewer, threads spend their time handing over the interpreter's lock
HALF, QUARTER, ROOT_TWO = np.float32(0.5), np.float32(0.25), np.float32(np.sqrt(2))


class Lattice(NamedTuple):
    """Heights for any window of one level."""

    level: int
    heights: Heights


class Rule(NamedTuple):
    """How to split cells in four."""

    midpoints: Callable[[Floats, "Rule", Window], Midpoints]
    offsets: Offsets
    spread: Callable[[int], float]  # a side's standard deviation, by the level of its cell
    rugged: Callable[[int], float] | None = None  # more, as a share of the fall across the cell

    def displacements(self, corners: Floats, cells: Window) -> list[Floats]:
        """For the north sides, west sides and centres of the cells."""
        spread: Floats | np.float32 = np.float32(self.spread(cells.level))
        if self.rugged:
            spread = _with_fall(spread, corners, self.rugged(cells.level))
        displacements = self.offsets.of_cells(cells)
        for each in displacements:
            each *= spread
        return displacements


def refine(lattice: Lattice, rule: Rule, window: Window) -> Floats:
    """The heights in a window at the lattice's level or any finer one."""
    if window.level == lattice.level:
        return lattice.heights(window)
    heights = np.empty((window.rows, window.columns), np.float32)

    def fill(start: int, stop: int) -> None:
        _fill(lattice, rule, window.band(start, stop), heights[start:stop])

    for_shares(fill, window.rows, window.columns, "Raising the land")
    return heights


def refined(lattice: Lattice, rule: Rule, level: int) -> Lattice:
    return Lattice(level, partial(refine, lattice, rule))


def cached(lattice: Lattice, window: Window) -> Lattice:
    """The lattice with one window worked out now, to serve the windows inside it."""
    values = lattice.heights(window)

    def heights(wanted: Window) -> Floats:
        inside = window.overlap(wanted) == wanted
        return window.cut(values, wanted) if inside else lattice.heights(wanted)

    return Lattice(window.level, heights)


def _fill(lattice: Lattice, rule: Rule, window: Window, heights: Floats) -> Floats:
    above = window.parent()
    if above.level == lattice.level:
        parents = lattice.heights(above)
    else:
        parents = _fill(lattice, rule, above, np.empty((above.rows, above.columns), np.float32))
    for start, stop in strips_of(window.rows, window.columns, STRIP_CELLS):
        band = window.band(start, stop)
        _split(above.cut(parents, band.parent()), rule, band, heights[start:stop])
    return heights


def _split(parents: Floats, rule: Rule, window: Window, heights: Floats) -> None:
    level, top, left, rows, columns = window.parent()
    cells = Window(level, top + 1, left + 1, rows - 3, columns - 3)
    first_row, first_column = window.top % 2, window.left % 2

    def aligned(odd_row: int, odd_column: int, *planes: Floats) -> list[Floats]:
        """Every second height each way, and the parts of the planes that fall on them."""
        target = heights[odd_row ^ first_row :: 2, odd_column ^ first_column :: 2]
        skipped = (plane[first_row > odd_row :, first_column > odd_column :] for plane in planes)
        return [target, *(plane[: target.shape[0], : target.shape[1]] for plane in skipped)]

    target, kept = aligned(0, 0, parents[1:-2, 1:-2])
    target[:] = kept
    for odd, pair in zip(
        ((0, 1), (1, 0), (1, 1)), rule.midpoints(parents, rule, cells), strict=True
    ):
        target, mean, displacement = aligned(*odd, *pair)
        np.add(mean, displacement, out=target)


def linear(parents: Floats, rule: Rule, cells: Window) -> Midpoints:
    """The textbook's means: of a side's two ends, and of a cell's four corners."""
    corners = parents[1:-1, 1:-1]
    north, west, centre = rule.displacements(corners, cells)
    along = corners[:, :-1] + corners[:, 1:]
    yield along[:-1] * HALF, north
    yield (corners[:-1, :-1] + corners[1:, :-1]) * HALF, west
    yield (along[:-1] + along[1:]) * QUARTER, centre * ROOT_TWO


def diamond_square(parents: Floats, rule: Rule, cells: Window) -> Midpoints:
    """Centres first; then each side from its two ends and the centres on either hand."""
    level, top, left, rows, columns = cells
    corners = parents[:-1, :-1]
    with_neighbours = Window(level, top - 1, left - 1, rows + 1, columns + 1)
    north, west, centre = rule.displacements(corners, with_neighbours)
    along = corners[:, :-1] + corners[:, 1:]
    down = corners[1:-1, 1:-1] + corners[2:, 1:-1]
    mean, centre = (along[:-1] + along[1:]) * QUARTER, centre * ROOT_TWO
    middles = mean + centre
    yield (along[1:-1, 1:] + (middles[:-1, 1:] + middles[1:, 1:])) * QUARTER, north[1:, 1:]
    yield (down + (middles[1:, :-1] + middles[1:, 1:])) * QUARTER, west[1:, 1:]
    yield mean[1:, 1:], centre[1:, 1:]


def cubic(parents: Floats, rule: Rule, cells: Window) -> Midpoints:
    """Midpoints of the curve through four points in line, which leaves no creases."""
    north, west, centre = rule.displacements(parents[1:-1, 1:-1], cells)
    own = parents[:, 1:-2]
    along = halfway(parents[:, :-3], own, parents[:, 2:-1], parents[:, 3:])
    yield along[1:-2], north
    yield halfway(own[:-3], own[1:-2], own[2:-1], own[3:]), west
    yield halfway(along[:-3], along[1:-2], along[2:-1], along[3:]), centre


def halfway(before: Floats, start: Floats, end: Floats, after: Floats) -> Floats:
    near, far = start + end, before + after
    near *= np.float32(9 / 16)
    far *= np.float32(1 / 16)
    near -= far
    return near


def _with_fall(spread: Floats | np.float32, corners: Floats, rugged: float) -> Floats:
    """Steep ground gets large offsets and plains small ones, whatever made them so."""
    fall, other = corners[1:, 1:] - corners[:-1, :-1], corners[1:, :-1] - corners[:-1, 1:]
    fall *= fall
    other *= other
    fall += other
    np.sqrt(fall, out=fall)
    fall *= np.float32(rugged)
    fall += spread
    return fall
