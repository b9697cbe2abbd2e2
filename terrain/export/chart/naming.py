"""Which names a chart carries, in what type, and in what order they choose their places."""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np

from terrain.draw.layers import Points, Stamp, Stamps, Symbol, Type
from terrain.draw.polylines import along, area, evenly, length, relaxed
from terrain.draw.scene import Bounds
from terrain.draw.typefaces import width_of
from terrain.export.chart.country import Country, Found
from terrain.export.chart.inks import Inks
from terrain.export.chart.labels import Labels, Option, across, beside, following, lengthened
from terrain.export.chart.rasters import Raster
from terrain.export.chart.towns import RANKS

TOWN_SIZES = dict(zip(RANKS, (5.2, 4.2, 3.6, 3.1, 2.7), strict=True))
SANS_SHRINKS = 0.78  # its letters are larger and wider than the serif's
SMALLEST_NAMED_LAKE = 9  # square units
MOST_LAKES = 12
SEA_ROOM = 6  # units


class Signs:
    """The towns' signs, greatest first, without those that would cover a greater one."""

    def __init__(self, country: Country, inks: Inks, draw: Callable[[Inks, str], Symbol]) -> None:
        self.symbols = [draw(inks, rank) for rank in RANKS]
        self.towns: list[tuple[Found, Bounds]] = []
        self.crowded_out: list[str] = []
        for town in sorted(country.found("town"), key=_rank):
            points = np.concatenate(
                [line for part in self.symbols[_rank(town)] for line in part.lines]
            )
            x, y = points.real + town.at.real, points.imag + town.at.imag
            box = Bounds(x.min(), y.min(), x.max(), y.max())
            if any(_meet(box, other) for _, other in self.towns):
                self.crowded_out.append(town.name)
            else:
                self.towns.append((town, box))

    @property
    def stamps(self) -> Stamps:
        return Stamps(self.symbols, [Stamp(_rank(town), town.at, 1) for town, _ in self.towns])

    @property
    def legend(self) -> list[tuple[str, Symbol]]:
        ranks = sorted({_rank(town) for town, _ in self.towns})
        return [(RANKS[rank].title(), self.symbols[rank]) for rank in ranks]


def _rank(town: Found) -> int:
    return RANKS.index(town.properties["rank"])


def _meet(a: Bounds, b: Bounds) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


def line_work(country: Country) -> Raster:
    """Where a name would hide something: 1 on a coast, and less on a river or road."""
    blank = Raster.blank(country.sheet.map, 2)
    ways = blank.stroked([*(each.line for each in country.rivers), *country.roads], 1.5)
    shores = blank.stroked([*country.coasts, *country.lakes], 2)
    return blank.holding(np.maximum(shores.values, 0.7 * ways.values))


