"""Lays square tiles, ours or the user's, by the terrain at each corner."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from terrain.export.cells.board import Board, Links
from terrain.export.cells.rivers import margin_for, river_links
from terrain.export.cells.roads import settle
from terrain.export.tiled import tileset
from terrain.export.tiled.layout import Layout, tile_luck
from terrain.export.tiled.marks import SPRITES, VARIANTS
from terrain.export.tiled.terrains import (
    BIOME_TERRAINS,
    SAND,
    TERRAINS,
    corner_biomes,
    corner_terrains,
    is_walkable,
    tile_corners,
)
from terrain.export.tiled.tsx import tileset_files
from terrain.export.tiled.works import Works
from terrain.layers.picture import tints_of
from terrain.region import Region, proportioned

USUAL_TILES = 256
LEAST_BASIN = 36  # tiles that a river must drain to show
BRIDGE_COST, CLIMB_COST = 5, 2  # of a road over water and over rock, beside one on easy ground
BARREN = ("deep-water", "water", "sand", "desert")  # no tree stands on these


def lay_squares(region: Region) -> Layout:
    recipe, pixels = region.recipe, region.recipe.tiled_pixels
    across = recipe.tiled_size or min(USUAL_TILES, max(recipe.size) - 1)
    fitted = region.resized(proportioned(recipe.size, across))
    board = Board.over(region, "square", (fitted.shape[1] - 1, fitted.shape[0] - 1))
    is_by_biome = recipe.tiled_ground == "biome"
    terrains = BIOME_TERRAINS if is_by_biome else TERRAINS
    points = fitted.gather(corner_biomes if is_by_biome else corner_terrains, "Laying tiles")
    corners, luck = tile_corners(points), tile_luck(recipe, board)
    wet_corners, walkable = (corners < SAND).sum(axis=-1), is_walkable(terrains, corners)
    rivers = _rivers(region, fitted, board, wet_corners)
    going = np.select(
        (wet_corners == 4, (wet_corners > 1) | (rivers > 0), walkable),
        (0, BRIDGE_COST, 1.0),
        CLIMB_COST,
    )
    roads, towns = settle(region, board, going)

    layout = partial(
        Layout,
        board=board,
        is_walkable=walkable,
        is_water=wet_corners > 1,
        is_dry=wet_corners == 0,
        is_fertile=np.array([each.name in BARREN for each in terrains])[corners].sum(axis=-1) == 0,
        rivers=rivers,
        roads=roads,
        towns=towns,
    )
    if recipe.tileset:
        from terrain.export.tiled.foreign import ForeignTileset

        theirs = ForeignTileset.read(recipe.tileset, recipe.tileset_terrains)
        points, about = theirs.fitted(
            points, [each.name for each in terrains], recipe.tileset_terrains
        )
        width, height = theirs.size
        is_isometric = theirs.orientation == "isometric"
        return layout(
            works=Works.diamond(width, height) if is_isometric else Works.square(width, height),
            head={"orientation": theirs.orientation},
            to_pixels=partial(_to_pixels, board, height if is_isometric else width, height),
            files=theirs.files,
            tile_count=theirs.tile_count,
            ground=theirs.tiles_for(tile_corners(points), luck / 2**16),
            terrains=theirs.terrains,
            grids={"corners": points},
            about=about,
        )
    ours = tileset.by_biome(corners) if is_by_biome else tileset.by_height()
    sprites = {name: number for number, name in enumerate(SPRITES, ours.first_sprite)}
    return layout(
        works=Works.square(pixels, pixels),
        head={"orientation": "orthogonal"},
        to_pixels=partial(_to_pixels, board, pixels, pixels),
        files=tileset_files(ours, tints_of(region).palette, pixels),
        tile_count=ours.tile_count,
        ground=ours.tiles(corners, luck % VARIANTS),
        terrains=[each.name for each in terrains],
        own_firsts={"river": ours.first_river, **sprites},
        grids={"corners": points},
    )


def _to_pixels(board: Board, width: int, height: int, place: complex) -> complex:
    return complex(place.real / board.across * width, place.imag / board.down * height)


def _rivers(region: Region, fitted: Region, board: Board, wet_corners: NDArray[np.intp]) -> Links:
    """Open water needs no river tile."""
    recipe = region.recipe
    if not region.world.has_rivers:
        return np.zeros(board.shape, np.intp)
    if not (recipe.tiled_ground or recipe.tileset or recipe.landscape or region.world.plan):
        from terrain.export.tiled.rivers import river_sides

        return river_sides(fitted, wet_corners) * (wet_corners < 4)  # stored recipes keep these
    wider, is_water = board.grown(margin_for(region, board)), wet_corners == 4
    if wider.margin:
        around = Region(fitted.recipe, fitted.world, fitted.grid.grown(wider.margin))
        is_water = tile_corners(around.gather(corner_terrains, "Laying tiles")).max(axis=-1) < SAND
    links = wider.cropped(river_links(region, wider, is_water, LEAST_BASIN))
    return np.where(wet_corners < 4, links, 0)
