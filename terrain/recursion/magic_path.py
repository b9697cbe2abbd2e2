"""Magic Path, after Mark Coleman's article in Creative Computing, January 1983.

Go from START to END by orthogonal steps, never on a square twice, so that the squares crossed,
both ends included, add up to the target.

square: (row, column) or (row, column, floor), counted from 1
board: the number on each square
step: entering a square
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import add
from typing import Literal

from terrain.progress import report

Square = tuple[int, ...]
Board = Mapping[Square, int]
Route = tuple[Square, ...]
Verdict = Literal["open", "solved", "wrong total", "too much", "cut off", "retreated"]

MOVES = {
    "up": (-1, 0, 0),
    "right": (0, 1, 0),
    "left": (0, -1, 0),
    "down": (1, 0, 0),
    "above": (0, 0, -1),
    "below": (0, 0, 1),
}
OPPOSITE = {
    "up": "down",
    "right": "left",
    "left": "right",
    "down": "up",
    "above": "below",
    "below": "above",
}
MOST_SOLUTIONS = 20_000


@dataclass(frozen=True)
class Puzzle:
    board: Board
    start: Square
    end: Square
    target: int

    @property
    def directions(self) -> tuple[str, ...]:
        return tuple(MOVES)[: 2 * len(self.start)]


def moved(square: Square, direction: str) -> Square:
    return tuple(map(add, square, MOVES[direction]))


class _Spent(Exception):
    """The search may go no further."""


class Search:
    """Backtracking, with the path as a doubly linked list laid over the board."""

    def __init__(
        self,
        puzzle: Puzzle,
        order: Sequence[str] | None = None,
        prune: str = "full",
        budget: int = 1_000_000,
        watch: Callable[["Search", Verdict, int], None] | None = None,
    ) -> None:
        """`watch` is given the search, what just happened, and the path's total."""
        self.puzzle, self.prune, self.budget, self.watch = puzzle, prune, budget, watch
        self.back: dict[Square, str | None] = {}  # for each square of the path, its direction back
        self.on: dict[Square, str] = {}  # and its direction on
        self.solutions: list[Route] = []
        self.steps = 0
        self.complete = False
        self._exits = {
            square: {
                direction: moved(square, direction)
                for direction in order or puzzle.directions
                if moved(square, direction) in puzzle.board
            }
            for square in puzzle.board
        }
        self._free = _FreeSquares(puzzle.board)

    def run(self) -> "Search":
        negatives = sum(min(0, number) for number in self.puzzle.board.values())
        with suppress(_Spent):
            self._enter(self.puzzle.start, None, 0, negatives)
            self.complete = True
        return self

    def _enter(self, square: Square, back: str | None, total: int, negatives: int) -> None:
        """`negatives` is the sum of the free squares below zero: the most the total can fall."""
        if self.steps == self.budget or len(self.solutions) == MOST_SOLUTIONS:
            raise _Spent
        self.steps += 1
        if self.steps % 65536 == 0:
            report("Searching", self.steps / self.budget)
        self.back[square] = back
        self._free.toggle(square)
        number = self.puzzle.board[square]
        total, negatives = total + number, negatives - min(0, number)

        verdict = self._judge(square, total, negatives)
        if verdict == "solved":
            self.solutions.append(self.route())
        if self.watch:
            self.watch(self, verdict, total)
        if verdict == "open":
            for direction, neighbour in self._exits[square].items():
                if neighbour not in self.back:
                    self.on[square] = direction
                    self._enter(neighbour, OPPOSITE[direction], total, negatives)
                    del self.on[square]
                    if self.watch:
                        self.watch(self, "retreated", total)

        self._free.toggle(square)
        del self.back[square]

    def _judge(self, square: Square, total: int, negatives: int) -> Verdict:
        if square == self.puzzle.end:
            return "solved" if total == self.puzzle.target else "wrong total"
        if self.prune != "none" and total + negatives > self.puzzle.target:
            return "too much"
        if self.prune == "full" and not self._free.join(square, self.puzzle.end):
            return "cut off"
        return "open"

    def route(self) -> Route:
        """The path as it stands, read by following its links on from START."""
        squares = [self.puzzle.start]
        while direction := self.on.get(squares[-1]):
            squares.append(self._exits[squares[-1]][direction])
        return tuple(squares)


class _FreeSquares:
    """The squares off the path as the bits of one integer, so that a flood fill is a few shifts."""

    def __init__(self, board: Board) -> None:
        rows, columns = max(board)[:2]
        # A spare bit after each row, and a spare row after each floor, keep the flood in bounds.
        strides = (columns + 1, 1, (rows + 1) * (columns + 1))
        self.row, _, self.floor = strides
        self.bit = {square: 1 << sum(map(int.__mul__, square, strides)) for square in board}
        self.free = sum(self.bit.values())

    def toggle(self, square: Square) -> None:
        self.free ^= self.bit[square]

    def join(self, square: Square, other: Square) -> bool:
        """Whether free squares lead from one square to the other."""
        goal, row, floor = self.bit[other], self.row, self.floor
        edge, dry = self.bit[square], self.free
        while edge and not edge & goal:
            edge = edge << 1 | edge >> 1 | edge << row | edge >> row | edge << floor | edge >> floor
            edge &= dry
            dry ^= edge
        return bool(edge)
