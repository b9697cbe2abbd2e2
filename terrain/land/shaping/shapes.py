"""Outlines of land. Each bends a raw field so that its high ground falls within the outline."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.quadtree.window import Outline, Window

OPEN_SEA = np.float32(-2.4)


class Shape(NamedTuple):
    sea: float  # the usual share under water
    least_sea: float  # with less, the land would run into the sea's square edge
    grain: int  # the level of the field's main features
    lift: Callable[[Floats, Floats], Floats] | None = None  # by x and y, -1 to 1 across the map
    freedom: float = 1  # how far the field may stray from the outline
    summit: Callable[[Floats], Floats] | None = None  # by distance; stands in for the ranges

    @property
    def has_open_sea(self) -> bool:
        return self.least_sea > 0


def _distance(x: Floats, y: Floats) -> Floats:
    return np.sqrt(x * x + y * y)


def _rounded_square(x: Floats, y: Floats) -> Floats:
    distance: Floats = (np.sqrt(_distance(x * x, y * y)) * 2 + _distance(x, y)) / 3
    return distance


def _dome(x: Floats, y: Floats) -> Floats:
    return 1.5 - 3 * _distance(x, y)


def _shelf(x: Floats, y: Floats) -> Floats:
    return 0.5 - 2.2 * smoothstep(_rounded_square(x, y) * 1.4 - 0.55)


def _bank(x: Floats, y: Floats) -> Floats:
    """Nearly level, so that the field's own bumps stand apart as islands."""
    return -0.9 * smoothstep(_rounded_square(x, y) * 2 - 1.1)


def _ring(x: Floats, y: Floats) -> Floats:
    beyond = _distance(x, y) - 0.58
    return 1 - np.where(beyond > 0, 9 * beyond, soft_clip(-9 * beyond, 1.3))


def _swell(x: Floats, y: Floats) -> Floats:
    """Draws high ground in from the home square's edges, and fades to nothing beyond them."""
    distance = _distance(x, y)
    return 1.7 * smoothstep(1 - distance / 1.05) - 0.7 * smoothstep(1.8 - distance)


def _tilt(x: Floats, y: Floats) -> Floats:
    return soft_clip(1.8 * x - 0.5 * y, 2.5)


def _cone(distance: Floats) -> Floats:
    rim = np.float32(0.085)
    flank = np.maximum(1 - np.maximum(distance - rim, 0) / 0.68, 0)
    crater = np.maximum(1 - distance * distance / (rim * rim), 0)
    cone: Floats = flank * flank * (0.5 + 0.5 * flank) - 0.3 * crater
    return cone


SHAPES = {
    "none": Shape(0.4, 0, 1),
    "island": Shape(0.64, 0.5, 2, _dome, 0.7),
    "archipelago": Shape(0.82, 0.5, 3, _bank, 1.0),
    "continent": Shape(0.56, 0.45, 2, _shelf, 0.8),
    "volcano": Shape(0.62, 0.5, 2, _dome, 0.36, _cone),
    "atoll": Shape(0.87, 0.6, 3, _ring, 0.5),
    "coast": Shape(0.33, 0, 2, _tilt, 0.5),
}


def across(window: Window, outline: Outline, *, wrap: bool) -> tuple[Floats, Floats]:
    """x as a row and y as a column, each from -1 to 1 over the outline."""
    _, rows, columns = outline.at(window.level)
    x, y = (
        ((numbers % cells if wrap else numbers).clip(-4 * cells, 5 * cells) * 2 / cells - 1)
        for numbers, cells in ((window.column_numbers(), columns), (window.row_numbers(), rows))
    )
    return x.astype(np.float32)[None, :], y.astype(np.float32)[:, None]


def shaped(shape: Shape, field: Floats, x: Floats, y: Floats, swell: float) -> Floats:
    if shape.lift is None:
        return field + _swell(x, y) * np.float32(swell) if swell else field
    stray = soft_clip(field, 2.5) * np.float32(shape.freedom)
    lifted = shape.lift(x, y) + stray
    if not shape.has_open_sea:
        return lifted
    # Whatever the field does, the land sinks before the map's edge, along an uneven line.
    outwards = _rounded_square(x, y) * (1.11 - np.float32(0.044) * soft_clip(field, 2.5))
    floor = OPEN_SEA + stray * 0.35
    sunk: Floats = floor + np.maximum(lifted - floor, 0) * smoothstep((1 - outwards) * 4 + 0.1)
    return sunk
