"""The land as planners see it: fixed grids of the world's heights and water, in metres."""

import math
from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple, TypeVar, TypeVarTuple

import numpy as np

from terrain.arrays import Floats
from terrain.cache import CACHE
from terrain.land.fitting.lines import HALF, NO_SEGMENTS, REACH, Array, Box, joined, norm, touching
from terrain.land.fitting.spline import spline_at, spline_on_grid
from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Window
from terrain.land.surface import Surface
from terrain.land.water.reaches import FLOWING, Reaches
from terrain.land.water.waters import Waters
from terrain.recipe.ground import Ground

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
FINEST_CELL = 5.5  # metres; a road cannot turn in less
FEWEST_CELLS, MOST_CELLS = 100, 1400  # across the home square, of the grid that towns are built on
RIVER_DETAIL = 3  # levels below that grid at which the rivers' bends are read
TOWPATH = 2.0  # metres of bank that stay as they are on each side of a river
TIGHT_BEND = TOWPATH / 4  # metres from a river's vertex to the line between its neighbours
LATTICE_BED, WIDEST_BED = 0.75, 20.0  # half of a bed that is cut afterwards, in cells and in metres
RIVERSIDE = 8.0  # metres beyond the towpath over which earthworks give way to a river


class Patch(NamedTuple):
    """Values on a square grid of its own."""

    west: float
    north: float
    cell: float
    values: Array

    @property
    def east(self) -> Array:
        return self.west + np.arange(self.values.shape[1]) * self.cell

    @property
    def south(self) -> Array:
        return self.north + np.arange(self.values.shape[0]) * self.cell

    def at(self, east: Array, south: Array) -> Array:
        """A B-spline, which has no creases. Past its edges a patch carries on level."""
        columns, rows = (east - self.west) / self.cell, (south - self.north) / self.cell
        if columns.ndim == 1 and rows.shape[1:] == (1,):
            return spline_on_grid(self.values, rows.ravel(), columns)
        if columns.shape != rows.shape:
            columns, rows = np.broadcast_arrays(columns, rows)
        return spline_at(self.values, rows.ravel(), columns.ravel()).reshape(rows.shape)

    def cells(self, places: Array) -> tuple[np.ndarray, np.ndarray]:
        """The row and column nearest to each place."""
        return self.rows_at(places[..., 1]), self.columns_at(places[..., 0])

    def rows_at(self, south: Array) -> np.ndarray:
        return _nearest_points((south - self.north) / self.cell, self.values.shape[0])

    def columns_at(self, east: Array) -> np.ndarray:
        return _nearest_points((east - self.west) / self.cell, self.values.shape[1])

    def holding(self, values: Floats) -> "Patch":
        return self._replace(values=np.ascontiguousarray(values, np.float32))


def _nearest_points(places: Array, count: int) -> np.ndarray:
    points: np.ndarray = np.minimum(np.maximum(np.rint(places), 0), count - 1).astype(np.intp)
    return points


