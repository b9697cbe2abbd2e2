import json
import shutil
import subprocess

import numpy as np
import OpenEXR
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import terrain
from terrain.formats import terrain_rgb

FORMATS = "npy,raw,exr,tiff,terrain-rgb"
FILES = ("height.npy", "height.raw", "height.exr", "height.tiff", "height-rgb.png")


@pytest.fixture(scope="module")
def oblong(saved):
    return saved(size=(90, 41), extent=5000, export=FORMATS)


def step_of(name, about):
    sixteen_bits = (about["height_max"] - about["height_min"]) / 65535
    return {"height.raw": sixteen_bits, "height-rgb.png": 0.1}.get(name, 0)


def read_elsewhere(folder, name, about):
    path = folder / name
    if name == "height.raw":
        levels = np.fromfile(path, "<u2").reshape(about["height"], about["width"])
        return about["height_min"] + levels * step_of(name, about)
    if name == "height.exr":
        return OpenEXR.File(str(path), separate_channels=True).channels()["R"].pixels
    if name == "height-rgb.png":
        return np.asarray(Image.open(path)) @ np.array([65536, 256, 1]) / 10 - 10000
    return np.load(path) if name == "height.npy" else np.asarray(Image.open(path))


def write_exr(path, **channels):
    OpenEXR.File({}, {name: each.copy() for name, each in channels.items()}).write(str(path))


@pytest.mark.parametrize("name", FILES)
def test_decoded_heights_are_within_one_step(oblong, name):
    decoded = read_elsewhere(oblong.folder, name, oblong.about)
    assert np.abs(decoded - oblong.heights).max() <= step_of(name, oblong.about)


@pytest.mark.parametrize("name", FILES)
def test_the_marker_has_north_first(marker, name):
    heights = read_elsewhere(marker.saved.folder, name, marker.saved.about)
    marker.check(lambda east, south: heights[round(south / 50), round(east / 50)], 0.1)


@pytest.mark.parametrize("name", FILES)
def test_from_reads_each_format_back_with_its_scale(oblong, name):
    again = terrain.generate(from_=oblong.folder / name, size=(90, 41), seed=1)
    assert np.abs(again.height - oblong.heights).max() <= step_of(name, oblong.about) + 1e-3
    assert again.metres_per_sample == pytest.approx(5000 / 89)


def test_gdal_finds_the_marker_in_metres(marker, needs):
    needs(shutil.which("gdallocationinfo"), "GDAL")
    places = list(marker.places())
    found = subprocess.run(
        ["gdallocationinfo", "-valonly", "-geoloc", marker.saved.folder / "height.tiff"],
        input="".join(f"{east} {-south}\n" for east, south, _ in places),
        capture_output=True,
        text=True,
        check=True,
    )
    assert list(map(float, found.stdout.split())) == [height for *_, height in places]


def test_gdal_places_a_tile(saved, needs):
    needs(shutil.which("gdalinfo"), "GDAL")
    folder = saved(size=11, extent=4000, tile=(2, -1, 3), export="tiff").folder
    info = json.loads(subprocess.check_output(["gdalinfo", "-json", folder / "height.tiff"]))
    assert info["geoTransform"] == [-1050, 100, 0, -2950, 0, -100]


def test_the_sea_has_its_published_terrain_rgb_colour():
    assert terrain_rgb.encoded(np.zeros((1, 1), "f")).tolist() == [[[1, 134, 160]]]


@given(st.floats(-10_000, 100_000, width=32))
def test_terrain_rgb_rounds_to_the_nearest_step(metres):
    colours = terrain_rgb.encoded(np.full((1, 1), metres, "f"))
    assert terrain_rgb.decoded(colours)[0, 0] == pytest.approx(metres, abs=0.05001)


def test_terrain_rgb_says_when_it_clips(saved):
    about = saved(corners=(-20_000, 0, 0, 0), size=5, export="terrain-rgb").about
    assert "clipped at -10000 m" in about["notes"][0]


def test_terrain_rgb_is_known_under_any_name(tmp_path):
    Image.new("RGB", (4, 4), (1, 138, 136)).save(tmp_path / "12-654-1583.png")
    assert (terrain.generate(from_=tmp_path / "12-654-1583.png", size=4).height == 100).all()


@pytest.mark.parametrize(("names", "form"), [("Y", "f2"), ("R", "f4"), ("RGBA", "f4"), ("Z", "f4")])
def test_exr_from_other_programs(tmp_path, names, form):
    heights = np.arange(12, dtype=form).reshape(3, 4)
    write_exr(tmp_path / "LAND.EXR", **dict.fromkeys(names, heights))
    assert (terrain.generate(from_=tmp_path / "LAND.EXR", size=(4, 3)).height == heights).all()


def test_a_lone_square_raw_reads_as_its_png_would(tmp_path, saved):
    folder = saved(size=33, export="raw").folder
    shutil.copy(folder / "height.raw", tmp_path / "land.r16")
    shutil.copy(folder / "height.png", tmp_path / "land.png")
    raw, png = (
        terrain.generate(from_=tmp_path / name, size=33, seed=1)
        for name in ("land.r16", "land.png")
    )
    assert (raw.height == png.height).all()


def test_raw_that_cannot_be_read_truly_is_refused(tmp_path, oblong, saved, refused):
    shutil.copy(oblong.folder / "height.raw", tmp_path)
    assert "not a square" in refused("gen", "--from", "height.raw")
    shutil.copy(oblong.folder / "terrain.json", tmp_path)
    square = np.fromfile(saved(size=65, export="raw").folder / "height.raw", "<u2")
    square.tofile(tmp_path / "height.raw")
    assert "90x41" in refused("gen", "--from", "height.raw")
    square.byteswap().tofile(tmp_path / "mac.raw")
    assert "big-endian" in refused("gen", "--from", "mac.raw")


@pytest.mark.parametrize("width", ["NaN", "Infinity", "-90", "90.5"])
def test_raw_with_a_senseless_description_is_refused(tmp_path, oblong, refused, width):
    shutil.copy(oblong.folder / "height.raw", tmp_path)
    text = (oblong.folder / "terrain.json").read_text()
    (tmp_path / "terrain.json").write_text(text.replace('"width": 90', f'"width": {width}'))
    assert "terrain.json" in refused("gen", "--from", "height.raw")


def test_exr_that_is_no_heightmap_is_refused(tmp_path, refused):
    ones = np.ones((3, 3), "f")
    write_exr(tmp_path / "photo.exr", R=ones, G=ones * 2, B=ones)
    assert "channels that differ" in refused("gen", "--from", "photo.exr")
    write_exr(tmp_path / "flow.exr", U=ones, V=ones)
    assert "U, V" in refused("gen", "--from", "flow.exr")
    write_exr(tmp_path / "gap.exr", **dict.fromkeys("RGB", ones * np.nan))
    assert "only gaps" in refused("gen", "--from", "gap.exr")


def test_a_damaged_exr_gets_one_message_and_no_noise(tmp_path, oblong, capfd):
    (tmp_path / "cut.exr").write_bytes((oblong.folder / "height.exr").read_bytes()[:2000])
    with pytest.raises(terrain.TerrainError, match=r"cut\.exr.*cut short"):
        terrain.generate(from_=tmp_path / "cut.exr")
    assert capfd.readouterr() == ("", "")
