"""Which roads and stops are joined, and how far apart they are by road."""

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.land.fitting.lines import Array, Box, Mask, points_in

# The columns of a table of vertices, after east, south and height.
ALONG, LINE, VERTEX = range(3, 6)


class Junctions:
    """A line is a road's vertices, or a stop's one. A junction ties a vertex of one to another."""

    def __init__(self) -> None:
        self.lines: list[Array] = []
        self._along: list[Array] = []
        self._open = np.empty((0, VERTEX + 1))  # the vertices where a junction may be made
        self._joined_to: list[int] = []
        # Each junction has two sides, which follow one another.
        self._side_lines, self._side_along = np.empty(0, np.intp), np.empty(0)
        self._from_stops: dict[int, Array] = {}  # metres to each side, until the next is tied

    def add(self, line: Array, along: Array, is_open: Mask) -> int:
        """Returns the line's number."""
        number, count = len(self.lines), len(line)
        table = np.column_stack((line, along, np.full(count, number), np.arange(count)))
        self.lines.append(line)
        self._along.append(along)
        self._open = np.concatenate((self._open, table.compress(is_open, axis=0)))
        self._joined_to.append(number)
        return number

    def tie(self, line: int, vertex: int, other: int, theirs: int) -> None:
        along = self._along[line][vertex], self._along[other][theirs]
        self._side_lines = np.concatenate((self._side_lines, (line, other)))
        self._side_along = np.concatenate((self._side_along, along))
        self._from_stops.clear()
        self._joined_to[self._group(line)] = self._group(other)

    def are_joined(self, line: int, other: int) -> bool:
        return self._group(line) == self._group(other)

    def open_in(self, box: Box) -> Array:
        """The table of vertices where a junction may be made, line by line."""
        return self._open.take(points_in(box, self._open[:, 0], self._open[:, 1]), axis=0)

    def between(self, stop: int, other: int) -> float:
        """Metres by road, which are infinite if there is none."""
        vertex = np.zeros((1, VERTEX + 1))  # a stop's only one
        vertex[0, LINE] = other
        return float(self.from_stop(stop, vertex)[0])

    def from_stop(self, stop: int, vertices: Array) -> Array:
        """Metres by road to each of a table of vertices."""
        sides = self._side_lines, self._side_along
        if stop not in self._from_stops:
            self._from_stops[stop] = _to_sides(*sides, stop)
        return _to_vertices(*sides, self._from_stops[stop], stop, vertices)

    def _group(self, line: int) -> int:
        """The same for all the lines that are joined."""
        while self._joined_to[line] != line:
            line = self._joined_to[line]
        return line


@kernel
def _to_sides(lines: NDArray[np.intp], along: Array, stop: int) -> Array:
    """Metres by road to each side of each junction. A side that comes nearer passes that on."""
    metres, pending = np.full(len(lines), np.inf), [0][:0]
    for side in range(len(lines)):
        if lines[side] == stop:
            metres[side] = 0
            pending.append(side)
    done = 0
    while done < len(pending):
        side, done = pending[done], done + 1
        if metres[side] < metres[side ^ 1]:
            metres[side ^ 1] = metres[side]
            pending.append(side ^ 1)
        for other in range(len(lines)):
            if lines[other] == lines[side]:
                onward = metres[side] + abs(along[other] - along[side])
                if onward < metres[other]:
                    metres[other] = onward
                    pending.append(other)
    return metres


@kernel
def _to_vertices(
    lines: NDArray[np.intp], along: Array, to_sides: Array, stop: int, vertices: Array
) -> Array:
    metres, first = np.empty(len(vertices)), 0
    while first < len(vertices):
        line, last = int(vertices[first, LINE]), first
        while last < len(vertices) and vertices[last, LINE] == line:
            metres[last], last = 0 if line == stop else np.inf, last + 1
        for side in range(len(lines)):
            if lines[side] == line and to_sides[side] < np.inf:
                for row in range(first, last):
                    onward = to_sides[side] + abs(vertices[row, ALONG] - along[side])
                    metres[row] = min(metres[row], onward)
        first = last
    return metres
