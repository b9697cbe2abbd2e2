"""Cuts valleys and gullies into a finished array of heights, and keeps its large forms.

At each level from coarse to fine, water is routed over the ground, streams cut down by the area
that they drain, and the slopes beside them follow. Nothing is ever raised.
"""

import math
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.water.flow import Drainage, Points, route_flow

F = np.float32
COARSEST_CELLS = 40  # across the map, at least, at the level that has the largest valleys
NARROWEST = 6  # points along a level's shorter side
TRIAL_LEVELS, TRIALS = 3, 2  # they make most of the change, so trials on them find the depth
ROUNDS = 5  # of routing and cutting at each level; between them, streams capture their neighbours
HEAD_CELLS, HEAD_ONSET, HALF_DEPTH = F(10), F(0.45), F(1.5)  # how depth grows with drained area
DEPTH, DEPTHS = 2.2, (0.3, 12.0)  # of a level's valleys, in falls across one of its cells
GULLY_DEPTH, EASING = 70.0, 0.5  # finer levels go this share of the way to this times the amount
SMOOTH_METRES = 1.5  # at cells this fine, soil creep has halved the gullies
TALUS = 1.0  # ground steeper than this is cut no deeper for it
SIDE = F(0.9)  # what a valley's sides add to the slope that they are cut into
LEAST_SLOPE = F(0.2)  # of the mean, so that a plain has gullies too
BENDS, BEND_CELLS = F(0.4), 2.5  # bumps that steer the water, in falls across a cell
WARP, WARP_CELLS = F(0.6), 4  # cells; without it, valleys run straight along the grid
ROCK, ROCK_CELLS = F(0.3), 10  # how far the rock's strength varies, and over what distance
KEPT_FALL = F(0.25)  # of a stream's fall from one point to the next, so that no pit forms
DEEPEST = F(0.9)  # of the height above the sea
POND_FALL = F(2e-7)  # of the relief, for each cell
MASK_BLURS = 8
ROOT_TWO = F(math.sqrt(2))


class Level(NamedTuple):
    canvas: Canvas
    ground: Floats  # above the sea, in reliefs
    allowed: Floats  # from 0 to 1
    cell: float  # metres


def gullies(
    land: Floats, allowed: Floats, spacing: float, seed: int | str, amount: float
) -> Floats:
    """Metres to take off `land`, whose sea is at 0. Their root mean square over the allowed land is
    `amount` of its relief, or less if the sea and the streams' fall leave no room for that."""
    relief = float(land.max() - max(land.min(), 0))
    canvas = Canvas(seed, (len(land), land.shape[1]), max(land.shape) - 1, False)
    allowed = np.minimum(allowed, smoothstep(canvas.softened(allowed, MASK_BLURS) * 2 - 1))
    if relief <= 0 or not (allowed[land > 0] > 0).any():
        return np.zeros_like(land)
    levels = _pyramid(Level(canvas, np.maximum(land, 0) / F(relief), allowed, spacing))
    trial = levels[:TRIAL_LEVELS]
    depth = DEPTH
    for _ in range(TRIALS):
        depth *= _shortfall(trial[-1], _cut(trial, depth, amount, relief), amount)
        depth = float(np.clip(depth, *DEPTHS))
    cut = _cut(levels, depth, amount, relief)
    finest = levels[-1]
    cut = np.minimum(cut * F(_shortfall(finest, cut, amount)), finest.ground * DEEPEST)
    worn = finest.ground - cut
    _flood(worn.ravel(), *_routed(canvas, worn)[:2])  # gives back what was cut below an outlet
    metres: Floats = np.clip(finest.ground - worn, 0, cut) * F(relief)
    return metres


def _pyramid(level: Level) -> list[Level]:
    """The coarsest first."""
    canvas = level.canvas
    if canvas.across < 2 * COARSEST_CELLS or min(canvas.shape) < 2 * NARROWEST:
        return [level]
    half = canvas.coarser(canvas.across / 2)
    ground, allowed = (np.maximum(half.fitted(canvas.softened(each)), 0) for each in level[1:3])
    return [*_pyramid(Level(half, ground, allowed, 2 * level.cell)), level]


def _shortfall(level: Level, cut: Floats, amount: float) -> float:
    """The factor that would give the cut its root mean square."""
    weights = level.allowed * (level.ground > 0)
    wanted, made = (math.fsum(np.square(each).sum(0, float)) for each in (weights, cut))
    return float(F(amount * math.sqrt(wanted / made))) if made else 1


