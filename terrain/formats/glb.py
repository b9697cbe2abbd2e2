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
_INSTANCING = "EXT_mesh_gpu_instancing"
_SMOOTH, _CLAMPED = {"magFilter": 9729, "minFilter": 9987}, {"wrapS": 33071, "wrapT": 33071}


def write_glb(stream: BinaryIO, parts: Sequence[Part], place: Sequence[float]) -> None:
    """Each part is a node at `place`, so that its vertices keep their precision far from home."""
    document, nodes = Document(), []
    for part in parts:
        document.material(part.material)
    for part in parts:
        mesh = document.mesh(part.name, [part])
        nodes.append(document.add("nodes", name=part.name, mesh=mesh, translation=list(place)))
    document.write(stream, nodes)


class Document:
    """Each method adds one thing, and returns the number by which others refer to it."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = {}
        self.blocks: list[bytes] = []
        self.length = 0
        self._materials: dict[Material, int] = {}

    def write(self, stream: BinaryIO, nodes: list[int]) -> None:
        self.add("scenes", nodes=nodes)
        self.add("buffers", byteLength=self.length)
        head = {"asset": {"version": "2.0", "generator": "terrain"}, "scene": 0}
        text = json.dumps(head | self.lists, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        stream.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + self.length))
        stream.write(struct.pack("<I4s", len(text), b"JSON") + text)
        stream.write(struct.pack("<I4s", self.length, b"BIN\0"))
        stream.writelines(self.blocks)

    def mesh(self, name: str, parts: Sequence[Part]) -> int:
        primitives = [
            self.primitive(part) | {"material": self.material(part.material)} for part in parts
        ]
        return self.add("meshes", name=name, primitives=primitives)

    def instances(self, name: str, mesh: int, *transforms: NDArray[Any]) -> int:
        """A node that repeats a mesh at some translations, rotations and scales."""
        self.lists["extensionsUsed"] = [_INSTANCING]
        attributes = {
            key: self.accessor(values.astype("<f4"), _FLOAT, None)
            for key, values in zip(("TRANSLATION", "ROTATION", "SCALE"), transforms, strict=True)
        }
        return self.add(
            "nodes", name=name, mesh=mesh, extensions={_INSTANCING: {"attributes": attributes}}
        )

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

    def accessor(
        self, values: NDArray[Any], component: int, target: int | None, **more: Any
    ) -> int:
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), **({"target": target} if target else {})),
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
        if part.colours is not None:
            colours = np.ones((len(positions), 4))
            colours[:, : part.colours.shape[1]] = part.colours.clip(0, 1)
            levels = np.rint(colours * 65535).astype("<u2")
            attributes["COLOR_0"] = self.accessor(levels, _UINT16, _VERTICES, normalized=True)
        # An index may not be its type's top value.
        form, component = ("<u2", _UINT16) if len(positions) < 2**16 else ("<u4", _UINT32)
        indices = self.accessor(part.triangles.astype(form).ravel(), component, _INDICES)
        return {"attributes": attributes, "indices": indices}

    def material(self, material: Material) -> int:
        if material in self._materials:
            return self._materials[material]
        surface: dict[str, Any] = {
            "baseColorFactor": [*map(_linear, material.colour), material.opacity],
            "metallicFactor": 0,
            "roughnessFactor": material.roughness,
        }
        more: dict[str, Any] = (
            {"alphaMode": "BLEND"} if material.opacity < 1 or material.blends else {}
        )
        if material.cutoff:
            more = {"alphaMode": "MASK", "alphaCutoff": material.cutoff}
        if material.colour_png:
            surface["baseColorTexture"] = {
                "index": self.texture("albedo", material.colour_png, material.repeats)
            }
        if material.normal_png:
            more["normalTexture"] = {
                "index": self.texture("normal", material.normal_png, material.repeats)
            }
        number = self.add("materials", name=material.name, pbrMetallicRoughness=surface, **more)
        return self._materials.setdefault(material, number)

    def texture(self, name: str, png: bytes, repeats: bool) -> int:
        samplers = self.lists.setdefault("samplers", [])
        sampler = _SMOOTH if repeats else _SMOOTH | _CLAMPED
        samplers += [sampler] * (sampler not in samplers)
        image = self.add("images", name=name, bufferView=self.view(png), mimeType="image/png")
        return self.add("textures", source=image, sampler=samplers.index(sampler))


def _linear(srgb: float) -> float:
    share = float(srgb) / 255
    return round(share / 12.92 if share <= 0.04045 else math.pow((share + 0.055) / 1.055, 2.4), 4)
