"""scatter.csv"""

import csv
import io
from typing import Any

from terrain.errors import TerrainError
from terrain.export.catalogue import Export
from terrain.features.scatter import Point, scattered, spacing_of
from terrain.formats.folder import Folder
from terrain.recipe import Recipe
from terrain.region import Region

MOST_ACROSS, FEWEST_ACROSS = 2048, 2  # spacings along the longer side


def _check(recipe: Recipe) -> None:
    spacing, side = spacing_of(recipe), recipe.extent / 2**recipe.zoom
    least, most = side / MOST_ACROSS, recipe.extent / FEWEST_ACROSS
    if not least <= spacing <= most:
        raise TerrainError(
            f"--scatter-spacing {spacing:g} does not suit a map {side:g} m across; give "
            f"{least:.10g} to {most:.10g}. Closer points can be made tile by tile."
        )


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    counts = {"tree": 0, "rock": 0}
    with (
        folder.open(name := "scatter.csv") as stream,
        io.TextIOWrapper(stream, encoding="utf-8", newline="") as text,
    ):
        table = csv.writer(text, lineterminator="\n")
        table.writerow(Point._fields)
        for kind, biome, east, south, height, slope, turn, scale in scattered(
            region, region.bounds
        ):
            place = (f"{metres:.3f}" for metres in (east, south, height))
            table.writerow((kind, biome, *place, f"{slope:.1f}", turn, f"{scale:.2f}"))
            counts[kind] += 1
    spacing = spacing_of(region.recipe)
    return {"file": name, "spacing": spacing, "trees": counts["tree"], "rocks": counts["rock"]}


SCATTER = Export(_write, _check)
