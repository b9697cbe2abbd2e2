"""The kinds of ground in a Tiled map, and which of them lies at each corner of its tiles."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.draw.palette import Palette
from terrain.draw.relief import gradients
from terrain.export.covers import COVERS, covers
from terrain.land.curves import blurred
from terrain.layers.surface import height_shares
from terrain.layers.water import LAKE, SEA, water_kinds
from terrain.recipe.splat import BEACH
from terrain.region import Region


class TerrainKind(NamedTuple):
    name: str
    # Its colour, or where the palette gives it: from -1 in the deepest sea to 1 on the peaks.
    tint: float | tuple[int, int, int]
    walkable: bool
    face: int = 1  # pixels of bank or cliff that it shows to the south


Terrains = tuple[TerrainKind, ...]  # from the lowest; where two meet, the later lies on top
TERRAINS = (
    TerrainKind("deep-water", -0.42, walkable=False, face=0),
    TerrainKind("water", -0.08, walkable=False, face=0),
    TerrainKind("sand", 1e-6, walkable=True),
    TerrainKind("grass", 0.04, walkable=True),
    TerrainKind("hills", 0.2, walkable=True, face=2),
    TerrainKind("rock", 0.6, walkable=False, face=4),
    TerrainKind("snow", 0.9, walkable=False, face=2),
)
DEEP_WATER, WATER, SAND, GRASS, HILLS, ROCK, SNOW = range(len(TERRAINS))
BEGINNINGS = (-np.inf, -0.14, 0, BEACH, 0.13, 0.42, 0.72)  # of each, on the palette's scale
BIOME_TERRAINS = (
    *TERRAINS[:GRASS],
    TerrainKind("marsh", (92, 134, 108), walkable=True),
    TerrainKind("desert", (230, 196, 128), walkable=True),
    TerrainKind("steppe", (184, 178, 104), walkable=True),
    TerrainKind("savanna", (196, 172, 84), walkable=True),
    TerrainKind("grass", (126, 170, 80), walkable=True),
    TerrainKind("tundra", (152, 160, 132), walkable=True),
    TerrainKind("hills", (146, 154, 84), walkable=True, face=2),
    TerrainKind("forest", (74, 132, 62), walkable=True, face=2),
    TerrainKind("taiga", (58, 108, 80), walkable=True, face=2),
    TerrainKind("jungle", (44, 128, 66), walkable=True, face=2),
    TERRAINS[ROCK],
    TerrainKind("snow", (230, 236, 244), walkable=True, face=2),
)
CLIFF = 0.8  # rise over run
FEWEST_SMOOTHED = 15  # tiles across the world
BIOME_HILLS, BIOME_PEAKS = 0.22, 0.5  # of the highest ground: open land is hills, then all is rock


def corner_terrains(region: Region) -> NDArray[np.uint8]:
    """The shore is exact. The other borders are smoothed, which spares the map lone specks."""
    heights, steepness = _smoothed(region)
    shares, steep = height_shares(region, heights), steepness > CLIFF * CLIFF
    kinds = np.searchsorted(BEGINNINGS, shares) - 1
    water, sea = water_kinds(region), region.heights(1) <= 0
    # A beach narrower than a tile would come out as scraps.
    kinds[(kinds == GRASS) & sliding_window_view(sea, (3, 3)).any(axis=(2, 3))] = SAND
    land = np.maximum(kinds, np.where(steep, ROCK, SAND))
    corners = np.select((water == SEA, water == LAKE), (np.minimum(kinds, WATER), WATER), land)
    return corners.astype(np.uint8)


def corner_biomes(region: Region) -> NDArray[np.uint8]:
    """Rows of BIOME_TERRAINS. Water and beaches lie as they do by height."""
    number = {each.name: at for at, each in enumerate(BIOME_TERRAINS)}
    by_height, (heights, steepness) = corner_terrains(region), _smoothed(region)
    shares = height_shares(region, heights)
    land = np.array([number[name] for name in COVERS])[_commonest_cover(region)]
    is_open = np.isin(land, [number[name] for name in ("grass", "steppe", "savanna")])
    land[is_open & (shares > BIOME_HILLS)] = number["hills"]
    is_bare = (shares > BIOME_PEAKS) | (steepness > CLIFF * CLIFF)
    land[is_bare & (land != number["snow"])] = number["rock"]
    by_sea = sliding_window_view(region.heights(1) <= 0, (3, 3)).any(axis=(2, 3))
    is_beach = (by_height == SAND) & by_sea & (land != number["snow"])
    return np.where((by_height < SAND) | is_beach, by_height, land).astype(np.uint8)


def _commonest_cover(region: Region) -> NDArray[np.intp]:
    """Among each corner's neighbours."""
    if region.spacing > region.recipe.extent / FEWEST_SMOOTHED:
        return covers(region).astype(np.intp)
    found = covers(Region(region.recipe, region.world, region.grid.grown(2)))
    shares = [blurred(blurred(np.float32(1) * (found == each))) for each in range(len(COVERS))]
    return np.asarray(np.argmax(shares, axis=0))


def colours_of(terrains: Terrains, palette: Palette) -> Floats:
    colours = palette.at([0 if isinstance(each.tint, tuple) else each.tint for each in terrains])
    for number, each in enumerate(terrains):
        if isinstance(each.tint, tuple):
            colours[number] = each.tint
        elif each.name == "rock" and palette.rock is not None:
            colours[number] = (colours[number] + palette.rock) / 2 * 1.08
    return colours


def is_walkable(terrains: Terrains, corners: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Three of a tile's four corners, along the last axis, must be."""
    firm: NDArray[np.bool_] = np.array([each.walkable for each in terrains])[corners].sum(-1) >= 3
    return firm


def tile_corners(points: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """North-west, north-east, south-west and south-east, along a new last axis."""
    return np.stack((points[:-1, :-1], points[:-1, 1:], points[1:, :-1], points[1:, 1:]), -1)


def _smoothed(region: Region) -> tuple[Floats, Floats]:
    """Heights and squared slopes. Where tiles are huge, a margin would be worlds wide."""
    if region.spacing > region.recipe.extent / FEWEST_SMOOTHED:
        return region.heights(), np.zeros(region.shape, np.float32)
    smooth = blurred(region.heights(4))
    east, south = gradients(smooth, region.spacing)
    return smooth[3:-3, 3:-3], blurred(blurred(east * east + south * south))
