"""How a worker makes one tile's files."""

import io
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from terrain.export.catalogue import find_export
from terrain.formats.folder import new_files
from terrain.jobs import web_map
from terrain.jobs.pyramid import Tile
from terrain.jobs.run import Made, scratch_folder
from terrain.layers.catalogue import find_layer
from terrain.recipe import Recipe
from terrain.recipe.outputs import MESHES
from terrain.region import Region
from terrain.world import World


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
    files, notes, errors = {}, [], []
    for name in tiles.layers:
        stream = io.BytesIO()
        find_layer(name).write(stream, region, name, tiles.recipe.scale if name == "map" else 1)
        files[f"{name}/{address}.png"] = stream.getvalue()
    for name in dict.fromkeys(tiles.recipe.export):
        with scratch_folder() as scratch:
            with new_files(scratch) as folder:
                outcome = find_export(name).write(region, folder)
            written = {file: (scratch / file).read_bytes() for file in folder.names}
        for file, data in _named_after(tile[2], written, name).items():
            files[f"{name}/{tile[0]}/{tile[1]}/{file}"] = data
        notes += outcome.get("notes", [])
        errors += [outcome["error"]] if name in MESHES else []
    if not tiles.web and (clipping := region.clipping()):
        notes.append(clipping)
    return Made(files, notes, max(errors, default=None))


def _named_after(y: int, files: dict[str, bytes], export: str) -> dict[str, bytes]:
    """A lone file or a mesh becomes Y.ext. A bundle keeps its names, in a folder Y."""
    if export in MESHES:
        return {
            f"{y}{file.removeprefix('terrain')}": _relinked(data, y) if export == "obj" else data
            for file, data in files.items()
        }
    if len(files) == 1:
        return {f"{y}{PurePosixPath(file).suffix}": data for file, data in files.items()}
    return {f"{y}/{file.removeprefix(f'{export}/')}": data for file, data in files.items()}


def _relinked(data: bytes, y: int) -> bytes:
    """An OBJ names its materials, and they a picture. Without "./", -1 would read as an option."""
    return re.sub(rb"(?m)^(mtllib|map_Kd) terrain", rb"\1 ./%d" % y, data, count=1)
