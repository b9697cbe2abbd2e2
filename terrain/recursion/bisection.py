"""A root of a function, by halving a bracket whose ends have opposite signs."""

import math
from collections.abc import Callable
from typing import NamedTuple

from terrain.errors import TerrainError

MOST_HALVINGS = 300


class Halving(NamedTuple):
    low: float
    high: float
    middle: float
    value: float  # of the function, in the middle


def find_root(
    f: Callable[[float], float], low: float, high: float, tolerance: float
) -> tuple[float, list[Halving]]:
    """An x with abs(f(x)) <= tolerance, and the halvings that led to it."""
    steps: list[Halving] = []

    def at(x: float) -> float:
        if math.isnan(y := f(x)):
            raise TerrainError(f"f has no finite value at x = {x:.12g}: a pole, or a gap in it.")
        return y

    def bisect(low: float, high: float) -> float:
        middle = (low + high) / 2
        steps.append(Halving(low, high, middle, value := at(middle)))
        if abs(value) <= tolerance:
            return middle
        if middle in (low, high) or len(steps) == MOST_HALVINGS:
            raise _why_stuck(f, steps, tolerance)
        if (value < 0) == (at(low) < 0):
            return bisect(middle, high)
        return bisect(low, middle)

    nearer = min(low, high, key=lambda x: abs(at(x)))
    if abs(at(nearer)) <= tolerance:
        return nearer, steps
    if (at(low) < 0) == (at(high) < 0):
        raise TerrainError(
            f"f({low:.12g}) = {at(low):.6g} and f({high:.12g}) = {at(high):.6g} have the same "
            "sign; bisection needs ends with opposite signs."
        )
    return bisect(low, high), steps


def _why_stuck(f: Callable[[float], float], steps: list[Halving], tolerance: float) -> TerrainError:
    """As a bracket closes, f's rise shrinks at a root, stays at a jump, and grows at a pole."""
    last, earlier = steps[-1], steps[max(0, len(steps) - 24)]
    rise, earlier_rise = (abs(f(step.high) - f(step.low)) for step in (last, earlier))
    where = f"x = {round(last.middle, 60) + 0.0:.12g}"
    if rise > 2 * earlier_rise:
        return TerrainError(f"f has a pole near {where}: it changes sign there, but has no root.")
    if rise > earlier_rise / 2 and rise > 1e-6 * abs(f(steps[0].high) - f(steps[0].low)):
        return TerrainError(f"f jumps across zero near {where}, and has no root there.")
    best = min(abs(step.value) for step in steps)
    return TerrainError(
        f"--tolerance {tolerance:g} cannot be reached: near {where}, "
        f"abs(f) gets no smaller than {best:.3g} in {len(steps)} halvings."
    )
