import io
import math
import re
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

import terrain
from terrain.draw import raster
from terrain.draw.scene import View
from terrain.figures.fractals.names import KNOWN
from terrain.figures.fractals.settings import Fractal
from terrain.formats import print_png
from terrain.options.declare import Source, dumped, settle
from terrain.options.presets import load_preset

HALVES = [[0.5, 0, 0, 0.5, 0, 0], [0.5, 0, 0, 0.5, 1, 0]]


@pytest.fixture
def fractal(figure):
    return lambda name=None, **values: figure("fractal", fractal=name, **values)


def pixels(figure):
    return np.asarray(Image.open(io.BytesIO(figure.encode(".png"))), int)


@pytest.mark.parametrize("depth", [0, 1, 3])
def test_nested_copies_stay_inside_the_curve(fractal, depth):
    look = {"depth": depth, "size": 200, "transparent": True, "captions": False}
    nested = pixels(fractal("koch", style="nested", **look))
    plain = pixels(fractal("koch", style="filled", colour_by="none", **look))
    assert abs(nested[..., 3] - plain[..., 3]).max() < 128
    assert abs(nested[100, 100, :3] - nested[40, 100, :3]).sum() > 100 or depth == 0


@pytest.mark.parametrize("rule", ["F -> F+F--F+F", "F \u2192 F+F\u2212\u2212F+F"])
def test_a_rule_may_be_typed_as_a_book_prints_it(fractal, rule):
    plain, printed = (fractal(axiom="F", rule=each, depth=2) for each in ("F=F+F--F+F", rule))
    assert printed.encode(".svg") == plain.encode(".svg")


def corners(figure):
    """The corners of a curve, read back from its SVG, in steps from its least corner."""
    paths = ElementTree.fromstring(figure.encode(".svg")).findall("{*}path")
    lines = [re.findall(r"([-\d.]+),([-\d.]+)", path.get("d")) for path in paths]
    points = np.array([lines[0][0], *(point for line in lines for point in line[1:])], float)
    return (points - points.min(0)) / math.dist(points[0], points[1])


@pytest.mark.parametrize(
    ("name", "segments"),
    [
        ("koch", lambda n: 3 * 4**n),
        ("dragon", lambda n: 2**n),
        ("hilbert", lambda n: 4**n - 1),
        ("peano", lambda n: 9**n - 1),
        ("gosper", lambda n: 7**n),
        ("levy", lambda n: 2**n),
        ("cantor", lambda n: 2**n),
        ("h-tree", lambda n: 2 ** (n + 1) - 1),
    ],
)
def test_a_curve_has_its_known_number_of_segments(answer, name, segments):
    for depth in (0, 1, 4):
        assert answer("fractal", name, "--depth", depth)["segments"] == segments(depth)


@pytest.mark.parametrize(("name", "depth", "side"), [("hilbert", 5, 32), ("peano", 3, 27)])
def test_a_space_filling_curve_visits_every_cell_once(fractal, name, depth, side):
    points = corners(fractal(name, depth=depth))
    assert abs(points - points.round()).max() < 0.02
    assert sorted(map(tuple, points.round())) == list(product(range(side), repeat=2))
    assert (abs(np.diff(points.round(), axis=0)).sum(1) == 1).all()


def test_the_snowflake_covers_its_known_area(fractal):
    drawn = pixels(fractal("koch", size=600, captions=False, transparent=True, weight=0.05))
    cover = drawn[..., 3] / 255
    side = np.ptp(np.nonzero(cover.any(0)))
    assert cover.sum() / (side**2 * math.sqrt(3) / 4) == pytest.approx(
        1.6 - 0.6 * (4 / 9) ** 5, rel=0.02
    )


@pytest.mark.parametrize("name", KNOWN)
def test_each_fractal_fills_a_small_picture_in_many_colours(fractal, name):
    drawn = pixels(fractal(name, size="200x160", captions=False, transparent=True))
    rows, columns = np.nonzero(drawn[..., 3])
    assert max(np.ptp(rows) / 160, np.ptp(columns) / 200) > 0.85
    assert len(np.unique(drawn[drawn[..., 3] > 128][:, :3], axis=0)) > 5


