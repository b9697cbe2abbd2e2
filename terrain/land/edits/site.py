"""An edit's site: the lattice that it is worked out on, and the ground that it finds there."""

from functools import lru_cache
from hashlib import blake2b, shake_128
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep, soft_clip
from terrain.land.easing import ease
from terrain.land.edits.fields import (
    Metres,
    blurred_apart,
    from_line,
    gradient_noise,
    inside_polygon,
    noise_on_grid,
)
from terrain.land.edits.frame import BORDER, Frame
from terrain.land.quadtree.window import Window
from terrain.recipe.edits.edit import Area, Edit, Line, Point, Spot

F = np.float32
RAGGEDNESS, MOST_RAGGED = 0.38, 0.28  # of an outline, in the edit's sizes
BAY_LENGTH = 1.5  # sizes from one bay of an outline to the next
PAST_RIM = 1.6  # radii; a crater's apron counts as part of it
MOST_OCTAVES = 6


class Change(NamedTuple):
    """What a form makes of its site."""

    heights: Floats
    keep: Floats | None = None  # the share of the old ground's finer detail that stays; None is all
    is_rough: bool = True  # whether the new slopes get finer detail of their own
    course: Metres | None = None  # a river's vertices: east, south, and the water's height
    lake: tuple[float, Floats] | None = None  # its level, and its depths, which are negative ashore


class Site:
    """Places are metres east and south of the edit's own corner, to be as exact far from home."""

    def __init__(self, frame: Frame, edit: Edit, window: Window, heights: Floats) -> None:
        self.heights, self.window = heights, window
        self.cell, self.size = frame.cell(window.level), frame.size(edit)
        box = frame.box(edit)
        self.corner = np.array(box[:2])
        self.steps = np.array((frame.across, frame.down)) / 2**window.level
        self.east: Metres = window.column_numbers() * self.steps[0] - self.corner[0]
        self.south: Metres = window.row_numbers() * self.steps[1] - self.corner[1]
        self._name = f"{frame.seed}/{edit.kind}/{box}"

    def local(self, points: tuple[Point, ...] | Metres) -> Metres:
        places: Metres = np.array(points) - self.corner
        return places

    def noise(
        self,
        stream: str,
        wavelength: float,
        places: Metres | None = None,
        octaves: int = MOST_OCTAVES,
    ) -> Floats:
        """Mostly from -1 to 1, over the site or at some places. Any level finds the same forms."""
        octaves = min(max(int(wavelength / self.cell / 1.5).bit_length(), 1), octaves)
        digest = blake2b(f"{stream}/{self._name}".encode(), digest_size=8).digest()
        key = np.uint64(int.from_bytes(digest))
        if places is not None:
            return gradient_noise(
                key, places[:, 0] / wavelength, places[:, 1] / wavelength, octaves
            )
        return noise_on_grid(key, self.east / wavelength, self.south / wavelength, octaves)

    def chance(self, stream: str, count: int) -> Metres:
        """Numbers from 0 up to 1."""
        words = shake_128(f"{stream}/{self._name}".encode()).digest(2 * count)
        shares: Metres = np.frombuffer(words, "<u2") / 2**16
        return shares

    def from_point(self, point: Point) -> Floats:
        x, y = self.local((point,))[0]
        across, down = self.east - x, self.south[:, None] - y
        distance: Floats = np.sqrt(across * across + down * down).astype(F)
        return distance

    def from_line(
        self, line: Metres, reach: float, values: Metres | None = None
    ) -> tuple[Floats, Floats]:
        values = np.zeros(len(line)) if values is None else values.astype(np.float64)
        return from_line(self.east, self.south, np.ascontiguousarray(line), values, float(reach))

    def inside(self, area: Area, raggedness: float = RAGGEDNESS) -> Floats:
        """How far each point is within the area's natural outline, in sizes; negative outside."""
        if area.at is None:
            ring = self.local((*area.polygon, area.polygon[0]))
            distance = self.from_line(ring, 3 * self.size + 2 * BORDER * self.cell)[0]
            distance *= np.where(inside_polygon(self.east, self.south, ring), F(1), F(-1))
            distance = softened(distance, 2)
        else:
            distance = F(area.radius) - self.from_point(area.at)
        bays = self.noise("outline", BAY_LENGTH * self.size) * F(raggedness)
        within: Floats = distance / F(self.size) + soft_clip(bays, MOST_RAGGED)
        return within

    def outside(self, edit: Edit) -> Floats:
        """Sizes from what was drawn; negative within it."""
        if isinstance(edit, Area):
            return -self.inside(edit, 0)
        if isinstance(edit, Line):
            reach = 2 * self.size + BORDER * self.cell
            return self.from_line(self.local(edit.path), reach)[0] / F(self.size) - 1
        assert isinstance(edit, Spot)
        return self.from_point(edit.at) / F(self.size) - F(PAST_RIM if edit.kind == "crater" else 1)

    def in_cells(self, places: Metres) -> Metres:
        """As fractional columns and rows."""
        cells: Metres = (places - (self.east[0], self.south[0])) / self.steps
        return cells

    def along(self, values: Floats, places: Metres) -> Metres:
        """The values at some places, by linear interpolation."""
        cells = self.in_cells(places).clip(0, np.array(values.shape[::-1]) - 1.001)
        (column, row), (u, v) = cells.astype(np.intp).T, (cells % 1).T
        upper = values[row, column] * (1 - u) + values[row, column + 1] * u
        lower = values[row + 1, column] * (1 - u) + values[row + 1, column + 1] * u
        found: Metres = upper * (1 - v) + lower * v
        return found

    def broad(self, values: Floats, share: float) -> Floats:
        """Blurred over about this share of the edit's size."""
        return softened(values, self.size * share / self.cell)

    def fade(self) -> Floats:
        """0 at the site's border, and 1 a few cells within."""
        rows, columns = self.heights.shape
        return _fade(rows)[:, None] * _fade(columns)


@lru_cache(256)
def _fade(count: int) -> Floats:
    steps = np.arange(count, dtype=F)
    return smoothstep((np.minimum(steps, steps[::-1]) - 2) / (BORDER - 2))


def softened(values: Floats, cells: float) -> Floats:
    """Blurred over about that many cells, by passes that each reach twice as far as the last."""
    values, step = np.ascontiguousarray(values), 1
    while step <= cells:
        values, step = blurred_apart(values, step), step * 2
    return values


def curve_through(points: Metres, step: float, rounding: float) -> Metres:
    """A path with vertices about `step` apart, and its corners rounded over about `rounding`."""
    runs = np.diff(points, axis=0)
    marks = np.concatenate(([0], np.cumsum(np.sqrt(runs[:, 0] ** 2 + runs[:, 1] ** 2))))
    count = max(int(marks[-1] / step), 2)
    wanted = np.arange(count + 1) * (marks[-1] / count)
    leg = (np.searchsorted(marks, wanted, "right") - 1).clip(0, len(runs) - 1)
    share = (wanted - marks[leg]) / (marks[leg + 1] - marks[leg] + 1e-300)
    curve: Metres = points[leg] + runs[leg] * share[:, None]
    return eased(curve, int(min(rounding / step, 8) ** 2))


def eased(values: Metres, passes: int) -> Metres:
    """Smoothed along a line, whose two ends stay."""
    values = values.copy()
    ease(values.reshape(len(values), -1), passes)
    return values
