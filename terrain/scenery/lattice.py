"""The ground as a scene draws it: two triangles to a cell, split from south-west to north-east."""

import numpy as np

from terrain.scenery.colours import Array

BLOCK = 8  # cells along the side of a square that may be drawn as one


def height_at(heights: Array, rows: Array, columns: Array) -> Array:
    """On the triangles, at fractional places. Beyond the edge it stays level."""
    last_row, last_column = heights.shape[0] - 1, heights.shape[1] - 1
    rows, columns = np.clip(rows, 0, last_row), np.clip(columns, 0, last_column)
    row = np.minimum(rows.astype(np.intp), last_row - 1)
    column = np.minimum(columns.astype(np.intp), last_column - 1)
    down, across = rows - row, columns - column
    south, east = heights[row + 1, column], heights[row, column + 1]
    upper = heights[row, column] * (1 - down - across) + south * down + east * across
    lower = heights[row + 1, column + 1] * (down + across - 1) + south * (1 - across)
    return np.asarray(np.where(down + across <= 1, upper, lower + east * (1 - down)))


def at_any_corner(mask: Array) -> Array:
    """For each cell."""
    return np.asarray(mask[:-1, :-1] | mask[1:, :-1] | mask[:-1, 1:] | mask[1:, 1:])


def triangulated(cells: Array, plain: Array) -> tuple[Array, Array, Array]:
    """The rows and columns of the vertices of some cells, and their triangles.

    A block whose cells are all `plain` becomes two triangles.
    """
    width, (down, across) = cells.shape[1] + 1, (side // BLOCK for side in cells.shape)
    whole = np.s_[: down * BLOCK, : across * BLOCK]
    blocks = (plain & cells)[whole].reshape(down, BLOCK, across, BLOCK).all(axis=(1, 3))
    single = cells.copy()
    single[whole] &= ~blocks.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)
    quad, corners = np.array((0, width, 1, 1, width, width + 1)), []
    for mask, side in ((single, 1), (blocks, BLOCK)):
        rows, columns = np.nonzero(mask)
        corners.append(((rows * width + columns)[:, None] + quad).reshape(-1, 3) * side)
    triangles, is_used = np.concatenate(corners), np.zeros(width * (len(cells) + 1), bool)
    is_used[triangles] = True
    rows, columns = np.divmod(np.flatnonzero(is_used), width)
    return rows, columns, (is_used.cumsum() - 1)[triangles]
