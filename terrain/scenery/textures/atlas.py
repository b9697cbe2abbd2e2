"""One picture of leaves, bark and building stuff. It is pale, and each vertex colours it."""

from collections.abc import Callable

import numpy as np

from terrain.draw.relief import Pixels
from terrain.scenery.colours import Array, as_bytes, shown
from terrain.scenery.textures import ground
from terrain.scenery.textures.canvas import Canvas

ACROSS, CELL = 4, 256  # cells along a side, and pixels along a cell's
PALE = 0.55  # the mean of a cell, as linear light
UP = -np.pi / 2
TWIG = (0.6, 0.3, 0.4)


def _leaves(canvas: Canvas) -> None:
    """A spray that forks three times, with leaves along its twigs."""
    chance = canvas.chance

    def twig(x: float, y: float, turn: float, length: float, forks: int) -> None:
        canvas.stamp(x, y, turn, length, 0.03, TWIG, 0.1, 0.05, 0.1)
        run, fall, count = np.cos(turn) * length, np.sin(turn) * length, 12 if forks < 3 else 2
        along, turns = chance.uniform(0.3, 1, count), turn + chance.normal(0, 0.9, count)
        lengths, colours = chance.uniform(0.05, 0.078, count), canvas.shades(count, 0.22, 0.1)
        at = x + run * along, y + fall * along
        canvas.stamp(*at, turns, lengths, 0.58, colours, chance.uniform(0.3, 1, count), 0.1, 0.85)
        for side, start in ((-1, 0.5), (1, 0.7), (0, 1))[: 3 * (forks > 0)]:
            bend = side * 0.85 + chance.normal(0, 0.15)
            twig(x + run * start, y + fall * start, turn + bend, length * 0.68, forks - 1)

    twig(0.5, 0.97, UP, 0.34, 3)


def _crown(canvas: Canvas) -> None:
    """Many sprays, as seen from afar."""
    clumps, each = 34, 70
    reach = (np.arange(clumps) / clumps).repeat(each)
    turn = reach * clumps * 0.618 + canvas.chance.normal(0, 0.03, clumps).repeat(each)
    dx, dy = canvas.chance.normal(0, 0.036, (2, turn.size)).clip(-0.08, 0.08)
    x, y = (0.5 + 0.36 * reach**0.5 * wave(turn * 2 * np.pi) for wave in (np.cos, np.sin))
    colours = canvas.shades(turn.size, 0.15, 0.08) * np.exp(-5 * dy)[:, None]
    turns = canvas.chance.uniform(0, 2 * np.pi, turn.size)
    canvas.stamp(x + dx, y + dy, turns, 0.034, 0.65, colours, 2 - reach - dy)


def _needles(canvas: Canvas) -> None:
    canvas.stamp(0.5, 0.99, UP, 0.9, 0.015, TWIG, 0.1, 0.05, 0.1)
    for share in np.linspace(0.06, 0.88, 12):
        for side in (-1, 1):
            length = (0.5 * (1 - share) + 0.05) * min(1, 0.45 + 2.5 * share)
            turn = UP + side * canvas.chance.uniform(0.7, 0.95)
            along = canvas.chance.random(int(length * 520))
            x, y = 0.5 + np.cos(turn) * length * along, 1 - share + np.sin(turn) * length * along
            colours = canvas.shades(along.size, 0.18, 0.06) * (0.6 + 0.8 * along[:, None] ** 2)
            turns = turn + canvas.chance.normal(0, 0.65, along.size)
            canvas.stamp(x, y.clip(0.05), turns, 0.042, 0.17, colours, 0.3 + along)


