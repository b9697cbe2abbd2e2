"""A Godot project that runs as it is. Its scripts build the scene from the files in data/."""

import json
import math
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from terrain.export.catalogue import Export
from terrain.export.scene import godot_twin
from terrain.export.scene.godot_data import write_data
from terrain.formats.folder import Folder
from terrain.region import Region
from terrain.scenery.site import Site, at_most, check_own_files
from terrain.scenery.sky import HAZE

SOURCES = Path(__file__).parent / "godot"
MOST_CELLS = 4096
# Left to itself, Godot's importer would compress these pictures and blur their alpha.
KEEP = '[remap]\n\nimporter="keep"\n'
LEAST_VIEW = 6000  # metres


def _write(region: Region, folder: Folder, name: str, is_twin: bool) -> dict[str, Any]:
    site = Site(at_most(region, MOST_CELLS))

    def write(path: str, data: bytes | str) -> None:
        folder.write(f"{name}/{path}", data)
        if path.endswith(".png"):
            folder.write(f"{name}/{path}.import", KEEP)

    write("data/world.json", json.dumps(write_data(site, write)))
    sources = {
        path.relative_to(SOURCES).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(SOURCES.rglob("*.*"))
    }
    for path, text in (godot_twin.of(sources) if is_twin else sources).items():
        write(path, Template(text).substitute(_settings(site)) if path == "main.tscn" else text)
    return {
        "project": f"{name}/project.godot",
        "resolution": list(site.region.recipe.size),
        "props": len(site.props.model),
        "start": site.start._asdict(),
        "notes": site.notes(),
    }


def _settings(site: Site) -> dict[str, str]:
    view = max(LEAST_VIEW, 2.5 * max(site.sides))
    numbers = {
        "player": [*_basis(site.start.bearing, 0), *np.add(site.start.place, (0, 0.5, 0))],
        "sun": [*_basis(site.region.recipe.sun[0] + 180, -site.region.recipe.sun[1]), 0, 0, 0],
        "haze": np.divide(HAZE, 255),
        "view": [view],
        "haze_density": [1.2 / view],
    }
    return {
        key: ", ".join(np.format_float_positional(each, 8, trim="0") for each in np.array(values))
        for key, values in numbers.items()
    }


def _basis(bearing: float, altitude: float) -> list[float]:
    """Row by row. Its -Z, the way that cameras and lights face, points in this direction."""
    turn, tip = math.radians(bearing), math.radians(altitude)
    right = np.array((math.cos(turn), 0, math.sin(turn)))
    back = -np.array((right[2] * math.cos(tip), math.sin(tip), -right[0] * math.cos(tip)))
    return list(np.column_stack((right, np.cross(back, right), back)).ravel())


GODOT_PROJECT = Export(partial(_write, name="godot-project", is_twin=False), check_own_files)
GODOT3_PROJECT = Export(partial(_write, name="godot3-project", is_twin=True), check_own_files)
