"""Gaussian offsets as a function of seed, stream, level and place. Nothing here has a state.

Only integer arithmetic and float + - * / are used, so every machine finds the same bits.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.land.quadtree.window import Outline, Window

TABLE_BITS = 14
SHUFFLE = 1516 << 20  # picked so that entries one and two apart correlate by under 0.0005
# A cell draws once from the table; its three new points take that entry and the next two.
NORTH_SIDE, WEST_SIDE, CENTRE = 0, 1, 2
# The hash's factors, each but the last with the shift that follows it.
AXIS_MIX = (
    (np.uint64(0x9E3779B97F4A7C15), np.uint64(32)),
    (np.uint64(0xBF58476D1CE4E5B9), np.uint64(29)),
)
LAST_AXIS_MIX = np.uint64(0x94D049BB133111EB)
POINT_MIX = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)
KeyedAxis = tuple[np.uint64, int, int, int]  # its key, first point, count, and period or 0


@dataclass(frozen=True)
class Offsets:
    seed: int | str
    stream: str  # each use of chance has its own, so that none disturbs another
    period: Outline | None = None  # the offsets repeat after this, for a map that tiles

    def bits(self, window: Window) -> NDArray[np.uint32]:
        """A random word for each point. Its high bits are the best mixed."""
        rows, columns = self.axes(window)
        words: NDArray[np.uint32] = _axis_words(*rows)[:, None] ^ _axis_words(*columns)
        words *= POINT_MIX[0]
        words ^= words >> np.uint32(16)
        words *= POINT_MIX[1]
        return words

    def axes(self, window: Window) -> tuple[KeyedAxis, KeyedAxis]:
        level, top, left, rows, columns = window
        period = self.period.at(level) if self.period else Outline(level, 0, 0)
        row_key, column_key = _keys(self.seed, self.stream, level)
        return (row_key, top, rows, period.rows), (column_key, left, columns, period.columns)

    def uniform(self, window: Window) -> Floats:
        """A number from 0 up to 1 for each point."""
        return (self.bits(window) >> np.uint32(8)).astype(np.float32) * np.float32(2**-24)

    def normal(self, window: Window) -> Floats:
        """A standard normal offset for each point."""
        return normal_table().take(self._entries(window), mode="wrap")

    def of_cells(self, cells: Window) -> list[Floats]:
        """Offsets for the north side, west side and centre of the cell south-east of each point."""
        entries, table = self._entries(cells), normal_table()
        return [table[part:].take(entries, mode="wrap") for part in (NORTH_SIDE, WEST_SIDE, CENTRE)]

    def _entries(self, window: Window) -> NDArray[np.intp]:
        words = self.bits(window)
        words >>= np.uint32(32 - TABLE_BITS)
        return words.astype(np.intp)


@lru_cache(maxsize=1024)
def _keys(seed: int | str, stream: str, level: int) -> tuple[np.uint64, np.uint64]:
    digest = blake2b(f"{stream}/{level}/{seed}".encode(), digest_size=16, salt=b"\3").digest()
    row_key, column_key = np.frombuffer(digest, "<u8")
    return row_key, column_key


@lru_cache(maxsize=32)
def _axis_words(key: np.uint64, first: int, count: int, period: int) -> NDArray[np.uint32]:
    """Kept, since all the strips of a map have the same columns."""
    numbers = np.arange(first, first + count, dtype=np.int64)
    return _scramble((numbers % period if period else numbers).view(np.uint64) + key)


def _scramble(numbers: NDArray[np.uint64]) -> NDArray[np.uint32]:
    for factor, shift in AXIS_MIX:
        numbers = numbers * factor
        numbers ^= numbers >> shift
    return (numbers * LAST_AXIS_MIX >> np.uint64(32)).astype(np.uint32)


@cache
def normal_table() -> Floats:
    """Evenly spaced quantiles of the normal distribution, shuffled, with two spare at the end."""
    step, count = 2.0**-10, 2**TABLE_BITS
    middles = (np.arange(7 * 1024) + 0.5) * step
    density = 1 - middles * middles * 2.0**-25
    for _ in range(24):  # exp(-x*x/2) by squaring: each platform's own exp rounds differently
        density *= density
    area = np.concatenate(([0.0], np.cumsum(density)))
    wanted = (np.arange(count // 2) + 0.5) / (count // 2) * area[-1]
    below = np.searchsorted(area, wanted) - 1
    upper_half = (below + (wanted - area[below]) / density[below]) * step
    quantiles = np.concatenate((-upper_half, upper_half)).astype(np.float32)
    places = np.arange(count, dtype=np.uint64)
    keys = _scramble(places + np.uint64(SHUFFLE)).astype(np.uint64) * np.uint64(count) + places
    shuffled = quantiles[np.argsort(keys)]
    return np.concatenate((shuffled, shuffled[:2]))
