"""Each kind is its own country, and the options keep their meanings."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import terrain
from terrain.land.erosion.local.landscape import landscape_of
from terrain.land.erosion.local.network import Links
from terrain.land.quadtree.window import Window
from terrain.options.command import command_line
from terrain.options.declare import Source
from terrain.options.presets import load_preset
from terrain.recipe.ground import Ground
from terrain.request import make_request


def world(kind, **options):
    return terrain.generate(landscape=kind, **{"seed": 2, "size": 257} | options)


def slopes(made):
    """Degrees, on land."""
    return made.layer("slope")[made.height > 0]


def test_hills_are_gentle_and_glacial_walls_are_steep():
    hills, mountains, glacial = (
        np.median(slopes(world(k))) for k in ("hills", "mountains", "glacial")
    )
    assert hills < 16 < mountains < glacial


def averaged(values, reach):
    """Over squares of that many samples to each side, where they fit."""
    for _ in range(2):
        values = sliding_window_view(values, 2 * reach + 1, axis=0).mean(axis=-1).T
    return values


def contrast(height):
    """The roughest tenth of the steeper ground over the smoothest, each beside its own slope."""
    ripples = np.abs(height[1:-1, 1:-1] - averaged(height, 1))
    steepness = averaged(np.hypot(*np.gradient(height))[1:-1, 1:-1], 5)
    roughness = (averaged(ripples, 5) / steepness)[steepness > np.median(steepness)]
    return np.divide(*np.quantile(roughness, (0.9, 0.1)))


@pytest.mark.parametrize("kind", ["mountains", "glacial"])
def test_some_steep_hillsides_are_smooth_and_others_rough(kind):
    """By this measure the Front Range gives 2.2, and Mont Blanc 2.0."""
    assert np.mean([contrast(world(kind, seed=seed, sea=0).height) for seed in (1, 2, 3)]) > 1.6


@pytest.mark.parametrize("kind", ["mountains", "hills"])
def test_a_deep_valley_is_steep_right_down_to_its_river(kind):
    """Real ground is steeper 100 to 200 m from a river than in the hills around."""
    ratios = []
    for seed in (1, 2, 3):
        made = world(kind, seed=seed, size=513, sea=0, streams=0.2)
        slope, is_wet = made.layer("slope"), (made.layer("water") > 0).astype(float)
        around = averaged(slope, 16)
        is_near = (averaged(is_wet, 4)[12:-12, 12:-12] > 0) & (around > np.median(around))
        is_near &= averaged(is_wet, 1)[15:-15, 15:-15] == 0
        ratios.append(np.mean((slope[16:-16, 16:-16] / around)[is_near]))
    assert np.mean(ratios) > 1.03


def cross_section_power(height):
    """Of distance, by which the ground rises from the beds of deep valleys: 1 in a V, 2 in a U."""
    near, far = (
        sliding_window_view(height[5:-5, 5:-5], (5, 5)),
        sliding_window_view(height, (15, 15)),
    )
    own, sides = height[7:-7, 7:-7], (2, 3)
    is_bed = (
        (own < near.min(sides) + 15) & (own < far.min(sides) + 60) & (own < far.max(sides) - 400)
    )
    inner, outer = (np.median(each[is_bed].mean((1, 2)) - own[is_bed]) for each in (near, far))
    return np.log(outer / inner) / np.log(3)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_ice_leaves_a_u_where_a_river_cuts_a_v(seed):
    ice, river = (world(kind, seed=seed, sea=0).height for kind in ("glacial", "mountains"))
    assert cross_section_power(river) < 1 < 1.25 < cross_section_power(ice)


def test_a_troughs_floor_has_both_basins_and_narrows():
    landscape = landscape_of(Ground(seed=2, landscape="glacial", sea=0), None)
    links = Links(*landscape.network.read(Window(7, 0, 0, 128, 128))[: len(Links._fields)])
    narrows, basins = np.quantile(links.floor[links.area > 1000], (0.2, 0.8))
    assert basins > 2.5 * narrows


def test_a_plateau_has_a_flat_top_and_one_deep_canyon():
    height = world("plateau").height
    assert np.mean((height > 1100) & (height < 1300)) > 0.25
    assert 0 < height.min() < 0.1 * height.max()


def test_arid_country_is_dry_and_has_basins_between_its_ranges():
    arid, hills = world("arid"), world("hills", sea=0)
    assert np.mean(slopes(arid) < 4) > 0.3
    assert np.mean(slopes(arid) > 20) > 0.1
    assert arid.layer("moisture").mean() < hills.layer("moisture").mean() / 2


@pytest.mark.parametrize(
    ("kind", "palette"), [("hills", "meadow"), ("arid", "desert"), ("glacial", "natural")]
)
def test_a_kind_has_its_palette_unless_another_is_given(kind, palette):
    usual, named, other = (
        world(kind, size=33, **given).layer("map")
        for given in ({}, {"palette": palette}, {"palette": "atlas"})
    )
    assert np.array_equal(usual, named)
    assert not np.array_equal(usual, other)


def test_a_command_names_a_palette_only_where_it_would_not_follow():
    def recipe(preset=None, **values):
        return make_request(preset, Source({"seed": 1} | values)).recipe

    assert "--palette" not in command_line("gen", recipe(landscape="hills"))
    assert "--palette natural" in command_line("gen", recipe(landscape="hills", palette="natural"))
    gorge = load_preset("gorge")
    changed = recipe(gorge, landscape="hills", palette="canyon")
    assert "--palette canyon" in command_line("gen gorge", changed, recipe(gorge))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_half_of_a_small_island_of_hills_is_easy_to_walk_on(seed):
    made = world("hills", seed=seed, shape="island", extent=2048, size=513)
    assert np.mean(slopes(made) < 15) >= 0.5
    assert made.height.max() > 30


@pytest.mark.parametrize(("kind", "sea"), [("mountains", 0.5), ("glacial", 0.3), ("arid", 0)])
def test_sea_is_the_share_under_water(kind, sea):
    share = np.mean(world(kind, sea=sea).height <= 0)
    assert share == pytest.approx(sea, abs=0.03 if sea else 0)


@pytest.mark.parametrize("kind", ["hills", "mountains"])
def test_relief_is_the_highest_peak(kind):
    assert world(kind, relief=700, size=513).height.max() == pytest.approx(700, rel=0.04)


def test_an_island_lies_in_open_sea():
    made = world("glacial", shape="island")
    assert max(made.height[[0, -1]].max(), made.height[:, [0, -1]].max()) < 0
    assert world("glacial", shape="island", tile=(0, 1, 0), size=65).height.max() < 0


def test_corners_keep_their_heights():
    height = world("hills", corners=(900, 300, 100, 600)).height
    assert height[::256, ::256].ravel() == pytest.approx((900, 300, 100, 600), abs=5)


def test_a_detailed_model_keeps_its_forms_and_gains_finer_ones():
    model = terrain.generate(
        seed=3, size=129, erode=True, lattice=129, extent=3840, relief=500, sea=0
    )
    options = {"from_": np.array(model.height), "extent": 3840, "size": 1025, "seed": 1}
    fine = terrain.generate(**options, landscape="mountains").height
    assert np.sqrt(np.mean((fine[::8, ::8] - model.height) ** 2)) < 0.02 * 500
    between = fine[4::8, ::8] - (fine[:-8:8, ::8] + fine[8::8, ::8]) / 2
    assert between.std() > 0.3


def bending(made):
    return np.abs(np.diff(made.height, 2))[made.height[:, 1:-1] > 0].mean()


@pytest.mark.parametrize(
    ("option", "less", "more", "measure"),
    [
        ("strength", 0.1, 1, bending),
        ("steepness", 20, 60, lambda made: np.quantile(slopes(made), 0.9)),
        ("valley_size", 0.1, 0.9, lambda made: -bending(made)),
    ],
)
def test_the_options_of_erosion_keep_their_meanings(option, less, more, measure):
    low, high = (measure(world("mountains", sea=0, **{option: value})) for value in (less, more))
    assert high - low > 0.1 * abs(low)


def test_sediment_widens_the_floodplains():
    """At 1025, since most are narrower than a cell of a smaller map."""
    none, most = (slopes(world("mountains", sediment=share, size=1025)) for share in (0, 1))
    assert np.mean(most < 2) > 2 * np.mean(none < 2)


@pytest.mark.parametrize("flags", [["--erode"], ["--lattice", 257], ["--terraces", 3]])
def test_an_option_that_a_landscape_replaces_is_refused(refused, flags):
    assert "--landscape" in refused("gen", "--landscape", "hills", *flags)


@pytest.mark.parametrize(
    "options",
    [
        {"extent": 1},
        {"extent": 1e8},
        {"relief": 0.01},
        {"relief": 100_000, "extent": 100},
        {"sea": 0.99},
        {"size": (2, 65), "wrap": True},
        {"strength": 0, "valley_size": 0, "steepness": 5, "sediment": 0, "roughness": 0},
        {"strength": 1, "valley_size": 1, "steepness": 80, "sediment": 1, "roughness": 1},
        {"corners": (0, 0, 0, 0)},
        {"method": "classic", "tile": (30, 10**9, 5)},
    ],
    ids=str,
)
def test_the_ends_of_every_range_give_ground(options, tmp_path):
    made = world("mixed", **{"size": 33} | options)
    assert np.isfinite(made.height).all()
    made.save(tmp_path, layers="water,flow")


def test_the_bays_of_a_wide_low_country_do_not_silt_up():
    height = world("hills", extent=300_000).height
    assert np.mean(height[height <= 0] > -1) < 0.3
