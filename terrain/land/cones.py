"""The envelope of cones that stand on a grid's points."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel

KNIGHT = 2  # points that a knight's move goes along one axis


@kernel
def under(values: Floats, rise: np.float32) -> Floats:
    """The highest surface below the values that rises by no more than `rise` in a cell."""
    (rows, columns), far = values.shape, np.float32(np.inf)
    diagonal, knight = rise * np.sqrt(np.float32(2)), rise * np.sqrt(np.float32(5))
    around = np.full((rows + 2 * KNIGHT, columns + 2 * KNIGHT), far)
    lowest = np.empty_like(values)
    for way in (1, -1):
        given = values if way == 1 else lowest
        for row in range(rows):
            i = row if way == 1 else rows - 1 - row
            # From the two rows that the scan has passed. The knight's moves keep cones round.
            last, earlier = i + KNIGHT - way, i + KNIGHT - 2 * way
            for j in range(columns):
                slanted = min(around[last, j + 1], around[last, j + 3]) + diagonal
                wide = min(around[last, j], around[last, j + 4])
                long = min(around[earlier, j + 1], around[earlier, j + 3])
                straight = min(given[i, j], around[last, j + 2] + rise)
                lowest[i, j] = min(min(straight, slanted), min(wide, long) + knight)
            before = far
            for column in range(columns):
                at = np.uintp(column if way == 1 else columns - 1 - column)
                before += rise
                if before < lowest[i, at]:  # a branch, so that few points wait for the last
                    lowest[i, at] = before
                else:
                    before = lowest[i, at]
            for j in range(columns):
                around[i + KNIGHT, j + KNIGHT] = lowest[i, j]
    return lowest
