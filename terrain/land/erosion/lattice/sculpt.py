"""The kernels that reshape land along its drainage. Lengths are in cells."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.water.flow import ROOT_TWO, Mask, Points, ring


@kernel
def incise(
    order: Points,
    receiver: Points,
    beside: Points,
    is_diagonal: Mask,
    rock: Floats,
    resistance: Floats,
    talus: Floats,
    floor: Floats,
    gentlest: Floats,
    beyond: float,
) -> Floats:
    """The surface on which every stream cuts as fast as the rock rises.

    Rock rises in proportion to how far it has been worn below `rock`, so the stream-power law
    reads: slope = (rock - height) * resistance, which falls with the root of the drainage area.
    Slopes stay between `gentlest` and `talus`, and heights above `floor`. Water that leaves the map
    runs on for `beyond` cells.
    """
    heights = np.zeros(rock.size, np.float32)
    for point in order:
        first, second, least = receiver[point], beside[point], gentlest[point]
        if first == point:
            height = (
                rock[point] * resistance[point] * beyond / (1 + resistance[point] * beyond) + least
            )
            heights[point] = max(height, floor[point])
            continue
        length = ROOT_TWO if is_diagonal[point] else 1.0
        slope = (
            (rock[point] - heights[first]) * resistance[point] / (1 + resistance[point] * length)
        )
        share = slope / talus[point]
        slope = max(slope / np.sqrt(1 + share * share), least)
        height = heights[first] + slope * length
        if second != first:
            straight, diagonal = (second, first) if is_diagonal[point] else (first, second)
            across = _over_facet(heights[straight], heights[diagonal], slope)
            height = max(min(height, across), heights[first] + least)
        heights[point] = max(height, floor[point])
    return heights


@inlined
def _over_facet(straight: float, diagonal: float, slope: float) -> float:
    """The height that gives a plane through two neighbours this slope, whichever way it faces.

    Measuring along the grid's eight directions alone would leave hillsides facing only those.
    """
    aside = straight - diagonal
    if aside <= 0:
        return straight + slope
    if aside * ROOT_TWO >= slope:
        return float(diagonal + slope * ROOT_TWO)
    return float(straight + np.sqrt(slope * slope - aside * aside))


@kernel
def slump(heights: Floats, talus: Floats, wrap: bool) -> None:
    """Lower, in place, what stands more steeply than `talus` over any neighbour.

    Two basins wear down at their own rates, and would otherwise meet in a wall.
    """
    rows, columns = heights.shape
    for way in 1, -1:
        for count in range(rows):
            row = count if way > 0 else rows - 1 - count
            before = (row - way) % rows if wrap or count else row
            for step in range(columns):
                column = step if way > 0 else columns - 1 - step
                left = column - 1 if column else (columns - 1) * wrap
                right = column + 1 if column < columns - 1 else column * (not wrap)
                straight = min(heights[before, column], heights[row, left], heights[row, right])
                diagonal = min(heights[before, left], heights[before, right])
                rise = talus[row, column]
                heights[row, column] = min(
                    heights[row, column], straight + rise, diagonal + rise * ROOT_TWO
                )


@kernel
def deposit(
    order: Points, receiver: Points, heights: Floats, depth: Floats, least: Floats, most: float
) -> Floats:
    """The surface after rivers have raised their beds by up to `depth` and buried what lies lower.

    Sediment slopes by `least` at the least, and by `most` more than its bed at the most.
    """
    surface = np.zeros(heights.size, np.float32)
    for point in order:
        downstream = receiver[point]
        if downstream == point:
            surface[point] = heights[point] + depth[point]
            continue
        filled = min(depth[point], surface[downstream] - max(heights[downstream], 0.0) + most)
        surface[point] = max(heights[point] + filled, surface[downstream] + least[point])
    return surface


@kernel
def small_waters(heights: Floats, columns: int, wrap: bool, largest: int) -> Mask:
    """The points at or below 0 that are joined to no more than `largest` such points."""
    small, seen = np.zeros(heights.size, np.bool_), np.zeros(heights.size, np.bool_)
    body = np.empty(heights.size, np.int32)
    for start in range(heights.size):
        if seen[start] or heights[start] > 0:
            continue
        seen[start], body[0], visited, found = True, start, 0, 1
        while visited < found:
            for other in ring(body[visited], body[visited] % columns, columns, heights.size, wrap):
                if not seen[other] and heights[other] <= 0:
                    seen[other], body[found], found = True, other, found + 1
            visited += 1
        for member in range(found if found <= largest else 0):
            small[body[member]] = True
    return small


@kernel
def warped(values: Floats, rows: Floats, columns: Floats, wrap: bool) -> Floats:
    """The values at fractional places, by linear interpolation."""
    count, width = values.shape
    result = np.empty(rows.shape, np.float32)
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            top, bottom, down = _between(rows[i, j], count, wrap)
            left, right, across = _between(columns[i, j], width, wrap)
            upper = values[top, left] * (1 - across) + values[top, right] * across
            lower = values[bottom, left] * (1 - across) + values[bottom, right] * across
            result[i, j] = upper * (1 - down) + lower * down
    return result


@inlined
def _between(place: float, count: int, wrap: bool) -> tuple[int, int, float]:
    if not wrap:
        place = min(max(place, 0.0), count - 1.0)
    before = int(np.floor(place))
    if wrap:
        return before % count, (before + 1) % count, place - before
    return before, min(before + 1, count - 1), place - before
