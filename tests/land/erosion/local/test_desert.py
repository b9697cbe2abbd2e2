"""The fans and playas of arid country."""

import csv

import numpy as np
import pytest

import terrain
from terrain.cache import CACHE

CLAY, GRAVEL = 125, (25, 61)  # metres of sediment


def desert(seed=3, **options):
    return terrain.generate(landscape="arid", seed=seed, **options)


@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_playas_lie_level_and_white_below_sloping_fans(seed):
    made = desert(seed)
    sediment, slope = made.layer("sediment"), made.layer("slope")
    playa, fans = sediment > CLAY, (sediment > GRAVEL[0]) & (sediment < GRAVEL[1])
    assert 0.005 < playa.mean() < 0.2 < fans.mean()
    assert np.percentile(slope[playa], 90) < 1 < 3 < np.percentile(slope[fans], 70) < 12
    assert np.median(made.height[playa]) < np.median(made.height[fans])
    blue = made.layer("map")[..., 2]
    assert np.median(blue[playa]) > np.median(blue[fans]) + 30


@pytest.mark.parametrize("kind", ["mountains", "hills", "glacial", "plateau"])
def test_no_other_country_has_that_much_sediment(kind):
    assert terrain.generate(landscape=kind, seed=1, size=257).layer("sediment").max() < GRAVEL[1]


def test_a_tile_across_a_playa_is_that_part_of_the_whole_map():
    whole = desert()
    layers = {name: whole.layer(name) for name in ("sediment", "map")}
    CACHE.clear()
    tile = desert(size=129, tile=(2, 0, 2))
    assert 0.1 < np.mean(tile.layer("sediment") > CLAY) < 0.9
    for name, values in layers.items():
        assert np.array_equal(tile.layer(name), values[256:385, :129]), name


def test_nothing_is_scattered_on_a_playa(tmp_path):
    made = desert(tile=(2, 0, 2))
    made.save(tmp_path, layers=[], export=["scatter"])
    with (tmp_path / "scatter.csv").open() as file:
        places = np.array([(row["east"], row["south"]) for row in csv.DictReader(file)], float)
    columns, rows = np.rint((places - made.bounds[:2]) / made.metres_per_sample).astype(int).T
    assert len(places) > 50
    assert made.layer("sediment")[rows, columns].max() < CLAY + 15
