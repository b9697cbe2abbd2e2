"""A map of any size is about as crisp as one whose samples lie on a level's points."""

import numpy as np
import pytest

import terrain
from terrain.land.erosion.local.sharpening import sharpened
from terrain.land.quadtree.grid import from_array
from terrain.land.quadtree.window import Window

ROWS, COLUMNS = np.mgrid[:9, :9].astype(np.float32)


def sharp(heights):
    return sharpened(from_array(heights, 3, wrap=False)).heights(Window(3, 0, 0, 9, 9))


def test_a_plane_stays_as_it_is():
    assert sharp(3 * ROWS - COLUMNS) == pytest.approx(3 * ROWS - COLUMNS)


def test_the_foot_of_a_slope_gets_no_moat():
    assert sharp(np.maximum(COLUMNS - 4, 0) * 10).min() == 0


@pytest.mark.parametrize("kind", ["mountains", "plateau"])
def test_a_size_for_unreal_keeps_the_small_forms(kind):
    def curvature(size):
        height = terrain.generate(seed=1, landscape=kind, size=size).height
        return np.abs(np.diff(height, 2)).mean() * (size - 1) ** 2

    assert 0.83 < curvature(505) / curvature(513) < 1.05  # a B-spline alone keeps 0.72
