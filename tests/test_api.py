"""Arrays in and out of Python."""

import inspect
import runpy
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import terrain
from terrain.keywords import Options
from terrain.options.declare import declared
from terrain.recipe import Recipe

CONE = (1500 * np.exp(-np.hypot(*np.mgrid[-48:49, -60:61]) / 30)).astype(np.float32)


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("array", [CONE, CONE.T[::3], CONE.astype("i2"), CONE[:2, :3] / 2000])
def test_an_array_comes_back_as_it_is_and_its_folder_replays(array):
    world = terrain.generate(from_=array)
    assert np.array_equal(np.asarray(world), array)
    world.save("out")
    assert np.array_equal(terrain.generate("out/recipe.toml").height, array)
    assert np.array_equal(terrain.generate(**world.recipe).height, array)


def test_an_array_from_0_to_1_takes_a_relief():
    assert np.allclose(terrain.generate(from_=CONE / 1500, relief=300).height, CONE / 5)


def test_an_image_gives_what_its_file_does():
    (image := Image.fromarray((CONE / 6).astype("u1"))).save("a.png")
    held, saved = (terrain.generate(seed=1, size=33, from_=each) for each in (image, "a.png"))
    assert np.array_equal(held.height, saved.height)


def test_changed_heights_warn_and_with_height_takes_them():
    world = terrain.generate(seed=1, size=(65, 33), tile=(2, 1, 1), palette="classic", scale=2)
    blend = np.full_like(world.height, -5)
    with warnings.catch_warnings(action="error"):
        world.image()
    world.height[:] = blend
    for use in world.image, lambda: world.save("out"):
        with pytest.warns(UserWarning, match="with_height"):
            use()
    sea = world.with_height(blend)
    assert np.array_equal(sea.height, blend)
    assert sea.metres_per_sample == world.metres_per_sample
    assert (sea.recipe["palette"], sea.image().size) == ("classic", (130, 66))


def test_values_at_a_samples_place_are_its_own():
    world = terrain.generate(seed=1, size=(40, 23), tile=(3, -2, 5), extent=30001)
    west, north, east, south = world.bounds
    places = np.linspace(west, east, 40), np.linspace(north, south, 23)[:, None]
    assert np.array_equal(world.height_at(*places), world.height)
    assert np.array_equal(world.slope_at(*places), world.layer("slope"))
    assert np.array_equal(
        world.biome_at(*places) == world.biome_at(west, north),
        world.layer("biome") == world.layer("biome")[0, 0],
    )
    with pytest.raises(terrain.TerrainError, match="off the map"):
        world.height_at(east + 1, north)


def test_a_plane_has_its_known_height_slope_and_normal_between_samples():
    world = terrain.generate(from_=[10.0 * np.arange(70) + 5] * 70, extent=690)
    assert world.height_at(123.4, 77.7) == pytest.approx(128.4)
    assert world.slope_at(123.4, 77.7) == pytest.approx(45, abs=0.01)
    assert world.normal_at(123.4, 77.7) == pytest.approx([-(0.5**0.5), 0, 0.5**0.5], abs=1e-4)


@pytest.mark.parametrize(
    ("amount", "low", "high"), [({}, 0.005, 0.03), ({"amount": 0.06}, 0.04, 0.07)]
)
def test_erosion_cuts_valleys_that_drain_and_keeps_the_cone(amount, low, high):
    eroded = terrain.erode(CONE, spacing=30, seed=1, **amount)
    assert low < np.sqrt(np.mean((eroded - CONE) ** 2)) / np.ptp(CONE) < high
    assert (eroded <= CONE).all()
    windows = np.lib.stride_tricks.sliding_window_view(eroded, (3, 3))
    assert (windows.min((2, 3)) < eroded[1:-1, 1:-1]).all()
    ring = np.abs(np.hypot(*np.mgrid[-48:49, -60:61]) - 25) < 0.5
    assert (CONE - eroded)[ring].std() > 10
    assert np.array_equal(eroded, terrain.erode(CONE, spacing=30, seed=1, **amount))
    assert not np.array_equal(eroded, terrain.erode(CONE, spacing=30, seed=2, **amount))


def test_erosion_leaves_the_sea_and_what_the_mask_keeps():
    island, west = CONE.astype(float) - 400, np.indices(CONE.shape)[1] < 60
    eroded = terrain.erode(island, spacing=30, mask=west)
    kept = ~west | (island <= 0)
    assert np.array_equal(eroded[kept], island[kept])
    assert np.array_equal(eroded > 0, island > 0)
    assert (island - eroded)[~kept].mean() > 5


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: terrain.erode(CONE[0]), "rows and columns"),
        (lambda: terrain.erode(CONE * np.nan), "finite"),
        (lambda: terrain.erode(CONE, mask=CONE[1:]), "mask"),
        (lambda: terrain.erode(CONE, spacing=0), "spacing"),
        (lambda: terrain.generate(from_=[[1, 2], [3]]), "same count"),
        (lambda: terrain.generate(size=9).save(None), "give a folder"),
        (lambda: terrain.Terrain(CONE), "from_=array"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(terrain.TerrainError, match=words):
        call()


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    terrain.generate(size=9).save("~/x")
    assert (tmp_path / "home/x/map.png").exists()


def test_numpy_values_are_taken():
    plain = {"size": (9, 5), "corners": (1, 2, 3, 4), "tile": (1, 0, 1)}
    arrays = {key: np.array(value) for key, value in plain.items()}
    assert np.array_equal(*(terrain.generate(seed=1, **each).height for each in (plain, arrays)))


def test_help_and_editors_know_every_keyword():
    names = [each.field for each in declared(Recipe).values()]
    assert list(inspect.signature(terrain.generate).parameters) == ["preset", *names]
    assert all(f"    {name}: " in terrain.generate.__doc__ for name in names)
    script = runpy.run_path(str(Path(__file__).parent.parent / "scripts/keywords.py"))
    assert script["TARGET"].read_text("utf-8") == script["source"](), "run scripts/keywords.py"
    assert list(Options.__annotations__) == names
