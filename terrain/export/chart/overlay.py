"""The board of cells, drawn over a chart."""

import numpy as np

from terrain.draw.layers import Layer, Lines, Part
from terrain.draw.typefaces import letter_boxes, straight, width_of
from terrain.export.cells.board import Board
from terrain.export.chart.country import Country
from terrain.export.chart.inks import Inks
from terrain.export.chart.labels import Labels
from terrain.export.chart.sheet import ring_of

NUMBER_SIZE = 1.5  # units
NARROWEST_NUMBERED = 1.6  # cells, in widths of their number


def cell_grid(country: Country, inks: Inks, labels: Labels) -> list[Layer]:
    """A cell's number is left out where a name lies."""
    recipe = country.region.recipe
    if not (recipe.grid or recipe.cells):
        return []
    board = Board.of(country.region)
    centres, outline = country.on_sheet(board.centres()), board.outline() / country.metres_per_unit
    # Each cell draws half of its sides; a ring of cells beyond the edge supplies the rest.
    around = country.on_sheet(board.grown(2).centres()[1:-1, 1:-1])
    halves = around.reshape(-1, 1) + outline[: len(outline) // 2 + 1]
    numbers = []
    type = inks.type(NUMBER_SIZE, "sans")
    size = np.ptp(outline.real), np.ptp(outline.imag)
    if min(size) >= NARROWEST_NUMBERED * width_of(board.number((0, 0)), type):
        rise = outline.imag.min() * (0.5 if board.grid == "hex" else 0.92) + NUMBER_SIZE
        for row, column in np.ndindex(board.shape):
            number = straight(board.number((row, column)), type, centres[row, column] + 1j * rise)
            if labels.is_free(letter_boxes(number)):
                numbers.append(number)
    backings = [each.baseline + np.array((0.5, -0.5)) - 0.38j * NUMBER_SIZE for each in numbers]
    parts: list[Part] = [
        Lines(list(halves), inks.ink, 0.17, opacity=0.55),
        Lines(backings, inks.halo, 1.2 * NUMBER_SIZE, opacity=0.8),
        *numbers,
    ]
    return [Layer("Cells", parts, [ring_of(country.sheet.map)])]
