"""Sierpinski's fractals, coloured from a palette."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from terrain.draw.layout import sheet
from terrain.draw.scene import Bounds, Point, Scene
from terrain.figures.figure import Figure, Frame
from terrain.figures.page import room_aspect
from terrain.figures.settings import Sierpinski
from terrain.figures.shades import Shades
from terrain.formats.palettes import load_palette
from terrain.recursion.sierpinski import Piece, arrowhead, carpet, square, triangle
from terrain.wording import counted

SIDE, STEP_SIDE = 760.0, 300.0
HEIGHT = math.sqrt(3) / 2  # of a triangle with sides of 1
FINEST = 0.6  # without a line this heavy, deep levels would fade away with their area
# For each shape: what it is made of, and how many copies of it, how many times smaller.
_MAKE_UP = {
    "triangle": ("triangle", 3, 2),
    "carpet": ("square", 8, 3),
    "arrowhead": ("segment", 3, 2),
}


def make(settings: Sierpinski) -> Figure:
    shape = settings.shape
    depth = (4 if shape == "carpet" else 6) if settings.depth is None else settings.depth
    noun, copies, shrink = _MAKE_UP[shape]
    artist = _Artist(settings, depth)
    side = STEP_SIDE if settings.show == "steps" else SIDE

    def count(level: int) -> int:
        return sum(piece.kept for piece in artist.pieces(level, side))

    def caption(level: int) -> str:
        text = f"Depth {level}: {counted(count(level), noun)}"
        if shape == "arrowhead" or level == 0:
            return text
        return f"{text}, {(copies / shrink**2) ** level:.1%} of the area left"

    def step(level: int) -> Scene:
        scene = artist.draw(level, side)
        y = scene.bounds.bottom + 26
        scene.label(f"Depth {level}", (side / 2, y), 19, bold=True)
        scene.label(counted(count(level), noun), (side / 2, y + 26), 17, "muted")
        return scene

    def still() -> Frame:
        if settings.show == "last":
            return Frame(artist.draw(depth, side), caption(depth))
        rule = f"Each {noun} gives way to {copies}, at 1/{shrink} of the size"
        panels = [step(level) for level in range(depth + 1)]
        return Frame(sheet(panels, 36, aspect=room_aspect(settings)), rule)

    def film() -> Iterator[Frame]:
        steps = []
        for level in range(depth + 1):
            if settings.show == "last":
                yield Frame(artist.draw(level, side), caption(level), 0.9)
            else:
                steps.append(step(level))
                yield Frame(sheet(steps, 36, min(depth + 1, 4)), caption(level), 0.9)

    title = "Sierpinski arrowhead curve" if shape == "arrowhead" else f"Sierpinski {shape}"
    result = {
        "shape": shape,
        "depth": depth,
        f"{noun}s": count(depth),
        "holes": len(artist.pieces(depth, side)) - count(depth),
        "dimension": math.log(copies, shrink),
    }
    return Figure(settings, result, f"{title}. {caption(depth)}.", title, still, film)


class _Artist:
    def __init__(self, settings: Sierpinski, depth: int) -> None:
        self.shape, self.colour_by, self.depth = settings.shape, settings.colour_by, depth
        self.outline = settings.style == "outline"
        self.shades = Shades(load_palette(settings.palette), settings.theme)
        self.pieces = cache(self._pieces)

    def _pieces(self, depth: int, side: float) -> list[Piece]:
        if self.shape == "carpet":
            return list(carpet(0, 0, side, depth))
        left, top, right = self._frame(side)
        if self.shape == "triangle":
            return list(triangle(left, top, right, depth))
        return [Piece(segment, depth, True) for segment in arrowhead(left, right, depth)]

    def _frame(self, side: float) -> tuple[Point, ...]:
        if self.shape == "carpet":
            return square(0, 0, side)
        return (0, side * HEIGHT), (side / 2, 0), (side, side * HEIGHT)

    def draw(self, depth: int, side: float) -> Scene:
        scene = Scene()
        scene.reserve(Bounds(0, 0, side, side * (1 if self.shape == "carpet" else HEIGHT)).grown(3))
        if self.shape == "arrowhead":
            self._curve(scene, depth, side)
        elif self.colour_by == "depth":
            self._holes_by_depth(scene, depth, side)
        else:
            kept = (piece for piece in self.pieces(depth, side) if piece.kept)
            shaded = [
                (self.shades.one(self._share(each.corners, side)), each.corners) for each in kept
            ]
            weight = self._weight(depth, side)
            # In order of colour, so that an SVG can join the pieces of each.
            for shade, corners in sorted(shaded, key=lambda pair: pair[0]):
                if self.outline:
                    scene.polygon(corners, None, shade, weight)
                elif self.shape == "carpet":  # its squares touch, and a hairline hides the seams
                    scene.polygon(corners, shade, shade, min(0.7, 0.2 * side / 3**depth))
                else:
                    scene.polygon(corners, shade, shade if weight == FINEST else None, FINEST)
        return scene

    def _holes_by_depth(self, scene: Scene, depth: int, side: float) -> None:
        """What is kept is all of one depth, so it is the holes that tell the depths apart."""
        pieces = [Piece(self._frame(side), 0, False)]
        pieces += (piece for piece in self.pieces(depth, side) if not piece.kept)
        for corners, level, _ in sorted(
            pieces, key=lambda piece: piece.level, reverse=self.outline
        ):
            if self.outline:
                weight = (self._weight(level, side) + 2 * self._weight(depth, side)) / 3
                scene.polygon(corners, None, self.shades.one(level / max(1, self.depth)), weight)
            else:
                scene.polygon(
                    corners, self.shades.one(1 - level / (self.depth + 1) if level else 0)
                )

    def _curve(self, scene: Scene, depth: int, side: float) -> None:
        weight = min(5, max(1.5 * FINEST, 0.3 * side / 2**depth))
        if self.colour_by == "depth":  # each earlier curve, finer, under the next
            for level in range(depth + 1):
                shade = self.shades.one(1 - level / max(1, self.depth))
                thinned = weight if level == depth else min(1.5, max(0.5, weight * 0.4))
                scene.line(_joined(self.pieces(level, side)), shade, thinned)
            return
        pieces = self.pieces(depth, side)
        shades = [self.shades.one(self._share_along(i, len(pieces))) for i in range(len(pieces))]
        for shade, run in groupby(zip(shades, pieces, strict=True), lambda pair: pair[0]):
            scene.line(_joined([piece for _, piece in run]), shade, weight)

    def _weight(self, level: int, side: float) -> float:
        return min(3.0, max(FINEST, 0.11 * side / float(_MAKE_UP[self.shape][2] ** level)))

    def _share(self, corners: Sequence[Point], side: float) -> float:
        if self.colour_by == "none":
            return 0
        x, y = (sum(axis) / len(corners) / side for axis in zip(*corners, strict=True))
        if self.shape == "carpet":
            return 1 - (x + y) / 2
        return (1 - y / HEIGHT) * 0.72 + x * 0.56  # from the left corner, up and across

    def _share_along(self, index: int, count: int) -> float:
        return 0 if self.colour_by == "none" else (index + 0.5) / count


def _joined(segments: Sequence[Piece]) -> list[Point]:
    return [segments[0].corners[0], *(segment.corners[1] for segment in segments)]
