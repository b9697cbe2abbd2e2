"""Named layers of fine line work, symbols and lettering, for print. A point is x + yi."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from terrain.draw.theme import Rgb

Points = NDArray[Any]  # complex


class Lines(NamedTuple):
    """Lines of one style. With a fill they are closed, and a ring inside another is a hole."""

    lines: Sequence[Points]
    stroke: Rgb | None = None
    weight: float = 0.2
    fill: Rgb | None = None
    opacity: float = 1
    dashes: tuple[float, ...] = ()  # lengths of ink and of gap, in turn


Symbol = tuple[Lines, ...]  # opaque, and within SYMBOL_REACH of its origin
SYMBOL_REACH = 100


class Stamp(NamedTuple):
    symbol: int
    at: complex
    scale: float


class Stamps(NamedTuple):
    """Symbols that a file holds once, however often they are drawn."""

    symbols: Sequence[Symbol]
    stamps: Sequence[Stamp]


class Type(NamedTuple):
    face: str  # a key of `typefaces.FACES`
    size: float
    colour: Rgb
    tracking: float = 0  # ems added between letters
    halo: Rgb | None = None


HALO_WEIGHT = 0.24  # ems


class Inscription(NamedTuple):
    """Text that begins at the start of its baseline and follows it. Two points make it straight."""

    text: str
    type: Type
    baseline: Points


class Photo(NamedTuple):
    """A soft picture, such as a wash of colour."""

    jpeg: bytes
    corner: complex
    size: complex


Part = Lines | Stamps | Inscription | Photo


class Layer(NamedTuple):
    name: str  # letters and spaces, and unique in its scene
    parts: Sequence[Part]
    clip: Sequence[Points] = ()  # rings outside which nothing shows
