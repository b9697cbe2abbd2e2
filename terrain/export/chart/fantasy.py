"""The drawn chart, in colour on parchment or in black ink alone."""

from collections.abc import Iterator

import numpy as np

from terrain.draw.layers import Layer, Lines, Part, Stamp, Stamps, Symbol
from terrain.draw.polylines import ribbon, thinned
from terrain.draw.scene import Bounds
from terrain.draw.typefaces import letter_boxes, touching
from terrain.export.chart import furniture
from terrain.export.chart.country import Country, Detail
from terrain.export.chart.inks import WHITE, Inks
from terrain.export.chart.labels import Labels
from terrain.export.chart.naming import Naming, Signs, line_work
from terrain.export.chart.overlay import cell_grid
from terrain.export.chart.planting import Planted, Planter
from terrain.export.chart.rasters import TOLERANCE, Raster
from terrain.export.chart.sheet import ring_of
from terrain.export.chart.symbols import KINDS, LUCK
from terrain.export.chart.towns import buildings
from terrain.export.chart.wash import parchment

DETAIL = Detail(density=2.6, least_basin=150, road_smoothing=50)
OFFING = 16  # units from the coast in which the sea is marked
# Each ripple's distance from the coast, weight and dashes.
RIPPLES = (
    (0.85, 0.17, ()),
    (1.8, 0.14, ()),
    (3, 0.12, (22, 1, 9, 1.4)),
    (4.6, 0.1, (7, 1.6, 3, 2, 11, 2.4)),
    (6.7, 0.09, (2.4, 2.6, 0.8, 3.2, 4, 3)),
)
RHUMBS = 32
BUSY = {"mountain": 0.5, "snowy mountain": 0.6, "hill": 0.15}  # what a name pays to displace one


def fantasy(country: Country, inks: Inks, title: str) -> tuple[list[Layer], Labels]:
    sheet, signs = country.sheet, Signs(country, inks, buildings)
    planter = Planter(country, [ring_of(box) for _, box in signs.towns])
    peaks = planter.mountains()
    trees, woods = planter.woods()
    relief = peaks + planter.hills()
    naming = Naming(country, inks, _clutter(country, relief), signs)
    naming.everything([Bounds(*each.core) for each in peaks])
    labels, art = naming.labels, Art(country, inks, naming.labels)
    plants = art.stamps([*trees, *planter.open_ground()])
    mountains = art.stamps(relief)

    is_plain, is_open = inks.paper == WHITE, country.is_in_open_sea
    offing = (
        country.heights.holding(country.heights.values > 0)
        .padded(OFFING, mode="edge")
        .distances(OFFING)
    )
    on_map, waters = [ring_of(sheet.map)], ring_of(sheet.frame if is_open else sheet.map)
    road = Lines(country.roads, inks.road, 0.38, dashes=(1.3, 0.95))
    rivers = [thinned(ribbon(each.line, each.widths), TOLERANCE / 2) for each in country.rivers]
    key = [*signs.legend, *[("Road", furniture.sample_line(road))] * bool(road.lines)]
    key += [("River", furniture.sample_line(Lines([], inks.water, 0.45)))] * bool(rivers)
    key += [*art.legend()] or [("Coast", furniture.sample_line(Lines([], inks.ink, 0.4)))]
    layers = [
        Layer("Paper", [] if is_plain else [parchment(country, inks, offing, woods)]),
        Layer(
            "Rhumb lines",
            _rhumbs(sheet.compass, sheet.page, inks) if is_open else [],
            [waters, *country.coasts],
        ),
        Layer("Ripples", [*_ripples(offing, inks)], [waters]),
        Layer(
            "Rivers",
            [
                Lines(country.crossings, inks.water, 0.3),
                *(Lines([each], fill=inks.water) for each in rivers),
            ],
            on_map,
        ),
        Layer("Lakes", _lakes(country, inks), on_map),
        Layer("Coast", [Lines(country.coasts, inks.ink, 0.4)], on_map),
        Layer("Woods and plains", [plants], on_map),
        Layer("Mountains", [mountains], on_map),
        Layer("Roads", [road], on_map),
        *cell_grid(country, inks, labels),
        Layer("Towns", [signs.stamps], on_map),
        *labels.layers(),
        furniture.frame(sheet, sheet.frame if is_open else sheet.map, inks, chequered=True),
        furniture.title(title, sheet.title, inks, ornate=True),
        furniture.compass(sheet.compass, inks, ornate=True),
        furniture.scale_bar(country, inks),
        furniture.legend(key, sheet.legend, inks, boxed=True),
    ]
    return layers, labels


