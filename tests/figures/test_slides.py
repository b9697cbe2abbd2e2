import io
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from terrain.draw.scene import Box, Label
from terrain.figures import listings
from terrain.figures.catalogue import FIGURE_KINDS
from terrain.recursion.hanoi import hanoi
from terrain.recursion.queens import attacked

SMALL = {
    "fractal": {"fractal": "koch", "depth": 2},
    "path": {"budget": 5},
    "queens": {"n": 4},
    "quadtree": {"depth": 1},
    "sierpinski": {"depth": 2},
}


def pages(figure):
    return PdfReader(io.BytesIO(figure.encode(".pdf")), strict=True).pages


def labels(page):
    return [mark for mark in page.marks() if isinstance(mark.shape, Label)]


def marked_line(page):
    """The code on the orange bar, which is the leftmost box of that colour."""
    boxes = (m for m in page.marks() if isinstance(m.shape, Box) and m.shape.fill == "pale orange")
    bar = min(mark.bounds for mark in boxes)
    _, code = (
        mark.shape.text
        for mark in labels(page)
        if bar.left < mark.bounds.left < bar.right and bar.top < mark.bounds.centre[1] < bar.bottom
    )
    return code


def executed(listing, **names):
    exec("\n".join(listing.lines), names)
    return names


@pytest.mark.parametrize("n", [0, 3, 9])
def test_a_pdf_has_a_page_for_the_start_and_for_each_of_hanois_moves(figure, n):
    start, *rest = pages(figure("hanoi", n=n))
    assert "Start" in start.extract_text()
    assert len(rest) == 2**n - 1
    for page, move in zip(rest[:20], hanoi(n), strict=False):
        assert "disk {} from {} to {}".format(*move) in page.extract_text()


@pytest.mark.parametrize("kind", FIGURE_KINDS)
def test_slides_are_vector_pages_of_one_size_whose_title_stays_put(figure, kind):
    made = figure(kind, size="1920x1080", title="Heading", **SMALL.get(kind, {}))
    found = pages(made)
    assert len(found) > 1
    assert {tuple(page.mediabox) for page in found} == {(0, 0, 960, 540)}
    assert bool(found[-1].images) == (kind == "quadtree")
    titles = [m.bounds for page in made.slides() for m in labels(page) if m.shape.text == "Heading"]
    assert titles == titles[:1] * len(found)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("queens", {"theme": "dark"}),
        ("fractal", {"fractal": "gosper", "depth": 2}),
        ("fractal", {"fractal": "apollonian", "depth": 2}),
        ("fractal", {"fractal": "pythagoras", "depth": 5}),
        ("fractal", {"fractal": "fern"}),
        ("fractal", {"fractal": "newton", "centre": "0.3,0.5"}),
    ],
)
def test_poppler_draws_a_pdf_as_we_draw_the_png(figure, needs, monkeypatch, kind, values):
    needs(shutil.which("pdftoppm"), "pdftoppm")
    monkeypatch.setattr("terrain.draw.fields.BAND_PIXELS", 40_000)
    made = figure(kind, size=400, dpi=72, still=True, captions=False, **values)
    theirs = subprocess.check_output(["pdftoppm", "-r", "72", "-png"], input=made.encode(".pdf"))
    a, b = (
        np.asarray(Image.open(io.BytesIO(each)).reduce(4), int)
        for each in (theirs, made.encode(".png"))
    )
    assert abs(a - b).mean() < 3 < abs(a[::-1] - b).mean()


def test_a_users_text_stays_text_in_a_pdf(figure):
    title = "Tours de Hano\u00ef (\\) \u2013 caf\u00e9"
    assert title in pages(figure("hanoi", n=1, title=title))[0].extract_text()


def test_a_paper_size_is_kept_in_every_format(figure):
    made = figure("search", paper="A5-landscape", dpi=100, still=True)
    [page] = pages(made)
    assert list(page.mediabox)[2:] == pytest.approx([595.3, 419.5], abs=0.4)
    png = Image.open(io.BytesIO(made.encode(".png")))
    assert (png.size, round(png.info["dpi"][0])) == ((827, 583), 100)
    width = ElementTree.fromstring(made.encode(".svg")).get("width")
    assert float(width.removesuffix("mm")) == pytest.approx(210, abs=0.13)
    banded = Image.open(
        io.BytesIO(figure("fractal", fractal="julia", paper="2x1in").encode(".png"))
    )
    assert (banded.size, round(banded.info["dpi"][0])) == ((600, 300), 300)
    banded.verify()


def test_a_flag_for_the_size_comes_before_the_presets(run):
    assert (
        run("sierpinski", "--preset", "sierpinski-steps", "--paper", "1x2in", "-o", "a.png").status
        == 0
    )
    assert Image.open("a.png").size == (300, 600)


