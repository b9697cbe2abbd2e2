"""How a worker makes one tile's files."""

import io
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from terrain.export.catalogue import find_export
from terrain.files.folder import new_files
from terrain.jobs import web_map
from terrain.jobs.pyramid import Tile
from terrain.jobs.run import Made, scratch_folder
from terrain.layers.catalogue import find_layer
from terrain.pipeline import World
from terrain.recipe import Recipe
from terrain.region import Region


class TileSet(NamedTuple):
    """All that the tiles share. The world comes with its erosion done."""

    recipe: Recipe
    world: World
    web: bool

    @property
    def layers(self) -> list[str]:
        always = ("map",) if self.web else ("map", "height")
        return list(dict.fromkeys((*always, *self.recipe.layers)))

    def region(self, tile: Tile) -> Region:
        region = Region.of(replace(self.recipe, tile=tile), self.world)
        return web_map.without_shared_edges(region) if self.web else region


def make_tile(tiles: TileSet, tile: Tile) -> Made:
    region, address = tiles.region(tile), "/".join(map(str, tile))
    files, notes = {}, []
    for name in tiles.layers:
        stream = io.BytesIO()
        find_layer(name).write(stream, region, name, tiles.recipe.scale if name == "map" else 1)
        files[f"{name}/{address}.png"] = stream.getvalue()
    if tiles.world.waters is not None and not tiles.web:
        from terrain.export.rivers import rivers_geojson

        files[f"rivers/{address}.geojson"] = rivers_geojson(region).encode()
    for name in dict.fromkeys(tiles.recipe.export):
        exported = _exported(name, region, f"{name}/{address}")
        files |= exported.files
        notes += exported.notes
    if not tiles.web and (clipping := region.clipping()):
        notes.append(clipping)
    return Made(files, notes)


def _exported(name: str, region: Region, place: str) -> Made:
    """One file is Y.ext. Several name one another, so they keep their names, in a folder Y."""
    with scratch_folder() as scratch:
        with new_files(scratch) as folder:
            notes = find_export(name).write(region, folder).get("notes", [])
        files = {file: (scratch / file).read_bytes() for file in folder.names}
    if len(files) == 1:
        return Made({place + PurePosixPath(file).suffix: files[file] for file in files}, notes)
    return Made({f"{place}/{file.removeprefix(f'{name}/')}": files[file] for file in files}, notes)
