"""One seed is one world: at every size, in every tile, on every machine."""

import pickle
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import terrain
from terrain import strips
from terrain.land.quadtree import refine as quadtree
from terrain.pipeline import region_of
from terrain.recipe import Recipe
from terrain.region import Region

NOISE = ["perlin", "simplex"] if find_spec("noise") else []
QUADTREE = ["midpoint", "classic", "diamond-square"]
ERODED = {"erode": True, "lattice": 129}
KINDS = [
    *({"method": method} for method in QUADTREE + NOISE),
    {"shape": "island"},
    {"terraces": 4},
    {"corners": (0, 500, -200, 90)},
    ERODED,
    ERODED | {"shape": "island", "palette": "biome", "contours": True},
    {"rivers": True, "lattice": 129, "wrap": True},
]
seeds = st.one_of(st.integers(), st.text(min_size=1).filter(str.strip))
far = st.integers(-(10**9), 10**9 - 1)


def height(**options):
    return terrain.generate(**{"seed": 1} | options).height


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_513_is_every_second_sample_of_1025(kind):
    fine = height(size=1025, **kind)
    assert fine.dtype == np.float32
    assert np.array_equal(height(size=513, **kind), fine[::2, ::2])
    assert np.array_equal(height(size=2, **kind), fine[::1024, ::1024])


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_four_tiles_are_the_whole_map_in_heights_and_colour(kind):
    whole = terrain.generate(seed=2, size=513, **kind)
    for x, y in np.ndindex(2, 2):
        tile = terrain.generate(seed=2, size=257, tile=(1, x, y), **kind)
        part = np.s_[256 * y : 256 * y + 257, 256 * x : 256 * x + 257]
        assert np.array_equal(tile.height, whole.height[part])
        assert np.array_equal(tile.image(), np.asarray(whole.image())[part])


@given(
    seeds,
    st.sampled_from(QUADTREE),
    st.integers(0, 30),
    far,
    far,
    st.integers(2, 70),
    st.integers(2, 70),
)
def test_neighbouring_tiles_share_their_edges(seed, method, zoom, x, y, width, rows):
    here, east, south = (
        terrain.generate(seed=seed, method=method, size=(width, rows), tile=(zoom, *place))
        for place in ((x, y), (x + 1, y), (x, y + 1))
    )
    assert here.height.shape == (rows, width)
    for view in (lambda tile: tile.height), (lambda tile: np.asarray(tile.image())):
        assert np.array_equal(view(here)[:, -1], view(east)[:, 0])
        assert np.array_equal(view(here)[-1], view(south)[0])


def test_tiles_from_separate_runs_agree_in_both_pngs(run):
    for x in 4, 5:
        assert run("gen", "--seed", 7, "--size", 65, "--tile", f"2/{x}/-3", "-o", x).status == 0
    for name in "map.png", "height.png":
        west, east = (np.asarray(Image.open(f"{x}/{name}")) for x in (4, 5))
        assert np.array_equal(west[:, -1], east[:, 0])


@given(seeds, st.integers(0, 20), st.integers(-(10**9), 10**9), st.integers(-(10**9), 10**9))
def test_a_child_tile_equals_its_parent_where_they_coincide(seed, zoom, x, y):
    parent = height(seed=seed, size=65, tile=(zoom, x // 2, y // 2))
    child = height(seed=seed, size=65, tile=(zoom + 1, x, y))
    assert np.array_equal(child[::2, ::2], parent[y % 2 * 32 :, x % 2 * 32 :][:33, :33])


@pytest.mark.parametrize("method", QUADTREE + NOISE)
def test_a_tile_a_billion_from_home_is_as_rough_as_home(method):
    def roughness(place):
        tiles = [
            height(seed=seed, method=method, size=129, tile=(2, place - x, place - x))
            for seed in range(3)
            for x in range(0, 48, 4)
        ]
        return np.median([np.diff(tile, 2).std() for tile in tiles])

    assert 0.6 < roughness(10**9) / roughness(0) < 1.6


@pytest.mark.parametrize("size", [129, 100, (300, 200), (33, 257)])
@pytest.mark.parametrize(
    "kind",
    [
        {},
        {"method": "classic"},
        {"method": "diamond-square"},
        {"shape": "island"},
        ERODED | {"palette": "biome"},
        ERODED | {"sea": 0},
    ]
    + [{"method": method, "sea": 0.5} for method in NOISE[:1]],
    ids=str,
)
def test_a_wrapped_map_tiles_without_a_seam(kind, size):
    world = terrain.generate(seed=4, wrap=True, size=size, **kind)
    for values in world.height, np.asarray(world.image()):
        assert np.array_equal(values[0], values[-1])
        assert np.array_equal(values[:, 0], values[:, -1])
    bends = np.abs(np.diff(np.roll(world.height[:, :-1], 5, axis=1), 2)).mean(axis=0)
    assert bends[4] <= np.delete(bends, 4).max() * 1.5


@pytest.mark.parametrize("size", [300, 500, 1000, 1009])
def test_other_sizes_show_the_same_world_without_ripples(size):
    made, lattice = height(size=size), height(size=2049)
    nearest = np.rint(np.linspace(0, 2048, size)).astype(int)
    assert np.abs(made - lattice[np.ix_(nearest, nearest)]).mean() < 0.001 * np.ptp(lattice)

    # A ripple is a beat in how rough the columns are, as the two grids drift in and out of step.
    rough = np.abs(np.diff(made, 2))
    rough = (rough / rough.mean(axis=1, keepdims=True)).mean(axis=0)
    trend = np.convolve(rough, np.ones(41), "same") / np.convolve(
        0 * rough + 1, np.ones(41), "same"
    )
    phase = np.linspace(0, 2 ** (size - 1).bit_length(), size)[1:-1]
    assert 2 * abs(((rough / trend - 1) * np.exp(2j * np.pi * phase)).mean()) < 0.05


def test_an_oblong_map_is_the_north_west_part_of_the_square():
    square = height(size=513)
    assert np.array_equal(height(size=(513, 200)), square[:200])
    assert np.array_equal(height(size=(77, 513)), square[:, :77])


def test_strips_and_threads_change_nothing(monkeypatch):
    expected = [terrain.generate(seed=1, size=size, **ERODED).layer("map") for size in (1025, 700)]
    monkeypatch.setattr(strips, "STRIP_CELLS", 2**13)
    monkeypatch.setattr(strips, "SHARE_CELLS", (2**14, 2**16))
    monkeypatch.setattr(quadtree, "STRIP_CELLS", 2**13)
    monkeypatch.setattr(strips, "usable_cores", lambda: 4)
    for size, picture in zip((1025, 700), expected, strict=True):
        assert np.array_equal(terrain.generate(seed=1, size=size, **ERODED).layer("map"), picture)


def test_a_pickled_world_gives_the_same_heights():
    region = region_of(Recipe(seed=1, size=(65, 65), shape="island", **ERODED))
    copy = Region.of(region.recipe, pickle.loads(pickle.dumps(region.world)))
    assert np.array_equal(copy.heights(), region.heights())
