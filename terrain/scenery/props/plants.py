"""Palms, cacti, ferns, tufts of grass, and the rocks among them."""

import numpy as np
from numpy.random import Generator

from terrain.scenery.colours import Array
from terrain.scenery.props.mesh import UP, Mesh, Sketch, cross, level, normalised
from terrain.scenery.props.trees import GOLDEN_ANGLE, ROOT, Limb, add_trunk

WHITE = (195, 195, 195)  # leaves the atlas's own colours as they are


def palm(chance: Generator, green: Array) -> Sketch:
    sketch, along = Sketch(), np.linspace(0, 1, 7)
    lean = level(0) * chance.uniform(0.8, 2.6)
    path = along[:, None] * UP * chance.uniform(7, 11) + (along * (2 - along))[:, None] * lean
    add_trunk(sketch, Limb(path, 0.2 - 0.08 * along, 0), "bark", (146, 126, 100))
    for number, rise in enumerate(np.linspace(-0.25, 1.3, 20)):
        frond = path[-1], number * GOLDEN_ANGLE, rise, chance.uniform(3.6, 4.6)
        _frond(sketch.near, *frond, 4, green * (0.9 + 0.15 * rise))
        if number % 2:
            _frond(sketch.far, *frond, 2, green)
    return sketch


def fern(chance: Generator, green: Array) -> Sketch:
    sketch = Sketch()
    for number, rise in enumerate(np.linspace(0.7, 1.35, 9)):
        length = chance.uniform(0.9, 1.4)
        _frond(sketch.near, -0.08 * UP, number * GOLDEN_ANGLE, rise, length, 3, green)
    return sketch


def _frond(
    mesh: Mesh, foot: Array, turn: float, rise: float, length: float, joints: int, colour: Array
) -> None:
    out, pitch = level(turn), rise - 1.5 * ((np.arange(joints) + 0.5) / joints)[:, None] ** 1.5
    steps = (np.cos(pitch) * out + np.sin(pitch) * UP) * length / joints
    spine = foot + np.vstack((0 * UP, steps.cumsum(axis=0)))[::-1]
    right, hang = cross(out, UP) * length * 0.2, UP * length * 0.06
    ribs = np.array([-right - hang, 0 * UP, right - hang] if joints > 3 else [-right, right])
    shade = np.linspace(1.15, 0.6, joints + 1)[:, None]
    mesh.sheet(spine[:, None] + ribs, "frond", colour, UP + 0.5 * out, shade, both_sides=True)


def cactus(chance: Generator, green: Array) -> Sketch:
    sketch = Sketch()

    def column(elbow: list[Array], height: float, radius: float, arms: int) -> None:
        foot = elbow[-1]
        tip = [foot + UP * (height + radius * each) for each in (0, 0.6, 0.9)]
        radii = radius * np.array([1] * len(elbow) + [1, 0.7, 0.02])
        sketch.near.tube(elbow + tip, radii, 8, "bark", green)
        sketch.far.tube([foot, tip[-1]], radius, 3, "bark", green)
        for arm in range(arms):
            out, start = level(arm * GOLDEN_ANGLE), foot + UP * height * chance.uniform(0.3, 0.55)
            bend = [start, start + out * 0.55 + UP * 0.08, start + out * 0.75 + UP * 0.45]
            column(bend, height * chance.uniform(0.2, 0.36), radius * 0.7, 0)

    column([-ROOT * UP, 0 * UP], chance.uniform(2.8, 4.6), 0.26, int(chance.integers(1, 4)))
    sketch.solid.tube([-UP, 2.5 * UP], 0.26, 4, "bark", green)
    return sketch


def tuft(cell: str, chance: Generator, green: Array) -> Sketch:
    """It is lit like the ground that it stands on."""
    sketch = Sketch()
    for turn in np.arange(3) * np.pi / 3 + chance.normal(0, 0.15, 3):
        right, height = (
            level(turn) * 0.4,
            chance.uniform(0.36, 0.5) * (1 if cell == "grass" else 1.3),
        )
        aside = cross(right, UP) * chance.normal(0, 0.35)
        top, foot = UP * height + aside * 1.8, aside - 0.03 * UP
        card = [[top - right, top + right], [foot - right, foot + right]]
        sketch.near.sheet(card, cell, green if cell == "grass" else WHITE, UP, both_sides=True)
    return sketch


def rock(chance: Generator, grey: Array) -> Sketch:
    """A ball about two metres across, chipped by planes and partly buried."""
    sketch = Sketch()
    planes, depths = normalised(chance.normal(0, 1, (22, 3))), chance.uniform(0.6, 0.92, 22)
    size = np.array((chance.uniform(1, 1.35), chance.uniform(0.7, 1), 1))
    for mesh, points in ((sketch.near, 6), (sketch.far, 2), (sketch.solid, 3)):
        down, across = np.mgrid[-1 : 1 : points * 1j, -1 : 1 : points * 1j][..., None]
        for axis, sign in np.ndindex(3, 2):
            out, right = np.eye(3)[axis] * (1 - 2 * sign), np.eye(3)[axis - 1]
            rays = normalised(out + across * right + down * cross(right, out))
            reach = depths / np.maximum(rays @ planes.T, 1e-3)
            surface = rays * reach.min(axis=-1, keepdims=True).clip(max=1) * size + 0.15 * UP
            normals = planes[reach.argmin(axis=-1)] + 0.4 * rays
            mesh.sheet(
                surface, "rock", grey, normals, (0.7 + 0.55 * surface[..., 1]).clip(0.5, 1.1)
            )
    return sketch
