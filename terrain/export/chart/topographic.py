"""The survey sheet: contours over hillshade, with a grid in kilometres."""

import math
from collections.abc import Iterator

import numpy as np

from terrain.draw.layers import Layer, Lines, Part, Points, Stamp, Stamps, Type
from terrain.draw.polylines import along, area, evenly, length, pieces, ribbon, thinned
from terrain.draw.typefaces import letter_boxes, straight, width_of
from terrain.export.chart import furniture
from terrain.export.chart.country import Country, Detail
from terrain.export.chart.inks import Inks
from terrain.export.chart.labels import CAPITAL, Labels, Option
from terrain.export.chart.naming import Naming, Signs, line_work
from terrain.export.chart.overlay import cell_grid
from terrain.export.chart.rasters import TOLERANCE, Raster
from terrain.export.chart.sheet import ring_of
from terrain.export.chart.towns import mark, summit
from terrain.export.chart.wash import ICE, shaded_relief

DETAIL = Detail(density=4, least_basin=45, road_smoothing=1)
CONTOUR, CONTOUR_NUMBERS = (172, 112, 58), (134, 78, 30)
INDEX_EVERY = 5  # contours
CLOSEST_CONTOURS = 0.55  # units apart, on all but the steepest tenth of the land
MOST_CONTOURS = 200
NUMBERS_APART = 65  # units along a contour
GRID_APART = 48  # units, at most
SMALLEST_HOUSE = 0.12  # square units


def topographic(country: Country, inks: Inks, title: str) -> tuple[list[Layer], Labels]:
    sheet, signs = country.sheet, Signs(country, inks, mark)
    naming = Naming(country, inks, line_work(country), signs)
    naming.everything(None)
    labels, on_map = naming.labels, [ring_of(sheet.map)]
    heights = country.heights.blurred(0.25)
    interval = _interval(country, heights)
    contours = _contours(heights, interval, labels)
    roads = [Lines(country.roads, inks.ink, 0.72), Lines(country.roads, inks.road, 0.46)]
    rivers = [
        thinned(ribbon(each.line, each.widths * 0.8), TOLERANCE / 2) for each in country.rivers
    ]
    peaks = Stamps([summit(inks)], [Stamp(0, at, 1) for at in naming.summits])

    key = [*signs.legend, *[("Road", furniture.sample_line(*roads))] * bool(country.roads)]
    key += [("River", furniture.sample_line(Lines([], inks.water, 0.4)))] * bool(rivers)
    key += [("Peak, in metres", summit(inks))] * bool(naming.summits)
    key += [
        ("Contour", furniture.sample_line(contours[0])),
        ("Index contour", furniture.sample_line(contours[1])),
    ]
    for name, colour, is_shown in (
        ("Woodland", inks.leaf, country.cover("forest", "taiga", "jungle").values.any()),
        ("Snow and ice", ICE, country.cover("snow").values.any()),
        ("Lake", inks.lake, bool(country.lakes)),
    ):
        key += [(name, furniture.sample_area(Lines([], inks.ink, 0.12, colour)))] * bool(is_shown)
    grid, squares = _grid(country, inks)
    layers = [
        Layer("Hillshade", [shaded_relief(country, inks)]),
        Layer("Contours", contours, on_map),
        Layer(
            "Rivers",
            [
                Lines(country.crossings, inks.water, 0.2),
                *(Lines([each], fill=inks.water) for each in rivers),
            ],
            on_map,
        ),
        Layer("Lakes", [Lines(country.lakes, inks.water, 0.18, inks.lake)], on_map),
        Layer("Coast", [Lines(country.coasts, inks.water, 0.26)], on_map),
        grid,
        Layer("Roads", [*_streets(country, inks), *roads], on_map),
        *cell_grid(country, inks, labels),
        Layer("Towns", [signs.stamps, peaks], on_map),
        *labels.layers(),
        furniture.frame(sheet, sheet.map, inks, chequered=False),
        furniture.title(title, sheet.title, inks, ornate=False),
        furniture.compass(sheet.compass, inks, ornate=False),
        furniture.scale_bar(country, inks, [f"Contours every {interval:g} m", squares]),
        furniture.legend(key, sheet.legend, inks, boxed=False),
    ]
    return layers, labels


def _interval(country: Country, heights: Raster) -> float:
    """--contours, or the finest round number of metres at which the lines stay apart."""
    land, given = heights.values > 0, country.region.recipe.contours
    relief = float(np.ptp(heights.values[land])) if land.any() else 0
    if not isinstance(given, str) and given >= max(relief / MOST_CONTOURS, 1e-9):
        return given
    falls = np.hypot(*np.gradient(heights.values))[land] / heights.step
    steep = float(np.quantile(falls, 0.9)) if land.any() else 0
    return furniture.round_below(2.2 * max(steep * CLOSEST_CONTOURS, relief / 50, 0.01))


