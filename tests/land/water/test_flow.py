"""Drainage and erosion kernels against closed-form answers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from terrain.land.canvas import Canvas
from terrain.land.erosion.lattice.sculpt import incise, slump
from terrain.land.water.flow import route_flow
from terrain.land.water.lakes import lake_surfaces


def drained(heights, wrap=False):
    canvas = Canvas(1, heights.shape, len(heights), wrap)
    heights = heights.astype(np.float32)
    return route_flow(heights, canvas.exits(heights), canvas.chance("flow"), wrap=wrap)


def from_centre(side):
    y, x = np.indices((side, side)) - side // 2
    return np.hypot(y, x), np.arctan2(y, x)


@st.composite
def rough_ground(draw):
    """Whole numbers, so that there are flats and ties as well as hollows."""
    generator = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = draw(st.integers(3, 24)), draw(st.integers(3, 24))
    return generator.integers(draw(st.integers(-1, 1)), 12, shape).astype(np.float32)


@given(rough_ground(), st.booleans())
def test_drainage_areas_sum_to_the_lands_area(heights, wrap):
    order, receiver, beside, _, area = drained(heights, wrap)
    assert area[receiver == np.arange(heights.size)].sum() == (heights > 0).sum() == order.size
    place = np.full(heights.size, -1)
    place[order] = np.arange(order.size)
    assert (place[receiver[order]] <= place[order]).all()
    assert (place[beside[order]] <= place[order]).all()


@given(rough_ground())
def test_lakes_stand_where_slow_draining_leaves_them(heights):
    fixed = heights <= 0
    fixed[[0, -1]] = fixed[:, [0, -1]] = True
    water = np.where(fixed, np.maximum(heights, 0), np.inf)
    for _ in range(heights.size):
        around = np.lib.stride_tricks.sliding_window_view(np.pad(water, 1, "edge"), (3, 3))
        water = np.where(fixed, water, np.maximum(heights, around.min(axis=(2, 3))))
    expected = np.where((water > heights) & ~fixed, water, 0)
    assert np.array_equal(lake_surfaces(heights, drained(heights), 1), expected)


def test_a_bowl_holds_one_level_lake_up_to_its_notch():
    distance, _ = from_centre(101)
    heights = np.where(distance < 40, 50 + distance, 130 - distance).astype(np.float32)
    heights[50, 75:] = np.minimum(heights[50, 75:], np.linspace(75, 70, 26))
    levels = lake_surfaces(heights, drained(heights), 1)
    assert np.unique(levels).tolist() == [0, 75]
    assert np.array_equal(levels > 0, distance < 25)


def test_flow_leaves_a_cone_evenly_in_all_directions():
    distance, bearing = from_centre(601)
    area = drained(290 - distance).area.reshape(distance.shape)
    # The sixteen sectors are centred in turn on the grid's eight directions and between them.
    sector = np.rint(bearing / (np.pi / 8)).astype(int) % 16
    shore = distance >= 290
    leaving = np.bincount(sector[shore], area[shore])
    assert np.abs(leaving / leaving.mean() - 1).max() < 0.12


def steady_state(heights, give, talus=1e6):
    order, receiver, beside, is_diagonal, area = drained(heights)
    everywhere = np.ones(heights.size, np.float32)
    # Rock far above the ground rises evenly: the classic case, with uplift over erodibility 1.
    rock, gives = everywhere * 1e7, (give(np.maximum(area, 1)) / 1e7).astype(np.float32)
    steady = incise(
        order,
        receiver,
        beside,
        is_diagonal,
        rock,
        gives,
        everywhere * talus,
        0 * everywhere,
        1e-6 * everywhere,
        0.0,
    )
    return steady.reshape(heights.shape), order, receiver, is_diagonal, area


def test_steady_slope_follows_the_stream_power_law():
    distance, _ = from_centre(129)
    heights = (60 - distance) * np.random.default_rng(1).uniform(0.9, 1.1, distance.shape)
    for _ in range(30):
        heights, order, receiver, is_diagonal, area = steady_state(heights, lambda area: area**-0.5)
    streams = order[area[order] >= 8]
    flat = heights.ravel()
    slope = (flat[streams] - flat[receiver[streams]]) / np.where(is_diagonal[streams], 2**0.5, 1)
    exponent, steepness = np.polyfit(np.log(area[streams]), np.log(slope), 1)
    assert exponent == pytest.approx(-0.5, abs=0.03)
    assert np.exp(steepness) == pytest.approx(1, rel=0.12)


def test_ground_at_the_talus_angle_is_a_round_cone():
    distance, _ = from_centre(201)
    steady, *_ = steady_state(95 - distance, lambda area: 1e4 + 0 * area, talus=0.5)
    inside = distance < 90
    assert np.abs(steady - 0.5 * (95 - distance))[inside].max() < 0.7


def test_a_wall_slumps_to_the_talus_angle():
    heights = np.zeros((5, 12), np.float32)
    heights[:, 3:9] = 10
    slump(heights, np.full_like(heights, 2), False)
    assert heights[2].tolist() == [0, 0, 0, 2, 4, 6, 6, 4, 2, 0, 0, 0]
