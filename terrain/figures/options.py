"""The options that every figure has, and the kinds of value that only figures take."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from terrain.draw.theme import THEMES
from terrain.errors import TerrainError, quoted
from terrain.options.declare import option, spelling
from terrain.options.kinds import (
    Choice,
    File,
    InputFile,
    Kind,
    Line,
    Many,
    Size,
    Switch,
    Whole,
)
from terrain.options.paper import Paper, PaperSize

FORMATS = (".png", ".svg", ".pdf", ".gif")
LARGEST_SIDE = 16384
LARGEST_PDF_INCHES = 200  # what readers accept
PAPER_DPI, SLIDE_DPI = 300, 144  # at the second, 1920x1080 is the usual slide of 13.33 inches
WIDE = 1.3  # from this width over height, a size is a slide
LARGEST_GIF = 2048
LARGEST_SQUARE = 10**9 - 1
DEFAULT_SEED = 42  # for a caller that gives none; the command picks one instead
PICTURE = "Picture"
Key = int | float | str
BoardRows = tuple[tuple[int, ...], ...]


class Item(Kind[Key]):
    """A number, or else a word."""

    metavar = "VALUE"
    allowed = "a finite number, or a word of 1 to 20 characters"

    def parse(self, value: object) -> Key:
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            raise self.refuse(value)
        if isinstance(value, int) and abs(value) >= 10**20:
            raise self.refuse(value)
        text = Line(200).parse(str(value)).strip()
        if not 0 < len(text) <= 20 or (isinstance(value, float) and not math.isfinite(value)):
            raise self.refuse(value)
        if re.fullmatch(r"[-+]?[0-9]+", text):
            return int(text)
        if not re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
            return text
        if not math.isfinite(float(text)):
            raise self.refuse(value)
        return float(text)


class Items(Many[Key]):
    """A list to compare: with commas, semicolons or spaces between, in brackets or not."""

    def __init__(self, fewest: int, most: int) -> None:
        super().__init__(Item(), fewest, most, "A,B,...")
        self.allowed = f"{fewest} to {most} numbers or words with commas between"

    def parse(self, value: object) -> tuple[Key, ...]:
        if isinstance(value, str):
            text = value.strip().removeprefix("[").removesuffix("]").strip()
            if "," in text and ";" in text:
                raise TerrainError("use commas between values, and a point in a decimal.")
            value = re.split("[,;]", text.rstrip(",;")) if re.search("[,;]", text) else text.split()
        if isinstance(value, list | tuple) and len(value) > self.most:
            raise TerrainError(f"{len(value)} values are too many; give {self.allowed}.")
        return super().parse(value)


class NameOrNumber(Kind[str | int]):
    metavar = "NAME|N"

    def __init__(self, names: Choice, most: int) -> None:
        self.names, self.numbers = names, Whole(1, most)

    def parse(self, value: object) -> str | int:
        is_name = isinstance(value, str) and not re.match(r"\s*[-+]?[0-9]", value)
        return self.names.parse(value) if is_name else self.numbers.parse(value)


class BoardSource(Kind[InputFile | BoardRows]):
    """A board's file or, in a preset, its rows."""

    file = File(".csv", ".tsv", ".txt")
    rows = Many(Many(Whole(-LARGEST_SQUARE, LARGEST_SQUARE), 1, 400), 1, 400)

    def parse(self, value: object) -> InputFile | BoardRows:
        return (self.rows if isinstance(value, list | tuple) else self.file).parse(value)

    def dump(self, value: InputFile | BoardRows) -> Any:
        return self.file.dump(value) if isinstance(value, InputFile) else self.rows.dump(value)

    def anchor(self, value: object, folder: Path) -> object:
        return self.file.anchor(value, folder)


