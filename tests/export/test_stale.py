"""Files that an earlier map left in the folder."""

import json
from pathlib import Path

import numpy as np
import pytest

import terrain

GEN = ("gen", "--size", 33, "-o", "m", "--seed")


def test_they_are_named_and_kept(run, write):
    assert "Note" not in run(*GEN, 1, "--export", "raw,unity,obj", "--layers", "slope").out
    write("m/notes.txt", "mine")
    note = run(*GEN, 2, "--export", "obj").out.splitlines()[-1]
    assert note.endswith("does not describe: height.raw, slope.png, unity/.")
    assert Path("m/height.raw").is_file()
    assert json.loads(Path("m/terrain.json").read_text())["notes"] == []


def test_no_layer_or_export_goes_unnamed(marker, tmp_path):
    left = {path.name for path in marker.saved.folder.iterdir()}
    for path in marker.saved.folder.iterdir():
        (tmp_path / path.name).mkdir() if path.is_dir() else (tmp_path / path.name).touch()
    with pytest.warns(UserWarning, match="earlier run") as caught:
        written = terrain.generate(seed=1, size=9).save(tmp_path)
    named, _, more = str(caught[0].message).rpartition(": ")[2].partition(" and ")
    assert len(named.split(", ")) + int(more.split()[0]) == len(left) - len(written)


@pytest.mark.parametrize(
    ("export", "file"),
    [
        *((kind, f"height.{kind}") for kind in ("raw", "npy", "exr", "tiff")),
        ("terrain-rgb", "height-rgb.png"),
    ],
)
def test_none_is_read_by_another_maps_numbers(run, refused, export, file):
    run(*GEN, 1, "--export", export)
    own = terrain.generate(from_=f"m/{file}", size=33).height
    assert np.abs(own - terrain.generate(seed=1, size=33).height).max() < 0.1
    run(*GEN, 2, "--extent", 50_000)
    assert "earlier map" in refused("gen", "--from", f"m/{file}")
