"""The box-counting dimension: how fast the boxes that touch a shape multiply as they shrink."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Boxes = NDArray[np.bool_]


def touched_boxes(finest: Boxes) -> list[Boxes]:
    """The boxes that the shape touches, at 1, 2, 4 and so on a side, up to those given."""
    half = len(finest) // 2
    if half == 0:
        return [finest]
    return [*touched_boxes(np.asarray(finest.reshape(half, 2, half, 2).any(axis=(1, 3)))), finest]


def crossed_by_coast(land: Boxes) -> Boxes:
    """The cells of a grid that have both land and sea at their corners."""
    corner = land[:-1, :-1]
    crossed: Boxes = (
        (corner != land[1:, :-1]) | (corner != land[:-1, 1:]) | (corner != land[1:, 1:])
    )
    return crossed


def fitted_line(across: Sequence[int], counts: Sequence[int]) -> tuple[float, float]:
    """The slope and the intercept of log2 count against log2 boxes across, by least squares."""
    slope, intercept = np.polyfit(np.log2(across), np.log2(counts), 1)
    return float(slope), float(intercept)
