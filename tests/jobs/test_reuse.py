"""A folder that is used again: nothing in it is lost, and what is out of date is named."""

import json
import shutil
from pathlib import Path

import pytest

BATCH = ("batch", "--size", 9, "--jobs", 1, "-o", "out")
TILES = ("tiles", "--size", 9, "--jobs", 1, "-o", "out")


def folders(batch="out"):
    presets = json.loads(Path(batch, "manifest.json").read_text())["presets"]
    return {each["source"]: each["pictures"][0]["folder"] for each in presets}


def test_a_folder_belongs_to_its_preset_for_good(run, write, contents):
    for number, name in enumerate(("a/hills", "b/hills", "my_map", "my map")):
        write(f"{name}.toml", f"roughness = 0.{number}\n")
    run(*BATCH, "a/hills.toml", "my_map.toml")
    first = contents("out/hills"), contents("out/my_map")
    run(*BATCH, "b/hills.toml", "my map.toml")
    assert (contents("out/hills"), contents("out/my_map")) == first
    assert folders() == {"b/hills.toml": "hills-2/42", "my map.toml": "my_map-2/42"}
    assert "4 already up to date" in run(*BATCH, "b", "a", "my map.toml", "my_map.toml").out

    Path("a").rename("moved")
    assert "1 already up to date" in run(*BATCH, "moved").out
    Path("moved/hills.toml").unlink()
    write("c/hills.toml", "roughness = 0.9\n")
    run(*BATCH, "c")
    assert contents("out/hills") == first[0]


def test_without_the_hidden_record_no_other_preset_takes_a_folder(run, write, contents):
    write("a/hills.toml", "")
    write("b/hills.toml", "roughness = 0.9\n")
    run(*BATCH, "a")
    first = contents("out/hills")
    shutil.rmtree("out/.terrain-batch")
    run(*BATCH, "b")
    assert contents("out/hills") == first


def test_a_batch_names_the_pictures_files_and_sheets_that_it_no_longer_shows(run, write):
    assert "Note" not in run(*BATCH, "classic", "--seeds", "1-3", "--export", "raw").out
    write("out/contact-sheet-2.png", "as a longer run leaves it")
    notes = run(*BATCH, "classic", "--seeds", "3-4").out
    assert "classic/1, classic/2." in notes
    assert "classic/3/height.raw, contact-sheet-2.png." in notes
    assert Path("out/classic/1/map.png").is_file()


def test_the_gallery_names_the_failure_of_its_only_preset(run, write):
    write("hills.toml", "")
    run(*BATCH, "hills.toml")
    write("hills.toml", "roughnes = 0.5\n")
    assert run(*BATCH, "hills.toml").status == 1
    assert "Did you mean roughness?" in Path("out/index.html").read_text()
    assert "error" in json.loads(Path("out/manifest.json").read_text())["presets"][0]
    write("hills.toml", "")
    assert "1 already up to date" in run(*BATCH, "hills.toml").out


def test_a_tile_set_names_what_an_earlier_recipe_left_on_every_run(run):
    first = run(*TILES, "--seed", 1, "--zoom", "0-1", "--export", "raw", "--layers", "normal")
    assert "Note" not in first.out
    for _ in range(2):
        notes = run(*TILES, "--seed", 2, "--zoom", 0).out
        assert "height/1/, map/1/, normal/, raw/." in notes


@pytest.mark.parametrize("command", [("gen", "--size", 9, "-o", "out"), (*BATCH, "classic")])
def test_a_tile_sets_folder_takes_nothing_else(run, refused, contents, command):
    run(*TILES, "--zoom", 0)
    before = contents("out")
    assert "holds a tile set" in refused(*command)
    assert contents("out") == before
