"""Each method's raw field: endless, without units, and with a deviation near 1."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from terrain.arrays import Floats
from terrain.land.quadtree.grid import from_array
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice, Rule, cubic, diamond_square, linear, refined
from terrain.land.quadtree.window import Outline, Window
from terrain.recipe.ground import NOISE_METHODS, Ground

MIDPOINTS = {"classic": linear, "diamond-square": diamond_square}
BROAD_DECAY = 0.55  # each level broader than the main one has this of the next's deviation
DECAY_RANGE = 0.8  # by how much the decay differs between --roughness 0 and 1
DETAIL_DECAY = 1.1  # of the detail on flat ground; above 1, close-ups are smoother
PLAIN_DETAIL = 0.12  # its deviation at level 0, in heights of the peak
LEAST_RUGGED = 0.022  # the offsets' share of the fall across a cell, at any depth
MORE_RUGGED = 0.09  # added to that down to RUGGED_LEVEL
RUGGED_DECAY = 0.68  # the share of that addition which each finer level keeps
RUGGED_LEVEL = 7  # where spurs give way to surface texture


@dataclass(frozen=True)
class Spectrum:
    """The offsets' deviation by level: 1 at the main level, less for finer and broader cells."""

    main: int
    decay: float  # at 1, the deviation is in proportion to the side's length
    scale: float = 1

    def __call__(self, level: int) -> float:
        if level < self.main:
            return self.scale * BROAD_DECAY ** (self.main - level)
        return self.scale * 2 ** (self.decay * (self.main - level))

    def deviation(self) -> float:
        """Of the whole field, or a little more."""
        return math.sqrt(sum(self(level) ** 2 for level in range(-1, self.main + 8)))


def decay_of(ground: Ground) -> float:
    return 1 + (0.5 - ground.roughness) * DECAY_RANGE


def raw_field(ground: Ground, period: Outline | None, spectrum: Spectrum, level: int) -> Lattice:
    if ground.method in NOISE_METHODS:
        from terrain.land.shaping.gradient_noise import gradient_noise

        noise = gradient_noise(ground.method, ground.seed, spectrum.main, spectrum.decay, level)
        return repeating(noise, period) if period else noise
    rule = Rule(MIDPOINTS.get(ground.method, cubic), Offsets(ground.seed, "land", period), spectrum)
    return displaced(rule, level)


def smooth_field(
    ground: Ground, period: Outline | None, stream: str, spectrum: Spectrum, level: int
) -> Lattice:
    return displaced(Rule(cubic, Offsets(ground.seed, stream, period), spectrum), level)


def displaced(rule: Rule, level: int) -> Lattice:
    """Midpoint displacement from random corners, one at each corner of a home-sized square."""
    seed, stream, period = rule.offsets.seed, rule.offsets.stream, rule.offsets.period
    corners, deviation = Offsets(seed, f"{stream} corners"), np.float32(rule.spread(-1))
    root = Lattice(0, lambda window: corners.normal(window) * deviation)
    if period is not None:
        # An oblong period is no whole number of the broadest cells, so those levels are blended.
        endless = rule._replace(offsets=Offsets(seed, stream))
        root = repeating(refined(root, endless, period.level), period)
    return refined(root, rule, level)


def repeating(lattice: Lattice, period: Outline) -> Lattice:
    """One period of a field that fades into itself a period away, without losing contrast."""
    level, rows, columns = period.at(lattice.level)
    values = lattice.heights(Window(level, -rows, -columns, 2 * rows + 1, 2 * columns + 1))
    for cells in (rows, columns):
        far = (np.arange(cells + 1, dtype=np.float32) / cells)[:, None]
        near = 1 - far
        values = (
            (values[cells:] * near + values[:-cells] * far) / np.sqrt(near * near + far * far)
        ).T
    return from_array(values, level, wrap=True)


def detail_rule(ground: Ground, period: Outline | None, height: float, rugged: float = 1) -> Rule:
    """Cubic detail for land whose peaks stand at `height`: strong on slopes, faint on plains."""
    amount = 2 * ground.roughness * rugged
    spectrum = Spectrum(0, DETAIL_DECAY, PLAIN_DETAIL * amount * height)
    return Rule(cubic, Offsets(ground.seed, "detail", period), spectrum, partial(_rugged, amount))


def _rugged(amount: float, level: int) -> float:
    """Each level steepens the next, so the share must dwindle or close-ups would be all cliffs."""
    return amount * (LEAST_RUGGED + MORE_RUGGED * RUGGED_DECAY ** max(0, level - RUGGED_LEVEL))


def scaled(lattice: Lattice, factor: float) -> Lattice:
    return Lattice(lattice.level, partial(_times, lattice, np.float32(factor)))


def _times(lattice: Lattice, factor: np.float32, window: Window) -> Floats:
    return lattice.heights(window) * factor
