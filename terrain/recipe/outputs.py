"""The options that say which further files to write."""

from dataclasses import dataclass

from terrain.options.declare import option
from terrain.options.kinds import Choice, Many, Number, Switch, Whole
from terrain.recipe.assets import OwnMaterial, OwnProp, Replacements
from terrain.recipe.splat import SplatRule, SplatRules
from terrain.recipe.tabletop import Tabletop

LAYERS = (
    *("normal", "normal-dx", "slope", "ao", "albedo", "splat"),
    *("water", "flow", "sediment", "moisture", "temperature", "biome", "road", "render"),
)
MESHES, ENGINES = ("glb", "obj", "stl"), ("unity", "unreal", "godot")
PROJECTS = ("godot-project", "godot3-project")
WITH_PROPS = ("scene", *PROJECTS, "unity", "unreal")
EXPORTS = (
    *("npy", "raw", "exr", "tiff", "terrain-rgb", *MESHES, *ENGINES),
    *("tiled", "scatter", "features", "cells", "chart", "scene", *PROJECTS),
)
MOST_TRIANGLES = 10_000_000
OUTPUT = "Output"


@dataclass(frozen=True, kw_only=True)
class Outputs(Tabletop):
    layers: tuple[str, ...] = option(
        (), Many(Choice(*LAYERS), 0, 64), f"Further pictures: {', '.join(LAYERS)}", OUTPUT
    )
    export: tuple[str, ...] = option(
        (), Many(Choice(*EXPORTS), 0, 64), f"Further formats: {', '.join(EXPORTS)}", OUTPUT
    )
    georeference: bool | None = option(
        None, Switch(), "Put height.tiff and GeoJSON in the --from file's coordinates", OUTPUT
    )
    mesh_error: float | None = option(
        None, Number(0, 100_000), "Metres by which a mesh may miss the heights", OUTPUT
    )
    triangles: int | None = option(
        None, Whole(2, MOST_TRIANGLES), "The most triangles in a mesh's ground", OUTPUT
    )
    lods: int = option(
        1, Whole(1, 8), "Levels of detail, each with a quarter of the triangles", OUTPUT
    )
    tiled_size: int | None = option(
        None,
        Whole(1, 2048),
        "Tiles along the Tiled map's longer side, up to 256 if not given",
        OUTPUT,
    )
    tiled_pixels: int = option(16, Whole(8, 64), "Pixels across each of Tiled's tiles", OUTPUT)
    scatter_spacing: float | None = option(
        None,
        Number(0.001, 1e8),
        "Least metres between trees and rocks, 1/256 of the extent if not given",
        OUTPUT,
    )
    material: tuple[OwnMaterial, ...] | None = option(
        None, Replacements(OwnMaterial), "Your own texture for a ground material of a scene", OUTPUT
    )
    prop: tuple[OwnProp, ...] | None = option(
        None, Replacements(OwnProp), "Your own glTF model for a kind of prop", OUTPUT
    )
    splat: tuple[SplatRule, ...] | None = option(
        None, SplatRules(), "Rules for the splat layer in place of ours", OUTPUT, place="preset"
    )
