"""Godot: maps for the Terrain3D plug-in, and a scene with a mesh and collision that needs none."""

from dataclasses import replace
from typing import Any

import numpy as np

from terrain.arrays import Floats
from terrain.draw.relief import Pixels
from terrain.export.catalogue import Export
from terrain.export.engines import bundle
from terrain.export.engines.terrain3d import placement
from terrain.export.mesh.exports import write_glbs
from terrain.export.mesh.lods import check_mesh
from terrain.formats.exr import write_exr
from terrain.formats.folder import Folder
from terrain.layers.picture import ALBEDO
from terrain.layers.splat import SPLAT, materials, splat_weights
from terrain.layers.surface import NORMAL
from terrain.recipe import Recipe
from terrain.region import Region, proportioned

CELLS = [2**power for power in range(8, 13)]  # from one of Terrain3D's regions to sixteen
NEUTRAL_ROUGHNESS = 128  # it reads the colour map's alpha as a change in roughness
COLLISION_SUFFIX = "-col"  # on import, Godot gives a mesh so named a static body
SCENES = {"terrain.tscn": "godot4.tscn", "terrain-godot3.tscn": "godot3.tscn"}


def control_map(weights: Pixels) -> Floats:
    """Terrain3D's bits in a float: the two strongest materials, and the blend between them."""
    strongest = np.argsort(255 - weights, axis=-1, kind="stable")[..., :2]
    pair = np.sort(strongest, axis=-1)
    base, overlay = np.moveaxis(pair, -1, 0)
    under, over = np.moveaxis(np.take_along_axis(weights, pair, axis=-1).astype(np.int64), -1, 0)
    blend = (510 * over + under + over) // (2 * (under + over))
    bits: Floats = (base << 27 | overlay << 22 | blend << 14).astype(np.uint32).view(np.float32)
    return bits


def _size(recipe: Recipe) -> tuple[int, int]:
    return proportioned(recipe.size, bundle.nearest_cells(recipe.size, CELLS))


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    fitted = region.resized(size := _size(region.recipe))
    # A region of Terrain3D leaves its last row and column to its neighbours.
    own = np.s_[:-1, :-1]
    controls = fitted.gather(lambda band: control_map(splat_weights(band)), "Choosing textures")
    for name, values in (("height", fitted.heights()), ("control", controls)):
        with folder.open(f"godot/{name}.exr") as stream:
            write_exr(stream, values[own])
    write_png = bundle.png_writer(folder, "godot")
    albedo = bundle.picture(ALBEDO, fitted)[own]
    write_png("albedo.png", np.insert(albedo, 3, NEUTRAL_ROUGHNESS, axis=-1))
    for name, layer in (("normal", NORMAL), ("splat", SPLAT)):
        write_png(f"{name}.png", bundle.picture(layer, fitted)[own])

    mesh = write_glbs(fitted, folder, ["godot/terrain.glb"], COLLISION_SUFFIX)
    for name, template in SCENES.items():
        folder.write(f"godot/{name}", bundle.filled(template, **_viewpoint(fitted)))

    place, misfits = placement(fitted)
    numbers = {"resolution": [side - 1 for side in size], **place, "materials": materials(region)}
    folder.write("godot/IMPORT.md", bundle.filled("godot.md", **numbers))
    notes = [*bundle.size_notes("Terrain3D", region, size), *mesh.pop("notes"), *misfits]
    return numbers | {"mesh": mesh, "notes": notes}


def _viewpoint(region: Region) -> dict[str, object]:
    """A camera south of the map that sees all of it; Godot's own stops at a few kilometres."""
    (width, length), (east, south) = bundle.sides(region), region.origin
    low, high = region.extremes
    reach = max(width, length, high - low)
    camera = (
        east + width / 2,
        max(0, (low + high) / 2) + 0.6 * reach,
        south + length / 2 + 0.8 * reach,
    )
    near, far = bundle.rounded(reach / 2000, 4 * reach)
    return {"camera": bundle.rounded(*camera), "near": near, "far": far}


GODOT = Export(_write, lambda recipe: check_mesh(replace(recipe, size=_size(recipe), scale=1)))
