"""The coordinates that a GIS sees, which height.tiff and every GeoJSON file share."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from terrain.land.base import model_of
from terrain.region import Region

if TYPE_CHECKING:
    from terrain.land.imported.placement import Placement

# Metres on no planet, as GDAL names those of height.tiff. With no crs, readers assume degrees.
PLAIN_METRES = (
    'LOCAL_CS["unnamed",UNIT["metre",1,AUTHORITY["EPSG","9001"]],'
    'AXIS["Easting",EAST],AXIS["Northing",NORTH]]'
)


class Frame:
    """x runs east and y north from the home square's north-west corner. With --georeference,
    places and heights are those of the --from file."""

    def __init__(self, region: Region) -> None:
        recipe = region.recipe
        model = model_of(recipe) if recipe.georeference else None
        self.placement: Placement | None = model.placement if model else None
        self.sea_level = (recipe.sea_level or 0) if self.placement else 0
        self._width, self._length = (
            (side - 1) * region.spacing * 2**recipe.zoom for side in recipe.size
        )

    def point(self, east: float, south: float, *height: float) -> list[float]:
        """From metres in the map's world, with or without a height."""
        if self.placement is None:
            return [east, 0 - south, *height]
        x, y = self.placement.point(east / self._width, south / self._length)
        return [x, y, *(round(each + self.sea_level, 4) for each in height)]

    def points(self, places: NDArray[np.float64]) -> list[list[float]]:
        """The `point` of each row."""
        if self.placement is not None:
            return [self.point(*at) for at in places.tolist()]
        places = places.copy()
        places[:, 1] = 0 - places[:, 1]
        rows: list[list[float]] = places.tolist()
        return rows

    def crs(self) -> str:
        """An OGC name or WKT. It leaves out the file's vertical part, as our heights are metres."""
        if self.placement is None or self.placement.crs is None:
            return PLAIN_METRES
        from rasterio.crs import CRS

        parts = CRS.from_wkt(self.placement.crs).to_dict(projjson=True)
        crs = CRS.from_user_input(json.dumps(parts.get("components", [parts])[0]))
        code = crs.to_epsg(confidence_threshold=90)
        return f"urn:ogc:def:crs:EPSG::{code}" if code else str(crs.to_wkt())

    def geojson(self, features: Iterable[dict[str, Any]]) -> str:
        """A whole file, from features whose coordinates came from `point`."""
        crs = {"type": "name", "properties": {"name": self.crs()}}
        encode = json.JSONEncoder(separators=(",", ":")).encode
        # One at a time: a town's lists, all alive at once, would keep Python's collector busy.
        listed = ",".join(map(encode, features))
        return f'{{"type":"FeatureCollection","crs":{encode(crs)},"features":[{listed}]}}\n'
