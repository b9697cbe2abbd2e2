"""The one rasteriser of rivers, which draws them in every layer."""

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.quadtree.grid import Grid
from terrain.land.water.reaches import FLOWING, Places, Reaches

FAR = np.float32(1e9)  # the clearance of a sample with no river near


def rasterise(
    reaches: Reaches, grid: Grid, half_widths: Floats, margin: float, values: Floats
) -> tuple[Floats, Floats]:
    """For each sample within `margin` cells of a river: the cells from its edge, negative inside
    it, and the value there, between those of its nodes. A river of width 0 is left out."""
    clearance, found = np.full(grid.shape, FAR), np.zeros(grid.shape, np.float32)
    rows, columns = reaches.samples(grid)
    table = nearby_reaches(reaches, rows, columns, half_widths, margin, values)
    _lay_reaches(rows, columns, table, float(margin), clearance, found)
    return clearance, found


def nearby_reaches(
    reaches: Reaches,
    rows: Places,
    columns: Places,
    half_widths: Floats,
    margin: float,
    *values: Floats,
) -> Places:
    """A row for each reach that may come within `margin` of the samples: its place, its run, its
    half width, and each of the `values` at its two ends."""
    radius = half_widths + np.float32(margin) + np.abs(reaches.run).max(axis=1, initial=0)
    drawn = (reaches.mouth == FLOWING) & (half_widths > 0)
    tables = []
    for down, east in reaches.shifts(rows, columns):
        y, x = reaches.place[:, 0] + down, reaches.place[:, 1] + east
        near = (y + radius > rows[0]) & (y - radius < rows[-1]) & drawn
        nodes = np.flatnonzero(near & (x + radius > columns[0]) & (x - radius < columns[-1]))
        ends = (each[end] for each in values for end in (nodes, reaches.receiver[nodes]))
        course = y[nodes], x[nodes], reaches.run[nodes], half_widths[nodes]
        tables.append(np.column_stack((*course, *ends)))
    return np.concatenate(tables)


@inlined
def samples_near(places: Places, start: float, run: float, radius: float) -> tuple[int, int]:
    """The range of one axis's evenly spaced samples that lie within `radius` of a reach."""
    step = (places[-1] - places[0]) / max(places.size - 1, 1) + 1e-30
    first = (start + min(run, 0.0) - radius - places[0]) / step
    last = (start + max(run, 0.0) + radius - places[0]) / step + 2
    return int(min(max(first, 0.0), places.size)), int(min(max(last, 0.0), places.size))


@kernel
def _lay_reaches(
    rows: Places, columns: Places, table: Places, margin: float, clearance: Floats, found: Floats
) -> None:
    for reach in table:
        y, x, down, east = reach[0], reach[1], reach[2], reach[3]
        half_width, start, end = reach[4], reach[5], reach[6]
        length = down * down + east * east + 1e-12
        top, bottom = samples_near(rows, y, down, half_width + margin)
        left, right = samples_near(columns, x, east, half_width + margin)
        for i in range(top, bottom):
            for j in range(left, right):
                dy, dx = rows[i] - y, columns[j] - x
                along = min(max((dy * down + dx * east) / length, 0.0), 1.0)
                dy, dx = dy - along * down, dx - along * east
                away = np.float32(np.sqrt(dy * dy + dx * dx) - half_width)
                value = np.float32(start + (end - start) * along)
                # A tie goes to the lower value, whichever reach comes first.
                if away < margin and (away, value) < (clearance[i, j], found[i, j]):
                    clearance[i, j], found[i, j] = away, value
