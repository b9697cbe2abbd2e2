"""What each shaping edit does to the heights, on plain land, with erosion and in a landscape."""

import json

import numpy as np
import pytest

import terrain

EXTENT = 4096
WORLDS = {
    "plain": {"relief": 200},
    "eroded": {"relief": 200, "erode": True, "lattice": 257},
    "landscape": {"landscape": "hills", "relief": 200},
}
LOCAL = ["plain", "landscape"]
CRAG = {"kind": "mountain", "at": [1700, 3000], "radius": 60, "height": 210}
EVERY_KIND = [
    {"kind": "mountain", "at": [900, 900], "radius": 400, "height": 330},
    {"kind": "ridge", "path": [[2000, 600], [3300, 900]], "width": 500, "height": 280},
    {"kind": "valley", "path": [[2200, 1700], [3500, 1800]], "width": 400},
    {"kind": "crater", "at": [800, 2200], "radius": 220},
    {"kind": "sea", "polygon": [[2600, 2900], [3900, 2700], [3900, 3900], [2500, 3900]]},
    {"kind": "land", "at": [3300, 3400], "radius": 250, "height": 190},
    {"kind": "lake", "at": [900, 3300], "radius": 200},
    {"kind": "beach", "at": [2550, 3400], "radius": 200},
    {"kind": "river", "path": [[1200, 1300], [1800, 2200], [2800, 3100]], "width": 14},
    CRAG,
]
COAST = [
    {"kind": "land", "at": [1400, 2048], "radius": 900, "height": 80},
    {"kind": "sea", "polygon": [[2048, 900], [3500, 900], [3500, 3200], [2048, 3200]]},
]
every_world = pytest.mark.parametrize("world", WORLDS)


def made(world, *edits, seed=1, size=257, **more):
    options = {"extent": EXTENT, "size": size} | WORLDS[world] | more
    return terrain.generate(seed=seed, edit=list(edits), **options)


def distance_from(land, east, south):
    rows, columns = np.indices(land.height.shape) * land.metres_per_sample
    return np.hypot(columns - east, rows - south)


def shore_of(coast):
    """Metres east, along the middle row."""
    return 16 * int(np.flatnonzero(coast.height[128, :170] > 0)[-1])


def is_water(land, kind):
    return land.layer("biome") == ("sea", "lake", "river").index(kind)


@every_world
@pytest.mark.parametrize("seed", range(4))
def test_a_summit_ends_within_a_tenth_of_its_height(world, seed):
    summits = [(1000, 1000, 600, 400), (3000, 1100, 250, 260), (1200, 3000, 70, 230)]
    mountains = [
        {"kind": "mountain", "at": [east, south], "radius": radius, "height": height}
        for east, south, radius, height in summits
    ]
    ridge = {"kind": "ridge", "path": [[2300, 2900], [3600, 2900]], "width": 500, "height": 320}
    crater = {"kind": "crater", "at": [2100, 2000], "radius": 200, "height": 270, "depth": 90}
    land = made(world, *mountains, ridge, crater, seed=seed, size=513)
    for east, south, radius, height in summits:
        near = land.height[distance_from(land, east, south) < radius / 3]
        assert near.max() == pytest.approx(height, rel=0.1)
    assert land.height[330:395, 280:455].max() == pytest.approx(320, rel=0.1)
    from_crater = distance_from(land, 2100, 2000)
    assert land.height[from_crater < 250].max() == pytest.approx(270, rel=0.1)
    assert np.median(land.height[from_crater < 50]) == pytest.approx(180, rel=0.05)


@every_world
def test_a_low_mountain_brings_high_ground_down_to_it(world):
    plain = made(world)
    south, east = np.multiply(np.unravel_index(plain.height.argmax(), (257, 257)), 16).tolist()
    land = made(world, {"kind": "mountain", "at": [east, south], "radius": 500, "height": 120})
    assert land.height[distance_from(land, east, south) < 150].max() == pytest.approx(120, rel=0.1)


@every_world
def test_land_sea_and_lake_are_what_they_say_inside_a_natural_outline(world):
    sea = {"kind": "sea", "at": [1200, 1200], "radius": 900, "depth": 30}
    island = {"kind": "land", "polygon": [[950, 950], [1450, 950], [1450, 1450], [950, 1450]]}
    lake = {"kind": "lake", "at": [3000, 3000], "radius": 300, "height": 60, "depth": 12}
    drowned, land = made(world, sea), made(world, sea, island, lake)
    from_sea, from_lake = distance_from(land, 1200, 1200), distance_from(land, 3000, 3000)
    assert (drowned.height[from_sea < 500] < 0).all()
    assert drowned.height[from_sea < 300].max() < -20
    assert (land.height[from_sea < 150] > 0).all()

    assert is_water(land, "lake")[from_lake < 200].all()
    levels = (land.height + land.layer("water"))[from_lake < 200]
    assert levels == pytest.approx(60, abs=0.5)
    assert land.layer("water")[from_lake < 200].max() == pytest.approx(12, rel=0.2)
    on_circle = is_water(land, "lake")[abs(from_lake - 300) < 10]
    assert 0.05 < on_circle.mean() < 0.95


