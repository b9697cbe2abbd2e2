"""Reads a rectangle of numbers from a CSV file, as spreadsheets in any country save one."""

import csv
import math
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import InputFile

_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)|#.*[!?]|#n/a", re.IGNORECASE)
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[,.][0-9]{3}")
_LETTER = re.compile(r"[^\W\d_eE]")
_MAYBE_NUMBERS = re.compile(r"[0-9#]|nan|inf", re.IGNORECASE)
TELLING_LINES = 1000  # of numbers, which are enough to show what parts the cells


class Row(NamedTuple):
    line: int  # from 1
    values: list[float]


class Table:
    """Blank rows, and rows of words above the numbers, are skipped."""

    def __init__(self, file: InputFile) -> None:
        self._name, self._lines = file.name, file.text().splitlines()
        self._separator = _separator(self._lines)
        maybe = (i for i, line in enumerate(self._lines) if _MAYBE_NUMBERS.search(line))
        start = next((i for i in maybe if not _is_title(self._cells(i))), None)
        if start is None:
            raise TerrainError(f"{file.name} holds no rows of numbers.")
        self._start = start
        above = (cells for i in reversed(range(start)) if (cells := self._cells(i)))
        self.header: list[str] = next(above, [])  # the last row of words

    @property
    def first_row(self) -> list[str]:
        return self._cells(self._start)

    def take_header(self) -> None:
        """The first row is a header after all, though it holds numbers."""
        self.header = self.first_row
        below = (i for i in range(self._start + 1, len(self._lines)) if self._cells(i))
        self._start = next(below, self._start)

    def has_more_rows_than(self, most: int) -> bool:
        filled = (line for line in islice(self._lines, self._start, None) if line.strip(' \t,;"'))
        return next(islice(filled, most, None), None) is not None

    def numbers(self, columns: Sequence[int] | None = None) -> NDArray[np.float64]:
        """All the columns, or only these, in which case the others may hold anything."""
        if self._separator != ";":  # there, a point may mark thousands
            with suppress(ValueError):  # `rows` is slower, but reads more forms and names faults
                values = np.loadtxt(
                    self._lines[self._start :],
                    delimiter=self._separator.strip(" ") or None,
                    comments=None,
                    usecols=columns,
                    ndmin=2,
                )
                if np.isfinite(values).all():
                    return values
        flat, width = array("d"), 1
        for _, row in self.rows(columns):
            flat.extend(row)
            width = len(row)
        return np.frombuffer(flat).reshape(-1, width)

    def rows(self, columns: Sequence[int] | None = None) -> Iterator[Row]:
        """All of one length."""
        width, marks = len(columns or self.first_row), _Marks()
        for index in range(self._start, len(self._lines)):
            if not (cells := self._cells(index)):
                continue
            if columns:
                cells = [cells[column] if column < len(cells) else "" for column in columns]
            row = Row(index + 1, [self._number(cell, index + 1) for cell in cells])
            if len(cells) != width:
                raise TerrainError(
                    f"{self._name}, line {row.line}: {len(cells)} numbers, but line "
                    f"{self._start + 1} has {width}; every row needs the same count."
                )
            marks.see(row.line, cells)
            yield row
        if doubt := marks.doubt(self._separator):
            raise TerrainError(
                f"{self._name}, line {doubt[0]}: the mark in {doubt[1]} could be for thousands or "
                "decimals; save it with commas between cells, decimal points and no thousands "
                "marks."
            )

    def _cells(self, index: int) -> list[str]:
        line = [self._lines[index].strip(" ")]
        try:
            row = next(csv.reader(line, delimiter=self._separator, skipinitialspace=True))
        except csv.Error as error:
            raise TerrainError(f"{self._name}, line {index + 1}: {error}.") from None
        row = [cell.strip().replace("\u2212", "-") for cell in row]
        while row and not row[-1]:
            row.pop()
        return row

    def _number(self, cell: str, line: int) -> float:
        text = cell.replace(",", ".")
        if _NUMBER.fullmatch(text) and math.isfinite(number := float(text)):
            return number
        fault = f"{quoted(cell)} is not a finite number" if cell else "a cell is empty"
        raise TerrainError(f"{self._name}, line {line}: {fault}.")


class _Marks:
    """1,300 and 1.300 are each 1300 in some countries and 1.3 in others."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[int, str]] = {}  # a line and a cell, by the mark
        self._undecided = {",", "."}  # no cell has yet shown these to be decimal marks

    def see(self, line: int, cells: list[str]) -> None:
        for mark in tuple(self._undecided):
            if marked := [cell for cell in cells if mark in cell]:
                self._first.setdefault(mark, (line, marked[0]))
                if not all(map(_MAYBE_THOUSANDS.fullmatch, marked)):
                    self._undecided.remove(mark)

    def doubt(self, separator: str) -> tuple[int, str] | None:
        # Where semicolons part the cells, the comma is the usual decimal mark.
        marks = ",." if "," in self._first or separator == ";" else ","
        return next((self._first[m] for m in marks if m in self._undecided & {*self._first}), None)


def _separator(lines: list[str]) -> str:
    wordless = (line.strip() for line in lines if not _LETTER.search(line))
    telling = "".join(islice(filter(None, wordless), TELLING_LINES))
    telling = telling or "".join(lines[-TELLING_LINES:])  # every row may have a label
    return next((mark for mark in ";\t," if mark in telling), " ")


def _is_title(row: list[str]) -> bool:
    return not any(
        _NUMBER.fullmatch(cell.replace(",", ".")) or _NOT_FINITE.fullmatch(cell) for cell in row
    )