class Survey(NamedTuple):
    window: Window
    ground: Patch
    water: Floats  # the height of the sea, or of the lake at or beside each point
    channels: Array  # segments at the height of the rivers' water, which no earthwork may fill

    def part(self, window: Window) -> "Survey":
        """The window must lie within its own."""
        cell = self.ground.cell
        heights, water = (
            self.window.cut(each, window).copy() for each in (self.ground.values, self.water)
        )
        ground = Patch(window.left * cell, window.top * cell, cell, heights)
        return Survey(window, ground, water, touching(self.channels, box_of(window, cell)))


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
        ground, water = self.land(window)
        return Survey(window, ground, water, self.channels(window))

    def land(self, window: Window) -> tuple[Patch, Floats]:
        """The ground, and the height of the standing water."""
        grid, cell = grid_of(window), self.cell(window.level)
        if (heights := CACHE.peek((Site.remember, self._name, window))) is None:
            heights = self.surface.sample(grid)
            if self.has_rivers:
                self.waters.cut_channels(heights, grid)
        water = self.waters.lake_surface(grid) if self.has_rivers else np.zeros_like(heights)
        return Patch(window.left * cell, window.top * cell, cell, heights), water

    def remember(self, heights: Floats, grid: Grid, window: Window) -> None:
        """Keep a map's bare heights for `land`, if its samples include the window's points."""
        if all(axis.stride(window.level) == 1 for axis in grid):
            sampled = grid.window(window.level)
            if sampled.overlap(window) == window:
                CACHE.get((Site.remember, self._name, window), sampled.cut(heights, window).copy)

    def rivers(self, window: Window) -> Reaches:
        return self.waters.reaches(grid_of(window))

    def channels(self, window: Window) -> Array:
        """They include a river's way through a lake, which filling the lake must leave open."""
        if not self.has_rivers:
            return NO_SEGMENTS
        box = box_of(window, self.cell(window.level))
        window = self.window(self.level + RIVER_DETAIL, box)
        reaches = self.rivers(window)
        tables = (self._channels(each, window) for each in (reaches, reaches.crossings) if each)
        return touching(joined(tables), box)

    def _channels(self, reaches: Reaches, window: Window) -> Array:
        places, nodes = placed(reaches, window)
        level = reaches.bed + reaches.depth
        table = np.empty((len(nodes), 8))
        table[:, 0:2], table[:, 2] = places, level[nodes]
        table[:, 3:5] = places + reaches.run[nodes, ::-1] * reaches.cell
        table[:, 5] = level[reaches.receiver[nodes]]
        least = 0 if self.ground.landscape else min(LATTICE_BED * reaches.cell, WIDEST_BED)
        table[:, HALF] = np.maximum(reaches.half_width[nodes] * reaches.cell + TOWPATH, least)
        table[:, REACH] = RIVERSIDE
        flows = reaches.mouth[nodes] == FLOWING
        if not self.ground.landscape:
            return table.compress(flows, axis=0)
        return joined((table.compress(flows, axis=0), _chords(table, reaches, nodes)))

    def noise(self, stream: str, window: Window, coarser: int) -> Floats:
        """From 0 to 1, and smooth over about `2 ** coarser` cells."""
        coarse = window.covering(window.level - coarser).grown(2)
        values = Offsets(self.ground.seed, f"fitting {stream}").uniform(coarse)
        side = float(1 << coarser)
        patch = Patch(coarse.left * side, coarse.top * side, side, values)
        return patch.at(window.column_numbers(), window.row_numbers()[:, None]).astype(np.float32)

    def chance(self, *key: object) -> Callable[[int], Array]:
        """Gives so many numbers from 0 up to 1, and other ones at each call."""
        name = blake2b(repr(key).encode(), digest_size=8).hexdigest()
        offsets, calls = Offsets(self.ground.seed, f"fitting {name}"), iter(range(2**62))
        return lambda count: offsets.uniform(Window(0, next(calls), 0, 1, count))[0].astype(float)

    def _home_size(self) -> tuple[float, float]:
        level, rows, columns = self.surface.home
        return columns * self.cell(level), rows * self.cell(level)


def _chords(table: Array, reaches: Reaches, nodes: Array) -> Array:
    """Across the tight bends. A coarser map of a landscape leaves out every second vertex of a
    river, and has its channel there."""
    run = reaches.run * reaches.cell
    onward = run.take(reaches.receiver, axis=0)
    across = run + onward
    twice_area = np.abs(run[:, 0] * onward[:, 1] - run[:, 1] * onward[:, 0])
    is_tight = (twice_area > TIGHT_BEND * norm(*across.T))[nodes]
    chords, nodes = table.compress(is_tight, axis=0), nodes[is_tight]
    chords[:, 3:5] += onward[nodes, ::-1]
    return chords


def placed(reaches: Reaches, window: Window) -> tuple[Array, Array]:
    """The nodes' places in metres, and which node each is of. A node of a wrapped world is listed
    once for each repeat that may touch the window."""
    grid = grid_of(window)
    rows, columns = reaches.samples(grid)
    first = [axis._replace(samples=1).locate(reaches.level)[0][0] for axis in grid]
    corner = np.array(first) - np.floor((rows[0], columns[0]))  # what `samples` took off
    places = [reaches.place + (corner + shift) for shift in reaches.shifts(rows, columns)]
    nodes = np.tile(np.arange(len(reaches.place)), len(places))
    return np.concatenate(places)[:, ::-1] * reaches.cell, nodes


def box_of(window: Window, cell: float) -> Box:
    _, top, left, rows, columns = window
    return Box(left * cell, top * cell, (left + columns) * cell, (top + rows) * cell)


def grid_of(window: Window) -> Grid:
    level, top, left, rows, columns = window
    return Grid(Axis(top, rows, 1, 2**level), Axis(left, columns, 1, 2**level))
