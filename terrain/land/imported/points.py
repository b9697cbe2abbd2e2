"""Lists of x, y, z points, made into a grid."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.errors import TerrainError
from terrain.land.imported.placement import placed
from terrain.land.imported.reading import Reading, Samples
from terrain.options.kinds import InputFile
from terrain.recipe.ground import LARGEST_LATTICE

Column = NDArray[np.float64]
OFF_LATTICE = 0.1  # of a cell, by which rounded coordinates may miss their places
LEAST_FILLED = 0.1  # of a lattice's points; with fewer, they are scattered
CELLS_PER_POINT = 4  # of the grid that scattered points are gathered on
NO_DATA = (-32768, -32767, -9999, -99999)


def is_lattice(x: Column, y: Column) -> bool:
    """Whether the points are most of a regular grid, each of them once."""
    if (columns := _lattice_places(x)) is None or (rows := _lattice_places(y)) is None:
        return False
    width, height = int(columns.max()) + 1, int(rows.max()) + 1
    return len(np.unique(rows * width + columns)) == len(x) > 0.8 * width * height


def gridded(
    file: InputFile, points: NDArray[Any], reading: Reading, *, in_degrees: bool = False
) -> Samples:
    """y runs north. Points that share a cell are averaged, and a cell with none is a gap."""
    x, y, z = points.T
    width, length = float(np.ptp(x)), float(np.ptp(y))
    if not width or not length:
        raise TerrainError(f"the points of {file.name} lie on one line; they must cover an area.")
    columns, rows = _lattice_places(x), _lattice_places(-y)
    is_regular = (
        columns is not None
        and rows is not None
        and len(z) >= LEAST_FILLED * (columns.max() + 1.0) * (rows.max() + 1.0)
    )
    if columns is None or rows is None or not is_regular:
        cell = math.sqrt(width * length / len(z) / CELLS_PER_POINT)
        cell = max(cell, max(width, length) / (LARGEST_LATTICE - 1))
        columns, rows = (
            np.rint((along - along.min()) * (max(1, round(span / cell)) / span)).astype(np.intp)
            for along, span in ((x, width), (-y, length))
        )
    shape = int(rows.max()) + 1, int(columns.max()) + 1
    part = reading.part(file.name, shape)
    known = ~np.isin(z, NO_DATA)
    cells = (rows * shape[1] + columns)[known]
    totals, counts = (np.bincount(cells, each, math.prod(shape)) for each in (z[known], None))
    with np.errstate(invalid="ignore"):
        values = (totals / counts).reshape(shape)[part]

    down, across = (
        np.arange(side)[kept] * (span / (side - 1))
        for side, kept, span in zip(shape, part, (length, width), strict=True)
    )
    placement = placed(
        (float(x.min() + across[0]), float(y.max() - down[0])),
        (float(np.ptp(across)), 0.0),
        (0.0, -float(np.ptp(down))),
        values.shape,
        _projection(file),
        in_degrees=in_degrees,
    )
    how = f"{len(z):,} {'' if is_regular else 'scattered '}points"
    return Samples(
        values, shape, placement=placement, is_survey=True, has_open_gaps=is_regular, how=[how]
    )


def _lattice_places(along: Column) -> NDArray[np.intp] | None:
    """Each coordinate's number, if they are evenly spaced."""
    distinct, which = np.unique(along, return_inverse=True)
    steps = np.diff(distinct) / np.diff(distinct).min()
    if steps.sum() > len(along) or np.abs(steps - np.rint(steps)).max() > OFF_LATTICE:
        return None
    places: NDArray[np.intp] = np.append(0, np.rint(steps).cumsum()).astype(np.intp)[which]
    return places


def _projection(file: InputFile) -> str | None:
    for each in file.companions:
        if each.suffix == ".prj":
            from rasterio.crs import CRS

            return str(CRS.from_wkt(each.text()).to_wkt())
    return None