@every_world
def test_a_valley_lowers_its_floor_and_leaves_the_land_beyond(world):
    valley = {"kind": "valley", "path": [[1000, 2048], [3000, 2048]], "width": 500, "depth": 40}
    before, after = (made(world, *edits, sea=0).height for edits in ([], [valley]))
    assert (before - after)[118:139, 80:170].max(axis=0).min() > 10
    if world in LOCAL:
        assert np.abs(before - after)[:80].max() < 1


@every_world
def test_a_beach_is_low_gentle_sand(world):
    east = shore_of(made(world, *COAST))
    beach = {"kind": "beach", "at": [east, 2048], "radius": 200}
    land = made(world, *COAST, beach)
    within = distance_from(land, east, 2048) < 130
    dry = within & (land.layer("water") == 0)
    assert 0.1 < dry.sum() / within.sum() < 0.9
    assert land.height[dry].max() < 4
    assert np.median(land.layer("slope")[dry]) < 4
    assert np.median(land.layer("splat")[dry][:, 1]) == 255


@pytest.mark.parametrize("seed", [1, 2])
def test_streams_cut_no_ditches_across_a_beach(seed):
    east = shore_of(made("landscape", *COAST, seed=seed))
    beach = {"kind": "beach", "at": [east, 2048], "radius": 400}
    land = made("landscape", *COAST, beach, seed=seed, size=1025)
    sand = (distance_from(land, east, 2048) < 260) & (land.height > 0)
    assert is_water(land, "river")[sand].any()
    assert np.quantile(land.layer("slope")[sand], 0.99) < 8.5


@every_world
def test_a_river_follows_its_path_through_a_ridge_and_never_climbs(world, tmp_path):
    edits = [
        {
            "kind": "land",
            "polygon": [[0, 1300], [3300, 1300], [3300, 2800], [0, 2800]],
            "height": 60,
        },
        {"kind": "mountain", "at": [500, 2048], "radius": 500, "height": 150},
        {"kind": "ridge", "path": [[2000, 1400], [2000, 2700]], "width": 500, "height": 260},
        {"kind": "sea", "at": [3700, 2048], "radius": 500},
    ]
    river = {"kind": "river", "path": [[3600, 2048], [650, 2048]], "width": 20}  # drawn uphill
    land = made(world, *edits, river, size=513)
    band = slice(246 - 5, 266 + 6), slice(100, 380)
    wet = land.layer("water")[band] > 0
    assert wet.any(axis=0).all()
    surface = np.where(wet, land.height[band], np.inf).min(axis=0)
    assert (surface - np.minimum.accumulate(surface))[surface > 0].max(
        initial=0
    ) < 3.5  # a lake on it is deeper
    assert surface[150] < 100 < made(world, *edits).height[123:134, 115:135].max()

    land.save(tmp_path)
    rivers = json.loads((tmp_path / "rivers.geojson").read_text())["features"]
    assert max(max(each["properties"]["widths"]) for each in rivers) >= 16
    for each in rivers:
        assert (np.diff(np.array(each["geometry"]["coordinates"])[:, 2]) <= 0).all()


def at_corners(values):
    """[corner, row, column] of each cell."""
    return np.stack((values[1:, 1:], values[:-1, 1:], values[1:, :-1], values[:-1, :-1]))


@pytest.mark.parametrize(
    ("world", "seed"), [*(("plain", seed) for seed in range(1, 5)), ("landscape", None)]
)
@pytest.mark.parametrize("edit", EVERY_KIND, ids=lambda edit: edit["kind"])
def test_no_edit_ends_in_a_step(world, seed, edit):
    """A slope's rise from one sample to the next shrinks with the spacing, unlike a step's."""
    seed = seed or 1 + EVERY_KIND.index(edit) % 3  # landscapes are slow, so edits share the seeds
    after, before = (
        made(world, *each, seed=seed, size=1025, roughness=0.2).height for each in ([edit], [])
    )
    change = after - before
    fine, coarse = (
        np.maximum(abs(np.diff(each, axis=0))[:, 1:], abs(np.diff(each, axis=1))[1:])
        for each in (change, change[::4, ::4])
    )
    for height in (after, before) if world == "landscape" else ():  # whose waves cut true cliffs
        patches = height[1:, 1:].reshape(64, 16, 64, 16)
        near = np.lib.stride_tricks.sliding_window_view(
            np.pad(patches.min((1, 3)), 1, "edge"), (3, 3)
        )
        fine *= (near.min((2, 3)) > 0).repeat(16, 0).repeat(16, 1) | (height[1:, 1:] < -3)
    at_edge = at_corners(change == 0).any(axis=0)
    if world == "plain":  # a landscape's changes end raggedly, in gullies between coarse samples
        near_edge = at_edge.reshape(256, 4, 256, 4).any(axis=(1, 3))
        assert fine[at_edge].max() < 0.55 * coarse[near_edge].max()
    assert fine[at_edge].max() < 0.62 * coarse.max()
    if edit is not CRAG:  # whose summit is a true cliff
        assert fine.max() < 0.62 * coarse.max()


