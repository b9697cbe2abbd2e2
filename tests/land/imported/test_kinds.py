"""Points, numbered tables, ASCII grids, encoded pictures, and water on imported ground."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import OpenEXR
import pytest
from PIL import Image

from terrain.formats.png import write_png_array

POINTS = [(x, y, 100 + x // 3 + y // 6) for y in range(0, 121, 30) for x in range(0, 121, 30)]
NINE = np.arange(100, 901, 100).reshape(3, 3)
ASC = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n1.5 2 3\n4 5 6\n"


@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("a.csv", "x,y,z", "{0},{1},{2}"),
        ("a.csv", "", "{0},{1},{2}"),
        ("a.xyz", "", "{0}  {1} {2}.0"),
        ("a.csv", "Name;Elevation (m);Northing;Easting", "post;{2},0;{1};{0}"),
        ("a.csv", ",x,y,z", "7,{0},{1},{2}"),
    ],
)
def test_points_are_read_as_points(read, name, head, row):
    Path(name).write_text("\n".join([head, *(row.format(*point) for point in POINTS[::-1])]))
    world = read(name, None)
    assert world.bounds == (0, 0, 120, 120)
    assert [world.height_at(x, 120 - y) for x, y, _ in POINTS] == [z for *_, z in POINTS]
    assert 99 < world.height.min() < world.height.max() < 161


def test_scattered_points_give_the_plane_that_they_lie_on(read):
    x, y = np.random.default_rng(1).uniform(0, 1000, (2, 400))
    np.savetxt("a.csv", np.stack((x, y, 200 + x / 10 + y / 20), 1), delimiter=",")
    east, south = np.mgrid[100:900:50, 100:900:50]
    plane = 200 + (east + x.min()) / 10 + (y.max() - south) / 20
    assert np.abs(read("a.csv", None).height_at(east, south) - plane).mean() < 1.5


@pytest.mark.parametrize(
    ("head", "index"), [("0,1,2\n", ""), (",0,1,2\n", "{},"), ("", "{},"), (",a,b,c\n", "{},")]
)
def test_the_numbering_of_pandas_is_not_ground(read, head, index):
    rows = (index.format(i) + ",".join(map(str, row)) for i, row in enumerate(NINE))
    Path("a.csv").write_text(head + "\n".join(rows))
    assert np.array_equal(read("a.csv", 3).height, NINE)
    assert "--read-as grid" in read("a.csv").notes[1]


def test_a_slope_that_happens_to_count_is_ground(read):
    Path("a.csv").write_text("0,1,2\n3,4,5\n6,7,8")
    assert read("a.csv", 3).height.ravel().tolist() == list(range(9))


def test_a_million_rows_are_refused_before_they_are_parsed(refused):
    Path("a.csv").write_text("1,2\n" * 10**6 + "1,x\n")
    assert "over 16385 rows" in refused("gen", "--from", "a.csv")


def test_rows_of_words_are_skipped_without_being_kept(read):
    Path("a.csv").write_text("words\n" * 50_000 + "1,2\n3,4\n")
    Path("warm-up.csv").write_text("1,2\n3,4\n")
    read("warm-up.csv", 2)
    tracemalloc.start()
    heights = read("a.csv", 2).height
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert heights.tolist() == [[1, 2], [3, 4]]
    assert peak < 9e6  # the lines alone take 3 MB


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + ASC.upper(), ASC.replace("\n", "\r"), ASC.replace(".", ","), "A hill\n\n" + ASC],
)
def test_an_ascii_grid_as_people_save_it_gives_the_clean_result(read, text):
    Path("a.asc").write_bytes(text.encode())
    assert read("a.asc", (3, 2)).height.tolist() == [[1.5, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize(
    ("last", "words"), [("x", "line 7: 'x'"), ("6 7", "7 heights"), ("1,200", "thousands")]
)
def test_a_faulty_ascii_grid_is_refused(refused, last, words):
    Path("a.asc").write_text(ASC.replace("6", last))
    assert words in refused("gen", "--from", "a.asc")


@pytest.mark.parametrize("sink", [0, 4000, 9000])
@pytest.mark.parametrize(("lowest", "steps"), [(-10000, 10), (-32768, 256)])
def test_heights_in_colours_are_decoded_around_a_black_gap(hill, read, lowest, steps, sink):
    words = ((hill - sink - lowest) * steps).astype(">u4")
    words[50, 50] = 0
    Image.fromarray(words.view("u1").reshape(65, 65, 4)[..., 1:]).save("a.png")
    assert np.abs(read("a.png").height - hill + sink).max() < 2


def test_a_painting_with_no_red_is_still_a_painting(read):
    paint = np.zeros((40, 40, 3), "u1")
    paint[:, :20, 2] = paint[:, 20:, 1] = 255
    heights = read(Image.fromarray(paint).resize((99, 99), Image.BICUBIC)).height
    assert heights[:, :25].max() < 0 < heights[:, 40:].min()


def test_an_exr_from_0_to_1_takes_a_relief_and_one_may_use_red_alone(hill, read):
    OpenEXR.File({}, {"Y": (hill - 100) / 800}).write("unit.exr")
    assert np.allclose(read("unit.exr", relief=800).height, hill - 100, atol=1e-3)
    assert "--relief" in read("unit.exr").notes[1]
    OpenEXR.File({}, {"R": hill, "G": hill * 0, "B": hill * 0}).write("red.exr")
    assert np.array_equal(read("red.exr").height, hill)


@pytest.mark.parametrize("alpha", [0, 1])
def test_16_bit_colour_is_read_in_full(hill, read, alpha):
    grey = (30000 + hill).astype("u2")
    with Path("a.png").open("wb") as stream:
        write_png_array(stream, np.dstack([grey] * 3 + [grey | 65535] * alpha))
    assert np.array_equal(read("a.png").height, read(Image.fromarray(grey)).height)


def test_a_smooth_heightmap_is_not_taken_for_a_sketch_without_a_note(run, hill):
    Image.fromarray((hill * 70).astype("u2")).save("a.png")
    assert "--no-sketch" in run("gen", "--from", "a.png", "--size", 9, "-o", "map.png").out


@pytest.mark.parametrize(
    "options", [{}, {"size": 300}, {"sea_level": 0.5}, {"size": 65, "tile": (5, 1, 1)}]
)
@pytest.mark.parametrize("side", [33, 129])
def test_a_sea_of_exactly_zero_stays_sea(read, side, options):
    coast = np.maximum(np.linspace(-600, 600, side), 0) * np.ones((side, 1))
    heights = read(coast, **{"size": 513} | options).height
    assert heights[:, : len(heights) // 2].max() <= 0
    assert np.array_equal(read(coast, None).height, coast.astype("f"))


def test_a_polder_can_stay_dry(read):
    polder = np.repeat([-10, 5, -3], [10, 3, 52]) * np.ones((65, 1))
    assert np.array_equal(read(polder, sea_level=-5).layer("water") > 0, polder == -10)


def test_rivers_run_down_a_plain_in_whole_metres(read):
    plain = np.rint(np.linspace(100, 5, 257)) * np.ones((257, 1))
    read(plain, rivers=True, lattice=513, roughness=0.2).save("out")
    rivers = json.loads(Path("out/rivers.geojson").read_text())["features"]
    steps = np.vstack([np.diff(each["geometry"]["coordinates"], axis=0) for each in rivers])
    assert steps[:, 0].sum() > 3 * np.abs(steps[:, 1]).sum()


def test_a_landscape_keeps_a_models_forms_and_its_flat_sea(read):
    cone = np.maximum(1000 - 20 * np.hypot(*np.mgrid[-64:65, -64:65]), 0)
    heights = read(cone, 513, extent=3840, landscape="mountains").height
    assert np.sqrt(np.mean((heights[::4, ::4] - cone) ** 2)) < 20
    assert heights[np.hypot(*np.mgrid[-256:257, -256:257]) > 208].max() <= 0
