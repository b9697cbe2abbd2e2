"""What dry land bears, in the few kinds that tiles and chart symbols can show."""

import numpy as np
from numpy.typing import NDArray

from terrain.layers.climate import biome_indices, biome_measures, biome_table, classify
from terrain.layers.surface import height_shares
from terrain.recipe.biomes import DEFAULT_BIOMES, WATER_BIOMES, Biome
from terrain.recipe.cell_types import DEFAULT_CELL_TYPES
from terrain.region import Region

COVERS = (
    *("marsh", "desert", "steppe", "savanna", "grass", "tundra"),
    *("forest", "taiga", "jungle", "rock", "snow"),
)
_SYNONYMS = {"scree": "rock", "grassland": "grass", "rainforest": "jungle", "swamp": "marsh"}
_MARSH = next(each for each in DEFAULT_CELL_TYPES if each.name == "marsh")
_FLOODS = [COVERS.index(name) for name in ("grass", "tundra", "forest", "taiga", "jungle")]


def covers(region: Region) -> NDArray[np.uint8]:
    """Each sample's place in COVERS. Under water it is what the climate would grow there."""
    _, moisture, slope = measures = biome_measures(region)
    table, waters = biome_table(region.recipe), len(WATER_BIOMES)
    biomes = biome_indices(region)
    biomes = np.where(biomes < waters, classify(table[waters:], *measures) + waters, biomes)
    found: NDArray[np.uint8] = np.array([_cover_of(each) for each in table], np.uint8)[biomes]
    is_low = height_shares(region, region.heights()) <= _MARSH.upland[1]
    is_sodden = is_low & (slope <= _MARSH.slope[1]) & (moisture >= _MARSH.moisture[0])
    found[is_sodden & np.isin(found, _FLOODS)] = COVERS.index("marsh")
    return found


def _cover_of(biome: Biome) -> int:
    """A biome of the user's own name looks like the one of ours that is nearest in colour."""

    def unlikeness(other: Biome) -> int:
        return sum((a - b) ** 2 for a, b in zip(biome.colour, other.colour, strict=True))

    name = biome.name.lower()
    if name not in (*COVERS, *_SYNONYMS):
        name = min(DEFAULT_BIOMES, key=unlikeness).name
    return COVERS.index(_SYNONYMS.get(name, name))
