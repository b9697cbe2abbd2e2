"""Finds features by kind and bounds, and imports a kind's module only then."""

from collections.abc import Iterator
from importlib import import_module

from terrain.features.feature import Feature
from terrain.options.kinds import Choice
from terrain.region import Bounds, Region

# Each kind's module, and its function of a region and bounds.
FINDERS = {
    "river": ("rivers", "rivers"),
    "lake": ("shores", "lakes"),
    "coast": ("shores", "coasts"),
    "scatter": ("scatter", "props"),
    "town": ("settlements", "towns"),
    "road": ("settlements", "roads"),
    "street": ("settlements", "streets"),
    "bridge": ("settlements", "bridges"),
    "plot": ("settlements", "plots"),
    "pad": ("settlements", "pads"),
    "peak": ("landmarks", "peaks"),
    "range": ("landmarks", "ranges"),
    "sea": ("landmarks", "seas"),
    "place": ("landmarks", "places"),
}


def find_features(kind: str, region: Region, bounds: Bounds | None = None) -> Iterator[Feature]:
    """Those of the region's world that lie in the bounds, which are the region's own if not given.

    A line or polygon that leaves the bounds is cut a little beyond them.
    """
    module, name = FINDERS[Choice(*FINDERS).parse(kind)]
    finder = getattr(import_module(f"terrain.features.{module}"), name)
    found: Iterator[Feature] = finder(region, bounds or region.bounds)
    return found
