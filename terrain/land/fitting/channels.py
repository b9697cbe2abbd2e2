"""The rivers as segments at the height of their water, which no earthwork may fill."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.fitting.lines import (
    EAST,
    END_EAST,
    END_HEIGHT,
    END_SOUTH,
    HALF,
    HEIGHT,
    REACH,
    SOUTH,
    Array,
    Box,
    acts_on,
    joined,
    norm,
    touching,
)
from terrain.land.fitting.stencils import dilated
from terrain.land.quadtree.grid import Grid
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import FLOWING, SEA, Reaches

TOWPATH = 2.0  # metres of bank that stay as they are on each side of a river
TIGHT_BEND = TOWPATH / 2  # metres from a river's vertex to the line between its neighbours
LATTICE_BED, WIDEST_BED = 0.75, 20.0  # half of a bed that is cut afterwards, in cells and in metres
RIVERSIDE = 8.0  # metres beyond the towpath over which earthworks give way to a river
FARTHEST_BANK = WIDEST_BED + RIVERSIDE  # metres from a river's water at which it still acts
MUDFLAT, OPEN_WATER = 0.0625, -0.5  # metres above the sea, between which an inlet's shallows lie
MOUTH = 10.0  # metres round a river's end that stay open, so that it gets past a quay
INLET, MOST_INLET_CELLS = 24.0, 4  # metres from each shore, across which two quays might meet
CREEK_BED = 1.25  # cells to each side, since finer levels bend a creek


class Channels(NamedTuple):
    """From north to south. So any two surveys list those that they share in one order."""

    segments: Array
    middles: Array  # metres south
    eastings: Array  # of the middles too; they are quicker to scan than the whole table
    farthest: float  # metres from its middle, along either axis, at which any of them acts

    @classmethod
    def of(cls, tables: Iterable[Array], box: Box) -> "Channels":
        segments = joined(touching(table, box) for table in tables)
        return cls._of_sorted(segments.take(_southwards(segments), axis=0))

    @classmethod
    def _of_sorted(cls, segments: Array) -> "Channels":
        return cls(segments, *_measured(segments))

    def near(self, box: Box) -> Array:
        """Those that act on some of the box."""
        return self.segments.take(_near(*self, *map(float, box)), axis=0)

    def part(self, box: Box) -> "Channels":
        return self._of_sorted(self.near(box))


@kernel
def _near(
    segments: Array, middles: Array, eastings: Array, farthest: float,
    west: float, north: float, east: float, south: float,
) -> Array:  # fmt: skip
    first = np.searchsorted(middles, north - farthest)
    last = np.searchsorted(middles, south + farthest)
    numbers, beside, count = np.empty(last - first, np.intp), np.uintp(0), 0
    for at in range(np.uintp(first), np.uintp(last)):
        numbers[beside] = at
        beside += np.uintp((west - farthest <= eastings[at]) & (eastings[at] <= east + farthest))
    for number in numbers[:beside]:
        numbers[count] = number
        count += acts_on(segments, np.uintp(number), west, north, east, south)
    return numbers[:count]


@kernel
def _measured(segments: Array) -> tuple[Array, Array, float]:
    south, east, farthest = np.empty(len(segments)), np.empty(len(segments)), 0.0
    for at in range(len(segments)):
        x, end_x = segments[at, EAST], segments[at, END_EAST]
        y, end_y = segments[at, SOUTH], segments[at, END_SOUTH]
        south[at], east[at] = (y + end_y) / 2, (x + end_x) / 2
        farthest = max(farthest, max(abs(end_x - x), abs(end_y - y)) + segments[at, HALF])
    return south, east, farthest + 2 * RIVERSIDE


def channels_of(reaches: Reaches, grid: Grid, *, is_landscape: bool) -> list[Array]:
    """Tables of segments, for the reaches that were found for this grid."""
    places, nodes = placed(reaches, grid)
    ends = places[reaches.mouth[nodes] == SEA]
    flows = np.flatnonzero(reaches.mouth[nodes] == FLOWING)
    places, nodes = places.take(flows, axis=0), nodes[flows]
    level, run = reaches.bed + reaches.depth, reaches.run * reaches.cell
    table = np.empty((len(nodes), REACH + 1))
    for axis, (start, end) in enumerate(((EAST, END_EAST), (SOUTH, END_SOUTH))):
        table[:, start] = places[:, axis]
        table[:, end] = places[:, axis] + run[:, 1 - axis][nodes]
    table[:, HEIGHT], table[:, END_HEIGHT] = level[nodes], level[reaches.receiver[nodes]]
    least = 0 if is_landscape else min(LATTICE_BED * reaches.cell, WIDEST_BED)
    table[:, HALF] = np.maximum(reaches.half_width[nodes] * reaches.cell + TOWPATH, least)
    table[:, REACH] = RIVERSIDE
    if not reaches.has_banks:
        return [table]
    return [*_paired(table), _shallows(ends[:, 0], ends[:, 1], MOUTH)]


def creek_margin(cell: float) -> int:
    """Points that `creeks_of` reads beyond its answer."""
    return 2 * _inlet_cells(cell) + 1


def _inlet_cells(cell: float) -> int:
    return min(max(round(INLET / cell), 1), MOST_INLET_CELLS)


def creeks_of(heights: Floats, window: Window, cell: float) -> Array:
    """Segments of no length, in the shallows and inlets between a landscape's rivers and sea."""
    is_low, inlet, margin = heights <= MUDFLAT, _inlet_cells(cell), creek_margin(cell)
    is_open = (heights < OPEN_WATER) & ~dilated(~is_low, inlet)
    is_creek = is_low & ~dilated(is_open, inlet)
    is_creek = is_low & dilated(is_creek)
    is_creek = is_creek[margin:-margin, margin:-margin]
    rows, columns = np.divmod(np.flatnonzero(is_creek), is_creek.shape[1])
    east, south = columns + margin + window.left, rows + margin + window.top
    return _shallows(east * cell, south * cell, min(CREEK_BED * cell, WIDEST_BED))


