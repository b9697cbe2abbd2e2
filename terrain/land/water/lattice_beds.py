"""The beds of a lattice's rivers, at every size of map.

A coarse map takes each sample's bed from the nearest reach. That jumps where two reaches are as
near, which shows once a map is twice as fine as the lattice. So such a map blends the beds, and is
then bent to pass through the coarse map's samples.
"""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import Axis, Grid, from_array, interpolate, linear_weights
from terrain.land.quadtree.refine import Lattice
from terrain.land.water.beds import BANK, cut_beds, highest_bank
from terrain.land.water.network import Network
from terrain.land.water.raster import rasterise
from terrain.strips import for_strips

# Cells. Between the lattice's points, the bending fades towards a river's line, which it must not
# dam, and towards the bank's outer rim.
BEND_FADE = 0.6


class _Lattices(NamedTuple):
    uncut: Lattice
    cut: Lattice
    bend: Lattice  # the nearest beds' heights less the blended beds'
    excess: Lattice  # how far the nearest beds stand above the highest bank


def cut_channels(heights: Floats, grid: Grid, network: Network) -> None:
    """In place."""
    is_finer = any(2 * axis.span << network.reaches.level <= axis.steps for axis in grid)
    lattices = memoized(_lattices, network) if is_finer else None

    def cut(start: int, stop: int) -> None:
        band = heights[start:stop], grid.band(start, stop), network
        if lattices is None:
            _cut_nearest(*band)
        else:
            _cut_blended(*band, lattices)

    for_strips(cut, *grid.shape, "Cutting river beds")


def _cut_nearest(heights: Floats, grid: Grid, network: Network) -> None:
    reaches = network.reaches
    clearance, bed = rasterise(reaches, grid, network.half_beds, BANK, reaches.bed)
    near = np.nonzero((clearance < BANK) & (heights > 0))
    bed = bed[near]
    heights[near] = bed + (heights[near] - bed) * smoothstep(clearance[near] / np.float32(BANK))


def _cut_blended(heights: Floats, grid: Grid, network: Network, lattices: _Lattices) -> None:
    reaches = network.reaches
    detail = heights - interpolate(lattices.uncut, grid)
    bend = interpolate(lattices.bend, grid, _eased_weights)
    rows, columns = bent = np.nonzero(bend)
    highest = highest_bank(heights[bent]) + interpolate(lattices.excess, grid, _eased_weights)[bent]
    cut_beds(heights, grid, reaches, network.half_beds, detail)

    lines = np.minimum(network.half_beds, np.float32(1e-6))
    from_line = rasterise(reaches, grid, lines, BEND_FADE, reaches.bed)[0][bent]
    from_rim = BANK - rasterise(reaches, grid, network.half_beds, BANK, reaches.bed)[0][bent]
    room = np.maximum(np.minimum(from_line, from_rim), 0)
    down, east = (np.abs(places - np.rint(places)) for places in reaches.samples(grid))
    from_point = np.sqrt(down[rows] * down[rows] + east[columns] * east[columns]).astype(np.float32)
    faded = 1 - smoothstep(room / np.float32(BEND_FADE))
    faded *= smoothstep(from_point / (from_point + room + np.float32(1e-9)))
    heights[bent] = np.minimum(heights[bent] + bend[bent] * (1 - faded), highest)

    # The sum is right only to a rounding, and sizes must agree bit for bit.
    on_point = (down == 0)[:, None] & (east == 0) & (detail == 0)
    np.copyto(heights, interpolate(lattices.cut, grid, linear_weights), where=on_point)


def _eased_weights(t: Floats) -> list[Floats]:
    """They reach one cell only, and leave no crease along the lattice."""
    return linear_weights(smoothstep(t))


def _lattices(network: Network) -> _Lattices:
    canvas, level = network.canvas, network.reaches.level
    grid = Grid(*(Axis(0, points, 1, 2**level) for points in canvas.shape))
    nearest, blended = network.heights.copy(), network.heights.copy()
    _cut_nearest(nearest, grid, network)
    cut_beds(blended, grid, network.reaches, network.half_beds)
    excess = np.maximum(nearest - highest_bank(network.heights), 0)
    planes = network.heights, nearest, nearest - blended, excess
    return _Lattices(*(from_array(canvas.closed(each), level, wrap=canvas.wrap) for each in planes))
