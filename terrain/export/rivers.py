"""rivers.geojson"""

from terrain.export.places import Frame
from terrain.features.courses import river_courses
from terrain.features.rivers import river_lines
from terrain.region import Region


def rivers_geojson(region: Region) -> str:
    (east, south), spacing, frame = region.origin, region.spacing, Frame(region)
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
                    frame.point(east + column * spacing, south + row * spacing, round(height, 4))
                    for row, column, height in line.samples
                ],
            },
        }
        for number, line in enumerate(lines)
    ]
    return frame.geojson(features)
