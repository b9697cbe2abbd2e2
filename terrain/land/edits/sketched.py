"""The landscape of a painted sketch."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from terrain.arrays import Floats
from terrain.cache import memoized
from terrain.land.base import model_of
from terrain.land.countries import usual_relief
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.edits.fields import from_zero
from terrain.land.edits.forms import formed
from terrain.land.edits.frame import Frame
from terrain.land.edits.overlay import Overlay
from terrain.land.edits.site import F, softened
from terrain.land.edits.sketch import WATER, Sketch, read_sketch
from terrain.land.erosion.lattice.sculpt import warped
from terrain.land.erosion.local.geology import VALLEY_LEVEL, Geology
from terrain.land.erosion.local.landscape import Landscape
from terrain.land.quadtree.grid import from_array, linear_weights, stretched
from terrain.land.quadtree.window import Outline
from terrain.land.shaping.methods import Spectrum, detail_rule, smooth_field
from terrain.land.surface import Surface
from terrain.recipe.ground import Ground

LEVEL = VALLEY_LEVEL + 1
# From each paint's own value to its height, as a share of the relief.
PAINTED = 0.09, 0.14, 0.22, 0.28, 0.42, 0.6, 0.68, 0.8, 1.0
HEIGHTS = 0.004, 0.006, 0.03, 0.05, 0.16, 0.33, 0.4, 0.55, 0.55
WANDER, SHORE_WANDER = F(1.6), Spectrum(4, 0.75)  # cells by which the painted edges move
FOOTHILL_CELLS, COAST_CELLS, SHELF_CELLS = 8, F(45), F(14)
COAST_SHARE = F(0.25)  # of its height that land has by the shore
SEA_DEPTH = F(0.1)  # of the relief
ROLLING = F(0.13)  # how much a paint's height varies


class SketchGeology(Geology):
    """The painting says where water lies, so no valley is drowned and none holds a lake."""

    def __init__(self, ground: Ground, home: Outline) -> None:
        super().__init__(ground, home)
        self.countries = [each._replace(lakes=F(0), drowning=F(0)) for each in self.countries]
        self.typical = self.typical._replace(lakes=F(0), drowning=F(0))


def sketch_of(ground: Ground, outline: Outline) -> Sketch:
    model = model_of(ground)
    assert model is not None
    width, height = (ground.extent * side / max(outline[1:]) for side in outline[:0:-1])
    return read_sketch(model.values, (width, height), _relief(ground), model.name)


def sketched_landscape(ground: Ground, outline: Outline) -> Landscape:
    sketch = memoized(sketch_of, ground, outline)
    heights = _rock(ground, outline, sketch.paints) * F(_relief(ground))
    if ground.relief is not None and not sketch.peaks and heights.max() > 0:
        heights *= F(ground.relief) / heights.max()
    lattice, rule = from_array(heights, LEVEL, wrap=False), detail_rule(ground, None, 0)
    rock = Surface(lattice, rule, outline, 0, 0, (0, 0)).with_home(heights, LEVEL, wrap=False)
    peaks = [(peak, formed) for peak in sketch.peaks]
    rock = Overlay(Frame.of(ground, outline, outline), rock, peaks, ground.roughness).surface
    highest = max([rock.highest, *(peak.height for peak in sketch.peaks)])
    return Landscape(ground, outline, replace(rock, highest=highest), False, SketchGeology)


def _relief(ground: Ground) -> float:
    return ground.relief or usual_relief(ground)


def _rock(ground: Ground, outline: Outline, paints: Floats) -> Floats:
    """In reliefs. Each paint rises from its edges, so that none is a table or a basin."""
    window = outline.window(LEVEL)
    shape = window.rows, window.columns

    def field(stream: str) -> Floats:
        return smooth_field(ground, None, f"sketch {stream}", SHORE_WANDER, LEVEL).heights(window)

    rows, columns = np.arange(shape[0], dtype=F)[:, None], np.arange(shape[1], dtype=F)
    bend = [soft_clip(field(way) * WANDER, 2 * float(WANDER)) for way in ("down", "east")]

    def fitted(values: Floats) -> Floats:
        values = stretched(softened(values, 1), shape, wrap=False, weights=linear_weights)
        return warped(np.ascontiguousarray(values), rows + bend[0], columns + bend[1], False)

    inland = from_zero(fitted((paints >= WATER).astype(F)) - F(0.5), 1.0).clip(-1e4, 1e4)
    painted = fitted(_heights_of(paints))
    # High ground slopes down within its own paint, and leaves the lowland beside it gentle.
    spread = softened(painted, FOOTHILL_CELLS)
    land = np.minimum(spread, softened(painted, 2) * F(0.75) + spread * F(0.25))
    land *= COAST_SHARE + (1 - COAST_SHARE) * soft_clip(np.maximum(inland, 0) / COAST_CELLS * 2, 1)
    land *= smoothstep(inland / 10 + F(0.1)) * (1 + soft_clip(field("hills") * ROLLING, 0.3))
    heights: Floats = np.where(inland > 0, land, soft_clip(inland / SHELF_CELLS, 1) * SEA_DEPTH)
    return heights


def _heights_of(paints: Floats) -> Floats:
    """Linear between the paints; `interp` may round otherwise on another machine."""
    heights = np.full(paints.shape, HEIGHTS[0], F)
    for (low, high), (start, end) in zip(pairwise(PAINTED), pairwise(HEIGHTS), strict=True):
        heights += ((paints - F(low)) / F(high - low)).clip(0, 1) * F(end - start)
    return heights
