"""The squares of the plane. Whatever is ranked or named is so within its own square."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from terrain.cache import CACHE
from terrain.land.quadtree.grid import Grid
from terrain.land.quadtree.window import Outline
from terrain.layers.survey import pitch
from terrain.region import Bounds, Region

T = TypeVar("T")
Square = tuple[int, int]  # east and south of home
HOME = (0, 0)


def square_size(region: Region) -> tuple[Fraction, Fraction]:
    """Metres east and south, as the region's map measures them."""
    return _size(region.world.outline or Outline(), region.exact_spacing, region.grid)


@lru_cache(16)
def _size(home: Outline, spacing: Fraction, grid: Grid) -> tuple[Fraction, Fraction]:
    down, across = (spacing / pitch(axis) / 2**home.level for axis in grid)
    return across * home.columns, down * home.rows


def stretch(region: Region) -> NDArray[np.float64]:
    """The map's metres in one of the world's: east, south and up. They differ from 1 only where an
    oblong's proportions were rounded."""
    _, rows, columns = region.world.outline or Outline()
    side = Fraction(region.recipe.extent) / max(rows, columns)
    width, height = square_size(region)
    return np.array((float(width / columns / side), float(height / rows / side), 1.0))


def bounds_of(region: Region, square: Square) -> Bounds:
    (width, height), (x, y) = square_size(region), square
    return Bounds(x * width, y * height, (x + 1) * width, (y + 1) * height)


def squares_in(region: Region, bounds: Bounds) -> Iterator[Square]:
    width, height = square_size(region)
    rows, columns = (
        range(math.floor(start / side), max(math.ceil(stop / side), math.floor(start / side) + 1))
        for (start, stop), side in zip(bounds.spans, (height, width), strict=True)
    )
    return ((x, y) for y, x in product(rows, columns))


def original(region: Region, square: Square) -> Square:
    """Every square of a wrapped world is the home square again."""
    return HOME if region.recipe.wrap else square


def once_for(work: Callable[[Region, Square], T], region: Region, square: Square) -> T:
    """Through the cache, for work that reads only the world and the names."""
    key = work, region.world.key, region.recipe.names, square_size(region), square
    return CACHE.get(key, partial(work, region, square))
