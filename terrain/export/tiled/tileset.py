"""Draws the tileset: every way that terrains can meet at four corners, rivers, trees and rocks.

A tile's number depends on nothing but what it shows, so all maps can share one tileset.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels
from terrain.export.tiled import marks
from terrain.export.tiled.marks import DARK, DARKEST, LIGHT, LIGHTEST, PLAIN, SPRITES, VARIANTS
from terrain.export.tiled.terrains import HILLS, ROCK, SAND, TERRAINS, WATER
from terrain.land.curves import smoothstep

COLUMNS = 49
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8  # the sides that a river tile joins, added up

# Each ground tile's terrains: north-west, north-east, south-west, south-east. Plain ones lead.
_MIXED = [each for each in product(range(len(TERRAINS)), repeat=4) if len(set(each)) > 1]
CORNERS = np.array(
    [(terrain,) * 4 for terrain in range(len(TERRAINS)) for _ in range(VARIANTS)]
    + sorted(_MIXED, key=lambda corners: (len(set(corners)), sorted(set(corners)))),
    np.uint8,
)
PLAIN_TILES = len(TERRAINS) * VARIANTS
FIRST_RIVER = len(CORNERS)  # then one for each sum of sides, from 1 to 15
FIRST_SPRITE = FIRST_RIVER + 15
TILE_COUNT = -(-(FIRST_SPRITE + len(SPRITES)) // COLUMNS) * COLUMNS

FACES = (0, 0, 1, 1, 2, 4, 2)  # pixels of bank or cliff that each terrain shows to the south
# Shade is bluer than the ground and light is warmer: a factor for each channel, and an addition.
_TONE_FACTORS = ((0.5, 0.54, 0.62), (0.77, 0.81, 0.86), (1, 1, 1), (1.05, 1.05, 1), (0.9, 0.9, 0.8))
_TONE_ADDITIONS = (0, 0, 0, 17, 76)
_WOBBLE = (0, 0.7, 1, 0.7, 0, -0.7, -1, -0.7, 0)  # across one tile
TRUNK_COLOUR, SHADOW_COLOUR = (96, 64, 42, 255), (10, 20, 30, 70)


def ground_tiles(corners: NDArray[np.uint8], variants: NDArray[np.integer]) -> NDArray[np.intp]:
    """The tiles' numbers, for their terrains along the last axis."""
    numbers = np.zeros((len(TERRAINS),) * 4, np.intp)
    numbers[tuple(CORNERS[PLAIN_TILES:].T)] = np.arange(PLAIN_TILES, len(CORNERS))
    plain = corners[..., 0].astype(np.intp) * VARIANTS + variants
    return np.where(np.ptp(corners, axis=-1), numbers[tuple(np.moveaxis(corners, -1, 0))], plain)


def terrain_colours(palette: Palette) -> Pixels:
    """Red, green, blue and alpha, by terrain and tone."""
    colours = palette.at([each.tint for each in TERRAINS])
    if palette.rock is not None:
        colours[ROCK] = (colours[ROCK] + palette.rock) / 2 * 1.08
    return _tones(colours)


def draw_tileset(palette: Palette, pixels: int) -> Pixels:
    colours = terrain_colours(palette)
    tiles = np.zeros((TILE_COUNT, pixels, pixels, 4), np.uint8)
    tiles[:FIRST_RIVER] = colours[_ground(pixels)]
    for sides in range(1, 16):
        tiles[FIRST_RIVER + sides - 1] = _river(sides, colours[WATER], pixels)
    own = colours[:, PLAIN, :3]
    tints = {"tree": own[HILLS] * (0.72, 0.95, 0.7), "pine": own[HILLS] * (0.5, 0.76, 0.85)}
    for number, (name, drawing) in enumerate(SPRITES.items(), FIRST_SPRITE):
        tones = _tones(tints.get(name, own[ROCK] * 0.6 + 70))
        paints = np.vstack((tones, TRUNK_COLOUR, SHADOW_COLOUR, (0, 0, 0, 0)))
        tiles[number] = paints[marks.drawn(drawing, pixels)]
    sheet = tiles.reshape(-1, COLUMNS, pixels, pixels, 4).swapaxes(1, 2)
    return sheet.reshape(-1, COLUMNS * pixels, 4)


def _tones(colours: Floats) -> Pixels:
    tones = colours[..., None, :] * _TONE_FACTORS + np.array(_TONE_ADDITIONS)[:, None]
    opaque: Pixels = np.insert(np.rint(tones).clip(0, 255).astype(np.uint8), 3, 255, axis=-1)
    return opaque


def _ground(pixels: int) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The terrain and the tone of each pixel of each ground tile."""
    dot = max(1, pixels // marks.DESIGN_PIXELS)
    margin = max(FACES) * dot
    around = _terrain_shapes(pixels, margin)

    def beside(down: int, across: int) -> NDArray[np.uint8]:
        top, left = margin + down, margin + across
        return around[:, top : top + pixels, left : left + pixels]

    own = beside(0, 0)
    textures = np.array(
        [[marks.texture(each.name, v, pixels) for v in range(VARIANTS)] for each in TERRAINS]
    )
    tones = textures[:, 0][own, *np.indices((pixels, pixels))]
    tones[:PLAIN_TILES] = textures.reshape(-1, pixels, pixels)

    on_land, faces = own >= SAND, np.array(FACES, np.uint8)[own] * dot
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


def _terrain_shapes(pixels: int, margin: int) -> NDArray[np.uint8]:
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
    terrains = np.zeros((len(CORNERS), *east.shape), np.uint8)
    for terrain in range(1, len(TERRAINS)):
        terrains += shapes[((terrain <= CORNERS) * (8, 4, 2, 1)).sum(axis=1)]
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
