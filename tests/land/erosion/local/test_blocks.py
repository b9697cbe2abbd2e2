"""A level's values, kept in blocks."""

import numpy as np

from terrain.cache import CACHE
from terrain.land.erosion.local import blocks
from terrain.land.quadtree.window import Window


def places(window):
    rows, columns = np.meshgrid(window.row_numbers(), window.column_numbers(), indexing="ij")
    return np.stack((rows, columns)).astype(np.float32)


def counting():
    built = []

    def build(window):
        built.append(window.rows * window.columns)
        return places(window)

    return blocks.Blocks(5, 16, build), built


def test_only_what_is_missing_is_built():
    level, built = counting()
    left, both = Window(5, -8, -8, 32, 32), Window(5, -8, -8, 32, 64)
    for window in left, both, both.grown(-3):
        assert np.array_equal(level.read(window), places(window))
    assert sum(built) == 32 * 64


def test_what_the_cache_has_dropped_is_built_again_and_forgotten(monkeypatch):
    monkeypatch.setattr(blocks, "SPARE_KEYS", 8)
    level, built = counting()
    for left in [*range(-8, 1600, 16), 1592]:
        CACHE.clear()
        window = Window(5, -8, left, 16, 16)
        assert np.array_equal(level.read(window), places(window))
    assert len(built) == 102
    assert len(level._keys) < 12
