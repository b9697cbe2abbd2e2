"""The kernels under towns and roads, against plain geometry."""

import numpy as np
import pytest

from terrain.land.cones import under
from terrain.land.fitting.lines import segments_of
from terrain.land.fitting.spline import add_enlarged
from terrain.land.fitting.strokes import mark, strokes


@pytest.mark.parametrize("seed", range(5))
def test_marks_and_strokes_cover_the_samples_within_reach_of_a_segment(seed):
    random = np.random.default_rng(seed)
    segments = np.hstack((random.uniform(-20, 120, (6, 6)), random.uniform(1, 5, (6, 2))))
    east, south = np.linspace(0, 100, 81), np.linspace(0, 100, 67)
    samples = east + 1j * south[:, None]
    expected = np.zeros(samples.shape, bool)
    for x, y, _, end_x, end_y, _, half, reach in segments:
        start, run = complex(x, y), complex(end_x - x, end_y - y)
        foot = start + run * np.clip(((samples - start) / run).real, 0, 1)
        expected |= abs(samples - foot) < half + reach
    marked, stroked = np.zeros_like(expected), np.zeros_like(expected)
    mark(segments, east, south, marked, True)
    stroked[strokes(segments, east, south).samples] = True
    assert 0 < expected.mean() < 1
    assert np.array_equal(marked, expected)
    assert np.array_equal(stroked, expected)


def test_a_rounded_hold_is_the_plain_one_beside_a_straight_line_however_it_is_divided():
    stops = np.sort(np.r_[-50, np.random.default_rng(0).uniform(-50, 150, 40), 150])
    line = np.column_stack((stops, 20 + stops * 0.6, stops * 0))
    segments, places = segments_of(line, 3, 8), np.linspace(0, 100, 101)
    plain, rounded = (strokes(segments, places, places, rounded=each) for each in (False, True))
    assert np.ptp(plain.hold) > 0.9
    assert rounded.hold == pytest.approx(plain.hold, abs=1e-4)


def test_an_enlarged_plane_is_that_plane():
    rows, columns = np.indices((9, 12), np.float32)
    fine = np.ones((33, 45), np.float32)
    add_enlarged(3 * rows - 2 * columns, 4, fine)
    rows, columns = np.indices(fine.shape) / 4
    assert fine[4:-4, 4:-4] == pytest.approx((1 + 3 * rows - 2 * columns)[4:-4, 4:-4], abs=1e-4)


def test_the_cone_on_one_low_point_is_round():
    values = np.full((41, 41), 1e6, np.float32)
    values[15, 22] = 0
    rows, columns = np.indices(values.shape)
    cone = 2 * np.hypot(rows - 15, columns - 22)
    assert under(values, np.float32(2)) == pytest.approx(cone, rel=0.03)
