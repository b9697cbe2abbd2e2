"""`--from`: grids are kept, pictures are followed, and odd files are read or explained."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import terrain

GRID = np.array([[0, 10.5, 20], [-5.25, 300, 8], [1, 2, 3]], np.float32)
CLEAN = "0,10.5,20\n-5.25,300,8\n1,2,3\n"


def height(path, **options):
    return terrain.generate(**{"seed": 1, "from_": path, "size": 33} | options).height


@given(
    st.integers(2, 90),
    st.integers(2, 90),
    st.integers(1, 5),
    st.integers(1, 5),
    st.sampled_from(["midpoint", "classic", "diamond-square"]),
)
def test_samples_are_kept_where_they_fall_on_the_map(rows, columns, down, across, method):
    values = np.random.default_rng(rows).normal(100, 300, (rows, columns)).astype(np.float32)
    np.save("grid.npy", values)
    size = (columns - 1) * across + 1, (rows - 1) * down + 1
    assert np.array_equal(height("grid.npy", size=size, method=method)[::down, ::across], values)


def test_a_small_grid_gains_detail_that_depends_on_the_seed():
    Path("grid.csv").write_text(CLEAN)
    first, second = (height("grid.csv", seed=seed, size=513) for seed in (1, 2))
    assert np.array_equal(first[::256, ::256], GRID)
    assert np.abs(first - second).mean() > 3
    assert np.array_equal(first[::2, ::2], height("grid.csv", size=257))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", " , ").rstrip(),
        CLEAN.replace("\n", ",\n,,\n"),
        '0,"10,5",20\n"-5,25",300,8\n1,2,3',
        "Heights; map 2\n\n" + CLEAN,
        "West,Middle,East\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
    ],
)
def test_a_table_as_people_save_it_gives_the_clean_result(text):
    Path("GRID.CSV").write_bytes(text.encode())
    assert np.array_equal(height("GRID.CSV", size=3), GRID)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"1,2\n3\n", "line 2"),
        (b"1,2\n3,x\n", "line 2|'x'"),
        (b"1,x\n3,4\n5,6\n", "line 1|'x'"),
        (b"1,,2\n3,4,5\n", "line 1|empty"),
        (b"nan,nan\n3,4\n5,6\n", "line 1|finite"),
        (b"1,2\n3,1e999\n", "line 2|finite"),
        (b"1,200;5\n3;4\n", "thousands"),
        (b"1.200;5,5\n3;4\n", "line 1|thousands"),
        (b"1,2\n3,-999999\n", "row 2, column 2"),
        (b"1,2,3\n", "2 to 16385"),
        (b"", "no rows"),
        (b"x,y\n1,2\n3,4\n", "no heights"),
        ("1,2\n3,4\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_table_is_refused_by_line(refused, data, words):
    Path("grid.csv").write_bytes(data)
    message = refused("gen", "--from", "grid.csv")
    assert all(word in message for word in ["grid.csv", *words.split("|")])


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16])
def test_float_and_signed_tiffs_are_metres(dtype):
    tifffile.imwrite("grid.tif", GRID.astype(dtype))
    assert np.array_equal(height("grid.tif", size=3), GRID.astype(dtype))


def test_our_own_heightmap_comes_back_in_metres_at_its_extent():
    world = terrain.generate(seed=3, size=(600, 400), extent=5990)
    world.save("out")
    again = terrain.generate(seed=9, from_="out/height.png")
    assert again.metres_per_sample == pytest.approx(10)
    assert np.abs(again.height - world.height).max() < np.ptp(world.height) / 65535


def test_16_bit_data_is_not_cut_to_8():
    faint = 30000 + np.random.default_rng(1).integers(0, 200, (80, 80)).astype(np.uint16)
    Image.fromarray(faint).save("faint.png")
    tifffile.imwrite("faint.tiff", faint)
    for name in "faint.png", "faint.tiff":
        assert np.corrcoef(height(name, size=80).ravel(), faint.ravel())[0, 1] > 0.99999


def sketch(mode="L", sea="black", land="#606060", hills="white"):
    picture = Image.new(mode, (200, 200), sea)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((20, 30, 110, 180), land)
    pen.ellipse((40, 50, 90, 100), hills)
    return picture


@pytest.mark.parametrize(
    "picture",
    [sketch(), sketch("RGB", "#3f48cc", "#22b14c"), sketch("RGBA", (255, 255, 255, 0))],
    ids=["grey", "colour", "transparent"],
)
def test_a_sketch_puts_land_and_peaks_where_they_were_painted(picture):
    picture.save("sketch.png")
    made, painted = height("sketch.png", size=200, relief=900), np.asarray(sketch())
    assert ((made > 0) == (painted > 0)).mean() > 0.96
    assert painted.flat[made.argmax()] == 255
    assert made.max() == pytest.approx(900, rel=0.05)
    assert len(np.unique(made[120:170, 40:100])) > 2500  # flat paint does not stay flat


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("P", "a.png"),
        ("RGB", "a.PNG"),
        ("RGBA", "a.png"),
        ("LA", "a.png"),
        ("L", "a.bmp"),
        ("L", "a.tif"),
    ],
)
def test_a_picture_in_any_mode_gives_the_grey_ones_result(mode, name):
    sketch().save("grey.png")
    sketch().convert(mode).save(name)
    assert np.array_equal(height(name), height("grey.png"))


@pytest.mark.parametrize("name", ["a.png", "a.npy", "a.tif"])
def test_a_damaged_or_missing_file_is_refused_by_name(refused, name):
    assert name in refused("gen", "--from", name)
    Path(name).write_bytes(b"not what its name says")
    assert name in refused("gen", "--from", name)


def test_a_grid_too_large_to_erode_is_refused(refused):
    np.save("long.npy", np.arange(10000.0).reshape(2, 5000))
    assert "at most 4097" in refused("gen", "--from", "long.npy", "--erode")


def test_options_that_would_move_given_metres_are_refused(refused):
    Path("grid.csv").write_text(CLEAN)
    for flag, value in (
        ("--sea", 0.5),
        ("--relief", 5),
        ("--shape", "island"),
        ("--corners", "1,2,3,4"),
    ):
        assert flag in refused("gen", "--from", "grid.csv", flag, value)
