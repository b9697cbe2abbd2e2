"""A map's values at places in metres, for the Python interface."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain.errors import TerrainError
from terrain.layers.catalogue import find_layer
from terrain.region import Region

ON_SAMPLE = 1e-6  # of a cell; a place this near a sample is at it, whatever the rounding


class Bounds(NamedTuple):
    """Metres east and south of the home square's north-west corner."""

    west: float
    north: float
    east: float
    south: float


class Lookup:
    def __init__(self, region: Region) -> None:
        self._region = region
        self._layers: dict[str, NDArray[Any]] = {}

    @property
    def bounds(self) -> Bounds:
        return Bounds(*map(float, self._region.bounds))

    def blended(self, layer: str, east: ArrayLike, south: ArrayLike) -> Any:
        """Bilinear. A float for one place of a layer with one value, and else an array."""
        rows, columns = self._places(east, south)
        values = self._layer(layer)
        top, left = (
            np.minimum(places.astype(np.intp), side - 2)
            for places, side in zip((rows, columns), values.shape, strict=False)
        )
        channels = (..., *[None] * (values.ndim - 2))
        down, across = np.asarray(rows - top)[channels], np.asarray(columns - left)[channels]
        upper, lower = (
            values[row, left] * (1 - across) + values[row, left + 1] * across
            for row in (top, top + 1)
        )
        blend = upper * (1 - down) + lower * down
        return blend if blend.ndim else float(blend)

    def biome(self, east: ArrayLike, south: ArrayLike) -> Any:
        from terrain.layers.climate import biome_table

        rows, columns = (np.rint(each).astype(np.intp) for each in self._places(east, south))
        names = np.array([biome.name for biome in biome_table(self._region.recipe)])
        found = names[self._layer("biome")[rows, columns]]
        return found if found.ndim else str(found)

    def _layer(self, name: str) -> NDArray[Any]:
        if name == "height":
            return self._region.heights()
        if name not in self._layers:
            self._layers[name] = find_layer(name).of(self._region)
        return self._layers[name]

    def _places(self, east: ArrayLike, south: ArrayLike) -> list[NDArray[np.float64]]:
        """Rows and columns, with their fractions."""
        try:
            metres = np.broadcast_arrays(np.asarray(south, float), np.asarray(east, float))
        except (TypeError, ValueError):
            raise TerrainError(
                "east and south must be numbers, or arrays of numbers whose shapes agree."
            ) from None
        region, places = self._region, []
        for way, given, first, side in zip(
            ("south", "east"), metres, region.origin[::-1], region.shape, strict=True
        ):
            place = (given - first) / region.spacing
            inside = (place > -ON_SAMPLE) & (place < side - 1 + ON_SAMPLE)
            if not inside.all():
                raise TerrainError(
                    f"{given[~inside].flat[0]:.10g} m {way} is off the map, which runs from "
                    f"{first:.10g} to {first + (side - 1) * region.spacing:.10g} m {way}."
                )
            nearest = np.rint(place)
            places.append(np.where(np.abs(place - nearest) < ON_SAMPLE, nearest, place))
        return places
