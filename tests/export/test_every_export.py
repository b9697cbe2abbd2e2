import pytest

import terrain
from terrain.applicability import notes_on_recipe
from terrain.recipe import Recipe
from terrain.recipe.outputs import EXPORTS

LAYERS = "normal,normal-dx,slope,ao,albedo,splat"
SMALL = {
    "export": EXPORTS,
    "layers": LAYERS,
    "triangles": 2000,
    "tiled_pixels": 8,
    "paper": "A6",
    "cells": 4,
}


def contents(made):
    return {name: (made.folder / name).read_bytes() for name in made.about["files"]}


def test_a_recipe_replays_to_the_same_bytes(saved):
    first = saved(size=(40, 23), lods=2, scatter_spacing=500, **SMALL)
    assert contents(saved(first.folder / "recipe.toml")) == contents(first)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 2},
        {"size": (2, 50), "wrap": True},
        {"size": 9, "corners": (0, 0, 0, 0), "roughness": 0},
        {"size": (23, 9), "tile": (30, 10**9, -(10**9))},
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_extreme_maps_export(saved, options):
    made = saved(scatter_spacing=800, **SMALL, **options)
    assert list(made.about["exports"]) == list(EXPORTS)
    assert b"NaN" not in (made.folder / "terrain.json").read_bytes()
    assert b"nan" not in (made.folder / "terrain.obj").read_bytes()


def test_an_option_waits_for_an_export_named_when_saving(tmp_path):
    world = terrain.generate(seed=1, size=17, tiled_size=5)
    world.save(tmp_path, export="tiled")
    assert len((tmp_path / "tiled/map.csv").read_text().splitlines()) == 5


def test_an_option_that_nothing_reads_is_noted():
    assert notes_on_recipe(Recipe(lods=2, triangles=9, export=("stl",))) == [
        "--lods had no effect; it needs --export glb or obj."
    ]
