"""A layer on a PDF's page, and that page as pixels."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
from fontTools.pens.basePen import BasePen
from numpy.typing import NDArray
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from terrain.draw.layers import (
    HALO_WEIGHT,
    SYMBOL_REACH,
    Inscription,
    Layer,
    Lines,
    Photo,
    Points,
    Stamps,
)
from terrain.draw.theme import Rgb
from terrain.draw.typefaces import font_file, letter_places, metrics

_FILLED, _UNSEEN = 0, 3  # PDF's numbers for ways of drawing text
_PDFIUM = Lock()  # it is not safe on two threads at once


def draw_layer(canvas: Canvas, layer: Layer, x: float, y: float) -> None:
    canvas.saveState()
    canvas.translate(x, y)
    if layer.clip:
        canvas.addLiteral(_path(layer.clip, closed=True) + "W* n")
    for number, part in enumerate(layer.parts):
        canvas.saveState()
        match part:
            case Lines():
                if part.opacity < 1:
                    canvas.setFillAlpha(part.opacity)
                    canvas.setStrokeAlpha(part.opacity)
                canvas.addLiteral(_lines(part))
            case Stamps():
                _stamps(canvas, part, f"{layer.name.replace(' ', '')}{number}x")
            case Inscription():
                _text(canvas, part)
            case Photo(jpeg, corner, size):
                canvas.transform(size.real, 0, 0, -size.imag, corner.real, (corner + size).imag)
                canvas.drawImage(ImageReader(io.BytesIO(jpeg)), 0, 0, 1, 1)
        canvas.restoreState()
    canvas.restoreState()


@contextmanager
def page_rows(pdf: bytes, width: int, height: int) -> Iterator[Callable[[int, int], NDArray[Any]]]:
    """A function that draws some rows of the first page, as a picture of this size has them."""
    import pypdfium2
    from pypdfium2 import raw

    with _PDFIUM, closing(pypdfium2.PdfDocument(pdf)) as document:
        page = document[0]

        def rows(top: int, bottom: int) -> NDArray[np.uint8]:
            size = (width, bottom - top)
            band = pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRx, rev_byteorder=True)
            band.fill_rect((255, 255, 255, 255), 0, 0, *size)
            flags = raw.FPDF_REVERSE_BYTE_ORDER
            raw.FPDF_RenderPageBitmap(band, page, 0, -top, width, height, 0, flags)
            return np.array(band.to_numpy()[..., :3])

        yield rows


def _lines(part: Lines) -> str:
    if not part.lines:
        return ""
    style = f"[{' '.join(f'{each:.3f}' for each in part.dashes)}] 0 d {part.weight:.3f} w "
    style += _colour(part.fill, "rg") + _colour(part.stroke, "RG")
    if part.fill:
        return style + _path(part.lines, closed=True) + ("B*" if part.stroke else "f*")
    return style + "".join(_path([line], closed=False) + "S\n" for line in part.lines)


def _stamps(canvas: Canvas, part: Stamps, key: str) -> None:
    for number in sorted({stamp.symbol for stamp in part.stamps}):
        canvas.beginForm(f"{key}{number}", -SYMBOL_REACH, -SYMBOL_REACH, SYMBOL_REACH, SYMBOL_REACH)
        canvas.addLiteral("1 J 1 j " + "\n".join(map(_lines, part.symbols[number])))
        canvas.endForm()
    for number, at, scale in part.stamps:
        canvas.addLiteral(f"q {scale:.3f} 0 0 {scale:.3f} {at.real:.2f} {at.imag:.2f} cm")
        canvas.doForm(f"{key}{number}")
        canvas.addLiteral("Q")


def _text(canvas: Canvas, inscription: Inscription) -> None:
    """A reader must find each name once and whole. So a halo is drawn as outlines, and so are
    letters on a curve, which lie over their text, unseen and straight."""
    text, (face, size, colour, tracking, halo), baseline = inscription
    is_curved, per_unit = len(baseline) > 2, size / metrics(face).units_per_em
    starts, ways = letter_places(inscription)

    def outlines(operator: str) -> str:
        return "".join(
            f"q {_matrix(start, way * per_unit)} cm {outline}{operator} Q\n"
            for letter, start, way in zip(text, starts, ways, strict=True)
            if (outline := _outline(face, letter))
        )

    if halo:
        weight = HALO_WEIGHT * size / per_unit
        canvas.addLiteral(f"{_colour(halo, 'RG')}{weight:.0f} w {outlines('S')}")
    canvas.addLiteral(_colour(colour, "rg") + (outlines("f") if is_curved else ""))
    way = np.exp(1j * np.angle(baseline[-1] - baseline[0]))
    words = canvas.beginText()
    words.setFont(_embedded(face), size)
    words.setTextRenderMode(_UNSEEN if is_curved else _FILLED)
    words.setCharSpace(0 if is_curved else tracking * size)
    words.setTextTransform(*map(float, _matrix(baseline[0], way).split()))
    words.textOut(text)
    canvas.drawText(words)


def _matrix(at: complex, way: complex) -> str:
    """For letters, whose y runs up."""
    numbers = (way.real, way.imag, way.imag, -way.real, at.real, at.imag)
    return " ".join(f"{each:.7f}" for each in numbers)


class _PathPen(BasePen):  # type: ignore[misc]
    operators = ""

    def _add(self, operator: str, *points: tuple[float, float]) -> None:
        self.operators += "".join(f"{x:.0f} {y:.0f} " for x, y in points) + operator + " "

    def _moveTo(self, point: tuple[float, float]) -> None:
        self._add("m", point)

    def _lineTo(self, point: tuple[float, float]) -> None:
        self._add("l", point)

    def _curveToOne(self, *points: tuple[float, float]) -> None:
        self._add("c", *points)

    def _closePath(self) -> None:
        self._add("h")


@cache
def _outline(face: str, letter: str) -> str:
    _, glyphs, names, _ = metrics(face)
    glyphs[names[letter]].draw(pen := _PathPen(glyphs))
    return pen.operators


@cache
def _embedded(face: str) -> str:
    pdfmetrics.registerFont(TTFont(name := f"terrain-{face}", font_file(face)))
    return name


def _path(lines: Sequence[Points], closed: bool) -> str:
    return "".join(
        ("%.2f %.2f m\n" + "%.2f %.2f l\n" * (len(line) - 1) + "h\n" * closed)
        % tuple(line.astype(complex).view(float).tolist())
        for line in lines
    )


def _colour(colour: Rgb | None, operator: str) -> str:
    return "".join(f"{level / 255:.4f} " for level in colour) + f"{operator} " if colour else ""
