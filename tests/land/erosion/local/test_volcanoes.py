"""Cinder cones and their lava, alone and in the finished plateau."""

from functools import cache

import numpy as np
import pytest

import terrain
from terrain.cache import CACHE
from terrain.land.erosion.local.geology import Geology
from terrain.land.erosion.local.stencils import blur
from terrain.land.erosion.local.volcanoes import _erupt, standing, volcanics
from terrain.land.quadtree.window import Outline, Window
from terrain.recipe.ground import Ground

F = np.float32
CAPROCK = 1270


def geology_of(seed=3, landscape="plateau", **options):
    return Geology(Ground(seed=seed, landscape=landscape, **options), Outline())


@cache
def plateau(seed, size=513, **options):
    return terrain.generate(landscape="plateau", seed=seed, size=size, **options).height


def test_a_crater_lies_below_its_rim_and_drains_towards_its_lava():
    cone, lava = np.zeros((2, 101, 201), F)
    _erupt(np.array([[(50.0, 50), (50, 150)]]), np.array([(40, 100, 0.38, 10)], F), cone, lava)
    vent = cone[50, 50]
    assert min(cone[:50, 50].max(), cone[51:, 50].max(), cone[50, :50].max()) > 1.2 * vent
    assert (np.diff(cone[50, 52:]) <= 0).all()
    assert not cone[:9].any()
    assert lava[50, 140] > 0.9
    assert not lava[:, :30].any()


@pytest.mark.parametrize("seed", [1, 3])
def test_cones_rise_above_the_caprock_in_a_small_part_of_the_square(seed):
    heights = plateau(seed)
    assert CAPROCK + 150 < heights.max() < 1.3 * CAPROCK
    assert np.mean(heights > CAPROCK + 30) < 0.08


def test_finer_levels_draw_the_cones_sharp():
    """Without that, the finest forms of the two would hardly agree."""
    geology = geology_of()
    rise, heights = volcanics(geology, geology.home.window(9)).rise, plateau(3)
    is_cone = heights > CAPROCK + 50
    own, shown = ((each - blur(each, 1))[is_cone] for each in (rise, heights))
    assert np.corrcoef(own, shown)[0, 1] > 0.6


def test_a_cone_that_was_levelled_is_hardly_drawn_again():
    geology, parent = geology_of(), Window(8, 0, 0, 256, 256)
    window, rise = Window(9, 0, 0, 512, 512), volcanics(geology, parent).rise
    kept, levelled = (standing(geology, parent, window, each + 1200) for each in (rise, 0 * rise))
    is_bold = np.abs(kept.rise - blur(kept.rise, 2)) > 15
    assert kept.cover[is_bold].mean() > 0.7
    assert levelled.cover[is_bold].mean() < 0.25


def test_relief_is_the_height_of_the_caprock():
    usual, lower = (np.quantile(plateau(3, **own), 0.85) for own in ({}, {"relief": CAPROCK / 2}))
    assert lower == pytest.approx(usual / 2, rel=0.04)


@pytest.mark.parametrize(
    "options",
    [{"extent": 2048}, {"extent": 100_000}, {"corners": (9, 3, 1, 6)}, {"landscape": "hills"}],
)
def test_there_are_none_at_other_scales_or_on_other_land(options):
    window = Window(7, 0, 0, 256, 256)
    assert volcanics(geology_of(), window).rise.any()
    assert not volcanics(geology_of(**options), window).rise.any()


def test_a_tile_in_a_volcanic_field_is_that_part_of_the_whole_map():
    whole = plateau(3, size=1025)
    y, x = (each // 64 for each in np.unravel_index(whole[:-1, :-1].argmax(), (1024, 1024)))
    CACHE.clear()
    tile = plateau(3, size=65, tile=(4, int(x), int(y)))
    assert np.array_equal(tile, whole[64 * y :, 64 * x :][:65, :65])


def test_a_wrapped_plateau_repeats_its_volcanoes():
    geology = geology_of(wrap=True)
    home, far = (volcanics(geology, Window(8, 0, left, 256, 256)).rise for left in (0, 256 * 10**9))
    assert home.any()
    assert np.array_equal(home, far)
