"""Reads a rectangle of numbers from a CSV file, as spreadsheets in any country save one."""

import csv
import math
import re
from typing import NamedTuple

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import InputFile

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)|#.*[!?]|#n/a", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")
Cells = list[tuple[int, list[str]]]  # each row with its line


class Row(NamedTuple):
    line: int  # from 1
    values: list[float]


def read_table(file: InputFile) -> list[Row]:
    """The rows, all of one length. Blank rows, and rows of words above the numbers, are skipped."""
    lines = file.text().splitlines()
    wordless = "".join(line.strip() for line in lines if not re.search(r"[^\W\d_eE]", line))
    separator = next((mark for mark in ";\t," if mark in wordless), " ")
    cells = _cells(file, lines, separator)
    while cells and _is_title(cells[0][1]):
        del cells[0]
    if not cells:
        raise TerrainError(f"{file.name} holds no rows of numbers.")
    _check_marks(file, cells, separator)
    rows = [Row(line, [_number(cell, file, line) for cell in row]) for line, row in cells]
    for row in rows:
        if len(row.values) != len(rows[0].values):
            raise TerrainError(
                f"{file.name}, line {row.line}: {len(row.values)} numbers, but line "
                f"{rows[0].line} has {len(rows[0].values)}; every row needs the same count."
            )
    return rows


def _cells(file: InputFile, lines: list[str], separator: str) -> Cells:
    rows = []
    for number, line in enumerate(lines, 1):
        try:
            row = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise TerrainError(f"{file.name}, line {number}: {error}.") from None
        row = [cell.strip().replace("\u2212", "-") for cell in row]
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append((number, row))
    return rows


def _check_marks(file: InputFile, cells: Cells, separator: str) -> None:
    """1,300 and 1.300 are each 1300 in some countries and 1.3 in others."""
    commas, points = (
        [(line, cell) for line, row in cells for cell in row if mark in cell] for mark in ",."
    )
    # Where semicolons part the cells, the comma is the usual decimal mark.
    for marked in commas, points * (bool(commas) or separator == ";"):
        if marked and all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in marked):
            line, cell = marked[0]
            raise TerrainError(
                f"{file.name}, line {line}: the mark in {cell} could be for thousands or decimals; "
                "save it with commas between cells, decimal points and no thousands marks."
            )


def _is_title(row: list[str]) -> bool:
    return not any(
        _NUMBER.fullmatch(cell.replace(",", ".")) or _NOT_FINITE.fullmatch(cell) for cell in row
    )


def _number(cell: str, file: InputFile, line: int) -> float:
    text = cell.replace(",", ".")
    if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    fault = f"{quoted(cell)} is not a finite number" if cell else "a cell is empty"
    raise TerrainError(f"{file.name}, line {line}: {fault}.")
