"""Fonts, and the room that text takes."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from PIL import ImageFont

from terrain.errors import TerrainError, quoted

# An SVG is shown in the reader's own sans-serif font, so leave room for the widest common one.
_ROOM, _BOLD_ROOM = 1.15, 1.28
# Pillow's own font, named "" here, is the same everywhere but has little beyond ASCII.
_FONTS = (
    "",
    "segoeui.ttf",
    "DejaVuSans.ttf",
    "Arial Unicode.ttf",
    "seguisym.ttf",
    "msyh.ttc",
    "malgun.ttf",
    "NotoSansCJK-Regular.ttc",
)
# Its spaces and signs are small, and its * looks like its +: how much larger, and ems lower.
_ENLARGED = {" ": (1.3, 0), "*": (1.3, -0.1), **dict.fromkeys("+=<>", (1.25, 0.07))}


class TextRun(NamedTuple):
    text: str
    x: float
    y: float
    font: ImageFont.FreeTypeFont


@lru_cache(maxsize=64)
def _font(name: str, size: float) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font


@lru_cache(maxsize=4096)
def _has_letter(name: str, letter: str) -> bool:
    try:
        font = _font(name, 24)
    except OSError:
        return False
    return letter == " " or bytes(font.getmask(letter)) != bytes(font.getmask("\uffff"))


def system_font_files(text: str) -> Iterator[str]:
    """The files of the system's fonts that have every letter of the text."""
    for name in filter(None, _FONTS):
        if all(_has_letter(name, letter) for letter in text):
            yield str(_font(name, 24).path)


def typeset(text: str, size: float, spacing: float) -> tuple[list[TextRun], float]:
    """The text as pieces to draw, with `spacing` more after each letter, and its width."""
    name = next((each for each in _FONTS if all(_has_letter(each, c) for c in text)), None)
    if name is None:
        raise TerrainError(f"no font here can draw {quoted(text)}; write an SVG, which keeps text.")
    if name:  # in one piece, for scripts that join their letters or run right to left
        return [TextRun(text, 0, 0, _font(name, size))], _font(name, size).getlength(text)
    runs, x = [], 0.0
    for piece in text if spacing else filter(None, re.split(r"([ *+=<>])", text)):
        larger, drop = _ENLARGED.get(piece, (1, 0))
        font = _font(name, size * larger)
        runs.append(TextRun(piece, x + spacing / 2, drop * size, font))
        x += font.getlength(piece) + spacing
    return runs, x


@lru_cache(maxsize=4096)
def _advance(letter: str) -> float:
    """In ems. It never depends on the system's fonts, so a layout is the same everywhere."""
    plain = unicodedata.normalize("NFD", letter)[0]
    if plain in "*+=<>^~#":  # much wider in some fonts
        return 0.73
    if _has_letter("", plain):
        return max(0.28, _font("", 200).getlength(plain) / 200)
    return 1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.7


def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(map(_advance, text)) * size * (_BOLD_ROOM if bold else _ROOM)


def fitted(text: str, size: float, width: float, bold: bool = False) -> float:
    """The font size, at most `size`, at which the text fits the width."""
    return min(size, width / max(text_width(text, 1, bold), 1e-9))


def wrapped(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Lines that fit the width and are about equally long."""

    def lines_within(limit: float) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and text_width(f"{lines[-1]} {word}", size, bold) <= limit:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    lines = lines_within(width)
    while len(lines) > 1 and len(narrower := lines_within(width := width * 0.93)) == len(lines):
        if width < size:
            break
        lines = narrower
    return lines
