"""Rectangles of lattice points. At level n, the home square is 2^n cells wide."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats


class Window(NamedTuple):
    level: int
    top: int
    left: int
    rows: int
    columns: int

    def parent(self) -> "Window":
        """The window one level up that this one is refined from.

        A cubic midpoint reads one point before its cell and two after.
        """
        top, left = self.top // 2 - 1, self.left // 2 - 1
        bottom, right = (self.top + self.rows - 1) // 2, (self.left + self.columns - 1) // 2
        return Window(self.level - 1, top, left, bottom + 3 - top, right + 3 - left)

    def ancestor(self, level: int) -> "Window":
        return self if self.level <= level else self.parent().ancestor(level)

    def covering(self, level: int) -> "Window":
        """The corners of all the cells of a coarser level that this window's points lie in."""
        finer = self.level - level
        top, left = self.top >> finer, self.left >> finer
        bottom, right = (self.top + self.rows - 1) >> finer, (self.left + self.columns - 1) >> finer
        return Window(level, top, left, bottom + 2 - top, right + 2 - left)

    def grown(self, margin: int) -> "Window":
        level, top, left, rows, columns = self
        return Window(level, top - margin, left - margin, rows + 2 * margin, columns + 2 * margin)

    def band(self, start: int, stop: int) -> "Window":
        """Some of the rows, counted from the window's first."""
        return Window(self.level, self.top + start, self.left, stop - start, self.columns)

    def cut(self, values: Floats, inner: "Window") -> Floats:
        """The part of this window's values that lies in a window inside it."""
        top, left = inner.top - self.top, inner.left - self.left
        return values[..., top : top + inner.rows, left : left + inner.columns]

    def overlap(self, other: "Window") -> "Window | None":
        top, left = max(self.top, other.top), max(self.left, other.left)
        rows = min(self.top + self.rows, other.top + other.rows) - top
        columns = min(self.left + self.columns, other.left + other.columns) - left
        return Window(self.level, top, left, rows, columns) if min(rows, columns) > 0 else None

    def row_numbers(self) -> NDArray[np.int64]:
        return np.arange(self.top, self.top + self.rows, dtype=np.int64)

    def column_numbers(self) -> NDArray[np.int64]:
        return np.arange(self.left, self.left + self.columns, dtype=np.int64)


class Outline(NamedTuple):
    """The home map's outline, in cells of one level. It is a square unless the size is not."""

    level: int = 0
    rows: int = 1
    columns: int = 1

    def at(self, level: int) -> "Outline":
        """The same outline in finer cells."""
        finer = level - self.level
        return Outline(level, self.rows << finer, self.columns << finer)

    def window(self, level: int) -> Window:
        _, rows, columns = self.at(level)
        return Window(level, 0, 0, rows + 1, columns + 1)

    def cells_across(self, level: int) -> float:
        """Along the longer side, which is `extent` metres."""
        return max(self.rows, self.columns) * 2.0 ** (level - self.level)
