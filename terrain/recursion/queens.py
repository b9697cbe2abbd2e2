"""N queens, four ways. A placing lists each row's column, from 0; all find them in one order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

Placing = tuple[int, ...]


@dataclass
class Work:
    """What a method did. `watch` sees the queens after each change."""

    watch: Callable[[str, Placing], None] | None = None
    tests: int = 0  # squares, flags or pairs of queens looked at
    placed: int = 0

    def note(self, event: str, queens: Sequence[int]) -> None:
        if self.watch:
            self.watch(event, tuple(queens))


def naive(n: int, work: Work, queens: Placing = ()) -> Iterator[Placing]:
    """Generate every way to give each row a column of its own, and test it only when it is full."""
    if len(queens) == n:
        work.note("try", queens)
        if clash(queens, work) is None:
            yield queens
    for column in range(n):
        if column not in queens:
            work.placed += 1
            yield from naive(n, work, (*queens, column))


def clash(queens: Placing, work: Work) -> tuple[int, int] | None:
    """The rows of the first two queens on one diagonal."""
    for upper, lower in combinations(range(len(queens)), 2):
        work.tests += 1
        if abs(queens[upper] - queens[lower]) == lower - upper:
            return upper, lower
    return None


def on_board(n: int, work: Work) -> Iterator[Placing]:
    """Keep the whole board, and scan the three lines above a square to see if it is safe."""
    board = [[False] * n for _ in range(n)]

    def safe(row: int, column: int) -> bool:
        for above in range(1, row + 1):
            for other in (column - above, column, column + above):
                if 0 <= other < n:
                    work.tests += 1
                    if board[row - above][other]:
                        return False
        return True

    def queens(rows: int) -> Placing:
        return tuple(line.index(True) for line in board[:rows])

    def place(row: int) -> Iterator[Placing]:
        if row == n:
            yield queens(n)
            return
        for column in range(n):
            if safe(row, column):
                board[row][column] = True
                work.placed += 1
                work.note("place", queens(row + 1))
                yield from place(row + 1)
                board[row][column] = False
                work.note("lift", queens(row))

    return place(0)


class Flags:
    """Which columns and diagonals are taken: a square is then tested in one look."""

    def __init__(self, n: int, work: Work) -> None:
        self.work = work
        self.queens: list[int] = []
        self.column, self.rising, self.falling = [False] * n, [False] * 2 * n, [False] * 2 * n

    def safe(self, column: int) -> bool:
        row = len(self.queens)
        self.work.tests += 1
        return not (self.column[column] or self.rising[row + column] or self.falling[row - column])

    def place(self, column: int) -> None:
        self._set(column, True)
        self.queens.append(column)
        self.work.placed += 1
        self.work.note("place", self.queens)

    def lift(self) -> int:
        column = self.queens.pop()
        self._set(column, False)
        self.work.note("lift", self.queens)
        return column

    def _set(self, column: int, taken: bool) -> None:
        row = len(self.queens)
        self.column[column] = self.rising[row + column] = self.falling[row - column] = taken


def with_flags(n: int, work: Work) -> Iterator[Placing]:
    flags = Flags(n, work)

    def place() -> Iterator[Placing]:
        if len(flags.queens) == n:
            yield tuple(flags.queens)
            return
        for column in range(n):
            if flags.safe(column):
                flags.place(column)
                yield from place()
                flags.lift()

    return place()


def with_stack(n: int, work: Work) -> Iterator[Placing]:
    """No recursion: the queens are the stack, and popping one says where its row goes on from."""
    flags, column = Flags(n, work), 0
    while column < n or flags.queens:
        if column == n:
            column = flags.lift() + 1
        elif not flags.safe(column):
            column += 1
        else:
            flags.place(column)
            column = 0
            if len(flags.queens) == n:
                yield tuple(flags.queens)
                column = n


METHODS: dict[str, Callable[[int, Work], Iterator[Placing]]] = {
    "naive": naive,
    "board": on_board,
    "flags": with_flags,
    "stack": with_stack,
}


def attacked(queens: Placing, row: int, column: int) -> bool:
    return any(abs(other - column) in (0, abs(row - at)) for at, other in enumerate(queens))


def first_dead_end(n: int) -> Placing | None:
    """Take the first safe square of each row until a row has none."""
    queens: Placing = ()
    for row in range(n):
        safe = [column for column in range(n) if not attacked(queens, row, column)]
        if not safe:
            return queens
        queens += (safe[0],)
    return None


def is_unique(queens: Placing) -> bool:
    """Whether it comes first among its turns and mirror images, and so stands for them all."""
    n, image = len(queens), queens
    for _ in range(4):
        image = tuple(n - 1 - image.index(row) for row in range(n))
        if min(image, image[::-1]) < queens:
            return False
    return True
