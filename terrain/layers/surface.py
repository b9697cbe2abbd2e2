"""Which way the ground faces, and how steep it is."""

import numpy as np

from terrain.arrays import Floats
from terrain.draw.palette import shares_between
from terrain.draw.relief import Pixels, gradients
from terrain.layers.cover import cover_heights
from terrain.layers.layer import Layer, measurement
from terrain.region import Region

DEGREES_PER_RADIAN = 57.29577951308232


def normals(region: Region) -> Floats:
    """Unit vectors: east, north and up."""
    east, south = gradients(region.heights(1), region.spacing)
    up = 1 / np.sqrt(east * east + south * south + 1)
    return np.stack((-east * up, south * up, up), axis=-1)


def normals_green_down(region: Region) -> Floats:
    return normals(region) * np.array((1, -1, 1), np.float32)


def normal_pixels(vectors: Floats) -> Pixels:
    pixels: Pixels = np.rint(vectors * 127.5 + 127.5).astype(np.uint8)
    return pixels


def slope_degrees(region: Region) -> Floats:
    """The arctangent is worked out here because NumPy's differs from one CPU to the next."""
    east, south = gradients(region.heights(1), region.spacing)
    tangent = np.sqrt(east * east + south * south)
    for _ in range(3):  # an eighth of the angle is small enough for a short series
        tangent /= 1 + np.sqrt(1 + tangent * tangent)
    square = tangent * tangent
    eighth = tangent * (1 - square * (1 / 3 - square * (1 / 5 - square / 7)))
    degrees: Floats = eighth * np.float32(8 * DEGREES_PER_RADIAN)
    return degrees


def height_shares(region: Region, heights: Floats) -> Floats:
    """From -1 in the world's deepest sea to 1 on its highest peak, as a palette counts them."""
    surface = region.world.surface
    return shares_between(surface.lowest, surface.highest, cover_heights(region, heights))


NORMAL = Layer(normals, lambda region: normal_pixels(normals(region)), lambda _: {"green": "north"})
NORMAL_DX = Layer(
    normals_green_down,
    lambda region: normal_pixels(normals_green_down(region)),
    lambda _: {"green": "south"},
)
SLOPE = measurement(slope_degrees, "degrees", lambda region: (0.0, 90.0))
