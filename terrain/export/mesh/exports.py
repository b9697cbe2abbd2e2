"""The mesh exports: a textured model as GLB or OBJ, and a solid to print as STL."""

import io
import math
from typing import Any

import numpy as np

from terrain.export.catalogue import Export
from terrain.export.mesh import parts
from terrain.export.mesh.lods import check_mesh, describe, lods_of
from terrain.export.mesh.tin import Tin
from terrain.formats.folder import Folder
from terrain.formats.glb import write_glb
from terrain.formats.models import Material, Part, material_library, write_obj, write_stl
from terrain.formats.png import write_png_array
from terrain.layers.picture import ALBEDO
from terrain.region import Region

PRINT_WIDTH = 150  # millimetres along the longer side
PRINT_BASE = 3  # millimetres under the lowest ground


def write_glbs(
    region: Region, folder: Folder, names: list[str], suffix: str = ""
) -> dict[str, Any]:
    """One level of detail for each name. `suffix` ends the name of the ground's node."""
    material, water = _ground_material(region), parts.water(region)
    for name, (tin, _) in zip(names, lods_of(region, len(names)), strict=True):
        ground = parts.ground(region, tin, material)
        with io.BytesIO() as png:
            write_png_array(png, parts.detail_normals(region, tin, ground))
            ground = ground._replace(
                name=ground.name + suffix,
                tangents=parts.tangents_to(ground.normals),
                material=material._replace(normal_png=png.getvalue()),
            )
        with folder.open(name) as stream:
            write_glb(stream, [*_with_skirt(region, tin, ground), *water], _place(region))
    return describe(region, names)


def _write_glb(region: Region, folder: Folder) -> dict[str, Any]:
    return write_glbs(region, folder, _names(region, "glb"))


def _write_obj(region: Region, folder: Folder) -> dict[str, Any]:
    names, library, picture = _names(region, "obj"), "terrain.mtl", "terrain-albedo.png"
    material, water = _ground_material(region), parts.water(region)
    decimals = max(4, 4 - math.floor(math.log10(region.spacing)))
    for name, (tin, _) in zip(names, lods_of(region, len(names)), strict=True):
        model = [*_with_skirt(region, tin, parts.ground(region, tin, material)), *water]
        with folder.open(name) as stream:
            write_obj(stream, model, _place(region), library, decimals)
    folder.write(library, material_library(model, picture))
    folder.write(picture, material.colour_png)
    return describe(region, names)


def _write_stl(region: Region, folder: Folder) -> dict[str, Any]:
    [(tin, _)] = lods_of(region, 1)
    millimetres = PRINT_WIDTH / ((max(region.shape) - 1) * region.spacing)
    # Tiles share their range, and so their floor: printed apart, they stand level.
    floor = min(region.height_range[0], region.extremes[0]) - PRINT_BASE / millimetres
    east, up, south = parts.positions_of(region, tin).T
    top = np.column_stack((east, south.max() - south, up - floor)) * millimetres

    rim = tin.rim()
    lower = np.arange(len(rim)) + len(top)
    centre = np.full_like(lower, lower[-1] + 1)
    underside = np.vstack((top[rim], top.max(axis=0) / 2)) * (1, 1, 0)
    faces = (
        tin.triangles,
        parts.walls(rim, lower),
        np.column_stack((centre, np.roll(lower, -1), lower)),
    )
    with folder.open(name := "terrain.stl") as stream:
        write_stl(stream, np.vstack((top, underside)), np.vstack(faces))
    return describe(region, [name]) | {"millimetres_per_metre": millimetres, "floor": floor}


def _names(region: Region, extension: str) -> list[str]:
    coarser = (f"terrain-lod{lod}.{extension}" for lod in range(1, region.recipe.lods))
    return [f"terrain.{extension}", *coarser]


def _place(region: Region) -> tuple[float, float, float]:
    east, south = region.origin
    return east, 0, south


def _ground_material(region: Region) -> Material:
    with io.BytesIO() as png:
        ALBEDO.write(png, region, "Colouring the mesh")
        return Material("Ground", colour_png=png.getvalue())


def _with_skirt(region: Region, tin: Tin, ground: Part) -> list[Part]:
    return [ground] if region.recipe.tile is None else [ground, parts.skirt(region, tin, ground)]


GLB = Export(_write_glb, check_mesh)
OBJ = Export(_write_obj, check_mesh)
STL = Export(_write_stl, check_mesh)
