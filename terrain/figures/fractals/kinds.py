"""The kinds of value that only fractals take."""

import math
import re
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from terrain.errors import TerrainError, quoted
from terrain.options.kinds import Choice, Kind, Line, Many, NameOrFile, Number
from terrain.options.palette_option import PALETTE, PALETTE_NAMES

PALETTE_FOLDER = Path(__file__).parent / "palettes"
OWN_PALETTES = tuple(sorted(path.stem for path in PALETTE_FOLDER.glob("*.toml")))
ANY_PALETTE = NameOrFile(Choice(*OWN_PALETTES, *PALETTE_NAMES), PALETTE.file)
MOST_RULES, LONGEST_WORD, MOST_MAPS = 64, 500, 32
STRONGEST_MAP = 0.999  # the most of a length that a map may keep
_WEIGHT = Number(1e-6, 1e6)


class Rule(NamedTuple):
    symbol: str
    word: str
    weight: float


class Word(Kind[str]):
    """Symbols for the turtle. Spaces are skipped."""

    def __init__(self, *, may_be_empty: bool = False) -> None:
        self.may_be_empty = may_be_empty

    def parse(self, value: object) -> str:
        # Pages on the web print these words with a true minus sign.
        word = Line(LONGEST_WORD).parse(value).replace(" ", "").replace("\u2212", "-")
        if not word and not self.may_be_empty:
            raise TerrainError("give at least one symbol.")
        if stray := re.search(r"[^A-Za-z0-9+\-|\[\]]", word):
            raise TerrainError(
                f"{quoted(stray[0])} is not a symbol; use letters, digits and + - | [ ]."
            )
        nesting = list(accumulate(((each == "[") - (each == "]") for each in word), initial=0))
        if min(nesting) < 0 or nesting[-1]:
            raise TerrainError(f"the brackets of {quoted(word)} do not match.")
        return word


class Rules(Kind[tuple[Rule, ...]]):
    metavar = "X=WORD"
    allowed = f'1 to {MOST_RULES} rules such as "F=F+F", or "F(2)=F+F" with a weight'

    def parse(self, value: object) -> tuple[Rule, ...]:
        texts = re.split("[;,]", value.strip(";, ")) if isinstance(value, str) else value
        if not isinstance(texts, list | tuple) or not 1 <= len(texts) <= MOST_RULES:
            raise self.refuse(value)
        return tuple(map(self._rule, texts))

    def _rule(self, text: object) -> Rule:
        # Books write an arrow for the equals sign.
        match = re.fullmatch(r"\s*([A-Za-z0-9])\s*(?:\(([^)]*)\))?\s*(?:=|->|→)(.*)", str(text))
        if not match:
            raise self.refuse(text)
        weight = _WEIGHT.parse("1" if match[2] is None else match[2])
        return Rule(match[1], Word(may_be_empty=True).parse(match[3]), weight)

    def dump(self, value: tuple[Rule, ...]) -> list[str]:
        return [f"{a}={b}" if weight == 1 else f"{a}({weight})={b}" for a, b, weight in value]


class Numbers(Many[float]):
    """One number, or a pair."""

    def __init__(self, low: float, high: float) -> None:
        super().__init__(Number(low, high), 1, 2, "X[,Y]")

    def parse(self, value: object) -> tuple[float, ...]:
        return super().parse([value] if isinstance(value, int | float) else value)


class Complex(Kind[complex]):
    metavar = "X,Y"
    allowed = "a point such as -0.8,0.156 or -0.8+0.156i, within 100 of zero"

    def parse(self, value: object) -> complex:
        try:
            if isinstance(value, list | tuple) or "," in str(value):
                point = complex(*Many(Number(-100, 100), 2, 2).parse(value))
            else:
                point = complex(str(value).replace(" ", "").replace("i", "j"))
        except ValueError:
            raise self.refuse(value) from None
        if not math.hypot(point.real, point.imag) <= 100:
            raise self.refuse(value)
        return point

    def dump(self, value: complex) -> list[float]:
        return [value.real, value.imag]


class Zoom(Kind[float]):
    """Its upper limit depends on the picture, and is checked with that."""

    metavar = "X"
    allowed = "a number from 0.01 up"

    def parse(self, value: object) -> float:
        try:
            return Number(0.01, math.inf).parse(value)
        except TerrainError:
            raise self.refuse(value) from None


class Maps(Kind[tuple[tuple[float, ...], ...]]):
    """Rows of a, b, c, d, e, f and perhaps a weight: (x, y) goes to (ax + by + e, cx + dy + f)."""

    allowed = f"2 to {MOST_MAPS} rows of [a, b, c, d, e, f], all with a weight after that or none"

    def parse(self, value: object) -> tuple[tuple[float, ...], ...]:
        is_table = isinstance(value, list | tuple) and all(
            isinstance(row, list | tuple) for row in value
        )
        rows: Any = value
        if not is_table or not 2 <= len(rows) <= MOST_MAPS or set(map(len, rows)) not in ({6}, {7}):
            raise self.refuse(value)
        maps = tuple(tuple(map(Number(-1e6, 1e6).parse, row)) for row in rows)
        for number, (a, b, c, d, _, _, *weight) in enumerate(maps, 1):
            stretch = (math.hypot(a + d, c - b) + math.hypot(a - d, c + b)) / 2
            if stretch > STRONGEST_MAP:
                raise TerrainError(
                    f"map {number} multiplies some lengths by {stretch:.4g}; each must shrink all."
                )
            if weight and weight[0] <= 0:
                raise TerrainError(f"the weight of map {number} must be above zero.")
        return maps

    def dump(self, value: tuple[tuple[float, ...], ...]) -> list[list[float]]:
        return [list(row) for row in value]
