"""A tile set's rivers.geojson: long lines, which the edges between its tiles do not cut."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from terrain.jobs.pyramid import Block
from terrain.jobs.tile import TileSet
from terrain.land.quadtree.grid import Grid
from terrain.progress import report
from terrain.region import HOME_TILE, Region

RIVERS = "rivers.geojson"
MOST_HOME_SQUARES = 100  # of a landscape, which has no end; their lines are held in memory


def river_files(tiles: TileSet, blocks: list[Block]) -> dict[str, bytes]:
    """Nothing if there are no rivers, or too much ground to trace."""
    if not (tiles.world.has_rivers and blocks):
        return {}
    from terrain.export.rivers import rivers_geojson

    if tiles.recipe.landscape is None:
        return {RIVERS: rivers_geojson(_home(tiles)).encode()}
    ranges = list(_ranges(blocks))
    if sum(map(_home_squares, ranges)) > MOST_HOME_SQUARES:
        return {}
    features: list[dict[str, Any]] = []
    for block in ranges:
        report("Tracing the rivers")
        collection, before = json.loads(rivers_geojson(_as_one_map(tiles, block))), len(features)
        for feature in collection["features"]:
            feature["id"] += before
            if feature["properties"]["joins"] is not None:
                feature["properties"]["joins"] += before
            features.append(feature)
    text = json.dumps(collection | {"features": features}, separators=(",", ":"))
    return {RIVERS: text.encode() + b"\n"}


def _home(tiles: TileSet) -> Region:
    """The home square at the first zoom that is as fine as the water's lattice."""
    across, down = (side - 1 for side in tiles.recipe.size)
    while max(across, down) < tiles.recipe.lattice - 1:
        across, down = 2 * across, 2 * down
    return tiles.region(HOME_TILE).resized((across + 1, down + 1))


def _ranges(blocks: list[Block]) -> Iterator[Block]:
    """They cover the ground of the blocks once. The blocks come coarsest first."""
    for number, block in enumerate(blocks):
        parts = [block]
        for earlier in blocks[:number]:
            parts = [rest for part in parts for rest in part.without(earlier.at(block.zoom))]
        yield from parts


def _home_squares(block: Block) -> int:
    return math.prod(math.ceil(count / 2**block.zoom) for count in block.shape)


def _as_one_map(tiles: TileSet, block: Block) -> Region:
    corner = tiles.region((block.zoom, block.west, block.north))
    axes = (
        axis._replace(samples=count * (axis.samples - 1) + 1)
        for axis, count in zip(corner.grid, block.shape, strict=True)
    )
    return replace(corner, grid=Grid(*axes))
