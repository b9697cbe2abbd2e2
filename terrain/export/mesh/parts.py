"""The parts of a model, in metres from the map's north-west corner: x east, y up, z south."""

import numpy as np

from terrain.arrays import Floats
from terrain.draw.relief import Pixels
from terrain.export.mesh.tin import Indices, Tin, spread
from terrain.formats.models import Material, Part, unit
from terrain.layers.picture import tints_of
from terrain.layers.surface import normal_pixels, normals
from terrain.layers.water import LAKE, water_depth, water_kinds
from terrain.region import Region
from terrain.strips import fill_in_strips

UP = np.array((0, 1, 0), np.float32)
WATER_OPACITY = 0.45


def positions_of(region: Region, tin: Tin) -> Floats:
    heights = region.heights()[tin.rows, tin.columns]
    return np.column_stack((tin.columns * region.spacing, heights, tin.rows * region.spacing))


def ground(region: Region, tin: Tin, material: Material) -> Part:
    positions = positions_of(region, tin)
    a, b, c = positions[tin.triangles.T]
    faces = np.cross(b - a, c - a)  # as long as the face is large
    vectors = np.column_stack(
        [np.bincount(tin.triangles.ravel(), np.repeat(each, 3)) for each in faces.T]
    ).astype(np.float64)
    # A neighbour has other triangles, so on the edge only the heights may decide.
    rim = tin.rim()
    rows, columns, around = tin.rows[rim] + 1, tin.columns[rim] + 1, region.heights(1)
    vectors[rim, 0] = around[rows, columns - 1] - around[rows, columns + 1]
    vectors[rim, 1] = 2 * region.spacing
    vectors[rim, 2] = around[rows - 1, columns] - around[rows + 1, columns]
    # Each sample is the centre of its pixel.
    uvs = (np.column_stack((tin.columns, tin.rows)) + 0.5) / tin.shape[::-1]
    return Part("Terrain", positions, tin.triangles, unit(vectors), material, uvs)


def tangents_to(vectors: Floats) -> Floats:
    """Due east, along the surface that has these normals."""
    east, up = vectors[..., 0], vectors[..., 1]
    return unit(np.stack((up, -east, 0 * up), axis=-1))


def detail_normals(region: Region, tin: Tin, part: Part) -> Pixels:
    """A tangent-space normal map that gives the triangles back the detail they left out."""

    def of_rows(start: int, stop: int) -> Pixels:
        east, north, up = np.moveaxis(normals(region.band(start, stop)), -1, 0)
        smooth = unit(spread(tin, part.normals, start, stop))
        tangents = tangents_to(smooth)
        axes = (tangents, np.cross(smooth, tangents), smooth)
        along = [east * axis[..., 0] + up * axis[..., 1] - north * axis[..., 2] for axis in axes]
        return normal_pixels(np.stack(along, axis=-1))

    return fill_in_strips(of_rows, *tin.shape, "Baking normals")


def walls(upper: Indices, lower: Indices) -> Indices:
    """Triangles facing outwards, between two loops that run counter-clockwise from above."""
    next_upper, next_lower = np.roll(upper, -1), np.roll(lower, -1)
    return np.column_stack((upper, lower, next_lower, upper, next_lower, next_upper)).reshape(-1, 3)


def skirt(region: Region, tin: Tin, surface: Part) -> Part:
    """A curtain below a tile's edge, which hides the step to a neighbour of another zoom."""
    rim = tin.rim()
    twice, count = np.tile(rim, 2), len(rim)
    positions = surface.positions[twice]
    low, high = region.height_range
    positions[count:, 1] = min(low, region.extremes[0]) - (high - low) / 100
    return Part(
        "Skirt",
        positions,
        walls(np.arange(count), np.arange(count) + count),
        surface.normals[twice],
        surface.material,
        *(each if each is None else each[twice] for each in (surface.uvs, surface.tangents)),
    )


def water(region: Region) -> list[Part]:
    """The sea and the lakes, if there are any. Rivers are in the ground's colours."""
    rows, columns = region.shape
    sheets = [np.array([[0.0, 0, rows - 1, 0, columns - 1]])] if region.extremes[0] < 0 else []
    if region.world.has_rivers:
        sheets.append(_lake_sheets(region))
    if not sum(map(len, sheets)):
        return []
    surface, north, south, west, east = np.concatenate(sheets).T
    corners = [
        (west, surface, north),
        (west, surface, south),
        (east, surface, south),
        (east, surface, north),
    ]
    positions: Floats = np.array(corners).transpose(2, 0, 1).reshape(-1, 3)
    positions[:, ::2] *= region.spacing
    triangles = 4 * np.arange(len(surface))[:, None] + np.array((0, 1, 2, 0, 2, 3))
    red, green, blue = tints_of(region).palette.sea.at(0.3)
    material = Material("Water", (red, green, blue), WATER_OPACITY, roughness=0.15)
    vectors = np.broadcast_to(UP, positions.shape)
    return [Part("Water", positions, triangles.reshape(-1, 3), vectors, material)]


def _lake_sheets(region: Region) -> Floats:
    """A strip for each run of cells that touch one lake, so its edge is hidden in the bank."""

    def surfaces_in(band: Region) -> Floats:
        surfaces = np.round(band.heights() + water_depth(band), 2)
        return np.where(water_kinds(band) == LAKE, surfaces, -np.inf)

    surfaces = region.gather(surfaces_in, "Filling the lakes")
    surfaces = np.maximum(surfaces[:-1], surfaces[1:])
    surfaces = np.maximum(surfaces[:, :-1], surfaces[:, 1:])
    padded = np.pad(surfaces, ((0, 0), (1, 1)), constant_values=-np.inf)
    changes, wet = padded[:, 1:] != padded[:, :-1], np.isfinite(surfaces)
    (row, west), (_, last) = np.nonzero(changes[:, :-1] & wet), np.nonzero(changes[:, 1:] & wet)
    return np.column_stack((surfaces[row, west], row, row + 1, west, last + 1))
