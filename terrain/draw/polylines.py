"""Measuring and reshaping lines whose points are x + yi."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.draw.layers import Points


def lengths(line: Points) -> NDArray[np.float64]:
    """How far along the line each point is."""
    return np.concatenate(([0.0], np.abs(np.diff(line)).cumsum()))


def length(line: Points) -> float:
    return float(np.abs(np.diff(line)).sum())


def along(line: Points, distances: Any) -> Points:
    return np.asarray(np.interp(distances, lengths(line), line))


def evenly(line: Points, step: float) -> Points:
    total = length(line)
    return along(line, np.linspace(0, total, max(2, round(total / step) + 1)))


def relaxed(line: Points, passes: int) -> Points:
    """Smoother, with the same ends."""
    line = line.copy()
    for _ in range(passes):
        line[1:-1] = (line[:-2] + line[2:] + 2 * line[1:-1]) / 4
    return line


def thinned(line: Points, tolerance: float) -> Points:
    """Without the points that lie nearly in line with their neighbours."""
    for _ in range(3):
        before, middle, after = line[:-2:2], line[1:-1:2], line[2::2]
        chord = after - before
        needless = np.abs(((middle - before) * chord.conj()).imag) < tolerance * np.abs(chord)
        line = np.delete(line, 2 * np.flatnonzero(needless) + 1)
    return line


def normals(line: Points) -> Points:
    """Unit vectors to the left of the line, which is up for one that runs to the right."""
    heading = np.gradient(line)
    return np.asarray(heading / np.maximum(np.abs(heading), 1e-12) * -1j)


def ribbon(line: Points, widths: Any) -> Points:
    """The outline of a stroke whose width varies, as a pen's does."""
    aside = normals(line) * widths / 2
    return np.concatenate((line + aside, (line - aside)[::-1]))


def pieces(line: Points, kept: NDArray[np.bool_]) -> list[Points]:
    """The runs of two or more kept points."""
    ends = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
    return [line[start:stop] for start, stop in ends.tolist() if stop - start > 1]


def area(ring: Points) -> float:
    return abs(float((ring.conj() * np.roll(ring, -1)).imag.sum())) / 2


def circle(centre: complex, radius: float, sides: int = 32) -> Points:
    return np.asarray(centre + radius * np.exp(2j * np.pi * np.arange(sides + 1) / sides))


def rectangle(corner: complex, size: complex) -> Points:
    return np.array([corner + each for each in (0, size.real, size, size.imag * 1j, 0)])


def curves_between(ends: list[complex]) -> list[Points]:
    """A way through a cell about the origin: one bend between two ends, or else a spoke to each."""
    t = np.linspace(0, 1, 17)
    if len(ends) == 2:
        return [ends[0] * (1 - t) ** 2 + ends[1] * t * t]
    return [end * t for end in ends]
