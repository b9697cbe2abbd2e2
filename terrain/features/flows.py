"""Rivers as loose reaches with the area that each drains, and their ways through lakes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.features.feature import Tracing
from terrain.land.water.reaches import FLOWING
from terrain.region import Bounds, Region


class Flows(NamedTuple):
    """Each array has an entry for each reach. A place is east + south * i, in metres from the
    map's corner."""

    starts: NDArray[np.complex128]
    ends: NDArray[np.complex128]
    areas: NDArray[Any]  # square metres
    beds: NDArray[Any]  # at its start and at its end
    is_last: NDArray[np.bool_]  # it ends in a sea or lake
    through_lakes: bool


def flows(region: Region, bounds: Bounds, least_area: float) -> Iterator[Flows]:
    """At least those in the bounds."""
    if not region.world.has_rivers:
        return
    part, south, east = Tracing.of(region, bounds)
    rivers = region.world.waters.reaches(part.grid)
    for reaches in filter(None, (rivers, rivers.crossings)):
        rows, columns = reaches.samples(part.grid)
        first, last = np.array([(rows[0], columns[0]), (rows[-1], columns[-1])])
        metres = (south[-1] - south[0], east[-1] - east[0]) / (last - first)
        corner = np.array((south[0], east[0])) - region.origin[::-1]
        areas = reaches.share.astype(float) * region.recipe.extent**2
        for shift in reaches.shifts(rows, columns):
            start = reaches.place + shift
            end = start + reaches.run
            touches = (np.maximum(start, end) >= first) & (np.minimum(start, end) <= last)
            own = touches.all(axis=1) & (reaches.mouth == FLOWING) & (areas >= least_area)
            below = reaches.receiver[own]
            starts, ends = (
                ((each[own] - first) * metres + corner) @ (1j, 1) for each in (start, end)
            )
            beds = np.column_stack((reaches.bed[own], reaches.bed[below]))
            is_last = reaches.mouth[below] != FLOWING
            yield Flows(starts, ends, areas[own], beds, is_last, reaches is not rivers)
