"""Values on the endless lattice of one level, worked out on demand and kept in square blocks."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.cache import CACHE, Index
from terrain.land.quadtree.window import Window
from terrain.strips import free_threads, map_parts

LONGEST_RUN = 624  # points; more would push the sweeps' arrays out of the processor's cache
THINNEST_BAND = 96  # points; a thread with fewer rows would spend most of its time on margins
SPARE_KEYS = 4096  # how many may pile up before those of dropped pieces are cleared out
Block = tuple[int, int]


class Piece(NamedTuple):
    """A rectangle of blocks that were built together."""

    window: Window
    stack: Floats


class Blocks:
    """`build(window)` gives a stack of arrays, and the same value for a point in any window.

    Missing blocks are built together, since each build pays for a margin. `prepare(window)` fetches
    what a build reads, so that threads working side by side do not each make it.
    """

    def __init__(
        self,
        level: int,
        side: int,
        build: Callable[[Window], Floats],
        prepare: Callable[[Window], object] = lambda window: None,
        *,
        is_centred: bool = True,
    ) -> None:
        self.level, self._side, self._build, self._prepare = level, side, build, prepare
        self._shift = side // 2 * is_centred  # so that a tile, and its parent, end inside a block
        self._keys = Index()  # in the cache, of the piece that has each block
        self._most_keys = SPARE_KEYS

    def read(self, window: Window, planes: slice = slice(None)) -> Floats:
        pieces = self.fetch(window)
        count = len(pieces[0].stack[planes])
        stack = np.empty((count, window.rows, window.columns), np.float32)
        for place, values in pieces:
            shared = window.overlap(place)
            assert shared is not None
            window.cut(stack, shared)[:] = place.cut(values[planes], shared)
        return stack

    def fetch(self, window: Window) -> list[Piece]:
        """Pieces that cover the window."""
        first, last = self._corners(window)
        corner: Piece | None = CACHE.peek(self._keys.get(first))
        if corner and corner.window.overlap(window) == window:
            return [corner]
        blocks = _between(first, last)
        keys = list(map(self._keys.get, blocks))
        kept = {key: piece for key in dict.fromkeys(keys) if (piece := CACHE.peek(key))}
        missing = [block for block, key in zip(blocks, keys, strict=True) if key not in kept]
        return [*kept.values(), *(self._built(missing) if missing else ())]

    def _corners(self, window: Window) -> list[Block]:
        """The first and last blocks that it touches."""
        _, top, left, rows, columns = window
        return [
            ((y + self._shift) // self._side, (x + self._shift) // self._side)
            for y, x in ((top, left), (top + rows - 1, left + columns - 1))
        ]

    def _built(self, missing: list[Block]) -> list[Piece]:
        parts = list(_rectangles(missing, LONGEST_RUN // self._side))
        if len(parts) == 1:
            parts = self._shared(*parts[0])
        if len(parts) > 1:
            ys, xs = zip(*missing, strict=True)
            self._prepare(self._window((min(ys), min(xs)), (max(ys), max(xs))))
        parts.sort(key=lambda part: -math.prod(self._window(*part)[3:]))  # so that all end together
        builds = [partial(self._build, self._window(*part)) for part in parts]
        stacks = map_parts(builds, "Eroding")
        return [self._kept(stack, *part) for stack, part in zip(stacks, parts, strict=True)]

    def _kept(self, stack: Floats, first: Block, last: Block) -> Piece:
        # Copied by the thread that asked: each other one would grow a heap of its own.
        key, piece = object(), Piece(self._window(first, last), stack.copy())
        CACHE.get(key, lambda: piece)
        self._keys.update(dict.fromkeys(_between(first, last), key))
        if len(self._keys) > self._most_keys:
            self._keys = Index(each for each in self._keys.copy().items() if each[1] in CACHE)
            self._most_keys = 2 * len(self._keys) + SPARE_KEYS
        return piece

    def _shared(self, first: Block, last: Block) -> list[tuple[Block, Block]]:
        """A band of the rectangle for each free thread."""
        rows = last[0] - first[0] + 1
        bands = max(1, min(free_threads(), rows * self._side // THINNEST_BAND, rows))
        runs = _runs(first[0], last[0], -(-rows // bands))
        return [((top, first[1]), (bottom, last[1])) for top, bottom in runs]

    def _window(self, first: Block, last: Block) -> Window:
        top, left = (number * self._side - self._shift for number in first)
        rows, columns = ((b - a + 1) * self._side for a, b in zip(first, last, strict=True))
        return Window(self.level, top, left, rows, columns)


def build_side_by_side(*wanted: tuple[Blocks, Window]) -> None:
    """A first piece of each, for builds that would gain nothing from being shared out in bands."""
    parts = [(blocks, blocks._corners(window)) for blocks, window in wanted]
    for blocks, part in parts:
        blocks._prepare(blocks._window(*part))
    builds = [partial(blocks._build, blocks._window(*part)) for blocks, part in parts]
    for stack, (blocks, part) in zip(map_parts(builds, "Eroding"), parts, strict=True):
        blocks._kept(stack, *part)


def _between(first: Block, last: Block) -> list[Block]:
    return list(product(range(first[0], last[0] + 1), range(first[1], last[1] + 1)))


def _rectangles(blocks: list[Block], longest: int) -> Iterator[tuple[Block, Block]]:
    """The first and last blocks of rectangles that cover these, which come row by row."""
    spans = []
    for row, members in groupby(blocks, lambda block: block[0]):
        columns = [column for _, column in members]
        spans.append((row, columns[0], columns[-1]))
    for _, group in groupby(enumerate(spans), lambda each: (each[1][0] - each[0], each[1][1:])):
        band = [span for _, span in group]
        (top, west, east), bottom = band[0], band[-1][0]
        runs = product(_runs(top, bottom, longest), _runs(west, east, longest))
        yield from (((y, x), (last_y, last_x)) for (y, last_y), (x, last_x) in runs)


def _runs(first: int, last: int, longest: int) -> list[tuple[int, int]]:
    count = last - first + 1
    parts = -(-count // longest)
    return [
        (first + count * part // parts, first + count * (part + 1) // parts - 1)
        for part in range(parts)
    ]
