"""One straight river, and the ground that is fitted to it."""

import numpy as np
import pytest

from terrain.land.erosion.local.courses import Course, courses
from terrain.land.erosion.local.floodplains import REACH, fit
from terrain.land.erosion.local.landscape import landscape_of
from terrain.land.erosion.local.network import BANK_HEIGHT, Network
from terrain.land.erosion.local.stamps import BANK, FLOOR, LEVEL, SURFACE, WEIGHT, measure_rivers
from terrain.land.erosion.local.stencils import UNREACHED
from terrain.recipe.ground import Ground

F = np.float32
SIDE, MIDDLE, CELL, DEPTH = 48, 24, F(6), 1.5


def river(fall, floor):
    """It runs east along the middle row, from 100 m, with a vertex at every fourth column."""
    columns = np.arange(-16, SIDE + 17, 4.0)
    places = np.column_stack((np.full_like(columns, MIDDLE), columns))[None]
    course = Course(0, 100 - fall * columns, DEPTH, half_width=0.75, floor=floor, lake=0)
    planes = np.zeros((SURFACE + 1, SIDE, SIDE), F)
    planes[BANK], planes[FLOOR] = UNREACHED, REACH
    measure_rivers(
        places, places, np.stack(np.broadcast_arrays(*course), -1)[None].astype(F), REACH, planes
    )
    return planes


def fitted(age, bay=0, height=120, slope=0):
    """Metres above the top of the bank, across a floor that was level ground of that height."""
    level = np.zeros((SIDE, SIDE), F)
    target, talus = level + height, np.full((1, 1, SIDE), 0.6, F)
    results = [level.copy() for _ in range(4)]
    around = level + slope * CELL, level, level + age, level + bay
    fit(river(0, 12), *around, talus, CELL, F(4), F(0.7), 2, target, *results)
    return target[MIDDLE:, MIDDLE] - (100 + DEPTH * BANK_HEIGHT)


def test_the_ground_beside_a_steep_stream_falls_evenly_without_ribs():
    planes = river(fall=2, floor=1)[:, MIDDLE + 1 : MIDDLE + 4]
    assert np.diff(planes[LEVEL] / planes[WEIGHT]) == pytest.approx(-2, abs=0.05)


def test_an_old_floor_keeps_a_flat_terrace_and_a_young_one_does_not():
    old, young = fitted(age=2)[5:11], fitted(age=-2)[5:11]
    assert old.min() > DEPTH and np.ptp(old) < 0.2
    assert young.max() < 0.3


def test_a_floor_that_lies_below_its_river_is_filled_only_along_the_bank():
    """A wider fill would be combed along the grid."""
    raised = fitted(age=-2, height=96) + 100 + DEPTH * BANK_HEIGHT - 96
    assert raised[2] > 0.5
    assert raised[6:11].max() < 0.01


def test_a_fan_rises_across_the_floor_to_a_steep_side_and_not_to_a_gentle_one():
    steep, gentle = (fitted(age=2, height=101, slope=slope) for slope in (0.5, 0))
    assert (np.diff(steep[4:11]) >= 0).all()
    assert 2 < np.degrees(np.arctan((steep[10] - steep[4]) / (6 * CELL))) < 8
    assert np.ptp(gentle[4:11]) < 0.2
    assert steep[0] < -DEPTH * BANK_HEIGHT


def test_a_channel_lies_below_its_water():
    assert fitted(age=0)[0] < -DEPTH * BANK_HEIGHT


def test_a_bay_widens_a_channel_and_a_spit_narrows_it_but_never_closes_it():
    wide, usual, narrow = (fitted(age=1, bay=metres) for metres in (-30, 0, 30))
    assert wide[1] < usual[1] < narrow[1]
    assert narrow[0] < -DEPTH * BANK_HEIGHT


def test_a_broad_lake_far_below_does_not_drag_down_the_edge_of_a_valleys_floor():
    planes, far_off = river(fall=0, floor=12), np.array([[(400.0, 0), (400, SIDE)]])
    lake = Course(spread=700, level=10, depth=3, half_width=8, floor=30, lake=5)
    measure_rivers(far_off, far_off, np.array([[lake, lake]], F), REACH, planes)
    edge = planes[:, MIDDLE + 15]
    assert edge[SURFACE] == pytest.approx(10)
    assert edge[LEVEL] / edge[WEIGHT] == pytest.approx(100, abs=0.01)


@pytest.mark.parametrize("kind", ["hills", "mountains"])
def test_a_stream_winds_within_a_floor_that_runs_straighter(kind):
    landscape = landscape_of(Ground(seed=4, landscape=kind), None)
    network = Network.of(landscape.network, landscape.geology.home.window(landscape.first))
    stream, middle, course = courses(network, 32)
    assert np.all(np.hypot(*(stream - middle)) + course.half_width <= course.floor + 1e-4)
    winds = network.links.swing > 0.05
    lengths = [np.hypot(*np.diff(line[:, winds])).sum() for line in (stream, middle)]
    assert lengths[1] < 0.93 * lengths[0]
