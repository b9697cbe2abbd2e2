"""The colour under a chart's line work: parchment and watercolour, or tints and hillshade."""

import io

import numpy as np
from PIL import Image

from terrain.draw import relief
from terrain.draw.layers import Photo
from terrain.draw.scene import Bounds
from terrain.draw.theme import Rgb
from terrain.export.chart.country import Country
from terrain.export.chart.inks import Inks
from terrain.export.chart.rasters import Raster, Values, resized
from terrain.export.chart.sheet import corner_of, size_of

PAPER_DENSITY = 3.5  # samples to a unit
MOST_PAPER = 3000  # samples along the sheet
STAINS = (
    (70, 0.05),
    (22, 0.035),
    (6, 0.022),
    (1.6, 0.022),
    (0.45, 0.03),
)  # units across, and depth
AGEING = (0.62, 0.9, 1.45)  # a stain takes more blue than red
SCORCHED_EDGE = 13  # units
SHALLOWS = (150, 184, 178)
WASHES: dict[tuple[str, ...], Rgb] = {
    ("grass",): (222, 220, 164),
    ("forest", "taiga"): (206, 210, 154),
    ("jungle",): (184, 202, 140),
    ("marsh",): (190, 204, 168),
    ("desert",): (244, 214, 156),
    ("steppe", "savanna"): (234, 218, 164),
    ("tundra", "rock"): (220, 208, 180),
    ("snow",): (244, 242, 232),
}
WOODS = (150, 168, 112)
# By share of the relief.
TINTS = {
    0: (232, 240, 212),
    0.15: (246, 244, 214),
    0.4: (244, 228, 192),
    0.7: (232, 214, 196),
    1: (246, 242, 240),
}
DEEP_SEA, ICE, SHADOW = (164, 204, 232), (246, 251, 255), (104, 112, 140)
SUN = (315.0, 45.0)
USUAL_SLOPE = 0.3  # gentler land is shaded as if it were this steep, within reason


def parchment(country: Country, inks: Inks, offing: Raster, woods: Raster) -> Photo:
    """`offing` is the distance from land."""
    sheet, page = country.sheet, country.sheet.page
    canvas = Raster.blank(page, min(PAPER_DENSITY, MOST_PAPER / max(page.width, page.height)))
    shape, points = canvas.values.shape, canvas.points()
    x, y = points[:1].real, points[:, :1].imag
    colours = np.empty((*shape, 3), np.float32)
    colours[:] = inks.paper

    def window(bounds: Bounds) -> tuple[slice, slice]:
        rows, columns = canvas.samples(np.array((corner_of(bounds), complex(*bounds[2:]))))
        return slice(*np.rint(rows).astype(int).clip(0)), slice(
            *np.rint(columns).astype(int).clip(0)
        )

    sea = window(sheet.frame if country.is_in_open_sea else sheet.map)
    nearness = np.exp(-offing.blurred(0.5).values / 4.5)
    nearness = offing.holding(nearness - nearness.min()).at(points[sea])
    colours[sea] = _mixed(np.array(inks.sea, np.float32), SHALLOWS, 0.9 * nearness)
    land = colours[window(sheet.map)]
    land[:] = _mixed(
        land,
        _watercolour(country, woods, land.shape),
        resized(country.heights.values, land.shape) > 0,
    )

    stains = np.zeros(shape, np.float32)
    for across, depth in STAINS:
        coarse = country.chance(
            *(min(int(side / across) + 2, MOST_PAPER) for side in (page.height, page.width))
        )
        stains += resized(coarse - 0.5, shape) * depth
    edges = np.exp(-np.minimum(x, page.right - x) / SCORCHED_EDGE) + np.exp(
        -np.minimum(y, page.bottom - y) / SCORCHED_EDGE
    )
    stains += edges * (0.13 + 1.3 * stains)
    return _photo(colours * (1 - stains[..., None] * np.array(AGEING, np.float32)), page)


def _watercolour(country: Country, woods: Raster, shape: tuple[int, ...]) -> Values:
    shares = {names: country.cover(*names) for names in WASHES}
    mixture = np.sum(
        [share.values[..., None] * WASHES[names] for names, share in shares.items()], axis=0
    )
    channels = [
        country.cover().holding(each).blurred(2).values for each in np.moveaxis(mixture, 2, 0)
    ]
    colours = _mixed(
        resized(np.dstack(channels), shape), WOODS, 0.55 * resized(woods.blurred(1).values, shape)
    )
    light = resized(_light(country, country.heights.blurred(0.3).values), shape)
    return np.asarray(colours * (1 + light[..., None] * np.array((0.15, 0.17, 0.18), np.float32)))


def shaded_relief(country: Country, inks: Inks) -> Photo:
    heights, surface = country.heights.values, country.region.world.surface
    floor = max(surface.lowest, 0)
    shares = (heights - floor) / max(surface.highest - floor, 1)
    ramp = np.array(
        [
            np.interp(np.linspace(0, 1, 256), list(TINTS), each)
            for each in zip(*TINTS.values(), strict=True)
        ],
        np.float32,
    )
    colours = ramp.T[(shares.clip(0, 1) * 255).astype(np.uint8)]
    for names, colour in ((("forest", "taiga", "jungle"), inks.leaf), (("snow",), ICE)):
        cover = resized(country.cover(*names).blurred(0.8).values, heights.shape)
        colours = _mixed(colours, colour, 0.85 * (cover * 4 - 1.5).clip(0, 1))
    light = _light(country, heights)
    colours = _mixed(colours, (255, 255, 246), light.clip(0, 1) * 0.9)
    colours *= _mixed(np.ones(3, np.float32), np.divide(SHADOW, 255), (-light).clip(0, 1) * 0.72)
    depth = (heights / min(surface.lowest, -1)).clip(0, 1)
    colours = _mixed(colours, _mixed(np.array(inks.sea, np.float32), DEEP_SEA, depth), heights <= 0)
    return _photo(colours, country.sheet.map)


def _light(country: Country, heights: Values) -> Values:
    spacing = country.heights.step * country.metres_per_unit
    east, south = relief.gradients(np.pad(heights.clip(0), 1, "edge"), spacing)
    steepness = east * east + south * south
    usual = float(np.sqrt(steepness[heights > 0].mean())) if heights.max() > 0 else 0
    boost = np.float32(np.clip(USUAL_SLOPE / max(usual, 1e-6), 0.7, 4))
    return relief.sunlight(east * boost, south * boost, steepness * boost * boost, SUN)


def _mixed(under: Values, over: Values | Rgb, share: Values) -> Values:
    return np.asarray(
        under + (np.asarray(over, np.float32) - under) * share[..., None].astype(np.float32)
    )


def _photo(colours: Values, bounds: Bounds) -> Photo:
    image = Image.fromarray(colours.clip(0, 255).astype(np.uint8))
    image.save(stream := io.BytesIO(), "JPEG", quality=88, subsampling=0)
    return Photo(stream.getvalue(), corner_of(bounds), size_of(bounds))
