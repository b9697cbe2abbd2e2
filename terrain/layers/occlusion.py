"""Ambient occlusion: the share of the sky that the ground around leaves open.

The near horizon comes from the map's own samples and the far one from ever coarser surveys of the
world, so a valley is as dark at every size and zoom, and no margin is wider than a few samples.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import count, takewhile

import numpy as np

from terrain.arrays import Floats
from terrain.land.quadtree.grid import Axis, Grid, interpolate, linear_weights
from terrain.land.quadtree.refine import Lattice
from terrain.layers.layer import Layer
from terrain.layers.survey import part_of, pitch, survey
from terrain.region import Region

REACH = 8  # samples looked across, in any one grid
COARSEST_CELLS = 128  # so the farthest horizon is a sixteenth of the extent away
FINER_ZOOMS = 2  # each survey has four times the cells of the last
# Sixteen bearings, as the shortest step along each: rows, then columns.
BEARINGS = [(r, c) for r in range(-2, 3) for c in range(-2, 3) if math.gcd(r, c) == 1]


def open_sky(region: Region) -> Floats:
    """1 on an open plain, and less at the foot of a slope or in a gorge."""
    cells = region.recipe.extent / region.spacing
    reach = min(REACH, max(1, int(cells * REACH / COARSEST_CELLS)))
    zooms = takewhile(lambda zoom: COARSEST_CELLS << zoom < 0.7 * cells, count(0, FINER_ZOOMS))
    hidden, bearings = np.zeros(region.shape, np.float32), 0
    for rise in _horizons(region, 1, reach, list(zooms)):
        hidden += rise / np.sqrt(1 + rise * rise)
        bearings += 1
    return 1 - hidden / bearings


def _horizons(region: Region, nearest: int, reach: int, zooms: list[int]) -> Iterator[Floats]:
    """The higher of the grid's own horizon and that of the surveys at these zooms."""
    near = _near_horizons(region, nearest, reach)
    if not zooms:
        return near
    return map(np.maximum, near, _far_horizons(region, zooms))


def _near_horizons(region: Region, nearest: int, reach: int) -> Iterator[Floats]:
    """The steepest rise over run from each sample, for each bearing that fits in the reach."""
    around, (rows, columns) = region.heights(reach), region.shape
    own = around[reach:-reach, reach:-reach]
    for down, across in BEARINGS:
        stride, length = max(abs(down), abs(across)), math.sqrt(down * down + across * across)
        if stride > reach:
            continue
        horizon = np.zeros(region.shape, np.float32)
        for steps in (1, 2, 3, 4, 6, 8):
            if nearest <= steps * stride <= reach:
                top, left = reach + steps * down, reach + steps * across
                rise = around[top : top + rows, left : left + columns] - own
                rise *= np.float32(1 / (steps * length * region.spacing))
                np.maximum(horizon, rise, out=horizon)
        yield horizon


def _far_horizons(region: Region, zooms: list[int]) -> Iterator[Floats]:
    """The finest survey's horizons, at the region's samples."""
    coarse = survey(region, COARSEST_CELLS, zooms[-1])
    ratios = [
        pitch(own) / pitch(other) for own, other in zip(region.grid, coarse.grid, strict=True)
    ]
    axes = zip(region.grid, ratios, strict=True)
    grid = Grid(*(Axis(own.first, own.samples, *ratio.as_integer_ratio()) for own, ratio in axes))
    _, top, left, rows, columns = window = grid.window(0)
    part = part_of(coarse, range(top, top + rows), range(left, left + columns))
    for horizon in _horizons(part, 3, REACH, zooms[:-1]):
        yield interpolate(Lattice(0, partial(window.cut, horizon)), grid, linear_weights)


AO = Layer(open_sky, lambda region: np.rint(open_sky(region) * 255).astype(np.uint8))