class Naming:
    def __init__(self, country: Country, inks: Inks, clutter: Raster, signs: Signs) -> None:
        self.country, self.inks, self.signs = country, inks, signs
        self.labels = Labels(country.sheet.map, clutter)
        self.labels.reserve(box for _, box in signs.towns)
        if signs.crowded_out:
            self.labels.left_out["town"] = list(signs.crowded_out)
        self.summits: list[complex] = []  # of the peaks that found room for a name

    def everything(self, mountains: list[Bounds] | None) -> None:
        """Where mountains are drawn, a peak's name stands by one. Otherwise it has its height."""
        for town, box in self.signs.towns:
            rank = town.properties["rank"]
            type = self._type(TOWN_SIZES[rank], self.inks.bold if rank in RANKS[:2] else "")
            self._place("town", town.name, beside(town.name, type._replace(tracking=0.03), box))
        for place in self.country.found("place"):
            self._place(
                "place",
                place.name,
                across(place.name, self._type(3.4, "italic", 0.05), place.at, 6),
            )
        self._seas()
        self._ranges()
        self._rivers()
        self._lakes()
        self._peaks(mountains)

    def _type(self, size: float, face: str = "", tracking: float = 0) -> Type:
        face = face or self.inks.face
        size *= SANS_SHRINKS if face.startswith("sans") else 1
        return Type(face, size, self.inks.ink, tracking, self.inks.halo)

    def _water(self, size: float, tracking: float) -> Type:
        return self._type(size, "italic", tracking)._replace(colour=self.inks.water_names)

    def _place(self, kind: str, text: str, options: Iterable[Option]) -> bool:
        if text and not (is_placed := self.labels.place(kind, options) is not None):
            self.labels.left_out.setdefault(kind, []).append(text)
        return bool(text) and is_placed

    def _seas(self) -> None:
        heights, room = self.country.heights, self.country.sheet.map.grown(-SEA_ROOM)

        def afloat(options: Iterable[Option], cost: float) -> Iterable[Option]:
            """Never over land, and best well away from it and from the frame."""
            for label, own in options:
                middles = along(label.baseline, np.linspace(0, length(label.baseline), 40))
                middles -= 0.3j * label.type.size
                ways = np.array((1, 1j, -1, -1j))[:, None]
                if heights.at(middles + ways * 0.6 * label.type.size).max() <= 0:
                    is_cramped = middles.real.min() < room.left or middles.real.max() > room.right
                    is_inshore = heights.at(middles + ways * (SEA_ROOM + 3)).max() > 0
                    yield label, own + cost + 0.8 * is_cramped + 0.7 * is_inshore

        for sea in self.country.found("sea"):
            reach = sea.properties["radius"] / self.country.metres_per_unit
            is_bay = sea.properties["type"] == "bay"
            text, size = (sea.name, 4.4) if is_bay else (sea.name.upper(), 5.4)
            types = [self._water(size * k, 0.3 * k * k)._replace(halo=None) for k in (1, 0.8, 0.62)]
            options = (
                afloat(across(text, type, sea.at, reach, 0.05), 0.45 * rank)
                for rank, type in enumerate(types)
            )
            self._place("sea", text, chain.from_iterable(options))

    def _ranges(self) -> None:
        for found in self.country.found("range"):
            text, type = found.name.upper(), self._type(4.1, "", 0.26)
            spine = relaxed(evenly(lengthened(found.points, 1.25 * width_of(text, type)), 3), 60)
            self._place("range", text, following(text, type, spine, (0, -6, 6, -11, 11)))

    def _rivers(self) -> None:
        courses: dict[str, list[Points]] = {}
        for river in self.country.rivers:
            courses.setdefault(river.name, []).append(river.line)
        for name, lines in courses.items():
            options = (
                (label, cost + (size < 3))
                for size in (3.1, 2.5)
                for line in lines[:4]
                for label, cost in following(name, self._water(size, 0.07), line, (2.3, -2.3), 0.6)
            )
            self._place("river", name, options)

    def _lakes(self) -> None:
        lakes = sorted(self.country.found("lake"), key=lambda lake: -area(lake.points))
        named: set[str] = set()
        for lake in lakes[:MOST_LAKES]:
            if lake.name in named or area(lake.points) < SMALLEST_NAMED_LAKE:
                continue
            named.add(lake.name)
            type, middle = self._water(3, 0.04), complex(lake.points.mean())
            reach = np.abs(lake.points - middle).mean()
            sign = Bounds(middle.real, middle.imag, middle.real, middle.imag).grown(reach)
            options = chain(
                across(lake.name, type, middle, reach / 2), beside(lake.name, type, sign)
            )
            self._place("lake", lake.name, options)

    def _peaks(self, mountains: list[Bounds] | None) -> None:
        type = self._type(2.9, "" if mountains is None else "italic", 0.03)
        for peak in self.country.found("peak"):
            x, y, text = peak.at.real, peak.at.imag, peak.name
            sign = Bounds(x, y, x, y).grown(1)
            if mountains is None:
                text += f" {peak.properties['height']:.0f}"
            else:
                near = (each for each in mountains if _meet(each, sign.grown(2)))
                sign = next(near, sign)
            if self._place(
                "peak", text, beside(text, type, sign) if self.labels.has_room(sign) else ()
            ):
                self.labels.reserve([sign])
                self.summits.append(peak.at)
