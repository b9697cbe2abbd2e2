"""A layer as an SVG group that Inkscape lists by name, and the fonts for its text."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from terrain.draw.layers import HALO_WEIGHT, Inscription, Layer, Lines, Photo, Points, Stamps
from terrain.draw.theme import Rgb
from terrain.draw.typefaces import FACES, subset

_NAMESPACES = (
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
    'xmlns:xlink="http://www.w3.org/1999/xlink"'
)
MOST_JOINED = 200  # unfilled lines in one element, as editors are slow with huge ones


def svg_layer(layer: Layer, x: float, y: float) -> Iterator[str]:
    key = layer.name.lower().replace(" ", "-")
    clip = f' clip-path="url(#{key}-clip)"' * bool(layer.clip)
    moved = f' transform="translate({x:g} {y:g})"' * bool(x or y)
    yield (
        f'<g {_NAMESPACES} id="{key}" inkscape:groupmode="layer" '
        f'inkscape:label="{escape(layer.name)}"{clip}{moved}>'
    )
    if layer.clip:
        outline = f'<path clip-rule="evenodd" d="{_path(layer.clip, closed=True)}"/>'
        yield f'<clipPath id="{key}-clip">{outline}</clipPath>'
    for number, part in enumerate(layer.parts):
        match part:
            case Lines():
                yield from _lines(part)
            case Stamps():
                yield from _stamps(part, f"{key}-{number}")
            case Inscription():
                yield _text(part, f"{key}-{number}")
            case Photo(jpeg, corner, size):
                yield (
                    f'<image x="{corner.real:.2f}" y="{corner.imag:.2f}" width="{size.real:.2f}" '
                    f'height="{size.imag:.2f}" preserveAspectRatio="none" '
                    f'xlink:href="data:image/jpeg;base64,{b64encode(jpeg).decode()}"/>'
                )
    yield "</g>"


def svg_fonts(layers: Sequence[Layer]) -> Iterator[str]:
    """A class for each face, with the letters of it that the layers use."""
    texts = [part for layer in layers for part in layer.parts if isinstance(part, Inscription)]
    for face in sorted({each.type.face for each in texts}):
        letters = "".join(each.text for each in texts if each.type.face == face)
        _, others, slant, weight = FACES[face]
        style = f"font-style:{slant};font-weight:{weight};font-family:'terrain-{face}'"
        data = b64encode(subset(face, letters)).decode()
        yield (
            f"<style>@font-face{{{style};src:url(data:font/woff;base64,{data})}}"
            f".{face}{{{style},{others};white-space:pre;paint-order:stroke;"
            "text-rendering:geometricPrecision}</style>"
        )


def _lines(part: Lines) -> Iterator[str]:
    style = f'fill="{_hex(part.fill)}" fill-rule="evenodd"' if part.fill else 'fill="none"'
    if part.stroke:
        style += f' stroke="{_hex(part.stroke)}" stroke-width="{part.weight:.3g}"'
    if part.dashes:
        style += f' stroke-dasharray="{" ".join(f"{each:.3g}" for each in part.dashes)}"'
    if part.opacity < 1:
        style += f' fill-opacity="{part.opacity:.3g}" stroke-opacity="{part.opacity:.3g}"'
    step = len(part.lines) + 1 if part.fill else MOST_JOINED
    for start in range(0, len(part.lines), step):
        yield f'<path {style} d="{_path(part.lines[start : start + step], bool(part.fill))}"/>'


def _stamps(part: Stamps, key: str) -> Iterator[str]:
    yield "<defs>"
    for number in sorted({stamp.symbol for stamp in part.stamps}):
        paths = "".join(path for lines in part.symbols[number] for path in _lines(lines))
        yield f'<g id="{key}-{number}">{paths}</g>'
    yield "</defs>"
    for number, at, scale in part.stamps:
        place = f"translate({at.real:.2f} {at.imag:.2f})scale({scale:.3f})"
        yield f'<use xlink:href="#{key}-{number}" transform="{place}"/>'


def _text(inscription: Inscription, key: str) -> str:
    text, (face, size, colour, tracking, halo), baseline = inscription
    style = f'class="{face}" font-size="{size:.3f}" fill="{_hex(colour)}"'
    if tracking:
        style += f' letter-spacing="{tracking * size:.3f}"'
    if halo:
        style += f' stroke="{_hex(halo)}" stroke-width="{HALO_WEIGHT * size:.2f}"'
    words = escape(text, quote=False)
    if len(baseline) > 2:
        guide = f'<defs><path id="{key}" d="{_path([baseline], closed=False)}"/></defs>'
        return f'{guide}<text {style}><textPath xlink:href="#{key}">{words}</textPath></text>'
    x, y = f"{baseline[0].real:.2f}", f"{baseline[0].imag:.2f}"
    if degrees := round(float(np.angle(baseline[1] - baseline[0], deg=True)), 2):
        style += f' transform="rotate({degrees} {x} {y})"'
    return f'<text x="{x}" y="{y}" {style}>{words}</text>'


def _path(lines: Sequence[Points], closed: bool) -> str:
    """In steps from point to point, which take half the room of whole coordinates."""
    paths = []
    for line in lines:
        steps = np.diff(np.rint(line.astype(complex) * 100), prepend=0).view(float) / 100
        paths.append(("M%g %gl" + "%g %g " * (len(line) - 1)) % tuple(steps.tolist()))
    path = "".join(each + "z" * closed for each in paths)
    return path.replace(" 0.", " .").replace("-0.", "-.").replace(" -", "-")


def _hex(colour: Rgb) -> str:
    return "#" + bytes(colour).hex()
