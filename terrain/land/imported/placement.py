"""Where a grid lies in its own coordinates, and how many metres of ground it covers."""

import math
import re
from dataclasses import dataclass, replace

from terrain.errors import TerrainError, quoted

Point = tuple[float, float]
EQUATOR_RADIUS, ECCENTRICITY_SQUARED = 6378137.0, 0.00669437999014  # of WGS 84
LARGEST_DEGREE_CELL = 0.02  # with no projection stated, a smaller cell is degrees, not centimetres
TRUE_SCALE = 0.02  # a projection whose metres are further than this from the ground's is corrected


@dataclass(frozen=True)
class Placement:
    first: Point  # the centre of the first sample
    across: Point  # from there to the last of its row
    down: Point  # and to the last of its column
    crs: str | None  # WKT
    width: float  # metres along a row
    length: float  # and down a column
    latitudes: Point | None = None  # the first and last, if the coordinates are degrees

    def point(self, across: float, down: float) -> Point:
        """The coordinates at these shares of the width and the length."""
        x, y = (self.first[i] + self.across[i] * across + self.down[i] * down for i in (0, 1))
        return x, y

    def shares(self, x: float, y: float, crs: str | None = None) -> Point:
        """The reverse of `point`, from these coordinates or another system's."""
        if crs is not None and self.crs is not None:
            from rasterio.warp import transform

            try:
                (x,), (y,) = transform(crs, self.crs, [x], [y])
            except Exception:  # GDAL's errors share no class
                raise TerrainError(f"cannot place it on the map from {quoted(crs)}.") from None
        x, y, (a, b), (c, d) = x - self.first[0], y - self.first[1], self.across, self.down
        return (x * d - y * c) / (a * d - b * c), (y * a - x * b) / (a * d - b * c)

    def mirrored(self, *, rows: bool, columns: bool) -> "Placement":
        across, down = (
            (-x, -y) if is_flipped else (x, y)
            for (x, y), is_flipped in ((self.across, columns), (self.down, rows))
        )
        return replace(self, first=self.point(columns, rows), across=across, down=down)


def placed(
    first: Point,
    across: Point,
    down: Point,
    shape: tuple[int, ...],
    crs: str | None,
    *,
    in_degrees: bool = False,
) -> Placement:
    """The width and length are the ground's at the middle of the grid."""
    flat = Placement(first, across, down, crs, math.hypot(*across), math.hypot(*down))
    x, y = flat.point(0.5, 0.5)
    if crs is None:
        is_fine = flat.width / (shape[1] - 1) < LARGEST_DEGREE_CELL
        in_degrees = in_degrees or (is_fine and abs(x) <= 360 and abs(y) <= 90)
        east, north = _metres_per_degree(y) if in_degrees else (1.0, 1.0)
    else:
        east, north, in_degrees = _metres_per_unit(crs, x, y)
    width, length = (math.hypot(way[0] * east, way[1] * north) for way in (across, down))
    latitudes = (first[1], first[1] + down[1]) if in_degrees else None
    return replace(flat, width=width, length=length, latitudes=latitudes)


def _metres_per_degree(latitude: float, radius: float = EQUATOR_RADIUS) -> Point:
    """Of longitude and of latitude. Other worlds than ours are taken for spheres."""
    squashed = ECCENTRICITY_SQUARED * math.isclose(radius, EQUATOR_RADIUS, rel_tol=2e-4)
    bulge = 1 - squashed * math.sin(math.radians(latitude)) ** 2
    degree = math.radians(radius) / math.sqrt(bulge)
    east, north = degree * math.cos(math.radians(latitude)), degree * (1 - squashed) / bulge
    return round(east, 3), round(north, 3)  # so that every machine's sine gives the same


def _metres_per_unit(wkt: str, x: float, y: float) -> tuple[float, float, bool]:
    """Along x and y at a point, and whether they are angles."""
    from rasterio.crs import CRS

    crs = CRS.from_wkt(wkt)
    spheroid = re.search(r'(?:SPHEROID|ELLIPSOID)\["[^"]*",([0-9.]+)', wkt)
    radius = float(spheroid[1]) if spheroid else EQUATOR_RADIUS
    if crs.is_geographic:
        degrees = round(math.degrees(crs.units_factor[1]), 9)
        east, north = _metres_per_degree(y * degrees, radius)
        return east * degrees, north * degrees, True
    unit = float(crs.units_factor[1])
    if crs.is_projected and math.isclose(radius, EQUATOR_RADIUS, rel_tol=2e-4):
        east, north = _measured(crs, x, y)
        if max(abs(east / unit - 1), abs(north / unit - 1)) > TRUE_SCALE:  # as in Web Mercator
            return east, north, False
    return unit, unit, False


def _measured(crs: object, x: float, y: float) -> Point:
    from rasterio.warp import transform

    longitudes, latitudes = transform(crs, "EPSG:4326", [x, x + 1, x], [y, y, y + 1])
    east, north = _metres_per_degree(latitudes[0])
    along_x, along_y = (
        math.hypot(
            math.remainder(longitudes[i] - longitudes[0], 360) * east,
            (latitudes[i] - latitudes[0]) * north,
        )
        for i in (1, 2)
    )
    return round(along_x, 5), round(along_y, 5)
