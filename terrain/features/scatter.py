"""Evenly spaced places for trees and rocks.

They are picked on a grid that depends on the world and the spacing alone, so every size and tile
finds the same ones.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.features.feature import Feature
from terrain.land.curves import smoothstep
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.window import Outline, Window
from terrain.layers.climate import biome_indices, biome_table
from terrain.layers.cover import cover_heights, painted_trees
from terrain.layers.desert import has_playas, playa_cover
from terrain.layers.surface import slope_degrees
from terrain.layers.survey import metres_apart, part_of, survey
from terrain.layers.water import DRY, water_kinds
from terrain.progress import report
from terrain.recipe import Recipe
from terrain.recipe.splat import BEACH
from terrain.region import Bounds, Region

USUAL_ACROSS = 256  # spacings along the longer side
APART = 4  # samples of the survey between two points, at least
CELL = 2  # each square of this many samples a side offers one candidate
ROUNDS = 4  # more would add under one point in a thousand
BLOCK = 1024  # samples a side that are worked at once
LAST_TREES, LAST_ROCKS, THINNING = 42, 60, 14  # degrees of slope


class Point(NamedTuple):
    kind: str
    biome: str
    east: float  # metres from the home square's north-west corner
    south: float
    height: float
    slope: float  # degrees
    turn: int  # degrees, at random
    scale: float  # around 1, at random


def spacing_of(recipe: Recipe) -> float:
    return recipe.scatter_spacing or recipe.extent / USUAL_ACROSS


def props(region: Region, bounds: Bounds) -> Iterator[Feature]:
    for kind, biome, east, south, height, slope, turn, scale in scattered(region, bounds):
        properties = {"biome": biome, "slope": slope, "turn": turn, "scale": scale}
        yield Feature(kind, "Point", [np.array([(east, south, height)])], properties)


def scattered(region: Region, bounds: Bounds) -> Iterator[Point]:
    """The points in the bounds. Those on the east or south edge belong to the next tile."""
    cells, zoom = int(region.recipe.extent / spacing_of(region.recipe) * APART / CELL), 0
    while cells >> zoom > BLOCK // CELL:
        zoom += 1
    coarse = survey(region, cells >> zoom, zoom)
    fine = coarse.resized((CELL * coarse.shape[1] - CELL + 1, CELL * coarse.shape[0] - CELL + 1))
    blocks, metres = [], []
    for span, step in zip(bounds.spans, metres_apart(fine, region), strict=True):
        first, stop = (math.ceil(end / step) for end in span)
        blocks.append([range(at, min(at + BLOCK, stop)) for at in range(first, stop, BLOCK)])
        metres.append(float(step))
    period = (
        Outline(0, *((side - 1) << zoom for side in coarse.shape)) if region.recipe.wrap else None
    )
    for done, (rows, columns) in enumerate(product(*blocks)):
        report("Scattering", done / len(blocks[0]) / len(blocks[1]))
        yield from _points_in(fine, rows, columns, period, metres)


def _points_in(
    fine: Region, rows: range, columns: range, period: Outline | None, metres: list[float]
) -> Iterator[Point]:
    def chance(use: str, cells: Window) -> NDArray[np.uint32]:
        return Offsets(fine.recipe.seed, f"scatter {use}", period).bits(cells)

    top, left = rows[0] // CELL, columns[0] // CELL
    cells = Window(0, top, left, rows[-1] // CELL - top + 1, columns[-1] // CELL - left + 1)
    around = cells.grown(2 * ROUNDS * APART // CELL)  # as far as one choice can bear on another
    down, across = np.divmod((chance("place", around) >> 16).astype(np.int32) % CELL**2, CELL)
    taken = _spaced(chance("rank", around), down, across)
    taken, down, across = (_inner(each, cells) for each in (taken, down, across))
    row = cells.row_numbers()[:, None] * CELL + down - rows.start
    column = cells.column_numbers() * CELL + across - columns.start
    taken = taken & (row >= 0) & (row < len(rows)) & (column >= 0) & (column < len(columns))
    row, column = row[taken], column[taken]

    part = part_of(fine, *(range(each.start - 1, each.stop + 1) for each in (rows, columns)))
    at = (row + 1, column + 1)
    wet = part.gather(water_kinds, "Scattering") != DRY
    dry = ~np.any([wet[row + r, column + c] for r, c in product(range(3), repeat=2)], axis=0)
    slopes, biomes = slope_degrees(part)[at], part.gather(biome_indices, "Scattering")[at]
    table = biome_table(fine.recipe)
    trees, rocks = np.array([(biome.trees, biome.rocks) for biome in table])[biomes].T
    heights = part.heights()[at]
    trees = painted_trees(part, trees, at)
    trees *= smoothstep((LAST_TREES - slopes) / THINNING) * (
        cover_heights(part)[at] > BEACH * fine.world.surface.highest
    )
    rocks *= smoothstep((LAST_ROCKS - slopes) / THINNING)
    if has_playas(part):
        off_playa = 1 - playa_cover(part)[at]
        trees, rocks = trees * off_playa, rocks * off_playa
    draw, turn, scale = (chance(use, cells)[taken] / 2**32 for use in ("kind", "turn", "scale"))
    fields = (
        np.where(draw < trees, "tree", "rock"),
        np.array([biome.name for biome in table], object)[biomes],
        (column + columns.start) * metres[1],
        (row + rows.start) * metres[0],
        heights,
        slopes,
        (turn * 360).astype(int),
        0.75 + scale / 2,
    )
    kept = dry & (draw < trees + rocks)
    if fine.world.plan is not None:
        from terrain.features.clearings import is_built_on

        kept[kept] = ~is_built_on(fine, fields[2][kept], fields[3][kept])
    return map(Point, *(field[kept].tolist() for field in fields))


def _spaced(
    ranks: NDArray[np.uint32], down: NDArray[np.int32], across: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """Dart throwing in rounds: a candidate that outranks all its live rivals puts them out."""
    reach = APART // CELL
    rivals = []
    for shift in product(range(-reach, reach + 1), repeat=2):
        rise, run = (
            np.roll(place, shift, (0, 1)) - cells * CELL - place
            for place, cells in zip((down, across), shift, strict=True)
        )
        if any(shift):
            near = rise * rise + run * run < APART * APART
            rivals.append((shift, near, near & (np.roll(ranks, shift, (0, 1)) >= ranks)))
    live, taken = np.ones(ranks.shape, bool), np.zeros(ranks.shape, bool)
    for _ in range(ROUNDS):
        won = live.copy()
        for shift, _near, stronger in rivals:
            won &= ~(stronger & np.roll(live, shift, (0, 1)))
        for shift, near, _stronger in rivals:
            live &= ~(near & np.roll(won, shift, (0, 1)))
        live &= ~won
        taken |= won
    return taken


def _inner(values: NDArray[Any], cells: Window) -> NDArray[Any]:
    margin = (len(values) - cells.rows) // 2
    return values[margin:-margin, margin:-margin]
