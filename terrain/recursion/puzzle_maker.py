"""Makes Magic Path puzzles that have a wanted number of solutions."""

from collections import Counter
from itertools import product

from terrain.recursion.chance import Chance
from terrain.recursion.magic_path import Board, Puzzle, Search, Square, Verdict

# Smaller numbers make more paths share a total, which a puzzle with many solutions needs.
_HIGHEST_NUMBERS = (99, 99, 50, 50, 30, 30, 20, 20, 12, 12, 9, 9, 9, 6, 6, 6, 4, 4, 3, 3, 2, 2, 1)
_STEPS_TO_SOLVE = 60_000


def new_puzzle(
    shape: Square, start: Square, end: Square, solutions: int, seed: int | str
) -> Puzzle | None:
    """Fill a board at random, and pick a total that just that many of its paths reach."""
    chance = Chance(seed)
    squares = list(product(*(range(1, side + 1) for side in shape)))
    for highest in _HIGHEST_NUMBERS:
        board = {square: 1 + chance.below(highest) for square in squares}
        paths = _paths_by_total(board, start, end)
        totals = sorted(total for total, count in paths.items() if count == solutions)
        if totals:  # the higher totals have the longer, more winding paths
            higher = totals[len(totals) // 2 :]
            return Puzzle(board, start, end, higher[chance.below(len(higher))])
    return None


def _paths_by_total(board: Board, start: Square, end: Square) -> Counter[int]:
    """Exact counts of the paths with each total, up to as high a total as is quick to search."""
    everything = sum(board.values())
    known: Counter[int] = Counter()
    paths: Counter[int] = Counter()

    def tally(search: Search, verdict: Verdict, total: int) -> None:
        if verdict in ("solved", "wrong total") and total <= search.puzzle.target:
            paths[total] += 1

    rise = everything // len(board)
    for ceiling in range(rise, everything + rise, rise):
        paths.clear()
        search = Search(Puzzle(board, start, end, ceiling), None, "full", _STEPS_TO_SOLVE, tally)
        if not search.run().complete:
            break
        known = paths.copy()
        if search.steps > _STEPS_TO_SOLVE // 4 and known:
            break
    return known
