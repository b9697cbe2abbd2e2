"""Stale files, which an earlier run left beside the new ones. They are named, never deleted."""

import re
from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path

from terrain.recipe.outputs import ENGINES, LAYERS, PROJECTS

MOST_NAMED = 12
# What only some runs write. A folder ends in a slash.
_OPTIONAL = re.compile(
    rf"({'|'.join(LAYERS)})\.png|({'|'.join(ENGINES + PROJECTS)}|tiled|inputs)/"
    r"|height\.(npy|raw|exr|tiff)|height-rgb\.png|(rivers|features)\.geojson|scatter\.csv"
    r"|terrain(-lod\d)?\.(glb|obj|mtl|stl)|terrain-albedo\.png"
    r"|cells\.(json|csv|png)|chart\.(svg|pdf|png)|scene\.glb"
)


def stale_in_map(folder: Path, written: Collection[str]) -> list[str]:
    """Names in a map's folder that are a layer's or an export's, but not among those `written`."""
    tops = {"".join(name.partition("/")[:2]) for name in written}
    stale = []
    for entry in folder.iterdir():
        name = entry.name + "/" * entry.is_dir()
        if not _OPTIONAL.fullmatch(name):
            continue
        if name not in tops:
            stale.append(name)
        elif name in ("tiled/", "unreal/"):  # their files depend on the options
            inside = (name + each.name for each in entry.iterdir())
            stale += (each for each in inside if each not in written)
    return sorted(stale)


def naming(sentence: str, names: Iterable[str]) -> list[str]:
    """A note that ends with the first of the names, or no note if there are none."""
    rest = iter(names)
    first = ", ".join(islice(rest, MOST_NAMED))
    more = sum(1 for _ in rest)
    return [f"{sentence}: {first}{f' and {more:,} more' if more else ''}."] if first else []
