"""What waves make of a straight shore, and what finer levels make of an inlet."""

import numpy as np
from built import land_joined_to
from numpy.lib.stride_tricks import sliding_window_view

import terrain
from terrain.land.erosion.local.coasts import cut_coast, surf_level
from terrain.land.erosion.local.geology import Geology
from terrain.land.quadtree.window import Outline, Window
from terrain.recipe.ground import Ground

F = np.float32
SHORE = 12


def with_beach(slope):
    """Whether each point along it has lost half of its height, one cell inland."""
    geology = Geology(Ground(seed=1, landscape="mountains"), Outline())
    window = Window(surf_level(geology), 0, 0, 2 * SHORE, 2000)
    level = np.zeros((window.rows, window.columns), F)
    steep = level + slope * geology.cell(window.level)
    ground = steep * (np.arange(window.rows, dtype=F)[:, None] - SHORE)
    cut = ground.copy()
    cut_coast(geology, window, ground <= 0, steep, level, cut, level.copy(), level + 1)
    assert np.array_equal(cut > 0, ground > 0)
    return cut[SHORE + 1] < ground[SHORE + 1] / 2


def test_a_gentle_coast_is_mostly_beach_and_a_steep_one_has_a_few_coves():
    assert with_beach(0.15).mean() > 0.6
    assert 0.02 < with_beach(0.7).mean() < 0.3


def test_narrow_inlets_do_not_shrink_to_threads():
    """This island has straits that are one point wide at the first level. With those left to
    shrink, 320 samples of sea lie behind a thread. A few lie behind skerries anyway."""
    options = {"landscape": "hills", "shape": "island", "extent": 4096, "seed": 7, "size": 2049}
    is_sea = terrain.generate(**options).height <= 0
    is_wide = sliding_window_view(is_sea, (3, 3)).all(axis=(2, 3))
    is_inlet = land_joined_to(is_sea, 0, 0)[1:-1, 1:-1] & is_wide
    assert np.count_nonzero(is_inlet & ~land_joined_to(is_wide, 0, 0)) < 100
