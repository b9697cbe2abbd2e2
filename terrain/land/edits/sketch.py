"""Reads a painted sketch for a landscape: its rock as a surface, and the rest as edits."""

from collections import deque
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.edits.fields import from_zero, inside_polygon
from terrain.land.edits.site import F, softened
from terrain.recipe.edits.edit import Edit, Point
from terrain.recipe.edits.shaping import Beach, Lake, Mountain, River

Mask = NDArray[np.bool_]
Pixel = tuple[int, int]
# The paints' own values, from `PAINTS`, lie between these.
WATER, SAND, PEAK = 0.09, 0.18, 0.9
MOST_PIXELS = 768  # a larger painting is thinned
# These are shares of the painting's longer side.
WIDEST_STROKE, SHORTEST_RIVER, RIVER_STEP = 0.024, 0.05, 0.02
SMALLEST_PEAK, THINNEST_BEACH, BEACH_PIECE = 0.008, 0.003, 0.25
PEAK_RADIUS, LEAST_PEAK_RADIUS = 2.3, 0.06  # in radii of the white, and as a share
LOWEST_PEAK = 0.7  # of the relief; the broadest white gets all of it
RIVER_WIDTH = 0.4  # of its stroke, which is always drawn too wide


class Sketch(NamedTuple):
    paints: Floats  # with the rivers and lakes painted over
    peaks: list[Mountain]
    edits: list[Edit]  # beaches, rivers and lakes


def read_sketch(values: Floats, metres: Point, relief: float, origin: str) -> Sketch:
    """`metres` are the map's width and height."""
    values = _thinned(values)
    side, pixel = max(values.shape), np.array(metres) / (np.array(values.shape[::-1]) - 1)

    def places(columns_and_rows: Any) -> tuple[Point, ...]:
        return tuple(map(tuple, np.round(np.array(columns_and_rows) * pixel, 3).tolist()))

    water = values < WATER
    broad = water & _near(_depth_in(water) > WIDEST_STROKE * side / 2, WIDEST_STROKE * side * 0.7)
    sea, edits = broad.copy(), list[Edit]()
    for ring in _outlines(broad):
        if ring.min() > 0 and (ring.max(axis=0) < np.array(values.shape[::-1]) - 1).all():
            rows, columns = (np.arange(count, dtype=float) for count in values.shape)
            sea &= ~inside_polygon(columns, rows, ring)
            edits.append(Lake(origin=origin, polygon=places(_sparse(ring[:-1]))))
    for path, stroke in _strokes(water & ~broad, broad):
        width = round(stroke * RIVER_WIDTH * float(pixel[0]), 2)
        edits.append(River(origin=origin, path=places(path), width=max(width, 0.01)))

    sand = (values >= WATER) & (values < SAND)
    sand = _near(_depth_in(sand) > max(THINNEST_BEACH * side, 1), THINNEST_BEACH * side + 1)
    sand |= sea & _near(sand, 4 * THINNEST_BEACH * side)
    step = int(BEACH_PIECE * side) + 1
    for top, left in product(range(0, len(sand), step), range(0, sand.shape[1], step)):
        piece = np.zeros_like(sand)  # a ring of sand has a hole, and its pieces have none
        piece[max(top - 3, 0) : top + step + 3, max(left - 3, 0) : left + step + 3] = True
        for ring in _outlines(sand & piece):
            if len(ring) > 4 * RIVER_STEP * side:
                edits.append(Beach(origin=origin, polygon=places(_sparse(ring[:-1]))))

    found = list(_peaks(values > PEAK))
    peaks = [
        Mountain(
            origin=origin,
            at=places([(column, row)])[0],
            radius=max(radius * PEAK_RADIUS, LEAST_PEAK_RADIUS * side) * float(pixel[0]),
            height=relief * (LOWEST_PEAK + (1 - LOWEST_PEAK) * radius / found[0][1]),
        )
        for (row, column), radius in found
    ]
    return Sketch(_painted_over(values, water & ~sea), peaks, edits)


