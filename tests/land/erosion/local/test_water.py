"""A landscape drains, and its rivers and lakes behave as water does."""

import json
from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import terrain
from terrain.land.erosion.local.drainage import capture, links

KINDS = ["mountains", "hills", "glacial", "plateau", "arid", "mixed"]
EXTENT = 25600


def world(kind, **options):
    return terrain.generate(landscape=kind, **{"seed": 2, "size": 513} | options)


def rivers(made, folder):
    made.save(folder, layers=[])
    lines = json.loads((folder / "rivers.geojson").read_text())["features"]
    return [(np.array(line["geometry"]["coordinates"]), line["properties"]) for line in lines]


def dry_pits(made):
    height, is_dry = made.height, made.layer("water")[1:-1, 1:-1] == 0
    rows, columns = height.shape
    around = [
        height[y : rows - 2 + y, x : columns - 2 + x]
        for y, x in product(range(3), repeat=2)
        if (y, x) != (1, 1)
    ]
    return (np.min(around, axis=0) >= height[1:-1, 1:-1]) & (height[1:-1, 1:-1] > 0) & is_dry


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("tile", [(0, 0, 0), (5, 20, 19)])
def test_no_dry_ground_is_a_pit(kind, tile):
    assert dry_pits(world(kind, tile=tile)).sum() == 0


@pytest.mark.parametrize("seed", [20, 24])
def test_a_nearly_level_gully_in_caprock_is_not_rounded_into_a_pit(seed):
    assert dry_pits(world("plateau", seed=seed, size=1025)).sum() == 0


@pytest.mark.parametrize(("kind", "seed"), [("hills", 5), ("glacial", 1), ("glacial", 4)])
def test_no_bed_lies_dry_in_a_shallow_lake_or_at_its_head(kind, seed):
    assert dry_pits(world(kind, seed=seed)).sum() == 0


@pytest.mark.parametrize("seed", [16, 17])
def test_a_stream_that_a_side_gorge_takes_from_its_valley_does_not_narrow(seed):
    for river in world("plateau", seed=seed, size=129, streams=1).features("river"):
        assert (np.diff(river["properties"]["widths"]) >= 0).all()


@pytest.mark.parametrize("kind", KINDS)
def test_rivers_fall_widen_and_end_in_water_or_on_the_edge(kind, tmp_path):
    made = world(kind, streams=1)
    lines, water = rivers(made, tmp_path), made.layer("water")
    assert len(lines) > 100
    for points, about in lines:
        assert (np.diff(points[:, 2]) <= 0).all()
        assert (np.diff(about["widths"]) >= 0).all()
        x, y, _ = end = points[-1]
        if about["ends"] == "edge":
            assert x in (0, EXTENT) or y in (0, -EXTENT)
        elif about["ends"] == "river":
            assert (lines[about["joins"]][0] == end).all(axis=1).any()
        else:
            row, column = round(-y / 50), round(x / 50)
            assert water[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].any()


@pytest.mark.parametrize(("kind", "seed"), [("arid", 13), ("arid", 22), ("mixed", 15)])
def test_a_river_does_not_narrow_on_a_fan(kind, seed):
    made = world(kind, seed=seed, size=129, streams=1)
    widths = [each["properties"]["widths"] for each in made.features("river")]
    assert max(map(max, widths)) > 25
    assert all((np.diff(each) >= 0).all() for each in widths)


def test_a_river_lies_on_its_bed(tmp_path):
    made = world("hills", size=1025, tile=(3, 4, 4), sea=0)
    points = np.concatenate([points for points, _ in rivers(made, tmp_path)])
    column, row = (
        np.rint((axis - EXTENT / 2) / 3.125).astype(int) for axis in (points[:, 0], -points[:, 1])
    )
    above = points[:, 2] - made.height[row, column]
    assert len(above) > 100
    assert np.mean(above > 0) > 0.8
    assert above.min() > -3


