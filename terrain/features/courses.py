"""Rivers as lines that are the same at every size, cut exactly at the map's edge."""

import math

import numpy as np

from terrain.features.rivers import MOUTHS, RiverLine, stems
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.water.reaches import FLOWING, Places
from terrain.region import Region

COURSE_CELLS = 2048  # the lines show the bends that a map of this many cells would


def river_courses(region: Region) -> list[RiverLine]:
    """A vertex is a fractional row and column, and the water's height there."""
    grid = Grid(*map(_finer, region.grid))
    reaches = region.world.waters.reaches(grid)
    first, last = np.array([axis[[0, -1]] for axis in reaches.samples(grid)]).T
    start = (reaches.place - first) / (last - first)
    end, receiver = start[reaches.receiver], reaches.receiver
    enters, leaves = _clipped(start, end - start)
    inside = (enters < leaves) & (reaches.mouth == FLOWING)
    stops = (leaves < 1) | ~inside[receiver]
    level, widths = (
        (reaches.bed + reaches.depth).astype(float),
        reaches.half_width * 2 * reaches.cell,
    )
    cells = np.array(region.shape) - 1

    lines: list[RiverLine] = []
    line_of = np.full(receiver.size, -1)
    for nodes in stems(reaches, inside, stops):
        ends, along = [*nodes, nodes[-1]], np.append(enters[nodes], leaves[nodes[-1]])
        places = start[ends] * (1 - along[:, None]) + end[ends] * along[:, None]
        places = np.where(np.abs(places - np.rint(places)) < 1e-9, np.rint(places), places) * cells
        heights = level[ends] + (level[receiver[ends]] - level[ends]) * along
        below, joins, mouth = receiver[nodes[-1]], None, "edge"
        if not stops[nodes[-1]]:
            joins, mouth = int(line_of[below]), "river"
        elif leaves[nodes[-1]] == 1 and reaches.mouth[below] != FLOWING:
            mouth = MOUTHS[reaches.mouth[below]]
        line_of[nodes] = len(lines)
        area = float(reaches.share[nodes[-1]]) * region.recipe.extent**2
        samples = list(zip(*places.T.tolist(), heights.tolist(), strict=True))
        lines.append(RiverLine(samples, widths[ends].tolist(), area, mouth, joins))
    return lines


def _finer(axis: Axis) -> Axis:
    """The same ends with about COURSE_CELLS between. They may span several tiles."""
    tile_cells = math.gcd(axis.first, axis.samples - 1)
    tiles = (axis.samples - 1) // tile_cells
    cells = max(1, COURSE_CELLS // tiles)
    tile = axis._replace(samples=tile_cells + 1).respaced(cells + 1)
    return tile._replace(samples=tiles * cells + 1)


def _clipped(start: Places, run: Places) -> tuple[Places, Places]:
    """The shares of the way along each reach at which it enters and leaves the unit square."""
    run = np.where(run == 0, 1e-30, run)
    near, far = -start / run, (1 - start) / run
    return np.minimum(near, far).max(axis=1).clip(min=0), np.maximum(near, far).min(axis=1).clip(
        max=1
    )
