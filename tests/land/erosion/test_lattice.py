"""Erosion, rivers and lakes as a user meets them."""

import json
import os
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.recipe.ground import METHODS

QUICK = {"seed": 3, "size": 257, "erode": True, "lattice": 257}


def eroded(**options):
    return terrain.generate(**QUICK | options)


def slopes(world):
    return np.hypot(*np.gradient(world.height, world.metres_per_sample))


def pit_share(height):
    around = np.lib.stride_tricks.sliding_window_view(height, (3, 3)).min(axis=(2, 3))
    return (around == height[1:-1, 1:-1])[around > 0].mean()


def coarse(height):
    return np.maximum(height[:256, :256], 0).reshape(8, 32, 8, 32).mean(axis=(1, 3)).ravel()


@pytest.mark.parametrize("method", METHODS)
def test_erosion_drains_the_land_and_keeps_its_coast_relief_and_large_shapes(method):
    if method in ("perlin", "simplex"):
        pytest.importorskip("noise")
    before = terrain.generate(seed=3, size=257, method=method, relief=1200).height
    after = eroded(method=method, relief=1200).height
    assert pit_share(after) < pit_share(before) / 2
    assert ((before > 0) == (after > 0)).mean() > 0.99
    assert after.max() == pytest.approx(1200, rel=0.08)
    assert np.corrcoef(coarse(before), coarse(after))[0, 1] > 0.9


def test_the_maps_edges_are_as_high_and_as_rough_as_the_ground_just_inside():
    heights = [eroded(seed=seed, sea=0, ridges=0, plains=0).height for seed in range(4)]
    sides = np.array([np.rot90(height, turn) for height in heights for turn in range(4)])
    assert sides[:, 0].mean() == pytest.approx(sides[:, 16].mean(), rel=0.15)
    assert np.diff(sides[:, 0]).std() == pytest.approx(np.diff(sides[:, 16]).std(), rel=0.25)


def test_each_setting_does_what_it_says():
    plain = terrain.generate(seed=3, size=257).height
    changes = [
        np.abs(eroded(strength=s, rivers=False).height - plain).mean() for s in (0, 0.15, 0.7)
    ]
    assert changes[0] < 0.01 < changes[1] < changes[2]
    assert np.quantile(slopes(eroded(steepness=25)), 0.99) < np.quantile(
        slopes(eroded(steepness=70)), 0.99
    )
    assert (
        eroded(sediment=0).layer("sediment").sum()
        < 0.05 * eroded(sediment=1).layer("sediment").sum()
    )
    fine, broad = (np.abs(np.diff(eroded(valley_size=size).height, 2)).mean() for size in (0, 1))
    assert fine > 1.2 * broad
    few, many = ((eroded(streams=share).layer("biome") == 2).sum() for share in (0, 1))
    assert many > 1.3 * few


def test_an_eroded_island_lies_in_open_sea_and_other_erosion_says_where_it_ends():
    home, beyond = (eroded(shape="island", tile=(0, x, 0)).height for x in (0, 1))
    assert beyond.max() < 0
    assert np.array_equal(home[:, -1], beyond[:, 0])
    with pytest.raises(terrain.TerrainError, match="--erode covers only that"):
        eroded(tile=(1, 2, 0))


def test_a_large_basin_in_an_imported_map_becomes_a_level_lake_with_an_outlet(tmp_path):
    y, x = np.mgrid[-1:1:129j, -1:1:129j]
    distance = np.hypot(x, y)
    ground = 900 * np.exp(-(((distance - 0.45) / 0.25) ** 2)) * (1 + 0.3 * x) + 250 * (1 - distance)
    np.save(tmp_path / "crater.npy", ground)
    world = eroded(from_=tmp_path / "crater.npy")
    middle = np.s_[100:157, 100:157]
    assert world.layer("water")[middle].min() > 0
    assert np.ptp((world.height + world.layer("water"))[middle]) < 0.001

    world.save(tmp_path / "out")
    level = (world.height + world.layer("water"))[128, 128]
    sources = [line["geometry"]["coordinates"][0] for line in rivers_in(tmp_path / "out")]
    assert any(abs(z - level) < 0.03 * level and east < 12800 for east, _, z in sources)


def rivers_in(folder):
    return json.loads((folder / "rivers.geojson").read_text())["features"]


