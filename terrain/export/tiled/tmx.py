"""The `tiled` export: the map, its tilesets, and the same grids as CSV."""

from itertools import count
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from terrain.export.catalogue import Export
from terrain.export.cells.survey import check_types
from terrain.export.tiled.layout import EMPTY, Layout
from terrain.export.tiled.objects import add_names, add_scatter
from terrain.export.tiled.terrains import BIOME_TERRAINS, TERRAINS
from terrain.export.tiled.tsx import add_properties, as_xml, child, document
from terrain.formats.folder import Folder
from terrain.layers.picture import tints_of
from terrain.recipe import Recipe
from terrain.region import Region

Tiles = NDArray[np.intp]


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    if region.recipe.grid in (None, "square"):
        from terrain.export.tiled.squares import lay_squares as lay
    else:
        from terrain.export.tiled.hexes import lay_hexes as lay
    layout = lay(region)
    board, layers = layout.board, _layers(region, layout)
    has_works = "Roads" in layers or not layout.own_firsts
    files = layout.files | (layout.works.files(tints_of(region).palette) if has_works else {})
    files["map.tmx"] = as_xml(_map(region, layout, layers, has_works))
    for name, data in files.items():
        folder.write(f"tiled/{name}", data)

    walkable = (layout.is_walkable & (layout.rivers == 0)) | _is_built_on(layout)
    grids = {"map" if name == "Ground" else name.lower(): tiles for name, tiles in layers.items()}
    for name, grid in (grids | {"walkable": walkable.astype(np.uint8)} | layout.grids).items():
        folder.write(f"tiled/{name}.csv", _csv(grid, "\n"))
    return {
        "file": "tiled/map.tmx",
        "width": board.columns,
        "height": board.rows,
        "tile_pixels": layout.works.size[0],
        "metres_per_tile": _metres_per_tile(region, layout),
        "terrains": layout.terrains,
        **layout.about,
    }


def _layers(region: Region, layout: Layout) -> dict[str, Tiles]:
    def way(name: str, links: Tiles) -> Tiles:
        return np.where(links > 0, layout.first(name) + links - 1, EMPTY)

    layers = {"Ground": layout.ground, "Rivers": way("river", layout.rivers)}
    if region.world.plan is not None:
        towns = np.full(layout.board.shape, EMPTY)
        for cell, town in reversed(layout.towns):
            towns[cell] = layout.first(town.properties["rank"])
        is_bridged = (layout.is_water | (layout.rivers > 0)) & (towns == EMPTY)
        layers["Roads"] = way("road", layout.roads * ~is_bridged)
        layers["Bridges"] = way("bridge", layout.roads * is_bridged)
        layers["Towns"] = towns
    return layers


def _is_built_on(layout: Layout) -> NDArray[np.bool_]:
    is_built_on = layout.roads > 0
    for cell, _ in layout.towns:
        is_built_on[cell] = True
    return is_built_on


def _metres_per_tile(region: Region, layout: Layout) -> float:
    if layout.board.grid != "square":
        return layout.board.across
    return region.recipe.extent / 2.0**region.recipe.zoom / max(layout.board.shape)


def _map(region: Region, layout: Layout, layers: dict[str, Tiles], has_works: bool) -> Element:
    recipe, (rows, columns), (east, south) = region.recipe, layout.board.shape, region.origin
    shape = {"renderorder": "right-down", "width": columns, "height": rows, "infinite": 0}
    root = document("map", layout.works.size, **layout.head, **shape)
    add_properties(
        root, metres_per_tile=_metres_per_tile(region, layout), east=float(east), south=float(south)
    )
    child(root, "tileset", firstgid=1, source="tileset.tsx")
    if has_works:
        child(root, "tileset", firstgid=1 + layout.tile_count, source="works.tsx")
    layer_ids, object_ids = count(1), count(1)
    for name, tiles in layers.items():
        layer = child(root, "layer", id=next(layer_ids), name=name, width=columns, height=rows)
        child(layer, "data", encoding="csv").text = "\n" + _csv(tiles + 1, ",\n")
    scatter = child(root, "objectgroup", id=next(layer_ids), name="Scatter")
    if "scatter" in recipe.export:
        free = layout.is_dry & (layout.rivers == 0) & ~_is_built_on(layout)
        add_scatter(scatter, region, layout, free, object_ids)
    if region.world.plan is not None or recipe.names:
        add_names(
            child(root, "objectgroup", id=next(layer_ids), name="Names"), region, layout, object_ids
        )
    root.attrib |= {"nextlayerid": str(next(layer_ids)), "nextobjectid": str(next(object_ids))}
    return root


def _csv(grid: NDArray[np.integer], between_rows: str) -> str:
    return between_rows.join(",".join(map(str, row)) for row in grid.tolist()) + "\n"


def _check(recipe: Recipe) -> None:
    check_types(recipe)
    if recipe.tileset:
        from terrain.export.tiled.foreign import ForeignTileset

        ours = BIOME_TERRAINS if recipe.tiled_ground == "biome" else TERRAINS
        theirs = ForeignTileset.read(recipe.tileset, recipe.tileset_terrains)
        theirs.matched([each.name for each in ours], recipe.tileset_terrains)


TILED = Export(_write, _check)
