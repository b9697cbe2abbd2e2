"""Cuts the rivers' beds into the heights, with banks that are continuous everywhere."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import Grid
from terrain.land.water.raster import FAR, nearby_reaches, samples_near
from terrain.land.water.reaches import Places, Reaches

BANK = 1.0  # cells over which a bed blends into the ground
STRAND = 0.3  # cells from the water's edge over which the ground's detail returns
CORE = 0.05  # cells; this near a river's line, a reach's weight stops growing
MOST_RISE = 3  # times its height that ground may rise, so that the coast gets no step


def cut_beds(
    heights: Floats, grid: Grid, reaches: Reaches, half_beds: Floats, detail: Floats | None = None
) -> None:
    """Bring the land to the rivers' beds, in place, for `half_beds` cells to each side.

    `detail` is the part of the heights that is finer than the reaches. Dry ground keeps it.
    """
    rows, columns = reaches.samples(grid)
    table = nearby_reaches(reaches, rows, columns, half_beds, BANK, reaches.bed, reaches.half_width)
    clearances, sums = np.full((2, *grid.shape), FAR), np.zeros((2, *grid.shape))
    # Sorted, so that every window adds the same reaches in the same order.
    _weigh_beds(rows, columns, table[np.lexsort(table.T)], clearances, sums)
    near = np.nonzero(sums[0])
    from_bed, from_water = (each[near] for each in clearances)
    ground, bed = heights[near], (sums[1][near] / sums[0][near]).astype(np.float32)
    if detail is not None:
        bed += detail[near] * smoothstep(from_water / np.float32(STRAND))
    banked = bed + (ground - bed) * smoothstep(from_bed / np.float32(BANK))
    heights[near] = np.minimum(banked, highest_bank(ground))


def highest_bank(ground: Floats) -> Floats:
    """A channel runs on under the sea, but no bank rises from it."""
    return ground + np.maximum(ground, 0) * np.float32(MOST_RISE)


@kernel
def _weigh_beds(
    rows: Places, columns: Places, table: Places, clearances: Floats, sums: Places
) -> None:
    """Each sample's cells from the nearest bed and from the nearest water, and the two sums of a
    weighted mean of the beds around it. The nearest bed alone would jump where two are as near."""
    for reach in table:
        y, x, down, east, half_bed = reach[0], reach[1], reach[2], reach[3], reach[4]
        start, end, half_width = reach[5], reach[6], reach[7]
        length = np.sqrt(down * down + east * east) + 1e-6
        breadth = half_bed * half_bed * half_bed * half_bed  # a river outweighs its tributaries
        top, bottom = samples_near(rows, y, down, half_bed + BANK)
        left, right = samples_near(columns, x, east, half_bed + BANK)
        for i in range(top, bottom):
            for j in range(left, right):
                dy, dx = rows[i] - y, columns[j] - x
                along, aside = (dy * down + dx * east) / length, (dy * east - dx * down) / length
                beyond = along - min(max(along, 0.0), length)
                away = np.sqrt(aside * aside + beyond * beyond)
                fade = min(1 - (away - half_bed) / BANK, 1.0)
                if fade <= 0:
                    continue
                weight, middle = _pull(-along, length - along, aside * aside + CORE * CORE)
                weight *= breadth * fade * fade
                sums[0, i, j] += weight
                sums[1, i, j] += weight * (start + (end - start) * (along + middle) / length)
                clearances[0, i, j] = min(clearances[0, i, j], away - half_bed)
                clearances[1, i, j] = min(clearances[1, i, j], away - half_width)


@inlined
def _pull(first: float, last: float, aside_squared: float) -> tuple[float, float]:
    """The integral of distance to the power -5 along a line, and where its weight is centred.

    Both ends count from the line's nearest point. Being an integral, it does not show the joints.
    """
    to_first, to_last = first * first + aside_squared, last * last + aside_squared
    near, far = 1 / (to_first * np.sqrt(to_first)), 1 / (to_last * np.sqrt(to_last))
    weight = last * (2 * to_last + aside_squared) * far
    weight -= first * (2 * to_first + aside_squared) * near
    weight = max(weight / (aside_squared * aside_squared), 1e-12)
    return weight, min(max((near - far) / weight, first), last)
