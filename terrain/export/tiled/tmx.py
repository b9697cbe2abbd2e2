"""The `tiled` export: the map, its tileset, and the same grids as CSV."""

from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from terrain.export.catalogue import Export
from terrain.export.tiled import tileset
from terrain.export.tiled.marks import SPRITES, VARIANTS
from terrain.export.tiled.terrains import SAND, TERRAINS, corner_terrains, is_walkable
from terrain.export.tiled.tsx import add_properties, as_xml, child, document, tileset_xml
from terrain.formats.folder import Folder
from terrain.formats.png import write_png_array
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Outline, Window
from terrain.layers.picture import tints_of
from terrain.region import Region, proportioned

USUAL_TILES = 256
EMPTY = -1
MOST_CROWDED = 2  # squares of the scatter's spacing to a tile
PINE_BELOW = 9  # degrees Celsius: a biome that is never warmer grows pines


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    recipe, palette = region.recipe, tints_of(region).palette
    across = recipe.tiled_size or min(USUAL_TILES, max(recipe.size) - 1)
    fitted = region.resized(proportioned(recipe.size, across))
    points = fitted.gather(corner_terrains, "Laying tiles")
    corners = np.stack((points[:-1, :-1], points[:-1, 1:], points[1:, :-1], points[1:, 1:]), -1)
    ground = tileset.ground_tiles(corners, _variants(fitted))
    rivers = _river_tiles(fitted, corners)
    rows, columns = ground.shape

    root = document(
        "map",
        recipe.tiled_pixels,
        orientation="orthogonal",
        renderorder="right-down",
        width=columns,
        height=rows,
        infinite=0,
    )
    east, south = region.origin
    add_properties(root, metres_per_tile=fitted.spacing, east=float(east), south=float(south))
    child(root, "tileset", firstgid=1, source="tileset.tsx")
    for number, (name, tiles) in enumerate((("Ground", ground), ("Rivers", rivers)), 1):
        layer = child(root, "layer", id=number, name=name, width=columns, height=rows)
        child(layer, "data", encoding="csv").text = "\n" + _csv(tiles + 1, ",\n")
    objects = child(root, "objectgroup", id=3, name="Scatter")
    if "scatter" in recipe.export:
        _add_scatter(objects, region, (corners.min(axis=-1) >= SAND) & (rivers == EMPTY))
    root.attrib |= {"nextlayerid": "4", "nextobjectid": str(len(objects) + 1)}

    with folder.open("tiled/tileset.png") as stream:
        write_png_array(stream, tileset.draw_tileset(palette, recipe.tiled_pixels))
    folder.write("tiled/tileset.tsx", tileset_xml(palette, recipe.tiled_pixels, "tileset.png"))
    folder.write("tiled/map.tmx", as_xml(root))
    walkable = (is_walkable(corners) & (rivers == EMPTY)).astype(np.uint8)
    grids = {"map": ground, "rivers": rivers, "walkable": walkable, "corners": points}
    for name, grid in grids.items():
        folder.write(f"tiled/{name}.csv", _csv(grid, "\n"))
    return {
        "file": "tiled/map.tmx",
        "width": columns,
        "height": rows,
        "tile_pixels": recipe.tiled_pixels,
        "metres_per_tile": fitted.spacing,
        "terrains": [each.name for each in TERRAINS],
    }


def _variants(fitted: Region) -> NDArray[np.uint32]:
    (top, rows, *_), (left, columns, *_) = fitted.grid
    zoom = fitted.recipe.zoom
    period = Outline(0, (rows - 1) << zoom, (columns - 1) << zoom) if fitted.recipe.wrap else None
    chance = Offsets(fitted.recipe.seed, "tiles", period)
    return (chance.bits(Window(0, top, left, rows - 1, columns - 1)) >> 16) % VARIANTS


def _river_tiles(fitted: Region, corners: NDArray[np.uint8]) -> NDArray[np.intp]:
    if not fitted.world.has_rivers:
        return np.full(corners.shape[:2], EMPTY)
    from terrain.export.tiled.rivers import river_sides

    wet_corners = (corners < SAND).sum(axis=-1)
    sides = river_sides(fitted, wet_corners)
    return np.where((sides > 0) & (wet_corners < 4), tileset.FIRST_RIVER + sides - 1, EMPTY)


def _add_scatter(objects: Element, region: Region, free: NDArray[np.bool_]) -> None:
    """A tile is far larger than a tree, so each wholly dry one takes a single point."""
    from terrain.features.scatter import scattered, spacing_of
    from terrain.layers.climate import biome_table

    pixels, (rows, columns), (east, south) = region.recipe.tiled_pixels, free.shape, region.origin
    length, width = ((side - 1) * region.spacing for side in region.shape)
    cold = {each.name for each in biome_table(region.recipe) if each.temperature[1] < PINE_BELOW}
    # Thinning first, by a number that is random already, keeps open country open.
    share = (spacing_of(region.recipe) * columns / width) ** 2 * MOST_CROWDED
    for point in scattered(region, region.bounds):
        if point.turn >= 360 * share:
            continue
        x = min(max(0, round((point.east - east) / width * columns * pixels)), columns * pixels - 1)
        y = min(max(0, round((point.south - south) / length * rows * pixels)), rows * pixels - 1)
        if not free[cell := (y // pixels, x // pixels)]:
            continue
        free[cell] = False
        sprite = "pine" if point.kind == "tree" and point.biome in cold else point.kind
        child(
            objects,
            "object",
            id=len(objects) + 1,
            type=point.kind,
            gid=1 + tileset.FIRST_SPRITE + list(SPRITES).index(sprite),
            x=x - pixels // 2,  # an object is placed by its bottom left corner
            y=y + pixels // 4,  # and a sprite's foot is a little above that
            width=pixels,
            height=pixels,
        )


def _csv(grid: NDArray[np.integer], between_rows: str) -> str:
    return between_rows.join(",".join(map(str, row)) for row in grid.tolist()) + "\n"


TILED = Export(_write)
