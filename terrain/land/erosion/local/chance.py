"""`Offsets`, compiled. A landscape draws so often that NumPy's steps would keep threads waiting."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.quadtree.offsets import (
    AXIS_MIX,
    LAST_AXIS_MIX,
    POINT_MIX,
    TABLE_BITS,
    KeyedAxis,
    Offsets,
    normal_table,
)
from terrain.land.quadtree.window import Window

Words = NDArray[np.uint32]


class Chance(Offsets):
    def normal(self, window: Window) -> Floats:
        return _normal(*self.axes(window), normal_table())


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


@kernel
def _normal(rows: KeyedAxis, columns: KeyedAxis, table: Floats) -> Floats:
    down, across = _words(rows), _words(columns)
    values, entries = np.empty((len(down), len(across)), np.float32), np.empty_like(across)
    for i in range(len(down)):
        for j in range(len(across)):
            word = np.uint32(np.uint32(down[i] ^ across[j]) * POINT_MIX[0])
            word = np.uint32(np.uint32(word ^ word >> np.uint32(16)) * POINT_MIX[1])
            entries[j] = word >> np.uint32(32 - TABLE_BITS)
        for j in range(len(across)):
            values[i, j] = table[entries[j]]
    return values
