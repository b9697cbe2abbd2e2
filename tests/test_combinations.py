"""Options that were built apart, together: each mix works or is refused, and none is ignored."""

import json
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

import terrain
from terrain.recipe.ground import LANDSCAPES, METHODS, SHAPES
from terrain.recipe.outputs import EXPORTS, LAYERS

FILES = ["ring.csv", "rough.npy", "sketch.png", "rough.png"]
# The options that move heights, with values that are nobody's default.
LAND = {
    "method": METHODS[1:] if find_spec("noise") else METHODS[1:3],
    "shape": SHAPES[1:],
    "wrap": [True],
    "from_": FILES,
    "corners": [(5, 5, 5, 5), (-100, 900, 30, 250)],
    "sea": [0, 0.7],
    "relief": [40],
    "roughness": [0.1, 1],
    "plains": [0.3],
    "ridges": [0.3, 1],
    "terraces": [3],
    "erode": [True],
    "landscape": LANDSCAPES,
    "strength": [0.3],
    "valley_size": [0],
    "steepness": [5],
    "sediment": [1],
}
OTHERS = {
    "size": [(2, 2), (50, 31), (7, 65), (33, 33)],
    "tile": [(0, 0, 0), (1, 1, 0), (2, -1, 7), (12, 2000, 2100), (30, 10**9, 3)],
    "rivers": [True],
    "extent": [1, 1e8],
    "palette": ["biome", "classic", "retro"],
    "contours": [True],
    "layers": [name for name in LAYERS if name != "render"],
    "export": EXPORTS,
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "ring.csv").write_text("-9,40,7,-9\n3,500,300,3\n-9,40,7,-9\n")
    rough = np.random.default_rng(1).normal(0, 9, (70, 90)).cumsum(0).cumsum(1)
    np.save(folder / "rough.npy", rough)
    Image.fromarray((rough - rough.min()).astype(np.uint16)).save(folder / "rough.png")
    sketch = Image.new("L", (120, 80))
    ImageDraw.Draw(sketch).ellipse((20, 10, 100, 60), 200)
    sketch.save(folder / "sketch.png")
    return folder


@st.composite
def some_of(draw, choices, fewest, most):
    keys = draw(
        st.lists(st.sampled_from(sorted(choices)), min_size=fewest, max_size=most, unique=True)
    )
    return {key: draw(st.sampled_from(choices[key])) for key in keys}


def made(inputs, options):
    """The terrain, or None if the options are refused by name."""
    options = {"seed": 1, "size": 65} | options
    if "from_" in options:
        options["from_"] = inputs / options["from_"]
    if options.get("erode") or options.get("rivers"):
        options["lattice"] = 129
    try:
        return terrain.generate(**options)
    except terrain.TerrainError as error:
        assert any(key.strip("_") in str(error).replace("-", "_") for key in options)
        assert "\n" not in str(error)
        return None


@settings(max_examples=150)
@given(some_of(LAND, 0, 4), some_of(OTHERS, 2, 7), st.booleans())
def test_any_mix_is_saved_and_replays_or_is_refused(inputs, land, others, erode):
    world = made(inputs, ({"erode": True} if erode else {}) | land | others)
    if world is None:
        return
    assert world.height.dtype == np.float32
    assert np.isfinite(world.height).all()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", UserWarning)  # notes, such as an engine's other size
        try:
            paths = world.save(folder)
        except terrain.TerrainError:
            assert "export" in others
            assert not any(Path(folder).iterdir())
            return
        assert all(path.stat().st_size for path in paths)
        described = json.loads(Path(folder, "terrain.json").read_text(), parse_constant=pytest.fail)
        assert (described["height"], described["width"]) == world.height.shape
        assert set(described["exports"]) == {others.get("export")} - {None}
        assert np.array_equal(terrain.generate(Path(folder, "recipe.toml")).height, world.height)


@settings(max_examples=150)
@given(some_of(LAND, 1, 4), st.booleans(), st.sampled_from([65, (80, 45)]))
def test_no_accepted_option_is_without_effect(inputs, land, erode, size):
    options = ({"erode": True} if erode else {}) | land | {"size": size}
    world = made(inputs, options)
    for key in land if world else ():
        without = made(inputs, {other: value for other, value in options.items() if other != key})
        assert without is None or not np.array_equal(without.height, world.height), key
