"""The one rasteriser of rivers, which cuts their beds and draws them in every layer."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import Grid
from terrain.land.water.reaches import FLOWING, Places, Reaches
from terrain.strips import for_strips

BANK = 1.0  # cells over which a bed blends into the ground
FAR = np.float32(1e9)  # the clearance of a sample with no river near


def rasterise(
    reaches: Reaches, grid: Grid, half_widths: Floats, margin: float, values: Floats
) -> tuple[Floats, Floats]:
    """For each sample within `margin` cells of a river: the cells from its edge, negative inside
    it, and the value there, between those of its nodes. A river of width 0 is left out."""
    clearance, found = np.full(grid.shape, FAR), np.zeros(grid.shape, np.float32)
    rows, columns = reaches.samples(grid)
    radius = half_widths + np.float32(margin) + np.abs(reaches.run).max(axis=1, initial=0)
    drawn = (reaches.mouth == FLOWING) & (half_widths > 0)
    for down, east in reaches.shifts(rows, columns):
        y, x = reaches.place[:, 0] + down, reaches.place[:, 1] + east
        near = (y + radius > rows[0]) & (y - radius < rows[-1]) & drawn
        nodes = np.flatnonzero(near & (x + radius > columns[0]) & (x - radius < columns[-1]))
        ends = values[nodes], values[reaches.receiver[nodes]]
        table = np.column_stack((y[nodes], x[nodes], reaches.run[nodes], half_widths[nodes], *ends))
        _lay_reaches(rows, columns, table, float(margin), clearance, found)
    return clearance, found


def cut_beds(heights: Floats, grid: Grid, reaches: Reaches, half_beds: Floats) -> None:
    """Bring the land to the rivers' beds, in place, for `half_beds` cells to each side."""

    def cut(start: int, stop: int) -> None:
        clearance, bed = rasterise(reaches, grid.band(start, stop), half_beds, BANK, reaches.bed)
        band = heights[start:stop]
        near = np.nonzero((clearance < BANK) & (band > 0))
        bed = bed[near]
        band[near] = bed + (band[near] - bed) * smoothstep(clearance[near] / np.float32(BANK))

    for_strips(cut, *grid.shape, "Cutting river beds")


@kernel
def _lay_reaches(
    rows: Places,
    columns: Places,
    reaches: Floats,
    margin: float,
    clearance: Floats,
    found: Floats,
) -> None:
    row_step = (rows[-1] - rows[0]) / max(rows.size - 1, 1) + 1e-30
    column_step = (columns[-1] - columns[0]) / max(columns.size - 1, 1) + 1e-30
    for number in range(len(reaches)):
        y, x, down, east = (
            reaches[number, 0],
            reaches[number, 1],
            reaches[number, 2],
            reaches[number, 3],
        )
        half_width, start, end = reaches[number, 4], reaches[number, 5], reaches[number, 6]
        radius, length = half_width + margin, down * down + east * east + 1e-12
        top = max((y + min(down, 0.0) - radius - rows[0]) / row_step, 0.0)
        bottom = min((y + max(down, 0.0) + radius - rows[0]) / row_step + 2, rows.size)
        left = max((x + min(east, 0.0) - radius - columns[0]) / column_step, 0.0)
        right = min((x + max(east, 0.0) + radius - columns[0]) / column_step + 2, columns.size)
        if top >= bottom or left >= right:
            continue
        for i in range(int(top), int(bottom)):
            for j in range(int(left), int(right)):
                dy, dx = rows[i] - y, columns[j] - x
                along = min(max((dy * down + dx * east) / length, 0.0), 1.0)
                dy, dx = dy - along * down, dx - along * east
                away = np.float32(np.sqrt(dy * dy + dx * dx) - half_width)
                value = np.float32(start + (end - start) * along)
                # A tie goes to the lower value, whichever reach comes first.
                if away < margin and (away, value) < (clearance[i, j], found[i, j]):
                    clearance[i, j], found[i, j] = away, value
