"""A model's parts and materials, and the plain formats for them: OBJ and STL."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats

LINES_AT_ONCE = 2**16


class Material(NamedTuple):
    name: str
    colour: tuple[float, float, float] = (255, 255, 255)  # sRGB
    opacity: float = 1
    roughness: float = 0.95
    colour_png: bytes = b""
    normal_png: bytes = b""
    cutoff: float = 0  # pixels whose alpha is below it are holes
    repeats: bool = False
    blends: bool = False  # by the alpha of the vertices


class Part(NamedTuple):
    name: str
    positions: Floats  # right-handed, with y up
    triangles: NDArray[np.int64]  # counter-clockwise from the front
    normals: Floats
    material: Material
    uvs: Floats | None = None  # from the picture's top left
    tangents: Floats | None = None
    colours: Floats | None = None  # linear, with or without alpha; they multiply the material's


def unit(vectors: Floats) -> Floats:
    x, y, z = np.moveaxis(vectors, -1, 0)
    scaled: Floats = vectors / np.sqrt(x * x + y * y + z * z)[..., None]
    return scaled


def write_obj(
    stream: BinaryIO, parts: Sequence[Part], place: Sequence[float], library: str, decimals: int
) -> None:
    """`library` is the name of the file that `material_library` fills."""
    stream.write(f"mtllib {library}\n".encode())
    first = 1
    for part in parts:
        uvs = np.zeros((len(part.positions), 2)) if part.uvs is None else part.uvs
        stream.write(f"o {part.name}\nusemtl {part.material.name}\n".encode())
        stream.writelines(_lines("v" + f" %.{decimals}f" * 3, part.positions + np.array(place)))
        stream.writelines(_lines("vt %.6f %.6f", np.column_stack((uvs[:, 0], 1 - uvs[:, 1]))))
        stream.writelines(_lines("vn %.4f %.4f %.4f", part.normals))
        stream.writelines(_lines("f" + " %d/%d/%d" * 3, part.triangles + first, repeat=3))
        first += len(part.positions)


def material_library(parts: Sequence[Part], picture: str) -> str:
    """`picture` is the name of the file that holds the textured materials' colours."""
    lines = []
    for material in dict.fromkeys(part.material for part in parts):
        colour = " ".join(f"{channel / 255:.4f}" for channel in material.colour)
        shine = f"{(1 - material.roughness) / 2:.3f}"
        lines += [f"newmtl {material.name}", f"Kd {colour}", f"Ks {shine} {shine} {shine}"]
        lines += [f"Ns {1000 * (1 - material.roughness) ** 2:.0f}", f"d {material.opacity:g}"]
        lines += [f"map_Kd {picture}"] * bool(material.colour_png)
    return "\n".join(lines) + "\n"


def write_stl(stream: BinaryIO, positions: Floats, triangles: NDArray[np.int64]) -> None:
    stream.write(struct.pack("<80sI", b"terrain, in millimetres", len(triangles)))
    for start in range(0, len(triangles), LINES_AT_ONCE):
        corners = positions[triangles[start : start + LINES_AT_ONCE]]
        a, b, c = corners.transpose(1, 0, 2)
        faces = np.zeros(len(a), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "<u2")])
        faces["normal"], faces["corners"] = unit(np.cross(b - a, c - a)), corners
        stream.write(faces.tobytes())


def _lines(template: str, table: NDArray[Any], repeat: int = 1) -> Iterator[bytes]:
    for start in range(0, len(table), LINES_AT_ONCE):
        rows = table[start : start + LINES_AT_ONCE]
        yield ((template + "\n") * len(rows) % tuple(rows.repeat(repeat).tolist())).encode()
