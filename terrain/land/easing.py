"""The blur along a line that edits and roads share."""

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel


@kernel
def ease(rows: NDArray[np.floating], passes: int) -> None:
    """1-2-1 blurs down each column, in place. The first and last rows stay."""
    width, values = rows.shape[1], rows.ravel()
    above, inner = np.empty_like(values), values[width:]
    own, below = above[width:], above[2 * width :]
    for _ in range(passes):
        for at in range(values.size):
            above[at] = values[at]
        for at in range(below.size):
            inner[at] = (above[at] + below[at] + (own[at] + own[at])) * np.float32(0.25)
