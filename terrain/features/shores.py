"""Coasts as lines and lakes as polygons."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from contourpy import contour_generator

from terrain.features.feature import Feature, Tracing, at_height
from terrain.features.names.waters import lake_name
from terrain.region import Bounds, Region


def coasts(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """A coast that lies wholly inside the bounds ends where it begins."""
    _, south, east = tracing = Tracing.of(region, bounds)
    lines: Any = contour_generator(east, south, tracing.heights(), line_type="Separate").lines(0)
    for line in lines:
        yield Feature("coast", "LineString", [at_height(line, 0)], {})


def lakes(region: Region, bounds: Bounds) -> Iterator[Feature]:
    """A polygon for each sheet of water that the layers show. One lake's share a `height`."""
    if not region.world.has_rivers:
        return
    part, south, east = tracing = Tracing.of(region, bounds)
    heights = tracing.heights()
    surfaces = region.world.waters.lake_surface(part.grid) * (heights > 0)
    for surface in np.unique(surfaces[surfaces > np.maximum(heights, 0)]).tolist():
        own, name = surfaces == surface, lake_name(region, surface)
        spans = (np.flatnonzero(own.any(axis=axis)) for axis in (1, 0))
        rows, columns = (slice(max(places[0] - 1, 0), places[-1] + 2) for places in spans)
        depth = surface - heights[rows, columns]
        # Low ground beyond the lake, such as its outlet, is as dry as it would be deep.
        depth = np.where(own[rows, columns], depth, -np.abs(depth))
        tracer = contour_generator(east[columns], south[rows], depth, fill_type="OuterOffset")
        filled: Any = tracer.filled(0, np.inf)
        for points, starts in zip(*filled, strict=True):
            rings = np.split(at_height(points, surface), starts[1:-1])
            yield Feature("lake", "Polygon", rings, {"name": name, "height": surface})
