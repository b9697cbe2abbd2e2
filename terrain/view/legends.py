"""The colours in which the page shows a layer of data, and the legend that explains them.

A scale comes from the recipe and never from the piece in sight, so that tiles agree.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from terrain.draw.relief import Pixels
from terrain.layers.catalogue import find_layer
from terrain.layers.surface import normal_pixels
from terrain.options.kinds import Tint
from terrain.region import Region

DRY_LAND = "#d9d2bf"
DEPTHS = "#5fd4e8", "#35a7e0", "#2277cf", "#1d4ba3", "#14265e"
SEA_FLOOR = "#14265e", "#5fa8dc"
HEIGHTS = "#2f7d4f", "#9cc069", "#ecd98a", "#b9794a", "#ffffff"
SLOPES = "#f4f6e4", "#bfe08a", "#f6cf55", "#ee8434", "#c22f3d", "#4d1350"
FLOWS = "#efe9d8", "#c9dfc4", "#74c3c4", "#2b8fc4", "#1c4ea3", "#101c55"
SEDIMENTS = "#4a5563", "#7d7a5e", "#bf9b4b", "#f0c75e", "#fff4c9"
MOISTURES = "#a8642a", "#e3c682", "#eef0dc", "#6dbfae", "#0f5f73"
TEMPERATURES = "#3b2a86", "#3f7fc9", "#d6ecf2", "#b7d98a", "#f7d154", "#ec7f35", "#a51c30"
OPEN_SKIES = "#15181d", "#50555c", "#8c9096", "#c6c8cb", "#ffffff"
PAVINGS = "#dfe5d2", "#c9b78c", "#9a7446", "#3d2a17"
MATERIALS = "#5c9e48", "#ecd38a", "#7a6558", "#ffffff"  # they suit the default splat rules
FACING = {"flat": (0, 0), "north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}


class Shown(NamedTuple):
    pixels: Pixels
    legend: dict[str, Any]  # a `title` with a `ramp`, `keys` or both; empty for a picture


class Ramp(NamedTuple):
    """The legend spaces its stops evenly, whatever their values."""

    title: str
    stops: Sequence[float]
    colours: Sequence[str]
    unit: float = 1  # the layer's value for each 1 in `stops`

    def show(self, region: Region, name: str) -> Shown:
        values = find_layer(name).of(region) / self.unit
        channels = [np.interp(values, self.stops, each) for each in _rgb(self.colours).T]
        ramp = _entries((f"{stop:,.10g}" for stop in self.stops), self.colours)
        pixels = np.rint(np.stack(channels, axis=-1)).astype(np.uint8)
        return Shown(pixels, {"title": self.title, "ramp": ramp})


def shown(region: Region, name: str) -> Shown:
    if name in SPECIAL:
        return SPECIAL[name](region, name)
    if name in RAMPS:
        return RAMPS[name](region).show(region, name)
    return Shown(_file_pixels(region, name), {})


def _height_ramp(region: Region) -> Ramp:
    lowest, highest = region.world.surface.lowest, region.world.surface.highest
    foot = max(lowest, 0)
    rise = max(highest - foot, 1)
    decimals = 2 - math.floor(math.log10(rise))
    stops = [round(foot + rise * part / 4, decimals) for part in range(5)]
    if lowest >= 0:
        return Ramp("Height, m", stops, HEIGHTS)
    # Two stops at 0 make the coast a line.
    return Ramp("Height, m", [_rounded(lowest), 0, *stops], SEA_FLOOR + HEIGHTS)


def _flow_ramp(region: Region) -> Ramp:
    largest = round(math.log10(region.recipe.extent**2 / 10))
    title, digits = ("km²", 6) if largest >= 6 else ("m²", 0)
    stops = [10.0 ** (largest - digits - fewer) for fewer in reversed(range(len(FLOWS)))]
    return Ramp(f"Area drained, {title}", stops, FLOWS, 10**digits)


def _sediment_ramp(region: Region) -> Ramp:
    thickest = find_layer("sediment").describe(region)["max"]
    stops = [_rounded(thickest * share) for share in (0, 0.01, 0.05, 0.25, 1)]
    return Ramp("Sediment, m", stops, SEDIMENTS)


def _water(region: Region, name: str) -> Shown:
    pixels, legend = Ramp("Depth of water, m", (0, 1, 10, 100, 1000), DEPTHS).show(region, name)
    pixels[find_layer(name).of(region) == 0] = _rgb([DRY_LAND])
    return Shown(pixels, legend | {"keys": _entries(["dry"], [DRY_LAND])})


def _normals(region: Region, name: str) -> Shown:
    """The file's own colours, keyed for slopes of 45 degrees."""
    green = 1 if find_layer(name).describe(region)["green"] == "north" else -1
    ways = np.array([(east, north * green, 1) for east, north in FACING.values()], np.float32)
    colours = normal_pixels(ways / np.linalg.norm(ways, axis=1, keepdims=True)).tolist()
    keys = _entries(FACING, map(Tint().dump, colours))
    return Shown(_file_pixels(region, name), {"title": "The ground faces", "keys": keys})


def _splat(region: Region, name: str) -> Shown:
    pixels = np.rint(_file_pixels(region, name) @ (_rgb(MATERIALS) / 255)).astype(np.uint8)
    materials = find_layer(name).describe(region)["channels"]
    keys = _entries(materials, MATERIALS[: len(materials)])
    return Shown(pixels, {"title": "Materials", "keys": keys})


def _biomes(region: Region, name: str) -> Shown:
    layer = find_layer(name)
    pixels = np.array(layer.colours(region), np.uint8)[layer.of(region)]
    return Shown(pixels, {"title": "Biomes", "keys": layer.describe(region)["legend"]})


def _file_pixels(region: Region, name: str) -> Pixels:
    layer = find_layer(name)
    return region.gather(layer.pixels or layer.values, "Drawing")


def _entries(names: Iterable[str], colours: Iterable[str]) -> list[dict[str, str]]:
    return [{"name": name, "colour": colour} for name, colour in zip(names, colours, strict=True)]


def _rgb(colours: Iterable[str]) -> Pixels:
    return np.array([Tint().parse(colour) for colour in colours], np.uint8)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")


RAMPS: dict[str, Callable[[Region], Ramp]] = {
    "height": _height_ramp,
    "slope": lambda _: Ramp("Slope, degrees", (0, 10, 20, 30, 45, 60), SLOPES),
    "ao": lambda _: Ramp("Open sky, %", (40, 55, 70, 85, 100), OPEN_SKIES, 0.01),
    "flow": _flow_ramp,
    "sediment": _sediment_ramp,
    "moisture": lambda _: Ramp("Moisture", (0, 0.25, 0.5, 0.75, 1), MOISTURES),
    "road": lambda _: Ramp("Road, % of a sample", (0, 33, 67, 100), PAVINGS, 0.01),
    "temperature": lambda _: Ramp("Temperature, °C", (-30, -15, 0, 10, 20, 30, 40), TEMPERATURES),
}
SPECIAL: dict[str, Callable[[Region, str], Shown]] = {
    "water": _water,
    "normal": _normals,
    "normal-dx": _normals,
    "splat": _splat,
    "biome": _biomes,
}
