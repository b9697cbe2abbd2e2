"""A detailed elevation model as a landscape's first level. Only its small hollows are changed."""

from collections.abc import Callable

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.canvas import Canvas
from terrain.land.erosion.local.drainage import links
from terrain.land.erosion.local.geology import Geology
from terrain.land.erosion.local.stencils import F
from terrain.land.quadtree.grid import from_array
from terrain.land.quadtree.window import Window
from terrain.land.surface import Surface
from terrain.land.water.flow import Points, accumulate, route_flow

FILL_SLOPE = 2e-4
DEEPEST_FILL = 0.02  # of the relief; a deeper hollow is a crater or a basin, and stays


def surveyed_level(geology: Geology, model: Surface, level: int) -> Callable[[Window], Floats]:
    """The planes of a first level, for any window."""
    ground = geology.ground
    model.lattice_level(2**level + 1)  # refuses a model that is too large to route water on
    heights = model.heights(geology.home.window(level))
    heights = np.ascontiguousarray(heights[:-1, :-1] if ground.wrap else heights)
    canvas = Canvas(
        ground.seed, (len(heights), heights.shape[1]), geology.home.cells_across(level), ground.wrap
    )
    order, receiver, *_ = route_flow(
        heights, canvas.exits(heights), canvas.chance("flow"), wrap=ground.wrap
    )
    drop, deepest = F(geology.cell(level) * FILL_SLOPE), geology.typical.relief * F(DEEPEST_FILL)
    filled = _filled(heights.flatten(), order, receiver, drop, deepest).reshape(heights.shape)

    # The streams follow the steepest links, so it is along those that the area must add up.
    around = np.pad(filled, 1, "wrap" if ground.wrap else "edge")
    rising = np.argsort(around, axis=None, kind="stable").astype(np.int32)
    area = accumulate(np.ones(around.size, F), rising, links(around)[1]).reshape(around.shape)[
        1:-1, 1:-1
    ]
    lattices = [from_array(canvas.closed(each), level, wrap=ground.wrap) for each in (filled, area)]

    def read(window: Window) -> Floats:
        heights, area = (each.heights(window) for each in lattices)
        area = np.maximum(area, 1)
        return np.stack((heights, area, np.zeros_like(area), area))

    return read


@kernel
def _filled(heights: Floats, order: Points, receiver: Points, drop: F, deepest: F) -> Floats:
    for point in order:
        below = heights[receiver[point]]
        least = max(below + drop, np.nextafter(below, F(np.inf)))
        if receiver[point] != point and least - heights[point] < deepest:
            heights[point] = max(heights[point], least)
    return heights
