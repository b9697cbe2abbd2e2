"""The files in `stored/` and the flags in `flags.txt` come from release 0.1.0, and must work."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image

import terrain
from terrain.cli.app import build_app

HERE = Path(__file__).parent
STORED = HERE / "stored"
MAPS = ["canyon", "sketch", "tile"]


@pytest.mark.parametrize("name", MAPS)
def test_a_stored_recipe_gives_its_heights_and_every_fact_of_its_description(run, name):
    assert run("gen", STORED / name / "recipe.toml", "-o", "out").status == 0
    assert np.array_equal(np.load("out/height.npy"), np.load(STORED / name / "height.npy"))
    then, now = (
        json.loads((each / "terrain.json").read_text()) for each in (STORED / name, Path("out"))
    )
    assert {key: now[key] for key in then} == then


@pytest.mark.parametrize("name", MAPS)
def test_a_stored_heightmap_is_read_in_metres(name):
    heights = np.load(STORED / name / "height.npy")
    read = terrain.generate(from_=STORED / name / "height.png", size=heights.shape[::-1]).height
    about = json.loads((STORED / name / "terrain.json").read_text())
    assert np.abs(read - heights).max() < (about["height_max"] - about["height_min"]) / 65535


def test_a_stored_batch_is_carried_on(run):
    shutil.copytree(STORED / "batch", "out")
    printed = run("batch", "classic", "--seeds", "1-2", "--size", 9, "--jobs", 1, "-o", "out").out
    assert "Wrote 1 picture to out; 1 already up to date" in printed


def test_a_stored_tile_set_keeps_its_picked_seed_and_its_tiles(run):
    shutil.copytree(STORED / "tiles", "out")
    assert run("tiles", "--size", 9, "--zoom", 1, "--jobs", 1, "-o", "out").status == 0
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert [block["zoom"] for block in manifest["tiles"]] == [0, 1]
    whole, quarter = (np.asarray(Image.open(f"out/height/{zoom}/0/0.png")) for zoom in (0, 1))
    assert np.array_equal(whole[:5, :5], quarter[::2, ::2])


@pytest.mark.parametrize(
    "line", (HERE / "flags.txt").read_text().splitlines(), ids=lambda line: line.split(":")[0]
)
def test_every_released_command_keeps_its_flags(line):
    words, flags = (part.split() for part in line.split(":"))
    command = typer.main.get_command(build_app())
    for word in words[1:]:
        command = command.commands[word]
    known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
    assert known >= set(flags)
