import json
import re
from pathlib import Path

import numpy as np
import pytest
from built import vertices

import terrain
from terrain.features.names.namer import Namer
from terrain.recipe.names import NAMED_KINDS, STYLES

WORLD = {"seed": 5, "rivers": True, "lattice": 129, "shape": "island", "extent": 3000}
WORLD |= {"relief": 200, "towns": 4, "size": 33}
LIST = ["Århus", "Bø <i>", "St. Ives", "Ōsaka", "Ely", "Hull", "Bath", "York", "Leek"]


def named(made, kind=None):
    pairs = (each["properties"] for each in made.features(kind))
    return [(each["kind"], each["name"]) for each in pairs if "name" in each]


@pytest.mark.parametrize("style", STYLES)
def test_a_styles_names_are_varied_and_can_be_said(style):
    namer = Namer(terrain.generate(seed=1, size=2, names=style)._region.recipe)
    for kind in NAMED_KINDS:
        names = [namer.name(kind, key) for key in range(200)]
        assert len(set(names)) > 185
        for word in " ".join(names).split():
            assert word.isalpha()
            assert re.search("[aeiouyøå]", word.lower())
            assert not re.search("[^aeiouyøå]{5}", word.lower())


def test_every_kind_is_named_alike_at_every_size_and_in_every_tile():
    whole = set(named(terrain.generate(**WORLD)))
    assert {kind for kind, _ in whole} == set(NAMED_KINDS)
    assert whole == set(named(terrain.generate(**WORLD | {"size": 200})))
    tiles = (terrain.generate(**WORLD, tile=(1, x, y)) for x, y in np.ndindex(2, 2))
    assert whole == {each for tile in tiles for each in named(tile)}
    assert whole.isdisjoint(named(terrain.generate(**WORLD, names="norse")))


def test_a_river_keeps_its_name_in_the_next_square():
    options = {"seed": 2, "landscape": "hills", "extent": 6000, "sea": 0, "size": 33}
    squares = [(0, 0, 0), (0, 1, 0), (0, 0, 1), (0, -1, 0), (0, 0, -1)]
    home, *others = (set(named(terrain.generate(**options, tile=at), "river")) for at in squares)
    assert home & set().union(*others)


def test_the_highest_peak_is_the_maps_highest_point_and_seas_are_at_sea():
    made = terrain.generate(**WORLD | {"size": 1025, "towns": None})
    assert vertices(made.features("peak")[0])[0, 2] == pytest.approx(made.height.max(), rel=0.02)
    for sea in made.features("sea"):
        column, row, _ = (vertices(sea)[0] / made.metres_per_sample).astype(int)
        assert made.height[row, column] < 0


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", " \r\n\r\n")])
def test_the_users_list_names_towns_first_and_replays(run, encoding, newline):
    Path("names.txt").write_bytes(newline.join(["# mine", "River: Avon", *LIST]).encode(encoding))
    flags = [each for key in WORLD if key != "rivers" for each in (f"--{key}", WORLD[key])]
    assert run("gen", *flags, "--rivers", "--names", "names.txt", "-o", "out").status == 0
    Path("names.txt").unlink()
    again = terrain.generate("out/recipe.toml")
    assert json.loads(Path("out/features.geojson").read_bytes())["features"] == again.features()
    assert [name for _, name in named(again, "town")] == LIST[:4]
    assert {("river", "Avon"), ("peak", "Ely"), ("range", "Leek")} <= set(named(again))


def test_a_long_list_that_runs_out_goes_on_in_its_own_letters(tmp_path):
    stems = ("Ново", "Старо", "Бело", "Красно", "Верхне")
    names = [a + b for a in stems for b in ("град", "горск", "речье", "полье", "водск")]
    (tmp_path / "names.txt").write_text("\n".join(names), "utf-8")
    namer = Namer(terrain.generate(size=2, names=tmp_path / "names.txt", seed=1)._region.recipe)
    made = [namer.name("town", key) for key in range(20)]
    assert set("".join(made)) <= set("".join(names))
    assert set(made).isdisjoint(names)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\n", "holds no names"),
        (b"Ely\nrivr: Avon", "line 2: 'rivr' is no kind. Did you mean river?"),
        (b"Ely, Bath, York", "one on each line"),
        ("Århus".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_bad_list_is_refused(tmp_path, data, words):
    (tmp_path / "names.txt").write_bytes(data)
    with pytest.raises(terrain.TerrainError, match=re.escape(words)):
        terrain.generate(names=tmp_path / "names.txt")


def test_edits_give_their_names_to_what_they_make():
    edits = [
        {"kind": "mountain", "at": [700, 600], "radius": 300, "height": 250, "name": "Horn"},
        {"kind": "lake", "at": [1400, 1400], "radius": 120, "name": "Eye"},
        {"kind": "river", "path": [[300, 1200], [500, 1600], [500, 2000]], "name": "Run"},
        {
            "kind": "ridge",
            "path": [[1200, 300], [1800, 500]],
            "height": 150,
            "width": 300,
            "name": "Spine",
        },
        {"kind": "crater", "at": [1700, 900], "radius": 100, "name": "Dent"},
    ]
    made = terrain.generate(seed=1, extent=2048, sea=0, relief=60, size=33, edit=edits)
    given = {("peak", "Horn"), ("lake", "Eye"), ("river", "Run"), ("range", "Spine")}
    assert given | {("place", "Dent")} <= set(named(made))


def test_features_are_written_with_towns_or_when_asked_for(tmp_path):
    def writes(**options):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        terrain.generate(**WORLD | options).save(folder)
        return (folder / "features.geojson").exists()

    assert [writes(), writes(towns=None), writes(towns=None, export="features")] == [1, 0, 1]
    with pytest.raises(terrain.TerrainError, match="Did you mean town"):
        terrain.generate(**WORLD).features("towns")
