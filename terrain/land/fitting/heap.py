"""A heap of points for kernels, in which a point's cost may be lowered.

A key holds a cost's bits above a point's number, so one comparison orders both. `keys` starts full
of NO_KEY, and `slots` has each point's place in it, or -1.
"""

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import inlined

Keys = NDArray[np.int64]
Slots = NDArray[np.int32]
NO_KEY, POINT = 2**63 - 1, 2**32 - 1
CHILDREN = 4  # of each key; a shallow heap has fewer branches to guess


@inlined
def key_of(cost: float, point: int) -> int:
    """The cost must not be negative."""
    return int(np.int64(np.float32(cost).view(np.int32)) << 32 | point)


@inlined
def offer(keys: Keys, slots: Slots, size: int, key: int) -> int:
    """Add a point or lower its cost. Returns the new size."""
    slot = slots[np.uintp(key & POINT)]
    _rise(keys, slots, size if slot < 0 else slot, key)
    return int(size + (slot < 0))


@inlined
def drop_first(keys: Keys, slots: Slots, size: int) -> int:
    """Returns the new size."""
    size, slot, child = size - 1, 0, 1
    key, keys[size] = keys[size], NO_KEY
    while child < size:
        a, b = keys[np.uintp(child)], keys[np.uintp(child + 1)]
        c, d = keys[np.uintp(child + 2)], keys[np.uintp(child + 3)]
        least = min(min(a, b), min(c, d))
        _put(keys, slots, slot, least)
        slot = child + (least == b) + 2 * (least == c) + 3 * (least == d)
        child = CHILDREN * slot + 1
    if size:
        _rise(keys, slots, slot, key)
    return size


@inlined
def _rise(keys: Keys, slots: Slots, slot: int, key: int) -> None:
    while slot:
        parent = np.uintp(slot - 1) // np.uintp(CHILDREN)
        if keys[parent] < key:
            break
        _put(keys, slots, slot, keys[parent])
        slot = int(np.intp(parent))
    _put(keys, slots, slot, key)


@inlined
def _put(keys: Keys, slots: Slots, slot: int, key: int) -> None:
    keys[np.uintp(slot)], slots[np.uintp(key & POINT)] = key, slot
