"""cells.png: the board in its types' colours, numbered, and with regular cells."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from terrain.draw.layers import Inscription, Layer, Lines, Part, Points, Stamp, Stamps, Type
from terrain.draw.pdf import pdf
from terrain.draw.pdf_layers import page_rows
from terrain.draw.polylines import circle, curves_between
from terrain.draw.scene import Bounds, Scene, View
from terrain.draw.theme import Rgb
from terrain.draw.typefaces import letter_boxes, straight, touching, width_of
from terrain.errors import TerrainError
from terrain.export.cells.board import Board, Links
from terrain.export.cells.game import Game
from terrain.formats.print_png import print_png
from terrain.recipe.cell_types import CellType

CELL = 48  # units across, each a pixel unless the board is large
WIDEST = 6000  # pixels
MOST_NUMBERED = 160  # cells along a side; a larger board numbers every tenth row and column
INK, PAPER, RIVER, ROAD = (32, 32, 36), (250, 248, 242), (40, 104, 190), (118, 62, 30)
NAME = Type("sans-bold", 12.5, INK, halo=PAPER)
NAME_PLACES = 22j, -19j  # baselines from a cell's centre: under its town, or over its number
DPI = 96


def cells_png(game: Game, table: tuple[CellType, ...]) -> bytes:
    board = replace(
        game.board,
        across=CELL,
        down=CELL * game.board.down / game.board.across / game.board.stretch,
    )
    centres, outline = board.centres() + CELL * (0.75 + 0.75j), board.outline()
    width, bottom = max(board.columns + 1.5, 9) * CELL, board.rows * board.down + 1.5 * CELL
    tiles = [(Lines([outline], _shaded(each.colour, 0.8), 1, each.colour),) for each in table]
    stamps = [
        Stamp(kind, at, 1)
        for kind, at in zip(game.types.ravel().tolist(), centres.ravel().tolist(), strict=True)
    ]
    parts: list[Part] = [Stamps(tiles, stamps)]
    rivers, roads = (list(_ways(board, centres, links)) for links in (game.rivers, game.roads))
    parts += [Lines(rivers, (190, 222, 240), 7), Lines(rivers, RIVER, 4.5)]
    parts += [Lines(roads, (240, 222, 180), 5.5), Lines(roads, ROAD, 2.6)]
    parts += _numbers(board, centres, [table[kind].colour for kind in game.types.ravel().tolist()])
    towns = {cell: town.properties["name"] for cell, town in reversed(game.towns)}
    parts.append(Lines([circle(centres[cell], 7) for cell in towns], PAPER, 2.2, (178, 40, 36)))
    parts += town_names([(name, centres[cell]) for cell, name in reversed(towns.items())])

    at = complex(0.75 * CELL, bottom)
    for kind in np.unique(game.types).tolist():
        name, cost = table[kind].name, table[kind].cost
        words = _words(f"{name} ({cost:g})" if cost else name, NAME._replace(face="sans"), 0, 0)
        run = 44 + sum(width_of(each.text, each.type) for each in words)
        if at.real + run > width:
            at = complex(0.75 * CELL, at.imag + 28)
        stamps.append(Stamp(kind, at + 10, 0.42))
        parts += [each._replace(baseline=each.baseline + at + 26 + 4.5j) for each in words]
        at += run
    page, scene = Bounds(0, 0, width, at.imag + CELL / 2), Scene()
    scene.layer(page, Layer("Cells", parts))
    scale = min(1, WIDEST / max(page.width, page.height))
    size = round(page.width * scale), round(page.height * scale)
    with page_rows(pdf([scene], View(*size, scale, 0, 0, "light", False, DPI), ""), *size) as rows:
        return print_png(*size, DPI, rows)


def town_names(towns: list[tuple[str, complex]]) -> Iterator[Inscription]:
    """Each at the first of its places that touches no earlier name, or else left out."""
    taken = np.empty((0, 4))
    for name, centre in towns:
        for words in (each for at in NAME_PLACES for each in _words(name, NAME, centre + at, 0.5)):
            if not touching(boxes := letter_boxes(words), taken, NAME.size / 4).any():
                taken = np.vstack((taken, boxes))
                yield words
                break


def _words(text: str, type: Type, at: complex, align: float) -> list[Inscription]:
    """None if the fonts lack a letter: the data matter more than the picture."""
    try:
        return [straight(text, type, at, align)]
    except TerrainError:
        return []


def _ways(board: Board, centres: Points, links: Links) -> Iterator[Points]:
    outline = board.outline()
    middles = (outline + np.roll(outline, -1)) / 2
    for row, column in np.argwhere(links).tolist():
        ends = [middle for side, middle in enumerate(middles) if links[row, column] >> side & 1]
        yield from (centres[row, column] + curve for curve in curves_between(ends))


def _numbers(board: Board, centres: Points, colours: list[Rgb]) -> Iterator[Part]:
    every = 1 if max(board.shape) <= MOST_NUMBERED else 10
    size = 9.5 if every == 1 else 52
    for row in range(0, board.rows, every):
        for column in range(0, board.columns, every):
            under = colours[row * board.columns + column]
            ink = _shaded(under, 0.38) if sum(under) > 390 else PAPER
            yield straight(
                board.number((row, column)), Type("sans", size, ink), centres[row, column] - 9j
            )


def _shaded(colour: Rgb, share: float) -> Rgb:
    red, green, blue = (round(each * share) for each in colour)
    return red, green, blue
