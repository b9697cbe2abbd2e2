"""Remakes docs/images/walk.webp: python scripts/walk_pictures.py

It needs the extra "test", and Chromium on PATH. Each place is found in the land, not written down.
"""

import cmath
import io
import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from PIL import Image
from view_screenshot import opened_page, settle

from terrain.features.catalogue import find_features
from terrain.options.declare import Source
from terrain.options.presets import load_preset
from terrain.pipeline import region_of
from terrain.region import Region
from terrain.request import make_request
from terrain.scenery.cover import ground_cover
from terrain.scenery.materials import MATERIALS

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "walk.webp"
WIDTH, HEIGHT, COLUMNS = 800, 450, 2
BRINK_METRES, BRINK_SLOPE, RIM_SAMPLES = 400, 1.0, 20
SIGHT_DEGREES, SIGHT_METRES = range(-40, 41, 10), (3, 6, 12, 25, 50, 100)
SIGHT_DIP = 0.4  # ground ahead hides the view unless it falls this much for each metre
ONLY_THE_VIEW = """#stage {position: fixed; inset: 0; height: 100vh; z-index: 9}
.corner {opacity: 0} * {outline: none !important}"""

Stance = tuple[float, float, float, float]  # east, south, bearing and pitch


def facing(place: np.ndarray, target: np.ndarray, pitch: float, turn: float = 0) -> Stance:
    east, south = target[:2] - place[:2]
    return place[0], place[1], math.degrees(math.atan2(east, -south)) + turn, pitch


def best(region: Region, score: np.ndarray) -> np.ndarray:
    return np.array(np.unravel_index(score.argmax(), score.shape)[::-1]) * region.spacing


def share_of(region: Region, material: str, reach: int) -> np.ndarray:
    """Its mean weight within `reach` samples."""
    weights = np.pad(ground_cover(region).weights[..., MATERIALS.index(material)] / 255, reach)
    return np.lib.stride_tricks.sliding_window_view(weights, [2 * reach + 1] * 2).mean(axis=(2, 3))


def wood(region: Region) -> Stance:
    slope = np.hypot(*np.gradient(region.heights(), region.spacing))
    place = best(region, share_of(region, "forest", 3) - slope)
    return place[0], place[1], 290, 6


def river(region: Region) -> Stance:
    """On the bank of the largest river, looking upstream."""
    main = max(find_features("river", region), key=lambda each: each.properties["area"])
    line, widths = main.parts[0], main.properties["widths"]
    at = len(line) * 3 // 5
    east, south = (line[at] - line[at - 1])[:2]
    aside = np.array((-south, east)) / math.hypot(east, south) * (widths[at] / 2 + 1)
    upstream = np.argmin(np.abs(np.hypot(*(line[:at, :2] - line[at, :2]).T) - 70))
    return facing(line[at, :2] + aside, line[upstream], -2)


def town(region: Region) -> Stance:
    """On a road, some way short of the middle of the largest town."""
    largest = max(find_features("town", region), key=lambda each: each.properties["population"])
    middle, radius = largest.parts[0][0], largest.properties["radius"]
    roads = [road.parts[0] for road in find_features("road", region)]

    def nearest(points: np.ndarray, metres: float) -> tuple[float, int]:
        misses = np.abs(np.hypot(*(points - middle)[:, :2].T) - metres)
        return misses.min(), misses.argmin()

    road = min(roads, key=lambda points: nearest(points, 0.7 * radius))
    place, ahead = (road[nearest(road, 0.7 * radius - less)[1]] for less in (0, 35))
    return facing(place, ahead, 3)


def summit(region: Region) -> Stance:
    """On the highest peak, facing the lowest ground."""
    heights = region.heights()
    return at_brink(region, best(region, heights), best(region, -heights))


def rim(region: Region) -> Stance:
    """Above the deepest canyon."""
    heights, reach = region.heights(), RIM_SAMPLES
    around = np.lib.stride_tricks.sliding_window_view(heights, [2 * reach + 1] * 2)
    top = best(region, heights[reach:-reach, reach:-reach] - around.min(axis=(2, 3)))
    column, row = np.rint(top / region.spacing).astype(int)
    return at_brink(region, top + reach * region.spacing, top + best(region, -around[row, column]))


def at_brink(region: Region, place: np.ndarray, low: np.ndarray) -> Stance:
    """The highest point near `place` with a steep, clear fall towards `low`."""
    zoom = round(math.log2(region.recipe.extent / BRINK_METRES))
    side = region.recipe.extent / 2**zoom
    column, row = np.rint(place / side).astype(int).tolist()
    tiles = [
        [region_of(replace(region.recipe, tile=(zoom, x, y))) for x in (column - 1, column)]
        for y in (row - 1, row)
    ]
    close, (east, south) = tiles[0][0], (low - place) / np.hypot(*(low - place))
    heights = np.block([[tile.heights()[:-1, :-1] for tile in each] for each in tiles])
    down, across = np.gradient(heights, close.spacing)
    is_clear = -(across * east + down * south) > BRINK_SLOPE
    for turn, metres in product(SIGHT_DEGREES, SIGHT_METRES):
        step = complex(east, south) * cmath.rect(metres / close.spacing, math.radians(turn))
        ahead = np.roll(heights, (-round(step.imag), -round(step.real)), (0, 1))
        is_clear &= ahead < heights - SIGHT_DIP * metres
    margin = math.ceil(max(SIGHT_METRES) / close.spacing)  # nearer the edge, the roll wrapped round
    is_clear &= np.pad(np.ones(np.subtract(heights.shape, 2 * margin), bool), margin)
    corner = np.array((column - 1, row - 1)) * side
    brink = corner + best(close, np.where(is_clear, heights, -np.inf))
    return facing(brink, low, -12)


LEVEL = {"preset": "level", "sun": "250,32"}
GORGE = {"preset": "gorge", "seed": 3, "sun": "250,25"}
DOWNS = {"seed": 2, "landscape": "hills", "extent": 6400, "sun": "250,32"}
RANGE = {"seed": 1, "landscape": "mountains", "sun": "250,25"}
FJORDS = {"seed": 2, "landscape": "glacial", "latitude": 49, "sun": "250,25"}
SCENES = [
    (town, LEVEL),
    (river, DOWNS),
    (rim, GORGE),
    (wood, DOWNS | {"seed": 3}),
    (summit, FJORDS),
    (river, RANGE),
]


def address_of(find: Callable[[Region], Stance], options: dict[str, object]) -> str:
    values = options | {"size": 513}
    preset = load_preset(str(values.pop("preset"))) if "preset" in values else None
    region = region_of(make_request(preset, Source(values)).recipe)
    stance = ",".join(f"{number:.1f}" for number in find(region))
    return f"/?{urlencode(options)}#view=walk&detail=full&walk={stance}"


def main() -> None:
    pictures = []
    with opened_page(WIDTH, HEIGHT) as page:
        for find, options in SCENES:
            page.goto("about:blank")
            page.goto(address_of(find, options))
            page.add_style_tag(content=ONLY_THE_VIEW)
            settle(page)
            pictures.append(Image.open(io.BytesIO(page.screenshot())))
    keep(pictures)


def keep(pictures: list[Image.Image]) -> None:
    rows = len(pictures) // COLUMNS
    sheet = Image.new("RGB", (COLUMNS * WIDTH, rows * HEIGHT))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % COLUMNS * WIDTH, number // COLUMNS * HEIGHT))
    sheet.save(PICTURE, quality=80, method=6)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
