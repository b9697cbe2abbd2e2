"""The land as planners see it: fixed grids of the world's heights and water, in metres."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from hashlib import blake2b
from typing import NamedTuple, TypeVar, TypeVarTuple

import numpy as np

from terrain.arrays import Floats
from terrain.cache import CACHE
from terrain.land.erosion.local.chance import Chance
from terrain.land.fitting.channels import (
    FARTHEST_BANK,
    Channels,
    channels_of,
    creek_margin,
    creeks_of,
    without_creeks,
)
from terrain.land.fitting.lines import Array, Box, nearest_point, nearest_points
from terrain.land.fitting.spline import spline_at, spline_on_grid, spline_slopes
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Window
from terrain.land.surface import Surface
from terrain.land.water.reaches import Reaches
from terrain.land.water.waters import Waters
from terrain.recipe.ground import Ground

T = TypeVar("T")
Square = tuple[int, int]  # squares east and south of home
Arguments = TypeVarTuple("Arguments")
Draw = Callable[[int], Array]  # so many numbers from 0 up to 1, and other ones at each call
FINEST_CELL = 5.5  # metres; a road cannot turn in less
FEWEST_CELLS, MOST_CELLS = 100, 1400  # across the home square, of the grid that towns are built on
RIVER_DETAIL = 3  # levels below that grid at which the rivers' bends are read
COARSER = 4  # cells of a survey in one of the coarse grid on which ways are first sought


@lru_cache(16, typed=True)
def _places(first: float, count: int, cell: float) -> Array:
    """Shared, so nobody may change them."""
    return first + np.arange(count) * cell


class Patch(NamedTuple):
    """Values on a square grid of its own."""

    west: float
    north: float
    cell: float
    values: Array

    @property
    def east(self) -> Array:
        return _places(self.west, self.values.shape[1], self.cell)

    @property
    def south(self) -> Array:
        return _places(self.north, self.values.shape[0], self.cell)

    def at(self, east: Array, south: Array) -> Array:
        """A B-spline, which has no creases. Past its edges a patch carries on level."""
        columns, rows = (east - self.west) / self.cell, (south - self.north) / self.cell
        if columns.ndim == 1 and rows.shape[1:] == (1,):
            return spline_on_grid(self.values, rows.ravel(), columns)
        if columns.shape != rows.shape:
            columns, rows = np.broadcast_arrays(columns, rows)
        return spline_at(self.values, rows.ravel(), columns.ravel()).reshape(rows.shape)

    def slopes_at(self, places: Array) -> Array:
        corner = float(self.west), float(self.north)
        return spline_slopes(self.values, np.ascontiguousarray(places), *corner, float(self.cell))

    def cells(self, places: Array) -> tuple[np.ndarray, np.ndarray]:
        """The row and column nearest to each place."""
        return self.rows_at(places[..., 1]), self.columns_at(places[..., 0])

    def ends(self, box: Box) -> tuple[int, int, int, int]:
        """The first and last rows, and then columns: those nearest to a box's sides."""
        (rows, columns), west, north, cell = self.values.shape, self.west, self.north, self.cell
        top, bottom = (nearest_point(y, north, cell, rows) for y in (box.north, box.south))
        left, right = (nearest_point(x, west, cell, columns) for x in (box.west, box.east))
        return top, bottom, left, right

    def rows_at(self, south: Array) -> np.ndarray:
        return nearest_points(south, self.north, self.cell, self.values.shape[0])

    def columns_at(self, east: Array) -> np.ndarray:
        return nearest_points(east, self.west, self.cell, self.values.shape[1])

    def moved(self, east: float, south: float) -> "Patch":
        return self._replace(west=self.west + east, north=self.north + south)

    def holding(self, values: Floats) -> "Patch":
        return self._replace(values=np.ascontiguousarray(values, np.float32))


class Survey(NamedTuple):
    window: Window
    ground: Patch
    water: Floats  # the height of the sea, or of the lake at or beside each point
    channels: Channels

    def part(self, window: Window) -> "Survey":
        """The window must lie within its own."""
        water, box = self.window.cut(self.water, window).copy(), box_of(window, self.ground.cell)
        return Survey(window, self.land(window), water, self.channels.part(box))

    def land(self, window: Window) -> Patch:
        cell, heights = self.ground.cell, self.window.cut(self.ground.values, window).copy()
        return Patch(window.left * cell, window.top * cell, cell, heights)


