"""Escape time: repeat a formula from each point, and count the steps until it runs away.

A count is smooth: its fraction says how far past the bound the last step went.
Importing this loads Numba.
"""

from math import atan2, log, log2, pi

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import inlined, kernel

Reals = NDArray[np.float64]
MANDELBROT, JULIA, BURNING_SHIP = range(3)
INSIDE = -1.0
BOUND = 64.0  # 2 would decide as well, but the fractions of the counts would not be smooth
SETTLED = 1e-3  # a step of Newton's this short has all but reached its root
# So many orbits advance side by side in the processor's vectors, this far between inspections.
LANES, BURST = 64, 8


@inlined
def _step(formula: int, x: float, y: float, a: float, b: float) -> tuple[float, float]:
    """z^2 + c, where z = x + yi and c = a + bi. The ship first folds z into one quadrant."""
    cross = 2 * x * y
    return x * x - y * y + a, (abs(cross) if formula == BURNING_SHIP else cross) + b


@inlined
def _in_cardioid_or_disc(a: float, b: float) -> bool:
    """The two largest parts of the Mandelbrot set, whose outlines are known."""
    q = (a - 0.25) ** 2 + b * b
    return q * (q + a - 0.25) <= b * b / 4 or (a + 1) ** 2 + b * b <= 1 / 16


@kernel
def escape_counts(formula: int, constant: complex, xs: Reals, ys: Reals, limit: int) -> Reals:
    """For each point [y, x] of a grid, its count, or INSIDE if it is still there after `limit`."""
    counts = np.empty((len(ys), len(xs)))
    x, y, a, b = np.empty(LANES), np.empty(LANES), np.empty(LANES), np.empty(LANES)
    seen_x, seen_y, steps = np.empty(LANES), np.empty(LANES), np.empty(LANES)
    for row in range(len(ys)):
        for first in range(0, len(xs), LANES):
            lanes = min(LANES, len(xs) - first)
            for i in range(LANES):
                x[i], y[i] = xs[first + min(i, lanes - 1)], ys[row]
                a[i], b[i] = (constant.real, constant.imag) if formula == JULIA else (x[i], y[i])
                seen_x[i], seen_y[i], steps[i] = x[i], y[i], 0.0
                if formula == MANDELBROT and _in_cardioid_or_disc(a[i], b[i]):
                    x[i] = np.nan  # which is neither within the bound nor past it
            done = 0
            while done < limit:
                for _ in range(min(BURST, limit - done)):
                    _advance(formula, x, y, a, b, steps)
                done += BURST
                if not _inspect(x, y, seen_x, seen_y):
                    break
                if done & (done - 1) == 0:  # Brent's way to find a cycle of any length
                    for i in range(LANES):
                        seen_x[i], seen_y[i] = x[i], y[i]
            for i in range(lanes):
                counts[row, first + i] = _count(formula, x[i], y[i], a[i], b[i], steps[i])
    return counts


@inlined
def _advance(formula: int, x: Reals, y: Reals, a: Reals, b: Reals, steps: Reals) -> None:
    """One step of each orbit that is still within the bound."""
    for i in range(len(x)):
        within = x[i] * x[i] + y[i] * y[i] <= BOUND**2
        next_x, next_y = _step(formula, x[i], y[i], a[i], b[i])
        x[i], y[i] = next_x if within else x[i], next_y if within else y[i]
        steps[i] += within


@inlined
def _inspect(x: Reals, y: Reals, seen_x: Reals, seen_y: Reals) -> int:
    """How many orbits go on. One that is back where it was is in a cycle, and never leaves."""
    running = 0
    for i in range(len(x)):
        within = x[i] * x[i] + y[i] * y[i] <= BOUND**2
        repeats = within & (x[i] == seen_x[i]) & (y[i] == seen_y[i])
        x[i] = np.nan if repeats else x[i]
        running += within & (not repeats)
    return running


@inlined
def _count(formula: int, x: float, y: float, a: float, b: float, steps: float) -> float:
    # An orbit that the limit caught past 2 and past |c| is sure to go on to the bound.
    while max(4.0, a * a + b * b) < x * x + y * y <= BOUND**2:
        (x, y), steps = _step(formula, x, y, a, b), steps + 1
    size = x * x + y * y
    return max(0.0, steps + 1 - log2(log2(size) / log2(BOUND**2))) if size > BOUND**2 else INSIDE


@kernel
def newton_counts(degree: int, xs: Reals, ys: Reals, limit: int) -> tuple[Reals, NDArray[np.uint8]]:
    """Newton's method on z^degree = 1: each point's count, and which root it finds."""
    counts = np.full((len(ys), len(xs)), INSIDE)
    roots = np.zeros((len(ys), len(xs)), np.uint8)
    for row in range(len(ys)):
        for column in range(len(xs)):
            z = complex(xs[column], ys[row])
            for steps in range(limit):
                power = z
                for _ in range(degree - 2):
                    power *= z
                # f(z) / f'(z), spelt out because complex division raises at zero
                step = (power * z - 1) * power.conjugate()
                step *= 1 / (degree * (power.real**2 + power.imag**2))
                z -= step
                size = step.real**2 + step.imag**2
                if size < SETTLED**2:
                    overshoot = log2(log(max(size, 1e-300)) / log(SETTLED**2))
                    counts[row, column] = max(0.0, steps + 1 - overshoot)
                    roots[row, column] = round(atan2(z.imag, z.real) / (2 * pi) * degree) % degree
                    break
    return counts, roots
