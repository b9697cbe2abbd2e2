"""Which materials cover the ground, by biome, slope and wetness."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.draw.relief import Pixels
from terrain.formats.palettes import load_palette
from terrain.land.curves import smoothstep
from terrain.layers.climate import biome_table
from terrain.layers.desert import has_playas, playa_cover
from terrain.layers.splat import weights_from
from terrain.recipe import Recipe
from terrain.recipe.biomes import DEFAULT_BIOMES, WATER_BIOMES, Biome
from terrain.region import Region
from terrain.scenery.colours import Array, linear, tinted
from terrain.scenery.habitat import Habitat, patches
from terrain.scenery.materials import MATERIALS

UNTINTED = 128
CANOPY = (62, 88, 44)
CLIFF, SCREE = (33, 43), (27, 36)  # degrees over which each takes over
SALT = 0.6  # the most of a playa that is a white crust, which is drawn as snow is
WET_SAND = 0.45  # metres above the sea
MEADOW = next(biome.colour for biome in DEFAULT_BIOMES if biome.name == "grassland")
BIOME_PULL = 0.55  # how far grass takes its biome's colour
# What shows between the plants. A biome that is named after a material is all of that.
BARE = {
    "scree": {"gravel": 0.75, "rock": 0.25},
    "tundra": {"grass": 0.65, "gravel": 0.35},
    "desert": {"sand": 0.8, "dirt": 0.2},
    "steppe": {"grass": 0.65, "dirt": 0.35},
    "savanna": {"grass": 0.75, "dirt": 0.25},
    "forest": {"grass": 1.0},  # its floor lies only under its trees
}


class Cover(NamedTuple):
    weights: Pixels  # a channel for each of MATERIALS; they sum to 255
    tint: Pixels  # multiplies linear colour, once divided by UNTINTED


def ground_cover(region: Region) -> Cover:
    both = region.gather(_weights_and_tint, "Covering the ground")
    return Cover(both[..., : len(MATERIALS)], both[..., len(MATERIALS) :])


def canopy_colour(recipe: Recipe) -> Array:
    """Of a wood that is too far off for its trees to be drawn, in sRGB."""
    return tinted(CANOPY, load_palette(recipe.palette), 0.2, 0.6)


def _weights_and_tint(region: Region) -> Pixels:
    habitat, heights, table = Habitat.of(region), region.heights(), biome_table(region.recipe)
    mixes = np.array([_mix(biome) for biome in table]).T
    weights = np.stack([habitat.by_biome(m) if m.any() else np.zeros_like(heights) for m in mixes])
    snow = weights[MATERIALS.index("snow")].copy()

    def lay(name: str, share: Floats) -> None:
        weights[:] *= 1 - share
        weights[MATERIALS.index(name)] += share

    worn, lush = patches(region, "wear", (40, 14, 5)), patches(region, "growth", (180, 50, 12))
    slope = habitat.slope + 2.5 * worn
    lay("dirt", smoothstep(worn - 1.5) * 0.6 * (1 - snow))
    lay("forest", smoothstep(habitat.wood * 1.3 - 0.3) * (0.8 + 0.2 * worn).clip(0, 1))
    lay("gravel", _ramp(slope, *SCREE) * smoothstep(0.4 + 0.4 * worn) * 0.6 * (1 - snow))
    lay("sand", habitat.beach * (1 - snow))
    if has_playas(region):
        lay("sand", playa := playa_cover(region))
        lay("snow", playa * SALT * smoothstep(0.7 + 0.25 * lush + 0.15 * worn))
    lay("dirt", smoothstep(habitat.wet * 2) * 0.6 * (1 - habitat.beach))
    lay("gravel", smoothstep(habitat.wet * 1.8 - 0.5 + 0.15 * worn) * (1 - 0.7 * habitat.beach))
    lay("rock", _ramp(slope - 10 * snow, *CLIFF))
    if region.world.plan is not None:
        from terrain.layers.roads import road_cover

        lay("road", road_cover(region, bridges=False))
    totals = np.moveaxis(weights.cumsum(axis=0), 0, -1)
    shares = weights_from(np.rint(totals * (255 / totals[..., -1:])).astype(np.uint8))

    grass, hues = weights[MATERIALS.index("grass")], np.array([_hue(biome) for biome in table]).T
    damp = np.maximum(habitat.wet * 0.7, smoothstep(1.6 - heights / np.float32(WET_SAND)))
    light = (1 - 0.38 * damp) * (1 - 0.2 * habitat.wood) * (1 + 0.04 * worn * (1 - snow))
    tint = [
        light * (1 + grass * (habitat.by_biome(hue) * (1 - drying * lush) - 1))
        for hue, drying in zip(hues, (0.17, 0.07, 0.05), strict=True)
    ]
    tints = np.rint(np.stack(tint, axis=-1) * UNTINTED).clip(0, 255).astype(np.uint8)
    return np.concatenate((shares, tints), axis=-1)


def _ramp(values: Floats, start: float, end: float) -> Floats:
    return smoothstep((values - start) / (end - start))


def _mix(biome: Biome) -> list[float]:
    shares = BARE.get(biome.name) or {biome.name if biome.name in MATERIALS else "grass": 1.0}
    return [shares.get(name, 0) for name in MATERIALS]


def _hue(biome: Biome) -> Array:
    """A wooded biome's colour is that of its trees, and says little of the grass."""
    pull = 0 if biome in WATER_BIOMES else BIOME_PULL * (1 - 0.85 * min(1, biome.trees / 0.75))
    return np.asarray((linear(biome.colour) + 0.01) / (linear(MEADOW) + 0.01)) ** pull
