"""From a way of grid points to a road's line: curves, open hairpins, and room beside rivers."""

from collections.abc import Callable

import numpy as np

from terrain.compiled import kernel
from terrain.land.curves import smoothstep
from terrain.land.fitting.lines import (
    Array,
    Mask,
    chainage,
    close_to,
    distances,
    headings,
    nearest,
    resampled,
    shifted,
    smoothed,
    to_the_right,
)

SHORTEST_STEP, LONGEST_STEP = 2.5, 10.0  # metres
SHORT_STEPPED_CELL, STEP_PER_CELL = 8.0, 0.45  # metres; and how a step grows on coarser surveys
CURVE_PASSES = 12  # on points half a cell apart; it rounds corners over about a cell
ROUNDS, SETTLED = 6, 0.4  # of pushing; and the metres of push that are not worth another
ROOMY_CELL = 16.0  # metres; on a coarser survey, a hairpin's legs are apart already
ROOMY_ROUNDS = 3
HAIRPIN_GAP = 7.0  # metres between the beds of a hairpin's legs
BERTH = 5.5  # metres that a bed keeps from a river or another road, unless it crosses
LONGEST_SHARE = 1.3  # of the step that was asked for; no step of a line is longer
RUN = 8  # vertices
PULL_STEPS = 10  # on each side of a place that the line must pass


def step_for(cell: float) -> float:
    return min(SHORTEST_STEP + max(cell - SHORT_STEPPED_CELL, 0) * STEP_PER_CELL, LONGEST_STEP)


def aligned(
    points: Array,
    cell: float,
    half_bed: float,
    obstacles: Array,
    via: Array,
    sway: Callable[[Array], Array],
    slid: Callable[[Array], Array] | None,
) -> Array:
    """It keeps the ends of `points`, and passes each place of `via`, which is among them.

    `sway` gives the metres by which places on the line drift to the right, and `slid` moves
    the whole line to fit the ground.
    """
    origin, step = points[0], step_for(cell)
    line = resampled(points - origin, cell / 2)
    once = smoothed(line, CURVE_PASSES)
    line = once + smoothed(line - once, CURVE_PASSES)  # gives back what a blur cuts off a bend
    drift = sway(line + origin)
    drift[[0, -1]] = 0
    line += to_the_right(headings(line)) * smoothed(drift, CURVE_PASSES)[:, None]
    line = smoothed(resampled(smoothed(line, 1), step), 4)
    if slid is not None:
        line = resampled(slid(line + origin) - origin, step)

    marks = chainage(points)
    shares = np.array([marks[distances(points, each).argmin()] for each in via]) / marks[-1:]
    gap, berth = max(2 * half_bed + HAIRPIN_GAP, 2.6 * step), half_bed + BERTH
    obstacles = shifted(close_to(line + origin, obstacles, berth + 2 * gap), *-origin)
    for _ in range(ROUNDS if cell <= ROOMY_CELL or len(via) else ROOMY_ROUNDS):
        push = _spread(line, gap, step)
        if len(obstacles):
            _sidestep(push, line, headings(line), *nearest(line, obstacles, berth), berth)
        push[0] = push[-1] = 0
        if not len(via) and np.abs(push).max() < SETTLED:
            break
        line = resampled(smoothed(line + smoothed(push, 3), 1), step)
        if len(via):
            _pull(line, via - origin, shares)
    line += origin
    line[-1] = points[-1]
    return line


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
def _sidestep(
    push: Array, line: Array, heading: Array, clearance: Array, obstacle: Array, berth: float
) -> None:
    """Add a push sideways only, so that a crossing stays and a near miss moves off."""
    for i in range(len(line)):
        if clearance[i] < berth:
            east, south = line[i, 0] - obstacle[i, 0], line[i, 1] - obstacle[i, 1]
            sideways = south * heading[i, 0] - east * heading[i, 1]
            sideways /= np.sqrt(east * east + south * south) + 0.5
            shove = sideways * min(berth - clearance[i], berth) * 0.8
            push[i, 0] -= heading[i, 1] * shove
            push[i, 1] += heading[i, 0] * shove


@kernel
def _spread(line: Array, gap: float, step: float) -> Array:
    """What parts any two stretches of the line that lie closer than `gap`."""
    push, counts = np.zeros((len(line), 2)), np.zeros(len(line))
    for i, j in _close_pairs(line, gap * 0.97, step, int(1.6 * gap / step) + 1):
        east, south = line[j, 0] - line[i, 0], line[j, 1] - line[i, 1]
        apart = np.sqrt(east * east + south * south)
        shove = (gap - apart) / (apart + 1e-6)
        for point, way in ((i, -shove), (j, shove)):
            push[point, 0] += east * way
            push[point, 1] += south * way
            counts[point] += 1
    for i in range(len(line)):
        if counts[i] > 1:
            for axis in range(2):
                push[i, axis] /= np.sqrt(counts[i])
    return push


@kernel
def worst_overlap(line: Array, gap: float, step: float) -> float:
    """The greatest difference in height between two stretches that lie closer than `gap`."""
    worst = 0.0
    for i, j in _close_pairs(line, gap, step, int(1.6 * gap / step) + 2):
        worst = max(worst, abs(line[j, 2] - line[i, 2]))
    return worst


@kernel
def returning(line: Array, gap: float, step: float, apart: int) -> Mask:
    """Whether each vertex lies closer than `gap` to one that is at least so many before it."""
    is_near = np.zeros(len(line), np.bool_)
    for _, later in _close_pairs(line, gap, step, apart):
        is_near[later] = True
    return is_near


@kernel
def _close_pairs(line: Array, gap: float, step: float, half_circle: int) -> list[tuple[int, int]]:
    """The vertices that lie closer than `gap`, and at least `half_circle` apart along the line.

    Runs of vertices are compared by their middles first, and skip as many as cannot reach them.
    """
    east, south, count = line[:, 0].copy(), line[:, 1].copy(), len(line)
    pairs, stride = [(0, 0)][:0], RUN * LONGEST_SHARE * step
    for first in range(0, count - half_circle, RUN):
        middle, other = min(first + RUN // 2, count - 1), first + half_circle
        while other < count:
            theirs = min(other + RUN // 2, count - 1)
            x, y = east[theirs] - east[middle], south[theirs] - south[middle]
            spare = np.sqrt(x * x + y * y) - gap - stride
            if spare > 0:
                other += RUN * (int(spare / stride) + 1)
                continue
            for i in range(first, min(first + RUN, count)):
                for j in range(max(other, i + half_circle), min(other + RUN, count)):
                    x, y = east[np.uintp(j)] - east[i], south[np.uintp(j)] - south[i]
                    if x * x + y * y < gap * gap:
                        pairs.append((i, j))
            other += RUN
    return pairs
