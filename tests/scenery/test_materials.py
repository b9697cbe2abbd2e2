import numpy as np
import pytest
from PIL import Image

from terrain.formats.palettes import load_palette
from terrain.scenery.materials import MATERIALS, make_material, normal_map

PARTS = "albedo", "normal", "roughness", "height"


def seam(pixels):
    """The step across the join, against the largest between any other two neighbouring lines."""
    ratios = []
    for axis in 0, 1:
        lines = np.moveaxis(pixels.astype(float), axis, 0).reshape(len(pixels), -1)
        steps = np.abs(lines - np.roll(lines, 1, axis=0)).mean(axis=1)
        ratios.append(steps[0] / steps[1:].max())
    return max(ratios)


@pytest.mark.parametrize("name", MATERIALS)
def test_a_material_tiles_with_no_seam(name):
    material = make_material(name, load_palette("natural"), 512)
    assert max(map(seam, material.pictures().values())) < 1.1
    assert seam(material.height[:300, :300]) > 1.1  # a crop has one


def test_a_normal_map_is_green_up():
    falls_down_the_picture = -np.arange(8.0)[:, None].repeat(8, axis=1)
    assert normal_map(falls_down_the_picture)[4, 4].tolist() == [128, 37, 218]


def test_the_command_writes_four_pictures_of_each(run, tmp_path):
    assert run("materials", "-o", "out", "--size", 64).status == 0
    names = {path.name for path in (tmp_path / "out").iterdir()}
    assert names == {f"{name}-{part}.png" for name in MATERIALS for part in PARTS}
    assert Image.open(tmp_path / "out/rock-normal.png").size == (64, 64)


@pytest.mark.parametrize(("palette", "strongest"), [("natural", 1), ("mars", 0)])
def test_the_palette_tints_the_grass(run, tmp_path, palette, strongest):
    run("materials", "grass", "-o", ".", "--size", 64, "--palette", palette)
    assert np.mean(Image.open(tmp_path / "grass-albedo.png"), axis=(0, 1)).argmax() == strongest


@pytest.mark.parametrize("palette", ["alpine", "atlas", "canyon", "classic"])
def test_sand_is_pale_and_warm_in_a_palette_with_no_beach(run, tmp_path, palette):
    run("materials", "sand", "-o", ".", "--size", 64, "--palette", palette)
    red, green, blue = np.mean(Image.open(tmp_path / "sand-albedo.png"), axis=(0, 1))
    assert red > 170 and red > green > blue + 20


def test_bad_input_is_refused(refused):
    assert "grass" in refused("materials", "gras")
    assert "2048" in refused("materials", "--size", 5000)
    assert "--palette" in refused("materials", "--palette", "plaid")
