"""Changes as few corners as it can, so that a map needs no tile that its tileset lacks.

Finding the very fewest is NP-hard. But given the rest of the map, the best for a band of rows is a
shortest path, so bands are solved exactly in turn, across and down, as a missing tile grows dearer.
"""

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.export.tiled.terrains import tile_corners
from terrain.progress import report

Terrains = NDArray[np.uint8]
FORBIDDEN = 1e6
PENALTIES = (0.3, 0.45, 0.7, 1.1, 1.7, 3.0, 6.0)  # for a missing tile, in changed corners
MOST_STEPS = 3e7  # from one column's state to the next, in a sweep of the map
MOST_TERRAINS = 24
MOST_POLISHES = 6


def mended(wanted: Terrains, tiles: list[tuple[int, ...]]) -> Terrains:
    """`tiles` are the corners that exist. Each wanted terrain must have a plain one."""
    used = np.unique(wanted).tolist()
    # A terrain that the map lacks may still be the only way between two that it has.
    others = {each for corners in tiles if set(corners) & set(used) for each in corners}
    kinds = [*used, *sorted(others - set(used))][:MOST_TERRAINS]
    number = {kind: at for at, kind in enumerate(kinds)}
    is_missing = np.ones((len(kinds),) * 4, np.bool_)
    for corners in tiles:
        if number.keys() >= set(corners):
            is_missing[tuple(number[each] for each in corners)] = False
    goal = np.searchsorted(used, wanted).astype(np.uint8)
    laid = goal.copy()
    if not _faults(laid, is_missing).any():
        return wanted

    depth = max(
        1, *(n for n in (1, 2, 3) if n == 1 or wanted.size * len(kinds) ** (2 * n) <= MOST_STEPS)
    )
    for done, penalty in enumerate(PENALTIES):
        report("Fitting the tileset", done / len(PENALTIES))
        _sweep(laid, goal, is_missing, penalty, depth)
    _flood(laid, is_missing, len(used))
    for _ in range(MOST_POLISHES):
        before = (laid != goal).sum()
        _sweep(laid, goal, is_missing, FORBIDDEN, depth)
        if (laid != goal).sum() == before:
            break
    return np.array(kinds, np.uint8)[laid]


def _faults(laid: Terrains, is_missing: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(is_missing[tuple(np.moveaxis(tile_corners(laid), -1, 0))])


def _flood(laid: Terrains, is_missing: NDArray[np.bool_], wanted_kinds: int) -> None:
    """Give each tile that is still missing to the terrain that meets the most others. That only
    spreads, and has a plain tile, so this always ends with none missing."""
    base = max(
        range(wanted_kinds), key=lambda kind: ((~is_missing[kind]).sum(), (laid == kind).sum())
    )
    while (faults := _faults(laid, is_missing)).any():
        for corner in (laid[:-1, :-1], laid[:-1, 1:], laid[1:, :-1], laid[1:, 1:]):
            corner[faults] = base


def _sweep(
    laid: Terrains, goal: Terrains, is_missing: NDArray[np.bool_], penalty: float, depth: int
) -> None:
    """Across, then down."""
    for _ in range(2):
        own, costs = np.ascontiguousarray(laid), np.ascontiguousarray(is_missing * penalty)
        _solve_bands(own, np.ascontiguousarray(goal), costs, min(depth, len(own)))
        laid[:] = own
        laid, goal, is_missing = laid.T, goal.T, is_missing.transpose(0, 2, 1, 3)


@kernel
def _solve_bands(laid: Terrains, goal: Terrains, costs: NDArray[np.float64], depth: int) -> None:
    """Viterbi's algorithm on each band. A state is the terrains of one of its columns."""
    (rows, columns), kinds = laid.shape, len(costs)
    states = kinds**depth
    digits = np.empty((states, depth), np.uint8)
    within = np.zeros((states, states))
    for state in range(states):
        for row in range(depth):
            digits[state, row] = state // kinds**row % kinds
    for west in range(states):
        for east in range(states):
            for row in range(depth - 1):
                a, b = digits[west], digits[east]
                within[west, east] += costs[a[row], b[row], a[row + 1], b[row + 1]]
    came_from = np.zeros((columns, states), np.int32)
    best, onward = np.zeros(states), np.zeros(states)
    for top in range(rows - depth + 1):
        below = top + depth
        for column in range(columns):
            cheapest = best.argmin()
            for east in range(states):
                onward[east] = np.inf if column else 0.0
            for turn in range(states if column else 0):
                west = (turn + cheapest) % states  # the best first, which rules most others out
                first, last = digits[west, 0], digits[west, depth - 1]
                for east in range(states):
                    cost = best[west] + within[west, east]
                    if cost >= onward[east]:
                        continue
                    if top:
                        cost += costs[
                            laid[top - 1, column - 1], laid[top - 1, column], first, digits[east, 0]
                        ]
                    if below < rows:
                        cost += costs[
                            last,
                            digits[east, depth - 1],
                            laid[below, column - 1],
                            laid[below, column],
                        ]
                    if cost < onward[east]:
                        onward[east], came_from[column, east] = cost, west
            for east in range(states):
                best[east] = onward[east]
                for row in range(depth):
                    best[east] += digits[east, row] != goal[top + row, column]
        state = int(best.argmin())
        for column in range(columns - 1, -1, -1):
            for row in range(depth):
                laid[top + row, column] = digits[state, row]
            state = came_from[column, state]
