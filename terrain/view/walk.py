"""What the Walk view streams: square chunks of ground with all that is on them, and its kit."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.applicability import home_only
from terrain.draw.relief import Pixels
from terrain.formats.models import Part
from terrain.land.shaping.shapes import SHAPES
from terrain.layers.survey import metres_apart, part_of, survey
from terrain.recipe import Recipe
from terrain.region import Region
from terrain.scenery.colours import linear
from terrain.scenery.cover import UNTINTED, Cover, ground_cover
from terrain.scenery.materials import GROUNDS, MATERIALS, materials_of
from terrain.scenery.models import KIND_OF, prop_models
from terrain.scenery.placement import Props, find_props
from terrain.scenery.water import fresh_depth, fresh_water, water_colours

CELLS = 128  # along a chunk's side
FINEST_CELL = 0.8  # metres, at most
WIDEST_CHUNK = 32768  # metres
# The widest chunks, in metres, that hold every prop, every tree, and any tree at all.
WITH_UNDERGROWTH, WITH_EVERY_TREE, WITH_TREES = 420, 600, 2100
UNDERGROWTH = ("fern", "rock", "bush")
UNSEEN_DEPTH = 15  # metres of sea, through which no floor shows
TEXTURE_SIZE = 512
STEEPEST_START = 0.2  # metres for each metre
FARTHEST_CHUNK = 2**40

Arrays = Mapping[str, NDArray[Any]]


def packed(facts: Mapping[str, Any], arrays: Arrays) -> bytes:
    """The length of a JSON header, the header, then each array from a multiple of four bytes."""
    pieces, places, offset = [], {}, 0
    for name, array in arrays.items():
        array = array.astype("<f4") if array.dtype.kind == "f" else array
        places[name] = array.dtype.name, offset, array.size
        pieces.append(array.tobytes() + bytes(-array.nbytes % 4))
        offset += len(pieces[-1])
    header = json.dumps({**facts, "arrays": places}).encode()
    header += b" " * (-len(header) % 4)
    return b"".join((len(header).to_bytes(4, "little"), header, *pieces))


def describe_walk(region: Region) -> dict[str, Any]:
    """How the plane is cut into chunks, and where on this map to begin."""
    recipe = region.recipe
    finest = max(0, math.ceil(math.log2(recipe.extent / CELLS / FINEST_CELL)))
    home = survey(region, CELLS, 0)
    down, across = map(float, metres_apart(home, region))
    rows, columns = home.shape
    return {
        "cells": CELLS,
        "side": [across * CELLS, down * CELLS],  # of a chunk of zoom 0
        "zooms": [max(0, math.ceil(math.log2(recipe.extent / WIDEST_CHUNK))), finest],
        "confinedTo": home_only(recipe) and [across * (columns - 1), down * (rows - 1)],
        "hasOpenSea": SHAPES[recipe.shape].has_open_sea and not recipe.wrap,
        "waterColours": [linear(colour).tolist() for colour in water_colours(recipe)],
        "plainColours": [GROUNDS[name].colour for name in MATERIALS],
        "start": _start(region),
    }


def _start(region: Region) -> list[float]:
    """East, south and bearing: dry, gentle, open ground near the middle, facing the heights."""
    cells = max(region.recipe.size) - 1
    columns, rows = (max(2, (side - 1) * CELLS // cells + 1) for side in region.recipe.size)
    coarse = region.resized((columns, rows))
    heights, (west, north, east, south) = coarse.heights(), map(float, region.bounds)
    x, z = np.meshgrid(np.linspace(west, east, columns), np.linspace(north, south, rows))
    around = np.lib.stride_tricks.sliding_window_view(coarse.heights(1), (3, 3))
    slope = np.ptp(around, axis=(2, 3)) / (2 * coarse.spacing)  # a crest is not gentle
    is_wet = (heights < 1) | (fresh_depth(coarse) > 0)
    wooded = ground_cover(coarse).weights[..., MATERIALS.index("forest")] / 255
    away = np.hypot(x - x.mean(), z - z.mean()) / (east - west)
    cost = 100 * is_wet + np.maximum(slope / STEEPEST_START, 0.5) + 2 * wooded + away
    here, peak = cost.argmin(), heights.argmax()
    bearing = math.atan2(x.flat[peak] - x.flat[here], z.flat[here] - z.flat[peak])
    return [x.flat[here], z.flat[here], math.degrees(bearing) % 360]


def chunk(region: Region, zoom: int, x: int, y: int) -> bytes:
    """Places count from the chunk's north-west corner, so are as exact far from home as at it."""
    rows, columns = (range(at * CELLS, (at + 1) * CELLS + 1) for at in (y, x))
    part = part_of(survey(region, CELLS, zoom), rows, columns)
    cover, water, props = _cover(part), fresh_water(part), _props(part)
    depths = np.maximum(fresh_depth(part), 0) if len(water.depth) else np.zeros(part.shape)
    west, north = part.origin
    columns_of_props = props.place - (west, 0, north), props.model, props.rotation, props.scale
    arrays = {
        "heights": part.heights(1),
        "depths": depths,
        "weights": np.stack(np.split(cover.weights, 2, axis=-1)),
        "tint": _with_alpha(cover.tint, 255 * (depths > 0).astype(np.uint8)),
        "water": np.column_stack((water.positions, water.depth, water.flow)),
        "waterTriangles": water.triangles.astype("<u4"),
        "props": np.column_stack(columns_of_props),
    }
    return packed({"spacing": part.spacing, "thinning": _thinning(part)}, arrays)


