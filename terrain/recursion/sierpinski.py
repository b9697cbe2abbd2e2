"""Sierpinski's triangle, carpet and arrowhead curve."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

Point = tuple[float, float]


class Piece(NamedTuple):
    corners: tuple[Point, ...]
    level: int  # how many splits made it
    kept: bool  # or else cut out


def triangle(a: Point, b: Point, c: Point, depth: int, level: int = 0) -> Iterator[Piece]:
    """Split at the midpoints of the sides, cut out the middle, and do the same to the rest."""
    if level == depth:
        yield Piece((a, b, c), level, kept=True)
        return
    ab, bc, ca = midpoint(a, b), midpoint(b, c), midpoint(c, a)
    yield Piece((ab, bc, ca), level + 1, kept=False)
    yield from triangle(a, ab, ca, depth, level + 1)
    yield from triangle(ab, b, bc, depth, level + 1)
    yield from triangle(ca, bc, c, depth, level + 1)


def carpet(x: float, y: float, side: float, depth: int, level: int = 0) -> Iterator[Piece]:
    """Split into nine squares, cut out the middle, and do the same to the rest."""
    if level == depth:
        yield Piece(square(x, y, side), level, kept=True)
        return
    third = side / 3
    yield Piece(square(x + third, y + third, third), level + 1, kept=False)
    for row in range(3):
        for column in range(3):
            if (row, column) != (1, 1):
                yield from carpet(x + column * third, y + row * third, third, depth, level + 1)


def arrowhead(a: Point, b: Point, depth: int, side: int = 1) -> Iterator[tuple[Point, Point]]:
    """Replace a segment by half a hexagon, and do the same to its sides, bulging in turn."""
    if depth == 0:
        yield a, b
        return
    x, y = midpoint(a, b)
    rise = side * sqrt(3) / 2
    apex = (x + (b[1] - a[1]) * rise, y - (b[0] - a[0]) * rise)
    first, second = midpoint(a, apex), midpoint(apex, b)
    yield from arrowhead(a, first, depth - 1, -side)
    yield from arrowhead(first, second, depth - 1, side)
    yield from arrowhead(second, b, depth - 1, -side)


def midpoint(a: Point, b: Point) -> Point:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2


def square(x: float, y: float, side: float) -> tuple[Point, ...]:
    return (x, y), (x + side, y), (x + side, y + side), (x, y + side)
