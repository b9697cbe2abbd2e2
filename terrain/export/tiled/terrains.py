"""The kinds of ground in a Tiled map, and which of them lies at each corner of its tiles."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.draw.relief import gradients
from terrain.land.curves import blurred
from terrain.layers.surface import height_shares
from terrain.layers.water import LAKE, SEA, water_kinds
from terrain.recipe.splat import BEACH
from terrain.region import Region


class TerrainKind(NamedTuple):
    name: str
    begins: float  # from -1 in the deepest sea to 1 on the highest peak
    tint: float  # where on that scale the palette gives its colour
    walkable: bool


TERRAINS = (
    TerrainKind("deep-water", -np.inf, -0.42, walkable=False),
    TerrainKind("water", -0.14, -0.08, walkable=False),
    TerrainKind("sand", 0, 1e-6, walkable=True),
    TerrainKind("grass", BEACH, 0.04, walkable=True),
    TerrainKind("hills", 0.13, 0.2, walkable=True),
    TerrainKind("rock", 0.42, 0.6, walkable=False),
    TerrainKind("snow", 0.72, 0.9, walkable=False),
)
DEEP_WATER, WATER, SAND, GRASS, HILLS, ROCK, SNOW = range(len(TERRAINS))
CLIFF = 0.8  # rise over run
FEWEST_SMOOTHED = 15  # tiles across the world


def corner_terrains(region: Region) -> NDArray[np.uint8]:
    """The shore is exact. The other borders are smoothed, which spares the map lone specks."""
    heights, steepness = _smoothed(region)
    shares, steep = height_shares(region, heights), steepness > CLIFF * CLIFF
    kinds = np.searchsorted([each.begins for each in TERRAINS], shares) - 1
    water, sea = water_kinds(region), region.heights(1) <= 0
    # A beach narrower than a tile would come out as scraps.
    kinds[(kinds == GRASS) & sliding_window_view(sea, (3, 3)).any(axis=(2, 3))] = SAND
    land = np.maximum(kinds, np.where(steep, ROCK, SAND))
    corners = np.select((water == SEA, water == LAKE), (np.minimum(kinds, WATER), WATER), land)
    return corners.astype(np.uint8)


def is_walkable(corners: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Three of a tile's four corners, along the last axis, must be."""
    firm: NDArray[np.bool_] = np.array([each.walkable for each in TERRAINS])[corners].sum(-1) >= 3
    return firm


def _smoothed(region: Region) -> tuple[Floats, Floats]:
    """Heights and squared slopes. Where tiles are huge, a margin would be worlds wide."""
    if region.spacing > region.recipe.extent / FEWEST_SMOOTHED:
        return region.heights(), np.zeros(region.shape, np.float32)
    smooth = blurred(region.heights(4))
    east, south = gradients(smooth, region.spacing)
    return smooth[3:-3, 3:-3], blurred(blurred(east * east + south * south))
