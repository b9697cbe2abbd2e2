"""The chaos game: dots when the points are few, and their density when they are many.

A poster needs billions of points. One game of a million is played, and small copies of the
attractor each take a run of its points, so a band of the picture pays only for the copies in it.
"""

import math
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.draw.cores import on_every_core
from terrain.draw.scene import Field, PixelBox, Scene
from terrain.errors import TerrainError
from terrain.figures.fractals.construction import (
    USUAL_SIDE,
    Construction,
    Fit,
    Room,
    Step,
    add_shapes,
    extent,
    seed_of,
    shades_of,
)
from terrain.figures.fractals.settings import Fractal
from terrain.figures.options import check_limit
from terrain.recursion.chance import Chance
from terrain.recursion.chaos_game import Reals, chaos_game, copies
from terrain.wording import counted

DEEPEST, DEEPEST_DOTTED = 9, 5  # depth n is 10^n points
THROWS, POINTS_IN_A_COPY = 2**20, 2**16
POINTS_A_PIXEL, MOST_POINTS = 24, 10**9  # with no depth
LEAST_SHARE = 0.01  # for a map with no weight and no area, such as a stem
MOST_SHARE = 0.98  # one map with more would take nearly every throw, and draw next to nothing
DOTS = (7, 6, 3.6, 1.9, 0.95, 0.45)  # their radius at each depth
LEVELS = 256
SIDE_FOR_A_PIXEL_OF_BLEED = 4400
FAINTEST = 0.2  # the density, against the usual, at which ink covers two thirds of the paper
DENSITY_RANGE = (0.05, 4)  # against the usual, from one end of the palette to the other


def construct(settings: Fractal) -> Construction:
    depth = settings.depth
    check_limit("--depth of the chaos game", depth or 0, DEEPEST)
    game = _Game(settings)
    steps = [
        Step(counted(10**level, "point"), "", partial(game.draw, level))
        for level in (
            range(1, DEEPEST_DOTTED + 1) if depth is None else range(min(1, depth), depth + 1)
        )
    ]
    if depth is None:
        steps.append(Step("The attractor", f"{len(game.maps)} maps", partial(game.draw, None)))
    result = {"maps": len(game.maps), "points": None if depth is None else 10**depth}
    rule = (
        f"Move a point by one of {len(game.maps)} maps, picked at random, and mark where it lands"
    )
    return Construction(steps, result, rule)


