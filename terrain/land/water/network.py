"""The rivers and lakes of the home square, found once on its lattice."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.surface import Surface
from terrain.land.water.beds import BANK
from terrain.land.water.flow import route_flow
from terrain.land.water.lakes import lake_surfaces
from terrain.land.water.reaches import Reaches, stroke_widths
from terrain.land.water.rivers import trace_rivers
from terrain.progress import report
from terrain.recipe.ground import Ground

# A bed this many cells to each side of the line holds a chain of samples of any grid about as
# fine as the lattice, so the heights need not depend on the size.
LEAST_HALF_BED = 0.75
SMALLEST_LAKE = {True: 6e-5, False: 4e-4}  # of the map, with erosion and without
FEWEST_LAKE_CELLS = 4
SOURCE_SHARE = 1e-3  # of the map, which drains through a river's source at the middle --streams
SOURCE_RANGE = 12  # each end of --streams multiplies or divides that by this
FEWEST_SOURCE_CELLS = 8


@dataclass(frozen=True, eq=False)
class Network:
    """The arrays cover the home square's lattice; a wrapped one lacks its repeated edge."""

    canvas: Canvas
    heights: Floats  # before any bed is cut
    share: Floats  # of the home square, draining through each point
    lakes: Floats  # the height of the lake at or beside each point, else 0
    reaches: Reaches
    half_beds: Floats  # cells, for each node; 0 where the ground must stay as it is


def find_network(
    ground: Ground, surface: Surface, burn: Callable[[Floats, int], Floats] | None = None
) -> Network:
    """`burn(heights, level)` sinks the user's rivers into the lattice, and gives their widths."""
    report("Finding rivers", 0)
    level = surface.lattice_level(ground.lattice)
    heights, across = surface.heights(surface.home.window(level)), surface.home.cells_across(level)
    heights = np.ascontiguousarray(heights[:-1, :-1] if ground.wrap else heights)
    widths = burn(heights, level) if burn else None
    canvas = Canvas(ground.seed, (len(heights), heights.shape[1]), across, ground.wrap)
    drainage = route_flow(heights, canvas.exits(heights), canvas.chance("flow"), wrap=ground.wrap)
    fewest_cells = max(FEWEST_LAKE_CELLS, SMALLEST_LAKE[ground.erode] * across**2)
    lakes = lake_surfaces(heights, drainage, fewest_cells)

    source = float(np.float32(SOURCE_SHARE * SOURCE_RANGE ** (1 - 2 * ground.streams)))
    source = max(source, FEWEST_SOURCE_CELLS / across**2)
    cell = ground.extent / across
    reaches = trace_rivers(canvas, heights, drainage, lakes, source, level, cell, widths)
    half_beds = stroke_widths(reaches.half_width, LEAST_HALF_BED)
    if ground.corners is not None:
        from_corner = np.minimum(reaches.place, np.array(canvas.shape) - 1 - reaches.place).max(1)
        half_beds *= from_corner > half_beds + BANK + np.abs(reaches.run).max(1) + 1

    share = drainage.area.reshape(canvas.shape) / np.float32(across**2) * (heights > 0)
    lakes = np.where(lakes > 0, lakes, canvas.dilate(lakes))
    return Network(canvas, heights, share, lakes, reaches, half_beds)
