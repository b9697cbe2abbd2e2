"""The kernels under towns and roads, against plain geometry."""

import numpy as np
import pytest

from terrain.land.cones import under
from terrain.land.fitting.heap import CHILDREN, NO_KEY, POINT, drop_first, key_of, offer
from terrain.land.fitting.lines import segments_of
from terrain.land.fitting.search import cheapest_way, hasty_guesses
from terrain.land.fitting.spline import add_enlarged
from terrain.land.fitting.strokes import draw, mark, strokes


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


def test_a_drawn_line_covers_its_own_area():
    segments, places = segments_of(np.array([(20.0, 25, 0), (80, 70, 0)]), 3, 2.5), np.arange(101.0)
    covers = np.zeros((2, 101, 101), np.float32)
    draw(segments, places, places, 1.0, np.array((0.0, 2)), covers)
    halves = np.array((3, 5))
    assert covers.sum(axis=(1, 2)) == pytest.approx(2 * halves * 75 + np.pi * halves**2, rel=0.01)


def test_a_heap_gives_its_points_back_by_their_last_cost():
    random = np.random.default_rng(0)
    keys, slots, size = np.full(200 + CHILDREN, NO_KEY), np.full(200, -1, np.int32), 0
    costs = np.full(200, 1000.0)
    for point in [*range(200), *random.integers(200, size=300)]:
        costs[point] -= random.integers(1, 40)
        size = offer(keys, slots, size, key_of(costs[point], point))
    points = []
    while size:
        points.append(keys[0] & POINT)
        size = drop_first(keys, slots, size)
    assert points == np.argsort(costs, kind="stable").tolist()


def test_a_search_that_leaves_points_behind_still_finds_its_way_out_of_a_blind_alley():
    toll = np.ones((21, 60), np.float32)
    toll[[7, 8, 12, 13], 8:50] = toll[7:14, 48:50] = np.inf  # it points straight at the end
    starts, ends = np.full((2, *toll.shape), np.inf, np.float32)
    starts[10, 10] = ends[10, 55] = 0
    guesses = hasty_guesses(ends, 50)
    way, cost = cheapest_way(np.zeros_like(toll), toll, starts, ends, guesses, 10, 0.1, 2, lag=100)
    assert way[[0, -1]].tolist() == [[10, 10], [10, 55]]
    assert way[:, 1].min() < 8 and np.isfinite(toll[*way.T]).all() and cost < np.inf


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