@pytest.mark.parametrize("world", LOCAL)
def test_nothing_changes_far_from_an_edit(world):
    tall = {"kind": "mountain", "at": [400, 400], "radius": 300, "height": 900}
    deep = {"kind": "sea", "at": [400, 1000], "radius": 150, "depth": 400}
    before, after = made(world, palette="biome"), made(world, tall, deep, palette="biome")
    far = slice(170, None), slice(170, None)
    assert np.array_equal(before.height[far], after.height[far])
    assert np.array_equal(before.layer("map")[far], after.layer("map")[far])
    assert np.abs(before.height - after.height)[:, 85:].max() < 0.5


@every_world
def test_a_tile_equals_that_part_of_the_whole_map(world):
    whole = made(world, *EVERY_KIND, size=513)
    for x, y in (0, 0), (1, 2), (2, 3), (0, 3):
        tile = made(world, *EVERY_KIND, size=129, tile=(2, x, y))
        part = slice(128 * y, 128 * y + 129), slice(128 * x, 128 * x + 129)
        assert np.array_equal(tile.height, whole.height[part])
        assert np.array_equal(tile.layer("map"), whole.layer("map")[part])


def test_sizes_share_their_samples():
    small, large = (made("plain", *EVERY_KIND, size=size).height for size in (129, 1025))
    assert np.array_equal(small, large[::8, ::8])


@pytest.mark.parametrize("world", LOCAL)
def test_an_edit_works_far_from_home_and_its_tile_holds_its_heights(world, tmp_path):
    x, y = 1_000_000, -2_000_000
    at = [(x + 0.5) * EXTENT, (y + 0.5) * EXTENT]
    land = made(
        world, {"kind": "mountain", "at": at, "radius": 900, "height": 1500}, tile=(0, x, y)
    )
    assert land.height[118:139, 118:139].max() == pytest.approx(1500, rel=0.1)
    land.save(tmp_path)
    assert json.loads((tmp_path / "terrain.json").read_text())["notes"] == []


@every_world
def test_edits_wrap_with_the_map(world):
    edits = [
        {"kind": "mountain", "at": [50, 4000], "radius": 600, "height": 400},
        {"kind": "lake", "at": [2000, 30], "radius": 200},
        {"kind": "river", "path": [[3800, 2000], [4500, 2300]]},
    ]
    height = made(world, *edits, wrap=True).height
    assert np.abs(height[0] - height[-1]).max() < 1e-3
    assert np.abs(height[:, 0] - height[:, -1]).max() < 1e-3
    assert min(height[0, 0], height[-1, -1]) > 200


@pytest.mark.parametrize("seed", range(4))
def test_a_mountain_across_a_landscapes_river_does_not_dam_it(seed):
    before = made("landscape", seed=seed, sea=0.3)
    flow = before.layer("flow") * (before.height > 10)
    row, column = np.unravel_index(flow[60:-60, 60:-60].argmax(), (137, 137))
    at = [16.0 * (column + 60), 16.0 * (row + 60)]
    dam = {"kind": "mountain", "at": at, "radius": 250, "height": 300}
    assert pits(made("landscape", dam, seed=seed, sea=0.3)) <= pits(before)


def pits(land):
    """Points of dry land with no lower neighbour."""
    around = np.lib.stride_tricks.sliding_window_view(land.height, (3, 3)).min(axis=(2, 3))
    is_dry = land.layer("water")[1:-1, 1:-1] == 0
    return ((around == land.height[1:-1, 1:-1]) & is_dry).sum() + is_water(
        land, "lake"
    ).sum() // 200


def test_a_pile_of_edits_needs_no_deep_recursion():
    pile = [{"kind": "lake", "at": [2000 + n / 10, 2000], "radius": 90} for n in range(200)]
    assert is_water(made("plain", *pile, size=33), "lake")[16, 16]


def test_a_sea_shows_in_a_world_that_had_none():
    land = made("plain", {"kind": "sea", "at": [2048, 2048], "radius": 600}, sea=0)
    red, _, blue = land.layer("map")[128, 128].astype(int)
    assert blue > red + 40


def test_a_mountain_taller_than_its_world_is_not_all_snow():
    land = made("plain", {"kind": "mountain", "at": [2048, 2048], "radius": 900, "height": 1200})
    snow = land.layer("splat")[..., 3][distance_from(land, 2048, 2048) < 900] > 128
    assert snow.mean() < 0.15
