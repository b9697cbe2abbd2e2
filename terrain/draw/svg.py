"""Scenes as SVG, with their text left as text."""

import io
from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from PIL import Image

from terrain.draw.batch import MOST_JOINED, Batch
from terrain.draw.fields import bands
from terrain.draw.layers import Layer
from terrain.draw.scene import BASELINE, Bitmap, Bounds, Box, Field, Label, Mark, Path, Scene, View
from terrain.draw.theme import Paint, colour_of

_FONTS = "Helvetica, Arial, sans-serif"


def svg(scene: Scene, view: View, title: str) -> bytes:
    left, top = -view.x / view.scale, -view.y / view.scale
    width, height = view.width / view.scale, view.height / view.scale
    across, down = (
        f"{_number(side / view.dpi * 25.4)}mm" if view.dpi else side for side in view[:2]
    )
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" '
        f'viewBox="0 0 {_number(width)} {_number(height)}" font-family="{_FONTS}" '
        'stroke-linecap="round" stroke-linejoin="round" role="img">',
        f"<title>{escape(title)}</title>",
    ]
    if layers := [mark.shape for mark in scene.marks() if isinstance(mark.shape, Layer)]:
        from terrain.draw.svg_layers import svg_fonts  # brings in fontTools

        lines += svg_fonts(layers)
    if not view.transparent:
        lines.append(f'<rect width="100%" height="100%" fill="{_hex("paper", view.theme)}"/>')
    for _, alike in groupby(scene.marks(-left, -top), _style):
        lines += _elements(list(alike), view)
    return "\n".join([*lines, "</svg>\n"]).encode()


def _style(mark: Mark) -> object:
    return mark.shape[1:] if isinstance(mark.shape, Path) else None


def _elements(marks: Sequence[Mark], view: View) -> Iterator[str]:
    first, theme = marks[0].shape, view.theme
    if isinstance(first, Path):  # a run of paths in one style is one element
        for i in range(0, len(marks), MOST_JOINED):
            outlines = "".join(map(_outline, marks[i : i + MOST_JOINED]))
            yield f'<path d="{outlines}" {_paints(first, theme)}/>'
    for mark in marks:
        shape, x, y, _ = mark
        if isinstance(shape, Box):
            place = _place(shape.edges.moved(x, y))
            yield f'<rect {place} rx="{_number(shape.radius)}" {_paints(shape, theme)}/>'
        elif isinstance(shape, Bitmap):
            yield _image(shape.edges.moved(x, y), shape.image())
        elif isinstance(shape, Field):
            yield from (_image(*band) for band in bands(shape, mark, view))
        elif isinstance(shape, Batch):
            yield from _batch(shape, x, y, theme)
        elif isinstance(shape, Layer):
            from terrain.draw.svg_layers import svg_layer

            yield from svg_layer(shape, x, y)
        elif isinstance(shape, Label):
            weight = ' font-weight="bold"' if shape.bold else ""
            yield (
                f'<text x="{_number(shape.x + x)}" '
                f'y="{_number(shape.y + y + BASELINE * shape.size)}" '
                f'font-size="{_number(shape.size)}" text-anchor="{shape.align}"{weight} '
                f'fill="{_hex(shape.paint, theme)}">{escape(shape.text, quote=False)}</text>'
            )


def _image(edges: Bounds, image: Image.Image) -> str:
    image.save(stream := io.BytesIO(), "PNG")
    return (
        f'<image {_place(edges)} preserveAspectRatio="none" '
        'xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'xlink:href="data:image/png;base64,{b64encode(stream.getvalue()).decode()}"/>'
    )


def _batch(batch: Batch, x: float, y: float, theme: str) -> Iterator[str]:
    for colour, radius, outlines in batch.runs(x, y):
        paint = _hex(colour, theme)
        if batch.corner_count == 1:
            for across, down in outlines:
                yield f'<circle cx="{across:.3f}" cy="{down:.3f}" r="{radius:.3f}" fill="{paint}"/>'
            continue
        path = "".join(("M" + "%.3f,%.3f " * (len(each) // 2)) % tuple(each) for each in outlines)
        if batch.corner_count == 2:
            yield f'<path d="{path}" fill="none" stroke="{paint}" stroke-width="{2 * radius:.4f}"/>'
        else:
            yield f'<path d="{path}" fill="{paint}"/>'


def _place(edges: Bounds) -> str:
    x, y, width, height = map(_number, (edges.left, edges.top, edges.width, edges.height))
    return f'x="{x}" y="{y}" width="{width}" height="{height}"'


def _outline(mark: Mark) -> str:
    path = mark.shape
    assert isinstance(path, Path)
    points = " ".join(f"{_number(x + mark.x)},{_number(y + mark.y)}" for x, y in path.points)
    return f"M{points}{'Z' if path.closed else ''}"


def _paints(shape: Box | Path, theme: str) -> str:
    fill = f'fill="{_hex(shape.fill, theme) if shape.fill else "none"}"'
    if not shape.stroke:
        return fill
    return f'{fill} stroke="{_hex(shape.stroke, theme)}" stroke-width="{_number(shape.weight)}"'


def _hex(paint: Paint, theme: str) -> str:
    return "#" + bytes(colour_of(paint, theme)).hex()


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