def _cut(levels: list[Level], depth: float, amount: float, relief: float) -> Floats:
    cut = np.zeros(levels[0].canvas.shape, F)
    for level in levels:
        canvas = level.canvas
        down, east = (canvas.noise(way, canvas.across / WARP_CELLS) for way in ("down", "east"))
        cut = _warped(np.maximum(canvas.fitted(cut), 0), down * WARP, east * WARP)
        cut = np.minimum(cut, level.ground * DEEPEST)
        creep = (1 + SMOOTH_METRES / levels[0].cell) / (1 + SMOOTH_METRES / level.cell)
        cut += _valleys(level, level.ground - cut, F(depth * creep), TALUS * level.cell / relief)
        depth += (GULLY_DEPTH * amount - depth) * EASING
    return cut * levels[-1].allowed


def _valleys(level: Level, ground: Floats, depth: F, talus: float) -> Floats:
    canvas = level.canvas
    slope = soft_clip(canvas.softened(canvas.slope(ground), 3), talus)
    slope += F(math.fsum(slope.sum(0, float)) / slope.size) * LEAST_SLOPE
    bends = canvas.noise("gully bends", canvas.across / BEND_CELLS) * slope * BENDS
    rock = np.maximum(1 + canvas.noise("gully rock", canvas.across / ROCK_CELLS) * ROCK, ROCK)
    deepest, sides = slope * rock * depth * level.allowed, slope * SIDE
    cut = np.zeros_like(ground)
    for turn in range(1, ROUNDS + 1):
        steered = np.maximum(ground - cut + bends, (ground - cut) / 2) * (ground > 0)
        order, receiver, _, _, area = _routed(canvas, steered)
        power = np.maximum(np.sqrt(area.reshape(canvas.shape) / HEAD_CELLS) - HEAD_ONSET, 0)
        cut = deepest * F(turn / ROUNDS) * power / (power + HALF_DEPTH)
        np.minimum(cut, ground * DEEPEST, out=cut)
        _keep_falling(ground.ravel(), cut.ravel(), order, receiver)
        _widen(cut, sides)
        cut = np.minimum((cut + canvas.softened(cut)) / 2, ground * DEEPEST)
    return cut


def _routed(canvas: Canvas, ground: Floats) -> Drainage:
    return route_flow(ground, canvas.exits(ground), canvas.chance("flow"), wrap=False)


@kernel
def _keep_falling(ground: Floats, cut: Floats, order: Points, receiver: Points) -> None:
    for point in order:
        below = receiver[point]
        fall = max(ground[point] - ground[below], F(0))
        cut[point] = min(cut[point], cut[below] + fall * (F(1) - KEPT_FALL))


@kernel
def _flood(ground: Floats, order: Points, receiver: Points) -> None:
    """Raise each hollow to its outlet, with a little fall towards that."""
    for point in order:
        if receiver[point] != point:
            ground[point] = max(ground[point], ground[receiver[point]] + POND_FALL)


@kernel
def _widen(cut: Floats, sides: Floats) -> None:
    """Make a V of each cut, by a pass from the north-west and one from the south-east."""
    rows, columns = cut.shape
    for way in 1, -1:
        for row in range(rows):
            for column in range(columns):
                y, x = (row, column) if way > 0 else (rows - 1 - row, columns - 1 - column)
                for down, east in (0, -way), (-way, -1), (-way, 0), (-way, 1):
                    if 0 <= y + down < rows and 0 <= x + east < columns:
                        rise = sides[y, x] * (ROOT_TWO if down and east else F(1))
                        cut[y, x] = max(cut[y, x], cut[y + down, x + east] - rise)


@kernel
def _warped(values: Floats, down: Floats, east: Floats) -> Floats:
    rows, columns = values.shape
    result = np.empty_like(values)
    for row in range(rows):
        for column in range(columns):
            y = min(max(row + down[row, column], 0), rows - 1)
            x = min(max(column + east[row, column], 0), columns - 1)
            top, left = min(int(y), rows - 2), min(int(x), columns - 2)
            u, v = y - top, x - left
            upper = values[top, left] * (1 - v) + values[top, left + 1] * v
            lower = values[top + 1, left] * (1 - v) + values[top + 1, left + 1] * v
            result[row, column] = upper * (1 - u) + lower * u
    return result
