import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence

from terrain.draw import gif, raster
from terrain.draw.scene import Label, View
from terrain.draw.theme import ACCENTS, PALE, THEMES, colour_of
from terrain.figures.catalogue import FIGURE_KINDS

WORDS = ["a" * 20, "W" * 20, "i"]
LARGE = [
    ("sierpinski", {"show": "steps", "depth": 5, "title": "A long heading " * 8}),
    ("path", {"new": True, "floors": 5, "rows": 2, "columns": 2}),
    ("path", {"board": [[-999999999, 5], [123456789, 0]], "target": 123456789, "links": True}),
    ("queens", {"n": 9, "show": "unique"}),
    ("queens", {"n": 9, "method": "stack"}),
    ("hanoi", {"n": 12}),
    ("hanoi", {"n": 12, "show": "tree"}),
    *(("fibonacci", {"n": 10_000, "show": show}) for show in ("tree", "costs", "spiral", "ratios")),
    ("factorial", {"n": 500, "method": "tail"}),
    ("factorial", {"n": 1500}),
    ("meal", {"n": 500}),
    ("search", {"x": 1, "in_": list(range(10_000))}),
    ("search", {"x": "b", "in_": sorted(WORDS)}),
    ("bisect", {"expr": "x-1000000.3", "a": 1e6, "b": 1e6 + 1}),
    ("bisect", {"expr": "x", "a": -1e15, "b": 1e14}),
    ("palindrome", {"n": 1000}),
    ("parse", {"text": "(" * 49 + "A" + ")" * 49}),
    ("parse", {"text": "+".join("A" * 50), "chained": True}),
    ("inorder", {"list": list(range(500, 0, -1))}),
    ("inorder", {"list": WORDS}),
    ("linked-list", {"list": WORDS, "delete": "i"}),
    ("linked-list", {"list": [], "insert": 1}),
]
DEFAULTS = [(kind, {}) for kind in FIGURE_KINDS]
SLIDES = [
    *((kind, {"size": "1920x1080"}) for kind in FIGURE_KINDS if kind != "fractal"),
    ("hanoi", {"n": 5, "paper": "A4", "code": True, "title": "A long heading " * 8}),
    ("queens", {"n": 9, "show": "all", "size": "3000x400"}),
    ("fractal", {"fractal": "coast", "seed": 1}),
    ("fractal", {"fractal": "sierpinski", "show": "steps"}),
]


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(("kind", "values"), DEFAULTS + LARGE + SLIDES)
def test_no_two_labels_overlap(figure, kind, values):
    labels = [m for m in figure(kind, **values).page().marks() if isinstance(m.shape, Label)]
    assert labels
    for one, other in combinations(labels, 2):
        a, b = one.bounds.grown(-1), other.bounds.grown(-1)
        apart = a.right < b.left or b.right < a.left or a.bottom < b.top or b.bottom < a.top
        assert apart, (one.shape, other.shape)


@pytest.mark.parametrize("kind", FIGURE_KINDS)
def test_a_picture_has_the_size_asked_for_and_clear_margins(figure, kind):
    one = {"fractal": "hilbert"} if kind == "fractal" else {}
    png = figure(kind, size="480x270", theme="dark", **one).encode(".png")
    drawn = (np.asarray(Image.open(io.BytesIO(png))) != colour_of("paper", "dark")).any(-1)
    assert drawn.shape == (270, 480)
    assert drawn.sum() == drawn[4:-4, 4:-4].sum() > 2000


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("hanoi", {"n": 6}),
        ("fibonacci", {"n": 100}),
        ("factorial", {"n": 7}),
        ("meal", {"n": 9}),
        ("search", {"in_": list(range(25))}),
        ("palindrome", {"n": 22}),
        ("inorder", {"list": list(range(25))}),
    ],
)
def test_an_abridged_picture_says_so_even_without_captions(figure, kind, values):
    assert b"Abridged" in figure(kind, **values, captions=False).encode(".svg")
    assert b"Abridged" not in figure(kind).encode(".svg")


@pytest.mark.parametrize("kind", FIGURE_KINDS)
def test_every_figure_has_a_film_that_moves(figure, kind):
    small = {
        "path": {"budget": 10},
        "queens": {"n": 4},
        "hanoi": {"n": 1},
        "fractal": {"fractal": "koch", "depth": 2},
        "quadtree": {"depth": 2},
    }
    film = Image.open(io.BytesIO(figure(kind, size=200, **small.get(kind, {})).encode(".gif")))
    assert film.info["loop"] == 0
    assert len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(film)}) >= 3


@pytest.mark.parametrize(("kind", "values"), [("queens", {"n": 4}), ("quadtree", {"depth": 4})])
def test_frames_stored_as_changes_play_back_as_the_whole_scenes(figure, kind, values):
    scenes = [frame.scene for frame in figure(kind, **values).film()]
    view = View(340, 340, 0.5, 20, 20, "light", False)
    film = Image.open(io.BytesIO(gif.gif([(scene, 0.5) for scene in scenes], view)))
    for scene, frame in zip(scenes, ImageSequence.Iterator(film), strict=True):
        whole = raster.render(list(scene.marks()), view, (0, 0, 340, 340), 3)
        error = np.abs(np.asarray(frame.convert("RGB"), int) - np.asarray(whole, int))
        assert error.mean() < 3
        assert (error > 60).mean() < 1e-3
        assert frame.info["duration"] == 500


def test_a_users_text_stays_text_in_an_svg(figure):
    title, word = '</text><script>alert("&")</script>', "<b>&amp;"
    svg = figure("inorder", list=[word, "\u6728"], title=title).encode(".svg")
    assert {title, word, "\u6728"} <= set(texts(svg))
    assert not ElementTree.fromstring(svg).findall(".//{*}script")
    assert any("\\x01" in text for text in texts(figure("quadtree", seed="a\x01").encode(".svg")))


@pytest.mark.parametrize("theme", THEMES)
def test_text_has_the_contrast_that_wcag_asks_for(theme):
    def luminance(tone):
        level = np.array(colour_of(tone, theme)) / 255
        linear = np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    pairs = [("paper", tone) for tone in ("ink", "muted", *ACCENTS)]
    for pair in pairs + [("ink", tone) for tone in ("panel", *PALE.values())]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair
