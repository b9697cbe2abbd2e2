"""Houses, which face south, and spans of bridges, which run north and south."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from terrain.scenery.colours import Array
from terrain.scenery.props.mesh import EAST, SOUTH, UP, Mesh, Sketch, cross

HOUSE_WIDTH, HOUSE_DEPTH, STOREY, STOREYS = 8.0, 7.0, 2.7, 3
HOUSE_STYLES = 4
PLINTH, FOUNDATION, EAVES = 0.45, 3.0, 0.5
SPAN, DECK_WIDTH, PIER = 8.0, 5.0, 24.0
PLASTERS = ((194, 186, 168), (192, 170, 124), (186, 158, 138), (170, 178, 172), (194, 191, 184))
ROOFS = ((146, 84, 62), (124, 72, 56), (88, 90, 100), (152, 102, 72))
SHUTTERS = ((150, 185, 160), (150, 170, 200), (200, 160, 140), (195, 190, 180))
TIMBER, BOARDS, STONE = (74, 56, 42), (128, 104, 78), (166, 158, 142)


def house(number: int, chance: Generator) -> Sketch:
    """The first HOUSE_STYLES have one storey, the next two, and so on."""
    sketch, (floors, style) = Sketch(), divmod(number, HOUSE_STYLES)
    top = PLINTH + (floors + 1) * STOREY
    plaster, roof, shutters = (
        each[chance.integers(len(each))] for each in (PLASTERS, ROOFS, SHUTTERS)
    )
    cell, colour = ("masonry", STONE) if style == 3 else ("plaster", plaster)
    half = np.array((HOUSE_WIDTH / 2, 0, HOUSE_DEPTH / 2))
    sketch.near.box(-half - 0.06 - FOUNDATION * UP, half + 0.06 + PLINTH * UP, "masonry", STONE, 3)
    for mesh in (sketch.far, sketch.solid):
        mesh.box(-half - FOUNDATION * UP, half + top * UP, cell, colour)

    for out in (SOUTH, EAST, -SOUTH, -EAST):
        right = cross(UP, out)
        width = 2 * abs(right @ half)
        corner = out * half - right * width / 2 + PLINTH * UP
        for floor in range(floors + 1):
            foot, is_framed = corner + UP * floor * STOREY, style < 2 and floor >= min(floors, 1)
            shade = [[0.68 if floor == floors else 1], [1 if floor else 0.8]]
            sketch.near.wall(foot, right * width, UP * STOREY, cell, colour, 3, shade)
            if is_framed:
                _frame(sketch.near, foot, right * width)
            for bay in range(3):
                middle = foot + right * width * (bay + 0.5) / 3 + out * 0.09
                if out is SOUTH and floor == 0 and bay == style % 3:
                    _door(sketch.near, middle)
                elif out @ SOUTH or bay != 1:
                    sill = middle - right * 0.8 + UP * 0.9
                    for mesh in (sketch.near, sketch.far):
                        mesh.wall(sill, right * 1.6, UP * 1.15, "window", shutters)
                    sketch.near.beam(sill, sill + right * 1.6, 0.1, BOARDS)

    ridge, rise = (EAST, SOUTH)[style % 2], chance.uniform(2.6, 3.6)
    for mesh, repeat in ((sketch.near, 2.6), (sketch.far, np.inf)):
        _roof(mesh, half, top, ridge, rise, repeat, np.array(roof), (cell, np.array(colour)))
    stack = ridge * half * 0.6 + cross(UP, ridge) * 0.8
    size = np.array((0.38, 0, 0.38))
    sketch.near.box(
        stack - size + top * UP, stack + size + (top + rise + 0.7) * UP, "masonry", STONE, 2
    )
    return sketch


def _frame(mesh: Mesh, foot: Array, across: Array) -> None:
    for height in (0.05, STOREY - 0.05):
        mesh.beam(foot + UP * height, foot + across + UP * height, 0.2, TIMBER)
    for post in range(4):
        mesh.beam(at := foot + across * post / 3, at + UP * STOREY, 0.2, TIMBER)
    for start, end in ((0.0, 0.06), (1.0, 0.94)):
        mesh.beam(foot + across * end, foot + across * start + UP * STOREY * 0.6, 0.13, TIMBER)


def _door(mesh: Mesh, foot: Array) -> None:
    mesh.wall(foot - EAST * 0.6, EAST * 1.2, UP * 2.1, "door", BOARDS)
    mesh.box(foot - (0.85, 1.5, 0.1), foot + np.array((0.85, -0.12, 0.6)), "masonry", STONE)
    hood = foot + np.array((-0.95, 2.15, 0.7))
    mesh.wall(hood, EAST * 1.9, UP * 0.4 - SOUTH * 0.8, "planks", BOARDS)
    mesh.wall(hood + EAST * 1.9, -EAST * 1.9, UP * 0.4 - SOUTH * 0.8, "planks", TIMBER)


def _roof(
    mesh: Mesh,
    half: Array,
    top: float,
    ridge: Array,
    rise: float,
    repeat: float,
    colour: Array,
    gable: tuple[str, Array],
) -> None:
    for along in (ridge, -ridge):
        out = cross(along, UP)
        length, run = abs(along @ half), abs(out @ half)
        peak, fall = UP * (top + rise), (out * run - UP * rise) * (1 + EAVES / run)
        start, across = peak + fall - along * (length + EAVES), along * 2 * (length + EAVES)
        mesh.wall(start + 0.14 * UP, across, -fall, "tiles", colour, repeat)
        end = along * length
        triangle = [
            [peak + end, peak + end],
            [top * UP + end + out * run, top * UP + end - out * run],
        ]
        uvs = np.array([[(0.5, 0), (0.5, 0)], [(0, 1), (1, 1)]])
        mesh.sheet(triangle, *gable, along, [[0.65], [0.95]], uvs=uvs)
        if repeat < np.inf:
            mesh.wall(start + across, -across, -fall, "planks", BOARDS)
            rim = np.array((start - fall, start, start + across, start + across - fall))
            for one, other in pairwise(rim + 0.04 * UP):
                mesh.beam(one, other, 0.18, TIMBER)


def bridge(number: int, chance: Generator) -> Sketch:
    """The deck is level with the origin. Spans set end to end make a whole bridge."""
    sketch, x, z = Sketch(), DECK_WIDTH / 2, SPAN / 2
    is_timber = number % 2 == 1
    cell, colour = ("planks", BOARDS) if is_timber else ("masonry", STONE)
    colour_of_own = np.array(colour) * chance.uniform(0.9, 1.08)
    sketch.near.box((-x, -0.4, -z), (x, 0, z), cell, colour_of_own, 2.6)
    sketch.far.box((-x, -0.8, -z), (x, 0.5, z), cell, colour_of_own)
    sketch.far.box((-x, -PIER, -z), (x, 0, 0.6 - z), cell, colour_of_own)
    sketch.solid.box((-x, -0.4, -z), (x, 0, z), cell, colour)
    for side in (-x, x):
        parapet = (side - 0.2, -0.4, -z), (side + 0.2, 0.85, z)
        sketch.solid.box(*parapet, cell, colour)
        if is_timber:
            _trestle(sketch.near, side)
        else:
            sketch.near.box(*parapet, cell, colour_of_own, 2)
    if not is_timber:
        _arch(sketch.near, colour_of_own, chance.uniform(1.4, 2.2))
    return sketch


def _trestle(mesh: Mesh, side: float) -> None:
    for height in (-0.3, 0.55, 1.05):
        mesh.beam((side, height, -SPAN / 2), (side, height, SPAN / 2), 0.14, BOARDS)
    for post, along in enumerate(np.arange(4) * SPAN / 4 - SPAN * 3 / 8):
        is_pile = post in (0, 3)
        foot = -PIER if is_pile else -0.4
        mesh.beam((side, foot, along), (side, 1.2, along), 0.28 if is_pile else 0.16, TIMBER)
        if is_pile:
            mesh.beam((side, -2.4, along), (-side, -0.4, along), 0.16, TIMBER)


def _arch(mesh: Mesh, colour: Array, rise: float) -> None:
    x, z, turns = DECK_WIDTH / 2, SPAN / 2, np.linspace(0, np.pi, 9)
    curve = np.column_stack(
        (0 * turns, rise * (np.sin(turns) - 1) - 0.5, (z - 0.6) * np.cos(turns))
    )
    for one, other in pairwise(curve):
        mesh.wall(one + EAST * x, -EAST * 2 * x, other - one, "masonry", colour * 0.8)
        for side in (-x, x):
            low = np.array((one, other)[:: 1 if side > 0 else -1]) + EAST * side
            face = np.array([low * (1, 0, 1) - 0.4 * UP, low])
            uvs = np.stack((np.abs(face[..., 2]) / z, -face[..., 1] / 3), axis=-1)
            mesh.sheet(face, "masonry", colour, EAST * side, uvs=uvs)
    for north in (-z, z - 0.6):
        for low, high in ((-PIER, -6), (-6, -3), (-3, -0.4)):
            mesh.box((-x, low, north), (x, high, north + 0.6), "masonry", colour)