def _spire(canvas: Canvas) -> None:
    """A whole conifer, as seen from afar."""
    down, aside = canvas.chance.random((2, 2200))
    down, aside = down**0.6, 2 * aside - 1
    tier = down * 11 % 1
    x, y = 0.5 + aside * 0.4 * down * (0.55 + 0.45 * tier), 0.02 + 0.88 * down
    colours = canvas.shades(x.size, 0.15, 0.05) * (0.5 + 0.8 * tier[:, None])
    canvas.stamp(x, y, -UP - aside * 1.1, 0.03 + 0.04 * down, 0.3, colours, 2 - down)


def _frond(canvas: Canvas) -> None:
    along = np.linspace(0.04, 0.84, 30)
    length = 0.5 * np.sin(np.pi * (0.14 + 0.94 * along)) ** 0.8
    for side in (-1, 1):
        turns = UP + side * (1.25 - 0.6 * along + canvas.chance.normal(0, 0.03, along.size))
        canvas.stamp(0.5, 1 - along, turns, length, 0.075, canvas.shades(along.size, 0.13, 0.07))
    canvas.stamp(0.5, 0.995, UP, 0.96, 0.02, (1.4, 1.2, 0.8), 2, 0.1, 0.2)


def _blades(canvas: Canvas, count: int, colour: Array, tallest: float) -> tuple[Array, Array]:
    """Returns where their tips are."""
    x, y = canvas.chance.uniform(0.17, 0.83, count), np.full(count, 0.99)
    lean = (x - 0.5) * 0.3 + canvas.chance.normal(0, 0.13, count)
    step, depth = canvas.chance.uniform(0.35, 1, count) * tallest / 8, canvas.chance.random(count)
    colours = canvas.shades(count, 0.16, 0.13) * colour
    for joint in range(8):
        turn, light = UP + lean * (0.5 + joint / 3), 0.62 + 0.09 * joint
        breadth = 0.17 * (1 - (joint / 8.3) ** 2)
        canvas.stamp(x, y, turn, step * 1.15, breadth, colours * light, 0.1 + depth, 0.01, 0.05)
        x, y = (x + np.cos(turn) * step).clip(0.12, 0.88), y + np.sin(turn) * step
    return x, y


def _grass(canvas: Canvas) -> None:
    _blades(canvas, 64, np.ones(3), 0.93)


def _flowers(canvas: Canvas) -> None:
    x, y = _blades(canvas, 13, np.array((0.17, 0.3, 0.05)), 0.88)
    petals = np.array([(1.9, 1.9, 1.8), (1.9, 1.4, 0.1), (0.7, 0.5, 1.7)])[np.arange(13) % 3]
    for turn in np.arange(7) * 2 * np.pi / 7:
        canvas.stamp(x, y, turn, 0.036, 0.6, petals, 2, 0.1, 0.6)
    canvas.stamp(x - 0.011, y, 0, 0.022, 1, (1.7, 1.0, 0.05), 3, 0.1, 0.5)


def _bark(canvas: Canvas) -> None:
    furrows = np.abs(canvas.noise(9, 60, 0.8, stretch=2.5).T).clip(0, 1)
    canvas.mottle(furrows, 0.85, 0.04)
    canvas.mottle(canvas.noise(2, 120, 0.7), 0.14, 0.04)


def _birch(canvas: Canvas) -> None:
    canvas.mottle((canvas.noise(7, 110, 0.6, stretch=4) * 2 - 1.9).clip(0, 1), -2.4)
    canvas.mottle(canvas.noise(2, 100, 0.7, stretch=3), 0.09, 0.02)


def _courses(canvas: Canvas, across: int, down: int, joint: float) -> tuple[Array, Array]:
    """Rows of blocks that break joint. Returns each pixel's place within its own."""
    row, y = np.divmod(canvas.y * down + 0.02 * canvas.noise(4, 30), 1)
    column, x = np.divmod(canvas.x * across + row % 2 / 2, 1)
    block = (row % down * across + column % across).astype(int)
    canvas.colour *= canvas.shades(across * down, 0.14, 0.05)[block]
    inside = np.minimum(np.minimum(x, 1 - x) / across, np.minimum(y, 1 - y) / down)
    canvas.mottle(1 - (inside / joint).clip(0, 1), -0.8)
    canvas.mottle(canvas.noise(2, 150, 0.6), 0.1)
    return x, y


