"""Paint, and a painted sketch."""

import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

import terrain
from terrain.land.imported.pictures import PAINTS

DRY = {"seed": 1, "size": 129, "sea": 0, "relief": 300}
SEA, LAKE, RIVER, DESERT = 0, 1, 2, 7


def test_a_biome_is_painted_in_its_area_and_nowhere_else():
    paint = {"kind": "paint", "at": [12800, 12800], "radius": 4000, "biome": "desert"}
    before, after = (terrain.generate(**DRY, edit=edit) for edit in ([], [paint]))
    far = np.hypot(*(np.indices((129, 129)) - 64)) * 200
    assert (after.layer("biome")[far < 2800] == DESERT).all()
    assert np.array_equal(after.layer("biome")[far > 5200], before.layer("biome")[far > 5200])
    assert np.array_equal(after.height, before.height)


@pytest.mark.parametrize("mode", ["L", "1", "RGB", "I;16"])
def test_a_mask_lies_north_up_over_the_map(mode, tmp_path):
    mask = np.zeros((40, 60), np.uint8)
    mask[:10, 30:] = 255
    deep = Image.fromarray(mask.astype(np.uint16) * 257)
    (deep if mode == "I;16" else Image.fromarray(mask).convert(mode)).save(tmp_path / "mask.png")
    paint = {"kind": "paint", "mask": tmp_path / "mask.png", "biome": "desert"}
    is_desert = terrain.generate(**DRY, edit=[paint]).layer("biome") == DESERT
    assert is_desert[:31, 66:].all()
    assert is_desert.mean() == pytest.approx(1 / 8, abs=0.02)


def test_trees_are_cleared_in_an_area(tmp_path):
    def trees(*edit):
        terrain.generate(**DRY, edit=edit, scatter_spacing=300).save(tmp_path, export="scatter")
        rows = csv.DictReader((tmp_path / "scatter.csv").read_text().splitlines())
        places = [(float(r["east"]), float(r["south"])) for r in rows if r["kind"] == "tree"]
        return np.hypot(*(np.array(places) - 12800).T)

    before, after = trees(), trees("paint at=12800,12800 radius=6000 trees=false")
    assert (before < 4000).sum() > 10
    assert after.min() > 4000
    assert (after > 8500).sum() == (before > 8500).sum()


def test_a_kind_of_landscape_is_painted_into_another():
    hills = {"seed": 3, "size": 129, "landscape": "hills", "sea": 0}
    paint = "paint at=5000,5000 radius=4000 landscape=mountains"
    before, after = terrain.generate(**hills), terrain.generate(**hills, edit=paint)
    inside = slice(15, 35), slice(15, 35)
    mountains = terrain.generate(**hills | {"landscape": "mountains"})
    old, new, wanted = (each.layer("slope")[inside].mean() for each in (before, after, mountains))
    assert new > 1.4 * old
    assert new == pytest.approx(wanted, rel=0.15)
    assert np.abs(after.height - before.height)[80:, 80:].max() < 0.01


@pytest.mark.parametrize(("seed", "landscape"), [(1, "mountains"), (2, "hills"), (23, "hills")])
def test_a_painted_sketch_is_obeyed(seed, landscape, tmp_path):
    blue, picture = (30, 100, 210), Image.new("RGB", (257, 257), (30, 100, 210))
    pen = ImageDraw.Draw(picture)
    pen.ellipse((18, 18, 238, 242), (240, 220, 140))
    pen.ellipse((24, 20, 234, 222), (60, 165, 70))
    pen.ellipse((120, 40, 215, 135), (130, 90, 55))
    pen.circle((155, 70), 14, "white"), pen.circle((190, 100), 12, "white")
    pen.line((150, 120, 100, 145, 30, 185), blue, 3)
    pen.circle((85, 80), 14, blue)
    picture.save(tmp_path / "island.png")
    land = terrain.generate(seed=seed, size=257, landscape=landscape, from_=tmp_path / "island.png")
    height, biome = land.height, land.layer("biome")

    peaks = height[62:79, 147:164].max(), height[92:109, 182:199].max()
    assert min(peaks) > 0.7 * height.max()
    assert height[83:88, 170:175].min() < 0.85 * min(peaks)
    assert np.median(land.layer("slope")[150:205, 100:180]) < 10
    assert 0 < np.median(height[228:236, 115:140]) < 4
    assert (biome[72:89, 77:94] == LAKE).all()
    biome[55:106, 60:111] = SEA
    assert not (biome == LAKE).any()
    for column in range(55, 140):
        row = round(np.interp(column, (30, 100, 150), (185, 145, 120)))
        assert (biome[row - 8 : row + 9, column] == RIVER).any()


def test_the_published_palette_holds_paints_in_rising_order():
    lines = (
        (Path(__file__).parents[3] / "docs/examples/sketch-colours.gpl").read_text().splitlines()
    )
    heights = [PAINTS[tuple(map(int, line.split()[:3]))] for line in lines[4:]]
    assert len(heights) == 9
    assert heights == sorted(set(heights))
