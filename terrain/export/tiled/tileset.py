"""Draws square tiles: the ways that terrains meet at four corners, rivers, trees and rocks."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels
from terrain.export.tiled import marks
from terrain.export.tiled.marks import DARK, DARKEST, LIGHT, LIGHTEST, PLAIN, SPRITES, VARIANTS
from terrain.export.tiled.terrains import (
    BIOME_TERRAINS,
    HILLS,
    ROCK,
    SAND,
    TERRAINS,
    WATER,
    Terrains,
    colours_of,
)
from terrain.land.curves import smoothstep

COLUMNS = 49
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8  # the sides that a river tile joins, added up
# Shade is bluer than the ground and light is warmer: a factor for each channel, and an addition.
_TONE_FACTORS = ((0.5, 0.54, 0.62), (0.77, 0.81, 0.86), (1, 1, 1), (1.05, 1.05, 1), (0.9, 0.9, 0.8))
_TONE_ADDITIONS = (0, 0, 0, 17, 76)
_WOBBLE = (0, 0.7, 1, 0.7, 0, -0.7, -1, -0.7, 0)  # across one tile
TRUNK_COLOUR, SHADOW_COLOUR = (96, 64, 42, 255), (10, 20, 30, 70)


class Tileset(NamedTuple):
    """Plain ground leads. Then come mixed ground, a river for each sum of sides, and sprites."""

    terrains: Terrains
    corners: NDArray[
        np.uint8
    ]  # of each ground tile: north-west, north-east, south-west, south-east

    @classmethod
    def of(cls, terrains: Terrains, mixed: list[tuple[int, ...]]) -> "Tileset":
        plain = [(terrain,) * 4 for terrain in range(len(terrains)) for _ in range(VARIANTS)]
        ranked = sorted(mixed, key=lambda corners: (len(set(corners)), sorted(set(corners))))
        return cls(terrains, np.array(plain + ranked, np.uint8))

    @property
    def plain_tiles(self) -> int:
        return len(self.terrains) * VARIANTS

    @property
    def first_river(self) -> int:
        return len(self.corners)

    @property
    def first_sprite(self) -> int:
        return self.first_river + 15

    @property
    def tile_count(self) -> int:
        return -(-(self.first_sprite + len(SPRITES)) // COLUMNS) * COLUMNS

    def tiles(self, corners: NDArray[np.uint8], variants: NDArray[np.integer]) -> NDArray[np.intp]:
        """The tiles' numbers, for their terrains along the last axis."""
        numbers = np.zeros((len(self.terrains),) * 4, np.intp)
        numbers[tuple(self.corners.T)] = np.arange(len(self.corners))
        plain = corners[..., 0].astype(np.intp) * VARIANTS + variants
        return np.where(
            np.ptp(corners, axis=-1), numbers[tuple(np.moveaxis(corners, -1, 0))], plain
        )


def by_height() -> Tileset:
    """Every way that the terrains can meet, so a tile's number is the same in every map."""
    every = product(range(len(TERRAINS)), repeat=4)
    return Tileset.of(TERRAINS, [each for each in every if len(set(each)) > 1])


def by_biome(corners: NDArray[np.uint8]) -> Tileset:
    """Every meeting of two terrains, and those of three or four that these corners have: all of
    them would be 50,000 tiles."""
    count = len(BIOME_TERRAINS)
    is_used = np.zeros((count,) * 4, bool)
    is_used[tuple(np.moveaxis(corners, -1, 0))] = True
    pairs = (each for pair in combinations(range(count), 2) for each in product(pair, repeat=4))
    wanted = {*pairs, *map(tuple, np.argwhere(is_used).tolist())}
    return Tileset.of(BIOME_TERRAINS, sorted(each for each in wanted if len(set(each)) > 1))


def terrain_colours(terrains: Terrains, palette: Palette) -> Pixels:
    """Red, green, blue and alpha, by terrain and tone."""
    return in_tones(colours_of(terrains, palette))


def draw_tileset(tileset: Tileset, palette: Palette, pixels: int) -> Pixels:
    colours, first_river = terrain_colours(tileset.terrains, palette), tileset.first_river
    tiles = np.zeros((tileset.tile_count, pixels, pixels, 4), np.uint8)
    tiles[:first_river] = colours[_ground(tileset, pixels)]
    for sides in range(1, 16):
        tiles[first_river + sides - 1] = _river(sides, colours[WATER], pixels)
    tiles[tileset.first_sprite :][: len(SPRITES)] = sprites(palette, pixels)
    return in_rows(tiles, COLUMNS)


def sprites(palette: Palette, pixels: int) -> list[Pixels]:
    own = terrain_colours(TERRAINS, palette)[:, PLAIN, :3]
    tints = {"tree": own[HILLS] * (0.72, 0.95, 0.7), "pine": own[HILLS] * (0.5, 0.76, 0.85)}
    return [
        painted(drawing, tints.get(name, own[ROCK] * 0.6 + 70), pixels)
        for name, drawing in SPRITES.items()
    ]


def painted(drawing: str, tint: Floats, pixels: int) -> Pixels:
    paints = np.vstack((in_tones(tint), TRUNK_COLOUR, SHADOW_COLOUR, (0, 0, 0, 0), *marks.MASONRY))
    return np.asarray(paints[marks.drawn(drawing, pixels)], np.uint8)