@pytest.mark.parametrize(
    "options",
    [
        {"size": 1009, "lattice": 1025},
        {"size": 513, "lattice": 1025},
        {"size": 1025},
        {"size": 129},
        {"size": (400, 250), "shape": "island"},
        {"size": 300, "wrap": True},
        {"size": 257, "tile": (1, 1, 0)},
        {"size": 505, "erode": False, "rivers": True},
        {"size": 505, "terraces": 4, "sea": 0},
    ],
    ids=str,
)
def test_no_river_step_rises_and_each_river_ends_where_it_says(options, tmp_path):
    world = eroded(**options)
    world.save(tmp_path)
    described = json.loads((tmp_path / "terrain.json").read_text())
    levels, water = np.asarray(Image.open(tmp_path / "height.png")), world.layer("water")
    corner = np.array([described["origin"]["east"], -described["origin"]["south"]])
    lines = rivers_in(tmp_path)
    assert len(lines) > 5
    arrivals = []
    for line in lines:
        points = np.array(line["geometry"]["coordinates"])
        columns, rows = (
            np.rint((points[:, :2] - corner) * (1, -1) / world.metres_per_sample).astype(int).T
        )
        assert min(rows.min(), columns.min()) >= 0
        assert (np.diff(world.height[rows, columns]) <= 0).all()
        assert (np.diff(levels[rows, columns].astype(int)) <= 0).all()
        assert np.allclose(points[:, 2], world.height[rows, columns], atol=1e-3)
        ends, row, column = line["properties"]["ends"], rows[-1], columns[-1]
        if ends == "river":
            assert (
                points[-1].tolist() in lines[line["properties"]["joins"]]["geometry"]["coordinates"]
            )
        elif ends == "edge":
            assert (
                min(row, column, len(levels) - 1 - row, levels.shape[1] - 1 - column)
                < 0.02 * len(levels) + 1
            )
        else:
            near = np.s_[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3]
            arrivals.append(
                (world.height[near].min() <= 0) if ends == "sea" else water[near].max() > 0
            )
    assert all(arrivals)


@pytest.mark.parametrize("size", [1009, 2049])
def test_lines_follow_their_beds_closely_and_widen_downstream(size, tmp_path):
    """A line could avoid climbing by leaping over every bump. At full size it has no need to."""
    eroded(size=size, lattice=1025).save(tmp_path)
    steps = []
    for line in rivers_in(tmp_path):
        points = np.array(line["geometry"]["coordinates"])
        steps += np.hypot(*np.diff(points[:, :2], axis=0).T).tolist()
        assert all(upper <= lower for upper, lower in pairwise(line["properties"]["widths"]))
    assert np.quantile(steps, 0.99) < 3 * 25600 / 1024


def test_water_is_zero_on_dry_land_and_the_seas_depth_at_sea():
    world = eroded()
    water, sea = world.layer("water"), world.height < -0.01
    assert np.array_equal(water[sea], -world.height[sea])
    assert 0.85 < (water[world.height > 0] == 0).mean() < 1
    plain = terrain.generate(seed=3, size=65)
    assert np.array_equal(plain.layer("water") > 0, plain.height <= 0)


def test_a_draft_shows_the_main_rivers_of_the_final_map():
    draft, final = (eroded(size=size, lattice=1025).layer("flow") for size in (257, 2049))
    main = final[::8, ::8] > 0.1 * final.max()
    assert main.any()
    assert (draft[main] > 0.1 * final.max()).all()


def test_erosion_works_where_nothing_can_be_cached_and_says_that_it_compiles(tmp_path):
    code = (
        "from terrain.progress import watched_by\n"
        "with watched_by(lambda task, share: print(task)):\n"
        "    import numpy as np; from terrain.land.water.flow import accumulate\n"
        "    print(accumulate(np.ones(2, 'f'), np.arange(2, dtype='i'), np.zeros(2, 'i')))"
    )
    (tmp_path / "file").touch()  # no folder can be made inside a file, whoever asks
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(tmp_path / "file" / "cache"),
    }
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | nowhere, text=True
    )
    assert "Compiling" in printed
    assert "[2. 1.]" in printed


def test_eroded_land_slopes_down_into_a_kept_basin(tmp_path):
    distance = np.hypot(*np.mgrid[-1:1:256j, -1:1:256j])
    ring = np.select([distance < 0.4, distance < 0.6], [70, 200], 110)
    Image.fromarray(ring.astype(np.uint8)).save(tmp_path / "ring.png")
    world = eroded(seed=1, from_=tmp_path / "ring.png", size=1025, lattice=1025)
    steepest = max(np.abs(np.diff(world.height, axis=axis)).max() for axis in (0, 1))
    assert steepest < 5 * world.metres_per_sample
    assert (world.layer("water")[world.height > 0] > 100).mean() > 0.05
