"""Edits come in by every way, are kept by a recipe, and are refused by name and line."""

import json
import shlex
import tomllib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.options.command import command_line
from terrain.options.declare import Source
from terrain.options.presets import load_preset
from terrain.request import make_request

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
TABLES = [
    {"kind": "mountain", "at": [6000, 6000], "radius": 3000, "height": 2000},
    {"kind": "river", "path": [[7500, 8000], [11000, 14000], [16000, 15000]]},
    {"kind": "lake", "polygon": [[15000, 14000], [18000, 14500], [17500, 17000], [15000, 16500]]},
]
WORDS = [
    "mountain at=6000,6000 radius=3000 height=2000",
    "kind=River, path=[[7500, 8000], [11000, 14000], [16000, 15000]]",
    "lake polygon=15000,14000/18000,14500/17500,17000/15000,16500",
]
RECIPE = """seed = 1
[[edit]]
kind = "mountain"
at = [6000, 6000]
radius = 3000
height = 2000

[[edit]]
kind = "lake"
at = [9000, 9000]
radius = 500
"""


def edits_of(edit, preset=None, **more):
    return make_request(preset and load_preset(preset), Source({"edit": edit, **more})).recipe.edit


def drawing(write, geometry, crs=None, **properties):
    feature = {"type": "Feature", "properties": properties, "geometry": geometry}
    named = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
    return write(
        "a.geojson", json.dumps({"type": "FeatureCollection", "features": [feature]} | named)
    )


def test_tables_words_and_geojson_give_the_same_edits():
    assert edits_of(TABLES) == edits_of(WORDS) == edits_of(EXAMPLES / "drawn.geojson")
    assert len(edits_of(TABLES)) == 3


def test_extends_and_flags_add_to_a_presets_edits(write):
    write("base.toml", RECIPE)
    more = write(
        "more.toml", 'extends = "base.toml"\n[[edit]]\nkind="crater"\nat=[1,2]\nradius=9\n'
    )
    kinds = [edit.kind for edit in edits_of(["beach at=5,5 radius=9"], more)]
    assert kinds == ["mountain", "lake", "crater", "beach"]


def test_a_command_line_gives_the_same_edits_back():
    named = {"kind": "town", "at": [-5.5, 1e9], "name": "St Mary's Bay, Upper"}
    recipe = make_request(None, Source({"edit": [*TABLES, named], "seed": 1})).recipe
    words = shlex.split(command_line("gen", recipe))
    assert edits_of([word for flag, word in pairwise(words) if flag == "--edit"]) == recipe.edit


def test_a_gallerys_command_holds_the_batchs_edits(run):
    assert (
        run("batch", "classic", "--size", 33, "--jobs", 1, "--edit", WORDS[0], "-o", "b").status
        == 0
    )
    assert WORDS[0] in Path("b/index.html").read_text("utf-8")


def test_a_saved_folder_replays_without_the_files_that_made_it(run, write, tmp_path):
    Image.linear_gradient("L").save(tmp_path / "my mask.png")
    drawn = write("drawn.geojson", (EXAMPLES / "drawn.geojson").read_text())
    paint = "paint mask=my mask.png biome=Desert"
    flags = "--seed", 1, "--size", 65, "--layers", "biome", "--edit", drawn, "--edit", paint
    assert run("gen", *flags, "-o", "first").status == 0
    drawn.unlink(), (tmp_path / "my mask.png").unlink()
    assert run("gen", "first/recipe.toml", "-o", "again").status == 0
    for name in "height.png", "biome.png", "recipe.toml":
        assert Path("first", name).read_bytes() == Path("again", name).read_bytes()
    assert tomllib.loads(Path("first/recipe.toml").read_text())["edit"][:3] == TABLES


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "radius = 500",
            "raduis = 500",
            "line 11, edit 2 (lake), raduis: a lake has no 'raduis'. Did you mean radius?",
        ),
        ("radius = 500", "", "line 8, edit 2 (lake): it needs at and radius, or polygon."),
        ("height = 2000", "height = -3", "line 6, edit 1 (mountain), height: -3 is not allowed"),
        ('"lake"', '"laek"', "line 9, edit 2, kind: 'laek' is not known. Did you mean lake?"),
        ("radius = 500", "radius = 1e6", "line 8, edit 2 (lake): it is 2e+06 m across"),
        ('"lake"', '"paint"\nbiome = "forrest"', "line 8, edit 2 (paint): no biome is named"),
        (
            '"lake"',
            '"paint"\nlandscape = "arid"',
            "edit 2 (paint): painting a kind of landscape needs",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_edit_and_line(refused, write, old, new, message):
    assert message in refused("gen", write("a.toml", RECIPE.replace(old, new)))


def test_too_many_edits_are_refused_at_once():
    with pytest.raises(terrain.TerrainError, match="10,001 edits; the limit is 10,000"):
        terrain.generate(edit=[TABLES[0]] * 10_001)


def test_an_edit_that_misses_the_map_gets_a_note_but_not_for_a_tile(run):
    flags = "gen", "--size", 9, "--edit", WORDS[0], "--edit", "crater at=500,-9000 radius=90"
    assert "Note: edit 2 (crater) lies outside this map" in run(*flags).out
    assert "Note: edit 2" in run(*flags, "-o", "map.png").out
    assert "outside" not in run(*flags, "--tile", "1/0/0").out


@pytest.mark.parametrize(
    ("geometry", "message"),
    [
        ({"type": "Point", "coordinates": [8.5, 47.2]}, "look like degrees"),
        (None, "feature 1: it has no geometry"),
        ({"type": "Point", "coordinates": "here"}, "feature 1: it is not GeoJSON"),
        ({"type": "Polygon", "coordinates": [[[0, 0]] * 4] * 2}, "has a hole"),
        ({"type": "LineString", "coordinates": [[0, 0], [900, 9]]}, "a lake has no 'path'"),
    ],
)
def test_a_drawing_that_cannot_be_placed_is_refused(refused, write, geometry, message):
    assert message in refused("gen", "--edit", drawing(write, geometry, kind="lake", radius=50))


def test_a_layer_with_no_crs_is_in_metres_if_any_of_it_cannot_be_degrees(write):
    points = {"type": "MultiPoint", "coordinates": [[120, -60], [1500, -1500]]}
    given = {"edit": {"file": drawing(write, points, kind="lake", radius=50)}}
    edits = make_request(None, Source(given)).recipe.edit
    assert [edit.at for edit in edits] == [(120, 60), (1500, 1500)]


def test_a_drawing_over_an_elevation_model_may_be_in_degrees(write):
    import rasterio
    from rasterio.warp import transform

    with rasterio.open(EXAMPLES / "ridge.tif") as model:
        x, y = model.xy((model.height - 1) / 4, (model.width - 1) / 2)
        (east,), (north,) = transform(model.crs, "EPSG:4326", [x], [y])
    path = drawing(write, {"type": "MultiPoint", "coordinates": [[east, north]]}, KIND="crater")
    given = {"edit": {"file": path, "radius": 90}, "from": EXAMPLES / "ridge.tif"}
    recipe = make_request(None, Source(given)).recipe
    width, height = ((side - 1) * recipe.extent / (max(recipe.size) - 1) for side in recipe.size)
    assert np.allclose(recipe.edit[0].at, (width / 2, height / 4), atol=1)
