"""The data of a Godot project. It is the same for every version of Godot."""

from collections.abc import Callable
from typing import Any

import numpy as np

from terrain.formats.models import Part
from terrain.formats.png import png_bytes
from terrain.region import Region
from terrain.scenery.colours import Array, linear
from terrain.scenery.cover import Cover, canopy_colour, ground_cover
from terrain.scenery.materials import materials_of
from terrain.scenery.models import FIRST, SPECIES, Model, prop_models
from terrain.scenery.placement import Props
from terrain.scenery.site import Site
from terrain.scenery.sky import panorama
from terrain.scenery.water import ripples, water_colours

Write = Callable[[str, bytes | str], None]
PATCH = 64  # metres across a group of props that is shown in full together
PATCHES = 8  # across a group that is shown from afar together
CHUNK = 128  # cells across a piece of the ground


def write_data(site: Site, write: Write) -> dict[str, Any]:
    """Returns what the scripts need to know about the files."""
    recipe, arrays, (width, length) = site.region.recipe, _Arrays(write), site.sides
    materials = materials_of(recipe)
    for material in materials:
        for name, pixels in material.pictures().items():
            write(f"textures/{name}", png_bytes(pixels))
    write("textures/sky.png", png_bytes(panorama()))
    write("textures/ripples.png", png_bytes(ripples()))
    water, wide, origin = site.water, site.surroundings, (-width, -length)
    rivers = {
        "vertices": arrays.add(water.positions),
        "uvs": arrays.add(water.flow),
        "uv2s": arrays.add(water.depth[:, None].repeat(2, axis=1)),
        "indices": arrays.add(water.triangles[:, ::-1]),
    }
    shallow, deep, fresh = (linear(each).tolist() for each in water_colours(recipe))
    description = {
        "chunk": CHUNK,
        "land": _land("land", site.region, site.cover, (0, 0, width, length), arrays),
        "wide": _land("wide", wide, ground_cover(wide), (*origin, 3 * width, 3 * length), arrays),
        "materials": [{"name": each.name, "metres": each.metres} for each in materials],
        "canopy": linear(canopy_colour(recipe)).tolist(),
        "water": {"shallow": shallow, "deep": deep, "fresh": fresh},
        "sea": site.has_sea,
        "rivers": rivers if len(water.triangles) else None,
        "models": [_model(model, arrays) for model in prop_models(recipe)],
        "tufts": [FIRST["grass"], FIRST["flowers"]],
        **_groups(site.props, arrays),
    }
    write("data/arrays.bin", b"".join(arrays.blocks))
    return description


class _Arrays:
    """One file of 32-bit numbers. A span of it is its first number's index, and how many."""

    def __init__(self, write: Write) -> None:
        self.write, self.blocks, self.count = write, list[bytes](), 0
        self._pictures: dict[bytes, str] = {}

    def add(self, values: Array) -> tuple[int, int]:
        self.blocks.append(values.astype("<f4" if values.dtype.kind == "f" else "<i4").tobytes())
        self.count += values.size
        return self.count - values.size, values.size

    def picture(self, png: bytes) -> str:
        if png not in self._pictures:
            self._pictures[png] = f"textures/props-{len(self._pictures)}.png"
            self.write(self._pictures[png], png)
        return self._pictures[png]


def _land(
    name: str, region: Region, cover: Cover, box: tuple[float, ...], arrays: _Arrays
) -> dict[str, Any]:
    pictures = {"weights-a": cover.weights[..., :4], "weights-b": cover.weights[..., 4:]}
    for part, pixels in (pictures | {"tint": cover.tint}).items():
        arrays.write(f"data/{name}-{part}.png", png_bytes(pixels))
    heights, (rows, columns) = region.heights(), region.shape
    pieces = [
        (left, top, heights[top : top + CHUNK + 1, left : left + CHUNK + 1])
        for top in range(0, rows - 1, CHUNK)
        for left in range(0, columns - 1, CHUNK)
    ]
    return {
        "name": name,
        "box": box,
        "samples": (columns, rows),
        # A HeightMapShape3D has its points one unit apart, and may only be scaled evenly.
        "unit": region.spacing,
        "heights": arrays.add(heights / np.float32(region.spacing)),
        "chunks": [(x, z, float(piece.min()), float(piece.max())) for x, z, piece in pieces],
    }


def _model(model: Model, arrays: _Arrays) -> dict[str, Any]:
    def surface(part: Part) -> dict[str, Any]:
        assert part.uvs is not None and part.colours is not None
        return {
            "vertices": arrays.add(part.positions),
            "normals": arrays.add(part.normals),
            "uvs": arrays.add(part.uvs),
            "colours": arrays.add(np.insert(part.colours, 3, 1, axis=1)),
            "indices": arrays.add(part.triangles[:, ::-1]),  # Godot's front faces run clockwise
            "picture": arrays.picture(part.material.colour_png),
            "cutoff": part.material.cutoff,
        }

    return {
        "name": model.name,
        "sways": model.kind in SPECIES and model.kind not in ("rock", "cactus"),
        "near": list(map(surface, model.near)),
        "far": list(map(surface, model.far)),
        "solid": arrays.add(model.solid[:, ::-1]),
    }


def _groups(props: Props, arrays: _Arrays) -> dict[str, Any]:
    """Sorted so that each small group, and each large one, is a run of one array of transforms."""
    east, south = (props.place[:, ::2] // PATCH).astype(np.int64).T
    keys = np.array((props.model, east // PATCHES, south // PATCHES, east, south))
    order = np.lexsort(keys[::-1])
    props, keys = props.only(order), keys[:, order]
    first, _ = arrays.add(props.matrices())

    def runs(keys: Array) -> list[tuple[list[int], tuple[int, int]]]:
        starts = np.flatnonzero(np.diff(keys, prepend=-1).any(axis=0))
        counts = np.diff(starts, append=keys.shape[1])
        spans = zip((first + 12 * starts).tolist(), (12 * counts).tolist(), strict=True)
        return list(zip(keys.T[starts].tolist(), spans, strict=True))

    patches: dict[str, list[Any]] = {}
    for (model, _, _, x, z), span in runs(keys):
        patches.setdefault(f"{x},{z}", []).append((model, span))
    return {
        "patch": PATCH,
        "near": patches,
        "far": [(key[0], span) for key, span in runs(keys[:3])],
    }
