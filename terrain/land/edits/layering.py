"""Edits in their order, each worked out only when something within its reach is asked for."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Generic, TypeVar

import numpy as np

from terrain.arrays import Floats
from terrain.cache import CACHE
from terrain.compiled import kernel
from terrain.land.edits.fields import Metres
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Outline, Window

T = TypeVar("T")
Span = tuple[float, float, float, float]  # top, left, bottom and right, in cells of level 0


class Reach:
    """Which of some windows touch a span. In a wrapped world each repeats without end."""

    def __init__(self, windows: Sequence[Window], period: Outline | None) -> None:
        self.windows, self._period = windows, period
        self._spans = np.array([window_span(each) for each in windows]).reshape(-1, 4)

    def touching(self, span: Span, before: int | None = None) -> Iterator[tuple[int, Window]]:
        """The number of each, in order, and where it or a repeat of it lies."""
        spans = self._spans[:before]
        if self._period is None:
            for number in _overlapping(spans, *map(float, span)):
                yield number, self.windows[number]
            return
        least, most = np.array(span[:2]) - spans[:, 2:], np.array(span[2:]) - spans[:, :2]
        sides = np.array(self._period[1:]) / 2**self._period.level
        first, last = np.ceil(least / sides).astype(int), np.floor(most / sides).astype(int)
        for number in np.flatnonzero((first <= last).all(axis=1)).tolist():
            own = self.windows[number]
            _, rows, columns = self._period.at(own.level)
            for down, east in product(*map(range, first[number], last[number] + 1)):
                yield (
                    number,
                    own._replace(top=own.top + down * rows, left=own.left + east * columns),
                )

    def beneath(self, top: int, is_known: Callable[[int], bool]) -> list[int]:
        """The earlier ones that it lies on, and so on down; but none that is known."""
        found: set[int] = set()
        pending = [top]
        while pending:
            above = pending.pop()
            for number, _ in self.touching(window_span(self.windows[above]), above):
                if number not in found and not is_known(number):
                    found.add(number)
                    pending.append(number)
        return sorted(found)


@kernel
def _overlapping(spans: Metres, top: float, left: float, bottom: float, right: float) -> list[int]:
    return [
        n
        for n in range(len(spans))
        if top <= spans[n, 2]
        and left <= spans[n, 3]
        and bottom >= spans[n, 0]
        and right >= spans[n, 1]
    ]


class Layering(Generic[T]):
    """`make(number)` works an edit out. If they are piled, it may ask for those before it."""

    def __init__(self, reach: Reach, make: Callable[[int], T], *, is_piled: bool = True) -> None:
        self._is_piled = is_piled
        self.reach, self._make, self._name = reach, make, object()

    def within(
        self, span: Span, before: int | None = None, only: Callable[[int], bool] | None = None
    ) -> Iterator[tuple[T, Window]]:
        placed = [each for each in self.reach.touching(span, before) if not only or only(each[0])]
        return ((CACHE.peek((self._name, n)) or self._piled(n), window) for n, window in placed)

    def _piled(self, top: int) -> T:
        """From the bottom up, since recursion would not get through a pile of a thousand."""
        for number in self.reach.beneath(top, self._is_made) if self._is_piled else ():
            self._made(number)
        return self._made(top)

    def _is_made(self, number: int) -> bool:
        return (self._name, number) in CACHE

    def _made(self, number: int) -> T:
        return CACHE.get((self._name, number), partial(self._make, number))


def window_span(window: Window) -> Span:
    level, top, left, rows, columns = window
    cell = 2.0**-level
    return top * cell, left * cell, (top + rows - 1) * cell, (left + columns - 1) * cell


def grid_span(grid: Grid) -> Span:
    (top, bottom), (left, right) = (
        [index * axis.span / axis.steps for index in (axis.first, axis.first + axis.samples - 1)]
        for axis in grid
    )
    return top, left, bottom, right


def window_grid(window: Window) -> Grid:
    level, top, left, rows, columns = window
    return Grid(Axis(top, rows, 1, 2**level), Axis(left, columns, 1, 2**level))


def part_in(grid: Grid, window: Window) -> tuple[Grid, tuple[slice, slice]] | None:
    """The grid's samples that lie in the window, and where they are in its arrays."""
    axes, slices = [], []
    for axis, start, count in zip(grid, window[1:3], window[3:], strict=True):
        span = axis.span << window.level
        first = max(-(-start * axis.steps // span), axis.first)
        stop = min((start + count - 1) * axis.steps // span + 1, axis.first + axis.samples)
        if first >= stop:
            return None
        axes.append(axis._replace(first=first, samples=stop - first))
        slices.append(slice(first - axis.first, stop - axis.first))
    return Grid(*axes), (slices[0], slices[1])


def lattice_of(values: Floats, window: Window) -> Lattice:
    """An array that lies at a window. Its edge values go on beyond it."""

    def heights(wanted: Window) -> Floats:
        if window.overlap(wanted) == wanted:
            return window.cut(values, wanted)
        rows = (wanted.row_numbers() - window.top).clip(0, window.rows - 1)
        columns = (wanted.column_numbers() - window.left).clip(0, window.columns - 1)
        return values.take(rows, axis=0).take(columns, axis=1)

    return Lattice(window.level, heights)
