"""Iterated function systems and the chaos game. Importing this loads Numba.

map: a 3 by 3 matrix that takes (x, y, 1) to a smaller copy of the figure
attractor: the figure that is made of its own copies under the maps
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.recursion.chance import Chance

Reals = NDArray[np.float64]
SETTLING_THROWS = 2000  # they bring the point onto the attractor, and are not kept


class Copy(NamedTuple):
    map: Reals
    share: float  # of all the points


def chaos_game(maps: Reals, shares: Reals, throws: int, chance: Chance) -> Reals:
    """Pick a map at random, move the point by it, and mark where it lands; again and again."""
    # A bit generator's raw stream, unlike a Generator's, is the same in every NumPy.
    dice = np.random.PCG64(chance.below(2**53)).random_raw(SETTLING_THROWS + throws) / 2.0**64
    picks = np.searchsorted(np.cumsum(shares)[:-1], dice, side="right")
    return _follow(maps, picks)[SETTLING_THROWS:]


@kernel
def _follow(maps: Reals, picks: NDArray[np.intp]) -> Reals:
    points, x, y = np.empty((len(picks), 2)), 0.0, 0.0
    for throw, pick in enumerate(picks):
        m = maps[pick]
        x, y = m[0, 0] * x + m[0, 1] * y + m[0, 2], m[1, 0] * x + m[1, 1] * y + m[1, 2]
        points[throw, 0], points[throw, 1] = x, y
    return points


def copies(maps: Reals, shares: Reals, largest_share: float) -> Iterator[Copy]:
    """The attractor as its own copies: split each by the maps, until it has few enough points."""
    pending = [Copy(np.eye(3), 1.0)]
    while pending:
        whole = pending.pop()
        if whole.share <= largest_share:
            yield whole
        else:
            pending += map(Copy, whole.map @ maps, whole.share * shares)
