"""Rivers on a board."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from terrain.export.cells.board import Board, Cell, Links, Mask
from terrain.features.flows import flows
from terrain.region import Region

Rank = tuple[float, float]  # it grows downstream: the area drained, then the bed's depth
SHORTEST_BRANCH = 2  # cells; a shorter one is only a bend that clipped a corner
LONGEST_INLET = 3  # cells from a river's end to water that the board shows
RIVER_MARGIN = 8  # cells, past which nothing bears on a cell's rivers


def margin_for(region: Region, board: Board) -> int:
    """Maps that join must each look a little way into the other."""
    joins = region.world.has_rivers and (region.recipe.tile or region.recipe.wrap)
    return min(RIVER_MARGIN, min(board.shape) // 4 * 2) if joins else 0


def river_links(region: Region, board: Board, is_water: Mask, least_basin: float) -> Links:
    """Each cell drains by the side through which the most water last leaves it, so rivers never
    fork or loop. Only those that drain `least_basin` cells show."""
    links = np.zeros(board.shape, np.intp)
    if not region.world.has_rivers:
        return links
    best: dict[Cell, tuple[Rank, Cell | None]] = {}
    for cell, rank, onward in _outflows(region, board, least_basin * board.across * board.down):
        if cell not in best or rank >= best[cell][0]:
            best[cell] = rank, onward
    drains = {cell: onward for cell, (_, onward) in best.items() if onward}
    for cell in sorted(best.keys() - drains.keys()):
        if board.holds(cell):
            drains |= dict(pairwise(_way_to_water(board, cell, is_water, best)))

    is_fed = is_water | board.beside(is_water).any(axis=0)
    for _ in range(SHORTEST_BRANCH):
        entered = set(drains.values())
        drains = {
            a: b for a, b in drains.items() if a in entered or not board.holds(a) or is_fed[a]
        }
    entered = {b for a, b in drains.items() if not (board.holds(a) and is_water[a])}
    for one, other in drains.items():
        wet = [is_water[each] for each in (one, other) if board.holds(each)]
        is_stub = board.holds(one) and one not in entered and board.holds(other) and is_water[other]
        if not all(wet) and not is_stub:
            board.link(links, one, other)
    return links


def _outflows(
    region: Region, board: Board, least: float
) -> Iterator[tuple[Cell, Rank, Cell | None]]:
    """Every time that a river leaves a cell for another, or ends in it."""
    for starts, ends, areas, beds, is_last, _ in flows(region, board.bounds(region), least):
        for at, way, cell, onward in board.crossings(starts, ends):
            if board.holds(cell) or board.holds(onward):
                yield cell, (areas[at], -beds[at, 0] * (1 - way) - beds[at, 1] * way), onward
        for last, row, column in zip(
            np.flatnonzero(is_last), *board.locate(ends[is_last]), strict=True
        ):
            yield (int(row), int(column)), (areas[last], -beds[last, 1]), None


def _way_to_water(
    board: Board, end: Cell, is_water: Mask, rivers: dict[Cell, tuple[Rank, Cell | None]]
) -> list[Cell]:
    """A river may end in an inlet or a lake that is too narrow to show. It goes on from there to
    the nearest water, or to a greater river, such as that lake's outlet."""
    ways, seen = [[end]], {end}
    for way in ways:
        last = way[-1]
        if is_water[last] or (last in rivers and rivers[last][0] > rivers[end][0]):
            return way
        if len(way) <= LONGEST_INLET and (last == end or last not in rivers):
            onward = [each for each in board.neighbours(last) if each not in seen]
            seen.update(onward)
            ways += ([*way, each] for each in onward)
    return []
