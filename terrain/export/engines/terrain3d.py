"""The numbers to type into Terrain3D's importer, chosen from those that it takes."""

import math
from typing import Any

import numpy as np

from terrain.export.engines import bundle
from terrain.region import Region

NEAREST_VERTICES, FARTHEST_VERTICES = 0.25, 100.0  # metres of vertex spacing
STEPS_PER_METRE = 20  # its Inspector rounds the spacing to these
REGION_SIDE = 256  # vertices
REACH = 16 * REGION_SIDE  # from the origin, each way
FARTHEST_TYPED = 8192  # the Inspector's limit for Import Position


def placement(region: Region) -> tuple[dict[str, Any], list[str]]:
    """The numbers, and a note for each way in which they depart from the map."""
    spacing = min(max(region.spacing, NEAREST_VERTICES), FARTHEST_VERTICES)
    spacing = round(spacing * STEPS_PER_METRE) / STEPS_PER_METRE
    (scale,) = bundle.rounded(spacing / region.spacing)
    axes = region.grid.columns, region.grid.rows
    # The importer starts every map on a region's corner.
    corner = [axis.first // REGION_SIDE * REGION_SIDE for axis in axes]
    vertices = [
        _within_reach(start, axis.samples - 1, spacing)
        for start, axis in zip(corner, axes, strict=True)
    ]
    position = [_metres(start, spacing) for start in vertices]

    notes = []
    if scale != 1:
        notes.append(
            f"Terrain3D cannot set vertices {region.spacing:.4g} m apart, so godot/IMPORT.md "
            f"imports the world at {scale:.4g} times its size; the scene is true to size. "
            f"--extent {region.recipe.extent * spacing / region.spacing:.10g} needs no scaling."
        )
    if corner != [axis.first for axis in axes]:
        notes.append(
            f"Terrain3D starts a map on a multiple of {REGION_SIDE} vertices, so this oblong tile "
            "will not meet its neighbours there; give a square --size."
        )
    if vertices != corner:
        east, south = (
            (new - old) // REGION_SIDE for new, old in zip(vertices, corner, strict=True)
        )
        notes.append(
            "Terrain3D ends 16 regions from its origin, so godot/IMPORT.md moves this tile by "
            f"{east} regions in X and {south} in Z; the scene is in its true place."
        )
    if max(map(abs, position)) > FARTHEST_TYPED:
        notes.append(
            f"Terrain3D's Import Position takes {FARTHEST_TYPED} at most; godot/IMPORT.md says "
            "how to import a tile that lies farther out."
        )
    numbers = {
        "vertex_spacing": spacing,
        "import_position": position,
        "import_position_vertices": vertices,
        "import_scale": scale,
        "height_offset": 0,
    }
    return numbers, notes


def _within_reach(start: int, cells: int, spacing: float) -> int:
    """Far tiles move by Terrain3D's whole width, so that neighbours stay neighbours."""
    start = (start + REACH) % (2 * REACH) - REACH
    as_imported = np.float32(_metres(start, spacing)) / np.float32(spacing)
    return start if as_imported + cells <= REACH else 0


def _metres(vertices: int, spacing: float) -> int:
    """The importer divides by the spacing in float32 and rounds down, so never fall short."""
    return math.ceil(vertices * float(np.float32(spacing)))