def _contours(heights: Raster, interval: float, labels: Labels) -> list[Lines]:
    """Plain lines and index lines, broken where a number stands."""
    low, high = max(float(heights.values.min()), 0), float(heights.values.max())
    plain, index = list[Points](), list[Points]()
    type = Type("sans", 1.7, CONTOUR_NUMBERS)
    for number in range(int(low // interval) + 1, math.ceil(high / interval)):
        lines = heights.contours(number * interval, 0.6)
        (plain if number % INDEX_EVERY else index).extend(lines)
        if number % INDEX_EVERY == 0 or (high - low) / interval < 2 * INDEX_EVERY:
            for line in lines:
                total, text = length(line), f"{number * interval:g}"
                for start in np.arange(0, total - NUMBERS_APART / 3, NUMBERS_APART).tolist():
                    stops = np.linspace(start + 5, min(start + NUMBERS_APART * 0.6, total - 5), 12)
                    labels.place("contour", _numbers(text, type, line, stops))
    boxes = np.vstack([np.empty((0, 4)), *map(letter_boxes, labels.placed.get("contour", []))])
    gaps = Raster.blank(heights.bounds, 6)
    gaps = gaps.stroked(
        ((boxes[:, ::2] + 1j * boxes[:, 1::2]).mean(axis=1)[:, None] + (-0.3, 0.3)), 1.9
    )
    return [
        Lines(
            [part for line in lines for part in _broken(line, gaps)], CONTOUR, weight, opacity=0.8
        )
        for lines, weight in ((plain, 0.09), (index, 0.2))
    ]


def _broken(line: Points, gaps: Raster) -> list[Points]:
    fine = evenly(line, 0.25)
    is_kept = gaps.at(fine) == 0
    return [line] if is_kept.all() else [thinned(each, TOLERANCE) for each in pieces(fine, is_kept)]


def _numbers(text: str, type: Type, line: Points, stops: Points) -> Iterator[Option]:
    """Upright, where the contour runs straightest."""
    width = width_of(text, type) + 1
    starts, middles, ends = along(line, stops + np.array((-0.5, 0, 0.5))[:, None] * width)
    bends = 1 - np.abs(ends - starts) / width
    for at in np.argsort(bends, kind="stable")[:3].tolist():
        if bends[at] < 0.08:
            way = np.exp(1j * np.angle(ends[at] - starts[at]))
            way *= 1 if way.real > 0 else -1
            centre = (starts[at] + 2 * middles[at] + ends[at]) / 4
            yield (
                straight(text, type, centre + way * 0.55j * CAPITAL * type.size, way=way),
                bends[at],
            )


def _grid(country: Country, inks: Inks) -> tuple[Layer, str]:
    """Numbered east and south from the home square's corner; and a line that says so."""
    bounds, per_unit = country.sheet.map, country.metres_per_unit
    step = furniture.round_below(GRID_APART * per_unit)
    unit, metres = ("km", 1000) if step >= 1000 else ("m", 1)
    type, lines = Type("sans", 2.2, inks.water_names), []
    parts: list[Part] = []
    for origin, (near, low, far, high), is_east in zip(
        country.region.origin,
        (bounds, (bounds.top, bounds.left, bounds.bottom, bounds.right)),
        (True, False),
        strict=True,
    ):
        first = math.ceil(origin / step)
        for number in range(first, first + int((far - near) * per_unit / step) + 1):
            at, text = near + (number * step - origin) / per_unit, f"{number * step / metres:.12g}"
            if at > far + 1e-6:
                continue
            ends = at + 1j * np.array((low, high)) if is_east else np.array((low, high)) + 1j * at
            lines.append(ends)
            if width_of(text, type) + 2 < step / per_unit and near + 1 < at < far - 1:
                way = 1 if is_east else -1j
                for end, offset in zip(ends, (-1.1, 1.1 + CAPITAL * type.size), strict=True):
                    parts.append(straight(text, type, end + way * 1j * offset, way=way))
    squares = f"Grid squares of {step / metres:g} {unit}"
    return Layer("Grid", [Lines(lines, inks.water_names, 0.11, opacity=0.6), *parts]), squares


def _streets(country: Country, inks: Inks) -> list[Part]:
    """Only at a scale where a house can be seen."""
    if not country.found("town") or country.metres_per_unit**2 * SMALLEST_HOUSE > 400:
        return []
    streets = [each.points for each in country.found("street")]
    plots = [each.points for each in country.found("plot") if area(each.points) >= SMALLEST_HOUSE]
    houses = [plot + (plot[:-1].mean() - plot) * 0.3 for plot in plots]
    return [
        Lines(streets, inks.ink, 0.42),
        Lines(streets, inks.paper, 0.26),
        Lines(houses, fill=inks.ink),
    ]
