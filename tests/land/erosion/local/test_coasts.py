"""What waves make of a straight shore."""

import numpy as np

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
