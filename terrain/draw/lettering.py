"""Fonts, and the room that text takes."""

import unicodedata
from functools import lru_cache

from PIL import ImageFont

from terrain.errors import TerrainError, quoted

# An SVG is shown in the reader's own sans-serif font, so leave room for the widest common one.
_ROOM, _BOLD_ROOM = 1.15, 1.28
# Pillow's own font is the same everywhere, but has little beyond ASCII.
_SYSTEM_FONTS = (
    "segoeui.ttf",
    "DejaVuSans.ttf",
    "Arial Unicode.ttf",
    "seguisym.ttf",
    "msyh.ttc",
    "malgun.ttf",
    "NotoSansCJK-Regular.ttc",
)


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


def font_for(letter: str, size: float) -> ImageFont.FreeTypeFont:
    for name in ("", *_SYSTEM_FONTS):
        if _has_letter(name, letter):
            return _font(name, size)
    raise TerrainError(f"no font here can draw {quoted(letter)}; write an SVG, which keeps text.")


@lru_cache(maxsize=4096)
def _advance(letter: str) -> float:
    """In ems. It never depends on the system's fonts, so a layout is the same everywhere."""
    plain = unicodedata.normalize("NFD", letter)[0]
    if plain in "+=<>^~#":  # much wider in some fonts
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
