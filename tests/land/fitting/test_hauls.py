"""The long roads of a whole 25.6 km square, in steep country."""

from functools import cache

import numpy as np
import pytest
from built import grades, road_groups, vertices

import terrain
from terrain.land.fitting.contours import slide_to_contour
from terrain.land.fitting.going import Route
from terrain.land.fitting.roads import _pin_own_crossings

WORLDS = [("plateau", 2), ("glacial", 3), ("mountains", 1), ("eroded", 3), ("plain", 3)]
LANDS = {"eroded": {"erode": True}, "plain": {}}
ZOOM, TILE = 4, 1600


@cache
def settled(kind, seed, **more):
    land = LANDS.get(kind, {"landscape": kind})
    return terrain.generate(**{"size": 129} | land | more, seed=seed, towns=12, sea=0)


def steepest_tile(made):
    """Where its roads climb the most."""
    lines = [vertices(road) for road in made.features("road")]
    places = np.concatenate([line[1:, :2] for line in lines])
    rises = np.concatenate([np.abs(np.diff(line[:, 2])) for line in lines])
    climbs = np.histogram2d(*places.T, 2**ZOOM, [(0, TILE * 2**ZOOM)] * 2, weights=rises)[0]
    return ZOOM, *map(int, np.unravel_index(climbs.argmax(), climbs.shape))


@pytest.mark.parametrize(("kind", "seed"), WORLDS)
def test_every_town_is_reached_and_few_roads_are_tracks(kind, seed):
    made = settled(kind, seed)
    roads, towns = made.features("road"), made.features("town")
    assert len(towns) == 12
    assert len(set(road_groups(made))) == 1
    assert np.mean([road["properties"]["grade"] > 0.1 for road in roads]) < 0.15


@pytest.mark.parametrize(("kind", "seed"), WORLDS)
def test_hairpins_keep_their_grade_on_the_exported_ground(kind, seed):
    made = settled(kind, seed, size=1025, tile=steepest_tile(settled(kind, seed)))
    metres = 0
    for road in made.features("road"):
        rises, line = grades(made, road)
        breaks = np.append(0, np.hypot(*np.diff(line[:, :2], axis=0).T) > 1.01).cumsum()
        is_unbroken = breaks[20:] == breaks[:-20]  # by the tile's edge
        assert rises[is_unbroken].max(initial=0) <= road["properties"]["grade"]
        metres += len(line)
    assert metres > 2 * TILE


def test_a_line_that_strays_across_a_cliff_is_slid_back_to_its_contour():
    cell, slope = 25.0, 2
    cliff = np.tile(np.arange(40, dtype=np.float32) * cell * slope, (200, 1))
    south = np.linspace(500, 4500, 401)
    line = np.column_stack((500 + 15 * np.sin((south - 500) * np.pi / 200), south))
    before = line.copy()
    slide_to_contour(line, np.full(2, 500.0 * slope), 0.02, 0.0, 0.0, cell, cliff)
    assert np.ptp(before[:, 0]) * slope == pytest.approx(60)
    assert np.ptp(line[:, 0]) * slope < 15
    assert np.array_equal(line[[0, -1]], before[[0, -1]])


def test_a_route_over_a_step_needs_half_of_what_its_grade_cannot_climb():
    heights = np.array([0, 0, 0, 70, 70, 70.0])
    route = Route(None, None, np.arange(6) * 100.0, heights, cost=0)
    assert route.cut(0.1) == pytest.approx(30)
    assert route.cut(0.7) == pytest.approx(0)


def test_a_road_that_crosses_itself_is_level_past_the_other_bed():
    corners = np.array([(-50, 0), (50, 0), (50, 50), (0, 50), (0, -50)])
    along = np.arange(31) * 10.0
    plan = [np.interp(along, (0, 100, 150, 200, 300), each) for each in corners.T]
    fixed = np.full(31, np.inf)
    _pin_own_crossings(np.column_stack((*plan, along / 100)), along, 3.2, fixed)
    assert np.flatnonzero(fixed < np.inf).tolist() == [4, 5, 6, 24, 25, 26]
    assert set(fixed) == {1.5, np.inf}
