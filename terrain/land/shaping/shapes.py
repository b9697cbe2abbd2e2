"""Outlines of land. Each bends a raw field so that its high ground falls within the outline."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.quadtree.window import Outline, Window

OPEN_SEA = np.float32(-2.4)  # its floor, in deviations of the field
MOST_STRAY = 2.5  # deviations of the field that count, so that no land strays far
EDGE_INSET = 1.11  # more sinks the land farther inside the map's edge
EDGE_WANDER = 0.044  # how far the field moves that line
FLOOR_RELIEF = 0.35  # the share of the field that shows on the open sea's floor
SINK_RATE = 4  # the land sinks over one over this of the half side
SINK_BIAS = 0.1  # how far past that line the sinking ends


class Landmass(NamedTuple):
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


# Lifts are in deviations of the field, and distances in half sides of the map.


def _dome(x: Floats, y: Floats) -> Floats:
    top, fall = 1.5, 3
    return top - fall * _distance(x, y)


def _shelf(x: Floats, y: Floats) -> Floats:
    top, drop, steepness, start = 0.5, 2.2, 1.4, 0.55
    return top - drop * smoothstep(_rounded_square(x, y) * steepness - start)


def _bank(x: Floats, y: Floats) -> Floats:
    """Nearly level, so that the field's own bumps stand apart as islands."""
    drop, steepness, start = 0.9, 2, 1.1
    return -drop * smoothstep(_rounded_square(x, y) * steepness - start)


def _ring(x: Floats, y: Floats) -> Floats:
    radius, fall, lagoon_depth = 0.58, 9, 1.3
    beyond = _distance(x, y) - radius
    return 1 - np.where(beyond > 0, fall * beyond, soft_clip(-fall * beyond, lagoon_depth))


def _swell(x: Floats, y: Floats) -> Floats:
    """Draws high ground in from the home square's edges, and fades to nothing beyond them."""
    distance = _distance(x, y)
    rise, radius, moat_depth, moat_radius = 1.7, 1.05, 0.7, 1.8
    return rise * smoothstep(1 - distance / radius) - moat_depth * smoothstep(
        moat_radius - distance
    )


def _tilt(x: Floats, y: Floats) -> Floats:
    eastwards, northwards, most = 1.8, 0.5, 2.5
    return soft_clip(eastwards * x - northwards * y, most)


def _cone(distance: Floats) -> Floats:
    rim, flank_width, crater_depth = np.float32(0.085), 0.68, 0.3
    flank = np.maximum(1 - np.maximum(distance - rim, 0) / flank_width, 0)
    crater = np.maximum(1 - distance * distance / (rim * rim), 0)
    cone: Floats = flank * flank * (0.5 + 0.5 * flank) - crater_depth * crater
    return cone


SHAPES = {
    "none": Landmass(0.4, 0, 1),
    "island": Landmass(0.64, 0.5, 2, _dome, 0.7),
    "archipelago": Landmass(0.82, 0.5, 3, _bank, 1.0),
    "continent": Landmass(0.56, 0.45, 2, _shelf, 0.8),
    "volcano": Landmass(0.62, 0.5, 2, _dome, 0.36, _cone),
    "atoll": Landmass(0.87, 0.6, 3, _ring, 0.5),
    "coast": Landmass(0.33, 0, 2, _tilt, 0.5),
}


def across(window: Window, outline: Outline, *, wrap: bool) -> tuple[Floats, Floats]:
    """x as a row and y as a column, each from -1 to 1 over the outline."""
    _, rows, columns = outline.at(window.level)
    x, y = (
        ((numbers % cells if wrap else numbers).clip(-4 * cells, 5 * cells) * 2 / cells - 1)
        for numbers, cells in ((window.column_numbers(), columns), (window.row_numbers(), rows))
    )
    return x.astype(np.float32)[None, :], y.astype(np.float32)[:, None]


def shaped(shape: Landmass, field: Floats, x: Floats, y: Floats, swell: float) -> Floats:
    if shape.lift is None:
        return field + _swell(x, y) * np.float32(swell) if swell else field
    stray = soft_clip(field, MOST_STRAY) * np.float32(shape.freedom)
    lifted = shape.lift(x, y) + stray
    if not shape.has_open_sea:
        return lifted
    # Whatever the field does, the land sinks before the map's edge, along an uneven line.
    outwards = _rounded_square(x, y) * (
        EDGE_INSET - np.float32(EDGE_WANDER) * soft_clip(field, MOST_STRAY)
    )
    floor = OPEN_SEA + stray * FLOOR_RELIEF
    sunk: Floats = floor + np.maximum(lifted - floor, 0) * smoothstep(
        (1 - outwards) * SINK_RATE + SINK_BIAS
    )
    return sunk
