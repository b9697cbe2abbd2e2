"""From a way of grid points to a road's line: curves, open hairpins, and room beside rivers."""

from collections.abc import Callable

import numpy as np

from terrain.compiled import kernel
from terrain.land.curves import smoothstep
from terrain.land.fitting.lines import (
    Array,
    chainage,
    close_to,
    distances,
    headings,
    nearest,
    resampled,
    smoothed,
    to_the_right,
)

STEPS_PER_CELL, SHORTEST_STEP, LONGEST_STEP = 4, 2.5, 10.0  # the last two in metres
CURVE_PASSES = 12  # on points half a cell apart; it rounds corners over about a cell
ROUNDS, SETTLED = 6, 0.4  # of pushing; and the metres of push that are not worth another
HAIRPIN_GAP = 7.0  # metres between the beds of a hairpin's legs
BERTH = 5.5  # metres that a bed keeps from a river or another road, unless it crosses
PULL_STEPS = 10  # on each side of a place that the line must pass


def step_for(cell: float) -> float:
    return min(max(cell / STEPS_PER_CELL, SHORTEST_STEP), LONGEST_STEP)


def aligned(
    points: Array,
    cell: float,
    half_bed: float,
    obstacles: Array,
    via: Array,
    sway: Callable[[Array], Array],
) -> Array:
    """It keeps the ends of `points`, and passes each place of `via`, which is among them.

    `sway` gives the metres by which places on the line drift to the right.
    """
    origin, step = points[0], step_for(cell)
    line = resampled(points - origin, cell / 2)
    once = smoothed(line, CURVE_PASSES)
    line = once + smoothed(line - once, CURVE_PASSES)  # gives back what a blur cuts off a bend
    drift = sway(line + origin)
    drift[[0, -1]] = 0
    line += to_the_right(headings(line)) * smoothed(drift, CURVE_PASSES)[:, None]
    line = smoothed(resampled(smoothed(line, 1), step), 4)

    marks = chainage(points)
    shares = np.array([marks[distances(points, each).argmin()] for each in via]) / marks[-1:]
    gap, berth = max(2 * half_bed + HAIRPIN_GAP, 2.6 * step), half_bed + BERTH
    obstacles = close_to(line + origin, obstacles, berth + 2 * gap)
    for _ in range(ROUNDS):
        push = _spread(line, gap, step)
        if len(obstacles):
            push += _sidestep(line + origin, obstacles, berth)
        push[[0, -1]] = 0
        if not len(via) and np.abs(push).max() < SETTLED:
            break
        line = resampled(smoothed(line + smoothed(push, 3), 1), step)
        _pull(line, via - origin, shares)
    line += origin
    line[-1] = points[-1]
    return line


def _sidestep(line: Array, obstacles: Array, berth: float) -> Array:
    """A push sideways only, so that a crossing stays and a near miss moves off."""
    clearance, place = nearest(line, obstacles, berth)
    near = clearance < berth
    push, right = np.zeros_like(line), to_the_right(headings(line))[near]
    away = (line[near] - place[near, :2]) / (distances(line[near], place[near]) + 0.5)[:, None]
    sideways = away[:, 0] * right[:, 0] + away[:, 1] * right[:, 1]
    push[near] = right * (sideways * np.minimum(berth - clearance[near], berth) * 0.8)[:, None]
    return push


def _pull(line: Array, via: Array, shares: Array) -> None:
    """Bend the line through each place, where it passes nearest at about that share of its way."""
    numbers, last = np.arange(len(line)), len(line) - 1
    for place, share in zip(via, shares.tolist(), strict=True):
        lag = np.maximum(np.abs(numbers - share * last) - 0.1 * last, 0)
        at = int((distances(line, place) + lag).argmin())
        if 0 < at < last:
            spread = min(PULL_STEPS, at, last - at, max(2 * last // (len(via) + 1), 2))
            line += (place - line[at]) * smoothstep(1 - np.abs(numbers - at) / spread)[:, None]


@kernel
def _spread(line: Array, gap: float, step: float) -> Array:
    """What parts any two stretches of the line that lie closer than `gap`."""
    push, counts = np.zeros((len(line), 2)), np.zeros(len(line))
    half_circle = int(1.6 * gap / step) + 1
    for i in range(len(line)):
        j = i + half_circle
        while j < len(line):
            east, south = line[j, 0] - line[i, 0], line[j, 1] - line[i, 1]
            apart = np.sqrt(east * east + south * south)
            if apart < gap * 0.97:
                shove = (gap - apart) / (apart + 1e-6)
                for point, way in ((i, -shove), (j, shove)):
                    push[point, 0] += east * way
                    push[point, 1] += south * way
                    counts[point] += 1
            j += max(1, int((apart - gap) / (1.3 * step)))
    for i in range(len(line)):
        for axis in range(2):
            push[i, axis] /= np.sqrt(max(counts[i], 1.0))
    return push


@kernel
def worst_overlap(line: Array, gap: float, step: float) -> float:
    """The greatest difference in height between two stretches that lie closer than `gap`."""
    worst, half_circle = 0.0, int(1.6 * gap / step) + 2
    for i in range(len(line)):
        j = i + half_circle
        while j < len(line):
            east, south = line[j, 0] - line[i, 0], line[j, 1] - line[i, 1]
            apart = np.sqrt(east * east + south * south)
            if apart < gap:
                worst = max(worst, abs(line[j, 2] - line[i, 2]))
            j += max(1, int((apart - gap) / (1.3 * step)))
    return worst
