"""Each option does to the land what it says."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import terrain
from terrain.recipe.ground import METHODS, SHAPES

metres = st.floats(-9000, 9000, width=32)
OPEN_SEA = ["island", "archipelago", "continent", "volcano", "atoll"]


def height(**options):
    return terrain.generate(**{"seed": 1, "size": 257} | options).height


@pytest.mark.parametrize("method", METHODS)
def test_sea_and_relief_hold_for_every_method(method):
    if method in ("perlin", "simplex"):
        pytest.importorskip("noise")
    for sea, wrap in (0.15, False), (0.7, True):
        made = height(method=method, sea=sea, relief=700, wrap=wrap)
        assert (made <= 0).mean() == pytest.approx(sea, abs=0.025)
        assert made.max() == pytest.approx(700, rel=0.08)


@given(st.integers(), st.sampled_from(["midpoint", "classic", "diamond-square"]))
def test_no_sea_means_none(seed, method):
    assert height(seed=seed, method=method, sea=0).min() > 0


@given(st.integers(), st.sampled_from(OPEN_SEA), st.sampled_from([129, (200, 90)]))
def test_an_island_has_sea_all_round_and_beyond(seed, shape, size):
    made = height(seed=seed, shape=shape, size=size)
    assert made.max() > 0
    assert max(made[[0, -1]].max(), made[:, [0, -1]].max()) < 0
    assert height(seed=seed, shape=shape, size=size, tile=(0, 1, -1)).max() < 0


def test_the_shapes_all_differ():
    assert len({height(shape=shape).tobytes() for shape in SHAPES}) == len(SHAPES)


@pytest.mark.parametrize("method", ["midpoint", "classic", "diamond-square"])
def test_roughness_roughens(method):
    bends = [np.diff(height(method=method, roughness=r, size=513), 2).std() for r in (0, 0.5, 1)]
    assert bends[0] < bends[1] < bends[2]


def test_plains_lower_the_lowlands_and_terraces_flatten_treads():
    def lowland(**options):
        made = height(**options)
        return np.median(made[made > 0])

    def level_share(**options):
        return (np.hypot(*np.gradient(height(sea=0, plains=0, ridges=0, **options))) < 3).mean()

    assert lowland(plains=1, ridges=0) < 0.6 * lowland(plains=0, ridges=0)
    assert level_share(terraces=5) > 2 * level_share()
    assert np.array_equal(height(terraces=5) > 0, height(terraces=1) > 0)


def test_extent_sets_the_spacing_and_not_the_heights():
    small = terrain.generate(seed=1, size=(101, 51), extent=500, tile=(1, 0, 0))
    assert small.metres_per_sample == 2.5
    assert np.array_equal(height(extent=500), height())


@given(
    st.tuples(metres, metres, metres, metres),
    st.sampled_from(["midpoint", "classic", "diamond-square"]),
    st.integers(2, 300),
    st.integers(2, 300),
)
def test_corners_are_met_exactly(corners, method, width, rows):
    made = height(corners=corners, method=method, size=(width, rows))
    assert (made[0, 0], made[0, -1], made[-1, 0], made[-1, -1]) == corners


@pytest.mark.parametrize("more", [{"erode": True, "lattice": 129}, {"rivers": True}])
def test_corners_outlast_the_later_stages(more):
    made = height(corners=(10, 800, -40, 333), **more)
    assert (made[0, 0], made[0, -1], made[-1, 0], made[-1, -1]) == (10, 800, -40, 333)


def test_seeds_of_any_kind_are_distinct_worlds():
    seeds = [0, 1, -1, 2**64, 2**64 + 1, 10**200, "a", "A", "1.0"]
    assert len({height(seed=seed, size=9).tobytes() for seed in seeds}) == len(seeds)
    assert np.array_equal(height(seed="42"), height(seed=np.int64(42)))


@given(st.integers(), st.sampled_from(["midpoint", "classic"]), st.integers(-999, 999))
def test_the_recipes_range_holds_tiles_far_from_home(seed, method, x):
    assert (
        terrain.generate(seed=seed, method=method, size=65, tile=(0, x, 5))._region.clipping()
        is None
    )
