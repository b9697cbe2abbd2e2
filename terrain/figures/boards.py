"""Reads and writes Magic Path boards: rows of whole numbers, one floor after another."""

from collections.abc import Sequence
from itertools import groupby

from terrain.errors import TerrainError
from terrain.formats.tables import Table
from terrain.options.kinds import InputFile
from terrain.recursion.magic_path import Board

MOST_SQUARES = 400
LONGEST_SIDE = 40
MOST_DIGITS = 9


def read_board(file: InputFile, floors: int = 1) -> Board:
    table = Table(file)
    if table.has_more_rows_than(MOST_SQUARES):
        raise TerrainError(
            f"{file.name} has over {MOST_SQUARES} rows; a board has at most {MOST_SQUARES} squares."
        )
    rows = list(table.rows())
    for line, numbers in rows:
        for number in numbers:
            if not number.is_integer() or abs(number) >= 10**MOST_DIGITS:
                raise TerrainError(
                    f"{file.name}, line {line}: {number:.15g} is not a whole number "
                    f"of at most {MOST_DIGITS} digits."
                )
    return board_of([[int(number) for number in row.values] for row in rows], floors, file.name)


def board_of(rows: Sequence[Sequence[int]], floors: int = 1, name: str = "the board") -> Board:
    height, width = len(rows) // floors, len(rows[0])
    if any(len(row) != width for row in rows):
        raise TerrainError(f"every row of {name} needs the same count of numbers.")
    if len(rows) % floors:
        raise TerrainError(
            f"--floors: the {len(rows)} rows of {name} are not {floors} equal floors."
        )
    if len(rows) * width > MOST_SQUARES or max(height, width) > LONGEST_SIDE:
        raise TerrainError(
            f"{name} has {len(rows)} rows of {width}; a board has at most "
            f"{MOST_SQUARES} squares, and {LONGEST_SIDE} along a side."
        )
    return {
        (i % height + 1, column, i // height + 1)[: 3 if floors > 1 else 2]: number
        for i, row in enumerate(rows)
        for column, number in enumerate(row, 1)
    }


def board_csv(board: Board) -> bytes:
    in_order = sorted(board, key=lambda square: (square[2:], square))
    rows = groupby(in_order, lambda square: (square[2:], square[0]))
    return "".join(",".join(str(board[each]) for each in row) + "\n" for _, row in rows).encode()