class _Game:
    def __init__(self, settings: Fractal) -> None:
        assert settings.maps
        self.maps = np.array(
            [[[a, b, e], [c, d, f], [0, 0, 1]] for a, b, c, d, e, f, *_ in settings.maps], float
        )
        areas = abs(np.linalg.det(self.maps)).clip(LEAST_SHARE)
        weights = (
            np.array([row[6] for row in settings.maps]) if len(settings.maps[0]) > 6 else areas
        )
        self.shares = weights / weights.sum()
        if self.shares.max() > MOST_SHARE:
            raise TerrainError(f"maps: no map may have over {MOST_SHARE:.0%} of the weight.")
        self.points = chaos_game(self.maps, self.shares, THROWS, Chance(seed_of(settings)))
        self.cloud = self.points.view(complex)[:, 0]
        own = extent(self.cloud)
        if max(own.width, own.height) < 1e-9 * max(1, abs(self.cloud[0])):
            raise TerrainError("maps: they all lead to one point; give them different e or f.")
        self.part = own.grown(max(own.width, own.height) / 200)
        self.shades, self.colour_by = (
            shades_of(settings, "sunset"),
            settings.colour_by or "position",
        )
        self.is_dark = settings.theme == "dark"
        self.plan = lru_cache(1)(self._plan)

    def draw(self, level: int | None, room: Room) -> Scene:
        fit = Fit(self.part, room)
        scene = fit.scene()
        if level is None or level > DEEPEST_DOTTED:
            scene.field(fit.edges, Field(partial(self._paint, level)))
            return scene
        dots = self.cloud[: 10**level]
        shares = (dots.imag - self.part.top) / self.part.height * (self.colour_by != "none")
        radius = DOTS[level] * (fit.side / USUAL_SIDE) ** 0.75
        add_shapes(scene, fit(dots[:, None]), radius, self.shades.many(shares))
        return scene

    def _plan(self, level: int | None, size: tuple[int, int]) -> tuple[Reals, Reals, Reals, float]:
        """Each copy's map to pixels, its points and the rows it spans; and a pixel's usual hits."""
        (width, height), part = size, self.part
        points = (
            min(POINTS_A_PIXEL * width * height + THROWS, MOST_POINTS)
            if level is None
            else 10**level
        )
        across, down = width / part.width, height / part.height
        to_pixels = np.array([[across, 0, -part.left * across], [0, -down, part.bottom * down]])
        maps, shares = map(
            np.array, zip(*copies(self.maps, self.shares, POINTS_IN_A_COPY / points), strict=True)
        )
        maps = to_pixels @ maps
        corners = [[x, y, 1] for x in (part.left, part.right) for y in (part.top, part.bottom)]
        rows = maps[:, 1] @ np.transpose(corners)
        spans = np.stack([rows.min(1) - 2, rows.max(1) + 2], axis=1)
        dot = 2 * _bleed(size) + 1
        return maps, shares * points, spans, points / self._pixels_covered(max(size) / dot) / dot**2

    def _pixels_covered(self, side: float) -> float:
        """Counted at two small sizes, and carried on to this one at the same rate of growth."""
        unit = (self.cloud - complex(*self.part[:2])) / max(self.part.width, self.part.height)
        coarse, fine = (
            np.count_nonzero(
                np.bincount((unit.real * n).astype(int) * n + (unit.imag * n).astype(int))
            )
            for n in (128, 512)
        )
        return float(fine * (side / 512) ** math.log(fine / coarse, 4))

    def _paint(
        self, level: int | None, size: tuple[int, int], window: PixelBox
    ) -> NDArray[np.uint8]:
        left, top, right, bottom = window
        maps, counts, spans, usual = self.plan(level, size)
        bleed = _bleed(size)
        pixels = np.empty((bottom - top, right - left, 4), np.uint8)
        table, (low, high) = self.shades.many(np.arange(LEVELS) / LEVELS), DENSITY_RANGE

        def paint(start: int, stop: int) -> None:
            hits = np.zeros((stop - start + 2 * bleed, right - left + 2 * bleed), np.float32)
            _scatter(hits, left - bleed, top + start - bleed, self.points, maps, counts, spans)
            density = _bled(hits, bleed) / np.float32(usual)
            if self.colour_by == "density":
                share = np.log(density.clip(low, high) / low) / math.log(high / low)
                share = share if self.is_dark else 1 - share  # the densest stands out most
            else:
                rows = np.arange(top + start, top + stop)[:, None]
                share = (1 - rows / size[1]) * (self.colour_by != "none")
            pixels[start:stop, :, :3] = table[(share * (LEVELS - 1)).astype(np.uint8)]
            pixels[start:stop, :, 3] = 255.49 * (1 - np.exp(-density / FAINTEST))

        on_every_core(paint, len(pixels), 128)
        return pixels


def _bleed(size: tuple[int, int]) -> int:
    """Pixels by which ink spreads. An attractor may have no area, and would fade on a poster."""
    return round(max(size) / SIDE_FOR_A_PIXEL_OF_BLEED)


def _bled(hits: NDArray[np.float32], bleed: int) -> NDArray[np.float32]:
    """Less the margin. Half of the ink stays where it fell, and keeps the finest detail."""
    if not bleed:
        return hits
    spread, dot = hits, 2 * bleed + 1
    for _ in range(2):
        spread = np.add.reduce([spread[k : len(spread) - dot + 1 + k] for k in range(dot)]).T / dot
    return (spread + hits[bleed:-bleed, bleed:-bleed]) / 2


@kernel
def _scatter(
    hits: NDArray[np.float32],
    left: int,
    top: int,
    points: Reals,
    maps: Reals,
    counts: Reals,
    spans: Reals,
) -> None:
    height, width = hits.shape
    for i in range(len(maps)):
        if spans[i, 1] < top or spans[i, 0] > top + height:
            continue
        (a, b, e), (c, d, f) = maps[i]
        count = math.ceil(counts[i])
        first = i * 7919 % (len(points) - count)  # another run for each copy, or they would match
        for k in range(first, first + count):
            x, y = points[k, 0], points[k, 1]
            column, row = math.floor(a * x + b * y + e) - left, math.floor(c * x + d * y + f) - top
            if 0 <= row < height and 0 <= column < width:
                hits[row, column] += counts[i] / count
