"""What each cell of a board holds, summed over its whole area."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.draw.palette import shares_between
from terrain.errors import TerrainError, quoted, suggest
from terrain.export.cells.board import Board
from terrain.layers.climate import biome_indices, biome_table, moisture, temperature
from terrain.layers.surface import slope_degrees
from terrain.layers.survey import part_of
from terrain.recipe import Recipe
from terrain.recipe.biomes import WATER_BIOMES
from terrain.recipe.cell_types import DEFAULT_CELL_TYPES, MEASURES, CellType
from terrain.region import Region, proportioned

Values = NDArray[Any]
SEA, LAKE = 0, 1  # among the biomes
FEWEST_SAMPLES, FEWEST_IN_A_CELL = 512, 3  # along the map, and along a cell


class Survey(NamedTuple):
    """Each is an array over the board. In a cell that is mostly land, the means are the land's."""

    sea: Values
    lake: Values
    shore: Values
    height: Values
    upland: Values
    slope: Values
    temperature: Values
    moisture: Values
    lowest: Values
    highest: Values
    biome: Values  # a row of the biome table

    @property
    def is_water(self) -> NDArray[np.bool_]:
        return np.asarray((self.sea >= 0.5) | (self.lake >= 0.5))


def survey(region: Region, board: Board, is_settled: Values) -> Survey:
    """A harbour's cell counts as land, however little of it is."""
    cell, samples = _samples(region, board)
    count, kinds = board.rows * board.columns, len(biome_table(region.recipe))
    biomes = samples[:, 0].astype(np.intp)
    tally = np.bincount(cell * kinds + biomes, minlength=count * kinds).reshape(count, kinds)
    sea, lake = (tally[:, kind] / np.maximum(tally.sum(axis=1), 1) for kind in (SEA, LAKE))
    sea, lake = (np.where(is_settled.ravel(), np.minimum(each, 0.49), each) for each in (sea, lake))
    commonest = tally[:, len(WATER_BIOMES) :].argmax(axis=1) + len(WATER_BIOMES)
    biome = np.select((sea >= 0.5, lake >= 0.5), (SEA, LAKE), commonest)
    counts = (biomes == SEA) == (sea >= 0.5)[cell]  # the sea floor would drag a shore's height down
    total = np.maximum(np.bincount(cell, counts, count), 1)
    height, slope, warmth, wet = (
        np.bincount(cell, each * counts, count) / total for each in samples.T[1:]
    )
    lowest, highest = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(lowest, cell, samples[:, 1].astype(float))
    np.maximum.at(highest, cell, samples[:, 1].astype(float))
    is_sea = (sea >= 0.5).reshape(board.shape)
    shore = (board.beside(is_sea) != is_sea).sum(axis=0)
    surface = region.world.surface
    upland = shares_between(surface.lowest, surface.highest, height).clip(0, 1)
    fields = (sea, lake, shore, height, upland, slope, warmth, wet, lowest, highest, biome)
    return Survey(*(each.reshape(board.shape) for each in fields))


def _samples(region: Region, board: Board) -> tuple[Values, Values]:
    """Each sample's cell, and its biome, height, slope, temperature and moisture."""
    own = board.columns - 2 * board.margin, board.rows - 2 * board.margin
    height, width = ((side - 1) * region.spacing for side in region.shape)
    along = max(FEWEST_SAMPLES, FEWEST_IN_A_CELL * max(own))
    size = proportioned(region.recipe.size, along)
    columns, rows = (
        max(side - 1, FEWEST_IN_A_CELL * cells) for side, cells in zip(size, own, strict=True)
    )
    fine = region.resized((columns + 1, rows + 1))
    down, across = (
        np.arange(-(more := math.ceil(board.margin * steps / cells)), steps + more + 1)
        for steps, cells in ((rows, own[1]), (columns, own[0]))
    )
    spans = (
        range(axis.first + at[0], axis.first + at[-1] + 1)
        for axis, at in zip(fine.grid, (down, across), strict=True)
    )
    samples = part_of(fine, *spans).gather(_measured, "Surveying cells")
    row, column = board.locate(across * (width / columns) + 1j * (down * (height / rows))[:, None])
    on_board = board.within(row, column)
    return (row * board.columns + column)[on_board], samples[on_board]


def _measured(region: Region) -> Values:
    layers = (biome_indices, Region.heights, slope_degrees, temperature, moisture)
    return np.stack([layer(region) for layer in layers], axis=-1, dtype=np.float32)


def type_table(recipe: Recipe) -> tuple[CellType, ...]:
    return recipe.cell_types or DEFAULT_CELL_TYPES


def types_of(found: Survey, recipe: Recipe) -> NDArray[np.intp]:
    """Each cell's row of `type_table`."""
    table, names = type_table(recipe), np.array([each.name for each in biome_table(recipe)])
    types = np.full(found.sea.shape, len(table) - 1)
    for number, kind in reversed(list(enumerate(table))):
        holds = np.isin(names, kind.biomes)[found.biome] if kind.biomes else np.ones((), bool)
        for measure in MEASURES:
            (low, high), values = getattr(kind, measure), getattr(found, measure)
            holds = holds & (values >= low) & (values <= high)
        types[holds] = number
    return types


def check_types(recipe: Recipe) -> None:
    names = [each.name for each in biome_table(recipe)]
    for kind in recipe.cell_types or ():
        for name in kind.biomes:
            if name not in names:
                raise TerrainError(
                    f"the cell type {quoted(kind.name)} wants the biome {quoted(name)}, which does "
                    f"not exist. {suggest(name, names)}"
                )