def _cover(part: Region) -> Cover:
    if part.heights().max() > -UNSEEN_DEPTH:
        return ground_cover(part)
    weights = np.zeros((*part.shape, len(MATERIALS)), np.uint8)
    weights[..., MATERIALS.index("sand")] = 255
    return Cover(weights, np.full((*part.shape, 3), UNTINTED, np.uint8))


def _thinning(part: Region) -> int:
    return max(0, math.ceil(math.log2(part.spacing * CELLS / WITH_EVERY_TREE)))


def _props(part: Region) -> Props:
    if (side := part.spacing * CELLS) > WITH_TREES or part.heights().max() <= 0:
        return Props.joined(())
    props = find_props(part, thinning=_thinning(part))
    if side <= WITH_UNDERGROWTH:
        return props
    return props.only(~np.isin(KIND_OF, UNDERGROWTH)[props.model])


def _with_alpha(colours: Pixels, alpha: Pixels) -> Pixels:
    return np.dstack((colours, alpha))


def materials(recipe: Recipe) -> bytes:
    found = materials_of(recipe, TEXTURE_SIZE)
    arrays = {
        "albedo": np.stack([_with_alpha(each.albedo, each.height) for each in found]),
        "normals": np.stack([_with_alpha(each.normal, each.roughness) for each in found]),
    }
    return packed({"size": TEXTURE_SIZE, "metres": [each.metres for each in found]}, arrays)


def models(recipe: Recipe) -> bytes:
    """All in one mesh, whose vertices each have a place, a normal, a uv and a colour."""
    vertices: list[NDArray[Any]] = []
    indices: list[NDArray[Any]] = []
    pictures: dict[bytes, int] = {}

    def add(part: Part) -> dict[str, Any]:
        count, material = len(part.positions), part.material
        first = sum(map(len, indices))
        indices.append(part.triangles.ravel() + sum(map(len, vertices)))
        uvs = np.zeros((count, 2)) if part.uvs is None else part.uvs
        colours = np.ones((count, 3)) if part.colours is None else part.colours[:, :3]
        colours = colours * linear(material.colour)
        vertices.append(np.column_stack((part.positions, part.normals, uvs, colours)))
        png = material.colour_png
        return {
            "first": first,
            "count": part.triangles.size,
            "picture": pictures.setdefault(png, len(pictures)) if png else None,
            "cutoff": material.cutoff,
        }

    described = [
        {
            "kind": model.kind,
            "near": list(map(add, model.near)),
            "far": list(map(add, model.far)),
            "box": _box(np.concatenate([part.positions for part in model.near])),
            "solid": _box(model.solid.reshape(-1, 3)) if len(model.solid) else None,
        }
        for model in prop_models(recipe)
    ]
    arrays = {
        "vertices": np.concatenate(vertices),
        "indices": np.concatenate(indices).astype("<u4"),
    } | {f"picture{at}": np.frombuffer(png, np.uint8) for png, at in pictures.items()}
    return packed({"models": described, "pictures": len(pictures)}, arrays)


def _box(points: NDArray[Any]) -> list[list[float]]:
    return [points.min(axis=0).tolist(), points.max(axis=0).tolist()]
