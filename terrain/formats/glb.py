"""Writes a model as binary glTF 2.0."""

import json
import math
import struct
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from terrain.formats.models import Material, Part

_FLOAT, _UINT16, _UINT32 = 5126, 5123, 5125
_VERTICES, _INDICES = 34962, 34963
_SMOOTH_AND_CLAMPED = {"magFilter": 9729, "minFilter": 9987, "wrapS": 33071, "wrapT": 33071}


def write_glb(stream: BinaryIO, parts: Sequence[Part], place: Sequence[float]) -> None:
    """Each part is a node at `place`, so that its vertices keep their precision far from home."""
    document = _Document()
    materials = {
        each: document.material(each) for each in dict.fromkeys(part.material for part in parts)
    }
    nodes = []
    for part in parts:
        primitive = document.primitive(part) | {"material": materials[part.material]}
        mesh = document.add("meshes", name=part.name, primitives=[primitive])
        nodes.append(document.add("nodes", name=part.name, mesh=mesh, translation=list(place)))
    document.add("scenes", nodes=nodes)
    document.add("buffers", byteLength=document.length)

    head = {"asset": {"version": "2.0", "generator": "terrain"}, "scene": 0}
    text = json.dumps(head | document.lists, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    stream.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + document.length))
    stream.write(struct.pack("<I4s", len(text), b"JSON") + text)
    stream.write(struct.pack("<I4s", document.length, b"BIN\0"))
    stream.writelines(document.blocks)


class _Document:
    """Each method adds one thing, and returns the number by which others refer to it."""

    def __init__(self) -> None:
        self.lists: dict[str, list[dict[str, Any]]] = {}
        self.blocks: list[bytes] = []
        self.length = 0

    def add(self, kind: str, **entry: Any) -> int:
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1

    def view(self, data: bytes, **more: int) -> int:
        view = self.add(
            "bufferViews", buffer=0, byteOffset=self.length, byteLength=len(data), **more
        )
        padding = bytes(-len(data) % 4)
        self.blocks += [data, padding]
        self.length += len(data) + len(padding)
        return view

    def accessor(self, values: NDArray[Any], component: int, target: int, **more: Any) -> int:
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), target=target),
            componentType=component,
            count=len(values),
            type="SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}",
            **more,
        )

    def primitive(self, part: Part) -> dict[str, Any]:
        positions = part.positions.astype("<f4")
        bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
        attributes = {"POSITION": self.accessor(positions, _FLOAT, _VERTICES, **bounds)}
        tangents = None if part.tangents is None else np.insert(part.tangents, 3, 1, axis=1)
        for name, values in {
            "NORMAL": part.normals,
            "TANGENT": tangents,
            "TEXCOORD_0": part.uvs,
        }.items():
            if values is not None:
                attributes[name] = self.accessor(values.astype("<f4"), _FLOAT, _VERTICES)
        # An index may not be its type's top value.
        form, component = ("<u2", _UINT16) if len(positions) < 2**16 else ("<u4", _UINT32)
        indices = self.accessor(part.triangles.astype(form).ravel(), component, _INDICES)
        return {"attributes": attributes, "indices": indices}

    def material(self, material: Material) -> int:
        surface: dict[str, Any] = {
            "baseColorFactor": [*map(_linear, material.colour), material.opacity],
            "metallicFactor": 0,
            "roughnessFactor": material.roughness,
        }
        more: dict[str, Any] = {"alphaMode": "BLEND"} if material.opacity < 1 else {}
        if material.colour_png:
            surface["baseColorTexture"] = {"index": self.texture("albedo", material.colour_png)}
        if material.normal_png:
            more["normalTexture"] = {"index": self.texture("normal", material.normal_png)}
        return self.add("materials", name=material.name, pbrMetallicRoughness=surface, **more)

    def texture(self, name: str, png: bytes) -> int:
        self.lists["samplers"] = [_SMOOTH_AND_CLAMPED]
        image = self.add("images", name=name, bufferView=self.view(png), mimeType="image/png")
        return self.add("textures", source=image, sampler=0)


def _linear(srgb: float) -> float:
    share = float(srgb) / 255
    return round(share / 12.92 if share <= 0.04045 else math.pow((share + 0.055) / 1.055, 2.4), 4)
