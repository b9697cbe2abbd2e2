"""Scenes as the vector pages of a PDF, with their text left as text in embedded fonts."""

import io
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from PIL import Image
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from terrain.draw.batch import Batch
from terrain.draw.fields import bands
from terrain.draw.layers import Layer
from terrain.draw.lettering import system_font_files, text_width
from terrain.draw.scene import (
    BASELINE,
    SHARE_LEFT_OF_X,
    Bitmap,
    Bounds,
    Box,
    Field,
    Label,
    Mark,
    Path,
    Scene,
    View,
)
from terrain.draw.theme import Paint, colour_of
from terrain.errors import TerrainError, quoted

POINTS_PER_INCH = 72
_ROUND = 1  # PDF's number for round caps and joins
rl_config.useA85 = 0  # which would make every stream a quarter longer


def pdf(pages: Iterable[Scene], view: View, title: str) -> bytes:
    assert view.dpi
    stream, point = io.BytesIO(), POINTS_PER_INCH / view.dpi
    width, height, scale = view.width * point, view.height * point, view.scale * point
    font: Any = _embedded("Vera.ttf").fontName  # its stubs want a number here
    canvas = Canvas(stream, (width, height), invariant=True, initialFontName=font)
    canvas.setTitle(title)
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.setCreator("terrain")
    pen = _Pen(canvas, view)
    for page in pages:
        if not view.transparent:
            pen.colours("paper", None)
            canvas.rect(0, 0, width, height, stroke=0, fill=1)
        canvas.addLiteral(f"{scale:.9f} 0 0 {-scale:.9f} 0 {height:.4f} cm")  # y runs down
        canvas.setLineCap(_ROUND)
        canvas.setLineJoin(_ROUND)
        for mark in page.marks(view.x / view.scale, view.y / view.scale):
            pen.draw(mark)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


class _Pen:
    def __init__(self, canvas: Canvas, view: View) -> None:
        self.canvas, self.view = canvas, view

    def draw(self, mark: Mark) -> None:
        shape, x, y, bounds = mark
        match shape:
            case Box():
                edges = shape.edges.moved(x, y)
                place = (edges.left, edges.top, edges.width, edges.height)
                self.colours(shape.fill, shape.stroke, shape.weight)
                self.canvas.roundRect(*place, shape.radius, bool(shape.stroke), bool(shape.fill))
            case Path():
                self.colours(shape.fill, shape.stroke, shape.weight)
                outline = [each for at in shape.points for each in (at[0] + x, at[1] + y)]
                operator = ("B" if shape.stroke else "f") if shape.fill else "S"
                self.canvas.addLiteral(f"{_path(outline)}{'h ' * shape.closed}{operator}")
            case Label():
                self._label(shape, x, y)
            case Batch():
                self._batch(shape, x, y)
            case Layer():
                from terrain.draw.pdf_layers import draw_layer  # brings in fontTools

                draw_layer(self.canvas, shape, x, y)
            case Bitmap():
                self._image(bounds, shape.image())
            case Field():
                for edges, image in bands(shape, mark, self.view):
                    self._image(edges, image)

    def colours(self, fill: Paint | None, stroke: Paint | None, weight: float = 1) -> None:
        for paint, operator in (fill, "rg"), (stroke, f"RG {weight:.4f} w"):
            if paint:
                levels = (f"{level / 255:.4f}" for level in colour_of(paint, self.view.theme))
                self.canvas.addLiteral(f"{' '.join(levels)} {operator}")

    def _batch(self, batch: Batch, x: float, y: float) -> None:
        for colour, radius, outlines in batch.runs(x, y):
            if batch.corner_count == 2:
                self.colours(None, colour, 2 * radius)
                self.canvas.addLiteral("".join(map(_path, outlines)) + "S")
                continue
            self.colours(colour, None)
            for outline in outlines:
                if batch.corner_count == 1:
                    self.canvas.circle(outline[0], outline[1], radius, stroke=0, fill=1)
                else:
                    self.canvas.addLiteral(_path(outline) + "f")

    def _image(self, edges: Bounds, image: Image.Image) -> None:
        self.canvas.saveState()
        self.canvas.transform(edges.width, 0, 0, -edges.height, edges.left, edges.bottom)
        self.canvas.drawImage(ImageReader(image), 0, 0, 1, 1, mask="auto")
        self.canvas.restoreState()

    def _label(self, label: Label, x: float, y: float) -> None:
        font = _font_for(label.text, label.bold)
        natural = font.stringWidth(label.text, label.size)
        width = min(natural, text_width(label.text, label.size, label.bold))  # the room it has
        left = label.x + x - width * SHARE_LEFT_OF_X[label.align]
        self.colours(label.paint, None)
        text = self.canvas.beginText()
        text.setFont(font.fontName, label.size)
        squeeze = width / natural if natural else 1
        text.setTextTransform(squeeze, 0, 0, -1, left, label.y + y + BASELINE * label.size)
        text.textOut(label.text)
        self.canvas.drawText(text)


def _path(outline: list[float]) -> str:
    return ("%.3f %.3f m\n" + "%.3f %.3f l\n" * (len(outline) // 2 - 1)) % tuple(outline)


def _font_for(text: str, bold: bool) -> TTFont:
    """ReportLab's own font, which is the same everywhere, or else the system's."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        raise TerrainError(f"a PDF cannot set {quoted(text)} from right to left; write an SVG.")
    own = _embedded("VeraBd.ttf" if bold else "Vera.ttf")
    if all(ord(letter) in own.face.charToGlyph for letter in text):
        return own
    for file in system_font_files(text):
        try:
            return _embedded(file)
        except TTFError:  # it has PostScript outlines, or forbids embedding
            continue
    raise TerrainError(f"no font here can put {quoted(text)} in a PDF; write an SVG instead.")


@cache
def _embedded(file: str) -> TTFont:
    font = TTFont(file, file)
    pdfmetrics.registerFont(font)
    return font
