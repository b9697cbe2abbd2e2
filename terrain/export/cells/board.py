"""Where the cells of a board lie. A place is east + south * i, in metres from the map's corner."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.draw.layers import Points
from terrain.region import Bounds, Region

Cell = tuple[int, int]  # row and column
Links = NDArray[np.intp]  # a bit for each side by which a way leaves a cell, from the lowest
Mask = NDArray[np.bool_]
USUAL_CELLS = 40
ROW_PITCH = math.sqrt(3) / 2  # between rows of pointy hexes, in widths of one
# Clockwise, so that a side and its opposite are half the list apart.
SIDES = {
    "square": ("n", "e", "s", "w"),
    "hex": ("ne", "e", "se", "sw", "w", "nw"),
    "hex-flat": ("n", "ne", "se", "s", "sw", "nw"),
}
# From a cell's centre to each neighbour's, in columns and rows.
_STEPS = {
    "square": (-1j, 1, 1j, -1),
    "hex": (0.5 - 1j, 1, 0.5 + 1j, -0.5 + 1j, -1, -0.5 - 1j),
    "hex-flat": (-1j, 1 - 0.5j, 1 + 0.5j, 1j, -1 + 0.5j, -1 - 0.5j),
}
_NUDGE = 1e-6 + 1.7e-6j  # cells; a place on a border then falls the same way in every tile


@dataclass(frozen=True)
class Board:
    """Odd rows of pointy hexes lie half a cell east, and odd columns of flat ones half a cell
    south. The cells' area is the map's, so boards of neighbouring maps interlock."""

    grid: str
    columns: int
    rows: int
    across: float  # metres from one column to the next
    down: float  # and from one row to the next
    margin: int = 0  # an even number of its outer columns and rows lie beyond the map

    @classmethod
    def over(cls, region: Region, grid: str, counts: tuple[int, int]) -> "Board":
        """If `counts` has no rows, its columns are along the longer side and cells are regular."""
        height, width = ((side - 1) * region.spacing for side in region.shape)
        columns, rows = counts
        if not rows:
            shape = height / width / _regular(grid)
            columns, rows = (
                (columns, _whole(columns * shape, grid == "hex"))
                if width >= height
                else (_whole(columns / shape, grid == "hex-flat"), columns)
            )
        return cls(grid, columns, rows, width / columns, height / rows)

    @classmethod
    def of(cls, region: Region) -> "Board":
        recipe = region.recipe
        return cls.over(region, recipe.grid or "square", recipe.cells or (USUAL_CELLS, 0))

    def grown(self, margin: int) -> "Board":
        columns, rows = self.columns + 2 * margin, self.rows + 2 * margin
        return replace(self, columns=columns, rows=rows, margin=margin)

    def cropped(self, values: NDArray[Any]) -> NDArray[Any]:
        """Without the margin."""
        return values[
            self.margin : self.rows - self.margin, self.margin : self.columns - self.margin
        ]

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def sides(self) -> tuple[str, ...]:
        return SIDES[self.grid]

    @property
    def stretch(self) -> float:
        """How many times taller a cell is than a regular one of its width."""
        return self.down / self.across / _regular(self.grid)

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    def number(self, cell: Cell) -> str:
        """Column, then row, as on a wargame's map: 0307."""
        digits = max(2, len(str(max(self.shape) - 1)))
        return f"{cell[1]:0{digits}}{cell[0]:0{digits}}"

    def axial(self, cell: Cell) -> tuple[int, int]:
        row, column = cell
        return (column - row // 2, row) if self.grid == "hex" else (column, row - column // 2)

    def centres(self) -> Points:
        return self._metres(self._centre(*np.indices(self.shape)))

    def outline(self) -> Points:
        """A cell's corners about its centre. Side n runs from corner n to corner n + 1."""
        steps = np.array(_STEPS[self.grid])
        corners = (steps + np.roll(steps, 1)) / (2 if self.grid == "square" else 3)
        return np.asarray(corners.real * self.across + 1j * corners.imag * self.down)

    def neighbour(self, cell: Cell, side: int) -> Cell:
        to = self._centre(*cell) + _STEPS[self.grid][side]
        return math.floor(to.imag), math.floor(to.real)

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        """Those that are on the board."""
        around = (self.neighbour(cell, side) for side in range(len(self.sides)))
        return filter(self.holds, around)

    def side_towards(self, cell: Cell, other: Cell) -> int:
        return _STEPS[self.grid].index(self._centre(*other) - self._centre(*cell))

    def link(self, links: Links, one: Cell, other: Cell) -> None:
        """Either may be off the board."""
        for here, there in ((one, other), (other, one)):
            if self.holds(here):
                links[here] |= 1 << self.side_towards(here, there)

    def linked(self, links: Links, cell: Cell) -> Iterator[Cell]:
        sides = range(len(self.sides))
        return (self.neighbour(cell, side) for side in sides if links[cell] >> side & 1)

    def bounds(self, region: Region) -> Bounds:
        """Round all its cells; hexes overhang the map."""
        (west, north, east, south), more = region.bounds, self.margin + (self.grid != "square")
        x = (east - west) * more / (self.columns - 2 * self.margin)
        y = (south - north) * more / (self.rows - 2 * self.margin)
        return Bounds(west - x, north - y, east + x, south + y)

    def beside(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each side, every cell's neighbour's value, or its own at the board's edge."""
        rows, columns = np.indices(self.shape)
        to = self._centre(rows, columns) + np.array(_STEPS[self.grid])[:, None, None]
        row, column = np.floor(to.imag).astype(int), np.floor(to.real).astype(int)
        found = values[row.clip(0, self.rows - 1), column.clip(0, self.columns - 1)]
        return np.where(self.within(row, column), found, values)

    def within(self, rows: NDArray[Any], columns: NDArray[Any]) -> NDArray[np.bool_]:
        return (rows >= 0) & (rows < self.rows) & (columns >= 0) & (columns < self.columns)

    def locate(self, places: Points) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The row and column of each place, which may be off the board."""
        at = self._in_cells(places)
        if self.grid == "square":
            return np.floor(at.imag).astype(np.intp), np.floor(at.real).astype(np.intp)
        x, y = (at.real, at.imag) if self.grid == "hex" else (at.imag, at.real)
        line = np.floor(y - 0.5) + np.arange(2).reshape(2, *[1] * at.ndim)  # the two nearest
        shift = line % 2 / 2 - 0.25
        place = np.floor(x - shift)
        away = (x - shift - place - 0.5) ** 2 + ((y - line - 0.5) * ROW_PITCH) ** 2
        line, place = (
            np.where(away[0] <= away[1], *each).astype(np.intp) for each in (line, place)
        )
        return (line, place) if self.grid == "hex" else (place, line)

    def nearest(self, place: complex) -> Cell:
        """The cell of a place on the map, though it lie in a notch of the board's edge."""
        row, column = (int(each[0]) for each in self.locate(np.array([place])))
        return min(max(row, 0), self.rows - 1), min(max(column, 0), self.columns - 1)

    def crossings(self, starts: Points, ends: Points) -> Iterator[tuple[int, float, Cell, Cell]]:
        """Each time that a segment passes from a cell to a neighbour: the segment's number, the
        share of its way, and the two cells."""
        first, last = (np.column_stack(self.locate(each)) for each in (starts, ends))
        tall = _regular(self.grid)
        steps = [complex(step.real, step.imag * tall) for step in map(complex, _STEPS[self.grid])]
        starts, ends = self._in_cells(starts), self._in_cells(ends)
        for number in np.flatnonzero((first != last).any(axis=1)).tolist():
            cell, goal = tuple(first[number].tolist()), tuple(last[number].tolist())
            start, run = complex(starts[number]), complex(ends[number] - starts[number])
            run = complex(run.real, run.imag * tall)
            while cell != goal:
                off = start - self._centre(*cell)
                off = complex(off.real, off.imag * tall)
                share, side = min(
                    ((abs(step) ** 2 / 2 - (off * step.conjugate()).real) / speed, side)
                    for side, step in enumerate(steps)
                    if (speed := (run * step.conjugate()).real) > 0
                )
                if share > 1 + 1e-6:  # rounding has led it past the goal
                    break
                yield number, share, cell, (cell := self.neighbour(cell, side))

    def _centre(self, row: Any, column: Any) -> Any:
        centre = column + 0.5 + (row + 0.5) * 1j
        if self.grid == "square":
            return centre
        return centre + (row % 2 / 2 - 0.25 if self.grid == "hex" else (column % 2 / 2 - 0.25) * 1j)

    def _in_cells(self, places: Points) -> Points:
        at = places.real / self.across + 1j * (places.imag / self.down)
        return np.asarray(at + self.margin * (1 + 1j) + _NUDGE)

    def _metres(self, at: Points) -> Points:
        at = at - self.margin * (1 + 1j)
        return np.asarray(at.real * self.across + 1j * at.imag * self.down)


def _regular(grid: str) -> float:
    """Rows' distance over columns', where cells are regular."""
    return {"square": 1, "hex": ROW_PITCH, "hex-flat": 1 / ROW_PITCH}[grid]


def _whole(count: float, even: bool) -> int:
    return max(1, 2 * round(count / 2) if even else round(count))


def places_of(region: Region, part: NDArray[np.float64]) -> Points:
    """A feature's vertices, from the map's corner."""
    east, south = region.origin
    return np.asarray(part[:, 0] - east + 1j * (part[:, 1] - south))
