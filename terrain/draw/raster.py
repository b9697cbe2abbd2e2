"""Scenes as pixels. Pillow's shapes have hard edges, so they are drawn large and then reduced."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, hypot

from PIL import Image, ImageDraw

from terrain.draw.lettering import typeset
from terrain.draw.scene import (
    BASELINE,
    SHARE_LEFT_OF_X,
    Bitmap,
    Bounds,
    Box,
    Label,
    Mark,
    Path,
    Scene,
    View,
)
from terrain.draw.theme import Paint, Rgb, colour_of

PixelBox = tuple[int, int, int, int]  # left, top, right and bottom, in pixels
_STRIP_SAMPLES = 16_000_000


def png(scene: Scene, view: View) -> bytes:
    stream = io.BytesIO()
    whole = (0, 0, view.width, view.height)
    samples = 4 if view.width * view.height < 8_000_000 else 2
    render(list(scene.marks()), view, whole, samples).save(stream, "PNG", dpi=(192, 192))
    return stream.getvalue()


def render(marks: Sequence[Mark], view: View, window: PixelBox, samples: int) -> Image.Image:
    """One window of the picture, exactly as it is in the whole."""
    left, top, right, bottom = window
    image = Image.new("RGBA" if view.transparent else "RGB", (right - left, bottom - top))
    rows = max(1, _STRIP_SAMPLES // (image.width * samples**2))
    for y in range(top, bottom, rows):
        strip = _Canvas(view, (left, y, right, min(y + rows, bottom)), samples)
        strip.draw(marks)
        image.paste(strip.image.reduce(samples), (0, y - top))
    return image


def reach(mark: Mark) -> Bounds:
    """All that a mark may touch: accents and system fonts can pass a label's own room."""
    return mark.bounds.grown(mark.shape.size / 2) if isinstance(mark.shape, Label) else mark.bounds


class _Canvas:
    def __init__(self, view: View, window: PixelBox, samples: int) -> None:
        self.view, self.samples, self.scale = view, samples, view.scale * samples
        self.left, self.top, right, bottom = (edge * samples for edge in window)
        near = Bounds(*window).grown(2).moved(-view.x, -view.y)
        self.seen = Bounds(*(edge / view.scale for edge in near))
        paper, size = colour_of("paper", view.theme), (right - self.left, bottom - self.top)
        self.image = (
            Image.new("RGBA", size, (*paper, 0))
            if view.transparent
            else Image.new("RGB", size, paper)
        )
        self.pen = ImageDraw.Draw(self.image)

    def draw(self, marks: Iterable[Mark]) -> None:
        seen = self.seen
        for mark in marks:
            left, top, right, bottom = reach(mark)
            if top > seen.bottom or bottom < seen.top or left > seen.right or right < seen.left:
                continue
            match mark.shape:
                case Path() as path:
                    self._path(path, mark)
                case Box() as box:
                    self._box(box, mark)
                case Bitmap() as picture:
                    self._picture(picture, mark)
                case Label() as label:
                    self._label(label, mark)

    def _colour(self, paint: Paint | None) -> Rgb | None:
        return colour_of(paint, self.view.theme) if paint else None

    def _at(self, mark: Mark, points: Iterable[tuple[float, float]]) -> list[tuple[int, int]]:
        scale = self.scale
        across = mark.x * scale + self.view.x * self.samples
        down = mark.y * scale + self.view.y * self.samples
        return [
            (int(x * scale + across) - self.left, int(y * scale + down) - self.top)
            for x, y in points
        ]

    def _box(self, box: Box, mark: Mark) -> None:
        out = box.weight / 2 if box.stroke else 0
        edges = box.edges.grown(out)
        self.pen.rounded_rectangle(
            self._at(mark, (edges[:2], edges[2:])),
            round((box.radius + out) * self.scale) if box.radius else 0,
            self._colour(box.fill),
            self._colour(box.stroke),
            max(1, round(box.weight * self.scale)),
        )

    def _path(self, path: Path, mark: Mark) -> None:
        points = self._at(mark, path.points)
        if path.fill:
            self.pen.polygon(points, self._colour(path.fill))
        if not path.stroke:
            return
        colour, radius = self._colour(path.stroke), (path.weight * self.scale - 1) / 2
        if path.closed:
            points.append(points[0])
        if radius < 0.75:
            self.pen.line(points, colour, 1 if radius < 0.25 else 2)
            return
        for (x, y), (to_x, to_y) in pairwise(points):
            share = radius / (hypot(to_x - x, to_y - y) or 1)
            a, b = round((to_y - y) * share), round((x - to_x) * share)
            corners = (x + a, y + b, to_x + a, to_y + b, to_x - a, to_y - b, x - a, y - b)
            self.pen.polygon(corners, colour)
        for joint in points:
            self.pen.circle(joint, round(radius), colour)

    def _picture(self, picture: Bitmap, mark: Mark) -> None:
        (left, top), (right, bottom) = self._at(mark, (picture.edges[:2], picture.edges[2:]))
        x, y = max(0, left), max(0, top)
        size = (min(right, self.image.width) - x, min(bottom, self.image.height) - y)
        if min(size) > 0:  # only the part in this strip is enlarged
            across, down = picture.size[0] / (right - left), picture.size[1] / (bottom - top)
            part = (x - left) * across, (y - top) * down
            far = (
                min(picture.size[0], part[0] + size[0] * across),
                min(picture.size[1], part[1] + size[1] * down),
            )
            enlarged = picture.image().resize(size, Image.Resampling.BILINEAR, (*part, *far))
            self.image.paste(enlarged, (x, y))

    def _label(self, label: Label, mark: Mark) -> None:
        size = max(2, round(label.size * self.scale))
        mask, (left, top), width = _lettering(label.text, size, label.bold)
        [(x, y)] = self._at(mark, [(label.x, label.y + BASELINE * label.size)])
        corner = (x + left - round(width * SHARE_LEFT_OF_X[label.align]), y + top)
        self.pen.bitmap(corner, mask, self._colour(label.paint))


@lru_cache(maxsize=256)
def _lettering(text: str, size: int, bold: bool) -> tuple[Image.Image, tuple[int, int], float]:
    """The text as a mask, where that lies from the start of the baseline, and the text's width."""
    # The font has one weight: bold is the same letters, thickened and set a little wider.
    swell = size * 0.022 if bold else 0
    runs, width = typeset(text, size, swell * 1.5)
    mask, baseline = Image.new("L", (ceil(width) + 2 * size, size * 7 // 4)), size * 5 // 4
    pen = ImageDraw.Draw(mask)
    for run, x, y, font in runs:
        pen.text((size + x, baseline + y), run, 255, font, "ls", stroke_width=swell)
    inked = mask.getbbox() or (0, 0, 1, 1)
    return mask.crop(inked), (inked[0] - size, inked[1] - baseline), width