def in_rows(tiles: Pixels, columns: int) -> Pixels:
    """One picture of them all. The last row is filled with clear tiles."""
    _, height, width, _ = tiles.shape
    whole = np.pad(tiles, ((0, -len(tiles) % columns), (0, 0), (0, 0), (0, 0)))
    return (
        whole.reshape(-1, columns, height, width, 4).swapaxes(1, 2).reshape(-1, columns * width, 4)
    )


def in_tones(colours: Floats) -> Pixels:
    tones = colours[..., None, :] * _TONE_FACTORS + np.array(_TONE_ADDITIONS)[:, None]
    opaque: Pixels = np.insert(np.rint(tones).clip(0, 255).astype(np.uint8), 3, 255, axis=-1)
    return opaque


def _ground(tileset: Tileset, pixels: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The terrain and the tone of each pixel of each ground tile."""
    dot = max(1, pixels // marks.DESIGN_PIXELS)
    face_pixels = np.array([each.face for each in tileset.terrains], np.uint8) * np.uint8(dot)
    margin = int(face_pixels.max())
    around = _terrain_shapes(tileset, pixels, margin)

    def beside(down: int, across: int) -> NDArray[np.uint8]:
        top, left = margin + down, margin + across
        return around[:, top : top + pixels, left : left + pixels]

    own = beside(0, 0)
    textures = np.array(
        [
            [marks.texture(each.name, v, pixels) for v in range(VARIANTS)]
            for each in tileset.terrains
        ]
    )
    tones = textures[:, 0][own, *np.indices((pixels, pixels))]
    tones[: tileset.plain_tiles] = textures.reshape(-1, pixels, pixels)

    on_land, faces = own >= SAND, face_pixels[own]
    for reach, tone in ((3 * dot, LIGHT), (dot, LIGHTEST)):  # shallows, then foam
        for down, across in product((-1, 0, 1), repeat=2):
            step = reach if 0 in (down, across) else reach * 2 // 3
            tones[~on_land & (beside(down * step, across * step) >= SAND)] = tone
    tones[(own == WATER) & (beside(dot, 0) < own)] = DARK
    tones[on_land & (beside(-dot, 0) > own)] = DARK  # in the shadow of higher ground
    tones[on_land & (beside(-dot, 0) < own)] = LIGHT
    tones[on_land & ((beside(0, dot) < own) | (beside(0, -dot) < own))] = DARK
    for down in range(1, margin + 1):
        tones[(faces >= down) & (beside(down, 0) < own)] = DARK
    tones[(faces > dot) & (beside(dot, 0) < own)] = DARKEST
    return own, tones


def _terrain_shapes(tileset: Tileset, pixels: int, margin: int) -> NDArray[np.uint8]:
    """A pixel has the highest terrain that more than half of its corners' weight reaches.

    On a tile's side only that side's corners have weight, so any two tiles that share them join.
    """
    along = (np.arange(-margin, pixels + margin) + 0.5) / pixels
    wobble = _wobble(along) * 0.05
    east, south = (smoothstep(each) for each in (along + wobble[:, None], along[:, None] - wobble))
    weights = ((1 - east) * (1 - south), east * (1 - south), (1 - east) * south, east * south)
    shapes = np.array(
        [
            sum(weight * corner for weight, corner in zip(weights, corners, strict=True)) > 0.5
            for corners in product((0, 1), repeat=4)
        ]
    )
    terrains = np.zeros((len(tileset.corners), *east.shape), np.uint8)
    for terrain in range(1, len(tileset.terrains)):
        terrains += shapes[((terrain <= tileset.corners) * (8, 4, 2, 1)).sum(axis=1)]
    return terrains


def _wobble(along: Floats) -> Floats:
    return np.interp(along % 1, np.linspace(0, 1, len(_WOBBLE)), _WOBBLE)


def _river(sides: int, water: Pixels, pixels: int) -> Pixels:
    """Curves from side to side, with nothing around them but their banks."""
    middles = {NORTH: (0, -1), EAST: (1, 0), SOUTH: (0, 1), WEST: (-1, 0)}
    ends = [np.array(middle) / 2 for side, middle in middles.items() if sides & side]
    t = np.linspace(0, 1, 33)[:, None]
    curves = [ends[-1] * (1 - t) * (1 - t) + other * t * t for other in ends[:-1]]
    points = np.vstack(curves or [ends[0] * t])
    if sides in (NORTH + SOUTH, EAST + WEST):  # a straight reach would look like a canal
        points += _wobble(points[:, ::-1] + 0.5) * 0.08
    along = (np.arange(pixels) + 0.5) / pixels - 0.5
    east, south = along[:, None] - points[:, 0], along[:, None, None] - points[:, 1]
    distance = np.sqrt((east * east + south * south).min(axis=-1))
    tile = np.zeros((pixels, pixels, 4), np.uint8)
    tile[distance < 0.26] = water[LIGHT]  # as the shallows are, so that a mouth blends in
    tile[distance < 0.19] = water[PLAIN]
    tile[(distance < 0.07) & ((along[:, None] + along + 1.25) % 1 < 0.3)] = water[LIGHT]
    return tile
