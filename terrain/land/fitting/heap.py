"""A binary heap of points for kernels, in which a point's key may be lowered.

`keys` and `points` are in the heap's order, and `slots` has each point's place in it, or -1.
Of two equal keys, the lower point's comes first.
"""

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import inlined
from terrain.land.fitting.lines import Array

Numbers = NDArray[np.int32]


@inlined
def offer(keys: Array, points: Numbers, slots: Numbers, size: int, key: float, point: int) -> int:
    """Add a point or lower its key. Returns the new size."""
    slot = slots[point]
    _rise(keys, points, slots, size if slot < 0 else slot, key, point)
    return int(size + (slot < 0))


@inlined
def drop_first(keys: Array, points: Numbers, slots: Numbers, size: int) -> int:
    """Returns the new size."""
    size, slot, child = size - 1, 0, 1
    key, point = keys[size], points[size]
    keys[size] = np.inf  # so that an only child wins
    while child < size:
        left, right = np.uintp(child), np.uintp(child + 1)
        child += _is_before(keys[right], points[right], keys[left], points[left])
        _put(keys, points, slots, slot, keys[np.uintp(child)], points[np.uintp(child)])
        slot, child = child, 2 * child + 1
    if size:
        _rise(keys, points, slots, slot, key, point)
    return size


@inlined
def _rise(keys: Array, points: Numbers, slots: Numbers, slot: int, key: float, point: int) -> None:
    while slot:
        parent = np.uintp((slot - 1) >> 1)
        if not _is_before(key, point, keys[parent], points[parent]):
            break
        _put(keys, points, slots, slot, keys[parent], points[parent])
        slot = (slot - 1) >> 1
    _put(keys, points, slots, slot, key, point)


@inlined
def _put(keys: Array, points: Numbers, slots: Numbers, slot: int, key: float, point: int) -> None:
    keys[np.uintp(slot)], points[np.uintp(slot)], slots[np.uintp(point)] = key, point, slot


@inlined
def _is_before(key: float, point: int, other_key: float, other: int) -> bool:
    return (key < other_key) | ((key == other_key) & (point < other))