def _shallows(east: Array, south: Array, radius: float) -> Array:
    table = np.zeros((len(east), REACH + 1))
    table[:, EAST] = table[:, END_EAST] = east
    table[:, SOUTH] = table[:, END_SOUTH] = south
    table[:, HALF], table[:, REACH] = radius, RIVERSIDE
    return table


def without_creeks(segments: Array) -> Array:
    has_length = (segments[:, :HEIGHT] != segments[:, END_EAST:END_HEIGHT]).any(axis=1)
    return segments.compress(has_length, axis=0)


def distinct(segments: Array) -> Array:
    """Each once and in one order, whichever works brought them."""
    segments = segments.take(_southwards(segments), axis=0)
    is_new = np.ones(len(segments), bool)
    is_new[1:] = (segments[1:] != segments[:-1]).any(axis=1)
    return segments.compress(is_new, axis=0)


def placed(reaches: Reaches, grid: Grid) -> tuple[Array, Array]:
    """The nodes' places in metres, and which node each is of. A node of a wrapped world is listed
    once for each repeat that may touch the grid."""
    rows, columns = reaches.samples(grid)
    first = [axis._replace(samples=1).locate(reaches.level)[0][0] for axis in grid]
    corner = np.array(first) - np.floor((rows[0], columns[0]))  # what `samples` took off
    shifts = corner + np.array(list(reaches.shifts(rows, columns)))
    south, east = (
        (reaches.place[:, axis] + shifts[:, axis, None]).ravel() * reaches.cell for axis in (0, 1)
    )
    return np.column_stack((east, south)), np.tile(np.arange(len(reaches.place)), len(shifts))


def _paired(table: Array) -> list[Array]:
    """A chord for each two segments, and those two as well in a tight bend. A coarser map of a
    landscape leaves out every second vertex of a river, and has its channel along the chords.

    Only a landscape's own rivers have banks. Their links have even numbers of segments, listed
    from the lowest.
    """
    pairs = table.reshape(-1, 2, table.shape[1])
    lower, upper, chords = pairs[:, 0], pairs[:, 1], pairs[:, 1].copy()
    chords[:, END_EAST:HALF] = lower[:, END_EAST:HALF]
    chords[:, HALF] = np.maximum(lower[:, HALF], upper[:, HALF])
    east, south = (lower[:, axis + END_EAST] - upper[:, axis] for axis in (EAST, SOUTH))
    x, y = (lower[:, axis] - upper[:, axis] for axis in (EAST, SOUTH))
    is_tight = np.abs(x * south - y * east) > TIGHT_BEND * norm(east, south)
    return [chords, pairs.compress(is_tight, axis=0).reshape(-1, table.shape[1])]


def _southwards(segments: Array) -> Array:
    """Their order. The few ties are settled apart, which is far quicker than one sort by all."""
    south = _measured(segments)[0]
    order = south.argsort()
    is_level = np.diff(south[order]) == 0
    is_tied = np.zeros(len(order), bool)
    is_tied[1:] = is_level
    is_tied[:-1] |= is_level
    tied = order[is_tied]
    order[is_tied] = tied[np.lexsort((*segments[tied].T, south[tied]))]
    return order
