"""Writes a map's folder, or its picture alone."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from terrain.applicability import notes_on_recipe
from terrain.errors import TerrainError
from terrain.export.catalogue import find_export
from terrain.export.occupant import refuse_folder_of
from terrain.export.recipe_file import recipe_files
from terrain.export.stale import naming, stale_in_map
from terrain.format_numbers import DESCRIPTION_FORMAT
from terrain.formats.atomic import refuse_overwriting, reporting_write_errors, whole_file
from terrain.formats.folder import new_files
from terrain.formats.lock import locked
from terrain.layers.catalogue import find_layer
from terrain.options.kinds import Seed
from terrain.region import Region
from terrain.request import Request

DESCRIPTION = "terrain.json"
OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".svg", ".bmp", ".tif", ".tiff", ".webp", ".pdf")


class Saved(NamedTuple):
    files: list[str]  # relative to the folder
    notes: list[str]  # what the user should know about them


def is_picture(path: Path) -> bool:
    with reporting_write_errors(path):
        return path.suffix.lower() == ".png" and not path.is_dir()


def check_destination(request: Request, path: Path) -> None:
    """Refuse now what would otherwise fail after the work."""
    if path.suffix.lower() in OTHER_PICTURES and not path.is_dir():
        raise TerrainError(f"cannot write {path.name}: give a folder, or a picture ending in .png.")
    if is_picture(path):
        refuse_overwriting([path], request.inputs)
        return
    if path.exists() and not path.is_dir():
        raise TerrainError(f"{path} is a file; give a folder, or a picture ending in .png.")
    names = ("map", "height", *request.recipe.layers)
    refuse_overwriting((path / f"{name}.png" for name in names), request.inputs)
    for name in request.recipe.export:
        find_export(name).check(request.recipe)


def save(request: Request, path: Path, region: Region | Callable[[], Region]) -> Saved:
    """A function for the region is called only once the destination is known to take files."""
    with reporting_write_errors(path):
        check_destination(request, path)
    if is_picture(path):
        with whole_file(path) as stream:
            region = region() if callable(region) else region
            find_layer("map").write(stream, region, f"Drawing {path.name}", request.recipe.scale)
        return Saved([path.name], [])

    with locked(path):
        refuse_folder_of("tiles", path)
        held_a_map = (path / DESCRIPTION).exists()
        files, notes = _write_folder(request, path, region)
        stale = stale_in_map(path, files) if held_a_map else []
    sentence = f"{path} also holds files of an earlier run, which {DESCRIPTION} does not describe"
    return Saved(files, notes + naming(sentence, stale))


def _write_folder(request: Request, path: Path, region: Region | Callable[[], Region]) -> Saved:
    recipe = request.recipe
    with new_files(path, request.inputs) as folder:
        for name, data in recipe_files(request).items():
            folder.write(name, data)
        region = region() if callable(region) else region
        layers = {}
        for name in dict.fromkeys(("map", "height", *recipe.layers)):
            layer, scale = find_layer(name), recipe.scale if name == "map" else 1
            with folder.open(f"{name}.png") as stream:
                layer.write(stream, region, f"Writing {name}.png", scale)
            if name in recipe.layers:
                layers[name] = {"file": f"{name}.png", **layer.describe(region)}
        if region.world.has_rivers:
            from terrain.export.rivers import rivers_geojson

            folder.write("rivers.geojson", rivers_geojson(region))
        wanted = (*recipe.export, "features") if recipe.edit or recipe.towns else recipe.export
        exports = {name: find_export(name).write(region, folder) for name in dict.fromkeys(wanted)}

        notes = [note for export in exports.values() for note in export.get("notes", ())]
        notes += notes_on_recipe(recipe)
        if clipping := region.clipping():
            notes.append(clipping)
        description = describe(region) | {"layers": layers, "exports": exports, "notes": notes}
        files = sorted([*folder.names, DESCRIPTION])
        folder.write(DESCRIPTION, json.dumps(description | {"files": files}, indent=2) + "\n")
    return Saved(files, notes)


def describe(region: Region) -> dict[str, Any]:
    """The head of terrain.json."""
    (rows, columns), (low, high) = region.shape, region.height_range
    return {
        "format": DESCRIPTION_FORMAT,
        "version": region.recipe.version,
        "seed": Seed().dump(region.recipe.seed),
        "width": columns,
        "height": rows,
        "metres_per_sample": region.spacing,
        "height_min": low,
        "height_max": high,
        "sea_level": 0,
        "tile": region.recipe.tile,
        "origin": dict(zip(("east", "south"), region.origin, strict=True)),
    }
