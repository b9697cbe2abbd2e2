"""Scenes as pixels. Pillow's shapes have hard edges, so they are drawn large and then reduced."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from math import ceil, floor, hypot

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from terrain.draw.batch import Batch
from terrain.draw.fields import pixel_box
from terrain.draw.lettering import typeset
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
    PixelBox,
    View,
)
from terrain.draw.theme import Paint, Rgb, colour_of

_STRIP_SAMPLES = 16_000_000
_BATCH_SAMPLES_ACROSS = 3000  # a batch has soft edges already; only a small picture needs more


def samples_for(view: View) -> int:
    """How many times larger a still is drawn."""
    return 4 if view.width * view.height < 8_000_000 else 2


def render(marks: Sequence[Mark], view: View, window: PixelBox, samples: int) -> Image.Image:
    """One window of the picture, exactly as it is in the whole."""
    return Painter(marks, view, samples).window(window)


class Painter:
    def __init__(self, marks: Sequence[Mark], view: View, samples: int) -> None:
        self.marks, self.view, self.samples = marks, view, samples
        reaches = np.array([reach(mark) for mark in marks]).reshape(-1, 2, 2)
        self.boxes = reaches * view.scale + (view.x, view.y) + [[-2], [2]]

    def window(self, window: PixelBox) -> Image.Image:
        left, top, right, bottom = window
        paper = (*colour_of("paper", self.view.theme), 0)
        image = Image.new(
            "RGBA" if self.view.transparent else "RGB", (right - left, bottom - top), paper
        )
        for computed, run in groupby(self._within(window), self._is_computed):
            if computed:
                for i in run:
                    self._lay_on(image, window, i)
            else:
                self._draw_on(image, window, np.array(list(run)))
        return image

    def _is_computed(self, i: int) -> bool:
        return isinstance(self.marks[i].shape, Batch | Field)

    def _within(self, window: PixelBox) -> NDArray[np.intp]:
        starts, ends = self.boxes[:, 0], self.boxes[:, 1]
        return np.flatnonzero(((starts < window[2:]) & (ends > window[:2])).all(1))

    def _around(self, which: NDArray[np.intp]) -> PixelBox:
        (left, top), (right, bottom) = self.boxes[which, 0].min(0), self.boxes[which, 1].max(0)
        return floor(left), floor(top), ceil(right), ceil(bottom)

    def _draw_on(self, image: Image.Image, window: PixelBox, run: NDArray[np.intp]) -> None:
        left, top, right, bottom = _overlap(self._around(run), window)
        rows = max(1, _STRIP_SAMPLES // ((right - left) * self.samples**2))
        for y in range(top, bottom, rows):
            strip = (left, y, right, min(y + rows, bottom))
            place = _relative(strip, window)
            canvas = _Canvas(self.view, strip, self.samples, image.crop(place))
            canvas.draw(self.marks[i] for i in np.intersect1d(run, self._within(strip)))
            image.paste(canvas.image.reduce(self.samples), place)

    def _lay_on(self, image: Image.Image, window: PixelBox, i: int) -> None:
        mark, view = self.marks[i], self.view
        if isinstance(mark.shape, Field):
            whole = pixel_box(mark, view)
            left, top, right, bottom = part = _overlap(whole, window)
            if left >= right or top >= bottom:
                return
            size = whole[2] - whole[0], whole[3] - whole[1]
            layer = Image.fromarray(mark.shape.paint(size, _relative(part, whole)))
        else:
            from terrain.draw.coverage import painted

            assert isinstance(mark.shape, Batch)
            part = _overlap(self._around(np.array([i])), window)
            origin = complex(mark.x, mark.y) * view.scale + complex(view.x, view.y)
            samples = min(self.samples, ceil(_BATCH_SAMPLES_ACROSS / max(view.width, view.height)))
            layer = painted(mark.shape, view.scale, origin, part, samples)
        corner = _relative(part, window)[:2]
        if layer.mode == image.mode == "RGBA":
            image.alpha_composite(layer, corner)
        else:
            image.paste(layer, corner, layer if layer.mode == "RGBA" else None)


def _overlap(a: PixelBox, b: PixelBox) -> PixelBox:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _relative(box: PixelBox, to: PixelBox) -> PixelBox:
    return box[0] - to[0], box[1] - to[1], box[2] - to[0], box[3] - to[1]


def reach(mark: Mark) -> Bounds:
    """All that a mark may touch: accents and system fonts can pass a label's own room."""
    return mark.bounds.grown(mark.shape.size / 2) if isinstance(mark.shape, Label) else mark.bounds


class _Canvas:
    def __init__(self, view: View, window: PixelBox, samples: int, under: Image.Image) -> None:
        self.view, self.samples, self.scale = view, samples, view.scale * samples
        self.left, self.top = window[0] * samples, window[1] * samples
        size = (under.width * samples, under.height * samples)
        self.image = under.resize(size, Image.Resampling.NEAREST)
        self.pen = ImageDraw.Draw(self.image)

    def draw(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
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