def test_close_up_a_river_is_level_from_bank_to_bank_and_meets_them():
    inland = world("hills").height > 20
    row, column = divmod((world("hills").layer("flow") * inland)[:-1, :-1].argmax(), 512)
    made = world("hills", tile=(7, int(column) // 4, int(row) // 4))
    water = made.layer("water")
    surface, is_wet = made.height + water, water > 0
    assert 0.01 < is_wet.mean() < 0.2
    both, shore = is_wet[1:] & is_wet[:-1], is_wet[1:] != is_wet[:-1]
    assert np.percentile(np.abs(np.diff(surface, axis=0))[both], 99) < 0.05
    # The last wet sample is shallow, and the first dry one does not lie below the water.
    assert np.percentile((water[1:] + water[:-1])[shore], 95) < 0.4 * water.max()
    step = np.diff(surface, axis=0) * np.where(is_wet[1:], -1, 1)
    assert np.percentile(step[shore], 5) > -0.05


def test_a_river_begins_as_a_thread_even_where_its_channel_is_wide(tmp_path):
    lines = rivers(world("hills", size=129, streams=0.15), tmp_path)
    widths = [about["widths"] for points, about in lines if np.abs(points[0, :2]).min() > 0]
    firsts = [each[0] / each[20] for each in widths if len(each) > 20]
    assert len(firsts) > 5
    assert np.median(firsts) < 0.15


def test_the_rivers_are_the_same_at_every_size(tmp_path):
    small, large = (rivers(world("glacial", size=n), tmp_path / str(n)) for n in (100, 513))
    assert [about for _, about in small] == [about for _, about in large]
    for (one, _), (other, _) in zip(small, large, strict=True):
        assert np.allclose(one, other, rtol=0, atol=1e-6)


@pytest.mark.parametrize(("zoom", "x", "y"), [(0, 10**6, -3), (2, 1, 2)])
def test_a_river_that_leaves_a_tile_enters_the_next(zoom, x, y, tmp_path):
    edge, crossings = EXTENT / 2**zoom * (x + 1), []
    for across in x, x + 1:
        lines = rivers(
            world("hills", size=65, sea=0, tile=(zoom, across, y)), tmp_path / str(across)
        )
        ends = np.array([points[end] for points, _ in lines for end in (0, -1)])
        crossings.append(np.array(sorted(map(tuple, ends[ends[:, 0] == edge]))))
    assert len(crossings[0]) > 0
    assert crossings[0] == pytest.approx(crossings[1], abs=1e-3)


@pytest.mark.parametrize("seed", [2, 3, 13])
def test_a_lake_is_level(seed):
    made = world("glacial", sea=0, seed=seed)
    surface = made.height + made.layer("water")
    deep = made.layer("water") > 6  # no river is
    levels = np.unique(surface[deep].round(2))
    assert deep.sum() > 1000
    assert 3 <= len(levels) <= 60
    beside = deep[:, 1:] & deep[:, :-1]
    assert np.mean(np.abs(np.diff(surface, axis=1))[beside] < 1e-3) > 0.999


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_troughs_hold_ribbon_lakes(seed):
    made = world("glacial", sea=0, seed=seed)
    water, cell = made.layer("water"), made.metres_per_sample
    surface = (made.height + water).round(2) * (water > 6)
    lakes = [np.argwhere(surface == level) * cell for level in np.unique(surface)[1:]]
    sizes = [(np.hypot(*np.ptp(lake, axis=0)), len(lake) * cell * cell) for lake in lakes]
    assert sum(length > 3000 and length > 5 * area / length for length, area in sizes) >= 3


@pytest.mark.parametrize("seed", [1, 4])
def test_a_lake_does_not_end_in_a_wall_of_water(seed):
    made = world("glacial", seed=seed, size=1025, streams=0)
    water = made.layer("water") * (made.height > 0)
    assert (water > 6).sum() > 1000
    surface = np.where(water > 4, made.height + water, -np.inf)  # rivers are shallower
    beside = sliding_window_view(surface, (3, 3)).max(axis=(2, 3))
    assert (beside - made.height[1:-1, 1:-1])[water[1:-1, 1:-1] == 0].max() < 4


def test_more_streams_only_adds_brooks_and_moves_no_ground(tmp_path):
    few, many = (world("hills", size=129, streams=amount) for amount in (0.1, 0.9))
    assert np.array_equal(few.height, many.height)
    fewer = rivers(few, tmp_path / "few")
    main, every = (
        {(x, y, z) for points, _ in lines for x, y, z in points}
        for lines in (fewer, rivers(many, tmp_path / "many"))
    )
    assert len(main) * 3 < len(every)
    # Only in its first link of 16 segments, where it wells up, is a river's water lower.
    welling = {tuple(point) for points, _ in fewer for point in points[:16]}
    assert main - welling < every
    assert {point[:2] for point in welling} < {point[:2] for point in every}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_shallow_shore_does_not_run_along_the_grid(seed):
    is_land = world("hills", seed=seed, shape="island", extent=4096, size=2049).height > 0
    shore = is_land[1:] != is_land[:-1]
    straight = np.lib.stride_tricks.sliding_window_view(shore, 10, axis=1).all(axis=-1)
    assert straight.sum() < 0.035 * shore.sum()


def test_a_brook_joins_the_river_beside_it():
    rows, columns = np.mgrid[:9, :9].astype(np.float32)
    heights = 100 - 5 * rows + np.abs(columns - 4)
    area = np.select([columns == 4, columns == 3], [300, 20], 1).astype(np.float32) + rows / 2
    ways, receiver = links(heights)
    assert receiver.reshape(9, 9)[4, 3] == 5 * 9 + 3
    capture(ways, receiver, heights, area)
    assert receiver.reshape(9, 9)[4, 2:5].tolist() == [5 * 9 + 2, 5 * 9 + 4, 5 * 9 + 4]


def test_captured_streams_still_fall_and_never_cross():
    heights, area = np.random.default_rng(0).random((2, 60, 60), np.float32) * 100
    ways, receiver = links(heights)
    before = receiver.copy()
    capture(ways, receiver, heights, area)
    assert (receiver != before).sum() > 500
    assert (heights.ravel()[receiver] < heights.ravel())[ways >= 0].all()
    steps = np.abs(receiver - np.arange(receiver.size)).reshape(60, 60)
    south = (receiver > np.arange(receiver.size)).reshape(60, 60)
    falling = ((steps == 61) & south)[:-1, :-1] | ((steps == 61) & ~south)[1:, 1:]
    rising = ((steps == 59) & south)[:-1, 1:] | ((steps == 59) & ~south)[1:, :-1]
    assert falling.any() and rising.any() and not (falling & rising).any()


def test_no_jagged_wall_stands_where_a_cascade_meets_a_wide_floor():
    made = world("glacial", seed=1, size=257, tile=(5, 19, 30))
    assert np.hypot(*np.gradient(made.height, made.metres_per_sample)).max() < 6


def test_channels_do_not_swamp_a_square_a_few_metres_wide():
    def wet(extent):
        return (world("hills", size=257, extent=extent).layer("water") > 0).mean()

    assert wet(10) < wet(1000) + 0.02
