"""A world's rivers and lakes, found once on its lattice and then laid over any grid."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.surface import Surface
from terrain.land.water.flow import route_flow
from terrain.land.water.lakes import lake_levels
from terrain.land.water.rivers import FLOWING, Rivers, trace_rivers
from terrain.progress import report
from terrain.recipe.ground import Ground
from terrain.strips import for_strips

# A bed this many cells to each side of the line holds a chain of samples of any grid about as
# fine as the lattice, so the heights need not depend on the size.
LEAST_HALF_BED = 0.75
BANK = 1.0  # cells over which a bed blends into the ground
SMALLEST_LAKE = {True: 6e-5, False: 4e-4}  # of the map, with erosion and without
FAR = np.float32(1e9)
SAMPLE_STEP = 2.0**-30


@dataclass(frozen=True, eq=False)
class Waters:
    """The arrays cover the home square's lattice; a wrapped one lacks its repeated edge."""

    level: int
    canvas: Canvas
    area: Floats  # the share of the home square that drains through each point
    lakes: Floats  # the level of the lake at or beside each point, else 0
    rivers: Rivers
    half_beds: Floats  # cells, for each node; 0 where the ground must stay as it is

    @classmethod
    def of(cls, ground: Ground, surface: Surface) -> "Waters":
        report("Finding rivers", 0)
        level = surface.water_level(ground.lattice)
        heights, across = (
            surface.heights(surface.home.window(level)),
            surface.home.cells_across(level),
        )
        heights = np.ascontiguousarray(heights[:-1, :-1] if ground.wrap else heights)
        canvas = Canvas(ground.seed, (len(heights), heights.shape[1]), across, ground.wrap)
        drainage = route_flow(
            heights, canvas.exits(heights), canvas.chance("flow"), wrap=ground.wrap
        )
        lakes = lake_levels(heights, drainage, max(4, SMALLEST_LAKE[ground.erode] * across**2))
        least_share = max(float(np.float32(1e-3 * 12 ** (1 - 2 * ground.streams))), 8 / across**2)
        rivers = trace_rivers(canvas, heights, drainage, lakes, least_share, ground.extent / across)
        area = drainage.area.reshape(canvas.shape) / np.float32(across**2) * (heights > 0)
        half_beds = np.maximum(rivers.half_width, np.float32(LEAST_HALF_BED))
        if ground.corners is not None:
            from_corner = np.minimum(rivers.place, np.array(canvas.shape) - 1 - rivers.place).max(1)
            half_beds *= from_corner > half_beds + BANK + np.abs(rivers.run).max(1) + 1
        lakes = np.where(lakes > 0, lakes, canvas.dilate(lakes))
        return cls(level, canvas, area, lakes, rivers, half_beds)

    def cut_channels(self, heights: Floats, grid: Grid) -> None:
        """Give every river its bed, in place, so that no detail added since can dam it."""

        def cut(start: int, stop: int) -> None:
            clearance, bed = self.nearest_river(
                grid.band(start, stop), self.half_beds, BANK, self.rivers.bed
            )
            band = heights[start:stop]
            near = np.nonzero((clearance < BANK) & (band > 0))
            bed = bed[near]
            band[near] = bed + (band[near] - bed) * smoothstep(clearance[near] / np.float32(BANK))

        for_strips(cut, *grid.shape, "Cutting river beds")

    def nearest_river(
        self, grid: Grid, half_widths: Floats, reach: float, values: Floats
    ) -> tuple[Floats, Floats]:
        """For each sample within `reach` of a river: the cells from its edge, negative inside it,
        and the value there, between those of its nodes. A river of width 0 is left out."""
        clearance, found = np.full(grid.shape, FAR), np.zeros(grid.shape, np.float32)
        rivers = self.rivers
        rows, columns = (
            self.places(axis, cells) for axis, cells in zip(grid, self.canvas.shape, strict=True)
        )
        radius = half_widths + np.float32(reach) + np.abs(rivers.run).max(axis=1, initial=0)
        drawn = (rivers.mouth == FLOWING) & (half_widths > 0)
        for down, east in product(*map(self._repeats, (rows, columns), self.canvas.shape)):
            y, x = rivers.place[:, 0] + down, rivers.place[:, 1] + east
            near = (y + radius > rows[0]) & (y - radius < rows[-1]) & drawn
            nodes = np.flatnonzero(near & (x + radius > columns[0]) & (x - radius < columns[-1]))
            reaches = np.column_stack(
                (
                    y[nodes],
                    x[nodes],
                    rivers.run[nodes],
                    half_widths[nodes],
                    values[nodes],
                    values[rivers.below[nodes]],
                )
            )
            _lay_reaches(rows, columns, reaches, float(reach), clearance, found)
        return clearance, found

    def nearest(self, values: Floats, grid: Grid) -> Floats:
        """One of the lattice's arrays at the point nearest each sample."""
        for dimension, (axis, cells) in enumerate(zip(grid, self.canvas.shape, strict=True)):
            points = np.floor(self.places(axis, cells) + 0.5).astype(np.int64)
            points = points % cells if self.canvas.wrap else points.clip(0, cells - 1)
            values = values.take(points, axis=dimension)
        return values

    def places(self, axis: Axis, period: int) -> NDArray[np.float64]:
        """Samples in lattice cells; on a wrapped map, less whole periods."""
        cells, within = axis.locate(self.level)
        if self.canvas.wrap:
            cells -= cells[0] // period * period
        return cells + np.rint(within / SAMPLE_STEP) * SAMPLE_STEP

    def _repeats(self, places: NDArray[np.float64], period: int) -> range:
        return (
            range(-period, int(places[-1]) + period + 1, period) if self.canvas.wrap else range(1)
        )


@kernel
def _lay_reaches(
    rows: NDArray[np.float64],
    columns: NDArray[np.float64],
    reaches: Floats,
    reach: float,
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
        radius, length = half_width + reach, down * down + east * east + 1e-12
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
                if away < reach and (away, value) < (clearance[i, j], found[i, j]):
                    clearance[i, j], found[i, j] = away, value
