from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.options.palette_option import PALETTE_NAMES

BLUE, GREEN, WHITE = (0, 0, 255), (0, 200, 0), (255, 255, 255)
GPL = "GIMP Palette\nName: a\nColumns: 3\n# b\n  0   0 255\tsea\n0 200 0 grass\n255 255 255\n"


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def colours_of(heights, **options):
    """The map's colours at these heights."""
    np.save("heights.npy", np.array([heights] * 70, np.float32))
    world = terrain.generate(seed=1, from_="heights.npy", size=(len(heights), 70), **options)
    return [tuple(pixel) for pixel in np.asarray(world.image())[0].tolist()]


def test_classic_is_four_flat_bands_in_order():
    world = terrain.generate("classic", seed=1, size=129)
    pixels = np.asarray(world.image()).reshape(-1, 3)[world.height.ravel().argsort()]
    changes = np.flatnonzero(np.diff(pixels, axis=0).any(axis=1)) + 1
    blue, green, brown, white = pixels[[0, *changes]].tolist()
    assert changes[0] == (world.height <= 0).sum()
    assert (np.argmax(blue), np.argmax(green), np.argmax(brown), white) == (2, 1, 0, [255] * 3)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.toml", 'sea = ["#0000ff"]\nland = [[0, "#00c800"], [1, "white"]]'),
        ("p.gpl", GPL),
        ("P.GPL", "\ufeff" + GPL.replace("\n", "\r\n\r\n")),
        ("p.gpl", "GIMP Palette\nChannels: RGBA\n0 0 255 255 a\n0 200 0 255 b\n255 255 255 255 c"),
        ("p.hex", "0000ff\r\n#00C800\r\n\r\nffffff"),
        ("p.cpt", "# HARD_HINGE\n-1 0/0/255 0 #0000ff\n0 0/200/0 1 white ; top\nB black\nN 128"),
        ("p.cpt", "-8000 0 0 255 0 0 0 255\n0 0 200 0 300 255 255 255 L"),
        ("p.cpt", "# COLOR_MODEL = HSV\n-1 240-1-1 0 240-1-1\n0 120-1-0.785 1 255"),
    ],
)
def test_each_format_meets_the_sea_at_exactly_zero(name, text):
    Path(name).write_bytes(text.encode())
    colours = colours_of([-500, -1e-4, 0, 1e-4, 1000], palette=name, shade=False)
    assert np.abs(np.subtract(colours, [BLUE, BLUE, BLUE, GREEN, WHITE])).max() <= 1


def test_a_box_of_paints_is_arranged_into_a_map_and_no_other_colour_appears():
    paints = [
        (255, 0, 77),
        (0, 135, 81),
        (41, 173, 255),
        (255, 241, 232),
        (29, 43, 83),
        (171, 82, 54),
    ]
    Path("box.hex").write_text("\n".join(bytes(paint).hex() for paint in paints))
    world = terrain.generate(seed=1, size=129, palette="box.hex")
    pixels = np.asarray(world.image())
    sea, land = (
        {tuple(p) for p in pixels[side].tolist()} for side in (world.height <= 0, world.height > 0)
    )
    assert sea == {paints[2], paints[4]}
    assert paints[1] in land <= set(paints) - sea


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("p.toml", 'sea = ["blue"]', "no land"),
        ("p.toml", 'sea = ["blue"]\nland = ["gren"]', "line 2"),
        ("p.toml", 'sea = ["blue"]\nland = [[1, "red"], [0, "red"]]', "must rise"),
        ("p.toml", 'sea = ["blue"]\nland = ["red"]\nshadd = true', "Did you mean shaded"),
        ("p.gpl", "GIMP Palette\n0 0 0\n1 2 300", "line 3"),
        ("p.hex", "000000\n12345", "line 2"),
        ("p.hex", "000000", "2 to"),
        ("p.cpt", "0 red 1", "line 1"),
        ("p.cpt", "0 red 1 blue\n0.5 red 2 blue", "line 2"),
        ("p.cpt", "# empty", "no slices"),
    ],
)
def test_a_faulty_palette_is_refused_by_line(refused, name, text, words):
    Path(name).write_text(text)
    message = refused("gen", "--palette", name)
    assert name in message
    assert words in message


@pytest.mark.parametrize(
    ("bearing", "lit"), [(0, (20, 32)), (90, (32, 44)), (180, (44, 32)), (270, (32, 20))]
)
def test_the_side_of_a_hill_that_faces_the_sun_is_brightest(bearing, lit):
    np.save("hill.npy", 3000 - 60 * np.hypot(*np.mgrid[-32:33, -32:33]))
    picture = terrain.generate(
        seed=1, from_="hill.npy", size=65, palette="grey", sun=bearing
    ).image()
    grey = np.asarray(picture.convert("L"))
    assert max([(20, 32), (32, 44), (44, 32), (32, 20)], key=grey.__getitem__) == lit


def test_contours_lie_at_multiples_of_their_interval():
    heights = np.arange(5, 400, 5)
    plain, lined = (colours_of(heights, palette="grey", contours=metres) for metres in (0, 100))
    assert heights[np.not_equal(plain, lined).any(axis=1)].tolist() == [100, 200, 300]


def test_the_palettes_command_lists_them_and_draws_a_sheet(run):
    printed = run("palettes").out
    assert len(PALETTE_NAMES) >= 10
    assert [line.split()[0] for line in printed.splitlines()[:-1]] == list(PALETTE_NAMES)
    assert (36, 86, 196) in {
        colour for _, colour in Image.open("outputs/palettes.png").getcolors(2**22)
    }


@pytest.mark.parametrize(
    ("text", "colour"),
    [
        ("# COLOR_MODEL = hsv\n0 240-1-1 1000 0-1-1", (0, 255, 0)),
        ("0 green 1000 green", (0, 255, 0)),
        ("0 tan2 1000 sienna4", (188, 112, 56)),
        ("0 red\n1 purple ;heath\n2 blue", (160, 32, 240)),
    ],
)
def test_a_colour_table_has_gmts_colour_half_way_up(text, colour):
    Path("p.cpt").write_text(text)
    found = colours_of([0, 500, 1000], palette="p.cpt", shade=False)[1]
    assert np.abs(np.subtract(found, colour)).max() <= 1


def test_a_hex_file_may_have_comments():
    Path("p.hex").write_text("# two paints\n2040c0 ; sea\n40a040\n")
    assert colours_of([-9, 9], palette="p.hex") == [(32, 64, 192), (64, 160, 64)]


def test_a_ramp_that_begins_with_black_keeps_its_order():
    land = [(40, 130, 20), (150, 220, 100), (235, 225, 90), (220, 120, 10), WHITE]
    rows = ("{} {} {}".format(*each) for each in [(0, 0, 0), (0, 0, 160), (60, 140, 230), *land])
    Path("p.gpl").write_text("\n".join(["GIMP Palette", *rows]))
    assert colours_of([100, 300, 500, 700, 1000], palette="p.gpl", shade=False) == land
