"""Outlines of land. Each bends a raw field so that its high ground falls within the outline."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain.land.curves import smoothstep, squashed
from terrain.land.window import Floats, Frame, Window

OPEN_SEA = np.float32(-3)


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


def _dome(x: Floats, y: Floats) -> Floats:
    return 1.5 - 3 * _distance(x, y)


def _shelf(x: Floats, y: Floats) -> Floats:
    return 0.5 - 2.6 * smoothstep(np.sqrt(_distance(x * x, y * y)) * 1.5 - 0.6)


def _ring(x: Floats, y: Floats) -> Floats:
    beyond = _distance(x, y) - 0.58
    return 1 - np.where(beyond > 0, 9 * beyond, squashed(-9 * beyond, 1.3))


def _tilt(x: Floats, y: Floats) -> Floats:
    return squashed(1.8 * x - 0.5 * y, 2.5)


def _cone(distance: Floats) -> Floats:
    rim = np.float32(0.07)
    flank = np.maximum(1 - np.maximum(distance - rim, 0) / 0.68, 0)
    crater = np.maximum(1 - distance * distance / (rim * rim), 0)
    return flank * flank * (0.45 + 0.55 * flank) - 0.2 * crater


SHAPES = {
    "none": Shape(0.36, 0, 1),
    "island": Shape(0.62, 0.4, 2, _dome, 0.62),
    "archipelago": Shape(0.76, 0.4, 3, _shelf, 0.9),
    "continent": Shape(0.5, 0.35, 2, _shelf, 0.6),
    "volcano": Shape(0.6, 0.4, 2, _dome, 0.28, _cone),
    "atoll": Shape(0.87, 0.6, 3, _ring, 0.5),
    "coast": Shape(0.33, 0, 2, _tilt, 0.5),
}


def across(window: Window, frame: Frame, *, wrap: bool) -> tuple[Floats, Floats]:
    """x as a row and y as a column, each from -1 to 1 over the frame."""
    _, rows, columns = frame.at(window.level)
    x, y = (
        ((numbers % cells if wrap else numbers).clip(-4 * cells, 5 * cells) * 2 / cells - 1)
        for numbers, cells in ((window.column_numbers(), columns), (window.row_numbers(), rows))
    )
    return x.astype(np.float32)[None, :], y.astype(np.float32)[:, None]


def shaped(shape: Shape, field: Floats, x: Floats, y: Floats) -> Floats:
    if shape.lift is None:
        return field
    stray = squashed(field, 2.5) * np.float32(shape.freedom)
    lifted = shape.lift(x, y) + stray
    if not shape.has_open_sea:
        return lifted
    inside = smoothstep((1 - np.abs(x)) * 5) * smoothstep((1 - np.abs(y)) * 5)
    floor = OPEN_SEA + stray * 0.3
    return floor + np.maximum(lifted - floor, 0) * inside