class Site:
    """A world before anything is fitted to it."""

    def __init__(self, ground: Ground, surface: Surface, waters: Waters) -> None:
        self.ground, self.surface, self.waters = ground, surface, waters
        self.has_rivers = ground.has_rivers or ground.has_drawn_water
        self._name = object()  # the cache must not search a whole world through each key
        self.square = Box(0.0, 0.0, *self._home_size())
        self.level = self.level_for(max(FINEST_CELL, ground.extent / MOST_CELLS))

    def once(self, work: Callable[["Site", *Arguments], T], *arguments: *Arguments) -> T:
        """`work(self, *arguments)`, through the cache."""
        return CACHE.get((work, self._name, *arguments), lambda: work(self, *arguments))

    def cell(self, level: int) -> float:
        """Metres."""
        return self.ground.extent / self.surface.home.cells_across(level)

    def level_for(self, cell: float) -> int:
        """The finest whose cells are at least this large, unless it would have too few."""
        level = self.surface.home.level
        while self.cell(level) > self.ground.extent / FEWEST_CELLS or self.cell(level + 1) >= cell:
            level += 1
        return level

    def window(self, level: int, box: Box) -> Window:
        cell = self.cell(level)
        left, top = math.floor(box.west / cell), math.floor(box.north / cell)
        right, bottom = math.ceil(box.east / cell), math.ceil(box.south / cell)
        return Window(level, top, left, bottom - top + 1, right - left + 1)

    def survey(self, window: Window) -> Survey:
        if whole := self._surveyed_round(window):
            return whole.part(window)
        box, sampled, creeks = box_of(window, self.cell(window.level)), None, []
        if self.ground.landscape and self.has_rivers:
            cell = self.cell(self.level)
            around = self.window(self.level, box.grown(FARTHEST_BANK)).grown(creek_margin(cell))
            heights = self.surface.sample(grid_of(around))
            creeks.append(creeks_of(heights, around, cell))
            sampled = around.cut(heights, window).copy() if window.level == self.level else None
        ground = self._land(window, sampled)
        water = np.zeros_like(ground.values)
        if self.has_rivers:
            water = self.waters.lake_surface(grid_of(window))
        return Survey(window, ground, water, Channels.of(self._river_tables(window) + creeks, box))

    def survey_of(self, square: Box) -> Survey:
        return self.once(Site.survey, self.window_of(square))

    def survey_round(self, square: Box, rim: int) -> Survey:
        """With so many points more on each side. Surveys within it are then cut from it."""
        window = self.window_of(square)
        build = partial(self.survey, window.grown(rim))
        return CACHE.get((Site.survey_round, self._name, window), build)

    def land(self, window: Window) -> Patch:
        whole = self._surveyed_round(window)
        return whole.land(window) if whole else self._land(window, None)

    def surveyed_water(self, grid: Grid) -> Floats | None:
        """`Waters.lake_surface`, if a survey that is at hand has the same points."""
        if not self.has_rivers or any(axis.stride(self.level) != 1 for axis in grid):
            return None
        whole = self._surveyed_round(window := grid.window(self.level))
        return whole.window.cut(whole.water, window) if whole else None

    def rivers(self, window: Window) -> Reaches:
        return self.waters.reaches(grid_of(window))

    def river_channels(self, box: Box) -> Array:
        """A survey's segments, without the shallows at the rivers' mouths."""
        window = self.window(self.level, box)
        if whole := self._surveyed_round(window):
            return without_creeks(whole.channels.near(box))
        return Channels.of(self._river_tables(window), box).segments

    def noise(self, stream: str, window: Window, coarser: int) -> Floats:
        """From 0 to 1, and smooth over about `2 ** coarser` cells."""
        coarse = window.covering(window.level - coarser).grown(2)
        values = Offsets(self.ground.seed, f"fitting {stream}").uniform(coarse)
        side = float(1 << coarser)
        patch = Patch(coarse.left * side, coarse.top * side, side, values)
        return patch.at(window.column_numbers(), window.row_numbers()[:, None]).astype(np.float32)

    def chance(self, *key: object) -> Draw:
        name = blake2b(repr(key).encode(), digest_size=8).hexdigest()
        chance, calls = Chance(self.ground.seed, f"fitting {name}"), iter(range(2**62))
        return lambda count: chance.shares(Window(0, next(calls), 0, 1, count))

    def square_of(self, east: float, south: float) -> Square:
        return math.floor(east / self.square.east), math.floor(south / self.square.south)

    def box_of(self, square: Square) -> Box:
        return self.square.moved(square[0] * self.square.east, square[1] * self.square.south)

    def window_of(self, square: Box) -> Window:
        return on_coarse_points(self.window(self.level, square.grown(-1e-3)))

    def _land(self, window: Window, sampled: Floats | None) -> Patch:
        grid, cell = grid_of(window), self.cell(window.level)
        heights = self.surface.sample(grid) if sampled is None else sampled
        if self.has_rivers:
            self.waters.cut_channels(heights, grid)
        return Patch(window.left * cell, window.top * cell, cell, heights)

    def _river_tables(self, window: Window) -> list[Array]:
        """They include a river's way through a lake, which filling the lake must leave open."""
        if not self.has_rivers:
            return []
        box = box_of(window, self.cell(window.level))
        grid = grid_of(self.window(self.level + RIVER_DETAIL, box.grown(FARTHEST_BANK)))
        reaches, tables = self.waters.reaches(grid), []
        for each in filter(None, (reaches, reaches.crossings)):
            tables += channels_of(each, grid, is_landscape=bool(self.ground.landscape))
        return tables

    def _surveyed_round(self, window: Window) -> Survey | None:
        """A square's survey that holds the window, if one is at hand. It only saves time."""
        if window.level != self.level:
            return None
        west, north, east, south = box_of(window, self.cell(window.level))
        x, y = (west + east) / 2, (north + south) / 2
        for place in ((x, y), (west, y), (x, north)):  # a border's survey lies on two squares
            square = self.square_of(*place)
            key = Site.survey_round, self._name, self.window_of(self.box_of(square))
            whole: Survey | None = CACHE.peek(key)
            if whole and whole.window.overlap(window) == window:
                return whole
        return None

    def _home_size(self) -> tuple[float, float]:
        level, rows, columns = self.surface.home
        return columns * self.cell(level), rows * self.cell(level)


def on_coarse_points(window: Window) -> Window:
    """Grown so that its corners are points of the coarse grid, wherever it lies."""
    level, top, left, rows, columns = window
    firsts = [first - first % COARSER for first in (top, left)]
    spans = top + rows - 1 - firsts[0], left + columns - 1 - firsts[1]
    return Window(level, firsts[0], firsts[1], *(span + -span % COARSER + 1 for span in spans))


def box_of(window: Window, cell: float) -> Box:
    _, top, left, rows, columns = window
    return Box(left * cell, top * cell, (left + columns) * cell, (top + rows) * cell)


def grid_of(window: Window) -> Grid:
    level, top, left, rows, columns = window
    return Grid(Axis(top, rows, 1, 2**level), Axis(left, columns, 1, 2**level))