class Art:
    """This chart's own drawings of each kind of symbol."""

    def __init__(self, country: Country, inks: Inks, labels: Labels) -> None:
        self._country, self._used = country, set[str]()
        self._symbols: list[Symbol] = []
        self._first: dict[str, int] = {}
        for name, kind in KINDS.items():
            self._first[name] = len(self._symbols)
            self._symbols += [kind.draw(inks, luck) for luck in country.chance(kind.variants, LUCK)]
        self._names = [letter_boxes(each) for kind in labels.placed.values() for each in kind]

    def stamps(self, planted: list[Planted]) -> Stamps:
        """From the back to the front, without those that would stand behind a name."""
        planted = sorted(planted, key=lambda each: each.at.imag)
        boxes = np.reshape([each.core for each in planted], (-1, 4))
        is_hidden = np.zeros(len(planted), bool)
        for name in self._names:
            whole = np.hstack((name[:, :2].min(axis=0), name[:, 2:].max(axis=0)))[None]
            near = touching(boxes, whole)
            is_hidden[near] |= touching(boxes[near], name)
        luck = self._country.chance(1, len(planted) + 1)[0].tolist()
        shown = [(planted[at], luck[at]) for at in np.flatnonzero(~is_hidden).tolist()]
        self._used |= {each.kind for each, _ in shown}
        stamps = [
            Stamp(self._first[kind] + int(draw * KINDS[kind].variants), at, scale)
            for (kind, at, scale), draw in shown
        ]
        return Stamps(self._symbols, stamps)

    def legend(self) -> Iterator[tuple[str, Symbol]]:
        for name, kind in KINDS.items():
            if name in self._used:
                scale = min(1.5, 4.6 / kind.height, 4 / kind.half_width)
                parts = self._symbols[self._first[name]]
                yield (
                    kind.legend,
                    tuple(
                        part._replace(
                            lines=[(line + 0.5j * kind.height) * scale for line in part.lines],
                            weight=part.weight * scale,
                        )
                        for part in parts
                    ),
                )


def _clutter(country: Country, relief: list[Planted]) -> Raster:
    clutter = line_work(country)
    for each in relief:
        left, top, right, bottom = each.box
        rows, columns = clutter.samples(np.array((complex(left, top), complex(right, bottom))))
        window = clutter.values[
            slice(*rows.astype(int).clip(0)), slice(*columns.astype(int).clip(0))
        ]
        np.maximum(window, BUSY[each.kind] * each.scale, out=window)
    return clutter


def _ripples(offing: Raster, inks: Inks) -> Iterator[Lines]:
    for distance, weight, dashes in RIPPLES:
        lines = offing.blurred(distance / 6).contours(distance, 2)
        yield Lines(lines, inks.water, weight, dashes=dashes)


def _lakes(country: Country, inks: Inks) -> list[Part]:
    inside = country.lake_depth.holding(country.lake_depth.values <= 0).distances(3).blurred(0.3)
    ripples = [line for distance in (0.9, 1.9) for line in inside.contours(distance, 1)]
    return [Lines(country.lakes, inks.ink, 0.26, inks.lake), Lines(ripples, inks.water, 0.1)]


def _rhumbs(rose: Bounds, page: Bounds, inks: Inks) -> list[Part]:
    """The lines of a portolan, from the compass rose over all the sea."""
    ways = np.exp(2j * np.pi * np.arange(RHUMBS) / RHUMBS)[:, None]
    start = min(min(rose.width, rose.height) / 2, 1.3 * furniture.LARGEST_ROSE)
    lines = complex(*rose.centre) + ways * np.array((start, page.width + page.height))
    return [
        Lines(list(lines[::2]), inks.ink, 0.12, opacity=0.3),
        Lines(list(lines[1::2]), inks.accent, 0.1, opacity=0.26),
    ] * (inks.paper != WHITE)
