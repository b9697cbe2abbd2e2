import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

import terrain
from terrain.jobs.ledger import fingerprint
from terrain.options.declare import declared
from terrain.pipeline import world_of
from terrain.recipe import Recipe
from terrain.recipe.ground import Ground
from terrain.recipe.versions import DEFAULTS, LATEST_VERSION

STORED = Path(__file__).parent.parent / "release/stored"


@pytest.fixture
def second_version(monkeypatch):
    """A later release, whose defaults have changed."""
    changes = {"strength": 0.2, "roughness": 0.9}
    monkeypatch.setitem(DEFAULTS, 2, DEFAULTS[1] | changes)
    options = declared(Recipe)
    monkeypatch.setattr(options["version"].kind, "high", 2)
    for key, default in (changes | {"version": 2}).items():
        monkeypatch.setitem(options, key, options[key]._replace(default=default))
        monkeypatch.setitem(Recipe.__init__.__kwdefaults__, key, default)


def test_the_declared_defaults_are_the_latest_versions():
    assert Ground(**DEFAULTS[LATEST_VERSION]) == Ground()


def test_the_version_is_an_option_and_each_file_has_a_format(run):
    assert run("gen", "--version", 1, "--size", 9, "-o", "map").status == 0
    run("tiles", "--version", 1, "--size", 9, "--zoom", 0, "--jobs", 1, "-o", "set")
    heads = [
        json.loads(Path(name).read_text()) for name in ("map/terrain.json", "set/manifest.json")
    ]
    for head in *heads, tomllib.loads(Path("map/recipe.toml").read_text()):
        assert (head["format"], head["version"]) == (1, 1)
    with pytest.raises(terrain.TerrainError, match=r"up to version 1.*newer release"):
        terrain.generate(version=2)


def test_files_stay_at_version_1_when_defaults_change(second_version, tmp_path):
    stored = terrain.generate(STORED / "tile/recipe.toml")  # it lists a strength, and no erosion
    assert np.array_equal(stored.height, np.load(STORED / "tile/height.npy"))
    (tmp_path / "bare.toml").write_text('seed = 3\nsize = 17\ntile = "3/-9/4"')
    assert np.array_equal(terrain.generate(tmp_path / "bare.toml").height, stored.height)
    same = {"seed": 3, "size": 17, "tile": (3, -9, 4)}
    assert np.array_equal(terrain.generate(**same, version=1).height, stored.height)
    assert not np.array_equal(terrain.generate(**same).height, stored.height)


def test_versions_share_no_stage_and_no_record():
    first, second = Recipe(version=1), Recipe(version=2)
    assert world_of(first).surface is world_of(first).surface is not world_of(second).surface
    assert fingerprint(first) != fingerprint(second)


@pytest.mark.parametrize(
    ("folder", "name", "command"),
    [
        ("tile", "recipe.toml", "gen in/recipe.toml"),
        ("tile", "terrain.json", "gen --from in/height.png"),
        ("tiles", "manifest.json", "tiles -o in"),
        ("batch", "manifest.json", "batch classic -o in"),
    ],
)
def test_a_newer_format_is_refused_by_name(refused, folder, name, command):
    path = shutil.copytree(STORED / folder, Path("in")) / name
    text = path.read_text()
    path.write_text(
        text.replace("{", '{"format": 2,', 1) if "json" in name else f"format = 2\n{text}"
    )
    message = refused(*command.split())
    assert name in message
    assert "up to format 1, not 2" in message
