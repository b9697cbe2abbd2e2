"""The terrain of `terrain gen`, as it stands after each level of its quadtree."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from PIL import Image

from terrain.arrays import Floats
from terrain.draw import relief
from terrain.draw.layout import sheet
from terrain.draw.lettering import text_width
from terrain.draw.scene import Bounds, Scene
from terrain.draw.theme import Accent
from terrain.figures.figure import Figure, Frame
from terrain.figures.options import DEFAULT_SEED
from terrain.figures.page import room_aspect
from terrain.figures.parts import cell, legend, put_under
from terrain.figures.settings import Quadtree
from terrain.formats.palettes import load_palette
from terrain.land.quadtree.refine import refine
from terrain.land.quadtree.window import Window
from terrain.land.shaping.natural import natural_surface
from terrain.recipe.ground import Ground
from terrain.wording import counted, shortened

FINEST_LEVEL = 9
PANEL_SIDE, FILM_SIDE = 270, 600
CLOSEST_LINES, CLOSEST_DOTS, CLOSEST_NUMBERS = 8, 32, 100


def make(settings: Quadtree) -> Figure:
    seed = DEFAULT_SEED if settings.seed is None else settings.seed
    ground, depth = Ground(seed=seed, method=settings.method), settings.depth
    heights = plain_heights(ground, FINEST_LEVEL)
    # A level only adds points, so each is every second point of the next.
    strides = [2 ** (FINEST_LEVEL - level) for level in range(depth + 1)]
    levels = [heights[::stride, ::stride] for stride in strides]
    tints = relief.Tints(load_palette(settings.palette), float(heights.min()), float(heights.max()))

    def patches(level: int) -> str:
        return counted(4**level, "patch", "patches")

    def still() -> Frame:
        panels = [_panel(known, tints, ground.extent, PANEL_SIDE) for known in levels]
        for level, panel in enumerate(panels):
            panel.label(f"Level {level}", (PANEL_SIDE / 2, PANEL_SIDE + 32), 19, bold=True)
            panel.label(patches(level), (PANEL_SIDE / 2, PANEL_SIDE + 56), 16, "muted")
        scene = sheet(panels, 10, aspect=room_aspect(settings))
        put_under(scene, legend([("new height, in metres", "orange"), ("kept", "blue")]), 20)
        rule = "Each level splits every patch in four, and moves the new midpoints at random"
        return Frame(scene, f"{rule} (seed {shortened(repr(seed), 24)})")

    def film() -> Iterator[Frame]:
        for level, known in enumerate(levels):
            scene = _panel(known, tints, ground.extent, FILM_SIDE)
            yield Frame(scene, f"Level {level}: {patches(level)}, {known.size:,} heights", 1.2)

    result = {
        "seed": seed,
        "method": settings.method,
        "depth": depth,
        "patches": 4**depth,
        "heights": levels[-1].tolist(),
    }
    side = 2**depth + 1
    summary = (
        f"Seed {shortened(seed, 40)}, depth {depth}: {patches(depth)}, {side} by {side} heights."
    )
    return Figure(settings, result, summary, "Terrain from a quadtree", still, film)


def plain_heights(ground: Ground, level: int) -> Floats:
    """The home square of `terrain gen`, at 2^level cells across."""
    surface = natural_surface(ground, None)
    return refine(surface.lattice, surface.rule, Window(level, 0, 0, *[2**level + 1] * 2))


def _panel(known: Floats, tints: relief.Tints, extent: float, side: float) -> Scene:
    scene, cells = Scene(), len(known) - 1
    pitch = side / cells
    scene.reserve(Bounds(-30, -16, side + 30, side + 16))
    scene.picture(Bounds(0, 0, side, side), relief_map(known, tints, extent, 2**FINEST_LEVEL))
    for i in range(cells + 1 if pitch > CLOSEST_LINES else 0):
        weight = min(1.5, pitch / 30)
        scene.line([(i * pitch, 0), (i * pitch, side)], "piece", weight)
        scene.line([(0, i * pitch), (side, i * pitch)], "piece", weight)
    for row, column in product(range(cells + 1 if pitch > CLOSEST_DOTS else 0), repeat=2):
        at = (column * pitch, row * pitch)
        accent: Accent = "orange" if row % 2 or column % 2 or cells == 1 else "blue"
        if pitch > CLOSEST_NUMBERS:
            metres = str(round(float(known[row, column])))
            cell(scene, metres, at, text_width(metres, 15) + 12, 26, accent, size=15)
        else:
            scene.disc(at, min(7, pitch / 9 + 1), accent, "paper")
    return scene


def relief_map(known: Floats, tints: relief.Tints, extent: float, pixels: int) -> Image.Image:
    """Each patch stretched straight between its four corners."""
    cells = len(known) - 1
    places = (np.arange(-1, pixels + 1) + 0.5) * cells / pixels
    before = places.astype(int).clip(0, cells - 1)
    share = (places - before).astype(np.float32)[:, None]
    heights = known
    for _ in range(2):
        heights = (heights[before] * (1 - share) + heights[before + 1] * share).T.copy()
    east, south = relief.gradients(heights, extent / pixels)
    inner = heights[1:-1, 1:-1]
    light = relief.sunlight(east, south, east * east + south * south, (315, 45))
    return Image.fromarray(
        relief.lit(tints.colours(inner), light * (inner > 0) * tints.palette.shaded)
    )
