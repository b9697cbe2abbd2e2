import base64
import io
import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from fontTools.ttLib import TTFont
from PIL import Image

import terrain
from terrain.draw.layers import Stamps
from terrain.draw.polylines import evenly
from terrain.export.chart.files import draw_chart
from terrain.export.chart.sheet import lay_out
from terrain.options.paper import PaperSize
from terrain.pipeline import region_of
from terrain.recipe import Recipe

LAND = {"shape": "island", "erode": True, "lattice": 257, "streams": 0.9, "size": 129, "towns": 5}
TITLE = "<A & B> Île Ελλάς Русь"
SVG, INKSCAPE = "{http://www.w3.org/2000/svg}", "{http://www.inkscape.org/namespaces/inkscape}"


@pytest.fixture(scope="module", params=["fantasy", "topographic"])
def chart(request, saved):
    return saved(export="chart", chart_style=request.param, title=TITLE, paper="A4", dpi=60, **LAND)


@pytest.fixture(scope="module")
def drawn():
    region = region_of(Recipe(seed=7, chart_style="ink", **LAND | {"size": (129, 129)}))
    sheet, _, layers, labels = draw_chart(region)
    return region, sheet, {layer.name: layer for layer in layers}, labels


def names_of(chart):
    names = chart.about["exports"]["chart"]["names"]
    assert {"town", "river", "range", "sea"} <= names.keys()
    return [name for kind in names.values() for name in kind]


def test_another_reader_finds_one_page_of_the_right_size_and_the_names(chart, needs):
    needs(shutil.which("pdftotext"), "Poppler's pdftotext")
    (page,) = pypdf.PdfReader(chart.folder / "chart.pdf").pages
    assert [float(side) for side in page.mediabox[2:]] == pytest.approx((595.28, 841.89), abs=0.01)
    text = "".join(
        subprocess.check_output(["pdftotext", "-raw", chart.folder / "chart.pdf", "-"])
        .decode()
        .split()
    )
    for name in (TITLE, *names_of(chart)):
        assert name.replace(" ", "") in text
    for font in page["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/FontDescriptor"]


def test_the_png_is_the_page_as_poppler_draws_it(chart, needs, tmp_path):
    needs(shutil.which("pdftoppm"), "Poppler's pdftoppm")
    subprocess.run(
        [
            "pdftoppm",
            "-r",
            "60",
            "-png",
            "-singlefile",
            chart.folder / "chart.pdf",
            tmp_path / "page",
        ],
        check=True,
    )
    ours, theirs = Image.open(chart.folder / "chart.png"), Image.open(tmp_path / "page.png")
    assert ours.size == (496, 702)
    assert ours.info["dpi"] == pytest.approx((60, 60), abs=0.1)
    small = [
        np.asarray(each.resize((62, 88), Image.Resampling.BOX), float) for each in (ours, theirs)
    ]
    assert np.abs(small[0] - small[1]).mean() < 0.25 * small[0].std()


def test_the_svg_has_named_layers_text_and_fonts_for_its_letters(chart):
    root = ElementTree.parse(chart.folder / "chart.svg").getroot()
    assert (root.get("width"), root.get("height")) == ("210mm", "297mm")
    layers = {
        g.get(f"{INKSCAPE}label") for g in root.findall(f"{SVG}g[@{INKSCAPE}groupmode='layer']")
    }
    assert {
        "Coast",
        "Rivers",
        "Roads",
        "Towns",
        "Title",
        "Scale",
        "Compass",
        "Legend",
        "Frame",
    } <= layers
    ids = [each.get("id") for each in root.iter() if each.get("id")]
    assert len(ids) == len(set(ids))
    texts = [(each.get("class"), "".join(each.itertext())) for each in root.iter(f"{SVG}text")]
    assert {TITLE, *names_of(chart)} <= {text for _, text in texts}
    styles = "".join(each.text for each in root.iter(f"{SVG}style"))
    fonts = {
        face: TTFont(io.BytesIO(base64.b64decode(data))).getBestCmap()
        for data, face in re.findall(r"base64,([^)]*)\)\}\.([\w-]+)", styles)
    }
    assert all(ord(letter) in fonts[face] for face, text in texts for letter in text)


def test_no_two_names_overlap_as_a_browser_sets_them(chart, needs):
    needs(browser := shutil.which("chromium"), "Chromium")
    from playwright.sync_api import sync_playwright

    measure = """() => [...document.querySelectorAll('[id$=-names] text')].map(text => {
        const turn = text.transform.baseVal.consolidate()?.matrix ?? new DOMMatrix();
        const size = +text.getAttribute('font-size');
        return [...Array(text.getNumberOfChars()).keys()].map(at => {
            const [a, b] = [text.getStartPositionOfChar(at), text.getEndPositionOfChar(at)];
            const angle = text.getRotationOfChar(at) * Math.PI / 180;
            const x = (a.x + b.x) / 2 + Math.sin(angle) * size / 3;
            const y = (a.y + b.y) / 2 - Math.cos(angle) * size / 3;
            return [turn.a * x + turn.c * y + turn.e, turn.b * x + turn.d * y + turn.f, size];
        });
    })"""
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=browser).new_page()
        page.goto((chart.folder / "chart.svg").as_uri())
        assert page.evaluate(
            "document.fonts.ready.then(all => [...all].every(f => f.status == 'loaded'))"
        )
        names = [np.array(each) for each in page.evaluate(measure)]
    assert len(names) >= len(names_of(chart))
    for one, other in combinations(names, 2):
        apart = np.hypot(*(one[:, None, :2] - other[:, :2]).T)
        assert apart.min() > 0.36 * (one[0, 2] + other[0, 2])


