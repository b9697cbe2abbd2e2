"""A layer's colours, read by its legend, give back the layer's values."""

import json

import numpy as np
import pytest
from PIL import ImageColor

import terrain
from terrain.view.queries import shown_layers

OPTIONS = {"seed": 8, "erode": True, "lattice": 129}
UNITS = {"ao": 0.01, "flow": 1e6}  # a percentage, and square kilometres
RAMPS = ["height", "slope", "ao", "water", "flow", "sediment", "moisture", "temperature"]


@pytest.fixture(scope="module")
def world():
    return terrain.generate(size=65, **OPTIONS)


@pytest.fixture
def seen(client, patch):
    def seen(layer, **more):
        query = {"layer": layer, "samples": 65, **OPTIONS, **more}
        facts = json.loads(client.get("/api/tile", params=query).headers["Terrain-Facts"])
        return patch("tile", **query)[1].astype(int), facts.get("legend")

    return seen


def colours_of(entries):
    return np.array([ImageColor.getrgb(entry["colour"]) for entry in entries])


@pytest.mark.parametrize("layer", sorted({*shown_layers()} - {"map", "albedo"}))
def test_every_data_layer_has_a_legend_that_all_tiles_share(seen, layer):
    legend = seen(layer)[1]
    assert legend["title"]
    assert len(legend.get("ramp") or legend["keys"]) >= 4
    assert seen(layer, tile="3/1/6")[1] == legend


@pytest.mark.parametrize("layer", RAMPS)
def test_a_colour_stands_for_the_number_under_it(seen, world, layer):
    pixels, legend = seen(layer)
    stops = np.array([float(stop["name"].replace(",", "")) for stop in legend["ramp"]])
    values = world.layer(layer) / UNITS.get(layer, 1)
    on_ramp = values > 0 if layer == "water" else np.ones_like(values, bool)
    along = np.linspace(0, len(stops) - 1, 500)
    steps = np.arange(len(stops))
    bar = np.column_stack([np.interp(along, steps, each) for each in colours_of(legend["ramp"]).T])
    read = along[np.abs(pixels[on_ramp][:, None] - bar).sum(-1).argmin(1)]
    np.testing.assert_allclose(read, np.interp(values[on_ramp], stops, steps), atol=0.05)
    assert np.ptp(read) > 0.9


def test_the_shallowest_river_stands_out_from_dry_land(seen, world):
    pixels, legend = seen("water")
    is_wet = world.layer("water") > 0
    assert (pixels[~is_wet] == colours_of(legend["keys"])).all()
    assert np.abs(pixels[is_wet] - pixels[~is_wet][0]).max(-1).min() > 100


@pytest.mark.parametrize("layer", ["normal", "normal-dx"])
def test_a_normal_maps_keys_face_the_way_they_say(seen, layer):
    for way, corners in (("north", "0,0,99,99"), ("east", "99,0,99,0")):
        plane = {"erode": False, "corners": corners, "extent": 99, "roughness": 0, "ridges": 0}
        pixels, legend = seen(layer, method="classic", **plane)
        (colour,) = colours_of(key for key in legend["keys"] if key["name"] == way)
        np.testing.assert_allclose(pixels[32, 32], colour, atol=1)


def test_biomes_and_materials_have_their_keys_colours(seen, world):
    pixels, legend = seen("biome")
    np.testing.assert_array_equal(pixels, colours_of(legend["keys"])[world.layer("biome")])
    pixels, legend = seen("splat")
    weights = world.layer("splat")
    is_pure = weights.max(-1) == 255
    expected = colours_of(legend["keys"])[weights.argmax(-1)]
    np.testing.assert_array_equal(pixels[is_pure], expected[is_pure])
