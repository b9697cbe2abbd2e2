"""What can grow where. The ground's materials and the props both follow it, so they agree."""

import math
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.quadtree.grid import interpolate, spline_weights
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice
from terrain.layers.climate import biome_indices, biome_table
from terrain.layers.cover import cover_heights, painted_trees
from terrain.layers.surface import slope_degrees
from terrain.layers.survey import part_of
from terrain.recipe.splat import BEACH
from terrain.region import Region
from terrain.scenery.colours import Array
from terrain.scenery.water import fresh_depth

MARGIN = 2  # samples over which one biome runs into the next
WOOD_SIZES = (256, 128, 64, 24)  # metres
DENSEST_WOOD = 0.8  # of the land, in a biome with trees everywhere; the rest is clearings
WOOD_EDGE = 0.16
LAST_TREES, THINNING = 42, 10  # degrees of slope
BEACH_HEIGHTS = 1.5, 4.0  # metres: the least and the most
SPLINE_DEVIATION = 0.48  # of standard normal points, once smoothed


class Habitat(NamedTuple):
    region: Region
    wider_biomes: Array  # with a margin
    slope: Floats  # degrees
    beach: Floats  # this and the rest are from 0 to 1
    wet: Floats  # 1 under a river or a lake, and less on its banks
    fertile: Floats  # how well a tree could stand here
    trees: Floats  # the biome's share of them
    wood: Floats  # 1 inside one

    @classmethod
    def of(cls, region: Region) -> "Habitat":
        spans = (range(a.first - MARGIN, a.first + a.samples + MARGIN) for a in region.grid)
        wider, inner = part_of(region, *spans), np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
        biomes, slope = biome_indices(wider), slope_degrees(wider)[inner]
        is_wet = (fresh_depth(wider) > 0).astype(np.float32)
        wet = np.maximum(is_wet[inner], blurred(is_wet) * min(1.5, 4 / region.spacing))

        tide = float(np.clip(BEACH * region.world.surface.highest, *BEACH_HEIGHTS))
        above = cover_heights(wider)[inner] / tide + 0.2 * patches(region, "strand", (48, 12, 4))
        beach = smoothstep((1.3 - above) / 0.6)
        fertile = smoothstep((LAST_TREES - slope) / THINNING) * smoothstep(above - 1.2)

        shares = np.array([biome.trees for biome in biome_table(region.recipe)], np.float32)
        everywhere = tuple(np.indices(wider.shape, sparse=True))
        trees = blurred(painted_trees(wider, shares[biomes], everywhere))
        rank = 1 / (1 + np.exp(-1.7 * patches(region, "woods", WOOD_SIZES)))  # about uniform
        wood = smoothstep((trees * DENSEST_WOOD - rank) / WOOD_EDGE + 0.3) * smoothstep(trees * 20)
        return cls(region, biomes, slope, beach, wet.clip(0, 1), fertile, trees, wood * fertile)

    @property
    def biomes(self) -> Array:
        return self.wider_biomes[MARGIN:-MARGIN, MARGIN:-MARGIN]

    def by_biome(self, values: Array) -> Floats:
        """Each sample's entry of a table, with the borders between biomes softened."""
        return blurred(values.astype(np.float32)[self.wider_biomes])


def blurred(values: Floats) -> Floats:
    """It is smaller by the margin."""
    for _ in range(MARGIN):
        values = values[:-2] + values[1:-1] + values[2:]
        values = (values[:, :-2] + values[:, 1:-1] + values[:, 2:]) / np.float32(9)
    return values


def patches(region: Region, name: str, sizes: tuple[float, ...]) -> Floats:
    """Smooth noise of deviation 1, in patches of about these many metres. Those too small for the
    samples to show are left out."""
    recipe, home = region.recipe, region.world.surface.home
    offsets = Offsets(recipe.seed, f"scenery {name}", home if recipe.wrap else None)
    total, strengths = np.zeros(region.shape, np.float32), np.array(sizes) ** 0.4
    for size, strength in zip(sizes, strengths / np.linalg.norm(strengths), strict=True):
        level = max(round(math.log2(recipe.extent / size)), home.level if recipe.wrap else 0)
        if recipe.extent / 2**level >= region.spacing:
            noise = interpolate(Lattice(level, offsets.normal), region.grid, spline_weights)
            total += noise * np.float32(strength / SPLINE_DEVIATION)
    return total
