"""The blur along a line that edits and roads share."""

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel


@kernel
def ease(rows: NDArray[np.floating], passes: int) -> None:
    """1-2-1 blurs down each column, in place. The first and last rows stay."""
    for _ in range(passes):
        for axis in range(rows.shape[1]):
            before = rows[0, axis]
            for at in range(1, len(rows) - 1):
                own = rows[at, axis]
                before, rows[at, axis] = own, (before + rows[at + 1, axis] + (own + own)) / 4
