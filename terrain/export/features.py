"""features.geojson"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from terrain.export.catalogue import Export
from terrain.export.places import Frame
from terrain.features.catalogue import find_features
from terrain.features.feature import Feature
from terrain.formats.folder import Folder
from terrain.options.kinds import Choice
from terrain.region import Region

# In the order in which a map would draw them.
KINDS = (
    *("coast", "lake", "river", "pad", "plot", "street", "road", "bridge"),
    *("range", "sea", "peak", "place", "town"),
)
DECIMALS = 3  # millimetres


def geojson_features(region: Region, kind: str | None = None) -> Iterator[dict[str, Any]]:
    """In the coordinates of rivers.geojson."""
    frame = Frame(region)
    for each in KINDS if kind is None else (Choice(*KINDS).parse(kind),):
        yield from (_as_geojson(found, frame) for found in find_features(each, region))


def _as_geojson(feature: Feature, frame: Frame) -> dict[str, Any]:
    lists = [frame.points(part.round(DECIMALS)) for part in feature.parts]
    if feature.geometry == "Polygon":
        lists = [_wound(ring, anticlockwise=not number) for number, ring in enumerate(lists)]
    coordinates = {"Point": lists[0][0], "LineString": lists[0], "Polygon": lists}
    properties = {
        key: _rounded(value) for key, value in feature.properties.items() if value is not None
    }
    return {
        "type": "Feature",
        "properties": {"kind": feature.kind, **properties},
        "geometry": {"type": feature.geometry, "coordinates": coordinates[feature.geometry]},
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_rounded, value))
    return round(value, DECIMALS) if isinstance(value, float) else value


def _wound(ring: list[list[float]], *, anticlockwise: bool) -> list[list[float]]:
    """GeoJSON's outlines run anticlockwise, and its holes clockwise."""
    west, north, _ = ring[0]
    area = sum(
        (a[0] - west) * (b[1] - north) - (b[0] - west) * (a[1] - north) for a, b in pairwise(ring)
    )
    return ring if (area > 0) == anticlockwise else ring[::-1]


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    counts: Counter[str] = Counter()

    def counted(feature: dict[str, Any]) -> dict[str, Any]:
        counts[feature["properties"]["kind"]] += 1
        return feature

    text = Frame(region).geojson(map(counted, geojson_features(region)))
    folder.write(name := "features.geojson", text)
    return {"file": name, "counts": counts}


FEATURES = Export(_write)
