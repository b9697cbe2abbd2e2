"""A second tileset, of what lies on the ground: rivers, roads, bridges, towns, trees and rocks.

It is drawn to suit any tile: square, diamond or hexagon, of any size.
"""

from typing import NamedTuple

import numpy as np

from terrain.draw.layers import Points
from terrain.draw.palette import Palette
from terrain.draw.polylines import curves_between
from terrain.draw.relief import Pixels
from terrain.export.tiled.marks import DARK, DARKEST, DESIGN_PIXELS, LIGHT, PLAIN, SPRITES, TOWNS
from terrain.export.tiled.terrains import TERRAINS, WATER
from terrain.export.tiled.tileset import in_rows, in_tones, painted, sprites, terrain_colours
from terrain.export.tiled.tsx import add_edge_set, add_properties, child, sheet_files, sheet_xml

WAYS = ("river", "road", "bridge")
EARTH, TIMBER, ROOF = (
    np.array(each, float) for each in ((206, 174, 120), (158, 110, 64), (190, 74, 52))
)
COLUMNS = 16
HEX_THINNING = 1.35  # a hex stands for more land than a square tile, so its ways are finer


class Works(NamedTuple):
    """Each way has a tile for every sum of sides from 1 up. Towns and sprites follow."""

    size: tuple[int, int]  # pixels
    middles: tuple[complex, ...]  # of each side, in pixels from the tile's centre

    @classmethod
    def square(cls, width: int, height: int) -> "Works":
        return cls((width, height), (-0.5j * height, 0.5 * width, 0.5j * height, -0.5 * width))

    @classmethod
    def diamond(cls, width: int, height: int) -> "Works":
        """North is to the upper right."""
        corners = (1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j)
        return cls(
            (width, height), tuple(complex(at.real * width, at.imag * height) / 4 for at in corners)
        )

    @property
    def sums(self) -> int:
        return (1 << len(self.middles)) - 1

    def first(self, name: str) -> int:
        """The number of a way's first tile, or of a town's or sprite's only one."""
        if name in WAYS:
            return WAYS.index(name) * self.sums
        return len(WAYS) * self.sums + [*TOWNS, *SPRITES].index(name)

    def files(self, palette: Palette) -> dict[str, bytes]:
        water, pixels = terrain_colours(TERRAINS, palette)[WATER], min(self.size)
        tiles = [self._way(way, sides, water) for way in WAYS for sides in range(1, self.sums + 1)]
        tiles += map(
            self._centred, [*(_town(rank, pixels) for rank in TOWNS), *sprites(palette, pixels)]
        )
        sheet = in_rows(np.array(tiles), COLUMNS)
        root = sheet_xml("works", "works", self.size, sheet)
        kinds = [*(way for way in WAYS for _ in range(self.sums)), *TOWNS, *SPRITES]
        for number, kind in enumerate(kinds):
            tile = child(root, "tile", id=number, type=kind)
            add_properties(tile, walkable=kind not in ("river", *SPRITES))
        if len(self.middles) == 4:
            sets = child(root, "wangsets")
            for way, colour in zip(WAYS, (water[PLAIN, :3], EARTH, TIMBER), strict=True):
                add_edge_set(sets, way, "#" + bytes(colour.astype(np.uint8)).hex(), self.first(way))
        return sheet_files("works", root, sheet)

    def _way(self, way: str, sides: int, water: Pixels) -> Pixels:
        (width, height), tile = self.size, np.zeros((*self.size[::-1], 4), np.uint8)
        ends = [middle for side, middle in enumerate(self.middles) if sides >> side & 1]
        points: Points = np.concatenate(curves_between(ends))
        pixels = (
            np.arange(width)
            + 0.5
            - width / 2
            + 1j * (np.arange(height) + 0.5 - height / 2)[:, None]
        )
        away = np.abs(pixels[..., None] - points)
        distance = (
            away.min(axis=-1) / min(self.size) * (HEX_THINNING if len(self.middles) > 4 else 1)
        )
        if way == "river":
            tile[distance < 0.2], tile[distance < 0.14] = water[LIGHT], water[PLAIN]
        elif way == "road":
            tile[distance < 0.17], tile[distance < 0.11] = in_tones(EARTH)[[DARK, PLAIN]]
        else:
            timber = in_tones(TIMBER)
            tile[distance < 0.24], tile[distance < 0.16] = timber[DARKEST], timber[LIGHT]
            tile[(distance < 0.16) & (away.argmin(axis=-1) % 3 == 0)] = timber[PLAIN]  # planks
        return tile

    def _centred(self, sprite: Pixels) -> Pixels:
        across, down = (side - len(sprite) for side in self.size)
        return np.pad(
            sprite, ((down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0))
        )


def _town(rank: str, pixels: int) -> Pixels:
    tile = np.zeros((pixels, pixels, 4), np.uint8)
    for drawing, column, row in TOWNS[rank]:
        building = painted(drawing, ROOF, pixels)
        place = tile[row * pixels // DESIGN_PIXELS :, column * pixels // DESIGN_PIXELS :]
        np.copyto(
            place[: len(building), : building.shape[1]], building, where=building[..., 3:] > 0
        )
    return tile
