"""Trees and bushes, grown by recursive branching. Each stands on the origin, with roots below."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from terrain.draw.palette import Colour
from terrain.scenery.colours import Array
from terrain.scenery.props.mesh import UP, Mesh, Sketch, cross, level, normalised

ROOT = 1.2  # metres below the origin, so that no side shows a gap on a slope
GOLDEN_ANGLE = 2.39996
FAR_CARDS, FAR_SHADE = 9, 0.84  # a far tree is darker, as it gets no shadows from itself
BROWN = (106, 96, 76)


class Habit(NamedTuple):
    """How a species grows."""

    trunk: float  # metres to the last fork of the trunk
    radius: float
    forks: tuple[int, ...]  # the branches that a limb of each order bears
    bare: float  # the share of the trunk below its first branch
    spread: float  # radians between a branch and its parent
    shrink: tuple[float, ...]  # the length of each order, as a share of the one before
    lift: float  # how strongly limbs bend to the sky
    spray: float  # metres across a card of leaves
    flat: float = 0  # how strongly the sprays lie level
    bark: str = "bark"
    wood: Colour = BROWN
    leaves: str = "leaves"


OAK = Habit(8, 0.36, (5, 3, 2), 0.55, 0.85, (0.55, 0.62, 0.6), 0.17, 2.6)
BIRCH = Habit(10.5, 0.16, (10, 3), 0.42, 0.75, (0.27, 0.55), 0.15, 2.0, 0, "birch", (172, 169, 156))
PINE = Habit(
    13, 0.26, (9, 3), 0.62, 1.25, (0.24, 0.55), 0.14, 2.7, 1, "bark", (130, 92, 68), "needles"
)
ACACIA = Habit(2.8, 0.22, (4, 3, 2), 0.7, 0.8, (1.15, 0.6, 0.6), -0.03, 2.5, 2.5)
KAPOK = Habit(
    15, 0.5, (6, 3, 2), 0.68, 1.05, (0.36, 0.6, 0.6), 0.1, 4.4, 0.8, "bark", (128, 118, 98)
)
BUSH = Habit(0.4, 0.035, (5, 2), 0.1, 1.0, (1.5, 0.6), 0.1, 1.15)


class Limb(NamedTuple):
    path: Array
    radii: Array
    order: int


def limbs(
    habit: Habit,
    chance: Generator,
    start: Array,
    heading: Array,
    length: float,
    radius: float,
    order: int = 0,
) -> Iterator[Limb]:
    """A limb, and then all that grows from it."""
    joints = max(1, 4 - order - (order > 0))
    path = [start]
    for _ in range(joints):
        wander = chance.normal(0, 0.16 if order else 0.045, 3)
        heading = normalised(heading + wander + habit.lift * UP)
        path.append(path[-1] + heading * length / joints)
    is_twig = order == len(habit.forks)
    yield Limb(np.array(path), radius * np.linspace(1, 0.2 if is_twig else 0.55, joints + 1), order)
    if is_twig:
        return
    count, turn = habit.forks[order], chance.uniform(0, 2 * np.pi)
    for along in np.linspace(0.45 if order else habit.bare, 1, count):
        turn += GOLDEN_ANGLE
        aside = normalised(cross(heading, level(turn) + chance.normal(0, 0.2, 3)))
        angle = habit.spread * chance.uniform(0.8, 1.25) * (0.3 if along == 1 else 1)
        joint = min(int(along * joints), joints - 1)
        fork = path[joint] + (path[joint + 1] - path[joint]) * (along * joints - joint)
        reach = length * habit.shrink[order] * chance.uniform(0.85, 1.15)
        onward = heading * np.cos(angle) + aside * np.sin(angle)
        girth = radius * (0.55 if along == 1 else 0.42)
        yield from limbs(habit, chance, fork, onward, reach, girth, order + 1)


def branching(habit: Habit, chance: Generator, green: Array) -> Sketch:
    sketch, length = Sketch(), habit.trunk * chance.uniform(0.85, 1.15)
    trunk, *branches = limbs(habit, chance, np.zeros(3), UP, length, habit.radius)
    add_trunk(sketch, trunk, habit.bark, habit.wood)
    for path, radii, order in branches:
        if order < len(habit.forks):
            sketch.near.tube(path, radii, 6 - order - (order > 1), habit.bark, habit.wood)

    twigs = np.array([limb.path[[0, -1]] for limb in branches if limb.order == len(habit.forks)])
    crown = Crown(twigs[:, 1], habit.spray)
    for start, end in twigs:
        for along in (0, 0.3, 0.6):
            ahead = normalised(end - start) + chance.normal(0, 0.55, 3)
            ahead = normalised(ahead / (1, 1 + habit.flat, 1))
            right = normalised(cross(ahead, chance.normal(0, 1, 3) + 2 * habit.flat * UP))
            size, foot = habit.spray * chance.uniform(0.8, 1.15), start + (end - start) * along
            colour = green * chance.uniform(0.9, 1.1) * (chance.uniform(0.93, 1.1), 1, 1)
            crown.card(sketch.near, foot, ahead * size, right * size, habit.leaves, colour)
    for number, middle in enumerate(_spread_out(twigs[:, 1], FAR_CARDS)):
        right = level(number * GOLDEN_ANGLE)
        ahead = normalised(UP + cross(right, UP) * (0.3, 0.6, 3)[number % 3] * (1 + habit.flat))
        size, middle = 1.35 * crown.radii.mean(), middle + (crown.middle - middle) * 0.15
        crown.card(
            sketch.far,
            middle - ahead * size / 2,
            ahead * size,
            right * size,
            "crown",
            green * FAR_SHADE,
        )
    return sketch


class Crown:
    """Leaves are lit as if they lay on one ball, and are darker inside and beneath it."""

    def __init__(self, tips: Array, spray: float) -> None:
        low, high = tips.min(axis=0), tips.max(axis=0)
        self.middle, self.radii = (low + high) / 2, (high - low) / 2 + spray / 3

    def card(
        self, mesh: Mesh, foot: Array, ahead: Array, right: Array, cell: str, colour: Array
    ) -> None:
        corners = foot + np.array([[ahead - right / 2, ahead + right / 2], [-right / 2, right / 2]])
        outward = (corners - self.middle) / self.radii
        shade = (0.4 + 0.45 * np.linalg.norm(outward, axis=-1) + 0.2 * outward[..., 1]).clip(
            0.3, 1.1
        )
        mesh.sheet(corners, cell, colour, outward + 0.7 * UP, shade, both_sides=True)


def spruce(chance: Generator, green: Array) -> Sketch:
    """Whorls of boughs, each of which droops and lifts its tip."""
    sketch, height = Sketch(), chance.uniform(13, 18)
    reach, lowest = height * chance.uniform(0.17, 0.21), chance.uniform(0.2, 0.3)
    stem = np.linspace(0, 0.97, 6)
    add_trunk(sketch, Limb(stem[:, None] * height * UP, 0.26 * (1 - stem), 0), "bark", (96, 84, 66))
    for number, up in enumerate(np.linspace(0, 1, 84) ** 0.9):
        out, length = level(number * GOLDEN_ANGLE), reach * (1.12 - up) * chance.uniform(0.8, 1.15)
        right = normalised(cross(out, UP) + UP * chance.normal(0, 0.55)) * (0.42 * length + 0.15)
        foot, droop = UP * height * (lowest + (0.96 - lowest) * up), 0.5 - 0.9 * up**3
        spine = foot + length * np.array(
            [out - UP * droop, out * 0.55 - UP * droop * 0.75, 0 * out]
        )
        bough = spine[:, None] + np.array([-right, right])
        shade = np.array([[1.25], [0.85], [0.35]]) * (0.8 + 0.3 * up) * chance.uniform(0.85, 1.15)
        sketch.near.sheet(bough, "needles", green, out + 0.8 * UP, shade, both_sides=True)
    for turn in np.arange(3) * np.pi / 3:
        for mesh, foot, half in ((sketch.far, lowest - 0.1, 1.2 * reach), (sketch.near, 0.8, 0.7)):
            sides = np.array([-level(turn), 0 * UP, level(turn)])
            card = sides * half + np.array([1.03, foot])[:, None, None] * height * UP
            mesh.sheet(card, "spire", green, sides + 0.7 * UP, [[1.05], [0.7]], both_sides=True)
    return sketch


def add_trunk(sketch: Sketch, trunk: Limb, bark: str, wood: Colour) -> None:
    """It flares at the foot, and runs on into the ground."""
    path, radii, _ = trunk
    knee = path[0] + (path[1] - path[0]) * 0.3
    path = np.vstack((-ROOT * UP * min(1, 6 * radii[0]), path[0], knee, path[1:]))
    radii = np.concatenate((radii[0] * np.array((1.7, 1.35, 1)), radii[1:]))
    sketch.near.tube(path, radii, 8, bark, wood)
    sketch.far.tube(path[[0, -1]], radii[[2, -1]], 3, bark, wood)
    if radii[2] > 0.1:
        sketch.solid.tube(path[[0, 4]], radii[2], 4, bark, wood)


def _spread_out(points: Array, count: int) -> Array:
    """Each is the farthest from those before it."""
    chosen = points[[points[:, 1].argmax()]]
    while len(chosen) < count:
        away = np.linalg.norm(points[:, None] - chosen, axis=-1).min(axis=1)
        chosen = np.vstack((chosen, points[away.argmax()]))
    return chosen
