"""A generated coastline, the boxes that it touches, and the log-log plot of their numbers."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain.draw import relief
from terrain.draw.layout import beside, stacked
from terrain.draw.scene import Field, PixelBox, Point, Scene
from terrain.draw.theme import colour_of
from terrain.errors import TerrainError
from terrain.figures.figure import Frame
from terrain.figures.fractals.construction import (
    Construction,
    Room,
    Step,
    add_shapes,
    centred,
    palette_of,
    seed_of,
)
from terrain.figures.fractals.settings import Fractal
from terrain.figures.quadtree import plain_heights, relief_map
from terrain.recipe.ground import Ground
from terrain.recursion.box_counting import crossed_by_coast, fitted_line, touched_boxes
from terrain.wording import counted

SHALLOWEST, USUAL_DEPTH, DEEPEST = 5, 9, 11  # at depth n there are 2^n boxes across
FINER = 2  # levels of heights below the smallest box, or the coast would look straight inside it
FIRST_FITTED = 3  # larger boxes nearly all touch the coast, whatever its shape
SHOWN_LEVEL, MAP_LEVEL = 5, 11
SIDE, PLOT = 560.0, 440.0
THICKEST, THINNEST = 1.8, 0.5  # of a box's outline
BOX_PAINT = colour_of("orange", "dark")  # bright, for the map is the same in both themes


def construct(settings: Fractal) -> Construction:
    depth = USUAL_DEPTH if settings.depth is None else settings.depth
    if not SHALLOWEST <= depth <= DEEPEST:
        raise TerrainError(f"--depth of coast goes from {SHALLOWEST} to {DEEPEST}, not {depth}.")
    coast = _Coast(settings, depth)
    steps = [
        Step(
            f"{2**level:,} boxes across",
            f"{coast.counts[level]:,} on the coast",
            partial(coast.map, level),
        )
        for level in range(1, depth + 1)
    ]
    boxes = [{"across": 2**level, "count": count} for level, count in enumerate(coast.counts)]
    caption = f"Boxes half as wide, {2**coast.slope:.2f} times as many: dimension {coast.slope:.2f}"
    return Construction(
        steps,
        {"dimension": coast.slope, "depth": depth, "boxes": boxes},
        "Halve the boxes, and count those that the coast passes through",
        whole=lambda room: Frame(coast.with_plot(SHOWN_LEVEL, depth, room), caption),
        slide=lambda step, room: coast.with_plot(step + 1, step + 1, room),
    )


class _Coast:
    def __init__(self, settings: Fractal, depth: int) -> None:
        roughness = Ground.roughness if settings.roughness is None else settings.roughness
        ground = Ground(seed=seed_of(settings), shape="island", roughness=roughness)
        level = max(depth + FINER, MAP_LEVEL)
        heights = plain_heights(ground, level)
        self.depth, self.boxes = depth, touched_boxes(crossed_by_coast(heights > 0))[: depth + 1]
        self.counts = [int(each.sum()) for each in self.boxes]
        across = [2**k for k in range(FIRST_FITTED, depth + 1)]
        self.slope, self.intercept = fitted_line(across, self.counts[FIRST_FITTED:])
        tints = relief.Tints(
            palette_of(settings, "natural"), float(heights.min()), float(heights.max())
        )
        every = 2 ** (level - MAP_LEVEL)
        self.picture = relief_map(heights[::every, ::every], tints, ground.extent, 2**MAP_LEVEL)

    def _paint(self, size: tuple[int, int], window: PixelBox) -> NDArray[np.uint8]:
        left, top, right, bottom = window
        side = self.picture.width
        part = (
            left * side / size[0],
            top * side / size[1],
            right * side / size[0],
            bottom * side / size[1],
        )
        return np.array(
            self.picture.resize((right - left, bottom - top), Image.Resampling.BICUBIC, part)
        )

    def map(self, level: int, room: Room) -> Scene:
        scene, side = Scene(), min(room)
        scene.field(centred(side, side), Field(self._paint))
        rows, columns = np.nonzero(self.boxes[level])
        pitch = side / 2**level
        outline = np.array([[0, 1], [1, 1 + 1j], [1 + 1j, 1j], [1j, 0]])
        edges = ((columns + 1j * rows)[:, None, None] + outline).reshape(-1, 2)
        colours = np.tile(np.array(BOX_PAINT, np.uint8), (len(edges), 1))
        radius = min(THICKEST, max(pitch / 8, THINNEST)) / 2
        add_shapes(scene, edges * pitch - side / 2 * (1 + 1j), radius, colours)
        return scene

    def with_plot(self, level: int, counted_to: int, room: Room) -> Scene:
        chart = self.map(level, (SIDE, SIDE))
        chart.reserve(centred(SIDE + 4, SIDE + 4))
        told = f"{counted(self.counts[level], 'box', 'boxes')} of {4**level:,} touch the coast"
        chart.label(told, (0, SIDE / 2 + 24), 17, "muted")
        arranged = beside if room[0] > room[1] else stacked
        return arranged([chart, self._plot(level, counted_to)], 44)

    def _plot(self, marked: int, counted_to: int) -> Scene:
        decades = math.ceil(math.log10(self.counts[-1]) + 0.05)
        height, scene = SIDE - 40, Scene()

        def at(level: float, count: float) -> Point:
            return level / self.depth * PLOT, -math.log10(count) / decades * height

        for level in range(self.depth + 1):
            scene.line([at(level, 1), at(level, 10**decades)], "rule" if level else "faint", 1)
            scene.label(str(2**level), (at(level, 1)[0], 18), 14, "muted")
        for count in (10**decade for decade in range(decades + 1)):
            scene.line([at(0, count), at(self.depth, count)], "rule" if count > 1 else "faint", 1)
            scene.label(f"{count:,}", (-10, at(0, count)[1]), 14, "muted", "end")
        scene.label("Boxes across the map", (PLOT / 2, 46), 17)
        scene.label("Boxes on the coast", (0, -height - 24), 17, align="start")
        scene.dashes(at(0, 1), at(self.depth, 2**self.depth), "faint", 1.5)
        x, y = at(self.depth / 2, 2 ** (self.depth / 2))
        scene.label("a straight line: slope 1", (x + 12, y + 16), 15, "muted", "start")
        if counted_to == self.depth:
            ends = (FIRST_FITTED, self.depth)
            scene.line([at(k, 2 ** (self.intercept + self.slope * k)) for k in ends], "blue", 2.5)
            scene.label(
                f"slope {self.slope:.2f}", (22, 34 - height), 24, "blue", "start", bold=True
            )
        for level, count in enumerate(self.counts[: counted_to + 1]):
            if level == marked:
                scene.disc(at(level, count), 8, "orange", "paper")
            else:
                scene.disc(
                    at(level, count), 5.5, "blue" if level >= FIRST_FITTED else "faint", "paper"
                )
        scene.reserve(scene.bounds._replace(right=PLOT + 24))
        return scene
