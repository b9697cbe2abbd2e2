"""Edits in a query and dropped files: what they make, and that neither can name a file."""

import io
import json
import shlex
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.options.kinds import File
from terrain.view import uploads
from terrain.view.server import Preview

PEAK = {"kind": "mountain", "at": [700, 600], "radius": 400, "height": 220}
LEVEL = """
seed = 3
extent = 2048
relief = 100
[[edit]]
kind = "mountain"
at = [700, 600]
radius = 400
height = 220
[[edit]]
kind = "crater"
at = [1500, 1500]
radius = 200
"""


def drop(client, name, data):
    return client.post("/api/upload", params={"name": name}, content=data)


def zipped_heights(client, query):
    response = client.get("/api/zip", params={**query, "size": 65, "export": "npy"})
    assert response.status_code == 200, response.text
    return np.load(io.BytesIO(ZipFile(io.BytesIO(response.content)).read("height.npy")))


def zipped(files):
    stream = io.BytesIO()
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def ramp_png():
    stream = io.BytesIO()
    Image.fromarray(np.tile(np.arange(0, 256, 4, np.uint8), (64, 1))).save(stream, "PNG")
    return stream.getvalue()


@pytest.mark.parametrize("edits", [[0, 1, PEAK | {"at": [300, 1600]}], [1], []])
def test_the_command_makes_what_the_zip_holds(connect, tmp_path, run, edits):
    (tmp_path / "level.toml").write_text(LEVEL)
    query = {"preset": "level.toml", "edits": json.dumps(edits), "size": 65, "export": "npy"}
    with Preview("level.toml").in_background() as preview, connect(preview) as client:
        summary = client.get("/api/summary", params=query).json()
        heights = zipped_heights(client, query)
    assert len(summary["edits"]) == len(edits)
    assert run(*shlex.split(summary["command"])[1:], "-o", "made").status == 0
    assert np.array_equal(np.load("made/height.npy"), heights)


def test_a_dropped_recipe_gives_its_own_heights(client, tmp_path):
    (tmp_path / "level.toml").write_text(LEVEL)
    option = drop(client, "level.toml", LEVEL).json()
    expected = terrain.generate(tmp_path / "level.toml", size=65).height
    assert np.array_equal(zipped_heights(client, option), expected)


def test_a_dropped_heightmap_comes_back_in_a_recipe_that_can_be_dropped(client, tmp_path):
    (tmp_path / "ramp.png").write_bytes(ramp_png())
    option = drop(client, "C:\\maps\\ramp.png", ramp_png()).json()
    assert "--from ramp.png" in client.get("/api/summary", params=option).json()["command"]
    expected = terrain.generate(seed=42, from_=tmp_path / "ramp.png", size=65).height
    assert np.array_equal(zipped_heights(client, option), expected)
    again = drop(client, "saved.zip", client.get("/api/recipe", params=option).content).json()
    assert np.array_equal(zipped_heights(client, again), expected)


@pytest.fixture
def opened(monkeypatch):
    paths = []
    monkeypatch.setattr(File, "_read", lambda self, path, *_: paths.append(path))
    return paths


@pytest.mark.parametrize(
    "text",
    [
        "from = '{}.png'",
        "FROM_ = '{}.png'",
        "palette = '{}.hex'",
        "extends = '{}.toml'",
        "edit = '{}.geojson'",
        "edit = ['paint biome=forest mask={}.png']",
        "[[edit]]\nfile = '{}.geojson'",
        "[[edit]]\nkind = 'paint'\nbiome = 'forest'\nMask = '{}.png'",
    ],
)
def test_a_dropped_recipe_reads_no_file(client, tmp_path, opened, text):
    recipe = text.format(tmp_path / "mine")
    for name, data in (("a.toml", recipe), ("a.zip", zipped({"recipe.toml": recipe}))):
        response = drop(client, name, data)
        assert (response.status_code, opened) == (400, [])
        assert "cannot read files from the disk" in response.text


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ('["mine.geojson"]', "the preset has no edit"),
        ('[{"file": "mine.geojson"}]', "file must come from a preset"),
        ('[{"kind": "paint", "biome": "snow", "MASK_": "a.png"}]', "mask must come from a preset"),
        ("[0]", "the preset has no edit"),
        ("{", "not a JSON list"),
        ('[{"kind": "lake", "at": [1, 2], "radius": -1}]', "edit 1 (lake), radius"),
    ],
)
def test_a_bad_edit_is_named_and_reads_no_file(client, opened, edits, cause):
    response = client.get("/api/summary", params={"edits": edits})
    assert (response.status_code, opened) == (400, [])
    assert cause in response.text


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("mosaic.vrt", b"<VRTDataset/>", "is not a sketch, a heightmap or a recipe"),
        ("mosaic.tif", b"<VRTDataset/>", "mosaic.tif"),
        ("empty.png", b"", "empty.png"),
        ("big.png", bytes(5000), "over the limit"),
        ("big.png", iter([bytes(3000)] * 2), "over the limit"),
        ("big.zip", zipped({"recipe.toml": "", "inputs/a.png": bytes(9000)}), "over the limit"),
        ("other.zip", zipped({"a.txt": ""}), "must hold one recipe.toml"),
        ("cut.zip", b"PK", "not a zip"),
        ("typo.toml", b"\nroughnes = 1", "typo.toml, line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_will_not_do_is_refused_by_name(client, monkeypatch, name, data, cause):
    monkeypatch.setattr(uploads, "LARGEST_UPLOAD", 4096)
    response = drop(client, name, data)
    assert (response.status_code, cause in response.text) == (400, True), response.text


def test_the_oldest_upload_is_forgotten_and_asked_for_again(client, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_FILES", 1)
    first, second = (drop(client, f"{n}.toml", f"seed = {n}").json() for n in (1, 2))
    assert "drop the file again" in client.get("/api/summary", params=first).text
    assert client.get("/api/summary", params=second).json()["values"]["seed"] == "2"
