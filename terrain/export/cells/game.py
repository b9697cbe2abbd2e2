"""A board with all that is on it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.export.cells.board import USUAL_CELLS, Board, Cell, Links
from terrain.export.cells.rivers import margin_for, river_links
from terrain.export.cells.roads import settle, towns_on
from terrain.export.cells.survey import Survey, survey, type_table, types_of
from terrain.features.feature import Feature
from terrain.region import Region

LEAST_BASIN = 3  # cells that a river must drain to show, on a board of the usual size
BRIDGE_COST, CLIMB_COST = 2.6, 6  # of a road by a river, and where none can walk


class Game(NamedTuple):
    board: Board
    survey: Survey
    types: NDArray[np.intp]
    rivers: Links
    roads: Links
    towns: list[tuple[Cell, Feature]]  # largest first


def set_out(region: Region, board: Board) -> Game:
    wider, towns = board.grown(margin_for(region, board)), towns_on(region, board)
    is_settled = np.zeros(wider.shape, bool)
    for cell, _ in towns:
        wider.cropped(is_settled)[cell] = True
    found = survey(region, wider, is_settled)
    least = LEAST_BASIN * max(1, max(board.shape) / USUAL_CELLS)
    rivers = wider.cropped(river_links(region, wider, found.is_water, least))
    found = Survey(*map(wider.cropped, found))
    types = types_of(found, region.recipe)
    is_open = np.array([each.cost > 0 for each in type_table(region.recipe)])[types]
    kinds = (found.is_water, wider.cropped(is_settled), ~is_open, rivers > 0)
    roads, towns = settle(region, board, np.select(kinds, (0, 1, CLIMB_COST, BRIDGE_COST), 1.0))
    return Game(board, found, types, rivers, roads, towns)
