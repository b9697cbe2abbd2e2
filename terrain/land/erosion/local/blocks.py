"""Values on the endless lattice of one level, worked out on demand and kept in square blocks."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, product

import numpy as np

from terrain.arrays import Floats
from terrain.cache import CACHE
from terrain.land.quadtree.window import Window
from terrain.strips import free_threads, map_parts

LONGEST_RUN = 640  # points; more would push the sweeps' arrays out of the processor's cache
THINNEST_BAND = 96  # points; a thread with fewer rows would spend most of its time on margins
Block = tuple[int, int]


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
    ) -> None:
        self.level, self._side, self._build, self._prepare = level, side, build, prepare
        self._shift = side // 2  # so that a tile, and its parent, end inside a block
        self._name = object()  # the cache must not find a whole landscape through a key

    def read(self, window: Window, planes: slice = slice(None)) -> Floats:
        blocks, side = self.fetch(window), self._side
        _, top, left, rows, columns = window
        stack = np.empty((len(next(iter(blocks.values()))[planes]), rows, columns), np.float32)
        for (row, column), values in blocks.items():
            y, x = row * side - self._shift - top, column * side - self._shift - left
            part = values[planes, max(-y, 0) : rows - y, max(-x, 0) : columns - x]
            stack[:, max(y, 0) : y + side, max(x, 0) : x + side] = part
        return stack

    def fetch(self, window: Window) -> dict[Block, Floats]:
        _, top, left, rows, columns = window
        down, across = (
            range(first // self._side, (first + count - 1) // self._side + 1)
            for first, count in ((top + self._shift, rows), (left + self._shift, columns))
        )
        kept = {block: CACHE.peek((self._name, block)) for block in product(down, across)}
        missing = [block for block, values in kept.items() if values is None]
        parts = list(_rectangles(missing, LONGEST_RUN // self._side))
        if len(parts) == 1:
            parts = self._shared(*parts[0])
        if len(parts) > 1:
            ys, xs = zip(*missing, strict=True)
            self._prepare(self._window((min(ys), min(xs)), (max(ys), max(xs))))
        builds = [partial(self._build, self._window(*part)) for part in parts]
        for stack, (first, _) in zip(map_parts(builds, "Eroding"), parts, strict=True):
            kept |= self._kept(first, stack)
        return kept

    def _shared(self, first: Block, last: Block) -> list[tuple[Block, Block]]:
        """A band of the rectangle for each free thread."""
        rows = last[0] - first[0] + 1
        bands = max(1, min(free_threads(), rows * self._side // THINNEST_BAND, rows))
        runs = _runs(first[0], last[0], -(-rows // bands))
        return [((top, first[1]), (bottom, last[1])) for top, bottom in runs]

    def _kept(self, first: Block, stack: Floats) -> dict[Block, Floats]:
        """Copied by the thread that asked: each other one would grow a heap of its own."""
        side, (top, left) = self._side, first

        def kept(y: int, x: int) -> Floats:
            part = stack[:, y * side : (y + 1) * side, x * side : (x + 1) * side]
            return CACHE.get((self._name, (top + y, left + x)), part.copy)

        places = product(*(range(points // side) for points in stack.shape[1:]))
        return {(top + y, left + x): kept(y, x) for y, x in places}

    def _window(self, first: Block, last: Block) -> Window:
        top, left = (number * self._side - self._shift for number in first)
        rows, columns = ((b - a + 1) * self._side for a, b in zip(first, last, strict=True))
        return Window(self.level, top, left, rows, columns)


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
