"""Boxes, paths, labels and pictures, which the PNG, SVG, PDF and GIF writers all draw alike.

Y runs down. A scene grows to hold whatever is drawn in it, so nothing is ever clipped.
A `Layer` is for print: SVG and PDF draw it, and its pixels are made from the PDF.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain.draw.batch import Batch
from terrain.draw.layers import Layer
from terrain.draw.lettering import text_width
from terrain.draw.theme import Paint

Point = tuple[float, float]
PixelBox = tuple[int, int, int, int]  # left, top, right and bottom, in pixels
Align = Literal["start", "middle", "end"]
SHARE_LEFT_OF_X: dict[Align, float] = {"start": 0, "middle": 0.5, "end": 1}
BASELINE = 0.35  # ems below a label's y, which is the middle of its capitals


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def moved(self, x: float, y: float) -> "Bounds":
        return Bounds(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def grown(self, by: float) -> "Bounds":
        return Bounds(self.left - by, self.top - by, self.right + by, self.bottom + by)

    @staticmethod
    def around(parts: Iterable["Bounds"]) -> "Bounds":
        lefts, tops, rights, bottoms = list(zip(*parts, strict=True)) or [(0.0,)] * 4
        return Bounds(min(lefts), min(tops), max(rights), max(bottoms))


class Box(NamedTuple):
    edges: Bounds
    radius: float
    fill: Paint | None
    stroke: Paint | None
    weight: float


class Path(NamedTuple):
    points: tuple[Point, ...]
    closed: bool
    fill: Paint | None
    stroke: Paint | None
    weight: float


class Label(NamedTuple):
    text: str
    x: float
    y: float
    size: float
    paint: Paint
    align: Align
    bold: bool


class Bitmap(NamedTuple):
    edges: Bounds
    size: tuple[int, int]
    rgb: bytes

    def image(self) -> Image.Image:
        return Image.frombytes("RGB", self.size, self.rgb)


class Field(NamedTuple):
    """A picture that is worked out at whatever size it is drawn."""

    # Given its whole width and height in pixels, and a window of them: RGB or RGBA.
    paint: Callable[[tuple[int, int], PixelBox], NDArray[np.uint8]]


Element = Box | Path | Label | Bitmap | Batch | Field | Layer


class Mark(NamedTuple):
    """A shape, how far it is moved, and the room it then takes."""

    shape: Element
    x: float
    y: float
    bounds: Bounds


class Scene:
    def __init__(self) -> None:
        self._parts: list[tuple[Element | Scene, float, float, Bounds]] = []

    @property
    def bounds(self) -> Bounds:
        return Bounds.around(part[3] for part in self._parts)

    def marks(self, x: float = 0, y: float = 0) -> Iterator[Mark]:
        """Every shape, from the bottom one up."""
        for part, right, down, bounds in self._parts:
            if isinstance(part, Scene):
                yield from part.marks(x + right, y + down)
            else:
                yield Mark(part, x, y, bounds.moved(x, y))

    def place(self, other: "Scene", x: float = 0, y: float = 0) -> None:
        self._parts.append((other, x, y, other.bounds.moved(x, y)))

    def reserve(self, bounds: Bounds) -> None:
        """Keep room free, so that a layout holds still from frame to frame."""
        self._parts.append((Scene(), 0, 0, bounds))

    def box(
        self,
        centre: Point,
        width: float,
        height: float,
        fill: Paint | None = None,
        stroke: Paint | None = None,
        *,
        radius: float = 6,
        weight: float = 1.5,
    ) -> None:
        x, y = centre
        edges = Bounds(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        box = Box(edges, min(radius, width / 2, height / 2), fill, stroke, weight)
        self._parts.append((box, 0, 0, edges.grown(weight / 2) if stroke else edges))

    def disc(self, centre: Point, radius: float, fill: Paint, stroke: Paint | None = None) -> None:
        self.box(centre, 2 * radius, 2 * radius, fill, stroke, radius=radius)

    def polygon(
        self,
        points: Iterable[Point],
        fill: Paint | None,
        stroke: Paint | None = None,
        weight: float = 1.5,
    ) -> None:
        self._add_path(Path(tuple(points), True, fill, stroke, weight))

    def line(self, points: Iterable[Point], stroke: Paint = "faint", weight: float = 1.5) -> None:
        self._add_path(Path(tuple(points), False, None, stroke, weight))

    def dashes(self, start: Point, end: Point, stroke: Paint = "faint", weight: float = 1) -> None:
        count = 2 * round(math.dist(start, end) / 9) + 1
        stops = [between(start, end, i / count) for i in range(count + 1)]
        for dash in list(pairwise(stops))[::2]:
            self.line(dash, stroke, weight)

    def arrow(
        self, points: Iterable[Point], paint: Paint = "muted", weight: float = 2, head: float = 9
    ) -> None:
        *shaft, tip = points
        while len(shaft) > 1 and math.dist(shaft[-1], tip) < head:
            shaft.pop()
        x, y = between(tip, shaft[-1], head / math.dist(tip, shaft[-1]))
        across, down = (y - tip[1]) * 0.48, (tip[0] - x) * 0.48
        self.line([*shaft, (x, y)], paint, weight)
        self.polygon([tip, (x + across, y + down), (x - across, y - down)], paint)

    def label(
        self,
        text: str,
        at: Point,
        size: float = 16,
        paint: Paint = "ink",
        align: Align = "middle",
        *,
        bold: bool = False,
    ) -> None:
        (x, y), width = at, text_width(text, size, bold)
        left = x - width * SHARE_LEFT_OF_X[align]
        bounds = Bounds(left, y - 0.6 * size, left + width, y + 0.6 * size)
        if text.strip():
            self._parts.append((Label(text, x, y, size, paint, align, bold), 0, 0, bounds))

    def picture(self, edges: Bounds, image: Image.Image) -> None:
        self._parts.append((Bitmap(edges, image.size, image.tobytes()), 0, 0, edges))

    def field(self, edges: Bounds, field: Field) -> None:
        self._parts.append((field, 0, 0, edges))

    def layer(self, edges: Bounds, layer: Layer) -> None:
        self._parts.append((layer, 0, 0, edges))

    def batch(self, batch: Batch) -> None:
        if len(batch.radii):
            xs, ys, radii = batch.corners.real, batch.corners.imag, batch.radii[:, None]
            edges = (xs - radii).min(), (ys - radii).min(), (xs + radii).max(), (ys + radii).max()
            self._parts.append((batch, 0, 0, Bounds(*map(float, edges))))

    def _add_path(self, path: Path) -> None:
        xs, ys = zip(*path.points, strict=True)
        bounds = Bounds(min(xs), min(ys), max(xs), max(ys))
        self._parts.append((path, 0, 0, bounds.grown(path.weight / 2) if path.stroke else bounds))


class View(NamedTuple):
    """How a scene lies on a picture: the pixel of a point is `point * scale + (x, y)`."""

    width: int
    height: int
    scale: float
    x: float
    y: float
    theme: str
    transparent: bool
    dpi: float | None = None  # pixels to an inch, if it has a size on paper

    def pixels(self, bounds: Bounds) -> Bounds:
        return Bounds(*(edge * self.scale for edge in bounds)).moved(self.x, self.y)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def bow(start: Point, end: Point, out: Point) -> list[Point]:
    """A curve that leaves `start` and comes into `end` along `out`, and bulges that far."""
    turns = (math.pi * i / 32 for i in range(33))
    along = ((between(start, end, (1 - math.cos(turn)) / 2), math.sin(turn)) for turn in turns)
    return [(x + out[0] * rise, y + out[1] * rise) for (x, y), rise in along]
