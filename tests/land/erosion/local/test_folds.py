"""Basins and their hogbacks, from the beds alone and in the finished ground."""

import numpy as np
import pytest

import terrain
from terrain.land.erosion.local.folds import INNER_HOGBACK, OUTER_HOGBACK, Folds, wavelength
from terrain.land.erosion.local.geology import Geology, Traits
from terrain.land.quadtree.window import Outline
from terrain.recipe.ground import Ground

F = np.float32


def beds_under(seed, level, **options):
    geology = Geology(Ground(seed=seed, landscape="hills", **options), Outline())
    return Traits(geology, geology.home.window(level))


def test_a_wavelength_is_measured_across_the_crests():
    assert wavelength((3, -4), 7, None) == pytest.approx(128 / 5)


@pytest.mark.parametrize("dip", [0.6, 1, 1.4])
def test_a_hogback_is_as_wide_however_its_beds_dip_and_is_steeper_towards_its_range(dip):
    cells = np.linspace(-2, 3, 501, dtype=F)[None]
    folds = Folds(INNER_HOGBACK + cells * F(dip), 0 * cells + F(dip), 0 * cells + 9)
    heights = folds.hogbacks()[0]
    assert heights[200] == pytest.approx(1)
    assert heights[[100, 300]] == pytest.approx((0.5, 2 / 3), abs=0.02)


@pytest.mark.parametrize("seed", [4, 5, 7])
def test_basins_lie_low_and_hogbacks_stand_above_the_ground_on_both_sides(seed):
    heights = terrain.generate(seed=seed, landscape="hills", size=257, sea=0).height
    past, _, facies = beds_under(seed, 8, sea=0).folds
    assert np.median(heights[past > 0]) < 0.75 * np.median(heights[past < -5])

    def along(line):
        return np.median(heights[(np.abs(past - line) < 0.5) & (facies > 0)])

    beyond = (INNER_HOGBACK + OUTER_HOGBACK) / 2
    assert along(INNER_HOGBACK) > max(along(1), along(beyond)) + 50


def test_more_plains_widen_the_basins_and_the_users_own_land_has_none():
    few, many = (beds_under(5, 6, plains=share).basins.mean() for share in (0.1, 0.9))
    assert many > few + 0.2
    assert not beds_under(5, 6, corners=(900, 300, 100, 600)).basins.any()
