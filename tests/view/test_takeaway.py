"""The command, the recipe and the zip all make what is on screen."""

import io
import json
import shlex
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from terrain.options.declare import declared
from terrain.options.presets import built_in_presets, load_preset
from terrain.recipe import Recipe
from terrain.view.server import Preview


def files_in(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def unzipped(response):
    assert response.status_code == 200, response.text
    with ZipFile(io.BytesIO(response.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run_shown_command(run, client, query):
    program, *words = shlex.split(client.get("/api/summary", params=query).json()["command"])
    assert (program, run(*words, "-o", "made").status) == ("terrain", 0)
    return files_in("made")


@pytest.mark.parametrize(
    "query",
    [
        "size=33",
        "size=40x21&seed=-7&tile=3/-2/5&sun=90,20&contours=auto&layer=slope&export=npy",
        "size=33&preset=classic&palette=natural&shade=false&seed=two words",
        "size=17&shape=island&sea=0.7&corners=-5,1,2,300",
        "size=17&strength=0.2&erode=false",
        "size=33&export=godot",
    ],
)
def test_the_zip_holds_what_the_shown_command_writes(client, run, query):
    assert unzipped(client.get("/api/zip", params=query)) == run_shown_command(run, client, query)


def test_the_recipe_replays_the_zip(client, run):
    query = {"size": 33, "seed": "été; $HOME", "shape": "atoll"}
    Path("saved.toml").write_bytes(client.get("/api/recipe", params=query).content)
    assert run("gen", "saved.toml", "-o", "made").status == 0
    assert files_in("made") == unzipped(client.get("/api/zip", params=query))


def test_a_zips_notes_reach_the_page(client):
    response = client.get("/api/zip", params={"size": 40, "export": "unity"})  # Unity takes 2^n+1
    notes = json.loads(response.headers["Terrain-Facts"])["notes"]
    assert notes
    assert notes == json.loads(unzipped(response)["terrain.json"])["notes"]


def test_a_presets_files_are_kept_in_memory_and_travel_with_its_recipe(run, connect):
    Path("hills.csv").write_text("10,20,30\n40,90,60\n-70,80,5\n")
    Path("my world.toml").write_text('from = "hills.csv"\nsize = 17\nseed = 9\n')
    query = {"preset": "my world.toml", "roughness": 0.8}
    with Preview("my world.toml").in_background() as preview, connect(preview) as client:
        made = run_shown_command(run, client, query)
        Path("hills.csv").unlink()
        query["size"] = 17  # a query that has not been seen before
        assert unzipped(client.get("/api/zip", params=query)) == made
        recipe = unzipped(client.get("/api/recipe", params=query))
        summary = client.get("/api/summary", params=query).json()
    named = tomllib.loads(recipe["recipe.toml"].decode())["from"]
    assert recipe[named].startswith(b"10,20,30")
    assert summary["values"]["seed"] == "9"
    assert summary["confinedBy"] == "--from"
    assert {"shape", "sea", "relief"} <= summary["idle"].keys()


def test_every_flag_but_a_file_has_a_control(client):
    controls = client.get("/api/controls").json()
    flags = {key for key, option in declared(Recipe).items() if option.place == "flag"}
    assert {option["key"] for option in controls["options"]} == flags - {
        "from",
        "edit",
        "tileset",
        "material",
        "prop",
    }
    assert "render" not in controls["layers"]


def test_the_terrain_presets_are_offered_and_the_figures_are_not(client):
    offered = client.get("/api/controls").json()["presets"]
    for name in built_in_presets():
        is_terrain = load_preset(name).kind == "terrain"
        assert (name in offered) == is_terrain
        status = client.get("/api/summary", params={"preset": name}).status_code
        assert status == (200 if is_terrain else 400)


@pytest.mark.parametrize(
    "query", [{}, {"shape": "island"}, {"method": "classic"}, {"corners": "0,300,-100,50"}]
)
def test_an_automatic_value_is_the_one_that_the_pipeline_uses(client, patch, query):
    automatic = client.get("/api/summary", params=query).json()["automatic"]
    left, spelt = (patch("tile", samples=65, **query, **more) for more in ({}, automatic))
    assert all((one == other).all() for one, other in zip(left, spelt, strict=True))


def test_a_sketch_shows_no_sea_that_it_does_not_use(connect, write):
    sketch = Path(__file__).parents[1] / "release" / "inputs" / "sketch.png"
    preset = str(write("mine.toml", f"from = '{sketch}'"))
    with Preview(preset).in_background() as preview, connect(preview) as client:
        automatic = client.get("/api/summary", params={"preset": preset}).json()["automatic"]
        left, spelt = (
            client.get("/api/tile", params={"preset": preset, "samples": 65} | more).content
            for more in ({}, automatic)
        )
    assert left == spelt
    assert automatic["sketch"] == "true"


@pytest.mark.parametrize(
    ("preset", "shape", "flag"), [("desert", "island", "--sea"), ("texture", "coast", "--no-wrap")]
)
def test_a_presets_value_gives_way_to_a_shape_that_refuses_it(client, run, preset, shape, flag):
    query = {"preset": preset, "shape": shape, "erode": False, "size": 17}
    assert flag in client.get("/api/summary", params=query).json()["command"]
    assert unzipped(client.get("/api/zip", params=query)) == run_shown_command(run, client, query)
