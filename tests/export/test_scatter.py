import csv
from itertools import product

import numpy as np
import pytest

import terrain
from terrain.features import scatter

WOODS = [{"name": 'oak, "old" <é>', "colour": "green", "trees": 1, "rocks": 0}]
WORLD = {"extent": 6400, "scatter_spacing": 100, "export": "scatter"}


def rows_of(made):
    with (made.folder / "scatter.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def lines_of(made):
    return sorted((made.folder / "scatter.csv").read_bytes().splitlines()[1:])


def columns(made, *names):
    return np.array([[float(row[name]) for name in names] for row in rows_of(made)])


@pytest.fixture(scope="module")
def level(grid_file):
    return {"from_": grid_file(np.full((65, 65), 100.0)), "roughness": 0, "size": 9, **WORLD}


def test_points_are_far_enough_apart_and_leave_no_holes(saved, level):
    made = saved(biomes=WOODS, **level)
    points = columns(made, "east", "south") @ (1, 1j)
    apart = np.abs(points[:, None] - points) + np.eye(len(points)) * 1e9
    probes = (np.random.default_rng(0).uniform(200, 6200, (2000, 2)) @ (1, 1j))[:, None]
    assert apart.min() >= 100
    assert np.abs(probes - points).min(axis=1).max() < 200
    assert {(row["kind"], row["biome"]) for row in rows_of(made)} == {("tree", WOODS[0]["name"])}


def test_a_biomes_shares_decide_the_counts(saved, level):
    full = saved(biomes=WOODS, **level).about["exports"]["scatter"]["trees"]
    about = saved(biomes=[WOODS[0] | {"trees": 0.5, "rocks": 0.2}], **level).about["exports"]
    assert about["scatter"]["trees"] / full == pytest.approx(0.5, abs=0.04)
    assert about["scatter"]["rocks"] / full == pytest.approx(0.2, abs=0.04)


def test_a_wrapped_map_keeps_the_spacing_across_its_edges(saved, level):
    points = columns(saved(biomes=WOODS, wrap=True, **level), "east", "south")
    offsets = (points[:, None] - points + 3200) % 6400 - 3200
    assert np.unique(np.hypot(*offsets.T))[1] >= 100
    assert ((points >= 0) & (points < 6400)).all()


def test_points_stand_on_dry_ground_and_trees_on_gentle_ground(saved):
    options = {"erode": True, "lattice": 257, "size": 257, "relief": 900, **WORLD}
    made, world = saved(**options), terrain.generate(seed=7, **options)
    column, row = np.rint(columns(made, "east", "south") / 25).astype(int).T
    trees = np.array([each["kind"] == "tree" for each in rows_of(made)])
    assert trees.sum() > 50
    assert columns(made, "height")[:, 0] == pytest.approx(world.height[row, column], abs=1e-3)
    assert not world.layer("water")[row, column].any()
    assert world.layer("slope")[row, column][trees].max() < 42


@pytest.mark.parametrize("options", [{}, {"shape": "island", "scatter_spacing": 130}])
def test_every_size_and_tile_finds_the_same_points(saved, options):
    options = WORLD | options
    whole = lines_of(saved(size=(65, 33), **options))
    tiles = [saved(size=(49, 25), tile=(1, *at), **options) for at in product((0, 1), repeat=2)]
    assert len(whole) > 50
    assert sorted(line for tile in tiles for line in lines_of(tile)) == whole


def test_blocks_leave_no_trace(saved, monkeypatch):
    whole = lines_of(saved(size=9, **WORLD))
    monkeypatch.setattr(scatter, "BLOCK", 64)
    assert lines_of(saved(size=9, **WORLD)) == whole


def test_points_lie_on_the_marker_and_keep_out_of_its_sea(marker):
    east, south, height = columns(marker.saved, "east", "south", "height").T
    assert not ((east > 46 * 50) & (south > 22 * 50)).any()
    assert east[height > 100].max(initial=0) < 29 * 50
    assert south[height > 100].max(initial=0) < 23 * 50
    assert height[east > 30 * 50] == pytest.approx(40, abs=25)
    assert (east.max(), south.max()) == pytest.approx((marker.width, marker.length), rel=0.15)


@pytest.mark.parametrize("spacing", [1, 1e6])
def test_a_spacing_that_cannot_work_is_refused(refused, spacing):
    message = refused("gen", "--extent", 20480, "--export", "scatter", "--scatter-spacing", spacing)
    assert "10 to 10240" in message
