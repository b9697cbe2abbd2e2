"""Tiles as web maps take them: 256 pixels, no shared edges, Terrain-RGB heights and TileJSON."""

import json
import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from terrain.applicability import check_result
from terrain.errors import TerrainError, quoted
from terrain.jobs.pyramid import Block
from terrain.land.quadtree.grid import Grid
from terrain.options.declare import Source
from terrain.region import Region
from terrain.request import Request

PIXELS = 256
HEIGHTS = "terrain-rgb"
TILEJSON = "tiles.json"
_TILE_PATH = "/{z}/{x}/{y}.png"
# MapLibre takes no relative address. This is where `python -m http.server` serves a folder.
USUAL_URL = "http://localhost:8000/"


def web_flags(flags: Source) -> Source:
    """The user's flags, and those that a web map fixes."""
    asked = {
        key: value for key, value in flags.values.items() if (key, value) != ("export", HEIGHTS)
    }
    check_result("web tiles", replace(flags, values=asked))
    fixed = {"size": PIXELS + 1, "scale": 1, "export": HEIGHTS}
    return replace(flags, values={**flags.values, **fixed})


def base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_folder = parts.scheme in ("http", "https") and parts.hostname and not parts.query
    except ValueError:
        is_folder = False
    if not is_folder or "#" in url:
        raise TerrainError(
            f"--url: {quoted(url)} is not allowed; give the folder's address, such as {USUAL_URL}."
        )
    return url.rstrip("/") + "/"


def last_url(folder: Path) -> str | None:
    """The address that a set's TileJSON has now."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        template: str = json.loads((folder / "map" / TILEJSON).read_bytes())["tiles"][0]
        if template.endswith(ending := f"map{_TILE_PATH}"):
            return template.removesuffix(ending)
    return None


def without_shared_edges(region: Region) -> Region:
    """The last row and column are the first of the next tiles, and would show twice."""
    return replace(region, grid=Grid(*(axis._replace(samples=PIXELS) for axis in region.grid)))


def tilejson(request: Request, layer: str, blocks: list[Block], url: str) -> dict[str, Any]:
    corners = [
        _degrees(block.zoom, x, y)
        for block in blocks
        for x, y in ((block.west, block.north), (block.east + 1, block.south + 1))
    ]
    longitudes, latitudes = zip(*corners, strict=True)
    return {
        "tilejson": "3.0.0",
        "name": f"{request.name} {layer}",
        "scheme": "xyz",
        "tiles": [url + layer + _TILE_PATH],
        "minzoom": blocks[0].zoom,
        "maxzoom": blocks[-1].zoom,
        "bounds": [min(longitudes), min(latitudes), max(longitudes), max(latitudes)],
        "tileSize": PIXELS,
        **({"encoding": "mapbox"} if layer == HEIGHTS else {}),
    }


def _degrees(zoom: int, x: int, y: int) -> tuple[float, float]:
    """A tile's north-west corner in Web Mercator, rounded so that every machine agrees."""
    latitude = math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / 2**zoom))))
    return round(x / 2**zoom * 360 - 180, 9), round(latitude, 9)
