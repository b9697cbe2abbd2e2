"""The Apollonian gasket: in every gap between three touching circles goes one that touches all.

bend: 1 / radius, and below zero for the circle that holds the others
"""

import cmath
import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple


class Circle(NamedTuple):
    bend: float
    centre: complex
    level: int = 0


def gasket(first: list[Circle], depth: float, smallest: float) -> Iterator[Circle]:
    """Four circles that all touch, and what fills their gaps, down to the smallest radius."""
    yield from first
    for across, (a, b, c) in zip(reversed(first), combinations(first, 3), strict=True):
        yield from _fill(a, b, c, across, 1, depth, smallest)


def _fill(
    a: Circle, b: Circle, c: Circle, across: Circle, level: int, depth: float, smallest: float
) -> Iterator[Circle]:
    """Two circles touch all of a, b and c. By Descartes' theorem, one gives the other."""
    bend = 2 * (a.bend + b.bend + c.bend) - across.bend
    if level > depth or bend * smallest > 1:
        return
    moment = 2 * sum(each.bend * each.centre for each in (a, b, c)) - across.bend * across.centre
    new = Circle(bend, moment / bend, level)
    yield new
    yield from _fill(a, b, new, c, level + 1, depth, smallest)
    yield from _fill(a, c, new, b, level + 1, depth, smallest)
    yield from _fill(b, c, new, a, level + 1, depth, smallest)


def first_circles(second: float, third: float) -> list[Circle] | None:
    """The unit circle round three with radii as 1 : second : third, if a circle can hold them."""
    p, q, r = 1, 1 / second, 1 / third
    outer = p + q + r - 2 * math.sqrt(p * q + q * r + r * p)
    if outer > -1e-9:
        return None
    a, b, c = (-outer / bend for bend in (p, q, r))  # the radii

    def turn(one: float, other: float) -> float:
        """The angle at the origin between two touching circles, by the law of cosines."""
        cosine = ((1 - one) ** 2 + (1 - other) ** 2 - (one + other) ** 2) / (
            2 * (1 - one) * (1 - other)
        )
        return math.acos(max(-1, min(1, cosine)))

    top = Circle(1 / a, (1 - a) * 1j)
    left = Circle(1 / b, cmath.rect(1 - b, math.pi / 2 + turn(a, b)))
    places = (cmath.rect(1 - c, math.pi / 2 + side * turn(a, c)) for side in (-1, 1))
    last = min(places, key=lambda place: abs(abs(place - left.centre) - b - c))
    return [Circle(-1, 0j), top, left, Circle(1 / c, last)]
