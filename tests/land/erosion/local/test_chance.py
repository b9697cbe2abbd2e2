"""A landscape's compiled noise is that of every other map."""

import numpy as np
import pytest

from terrain.land.erosion.local.chance import Chance
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Rule, cubic
from terrain.land.quadtree.window import Outline, Window
from terrain.land.shaping.methods import Spectrum, displaced


@pytest.mark.parametrize("period", [None, Outline(2, 3, 4)])
@pytest.mark.parametrize("corner", [(0, 0), (-37, -5), (10**9 << 14, -(10**9) << 14)])
def test_it_draws_the_same_offsets(period, corner):
    window = Window(6, *corner, 70, 131)
    ours, usual = (kind("a seed", "a stream", period).normal(window) for kind in (Chance, Offsets))
    assert 0.9 < ours.std() < 1.1
    assert np.array_equal(ours, usual)


@pytest.mark.parametrize("period", [None, Outline(2, 3, 4)])
@pytest.mark.parametrize("corner", [(0, 0), (-37, -5), (10**9 + 1, -(10**9))])
@pytest.mark.parametrize("shape", [(1, 2), (70, 131)])
def test_it_makes_the_same_fields(period, corner, shape):
    window, spectrum = Window(6, *corner, *shape), Spectrum(2, 0.9)
    usual = displaced(Rule(cubic, Offsets(1, "a stream", period), spectrum), 6).heights(window)
    assert np.array_equal(Chance(1, "a stream", period).field(spectrum, window), usual)


def test_its_shares_are_a_row_of_the_usual_ones():
    window = Window(0, 7, 0, 1, 36)
    usual = Offsets(1, "a stream").uniform(window)[0]
    assert np.array_equal(Chance(1, "a stream").shares(window), usual)
