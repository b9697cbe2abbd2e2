import json

import numpy as np
import pytest
from PIL import Image

import terrain


@pytest.fixture
def ridge(tmp_path):
    """One range, running north to south across a plain."""
    x = np.linspace(-1, 1, 129)
    np.save(tmp_path / "ridge.npy", np.tile(20 + 2000 * np.exp(-((x / 0.15) ** 2)), (129, 1)))
    return {"seed": 1, "from_": tmp_path / "ridge.npy", "size": 129}


def test_air_cools_by_the_standard_lapse_rate_and_towards_the_poles(ridge):
    warmth = terrain.generate(**ridge).layer("temperature")
    assert warmth[64, 0] - warmth[64, 64] == pytest.approx(2 * 6.5, abs=0.01)
    assert warmth[0, 0] < warmth[-1, 0]
    by_latitude = [
        terrain.generate(latitude=at, **ridge).layer("temperature")[64, 0] for at in (0, -50, 80)
    ]
    assert by_latitude[0] > 25 > by_latitude[1] > 0 > by_latitude[2]


@pytest.mark.parametrize(("wind", "windward", "lee"), [(270, 52, 76), (90, 76, 52)])
def test_a_range_casts_a_rain_shadow_downwind(ridge, wind, windward, lee):
    moisture = terrain.generate(wind=wind, **ridge).layer("moisture").mean(axis=0)
    assert moisture[windward] > 1.8 * moisture[lee]


def test_river_banks_are_wetter():
    options = {"seed": 3, "size": 257, "erode": True, "lattice": 257, "rain": 0.3}
    world = terrain.generate(**options)
    gain = world.layer("moisture") - terrain.generate(rivers=False, **options).layer("moisture")
    assert gain[world.layer("biome") == 2].mean() > 0.1 > 2 * gain[world.height > 0].min()


def test_biomes_put_snow_high_and_rock_on_cliffs(ridge, tmp_path):
    world = terrain.generate(extent=12000, **ridge)
    world.save(tmp_path / "out", layers="biome")
    legend = json.loads((tmp_path / "out/terrain.json").read_text())["layers"]["biome"]["legend"]
    picture = Image.open(tmp_path / "out/biome.png")
    assert picture.mode == "P"
    assert np.array_equal(picture, world.layer("biome"))
    summit, cliff = (legend[picture.getpixel((column, 64))] for column in (64, 57))
    assert (summit["name"], cliff["name"]) == ("snow", "rock")
    assert "#" + bytes(picture.convert("RGB").getpixel((64, 64))).hex() == summit["colour"]


def test_a_preset_replaces_the_biome_table_and_its_recipe_keeps_it(run, tmp_path):
    (tmp_path / "two.toml").write_text(
        'palette = "biome"\nlayers = ["biome"]\nshade = false\n'
        '[[biomes]]\nname = "ice"\ncolour = "#0000ff"\ntemperature = [-100, 5]\n'
        '[[biomes]]\nname = "rust"\ncolour = "red"\n'
    )
    assert run("gen", "two.toml", "--seed", 1, "--size", 65, "-o", "a").status == 0
    assert run("gen", "a/recipe.toml", "-o", "b").status == 0
    legend = json.loads((tmp_path / "b/terrain.json").read_text())["layers"]["biome"]["legend"]
    assert [biome["name"] for biome in legend] == ["sea", "lake", "river", "ice", "rust"]
    assert np.unique(Image.open("b/biome.png")).tolist() == [0, 3, 4]
    assert {(255, 0, 0), (0, 0, 255)} <= {
        colour for _, colour in Image.open("b/map.png").getcolors(10**4)
    }


@pytest.mark.parametrize("name", ["water", "sediment", "moisture", "temperature", "flow"])
def test_a_layers_png_decodes_to_its_values(name, tmp_path):
    world = terrain.generate(seed=3, size=129, erode=True, lattice=257)
    world.save(tmp_path, layers=name)
    span = json.loads((tmp_path / "terrain.json").read_text())["layers"][name]
    share, values = np.asarray(Image.open(tmp_path / f"{name}.png")) / 65535, world.layer(name)
    if name == "flow":
        decoded = np.where(share > 0, span["min"] * (span["max"] / span["min"]) ** share, 0)
        assert np.allclose(decoded, values, rtol=3e-4)
    else:
        step = (span["max"] - span["min"]) / 65535
        assert np.abs(span["min"] + share * 65535 * step - values).max() <= step * 1.01


def test_the_render_shows_the_far_side_higher_and_a_tower_casts_its_shadow_away_from_the_sun(
    tmp_path,
):
    from terrain.draw.perspective import sunshine

    tower = np.zeros((41, 41), np.float32)
    tower[18:23, 18:23] = 10
    sun = sunshine(tower, (270, 45))
    assert (sun[20, 10], sun[20, 27], sun[20, 38], sun[10, 27]) == (1, 0, 1, 1)

    np.save(tmp_path / "shore.npy", np.linspace(-100, 100, 129)[:, None].repeat(129, axis=1))
    for bearing, sea_is_higher in (180, True), (0, False):
        world = terrain.generate(
            seed=1, from_=tmp_path / "shore.npy", palette="classic", camera=bearing
        )
        red, green, blue = np.moveaxis(world.layer("render").astype(int), 2, 0)
        sea, land = np.nonzero(blue > red + 100)[0], np.nonzero(green > blue + 50)[0]
        assert (sea.mean() < land.mean()) == sea_is_higher
