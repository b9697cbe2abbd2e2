"""Edits that were drawn in a GIS. As in our own files, x runs east and y north."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from terrain.errors import TerrainError, quoted
from terrain.options.declare import spelling
from terrain.options.kinds import File, InputFile

GEOJSON = File(".geojson", ".json", largest=2**26)
KEY_OF = {"Point": "at", "LineString": "path", "Polygon": "polygon"}
ROW_NUMBERS = ("fid", "id", "objectid", "ogc-fid")  # columns that a GIS adds to every layer


class Drawing(NamedTuple):
    crs: str  # its name, or nothing
    tables: list[tuple[int, dict[str, object]]]  # each with its feature's number


def read_drawing(file: InputFile) -> Drawing:
    text = file.text()
    try:
        top = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise TerrainError(f"{file.name} is not valid JSON: {error}.") from None
    try:
        features = [top] if top["type"] == "Feature" else list(top["features"])
        crs = str(top["crs"]["properties"]["name"]) if top.get("crs") else ""
    except (LookupError, TypeError):
        raise TerrainError(f"{file.name} is not a GeoJSON FeatureCollection.") from None
    tables = []
    for number, feature in enumerate(features, 1):
        try:
            tables += [(number, table) for table in _tables(feature)]
        except TerrainError as error:
            raise TerrainError(f"{file.name}, feature {number}: {error}") from None
        except (LookupError, TypeError, ValueError, AttributeError):
            raise TerrainError(f"{file.name}, feature {number}: it is not GeoJSON.") from None
    if not tables:
        raise TerrainError(f"{file.name} has no features; save the layer's edits first.")
    return Drawing(crs, tables)


def _tables(feature: Any) -> Iterator[dict[str, object]]:
    """One for each part. A layer's features share its columns, so most cells are empty."""
    cells = (feature.get("properties") or {}).items()
    given = {k: v for k, v in cells if v not in (None, "") and spelling(k) not in ROW_NUMBERS}
    if not (geometry := feature["geometry"]):
        raise TerrainError("it has no geometry; draw it, or delete its row.")
    single = geometry["type"].removeprefix("Multi")
    if single not in KEY_OF:
        raise TerrainError(f"{quoted(geometry['type'])} is not a point, a line or a polygon.")
    parts = [geometry["coordinates"]] if single == geometry["type"] else geometry["coordinates"]
    for part in parts:
        if single == "Polygon" and len(part) > 1:
            raise TerrainError("its polygon has a hole; draw that as an edit of its own.")
        line = {"Point": [part], "LineString": part}.get(single) or part[0]
        places = [[x, -y] for x, y, *_ in line]
        yield given | {KEY_OF[single]: places[0] if single == "Point" else places}
