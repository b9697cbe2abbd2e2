"""The land's colours as a satellite sees them: the biomes', running into one another."""

from functools import lru_cache

import numpy as np

from terrain.arrays import Floats
from terrain.draw.relief import Pixels, Tints, painted
from terrain.layers.climate import biome_measures, classify
from terrain.layers.cover import cover_heights, paint_biome_colours
from terrain.recipe.biomes import DEFAULT_BIOMES, Biome
from terrain.region import Region

# The table's axes: temperature, moisture and slope, each as (first, last, entries, blurs).
AXES = ((-20, 32, 209, 2), (0, 1, 64, 14), (0, 60, 21, 2))
BEACH = 0.005  # of the peak's height


def satellite_colours(region: Region, tints: Tints, steepness: Floats) -> Pixels:
    heights = cover_heights(region)
    measures = biome_measures(region)
    places = tuple(
        ((values - first) * np.float32((entries - 1) / (last - first)) + 0.5)
        .clip(0, entries - 1)
        .astype(np.intp)
        for values, (first, last, entries, _) in zip(measures, AXES, strict=True)
    )
    colours = _blended(region.recipe.biomes or DEFAULT_BIOMES)[places]
    paint_biome_colours(colours, region, region.recipe.biomes or DEFAULT_BIOMES)
    by_height = tints.colours(heights, steepness)[..., :3]
    shore = np.clip(1 - heights / np.float32(BEACH * max(tints.highest, 1e-3)), 0, 1)
    painted(colours, by_height, np.where(heights > 0, shore * (measures[0] > 1), 1))
    return colours


@lru_cache(maxsize=4)
def _blended(biomes: tuple[Biome, ...]) -> Pixels:
    axes = np.meshgrid(*(np.linspace(*axis[:3]) for axis in AXES), indexing="ij", sparse=True)
    table = np.array([biome.colour for biome in biomes], np.float32)[classify(biomes, *axes)]
    for *_, blurs in AXES:
        for _ in range(blurs):
            table[1:-1] = (table[:-2] + table[1:-1] + table[2:]) / 3
        table = np.ascontiguousarray(table.transpose(1, 2, 0, 3))
    return np.rint(table).astype(np.uint8)
