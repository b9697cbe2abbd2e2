"""Finds an export by name, and imports its module only then."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from terrain.formats.folder import Folder
from terrain.recipe import Recipe
from terrain.region import Region

# The export `a-b` is the constant `A_B` of its module.
MODULES = {
    **dict.fromkeys(("npy", "raw", "exr", "tiff", "terrain-rgb"), "heights"),
    **dict.fromkeys(("glb", "obj", "stl"), "mesh.exports"),
    "unity": "engines.unity",
    "unreal": "engines.unreal",
    "godot": "engines.godot",
    **dict.fromkeys(("godot-project", "godot3-project"), "scene.godot_project"),
    "scene": "scene.gltf",
    "tiled": "tiled.tmx",
    "cells": "cells.files",
    "chart": "chart.files",
    "scatter": "scatter",
    "features": "features",
}


@dataclass(frozen=True)
class Export:
    # What it returns goes into terrain.json; sentences under "notes" are shown to the user too.
    write: Callable[[Region, Folder], dict[str, Any]]
    check: Callable[[Recipe], None] = lambda recipe: None  # refuses before any work


def find_export(name: str) -> Export:
    module = import_module(f"terrain.export.{MODULES[name]}")
    export: Export = getattr(module, name.upper().replace("-", "_"))
    return export
