"""Contact sheets: a batch's pictures side by side, each with its preset and seed."""

import io
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from terrain.draw.lettering import text_width
from terrain.draw.raster import render
from terrain.draw.scene import Scene, View
from terrain.draw.theme import colour_of
from terrain.errors import TerrainError
from terrain.formats.png import write_png_array
from terrain.progress import report
from terrain.strips import usable_cores

CELL = 257  # half a thumbnail, which JPEG decodes with no resampling
GAP, CAPTION, TEXT_SIZE = 14, 26, 15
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
        for preset in sorted(presets, key=lambda preset: -len(preset["pictures"]))  # keeps rows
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
    with ThreadPoolExecutor(usable_cores()) as pool:
        images = list(pool.map(partial(_reduced, folder), cells))
    for index, (cell, image) in enumerate(zip(cells, images, strict=True)):
        left, top = GAP + index % columns * across, GAP + index // columns * down
        sheet.paste(colour_of("panel", THEME), (left, top, left + CELL, top + CELL))
        if image is not None:
            sheet.paste(image, (left + (CELL - image.width) // 2, top + (CELL - image.height) // 2))
        try:
            caption = _caption(cell.name, cell.seed, failed=cell.thumbnail is None)
        except TerrainError:  # no font here has these letters
            name, seed = (text.encode("ascii", "replace").decode() for text in cell[1:])
            caption = _caption(name, seed, failed=cell.thumbnail is None)
        sheet.paste(caption, (left, top + CELL))
    stream = io.BytesIO()
    write_png_array(stream, np.asarray(sheet))
    return stream.getvalue()


def _reduced(folder: Path, cell: _Cell) -> Image.Image | None:
    if cell.thumbnail is None:
        return None
    with Image.open(folder / cell.thumbnail) as thumbnail:
        thumbnail.draft("RGB", (CELL - 1, CELL - 1))  # it rounds up
        return ImageOps.contain(thumbnail, (CELL, CELL), Image.Resampling.BICUBIC)


def _caption(name: str, seed: str, *, failed: bool) -> Image.Image:
    seed = _shortened(seed, CELL / 2) + " failed" * failed
    name = _shortened(name, CELL - text_width(seed, TEXT_SIZE))
    scene, middle = Scene(), CAPTION / 2 + 1
    scene.label(name, (0, middle), TEXT_SIZE, "ink", align="start")
    scene.label(seed, (CELL - 1, middle), TEXT_SIZE, "red" if failed else "muted", align="end")
    view = View(CELL, CAPTION, 1, 0, 0, THEME, False)
    return render(list(scene.marks()), view, (0, 0, CELL, CAPTION), 2)


def _shortened(text: str, room: float) -> str:
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:80])
    while text_width(shown, TEXT_SIZE) > room:
        shown = shown.removesuffix("...")[:-1] + "..."
    return shown
