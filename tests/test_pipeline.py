import json
from dataclasses import replace

import numpy as np
import pytest

import terrain
from terrain.cache import CACHE
from terrain.features.catalogue import find_features
from terrain.land.water.reaches import EDGE, FLOWING, Reaches
from terrain.layers.catalogue import find_layer
from terrain.pipeline import world_of, write_map
from terrain.progress import watched_by
from terrain.recipe import Recipe
from terrain.region import Region
from terrain.request import Request

ERODED = {"seed": 1, "size": 33, "erode": True, "lattice": 129}
BOTH, WATER = {"Eroding", "Finding rivers"}, {"Finding rivers"}


@pytest.mark.parametrize(
    ("change", "repeated"),
    [
        ({"size": 65, "tile": (1, 0, 1), "palette": "biome"}, set()),
        ({"rivers": False}, set()),
        ({"streams": 0.9}, WATER),
        ({"terraces": 3}, WATER),
        ({"strength": 0.2}, BOTH),
        ({"extent": 9000}, BOTH),
        ({"roughness": 0.9}, BOTH),
    ],
    ids=lambda value: str(sorted(value) if isinstance(value, set) else value),
)
def test_a_change_repeats_only_the_stages_that_read_it(change, repeated):
    CACHE.clear()
    terrain.generate(**ERODED)
    tasks = set()
    with watched_by(lambda task, share: tasks.add(task)):
        warm = terrain.generate(**ERODED | change).height
    assert tasks & BOTH == repeated
    CACHE.clear()
    assert np.array_equal(warm, terrain.generate(**ERODED | change).height)


def test_the_cache_stays_within_its_bytes_over_many_worlds(monkeypatch):
    CACHE.clear()
    terrain.generate(**ERODED)
    assert CACHE.size > 4 * 4 * 129**2  # heights, sediment, drainage and lakes
    monkeypatch.setattr(CACHE, "capacity", 2 * CACHE.size)
    for seed in range(2, 8):
        terrain.generate(**ERODED | {"seed": seed})
        assert CACHE.size <= CACHE.capacity


class OneRiver:
    """Waters with no lattice: a river runs east along the middle of one tile."""

    deepest = thickest_sediment = 4.0

    def __init__(self, zoom, x, y, extent):
        nodes, ones = np.arange(21), np.ones(21, np.float32)
        place = np.column_stack((8 * ones, 18.0 - nodes))
        receiver = np.maximum(nodes - 1, 0)
        self._reaches = Reaches(
            *(zoom + 4, extent / 2 ** (zoom + 4), (16 * y, 16 * x), None),
            *(place, place[receiver] - place, receiver, np.where(nodes, FLOWING, EDGE)),
            *(0.6 * ones, 50 * ones, 2 * ones, ones),
        )

    def reaches(self, grid):
        return self._reaches

    def cut_channels(self, heights, grid):
        heights[:] = 50

    def lake_surface(self, grid, spacing=None):
        return np.zeros(grid.shape, np.float32)

    drained_area = sediment = bank_wetness = lake_surface


@pytest.mark.parametrize("tile", [(2, 10**9, -(10**9)), (30, 10**9, 10**9 - 1)], ids=str)
def test_other_waters_reach_layers_and_exports_far_from_home(tile, tmp_path):
    layers = ("water", "flow", "sediment", "biome")
    recipe = Recipe(seed=1, size=(33, 33), tile=tile, layers=layers, export=("tiled", "glb"))
    world = world_of(recipe)
    ground = replace(world.ground, rivers=True)
    region = Region.of(recipe, replace(world, ground=ground, waters=OneRiver(*tile, recipe.extent)))

    expected = np.zeros((33, 33))
    expected[15:18] = 2
    assert np.array_equal(find_layer("water").of(region), expected)
    write_map(Request(recipe), tmp_path, region)
    (line,) = json.loads((tmp_path / "rivers.geojson").read_text())["features"]
    assert (line["properties"]["ends"], len(line["geometry"]["coordinates"])) == ("edge", 17)
    (river,) = find_features("river", region)
    middle = float(region.bounds.north + region.bounds.south) / 2
    assert np.abs(river.parts[0][:, 1] - middle).max() < region.spacing / 100
