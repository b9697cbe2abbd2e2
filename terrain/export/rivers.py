"""rivers.geojson"""

import json

from terrain.features.courses import river_courses
from terrain.features.rivers import river_lines
from terrain.region import Region


def rivers_geojson(region: Region) -> str:
    """x runs east and y north from the home square's north-west corner, as in height.tiff."""
    (east, south), spacing = region.origin, region.spacing
    lines = river_courses(region) if region.recipe.landscape else river_lines(region)
    features = [
        {
            "type": "Feature",
            "id": number,
            "properties": {
                "ends": line.ends,
                "joins": line.joins,
                "area": round(line.area),
                "widths": [round(width, 2) for width in line.widths],
            },
            "geometry": {
                "type": "LineString",
                "coordinates": [
                    [east + column * spacing, 0 - south - row * spacing, round(height, 4)]
                    for row, column, height in line.samples
                ],
            },
        }
        for number, line in enumerate(lines)
    ]
    return (
        json.dumps({"type": "FeatureCollection", "features": features}, separators=(",", ":"))
        + "\n"
    )