@dataclass(frozen=True)
class FigureOptions:
    theme: str = option("light", Choice(*THEMES), "Colours", PICTURE)
    size: tuple[int, int] | None = option(
        None, Size(16, LARGEST_SIDE), f"Exact size in pixels, 16 to {LARGEST_SIDE}", PICTURE
    )
    paper: Paper | None = option(
        None, PaperSize(), "A size to print: A4, letter-landscape, 50x70cm, 24x36in", PICTURE
    )
    dpi: int | None = option(
        None, Whole(36, 2400), f"Pixels to an inch; {PAPER_DPI} with --paper", PICTURE
    )
    transparent: bool = option(False, Switch(), "Leave out the background (not in a GIF)", PICTURE)
    title: str | None = option(None, Line(120), "Your own heading", PICTURE)
    captions: bool = option(True, Switch(), "Draw the heading and the line under it", PICTURE)
    still: bool = option(False, Switch(), "In a PDF, one page and not one for each step", PICTURE)

    def __post_init__(self) -> None:
        if not self.captions:
            self.refuse_given("with --no-captions", "title")
        if self.pixels and max(self.pixels) > LARGEST_SIDE:
            assert self.paper
            most = int(LARGEST_SIDE / max(self.paper.inches))
            raise TerrainError(
                f"--paper {self.paper.name} at {self.dpi or PAPER_DPI} dpi is "
                f"{self.pixels[0]}x{self.pixels[1]} pixels; the limit is {LARGEST_SIDE} a side. "
                f"Give --dpi {most} or less."
            )
        self.check()

    def check(self) -> None:
        """Refuse what no single option's kind can."""

    @property
    def takes_seed(self) -> bool:
        """Whether a seed changes this figure."""
        return False

    @property
    def file_stem(self) -> str | None:
        """What to call its file, if not after the command."""
        return None

    @property
    def pixels(self) -> tuple[int, int] | None:
        """The size asked for. A batch's --size comes before a preset's paper."""
        if self.size or not self.paper:
            return self.size
        width, height = (round(side * (self.dpi or PAPER_DPI)) for side in self.paper.inches)
        return width, height

    @property
    def resolution(self) -> int | None:
        """Pixels to an inch, if the picture has a size on paper."""
        return self.dpi or (PAPER_DPI if self.paper and not self.size else None)

    @property
    def page_aspect(self) -> float | None:
        """Width over height of the page to lay the figure out for. With none it is just fitted."""
        if not self.pixels:
            return None
        aspect = self.pixels[0] / self.pixels[1]
        return aspect if aspect >= WIDE or not self.size else None

    def refuse_given(self, when: str, *names: str) -> None:
        for name in names:
            if getattr(self, name) is not None:
                raise TerrainError(f"--{spelling(name)} does nothing {when}; leave it out.")

    def check_format(self, suffix: str) -> None:
        if suffix not in FORMATS:
            raise TerrainError(
                f"a figure is a .pdf, .png, .svg or .gif file, not {quoted(suffix)}."
            )
        if suffix == ".gif" and self.transparent:
            raise TerrainError("--transparent: a GIF has no soft edges; use .png or .svg.")
        if suffix == ".gif" and self.still:
            raise TerrainError("--still: a GIF moves; use .png, .svg or .pdf.")
        longest = max(self.pixels or [0])
        if suffix == ".gif" and longest > LARGEST_GIF:
            flag = "--size" if self.size else "--paper"
            raise TerrainError(f"{flag}: a GIF is at most {LARGEST_GIF} pixels a side.")
        if suffix == ".pdf" and longest > LARGEST_PDF_INCHES * (self.resolution or SLIDE_DPI):
            raise TerrainError(f"--dpi: a PDF is at most {LARGEST_PDF_INCHES} inches a side.")


@dataclass(frozen=True)
class TracedOptions(FigureOptions):
    """For a figure that can show its algorithm."""

    code: bool = option(
        False, Switch(), "Set the algorithm beside it, with the current line marked"
    )


def check_limit(what: str, value: int, limit: int, hint: str = "") -> None:
    if value > limit:
        raise TerrainError(f"{what} goes up to {limit}, not {value}. {hint}".strip())


def check_comparable(keys: tuple[Key, ...]) -> None:
    words = [key for key in keys if isinstance(key, str)]
    if 0 < len(words) < len(keys):
        raise TerrainError(f"{quoted(words[0])} is not a number; give all numbers or all words.")
