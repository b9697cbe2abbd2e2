"""Where an edit lies on the quadtree, and how far it reaches. It needs no heights, nor Numba."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from terrain.land.quadtree.window import Outline, Window
from terrain.recipe.edits.edit import Area, Box, Edit, Line, Spot
from terrain.recipe.edits.painting import Paint
from terrain.recipe.edits.shaping import River
from terrain.recipe.ground import Ground

# How far an edit's effect runs past what was drawn, in its own sizes.
REACH = {
    "mountain": 0.35,
    "ridge": 0.4,
    "valley": 0.5,
    "crater": 1.1,
    "paint": 0.6,
    **dict.fromkeys(("land", "sea", "lake", "beach", "river"), 1.0),
}
STAGES = {"paint": -1, "beach": 1, "river": 2, "lake": 3}
LAND_HEIGHT, SEA_DEPTH, CRATER_RIM = 0.12, 0.05, 0.13  # in sizes, if they are not given
USUAL_RISE = {"land": LAND_HEIGHT, "crater": CRATER_RIM}
HEADROOM = 1.15
CELLS_PER_SIZE = 10  # at least, and under twice as many
USUAL_CELLS, MOST_CELLS = 2**13, 2**18  # of a site; a long, thin edit gets fewer to its size
FEWEST_CELLS = 3.5  # to its size, unless that would pass the most
COARSEST_LEVEL, FINEST_LEVEL = 9, 32
BORDER = 4  # cells round a site that stay as they were, so that nothing ends in a step
RIVER_VALLEY, RIVER_BANKS = 1 / 12, 5  # a river's size: in its lengths, or else in its widths
SLENDEREST = 1 / 200  # the least size of a polygon or path, in its lengths
LEAST_CELLS = 5  # of a landscape's first level, in the size of an edit that it can show
DETOUR, OUTFLOW = 10, 24  # cells round an edit where a dammed stream may go, and a drawn river


class Frame(NamedTuple):
    """A world's metres: how many there are to a cell of level 0, southwards and eastwards."""

    seed: int | str
    down: float
    across: float
    home: Outline
    wrap: bool

    @classmethod
    def of(cls, ground: Ground, proportions: Outline | None, home: Outline) -> "Frame":
        """`home` may be the cells of the user's grid, stretched to the map's `proportions`."""
        _, rows, columns = proportions or Outline()
        metres = ground.extent / max(rows, columns) * 2**home.level
        down, across = metres * rows / home.rows, metres * columns / home.columns
        return cls(ground.seed, down, across, home, ground.wrap)

    @property
    def period(self) -> Outline | None:
        return self.home if self.wrap else None

    def cell(self, level: int) -> float:
        return math.sqrt(self.down * self.across) / 2.0**level

    @property
    def least_level(self) -> int:
        """A wrapped world's period must be whole cells."""
        return self.home.level if self.wrap else 0

    def drawn(self, edit: Edit) -> Box:
        if isinstance(edit, Paint) and edit.covers_home:
            level, rows, columns = self.home
            return 0, 0, self.across * columns / 2**level, self.down * rows / 2**level
        return edit.box

    def size(self, edit: Edit) -> float:
        if isinstance(edit, Paint) and edit.covers_home:
            return max(self.drawn(edit)) / 2
        return size_of(edit)

    def box(self, edit: Edit) -> Box:
        """All that the edit may change, before water runs."""
        west, north, east, south = self.drawn(edit)
        has_mask = isinstance(edit, Paint) and edit.mask is not None
        reach = 0 if has_mask else REACH[edit.kind] * size_of(edit)
        return west - reach, north - reach, east + reach, south + reach

    def window(self, edit: Edit, level: int) -> Window:
        west, north, east, south = self.box(edit)
        top, bottom = (math.floor(each / self.down * 2**level) for each in (north, south))
        left, right = (math.floor(each / self.across * 2**level) for each in (west, east))
        return Window(level, top, left, bottom - top + 2, right - left + 2).grown(BORDER)

    def own_window(self, edit: Edit) -> Window:
        """At the level that suits the edit's size."""
        level = COARSEST_LEVEL
        while level < FINEST_LEVEL and self.cell(level) * CELLS_PER_SIZE > self.size(edit):
            level += 1
        window = self.window(edit, max(level, self.least_level))
        while window.level > self.least_level and self._is_too_fine(window, self.size(edit)):
            window = self.window(edit, window.level - 1)
        return window

    def _is_too_fine(self, window: Window, size: float) -> bool:
        has_spare = window.level > COARSEST_LEVEL and size > 2 * FEWEST_CELLS * self.cell(
            window.level
        )
        return window.rows * window.columns > (USUAL_CELLS if has_spare else MOST_CELLS)


