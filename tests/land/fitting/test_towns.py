"""--towns, measured on the exported heights, layers and features."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
from built import (
    ISLAND,
    LANDS,
    all_along,
    distance_to,
    grades,
    inside,
    land_joined_to,
    read,
    road_groups,
    vertices,
)

import terrain
from terrain.cache import CACHE
from terrain.features.catalogue import find_features
from terrain.land.fitting.lines import Box
from terrain.land.fitting.site import Site
from terrain.land.fitting.stencils import dilated
from terrain.layers.desert import playa_cover

WORLDS = [(land, seed) for land in LANDS for seed in (1, 2)]
ENDLESS = {"seed": 6, "extent": 4096, "relief": 120, "sea": 0.05, "towns": 5}
BUILT = ("town", "road", "bridge", "street", "plot")


@cache
def island(land, seed, **options):
    return terrain.generate(**ISLAND | LANDS[land] | {"seed": seed, "towns": 6} | options)


def middles(features):
    return np.array([vertices(each)[:4].mean(axis=0) for each in features])


@pytest.mark.parametrize(("land", "seed"), WORLDS)
def test_towns_are_dry_level_spaced_and_of_several_ranks(land, seed):
    made = island(land, seed)
    towns, plots = middles(made.features("town")), middles(made.features("plot"))
    assert 5 <= len(towns) <= 6
    assert min(np.hypot(*(a - b)[:2]) for a, b in combinations(towns, 2)) > 200
    assert len({each["properties"]["rank"] for each in made.features("town")}) >= 3
    assert not read(made, np.vstack((towns, plots)), made.layer("water")).any()
    assert np.abs(read(made, plots) - plots[:, 2]).max() < 0.5
    round_middle = np.array([(0, 0, 0), (6, 0, 0), (0, 6, 0), (-6, 0, 0), (0, -6, 0)])
    assert np.median([np.ptp(read(made, town + round_middle)) for town in towns]) < 0.1


@pytest.mark.parametrize(("land", "seed"), WORLDS)
def test_roads_reach_every_town_of_an_island_within_their_grade_and_dam_nothing(land, seed):
    made, bare = island(land, seed), island(land, seed, towns=None)
    cells = np.rint(middles(made.features("town"))[:, 1::-1] / 2).astype(int)
    groups = np.array(road_groups(made))
    on_first = land_joined_to(bare.height > 1, *cells[0])[*cells.T]
    assert (groups[on_first] == groups[0]).all()
    for road in made.features("road"):
        assert grades(made, road)[0].max(initial=0) <= road["properties"]["grade"] <= 0.14
    rivers = all_along(made.features("river")).clip(0, 2048)
    assert read(made, rivers, made.height - bare.height).max(initial=0) < 0.01


@pytest.mark.parametrize("land", LANDS)
def test_a_survey_is_the_same_whether_or_not_it_is_cut_from_its_squares(land):
    world = island(land, 1)._region.world
    site = Site(world.ground, world.surface, world.waters)
    window = site.window(site.level, Box(350, 500, 1300, 1250))
    alone = site.survey(window)
    site.survey_round(site.square, 4)
    cut = site.survey(window)
    assert len(alone.channels.segments)
    assert np.array_equal(cut.channels.segments, alone.channels.segments)
    assert np.array_equal(cut.ground.values, alone.ground.values)
    assert np.array_equal(cut.water, alone.water)


def test_roads_favour_no_direction_of_the_grid():
    roads = [road for world in WORLDS for road in island(*world).features("road")]
    steps = np.concatenate([np.diff(vertices(road), axis=0) for road in roads])
    off_grid = np.abs((np.degrees(np.arctan2(steps[:, 0], steps[:, 1])) + 22.5) % 45 - 22.5)
    assert (off_grid < 2.25).mean() < 0.15  # a tenth, if all directions are alike


def test_plots_face_a_street_and_overlap_neither_it_nor_each_other():
    made = island("landscape", 1)
    plots, ways = made.features("plot"), all_along(made.features("street") + made.features("road"))
    rings, centres = [vertices(each) for each in plots], middles(plots)
    corners = np.concatenate(rings)
    markets = middles(made.features("town"))
    assert len(plots) > 40
    for plot, ring, centre in zip(plots, rings, centres, strict=True):
        bearing = np.radians(plot["properties"]["facing"])
        ahead = np.array([(np.sin(bearing), -np.cos(bearing), 0)])
        door = centre + ahead * (plot["properties"]["depth"] / 2 + 4)
        assert distance_to(door, ways)[0] < 3.5 or distance_to(door, markets)[0] < 20
        assert not inside(centre + (ring - centre) * 0.99, np.vstack((ways, corners))).any()


def test_roads_show_in_their_layer_the_splat_and_the_map():
    made, bare = island("eroded", 1), island("eroded", 1, towns=None)
    line = all_along(made.features("road"))
    line = line[distance_to(line, all_along(made.features("bridge"))) > 6]
    at = tuple(np.rint(line[:, 1::-1] / 2).astype(int).T)
    assert made.layer("road")[at].min() > 0.6
    assert 0.001 < made.layer("road").mean() < 0.03
    assert made.layer("splat")[at][:, 1].min() > 150
    assert (made.layer("splat").sum(axis=2) == 255).all()
    assert np.median(np.abs(made.layer("map")[at] - bare.layer("map")[at].astype(int))) > 25
    assert not bare.layer("road").any()


def test_a_splat_rule_named_road_covers_only_the_roads():
    made = terrain.generate(**ENDLESS, size=129, splat=[{"name": "grass"}, {"name": "road"}])
    assert np.array_equal(made.layer("splat")[..., 1] > 127, made.layer("road") > 0.5)


def test_nothing_grows_on_a_road_a_pad_or_a_plot():
    woods = {"scatter_spacing": 9, "rain": 0.9, "size": 33}
    bare = island("plain", 2, towns=None, **woods)
    trees = np.concatenate([each.parts[0] for each in find_features("scatter", bare._region)])
    pad = {"kind": "flatten", "at": trees[len(trees) // 2, :2].tolist(), "radius": 40}
    made = terrain.generate(**ISLAND | LANDS["plain"] | woods, seed=2, towns=6, edit=[pad])
    props = np.concatenate([each.parts[0] for each in find_features("scatter", made._region)])
    ways = all_along(made.features("road") + made.features("street"))[::2]
    assert distance_to(ways, trees).min() < 1 < 2.2 < distance_to(ways, props).min()
    areas = made.features("plot") + made.features("pad")
    assert not any(inside(vertices(area), props).any() for area in areas)


@pytest.mark.parametrize("land", LANDS)
def test_a_tile_is_that_part_of_the_whole_map(land):
    whole = island(land, 1)
    x, y = (int(each // 512) for each in middles(whole.features("town"))[0, :2])
    part = np.s_[y * 256 : y * 256 + 257, x * 256 : x * 256 + 257]
    tile = island(land, 1, size=257, tile=(2, x, y))
    assert np.array_equal(tile.height, whole.height[part])
    assert np.array_equal(tile.layer("map"), whole.layer("map")[part])
    assert all(town in whole.features("town") for town in tile.features("town"))


@pytest.mark.parametrize("land", ["plain", "landscape"])
def test_towns_are_the_same_at_129_and_2049(land):
    small = [island(land, 2, size=129).features(kind) for kind in BUILT]
    CACHE.clear()
    assert small == [island(land, 2, size=2049).features(kind) for kind in BUILT]


@pytest.mark.parametrize(
    ("options", "x"),
    [(ENDLESS, 10**9 - 1), (ENDLESS | {"landscape": "hills"}, -1)],
    ids=["far", "landscape"],
)
def test_squares_planned_apart_meet_along_their_border(options, x):
    west = terrain.generate(**options, size=257, tile=(0, x, 0))
    heights, roads = west.height, west.features("road")
    assert len(west.features("town")) == 5
    CACHE.clear()
    east = terrain.generate(**options, size=257, tile=(0, x + 1, 0))
    assert np.array_equal(heights[:, -1], east.height[:, 0])
    assert east.layer("road")[:, 0].max() > 0.5
    shared = {tuple(at) for road in roads for at in road["geometry"]["coordinates"]}
    assert any(
        tuple(at) in shared for r in east.features("road") for at in r["geometry"]["coordinates"]
    )
    assert len(set(road_groups(east))) == 1


def test_a_wrapped_map_still_tiles():
    pad = {"kind": "flatten", "at": [10, 2000], "radius": 80, "height": 60}
    made = terrain.generate(**ENDLESS, wrap=True, size=257, edit=[pad])
    for values in (made.height, made.layer("road")):
        assert np.array_equal(values[0], values[-1])
        assert np.array_equal(values[:, 0], values[:, -1])
    assert made.layer("road")[:, 0].any()
    assert made.height[125, -2] == pytest.approx(60)
    again = terrain.generate(**ENDLESS, wrap=True, size=257, edit=[pad], tile=(0, 3, -2))
    assert np.array_equal(made.height, again.height)
    assert [each["properties"] for each in again.features("town")] == [
        each["properties"] for each in made.features("town")
    ]


@pytest.mark.parametrize("extent", [100, 1e7])
def test_a_world_too_small_or_large_for_towns_is_refused(extent):
    with pytest.raises(terrain.TerrainError, match="towns needs an --extent from 500"):
        terrain.generate(towns=3, extent=extent)


@pytest.mark.parametrize("seed", [3, 5])
def test_a_town_does_not_bury_its_streams_in_gorges(seed):
    options = {"landscape": "hills", "shape": "island", "extent": 2048, "seed": seed, "size": 513}
    bare = terrain.generate(**options)
    made = terrain.generate(**options, edit=["town at=1100,1100 radius=200"])
    is_bank = dilated(bare.layer("biome") == 2, 3)
    south, east = np.indices(is_bank.shape) * made.metres_per_sample
    middle = vertices(made.features("town")[0])[0]
    is_outer = np.hypot(east - middle[0], south - middle[1]) > 80  # the market must be level
    assert 0 < (made.height - bare.height)[is_bank & is_outer].max() < 8


@pytest.mark.parametrize("seed", [2, 4])
def test_no_town_stands_on_a_playa(seed):
    made = terrain.generate(landscape="arid", seed=seed, towns=12, size=257)
    is_playa = playa_cover(made._region) > 0.5
    columns, rows = np.rint(middles(made.features("town"))[:, :2] / made.metres_per_sample).T
    assert is_playa.mean() > 0.03
    assert len(rows) == 12
    assert not is_playa[rows.astype(int), columns.astype(int)].any()
