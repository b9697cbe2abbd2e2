"""A Tiled map before it is written, whatever the shape of its tiles."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.export.cells.board import Board, Cell, Links, Mask
from terrain.export.tiled.works import Works
from terrain.features.feature import Feature
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Outline, Window
from terrain.recipe import Recipe

EMPTY = -1


@dataclass
class Layout:
    """Tiles are numbered from 0 through the ground's tileset, and on through the works."""

    board: Board
    works: Works
    head: dict[str, object]  # the map's orientation
    to_pixels: Callable[[complex], complex]  # from a place on the board, for an object
    files: dict[str, bytes]  # of the ground's tileset, which is tileset.tsx
    tile_count: int  # in that
    ground: NDArray[np.intp]
    is_walkable: Mask
    is_water: Mask  # a road there is a bridge
    is_dry: Mask  # a rock may lie there
    is_fertile: Mask  # and a tree stand
    rivers: Links
    roads: Links
    towns: list[tuple[Cell, Feature]]  # largest first
    terrains: list[str]
    # Where the ground's own tileset has its rivers and sprites, if it has them.
    own_firsts: dict[str, int] = field(default_factory=dict)
    grids: dict[str, NDArray[Any]] = field(default_factory=dict)  # more CSV files
    about: dict[str, Any] = field(default_factory=dict)  # for terrain.json

    def first(self, name: str) -> int:
        return self.own_firsts.get(name) or self.tile_count + self.works.first(name)


def tile_luck(recipe: Recipe, board: Board) -> NDArray[np.integer]:
    """A number below 65,536 for each tile, the same in every map that shows it."""
    zoom, x, y = recipe.tile or (0, 0, 0)
    period = Outline(0, board.rows << zoom, board.columns << zoom) if recipe.wrap else None
    window = Window(0, y * board.rows, x * board.columns, *board.shape)
    return Offsets(recipe.seed, "tiles", period).bits(window) >> 16
