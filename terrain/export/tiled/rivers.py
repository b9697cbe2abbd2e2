"""Rivers as chains of tiles that join side to side."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from terrain.export.tiled.tileset import EAST, NORTH, SOUTH, WEST
from terrain.features.rivers import river_lines
from terrain.layers.water import THINNEST_RIVER
from terrain.region import Region

Cell = tuple[int, int]
SIDES = {(-1, 0): NORTH, (0, 1): EAST, (1, 0): SOUTH, (0, -1): WEST}
SHORTEST = 5  # tiles; a shorter brook looks like a mistake
LONGEST_INLET = 4  # tiles


def river_sides(region: Region, wet_corners: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each tile, the sum of the sides that a river crosses."""
    sides: dict[Cell, int] = {}
    for line in river_lines(region):
        thinnest = 2 * THINNEST_RIVER * region.spacing
        start = next((at for at, width in enumerate(line.widths) if width >= thinnest), None)
        if start is None:
            continue
        # A sample is the north-west corner of its tile.
        bends = [(row, column) for row, column, _ in line.samples[start:]]
        if line.ends in ("sea", "lake"):
            bends += _nearest_water(bends[-1], wet_corners)
        source, mouth = (list(_onwards(end, wet_corners)) for end in (bends[0], bends[-1]))
        if start == 0:
            bends = source[::-1] + bends
        course = _course(bends if line.ends == "river" else bends + mouth, sides)
        if line.ends == "river" and course[-1] not in sides:
            continue
        if len(course) >= SHORTEST or line.ends == "edge":
            for one, other in pairwise(course):
                for here, there in ((one, other), (other, one)):
                    sides[here] = sides.get(here, 0) | SIDES[there[0] - here[0], there[1] - here[1]]
    grid = np.zeros(wet_corners.shape, np.intp)
    for cell, joined in sides.items():
        if _is_inside(cell, wet_corners):
            grid[cell] = joined
    return grid


def _course(bends: list[Cell], taken: dict[Cell, int]) -> list[Cell]:
    """Side by side through the bends, with no loop, as far as the first river that it meets."""
    course = dict.fromkeys(bends[:1])
    for start, end in pairwise(bends):
        for cell in _steps(start, end):
            while cell in course:
                course.popitem()
            course[cell] = None
            if cell in taken:
                return list(course)
    return list(course)


def _steps(start: Cell, end: Cell) -> Iterator[Cell]:
    down, across = end[0] - start[0], end[1] - start[1]
    count = abs(down) + abs(across)
    for step in range(1, count + 1):
        rows = (2 * step * abs(down) + count) // (2 * count)
        columns = step - rows
        yield (
            start[0] + (rows if down > 0 else -rows),
            start[1] + (columns if across > 0 else -columns),
        )


def _nearest_water(cell: Cell, wet_corners: NDArray[np.intp]) -> list[Cell]:
    """A river may end in an inlet that is too narrow for tiles to show."""
    reach = range(-LONGEST_INLET, LONGEST_INLET + 1)
    steps = sorted(product(reach, reach), key=lambda step: step[0] ** 2 + step[1] ** 2)
    around = ((cell[0] + down, cell[1] + across) for down, across in steps)
    return [each for each in around if _is_inside(each, wet_corners) and wet_corners[each]][:1]


def _onwards(cell: Cell, wet_corners: NDArray[np.intp]) -> Iterator[Cell]:
    """From a river's end into open water or off the map, so that it does not stop just short."""
    while _is_inside(cell, wet_corners) and wet_corners[cell] < 4:
        around = [(cell[0] + down, cell[1] + across) for down, across in SIDES]
        if outside := [each for each in around if min(each) < 0]:
            yield outside[0]
            return
        inside = [each for each in around if _is_inside(each, wet_corners)]
        wettest = max(inside, key=lambda each: int(wet_corners[each]))
        if wet_corners[wettest] <= wet_corners[cell]:
            return
        yield (cell := wettest)


def _is_inside(cell: Cell, grid: NDArray[np.intp]) -> bool:
    return 0 <= cell[0] < grid.shape[0] and 0 <= cell[1] < grid.shape[1]
