"""Adaptive triangles over a grid of heights, and how far they stray from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydelatin import Delatin

from terrain.arrays import Floats
from terrain.strips import map_strips

Indices = NDArray[np.int64]


class Tin(NamedTuple):
    """A triangulated irregular network whose vertices are samples."""

    shape: tuple[int, int]
    rows: Indices  # of each vertex
    columns: Indices
    triangles: Indices  # counter-clockwise from above

    def rim(self) -> Indices:
        """The vertices on the edge, counter-clockwise from the north-west corner."""
        return np.concatenate([vertices[:-1] for vertices, _ in self.sides()])

    def sides(self) -> list[tuple[Indices, Indices]]:
        """West, south, east and north: the vertices in order, and their distances along it."""
        south, east = self.shape[0] - 1, self.shape[1] - 1
        sides = []
        for on_side, along in (
            (self.columns == 0, self.rows),
            (self.rows == south, self.columns),
            (self.columns == east, south - self.rows),
            (self.rows == 0, east - self.columns),
        ):
            vertices = np.flatnonzero(on_side)
            vertices = vertices[np.argsort(along[vertices])]
            sides.append((vertices, along[vertices]))
        return sides


def triangulate(heights: Floats, error: float, budget: int) -> Tin:
    """Adds the worst-served sample until the error is met or the budget is spent."""
    rounding = float(np.abs(heights).max()) * 2.0**-20  # the mesher measures in float32
    # A step adds up to two triangles, so it may end one past the number given.
    mesh = Delatin(heights, max_error=max(0, error - rounding), max_triangles=budget - 1)
    east, north = mesh.vertices[:, :2].T.astype(np.int64)
    rows, columns = heights.shape
    return Tin((rows, columns), rows - 1 - north, east, mesh.triangles.astype(np.int64))


def triangulate_to_join(heights: Floats, error: float, budget: int) -> Tin:
    """As `triangulate`, but every sample on the edge is kept, so that any neighbour fits."""
    rows, columns = heights.shape
    if min(rows, columns) < 4:
        return _every_sample(rows, columns)
    inner_budget = budget - fewest_to_join((rows, columns)) + 2
    while True:
        inner = triangulate(heights[1:-1, 1:-1], error, inner_budget)
        whole = _with_full_rim(inner)
        excess = len(whole.triangles) - budget
        if excess <= 0 or len(inner.triangles) == 2:
            return whole
        inner_budget = max(2, len(inner.triangles) - excess)


def fewest_to_join(shape: tuple[int, int]) -> int:
    down, across = shape[0] - 1, shape[1] - 1
    return 2 * down * across if min(shape) < 4 else 2 * (down + across) + 6


def largest_error(tin: Tin, heights: Floats) -> float:
    """The greatest vertical distance from any sample to the triangles."""
    corners = heights[tin.rows, tin.columns]

    def of_rows(start: int, stop: int) -> float:
        return float(np.abs(spread(tin, corners, start, stop) - heights[start:stop]).max())

    return max(map_strips(of_rows, *tin.shape, "Measuring the mesh"))


def spread(tin: Tin, values: Floats, start: int, stop: int) -> NDArray[np.float64]:
    """The vertices' values, interpolated across the triangles at each sample of some rows."""
    corners = tin.triangles[_owners(tin, start, stop)]
    rows = tin.rows[corners] - np.arange(start, stop)[:, None, None]
    columns = tin.columns[corners] - np.arange(tin.shape[1])[:, None]
    total, area = np.zeros(()), np.zeros((), np.int64)
    for own, one, other in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        weight = rows[..., one] * columns[..., other] - rows[..., other] * columns[..., one]
        weight = weight.reshape(weight.shape + (1,) * (values.ndim - 1))
        total, area = total + values[corners[..., own]] * weight, area + weight
    return total / area


def _owners(tin: Tin, start: int, stop: int) -> Indices:
    """For each sample of some rows, a triangle that holds it. Integers leave no gap."""
    above, below = (beyond[tin.triangles] for beyond in (tin.rows < start, tin.rows >= stop))
    chosen = np.flatnonzero(~(above.all(axis=1) | below.all(axis=1)))
    corner_rows = tin.rows[tin.triangles[chosen]]
    top, bottom = corner_rows.min(axis=1).clip(start), corner_rows.max(axis=1).clip(None, stop - 1)
    which, row = runs(top, bottom + 1)
    corners = tin.triangles[chosen[which]]
    first, last = np.zeros_like(row), np.full_like(row, tin.shape[1] - 1)
    for one, other in ((0, 1), (1, 2), (2, 0)):
        a, b = corners[:, one], corners[:, other]
        fall = tin.rows[b] - tin.rows[a]
        crossing = tin.columns[a] * fall + (row - tin.rows[a]) * (tin.columns[b] - tin.columns[a])
        divisor = np.where(fall == 0, 1, fall)
        # Counter-clockwise, an edge that runs south bounds the triangle on the west.
        first = np.where(fall > 0, np.maximum(first, -(-crossing // divisor)), first)
        last = np.where(fall < 0, np.minimum(last, crossing // divisor), last)
    line, column = runs(first, np.maximum(first, last + 1))
    owners = np.full((stop - start, tin.shape[1]), len(tin.triangles))
    np.minimum.at(owners, (row[line] - start, column), chosen[which[line]])
    return owners


def runs(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """Every number of every range, and which range it is from."""
    lengths = stops - starts
    which = np.repeat(np.arange(len(lengths)), lengths)
    return which, np.arange(len(which)) + (stops - lengths.cumsum())[which]


def _with_full_rim(inner: Tin) -> Tin:
    """Stitch a ring of every sample around the mesh. No sample lies inside the stitches."""
    rows, columns = inner.shape[0] + 2, inner.shape[1] + 2
    ring = np.ones((rows, columns), bool)
    ring[1:-1, 1:-1] = False
    ring_rows, ring_columns = np.nonzero(ring)
    whole = Tin(
        (rows, columns),
        np.concatenate((inner.rows + 1, ring_rows)),
        np.concatenate((inner.columns + 1, ring_columns)),
        inner.triangles,
    )
    triangles = [inner.triangles]
    for (outer, along), (near, near_along) in zip(whole.sides(), inner.sides(), strict=True):
        turns = (
            near_along[:-1] + near_along[1:]
        ) // 2 + 1  # where one fan ends and the next begins
        apexes = near[np.searchsorted(turns, along[:-1], side="right")]
        triangles.append(np.column_stack((outer[:-1], outer[1:], apexes)))
        triangles.append(np.column_stack((near[:-1], outer[turns], near[1:])))
    return whole._replace(triangles=np.concatenate(triangles))


def _every_sample(rows: int, columns: int) -> Tin:
    numbers = np.arange(rows * columns)
    cells = numbers.reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = cells + np.array((0, columns, 1, 1, columns, columns + 1))
    return Tin((rows, columns), numbers // columns, numbers % columns, triangles.reshape(-1, 3))
