"""Where a map's samples lie, and their heights at any size."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.quadtree.refine import Lattice, Rule, cached, refine, refined
from terrain.land.quadtree.window import Outline, Window
from terrain.strips import fill_in_strips


class Axis(NamedTuple):
    """Sample i lies (first + i) * span / steps from the origin, in sides of the home square."""

    first: int
    samples: int
    span: int
    steps: int

    def grown(self, margin: int) -> "Axis":
        return self._replace(first=self.first - margin, samples=self.samples + 2 * margin)

    def respaced(self, samples: int) -> "Axis":
        """A whole tile's two ends, with another number of samples from one to the other."""
        old, new = self.samples - 1, samples - 1
        span, steps = self.span * old, self.steps * new
        common = math.gcd(span, steps)
        return Axis(self.first // old * new, samples, span // common, steps // common)

    def stride(self, level: int) -> int:
        """The lattice points from one sample to the next, or 0 if that is no whole number."""
        stride, rest = divmod(self.span << level, self.steps)
        return 0 if rest else stride

    def locate(self, level: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Each sample's cell and its place within it, from exact integers however far from home."""
        common = math.gcd(self.span << level, self.steps)
        span, steps = (self.span << level) // common, self.steps // common
        (cell, rest), (stride, extra) = divmod(self.first * span, steps), divmod(span, steps)
        counts = np.arange(self.samples, dtype=np.int64)
        carried, rests = np.divmod(rest + counts * extra, steps)
        return cell + counts * stride + carried, rests / steps

    def positions(self, level: int) -> NDArray[np.float64]:
        cells, within = self.locate(level)
        return cells + within

    def reach(self, level: int) -> tuple[int, int]:
        """The first lattice point that sampling reads, and how many it reads."""
        first, last = (
            (index * self.span << level) // self.steps
            for index in (self.first, self.first + self.samples - 1)
        )
        return (first, last - first + 1) if self.stride(level) else (first - 1, last - first + 4)


class Grid(NamedTuple):
    rows: Axis
    columns: Axis

    @classmethod
    def of(
        cls, size: tuple[int, int], tile: tuple[int, int, int], outline: Outline | None
    ) -> "Grid":
        """The map fills the outline; with none, it is the home square's north-west part."""
        across, down = size[0] - 1, size[1] - 1
        zoom, x, y = tile
        if outline is None:
            steps = max(across, down) << zoom
            return cls(Axis(y * down, down + 1, 1, steps), Axis(x * across, across + 1, 1, steps))
        return cls(
            Axis(y * down, down + 1, outline.rows, down << outline.level + zoom),
            Axis(x * across, across + 1, outline.columns, across << outline.level + zoom),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.samples, self.columns.samples

    def grown(self, margin: int) -> "Grid":
        return Grid(self.rows.grown(margin), self.columns.grown(margin))

    def band(self, start: int, stop: int) -> "Grid":
        rows = self.rows._replace(first=self.rows.first + start, samples=stop - start)
        return Grid(rows, self.columns)

    def fits(self, level: int, halvings: int = 0) -> bool:
        """Whether the samples lie on this level's points, or at least 2^halvings cells apart."""
        return all(
            axis.stride(level) or axis.span << level >= axis.steps << halvings for axis in self
        )

    def misses(self, level: int) -> bool:
        """Whether it fits this level, with samples that lie between its points."""
        return self.fits(level) and not all(axis.stride(level) for axis in self)

    def window(self, level: int) -> Window:
        (top, rows), (left, columns) = self.rows.reach(level), self.columns.reach(level)
        return Window(level, top, left, rows, columns)


def sample(lattice: Lattice, rule: Rule, grid: Grid, *, keep_points: bool = False) -> Floats:
    """The heights at a grid's samples: lattice points if it meets them all, else resampled.

    A curve through the points is rougher on them than between them, which shows as ripples where
    two grids drift in and out of step. So a B-spline, which is equally smooth everywhere, is used
    unless the points must be kept; then the curve is taken from a lattice twice as fine.
    """
    level, weights = lattice.level, cubic_weights if keep_points else spline_weights
    while not grid.fits(level, keep_points):
        level += 1
    window = grid.window(level)
    if (window.rows, window.columns) == grid.shape:
        return np.ascontiguousarray(refine(lattice, rule, window))
    above = window.ancestor(max(lattice.level, level - 3))
    fine = refined(cached(refined(lattice, rule, above.level), above), rule, level)

    def strip(start: int, stop: int) -> Floats:
        return interpolate(fine, grid.band(start, stop), weights)

    cost = window.rows * window.columns // grid.rows.samples
    return fill_in_strips(strip, grid.rows.samples, cost // 4 + 1, "Raising the land")


Weights = Callable[[Floats], list[Floats]]


def cubic_weights(t: Floats) -> list[Floats]:
    """Catmull-Rom: it passes through the points, and halfway it is the quadtree's own midpoint."""
    u = 1 - t
    return [t * u * u / -2, u * (1 + t - 1.5 * t * t), t * (1 + u - 1.5 * u * u), t * t * u / -2]


def spline_weights(t: Floats) -> list[Floats]:
    u = 1 - t
    return [
        u * u * u / 6,
        (4 - t * t * (6 - 3 * t)) / 6,
        (4 - u * u * (6 - 3 * u)) / 6,
        t * t * t / 6,
    ]


def linear_weights(t: Floats) -> list[Floats]:
    """These never overshoot."""
    return [0 * t, 1 - t, t, 0 * t]


def interpolate(lattice: Lattice, grid: Grid, weights: Weights = cubic_weights) -> Floats:
    """A lattice's values at a grid's samples, with no detail added."""
    level = lattice.level
    values = lattice.heights(grid.window(level))
    for dimension, axis in enumerate(grid):
        if stride := axis.stride(level):
            values = values[::stride] if dimension == 0 else values[:, ::stride]
            continue
        cells, within = axis.locate(level)
        cells -= cells[0]
        shape = [1, 1]
        shape[dimension] = axis.samples
        total: Floats = np.zeros((), np.float32)
        for shift, weight in enumerate(weights(within.astype(np.float32).reshape(shape))):
            if weight.any():
                total = total + values.take(cells + shift, axis=dimension) * weight
        values = total
    return values


def from_array(values: Floats, level: int, *, wrap: bool) -> Lattice:
    """An array as a lattice. Past its edges it repeats, or carries on at the slope it had."""

    def heights(window: Window) -> Floats:
        part = values
        for dimension, numbers in enumerate((window.row_numbers(), window.column_numbers())):
            last = values.shape[dimension] - 1
            if numbers[0] >= 0 and numbers[-1] <= last:
                within = slice(numbers[0], numbers[-1] + 1)
                part = part[within] if dimension == 0 else part[:, within]
            elif wrap:
                part = part.take(numbers % last, axis=dimension)
            else:
                inside = numbers.clip(0, last)
                mirrored = part.take((2 * inside - numbers).clip(0, last), axis=dimension)
                part = part.take(inside, axis=dimension) * 2 - mirrored
        return part.copy() if np.may_share_memory(part, values) else part

    return Lattice(level, heights)


def stretched(
    values: Floats, shape: tuple[int, int], *, wrap: bool, weights: Weights = cubic_weights
) -> Floats:
    """An array resampled to another shape, corner to corner."""
    axes = (Axis(0, new, old - 1, new - 1) for old, new in zip(values.shape, shape, strict=True))
    return interpolate(from_array(values, 0, wrap=wrap), Grid(*axes), weights)
