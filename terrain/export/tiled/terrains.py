"""The kinds of ground in a Tiled map, and which of them lies at each corner of its tiles."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.land.curves import blurred
from terrain.layers.surface import height_shares, slope_degrees
from terrain.layers.water import LAKE, SEA, water_kinds
from terrain.region import Region


class TerrainKind(NamedTuple):
    name: str
    begins: float  # from -1 in the deepest sea to 1 on the highest peak
    tint: float  # where on that scale the palette gives its colour
    walkable: bool


TERRAINS = (
    TerrainKind("deep-water", -np.inf, -0.3, walkable=False),
    TerrainKind("water", -0.14, -0.08, walkable=False),
    TerrainKind("sand", 0, 1e-6, walkable=True),
    TerrainKind("grass", 0.005, 0.04, walkable=True),
    TerrainKind("hills", 0.13, 0.2, walkable=True),
    TerrainKind("rock", 0.42, 0.6, walkable=False),
    TerrainKind("snow", 0.72, 0.9, walkable=False),
)
DEEP_WATER, WATER, SAND, GRASS, HILLS, ROCK, SNOW = range(len(TERRAINS))
CLIFF_DEGREES = 42


def corner_terrains(region: Region) -> NDArray[np.uint8]:
    """The shore is exact. The other borders are smoothed, which spares the map lone specks."""
    shares = height_shares(region, blurred(region.heights(1)))
    kinds = np.searchsorted([each.begins for each in TERRAINS], shares) - 1
    water = water_kinds(region)
    land = np.maximum(kinds, np.where(slope_degrees(region) > CLIFF_DEGREES, ROCK, SAND))
    corners = np.select((water == SEA, water == LAKE), (np.minimum(kinds, WATER), WATER), land)
    return corners.astype(np.uint8)


def is_walkable(corners: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Three of a tile's four corners, along the last axis, must be."""
    firm: NDArray[np.bool_] = np.array([each.walkable for each in TERRAINS])[corners].sum(-1) >= 3
    return firm