def _thinned(values: Floats) -> Floats:
    """Water is kept wherever there was any, so that no thin river breaks."""
    step = -(-max(values.shape) // MOST_PIXELS)
    if step == 1 or min(values.shape) < 4 * step:
        return values
    starts = [np.arange(0, count, step) for count in values.shape]
    least = np.minimum.reduceat(np.minimum.reduceat(values, starts[0], 0), starts[1], 1)
    return np.where(least < WATER, least, values[::step, ::step])


def _depth_in(mask: Mask) -> Floats:
    """Pixels from the mask's edge; negative outside it."""
    return from_zero(np.where(mask, F(1), F(-1)), 1.0)


def _near(mask: Mask, pixels: float) -> Mask:
    return _depth_in(mask) > -pixels


def _outlines(mask: Mask) -> Iterator[NDArray[np.float64]]:
    """The closed outer ring of each patch, as columns and rows."""
    filled: Any = contour_generator(z=mask.astype(float), fill_type="OuterOffset").filled(0.5, 2)
    for points, starts in zip(*filled, strict=True):
        yield np.ascontiguousarray(points[: starts[1]])


def _sparse(ring: NDArray[np.float64]) -> NDArray[np.float64]:
    return ring[:: max(min(len(ring) // 12, 4), len(ring) // 400, 1)]


def _strokes(thin: Mask, broad: Mask) -> Iterator[tuple[list[Pixel], float]]:
    """Each river's columns and rows from its source down, and its stroke's width in pixels.

    The longest way from a mouth is the main river, and what is left over holds its tributaries.
    """
    side, depth = max(thin.shape), _depth_in(thin)
    left = {(row, column) for row, column in np.argwhere(thin).tolist()}
    from_broad = -_depth_in(broad)
    while left:
        start = min(left, key=lambda pixel: (from_broad[pixel], pixel))
        if from_broad[start] > 2:  # it reaches no open water, so find one of its ends
            start = next(reversed(_ways_from(start, left)))
        ways = _ways_from(start, left)
        left -= ways.keys()
        taken, beside = {start}, set[Pixel]()
        reach = range(-int(WIDEST_STROKE * side / 2), int(WIDEST_STROKE * side / 2) + 1)
        for source in reversed(ways):
            path = [source]
            while source not in beside and path[-1] not in taken:
                path.append(ways[path[-1]])
            # A stroke's other edge is no river, so only what lies clear of the known ones counts.
            if sum(pixel not in beside for pixel in path) > SHORTEST_RIVER * side:
                taken.update(path)
                beside |= {(y + i, x + j) for y, x in path[::2] for i, j in product(reach, reach)}
                stroke = 2 * max(float(depth[pixel]) for pixel in path)
                yield (
                    [(x, y) for y, x in (*path[: -1 : int(RIVER_STEP * side) + 1], path[-1])],
                    stroke,
                )


def _ways_from(start: Pixel, pixels: set[Pixel]) -> dict[Pixel, Pixel]:
    """For each pixel that can be reached, nearest first, the one before it."""
    ways, pending = {start: start}, deque([start])
    while pending:
        y, x = pixel = pending.popleft()
        for down, east in product((0, -1, 1), repeat=2):
            if (other := (y + down, x + east)) in pixels and other not in ways:
                ways[other] = pixel
                pending.append(other)
    return ways


def _peaks(white: Mask) -> Iterator[tuple[Pixel, float]]:
    """The largest circles that fit in the white, largest first. A long patch holds several."""
    depth = np.minimum(_depth_in(white), max(white.shape) / 4)
    rows, columns = np.arange(len(white))[:, None], np.arange(white.shape[1])
    while (radius := float(depth.max())) >= max(SMALLEST_PEAK * max(white.shape), 1):
        row, column = divmod(int(depth.argmax()), white.shape[1])
        yield (row, column), radius
        depth[(rows - row) ** 2 + (columns - column) ** 2 < (2 * radius) ** 2] = 0


def _painted_over(values: Floats, hidden: Mask) -> Floats:
    """With the paint around spread over what is hidden."""
    known = (~hidden & (values >= WATER)).astype(F)
    for cells in (2, 8, 32, 128):
        weight = softened(known, cells)
        found = hidden & (weight > 0.02)
        values = np.where(found, softened(values * known, cells) / (weight + F(1e-9)), values)
        hidden = hidden & ~found
    return np.where(hidden, F(SAND), values)