def test_your_own_rules_draw_what_the_built_in_ones_do(run):
    look = ("--depth", 3, "--palette", "grey", "--no-captions")
    rules = ("--rule", "A=+BF-AFA-FB+", "--rule=B = -AF+BFB+FA-")
    assert run("fractal", "--axiom", "A", *rules, *look, "-o", "own.png").status == 0
    assert run("fractal", "hilbert", *look).status == 0
    assert Path("own.png").read_bytes() == Path("outputs/fractal-hilbert.png").read_bytes()


def test_the_dimension_is_given_only_while_it_is_known(answer):
    assert answer("fractal", "--preset", "koch")["dimension"] == pytest.approx(1.26186, abs=1e-5)
    assert answer("fractal", "koch", "--angle", 80)["dimension"] is None
    assert answer("fractal", "koch", "--rule", "F=F-F")["dimension"] is None


def test_a_seed_decides_random_rules(fractal):
    one, same, other = (fractal("bush", seed=seed, depth=4).encode(".svg") for seed in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize("name", ["bush", "fern", "seahorse-valley"])
def test_settings_survive_a_preset(name):
    settings = settle(Fractal, *load_preset(name).sources, Source({"paper": "A4-landscape"}))
    assert settle(Fractal, Source(dumped(settings))) == settings


def test_a_batch_draws_your_own_maps_and_a_seed_for_each_bush(run):
    Path("own.toml").write_text(
        f'kind = "fractal"\npaper = "A0"\nmaps = {[*HALVES, [0.5, 0, 0, 0.5, 0, 1]]}'
    )
    assert (
        run(
            "batch", "own.toml", "bush", "--seeds", "1,2", "--size", 96, "--jobs", 1, "-o", "b"
        ).status
        == 0
    )
    assert [Image.open(each).size for each in Path("b").glob("[ob]*/**/*.png")] == [(96, 96)] * 3


def test_weights_set_the_density_of_the_chaos_game(fractal):
    square = [[0.5, 0, 0, 0.5, x, y, 1 + 3 * x] for x in (0, 1) for y in (0, 1)]
    cover = pixels(fractal(maps=square, size=128, captions=False, transparent=True))[..., 3]
    assert cover[:, 64:].mean() > 1.5 * cover[:, :64].mean() > 0


@pytest.mark.parametrize("name", ["julia", "fern", "tree", "koch", "coast"])
def test_a_poster_drawn_in_bands_has_no_seams(fractal, monkeypatch, name):
    whole = pixels(fractal(name, size="640x900"))
    monkeypatch.setattr("terrain.figures.figure.LARGEST_HELD", 0)
    monkeypatch.setattr("terrain.strips.STRIP_CELLS", 640 * 20)
    monkeypatch.setattr(print_png, "BAND_PIXELS", 640 * 70)
    assert abs(pixels(fractal(name, size="640x900")) - whole).max() <= 1


def test_the_mandelbrot_picture_shows_the_plane_that_it_says(fractal):
    # The disc of radius 1/4 about -1 is in the set, and nothing else in this view is as large.
    drawn = pixels(fractal("mandelbrot", centre="-1,0.1", zoom=4, size="320x255", captions=False))
    y, x = np.ogrid[:255, :320]
    distance = np.hypot(x + 0.5 - 160, y + 0.5 - 127.5 - 40) / 400
    dark = (drawn == drawn[167, 160]).all(-1)
    assert dark[distance < 0.247].all()
    assert dark[(distance > 0.27) & (x < 240)].mean() < 0.15


def test_a_deep_zoom_gets_the_iterations_that_it_needs(fractal):
    deep = fractal(
        "mandelbrot",
        centre="-0.743643887037151,0.13182590420533",
        zoom=1e10,
        size=48,
        captions=False,
    )
    assert deep.result["iterations"] > fractal("mandelbrot").result["iterations"]
    assert len(np.unique(pixels(deep).reshape(-1, 3), axis=0)) > 500


def test_the_limits_that_a_refusal_gives_are_exact(refused, run):
    said = refused("fractal", "julia", "--zoom", "1e20", "--size", 32)
    limit = float(re.search(r"is (\S+)\.$", said)[1])
    assert run("fractal", "julia", "--zoom", limit, "--size", 32, "--iterations", 9).status == 0
    assert "limit" in refused("fractal", "julia", "--zoom", limit * 1.2, "--size", 32)
    # 3 * 4^10 is under 2^22, and 3 * 4^11 is over.
    assert "deepest that fits is 10" in refused("fractal", "koch", "--depth", 100)


def test_a_gif_dives_to_the_still(fractal):
    dive = fractal("mandelbrot", centre="-0.75,0.1", zoom=4, size=64, captions=False)
    frames = [
        np.asarray(each.convert("RGB"), int)
        for each in ImageSequence.Iterator(Image.open(io.BytesIO(dive.encode(".gif"))))
    ]
    assert len(frames) > 8
    assert abs(frames[-1] - pixels(dive)).mean() < 6 < abs(frames[0] - pixels(dive)).mean()


def test_the_coast_is_that_of_terrain_gen_and_roughness_raises_its_dimension(fractal):
    smooth, rough = (fractal("coast", seed=3, roughness=each).result for each in (0.1, 0.9))
    land = terrain.generate(seed=3, shape="island", roughness=0.9, size=2049).height > 0
    boxes = [land[y : y + 65, x : x + 65] for y, x in product(range(0, 2048, 64), repeat=2)]
    assert rough["boxes"][5] == {"across": 32, "count": sum(b.any() > b.all() for b in boxes)}
    assert 0.95 < smooth["dimension"] < rough["dimension"] - 0.1 < 1.7


def test_discs_cover_their_own_area(fractal):
    scene = fractal("apollonian", depth=0, ratio=1).still().scene
    [discs] = [mark for mark in scene.marks() if hasattr(mark.shape, "radii")]
    view = View(200, 200, 0.25, 100, 100, "light", True)
    cover = np.asarray(raster.render([discs], view, (0, 0, 200, 200), 1))[..., 3] / 255
    assert cover.sum() == pytest.approx(math.pi * ((discs.shape.radii / 4) ** 2).sum(), rel=0.002)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("mandlebrot", "Did you mean mandelbrot?"),
        ("--depth 3", "needs a fractal's name"),
        ("--show steps", "needs a fractal's name"),
        ("--axiom F", "needs both"),
        ("--axiom F --rule F:FF", "F=F+F"),
        ("--axiom F --rule F=F[+F", "brackets"),
        ("--axiom F]F[ --rule F=FF", "brackets"),
        ("--axiom F --rule F=F*F", "'*' is not a symbol"),
        ("--axiom F --rule F(0)=FF", "--rule"),
        ("--axiom A --rule A=A+B", "--draws"),
        ("--axiom FX --rule X=XXXX --depth 50", "symbols"),
        ("--axiom F --rule F= --depth 2", "nothing is drawn"),
        ("dragon --style filled", "does not close"),
        ("dragon --style nested", "does not close"),
        ("plant --style rounded", "no branches"),
        ("koch --seed 1", "--seed does nothing"),
        ("koch --zoom 2", "--zoom does nothing for koch"),
        ("koch --angle 1,2", "only the tree"),
        ("julia --depth 2", "--iterations"),
        ("julia --constant nan", "--constant"),
        ("julia --zoom inf", "limit"),
        ("tree --depth 20", "up to 19"),
        ("pythagoras --angle 90", "less than 90"),
        ("apollonian --ratio 1,0.1", "no circle"),
        ("fern --colour-by depth", "density"),
        ("coast --depth 2", "5 to 11"),
        ("-o all.gif", "no process"),
    ],
)
def test_bad_input_is_refused(refused, arguments, said):
    assert said in refused("fractal", *arguments.split())


@pytest.mark.parametrize(
    ("maps", "said"),
    [
        (HALVES[:1], "2 to 32 rows"),
        ([HALVES[0], [1, 0, 0, 0.5, 1, 0]], "map 2 multiplies"),
        ([HALVES[0], [*HALVES[1], 1]], "all with a weight"),
        ([[*row, 0] for row in HALVES], "above zero"),
        ([[*HALVES[0], 1], [*HALVES[1], 999]], "98%"),
        ([HALVES[1]] * 2, "one point"),
    ],
)
def test_bad_maps_are_refused(refused, tmp_path, maps, said):
    (tmp_path / "p.toml").write_text(f'kind = "fractal"\nmaps = {maps}')
    assert said in refused("gen", "p.toml")
