"""`Offsets` and its smooth fields, compiled.

A landscape draws so often that NumPy's many small steps would keep threads waiting for each other.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.quadtree.offsets import (
    AXIS_MIX,
    CENTRE,
    LAST_AXIS_MIX,
    NORTH_SIDE,
    POINT_MIX,
    TABLE_BITS,
    WEST_SIDE,
    KeyedAxis,
    Offsets,
    normal_table,
)
from terrain.land.quadtree.refine import Rule, cubic, halfway
from terrain.land.quadtree.window import Window
from terrain.land.shaping.methods import displaced

Words = NDArray[np.uint32]
_halfway = inlined(halfway)


class Chance(Offsets):
    def normal(self, window: Window) -> Floats:
        values: Floats = _normal(*self.axes(window), normal_table(), 1)[0]
        return values

    def shares(self, window: Window) -> NDArray[np.float64]:
        """The first row of `uniform`."""
        return _shares(*self.axes(window))

    def field(self, spread: Callable[[int], float], window: Window) -> Floats:
        """The same as `displaced` gives with cubic midpoints."""
        if window.level == (self.period.level if self.period else 0):
            return displaced(Rule(cubic, self, spread), window.level).heights(window)
        above = window.parent()
        offsets = _normal(*self.axes(above), normal_table(), CENTRE + 1)
        parents = np.ascontiguousarray(self.field(spread, above))
        heights = np.empty((2 * above.rows - 6, 2 * above.columns - 6), np.float32)
        _split(parents, offsets, np.float32(spread(above.level)), heights)
        return heights[window.top % 2 :, window.left % 2 :][: window.rows, : window.columns]


@inlined
def _words(axis: KeyedAxis) -> Words:
    key, first, count, period = axis
    words = np.empty(count, np.uint32)
    for at in range(count):
        word = np.uint64((first + at) % period if period else first + at) + key
        for factor, shift in AXIS_MIX:
            word *= factor
            word ^= word >> shift
        words[at] = word * LAST_AXIS_MIX >> np.uint64(32)
    return words


@inlined
def _mixed(down: np.uint32, across: np.uint32) -> np.uint32:
    word = np.uint32(np.uint32(down ^ across) * POINT_MIX[0])
    return np.uint32(np.uint32(word ^ word >> np.uint32(16)) * POINT_MIX[1])


@kernel
def _shares(rows: KeyedAxis, columns: KeyedAxis) -> NDArray[np.float64]:
    down, across = _words(rows), _words(columns)
    shares = np.empty(len(across))
    for j in range(len(across)):
        shares[j] = (_mixed(down[0], across[j]) >> np.uint32(8)) * 2.0**-24
    return shares


@kernel
def _normal(rows: KeyedAxis, columns: KeyedAxis, table: Floats, draws: int) -> Floats:
    """[draw, row, column]. Each point's draws are entries that follow one another in the table."""
    down, across = _words(rows), _words(columns)
    values, entries = np.empty((draws, len(down), len(across)), np.float32), np.empty_like(across)
    for i in range(len(down)):
        for j in range(len(across)):
            entries[j] = _mixed(down[i], across[j]) >> np.uint32(32 - TABLE_BITS)
        for draw in range(draws):
            drawn, shifted = values[draw, i], table[draw:]
            for j in range(len(across)):
                drawn[j] = shifted[entries[j]]
    return values


@kernel
def _split(parents: Floats, offsets: Floats, spread: np.float32, heights: Floats) -> None:
    """Four heights for each cell that has a parent before it and two after."""
    cells = heights.shape[1] // 2
    along = np.empty((len(parents), cells), np.float32)
    for i in range(len(parents)):
        row = parents[i]
        for j in range(cells):
            along[i, j] = _halfway(row[j], row[j + 1], row[j + 2], row[j + 3])
    for i in range(len(heights) // 2):
        for j in range(cells):
            y, x = i + 1, j + 1
            west = _halfway(parents[i, x], parents[y, x], parents[i + 2, x], parents[i + 3, x])
            centre = _halfway(along[i, j], along[y, j], along[i + 2, j], along[i + 3, j])
            heights[2 * i, 2 * j] = parents[y, x]
            heights[2 * i, 2 * j + 1] = along[y, j] + offsets[NORTH_SIDE, y, x] * spread
            heights[2 * i + 1, 2 * j] = west + offsets[WEST_SIDE, y, x] * spread
            heights[2 * i + 1, 2 * j + 1] = centre + offsets[CENTRE, y, x] * spread
