"""What a feature is, and the fixed grid on which outlines are traced."""

import math
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.cache import CACHE
from terrain.layers.survey import metres_apart, part_of, survey
from terrain.region import Bounds, Region

TRACING_CELLS = 1024  # along the world's longer side


class Feature(NamedTuple):
    kind: str
    geometry: Literal["Point", "LineString", "Polygon"]
    # Each has a row for a vertex: metres east and south of the home square's north-west corner,
    # and above the sea. Only a polygon has several: its outline, then its holes, all closed.
    parts: list[NDArray[np.float64]]
    properties: dict[str, Any]


class Tracing(NamedTuple):
    """Samples that cover some bounds. They depend on the world alone, not on a map's size."""

    region: Region
    south: NDArray[np.float64]  # metres, for each row
    east: NDArray[np.float64]  # and for each column

    @classmethod
    def of(cls, region: Region, bounds: Bounds) -> "Tracing":
        fixed = survey(region, TRACING_CELLS, 0)
        down, across = metres_apart(fixed, region)
        rows, columns = (
            range(math.floor(start / step), math.floor(stop / step) + 2)
            for (start, stop), step in zip(bounds.spans, (down, across), strict=True)
        )
        south, east = np.array(rows) * float(down), np.array(columns) * float(across)
        return cls(part_of(fixed, rows, columns), south, east)

    def heights(self) -> Floats:
        """Through the cache, since coasts and lakes are traced on the same ones."""
        return CACHE.get((Tracing, self.region.world.key, self.region.grid), self.region.heights)


def at_height(points: NDArray[Any], height: float) -> NDArray[np.float64]:
    return np.column_stack((points, np.full(len(points), height)))
