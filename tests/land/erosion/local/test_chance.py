"""A landscape's compiled noise is that of every other map."""

import numpy as np
import pytest

from terrain.land.erosion.local.chance import Chance
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Outline, Window


@pytest.mark.parametrize("period", [None, Outline(2, 3, 4)])
@pytest.mark.parametrize("corner", [(0, 0), (-37, -5), (10**9 << 14, -(10**9) << 14)])
def test_it_draws_the_same_offsets(period, corner):
    window = Window(6, *corner, 70, 131)
    ours, usual = (kind("a seed", "a stream", period).normal(window) for kind in (Chance, Offsets))
    assert 0.9 < ours.std() < 1.1
    assert np.array_equal(ours, usual)