def _masonry(canvas: Canvas) -> None:
    canvas.mottle(_courses(canvas, 5, 10, 0.009)[1], -0.2)


def _tiles(canvas: Canvas) -> None:
    x, y = _courses(canvas, 10, 8, 0.004)
    canvas.mottle(np.minimum(y * 2.5, 1) + 0.5 * np.sin(np.pi * x), 0.6)


def _planks(canvas: Canvas) -> None:
    _courses(canvas, 1, 10, 0.007)
    canvas.mottle(canvas.noise(8, 120, 0.5, stretch=12), 0.13, 0.02)


def _plaster(canvas: Canvas) -> None:
    canvas.colour *= 1.4  # whitewash is paler than a vertex could make it
    canvas.mottle(canvas.noise(2, 150, 0.75), 0.045, 0.01)


def _window(canvas: Canvas) -> None:
    """Six panes between two shutters."""
    aside = np.abs(canvas.x - 0.5)
    canvas.mottle(canvas.y * 14 % 1, 0.6)
    canvas.colour *= 0.5
    canvas.colour[aside < 0.26] = 1.6
    is_pane = (np.abs(aside - 0.115) < 0.1) & (np.abs((canvas.y - 0.05) / 0.3 % 1 - 0.5) < 0.45)
    is_pane &= np.abs(canvas.y - 0.5) < 0.45
    canvas.colour[is_pane] = (np.array((0.1, 0.14, 0.2)) * (1.2 - canvas.y[..., None]))[is_pane]


def _door(canvas: Canvas) -> None:
    _planks(canvas)
    canvas.colour = canvas.colour.transpose(1, 0, 2).copy()
    canvas.mottle((np.abs(np.abs(canvas.y - 0.52) - 0.28) < 0.014) * np.float32(1), -1.6)
    canvas.mottle(((np.abs(canvas.x - 0.5) > 0.41) | (canvas.y < 0.06)) * np.float32(1), -0.8)
    canvas.stamp(0.74, 0.54, 0, 0.08, 0.5, (0.1, 0.1, 0.1), pointed=0.5)


_CUT_OUT = (_leaves, _crown, _needles, _spire, _frond, _grass, _flowers)
_OWN_BRIGHTNESS = (_flowers, _window, _plaster)
_PAINTERS: tuple[Callable[[Canvas], None], ...] = (
    *_CUT_OUT,
    *(_bark, _birch, ground.rock, _masonry, _planks, _plaster, _tiles, _window, _door),
)
CELLS = tuple(paint.__name__.lstrip("_") for paint in _PAINTERS)
INSET = 3 / CELL  # keeps a cell's neighbours out of its first mipmaps


def in_cell(name: str, uvs: Array) -> Array:
    """Places from 0 to 1 in one cell, as places in the atlas."""
    row, column = divmod(CELLS.index(name), ACROSS)
    return np.asarray((INSET + uvs * (1 - 2 * INSET) + (column, row)) / ACROSS)


def atlas() -> Pixels:
    """Red, green, blue and alpha."""
    cells = []
    for name, paint in zip(CELLS, _PAINTERS, strict=True):
        paint(canvas := Canvas(CELL, name))
        is_there = canvas.is_stamped | (paint not in _CUT_OUT)
        mean = canvas.colour[is_there].mean(axis=0)
        canvas.colour[~is_there] = mean  # filtering mixes it into the edges
        brightness = 1 if paint in _OWN_BRIGHTNESS else mean.mean()
        cells.append(
            np.dstack((shown(canvas.colour * PALE / brightness), as_bytes(1.0 * is_there)))
        )
    return np.vstack([np.hstack(cells[at : at + ACROSS]) for at in range(0, len(cells), ACROSS)])