def test_frames_are_numbered_and_those_of_a_longer_run_are_kept(run):
    assert run("hanoi", 2, "--frames", "f", "--size", 64).status == 0
    assert sorted(map(Path.as_posix, Path().rglob("*.*"))) == [
        f"f/hanoi-000{i}.png" for i in range(4)
    ]
    assert "hanoi-0002.png and any after" in run("hanoi", 1, "--frames", "f").out
    assert Image.open("f/hanoi-0003.png").size == (64, 64)
    assert run("hanoi", 1, "--frames", "g", "-o", "whole.svg").status == 0
    assert "Move 1 of 1" in Path("g/hanoi-0001.svg").read_text("utf-8")
    assert Path("whole.svg").exists()


def test_a_long_process_is_abridged_and_says_so(figure):
    captions = [frame.caption for frame in figure("hanoi", n=11).steps()]
    assert len(captions) < 310
    assert "skipping ahead" in captions[-2]
    assert captions[-1].startswith("Move 2,047")


def test_a_wide_size_is_filled_and_its_captions_can_be_read(figure):
    page = figure("path", size="1920x1080").page()
    xs = [edge for mark in page.marks() for edge in mark.bounds[::2]]
    assert max(xs) - min(xs) > 0.85 * page.bounds.width
    page = figure("hanoi", n=5, size="1920x1080").page()
    sizes = [mark.shape.size for mark in labels(page) if mark.shape.text.startswith("disk")]
    assert min(sizes) * 1920 / page.bounds.width > 17


def test_the_marked_line_follows_the_algorithm(figure):
    def marked(kind, **values):
        return [marked_line(page) for page in figure(kind, code=True, **values).slides()]

    small, large = "move(1, source, target)", "move(n, source, target)"
    assert marked("hanoi", n=2)[1:] == [small, large, small]
    assert marked("factorial", n=1) == ["def fact(n):"] * 2 + ["return 1", "return n * fact(n - 1)"]
    assert marked("fibonacci", n=2)[:3] == ["return f(n - 1) + f(n - 2)", "return n", "return n"]
    assert marked("search", x=3, in_="1,2,3") == [
        "return search(x, a, mid + 1, high)",
        "return mid",
    ]
    place, stuck = "queens.append(column)", "if safe(queens, column):"
    queens = marked("queens", n=4)
    assert queens[:3] + queens[-1:] == [place, stuck, "queens.pop()", "report(queens)"]
    path = marked("path", board=[[1, 2], [3, 4]], target=9, show="first")
    assert {"path.pop()", "if total(path) == target:"} < set(path)
    assert path[-1] == "report(path)"


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        *(
            ("queens", {"n": n, "method": m, "show": "all"})
            for m in ("naive", "stack")
            for n in (3, 4)
        ),
        *(("factorial", {"n": n, "method": m}) for m in listings.FACTORIAL for n in (0, 2)),
        *(("path", {"budget": 60, "prune": prune}) for prune in ("none", "sum", "full")),
        ("hanoi", {"show": "tree"}),
    ],
)
def test_every_step_of_every_method_has_its_line(figure, kind, values):
    made = figure(kind, code=True, **values)
    code = {line.strip() for line in made.listing.lines}
    assert {marked_line(page) for page in [made.page(), *made.slides()]} <= code


def test_the_code_on_the_slides_runs_and_is_right():
    moves = []
    executed(listings.HANOI, move=lambda *move: moves.append(move))["hanoi"](4, "A", "C", "B")
    assert moves == list(hanoi(4))
    assert {executed(each)["fact"](6) for each in listings.FACTORIAL.values()} == {720}
    assert executed(listings.FIBONACCI)["f"](10) == 55
    search = executed(listings.SEARCH)["search"]
    assert [search(x, [1, 3, 5], 0, 2) for x in range(7)] == [-1, 0, -1, 1, -1, 2, -1]
    for listing in (listings.BACKTRACKING, *listings.QUEENS.values()):
        found = []
        names = executed(
            listing,
            n=6,
            report=found.append,
            safe=lambda queens, column: not attacked(queens, len(queens), column),
            clash=lambda queens: any(attacked(queens[:i], i, at) for i, at in enumerate(queens)),
        )
        if "solve" in names:
            names["solve"]([])
        assert len(found) == 4


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("hanoi --paper B9", "A0 to A6"),
        ("hanoi --paper A0 --dpi 600", "--dpi 350 or less"),
        ("hanoi --paper A4 --size 100", "give one"),
        ("hanoi --paper A4 -o x.gif", "--paper"),
        ("hanoi --dpi 2400", "--dpi"),
        ("hanoi --size 16385", "16384"),
        ("hanoi --size 16000 --dpi 36 -o x.pdf", "200 inches"),
        ("hanoi --still -o x.gif", "--still"),
        ("hanoi --frame-format svg", "--frames"),
        ("hanoi --frames f --frame-format jpg", "--frame-format"),
        ("hanoi --title \u05e9\u05dc\u05d5\u05dd -o x.pdf", "right to left"),
        ("hanoi --title \U0010fffd -o x.pdf", "write an SVG"),
        ("fibonacci --show spiral --code", "call tree"),
        ("meal --code", "--code"),
    ],
)
def test_bad_input_is_refused(refused, arguments, said):
    assert said in refused(*arguments.split())