def length_of(points: tuple[tuple[float, float], ...]) -> float:
    runs = ((b[0] - a[0], b[1] - a[1]) for a, b in pairwise(points))
    return math.fsum(math.sqrt(x * x + y * y) for x, y in runs)


def size_of(edit: Edit) -> float:
    """Metres from the edit's middle to its edge, or about that."""
    if isinstance(edit, River):
        return max(length_of(edit.path) * RIVER_VALLEY, edit.width * RIVER_BANKS)
    if isinstance(edit, Line):
        return max(edit.width / 2, length_of(edit.path) * SLENDEREST)
    assert isinstance(edit, Area | Spot)
    if isinstance(edit, Spot) or not edit.polygon:
        return edit.radius
    x, y = edit.polygon[0]
    ring = tuple((east - x, south - y) for east, south in (*edit.polygon, (x, y)))
    twice_area = abs(math.fsum(a[0] * b[1] - a[1] * b[0] for a, b in pairwise(ring)))
    return max(twice_area / length_of(ring), length_of(ring) * SLENDEREST)


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """As given, except that a kind of country comes first, and water after what might dam it."""
    return sorted(edits, key=lambda edit: STAGES.get(edit.kind, 0))


def widened(bounds: tuple[float, float], edits: Iterable[Edit]) -> tuple[float, float]:
    """A range of heights with room for what the edits ask for. Nothing is measured."""
    low, high = bounds
    for edit in edits:
        height, depth, size = getattr(edit, "height", None), getattr(edit, "depth", None), 0.0
        if edit.kind in USUAL_RISE or edit.kind == "sea":
            size = size_of(edit)
        if edit.kind == "crater" and height is None:
            height = bounds[1] + CRATER_RIM * size
        high = max(high, (height or USUAL_RISE.get(edit.kind, 0) * size) * HEADROOM)
        if edit.kind in ("sea", "valley", "crater"):
            floor = -(depth or SEA_DEPTH * size * (edit.kind == "sea"))
            low = min(low, min(floor, height or 0) * HEADROOM)
    return low, high


def has_summit(edit: Edit) -> bool:
    return edit.kind in ("mountain", "ridge", "crater") and vars(edit)["height"] is not None


def is_fine(frame: Frame, level: int, edit: Edit) -> bool:
    """Whether the edit is laid over a landscape's finished heights. `level` is its first."""
    if edit.kind in ("paint", "river"):
        return False
    return edit.kind in ("lake", "beach") or frame.size(edit) < LEAST_CELLS * frame.cell(level)


def is_coarse(frame: Frame, level: int, edit: Edit) -> bool:
    """Whether it goes into the first level. Only what can be done twice is both."""
    if edit.kind in ("lake", "beach"):
        return frame.size(edit) >= frame.cell(level)
    return edit.kind in ("mountain", "ridge") or not is_fine(frame, level, edit)


def first_window(frame: Frame, level: int, edit: Edit) -> Window:
    return frame.window(edit, level).grown(OUTFLOW if isinstance(edit, River) else DETOUR)