def test_contour_numbers_tell_the_height_under_them(chart):
    about = chart.about["exports"]["chart"]
    root = ElementTree.parse(chart.folder / "chart.svg").getroot()
    numbers = root.findall(f"{SVG}g[@id='contour-names']/{SVG}text")
    assert (len(numbers) > 5) == (about["style"] == "topographic")
    unit, (left, top, right, _) = 210 / float(root.get("viewBox").split()[2]), about["map_mm"]
    errors = []
    for number in numbers:
        x, y = (
            (float(number.get(key)) * unit - edge) / (right - left) * 128
            for key, edge in (("x", left), ("y", top))
        )
        errors.append(abs(chart.heights[round(y), round(x)] - float(number.text)))
    assert not errors or np.median(errors) < 0.04 * chart.heights.max()


def test_symbols_stand_on_land_and_mountains_on_its_heights(drawn):
    region, sheet, layers, _ = drawn

    def heights_under(layer):
        (part,) = (each for each in layers[layer].parts if isinstance(each, Stamps))
        at = (
            (np.array([stamp.at for stamp in part.stamps]) - 1j - complex(*sheet.map[:2]))
            / sheet.map.width
            * 128
        )
        return region.heights()[np.rint(at.imag).astype(int), np.rint(at.real).astype(int)]

    relief, plants, land = (
        heights_under("Mountains"),
        heights_under("Woods and plains"),
        region.heights(),
    )
    assert min(len(relief), len(plants)) > 100
    assert min((relief > 0).mean(), (plants > 0).mean()) > 0.98
    assert np.median(relief) > np.quantile(land[land > 0], 0.7) > np.median(plants)


def test_a_rivers_name_follows_that_river_upright(drawn):
    from terrain.features.catalogue import find_features

    region, sheet, _, labels = drawn
    rivers = list(find_features("river", region))
    assert len(labels.placed["river"]) >= 3
    for name in labels.placed["river"]:
        own = (each.parts[0] for each in rivers if each.properties.get("name") == name.text)
        lines = (part[:, :2] @ (1, 1j) / region.recipe.extent * sheet.map.width for part in own)
        course = np.concatenate([evenly(line, 0.3) for line in lines]) + complex(*sheet.map[:2])
        assert np.abs(name.baseline[:, None] - course).min(axis=1).max() < 7
        assert name.baseline[-1].real > name.baseline[0].real - 1


def test_ink_is_black_and_white_and_cells_are_drawn_if_asked_for(saved):
    made = saved(
        export="chart", chart_style="ink", grid="hex", cells=10, paper="letter", dpi=30, size=33
    )
    text = (made.folder / "chart.svg").read_text("utf-8")
    assert set(re.findall(r'"(#[0-9a-f]{6})"', text)) == {"#000000", "#ffffff"}
    assert "<image" not in text
    cells = ElementTree.fromstring(text).find(f"{SVG}g[@id='cells']")
    assert 60 < len({each.text for each in cells.iter(f"{SVG}text")}) <= 120


def test_the_scale_bar_is_true(chart):
    root, about = (
        ElementTree.parse(chart.folder / "chart.svg").getroot(),
        chart.about["exports"]["chart"],
    )
    texts = list(root.find(f"{SVG}g[@id='scale']").iter(f"{SVG}text"))
    words, unit = [each.text for each in texts], 210 / float(root.get("viewBox").split()[2])
    metres_per_mm = 25600 / (about["map_mm"][2] - about["map_mm"][0])
    first, last = texts[0], texts[words.index("km") - 1]
    run = (float(last.get("x")) - float(first.get("x"))) * unit
    assert run * metres_per_mm == pytest.approx(1000 * float(last.text), rel=0.03)
    (ratio,) = (word for word in words if word.startswith("Scale 1:"))
    assert float(ratio[8:].replace(",", "")) == pytest.approx(1000 * metres_per_mm, rel=0.005)


@pytest.mark.parametrize("paper", ["A6", "letter", "A0", "A2-landscape", "20x150cm"])
@pytest.mark.parametrize("proportion", [0.05, 0.7, 1, 1.5, 4])
def test_the_parts_of_a_sheet_never_overlap(paper, proportion):
    sheet = lay_out(PaperSize().parse(paper), proportion)
    assert sheet.map.width / sheet.map.height == pytest.approx(proportion)
    for a, b in combinations(sheet[2:], 2):
        assert (
            min(
                min(a.right, b.right) - max(a.left, b.left),
                min(a.bottom, b.bottom) - max(a.top, b.top),
            )
            < 1e-6
        )
    assert paper != "A2-landscape" or sheet.millimetres == pytest.approx((594, 420))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"title": "世界"}, "fonts lack '世'"),
        ({"title": "שלום"}, "right to left"),
        ({"title": "a\x07"}, "control character"),
        ({"paper": "B9"}, "A0 to A6"),
        ({"paper": "2x100in"}, "at most 8 times"),
        ({"paper": "A0", "dpi": 1200}, "the most is 622"),
    ],
)
def test_what_cannot_be_printed_is_refused(tmp_path, options, message):
    with pytest.raises(terrain.TerrainError, match=message):
        terrain.generate(size=9, **options).save(tmp_path / "out", export="chart")
    assert not (tmp_path / "out").exists()
