"""The steps that give a level its sharp forms, on ground whose answer is known."""

import numpy as np
import pytest

import terrain
from terrain.land.curves import blurred
from terrain.land.erosion.local.creases import REACH, creased
from terrain.land.erosion.local.strata import COLUMNS as STRATA
from terrain.land.erosion.local.strata import RIM, softness, spalled, stepped, unstepped
from terrain.land.fitting.stencils import dilated

F = np.float32
ROWS, COLUMNS = np.mgrid[-10:11, -10:11].astype(F)
INNER = np.s_[REACH:-REACH, REACH:-REACH]
FAR_FROM_RIVERS = np.full_like(ROWS, 99)


@pytest.mark.parametrize("column", STRATA)
@pytest.mark.parametrize("boldness", [0, 0.4, 1])
def test_strata_keep_the_order_of_heights_and_can_be_undone(column, boldness):
    heights = np.linspace(-100, 1500, 801, dtype=F)
    layered = stepped(heights, column, F(1100), F(boldness))
    assert np.all(np.diff(layered) > 0)
    assert unstepped(layered, column, F(1100), F(boldness)) == pytest.approx(heights, abs=0.01)


@pytest.mark.parametrize("column", STRATA)
def test_strata_turn_an_even_slope_into_cliffs_and_benches_under_a_top_of_one_height(column):
    layered = stepped(np.arange(1100, dtype=F), column, F(1100), F(1))
    assert np.diff(layered).min() < 0.5 and np.diff(layered).max() > 2
    assert layered[-1] == pytest.approx(1222, abs=12)


@pytest.mark.parametrize("column", STRATA)
def test_gullies_cut_the_talus_far_more_than_the_rim_and_only_at_fine_levels(column):
    def soft(share, cell):
        heights = stepped(np.full((3, 3), share * 1000, F), column, F(1000), F(1))
        return softness(heights, column, F(1000), cell)[1, 1]

    assert soft(0.65, 0.02) > 3 * soft(RIM - 0.02, 0.02) > 0
    assert soft(0.63, 0.25) == soft(0.95, 0.25) == 0


def test_a_cliff_sheds_its_ribs_but_keeps_a_streams_notch_and_talus_keeps_both():
    ribbed, none = ROWS * 40 + COLUMNS % 2 * 10, 0 * ROWS

    def ribs(soft, heads, cell=0.04):
        left = spalled(ribbed, none + soft, none, none + heads, none + 1, cell)
        return np.ptp(left[10, 4:-4])

    assert ribs(soft=0.2, heads=0) < 0.1
    assert ribs(soft=0.2, heads=100) > 9.5
    assert ribs(soft=1, heads=0) == ribs(soft=0.2, heads=0, cell=0.1) == 10


@pytest.mark.parametrize("seed", [2, 5])
def test_a_small_plateau_keeps_its_flat_top(seed):
    heights = terrain.generate(seed=seed, landscape="plateau", size=129, extent=2048).height
    assert np.mean(heights > 0.88 * heights.max()) > 0.2


@pytest.mark.parametrize("seed", [1, 3, 4])
def test_a_canyon_has_broad_benches_between_its_gorge_and_its_rim(seed):
    heights = terrain.generate(seed=seed, landscape="plateau", size=257).height
    is_inside = (heights > 300) & (heights < 900)
    is_gentle = np.hypot(*np.gradient(heights, 100)) < 0.15
    is_broad = ~dilated(~(is_inside & is_gentle), 2)  # at least 500 m across
    assert is_broad.sum() > 0.02 * is_inside.sum()


def test_canyons_have_their_broad_bench_at_different_heights():
    def bench(seed):
        heights = terrain.generate(seed=seed, landscape="plateau", size=129).height
        return np.histogram(heights, bins=8, range=(0, 800))[0].argmax()

    assert np.ptp([bench(seed) for seed in range(1, 9)]) >= 2


@pytest.mark.parametrize("extent", [100_000, 500_000])
def test_a_very_large_plateau_has_no_hills_on_its_caprock(extent):
    heights = terrain.generate(seed=12, landscape="plateau", size=257, extent=extent).height
    assert np.percentile(heights, 99.9) < 1.05 * 1260


@pytest.mark.parametrize("kind", ["glacial", "mixed"])
def test_no_peak_of_a_continent_is_higher_than_everest(kind):
    heights = terrain.generate(seed=3, landscape=kind, size=513, extent=500_000).height
    assert 3000 < heights.max() < 8849


@pytest.mark.parametrize("kind", ["hills", "mountains"])
def test_a_continent_has_smooth_plains_and_rugged_uplands_whose_shade_shows(kind):
    made = terrain.generate(seed=2, landscape=kind, size=513, extent=500_000)
    heights = made.height[1:-1, 1:-1]
    roughness = np.abs(heights - blurred(made.height))
    low, high = np.quantile(heights[heights > 0], (0.3, 0.9))
    plains = roughness[(heights > 0) & (heights < low)]
    assert np.median(roughness[heights > high]) > 2.5 * np.median(plains)
    light = made.layer("map").sum(axis=-1) / made.layer("albedo").sum(axis=-1)
    assert light[made.height > 0].std() > {"hills": 0.05, "mountains": 0.1}[kind]


def test_a_plane_gains_no_crease():
    plane = 3 * ROWS - 2 * COLUMNS
    assert creased(plane, FAR_FROM_RIVERS, F(1))[INNER] == pytest.approx(plane[INNER])


def test_a_rounded_valley_comes_nearer_to_its_v_unless_a_river_lies_in_it():
    sharp = np.abs(COLUMNS)
    rounded = np.maximum(sharp, F(0.5))
    assert abs(creased(rounded, FAR_FROM_RIVERS, F(1))[10, 10]) < 0.25
    assert np.array_equal(creased(rounded, np.zeros_like(rounded), F(1)), rounded)


def test_soil_keeps_a_crest_round():
    rounded = -np.maximum(np.abs(COLUMNS), F(0.5))
    bare, soiled = (creased(rounded, FAR_FROM_RIVERS, F(share))[10, 10] for share in (1, 0))
    assert soiled == rounded[10, 10] < bare


def test_no_shaft_beside_a_canyon_reaches_the_sea():
    assert terrain.generate(landscape="plateau", seed=1, size=513).height.min() > 0


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_drowned_valleys_do_not_break_into_strings_of_pools(seed):
    assert pools_of(terrain.generate(landscape="hills", seed=seed, size=129).height <= 0) <= 8


@pytest.mark.parametrize("seed", [1, 2])
def test_a_cascade_digs_no_pool_of_sea_at_its_foot(seed):
    is_sea = terrain.generate(landscape="glacial", seed=seed, size=513).height <= 0
    assert pools_of(np.pad(is_sea, 1, constant_values=True)) <= 2  # at the edge, it may be a bay


def pools_of(is_sea):
    names = np.arange(1, is_sea.size + 1, dtype=F).reshape(is_sea.shape) * is_sea
    for _ in range(12):  # enough for one name to fill a pool
        names = dilated(names) * is_sea
    pools = 0
    for name in np.unique(names[is_sea]):
        pools += np.all(names[dilated(names == name) & is_sea] == name)
    return pools
