import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import terrain
from terrain import strips

LAYERS = ("normal", "normal-dx", "slope", "ao", "albedo", "splat")


@pytest.fixture
def plane(grid_file):
    """Ground with these rises over run to the east and the north, 10 m between samples."""

    def plane(east, north, **options):
        rows, columns = np.indices((129, 129)) * 10.0
        heights = 20_000 + east * columns - north * rows
        return terrain.generate(from_=grid_file(heights), size=129, extent=1280, **options)

    return plane


def test_a_normal_is_true_to_the_metres(plane, tmp_path):
    world = plane(3 / 12, 4 / 12, layers="normal,normal-dx")
    assert world.layer("normal")[64, 64] == pytest.approx(np.array((-3, -4, 12)) / 13, abs=1e-3)
    world.save(tmp_path)
    # The ground rises to the north, so it faces down the picture.
    assert Image.open(tmp_path / "normal.png").getpixel((64, 64)) == (98, 88, 245)
    assert Image.open(tmp_path / "normal-dx.png").getpixel((64, 64)) == (98, 167, 245)


@pytest.mark.parametrize("degrees", [0, 3, 30, 45, 70, 86])
def test_slope_and_open_sky_on_a_plane(plane, degrees):
    rise = math.tan(math.radians(degrees))
    world = plane(0.6 * rise, 0.8 * rise)
    assert world.layer("slope")[64, 64] == pytest.approx(degrees, abs=0.02)
    # A plane hides a wedge of the sky, as wide as it is steep.
    assert world.layer("ao")[64, 64] == pytest.approx(1 - degrees / 180, abs=0.01)


def test_a_pit_sees_the_sky_of_its_cone_and_a_peak_sees_all(grid_file):
    distance = np.hypot(*(np.indices((129, 129)) - 64)) * 10
    pit, peak = (
        terrain.generate(from_=grid_file(sign * distance), size=129, extent=1280).layer("ao")[
            64, 64
        ]
        for sign in (1, -1)
    )
    assert (pit, peak) == pytest.approx((1 - math.sqrt(0.5), 1), abs=1e-3)


def test_a_far_wall_shades_a_deep_tile(grid_file):
    heights = np.zeros((257, 257))
    heights[:, 136:] = 3000
    options = {"from_": grid_file(heights), "extent": 25_600, "roughness": 0, "size": 17}
    near, far = (terrain.generate(tile=(10, x, 512), **options).layer("ao") for x in (520, 300))
    assert near.max() < 0.8
    assert far.min() > 0.99


def test_albedo_holds_no_light():
    lit, other = (terrain.generate(seed=3, size=65, sun=sun, contours=True) for sun in (90, 270))
    assert (lit.layer("map") != other.layer("map")).any()
    assert (
        lit.layer("albedo") == terrain.generate(seed=3, size=65, shade=False).layer("map")
    ).all()


@pytest.mark.parametrize("name", LAYERS)
@pytest.mark.parametrize("cells", [50, 128])
def test_tiles_stitch_into_the_whole_map(name, cells):
    whole = terrain.generate(seed=5, size=2 * cells + 1).layer(name)
    for x, y in ((0, 0), (1, 0), (1, 1)):
        tile = terrain.generate(seed=5, size=cells + 1, tile=(1, x, y)).layer(name)
        assert (tile == whole[y * cells :, x * cells :][: cells + 1, : cells + 1]).all()


@pytest.mark.parametrize("name", LAYERS)
def test_a_wrapped_oblong_matches_at_its_edges(name):
    layer = terrain.generate(seed=5, size=(300, 170), wrap=True).layer(name)
    assert (layer[0] == layer[-1]).all()
    assert (layer[:, 0] == layer[:, -1]).all()


@pytest.mark.parametrize("name", LAYERS)
def test_bands_leave_no_trace(name, monkeypatch):
    whole = terrain.generate(seed=5, size=(200, 70)).layer(name)
    monkeypatch.setattr(strips, "STRIP_CELLS", 1)
    assert (terrain.generate(seed=5, size=(200, 70)).layer(name) == whole).all()


def ranges(low, high):
    return st.lists(st.floats(low, high), min_size=2, max_size=2).map(sorted)


RULE = st.fixed_dictionaries(
    {},
    optional={
        "height": ranges(-1, 1),
        "slope": ranges(0, 90),
        "water": st.sampled_from(("any", "always", "never", "only")),
        "blend": st.floats(0, 1),
    },
)


@given(st.integers(0, 3), st.lists(RULE, max_size=3))
def test_splat_weights_sum_to_255_under_any_rules(seed, rules):
    named = [{"name": f"m{number}", **rule} for number, rule in enumerate([{}, *rules])]
    weights = terrain.generate(seed=seed, size=65, splat=named).layer("splat")
    assert (weights.sum(axis=-1) == 255).all()
    assert not weights[..., len(named) :].any()


def test_the_default_splat_on_the_marker(saved, marker):
    made = saved(from_=marker.saved.folder / "height.npy", size=(65, 33), layers="splat")
    picture = Image.open(made.folder / "splat.png")
    assert made.about["layers"]["splat"]["channels"] == ["grass", "sand", "rock", "snow"]
    for channel, place in enumerate(((54, 6), (54, 27), (6, 10), (10, 10))):
        assert picture.getpixel(place)[channel] == 255


def test_a_preset_changes_the_rules_and_replays(saved, tmp_path):
    (tmp_path / "own.toml").write_text(
        'layers = ["splat"]\n[[splat]]\nname = "dust"\n[[splat]]\nname = "mud"\nwater = "only"\n'
    )
    first = saved(tmp_path / "own.toml", size=33)
    for made in (first, saved(first.folder / "recipe.toml")):
        mud = np.asarray(Image.open(made.folder / "splat.png"))[..., 1]
        assert (mud == 255 * (made.heights <= 0)).all()


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('name = "../x"', "lower-case letters"),
        ('name = "base"', "the name 'base' is taken"),
        ('name = "a"\nslop = [1, 2]', "Did you mean slope?"),
        ('name = "a"\nslope = [50, 20]', "lower end first"),
        ('name = "a"\nheight = [0, 900]', "-1 to 1"),
        ("slope = [1, 2]", "each with a name"),
    ],
)
def test_bad_rules_are_refused(refused, tmp_path, rule, cause):
    (tmp_path / "own.toml").write_text(f'[[splat]]\nname = "base"\n[[splat]]\n{rule}\n')
    message = refused("gen", "own.toml", "--layers", "splat")
    assert "own.toml, line 1" in message
    assert cause in message
