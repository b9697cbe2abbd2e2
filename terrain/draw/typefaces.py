"""The typefaces for print: STIX and DejaVu, which are free to embed. Matplotlib ships both."""

import io
import unicodedata
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from terrain.draw.layers import Inscription, Points, Type
from terrain.draw.polylines import along
from terrain.errors import TerrainError, quoted

# Each face's file, and the CSS that finds the like of it where embedded fonts are ignored.
_SERIF, _SANS = "STIXGeneral,'Times New Roman',serif", "'DejaVu Sans',Verdana,sans-serif"
FACES = {
    "serif": ("STIXGeneral", _SERIF, "normal", "normal"),
    "italic": ("STIXGeneralItalic", _SERIF, "italic", "normal"),
    "bold": ("STIXGeneralBol", _SERIF, "normal", "bold"),
    "sans": ("DejaVuSans", _SANS, "normal", "normal"),
    "sans-bold": ("DejaVuSans-Bold", _SANS, "normal", "bold"),
}
FULLEST_FACE = "sans"
Boxes = NDArray[np.float64]  # left, top, right and bottom
ASCENT, DESCENT = 0.86, 0.24  # ems that letters reach above and below the baseline


def font_file(face: str) -> str:
    name = f"matplotlib/mpl-data/fonts/ttf/{FACES[face][0]}.ttf"
    return str(distribution("matplotlib").locate_file(name))


class Metrics(NamedTuple):
    units_per_em: int
    glyphs: Any  # that can draw themselves, by name
    names: dict[str, str]  # of each letter's glyph
    advances: dict[str, float]  # ems


@cache
def metrics(face: str) -> Metrics:
    font = TTFont(io.BytesIO(Path(font_file(face)).read_bytes()))
    names = {chr(code): name for code, name in font.getBestCmap().items()}
    units, widths = font["head"].unitsPerEm, font["hmtx"].metrics
    advances = {letter: widths[name][0] / units for letter, name in names.items()}
    return Metrics(units, font.getGlyphSet(), names, advances)


@lru_cache(maxsize=1024)
def able(text: str, type: Type) -> Type:
    """The type, in another face if its own lacks a letter."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        raise TerrainError(f"a chart cannot set {quoted(text)} from right to left.")
    for face in (type.face, FULLEST_FACE):
        if not (missing := [letter for letter in text if letter not in metrics(face).names]):
            return type._replace(face=face)
    raise TerrainError(
        f"the chart's fonts lack {quoted(missing[0])}, in {quoted(text)}; "
        "they cover Latin, Greek and Cyrillic."
    )


def advances(text: str, type: Type) -> NDArray[np.float64]:
    """Each letter's own width."""
    ems = metrics(type.face).advances
    return np.array([ems[letter] * type.size for letter in text])


@lru_cache(maxsize=1024)
def width_of(text: str, type: Type) -> float:
    gaps = max(0, len(text) - 1) * type.tracking * type.size
    return float(advances(text, able(text, type)).sum()) + gaps


def straight(
    text: str, type: Type, at: complex, align: float = 0.5, way: complex = 1
) -> Inscription:
    """With the share `align` of its width before `at`, which is on the baseline."""
    run = width_of(text, type) * way
    return Inscription(text, able(text, type), at + run * np.array((-align, 1 - align)))


def letter_places(inscription: Inscription) -> tuple[Points, Points]:
    """Where each letter begins on the baseline, and the unit vector along which it lies."""
    text, type, baseline = inscription
    widths = advances(text, type)
    middles = (widths + type.tracking * type.size).cumsum() - type.tracking * type.size - widths / 2
    reach = type.size / 8
    ways = along(baseline, middles + reach) - along(baseline, middles - reach)
    ways /= np.maximum(np.abs(ways), 1e-12)
    return along(baseline, middles) - ways * widths / 2, ways


def letter_boxes(inscription: Inscription) -> Boxes:
    """Left, top, right and bottom of the room that each letter takes, with the gap after it."""
    (starts, ways), (text, type, _) = letter_places(inscription), inscription
    widths = advances(text, type)
    widths[:-1] += type.tracking * type.size
    rises = np.array((-ASCENT, -ASCENT, DESCENT, DESCENT)) * type.size * 1j
    corners = starts[:, None] + ways[:, None] * (widths[:, None] * (0, 1, 0, 1) + rises)
    x, y = corners.real, corners.imag
    return np.column_stack((x.min(1), y.min(1), x.max(1), y.max(1)))


def touching(boxes: Boxes, others: Boxes, gap: float = 0) -> NDArray[np.bool_]:
    """For each box, whether it comes within the gap of any of the others."""
    own = boxes[:, None]
    meets = (own[..., :2] < others[:, 2:] + gap) & (others[:, :2] < own[..., 2:] + gap)
    return np.asarray(np.any(meets.all(axis=2), axis=1))


def subset(face: str, letters: str) -> bytes:
    """A WOFF font of only these letters, with its licence and with no kerning."""
    from fontTools.subset import Options, Subsetter

    options = Options(layout_features=[], hinting=False, name_IDs=["*"])
    options.drop_tables += ["FFTM", "kern", "MATH", "GSUB", "GPOS", "GDEF"]
    cut, subsetter = (
        TTFont(font_file(face), recalcBBoxes=False, recalcTimestamp=False),
        Subsetter(options),
    )
    subsetter.populate(text=letters)
    subsetter.subset(cut)
    cut.flavor = "woff"
    cut.save(stream := io.BytesIO())
    return stream.getvalue()
