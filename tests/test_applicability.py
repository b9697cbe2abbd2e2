import json
import warnings
from pathlib import Path

import httpx
import numpy as np
import pytest

import terrain
from terrain import applicability
from terrain.conditions import CONDITIONS, HOME_ONLY, NOTED_IF_FLAG, RESULTS, Condition
from terrain.options.declare import declared
from terrain.recipe import Recipe
from terrain.view.server import Preview

COMMANDS = ["gen --seed 1", "tiles --seed 1 --zoom 0 --jobs 1", "batch island --jobs 1"]


@pytest.fixture
def client():
    with (
        Preview().in_background() as preview,
        httpx.Client(base_url=preview.origin, trust_env=False, timeout=None) as client,
    ):
        yield client


def declare(monkeypatch, **more):
    new = Condition(("scale",), lambda recipe: not recipe.wrap, "needs --wrap", ("wrap",), **more)
    monkeypatch.setattr(applicability, "CONDITIONS", [*CONDITIONS, new])


def test_the_tables_name_only_real_options():
    keys = {key for each in CONDITIONS for key in (*each.keys, *each.causes)}
    keys |= {key for each in RESULTS.values() for key in each}
    assert keys | set(HOME_ONLY) <= declared(Recipe).keys()


def test_one_new_refusal_is_followed_by_every_way_in(monkeypatch, refused, client):
    declare(monkeypatch)
    for command in COMMANDS:
        assert "--scale needs --wrap." in refused(*command.split(), "--scale", 2)
    with pytest.raises(terrain.TerrainError, match="scale needs --wrap"):
        terrain.generate(scale=2)
    assert terrain.generate(scale=2, wrap=True, size=9).image().size == (18, 18)
    assert client.get("/api/summary?scale=2").text == "--scale needs --wrap."
    assert client.get("/api/summary").json()["idle"]["scale"] == "needs --wrap"
    summary = client.get("/api/summary?wrap=true&scale=2").json()
    assert summary["dependants"] == {"wrap": ["scale"]}


def test_one_new_note_is_given_by_every_way_in(monkeypatch, run, client):
    declare(monkeypatch, outcome=NOTED_IF_FLAG)
    note = "--scale had no effect; it needs --wrap."
    for command in COMMANDS:
        assert run(*command.split(), "--scale", 2, "--size", 9).out.count(note) == 1
    with pytest.warns(UserWarning, match=note):
        terrain.generate(scale=2, size=9).save("out")
    zipped = client.get("/api/zip?scale=2&size=9")
    assert json.loads(zipped.headers["Terrain-Facts"])["notes"] == [note]
    assert client.get("/api/summary").json()["unread"]["scale"] == "needs --wrap"


def test_an_idle_camera_is_noted_in_python_unless_a_preset_set_it(tmp_path):
    with pytest.warns(UserWarning, match="--camera had no effect"):
        terrain.generate(size=9, camera=90).save(tmp_path / "first")
    with warnings.catch_warnings(action="error"):
        terrain.generate(tmp_path / "first/recipe.toml").save(tmp_path / "again")
    first, again = (Path(tmp_path, name, "terrain.json").read_text() for name in ("first", "again"))
    assert first == again


def test_the_flow_layer_takes_a_lattice(tmp_path, client):
    coarse, fine = (terrain.generate(seed=1, size=33, layers="flow", lattice=n) for n in (129, 257))
    assert not np.array_equal(coarse.layer("flow"), fine.layer("flow"))
    assert "--lattice 257" in client.get("/api/summary?lattice=257&layer=flow").json()["command"]
    # Leaving the flow out again must leave a recipe that opens.
    assert "--lattice" not in client.get("/api/summary?lattice=257").json()["command"]
    fine.save(tmp_path, layers="slope")
    assert np.array_equal(terrain.generate(tmp_path / "recipe.toml").height, fine.height)
