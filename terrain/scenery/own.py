"""Reads the user's own textures and models."""

import io
import json
import struct
from typing import Any

import numpy as np
from PIL import Image

from terrain.draw.relief import Pixels
from terrain.errors import TerrainError
from terrain.formats.models import Material, Part, unit
from terrain.formats.png import png_bytes
from terrain.options.kinds import InputFile
from terrain.scenery.colours import Array

LARGEST_PICTURE = 8192
MOST_TRIANGLES = 200_000


def read_texture(file: InputFile, mode: str, size: int) -> Pixels:
    """Stretched to a square."""
    try:
        image: Image.Image = Image.open(io.BytesIO(file.data))
        if max(image.size) > LARGEST_PICTURE:
            raise Image.DecompressionBombError
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.asarray(image.convert(mode).resize((size, size)))
    except Image.DecompressionBombError:
        raise TerrainError(f"{file.name} is over the limit of {LARGEST_PICTURE} pixels.") from None
    except (OSError, SyntaxError):
        raise TerrainError(f"{file.name} is not a whole PNG or JPEG picture.") from None


def read_model(file: InputFile, name: str, scale: float) -> tuple[Part, ...]:
    """Its meshes where its nodes put them, each with its base colour and that colour's texture."""
    import trimesh

    try:
        _refuse_what_would_be_lost(file)
        scene = trimesh.load_scene(io.BytesIO(file.data), file_type=file.suffix[1:])
        meshes = [mesh for mesh in scene.dump() if isinstance(mesh, trimesh.Trimesh)]
    except TerrainError:
        raise
    except Exception:  # a broken file can fail anywhere in the reader
        raise TerrainError(f"{file.name} is not a whole glTF 2.0 model.") from None
    triangles = sum(len(mesh.faces) for mesh in meshes)
    if not 0 < triangles <= MOST_TRIANGLES:
        raise TerrainError(
            f"{file.name} has {triangles:,} triangles; a prop may have 1 to {MOST_TRIANGLES:,}."
        )
    return tuple(_part(mesh, name, scale) for mesh in meshes)


def _refuse_what_would_be_lost(file: InputFile) -> None:
    text = file.data
    if file.suffix == ".glb":
        text = text[20 : 20 + struct.unpack_from("<I", text, 12)[0]]
    head = json.loads(text)
    for entry in (*head.get("buffers", ()), *head.get("images", ())):
        if not entry.get("uri", "data:").startswith("data:"):
            raise TerrainError(
                f"{file.name} keeps part of itself in other files; save it as one .glb."
            )
    if needed := head.get("extensionsRequired"):
        raise TerrainError(
            f"{file.name} needs {needed[0]}; save it without compression or extensions."
        )


def _part(mesh: Any, name: str, scale: float) -> Part:
    count, look = len(mesh.vertices), getattr(mesh.visual, "material", None)
    painted = getattr(mesh.visual, "vertex_attributes", {}).get("color")
    if mesh.visual.kind == "vertex":
        painted = mesh.visual.vertex_colors
    colours: Array = (
        np.ones((count, 3)) * _shares(painted) * _shares(getattr(look, "baseColorFactor", None))
    )
    picture = getattr(look, "baseColorTexture", None) or Image.new("RGB", (1, 1), "white")
    is_cut_out = getattr(look, "alphaMode", None) in ("MASK", "BLEND")
    material = Material(
        name,
        colour_png=png_bytes(np.asarray(picture.convert("RGBA"))),
        cutoff=(look.alphaCutoff or 0.5) if look and is_cut_out else 0,
        repeats=True,
    )
    uvs = getattr(mesh.visual, "uv", None)
    uvs = np.zeros((count, 2)) if uvs is None else uvs * (1, -1) + (0, 1)  # trimesh counts up
    faces = np.asarray(mesh.faces)
    if getattr(look, "doubleSided", False):
        faces = np.vstack((faces, faces[:, ::-1]))
    positions, normals, uvs, colours = (
        np.asarray(each, np.float32)
        for each in (mesh.vertices * scale, mesh.vertex_normals + 1e-6, uvs, colours)
    )
    return Part(name, positions, faces, unit(normals), material, uvs, colours=colours)


def _shares(colours: Array | None) -> Array:
    if colours is None:
        return np.ones(3)
    full = np.iinfo(colours.dtype).max if colours.dtype.kind == "u" else 1
    return np.asarray(colours[..., :3] / full)
