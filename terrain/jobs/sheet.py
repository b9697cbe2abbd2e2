"""Contact sheets: a batch's pictures side by side, each with its preset and seed."""

import io
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from terrain.draw.lettering import font_for
from terrain.draw.theme import colour_of
from terrain.errors import TerrainError
from terrain.files.png import write_png_array
from terrain.progress import report

CELL, GAP, CAPTION, TEXT_SIZE = 256, 14, 26, 15
MOST_COLUMNS, MOST_ROWS = 16, 12
THEME = "dark"


class _Cell(NamedTuple):
    thumbnail: str | None  # None if the picture failed, which keeps the others in their columns
    name: str
    seed: str


def sheet_name(number: int) -> str:
    return "contact-sheet.png" if number == 1 else f"contact-sheet-{number}.png"


def contact_sheets(presets: list[dict[str, Any]], folder: Path) -> Iterator[tuple[str, bytes]]:
    """Each sheet's name and bytes, from the manifest's presets and the thumbnails in `folder`."""
    cells = [
        _Cell(each.get("thumbnail"), preset["name"], "" if (s := each["seed"]) is None else str(s))
        for preset in presets
        for each in preset["pictures"]
    ]
    columns = _columns(len(cells), max(len(preset["pictures"]) for preset in presets))
    starts = range(0, len(cells), columns * MOST_ROWS)
    for number, start in enumerate(starts, 1):
        report("Drawing the contact sheet", start / len(cells))
        yield sheet_name(number), _sheet(cells[start : start + starts.step], columns, folder)


def _columns(count: int, seeds: int) -> int:
    """A little wider than tall and, where they fit, a preset's seeds in one row."""
    wanted = min(count, MOST_COLUMNS, math.ceil(math.sqrt(count * 1.4)))
    if count == seeds > 5 or seeds > MOST_COLUMNS:
        near = range(wanted, min(MOST_COLUMNS, wanted + 2) + 1)
        return min((wanted, wanted - 1, *near), key=lambda columns: -seeds % columns)
    return seeds * max(1, wanted // seeds)


def _sheet(cells: list[_Cell], columns: int, folder: Path) -> bytes:
    across, down = CELL + GAP, CELL + CAPTION + GAP // 2
    size = (columns * across + GAP, math.ceil(len(cells) / columns) * down + GAP)
    sheet = Image.new("RGB", size, colour_of("paper", THEME))
    pen = ImageDraw.Draw(sheet)
    for index, cell in enumerate(cells):
        left, top = GAP + index % columns * across, GAP + index // columns * down
        pen.rectangle((left, top, left + CELL - 1, top + CELL - 1), colour_of("panel", THEME))
        if cell.thumbnail is None:
            pen.bitmap((left + 12, top + 8), _lettered("failed", CELL), colour_of("red", THEME))
        else:
            with Image.open(folder / cell.thumbnail) as thumbnail:
                thumbnail.draft("RGB", (CELL, CELL))
                image = ImageOps.contain(thumbnail, (CELL, CELL), Image.Resampling.BICUBIC)
            sheet.paste(image, (left + (CELL - image.width) // 2, top + (CELL - image.height) // 2))
        seed = _lettered(cell.seed, CELL // 2)
        name = _lettered(cell.name, CELL - seed.width - GAP)
        pen.bitmap((left, top + CELL), name, colour_of("ink", THEME))
        pen.bitmap((left + CELL - seed.width, top + CELL), seed, colour_of("muted", THEME))
    stream = io.BytesIO()
    write_png_array(stream, np.asarray(sheet))
    return stream.getvalue()


def _lettered(text: str, room: int) -> Image.Image:
    """A mask of the text, cut short if it is wider than the room."""
    glyphs = [_glyph(letter if letter.isprintable() else " ") for letter in text[:80]]
    if sum(advance for _, advance in glyphs) > room:
        dots = [_glyph(".")] * 3
        while sum(advance for _, advance in glyphs + dots) > room:
            glyphs.pop()
        glyphs += dots
    mask, x = Image.new("L", (sum(advance for _, advance in glyphs) + 1, CAPTION)), 0
    for glyph, advance in glyphs:
        mask.paste(255, (x, 0), glyph)
        x += advance
    return mask


@cache
def _glyph(letter: str) -> tuple[Image.Image, int]:
    """A letter's mask and width. Drawing each caption afresh would be most of a sheet's cost."""
    try:
        font = font_for(letter, TEXT_SIZE)
    except TerrainError:
        return _glyph("?")
    mask = Image.new("L", (2 * TEXT_SIZE, CAPTION))
    ImageDraw.Draw(mask).text((0, CAPTION - 7), letter, 255, font, "ls")
    return mask, round(font.getlength(letter))
