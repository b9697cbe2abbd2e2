"""What stands round the map: frame, title, compass rose, scale bar and legend."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from terrain.draw.layers import Layer, Lines, Part, Points, Stamp, Stamps, Symbol
from terrain.draw.polylines import circle, rectangle
from terrain.draw.scene import Bounds
from terrain.draw.typefaces import straight, width_of
from terrain.export.chart.country import Country
from terrain.export.chart.inks import Inks
from terrain.export.chart.labels import CAPITAL
from terrain.export.chart.sheet import Sheet, ring_of

Key = Sequence[tuple[str, Symbol]]
PADDING = 5  # units between a panel's edge and what it holds
LARGEST_TITLE, LARGEST_ROSE = 14, 27
CHEQUER = 1.7  # the width of the chequered border
ROW, SAMPLE = 6.6, 11  # a legend's row, and the width for its symbol
METRES_PER_MILE, METRES_PER_FOOT = 1609.344, 0.3048


def round_below(limit: float) -> float:
    """The greatest of 1, 2, 5, 10 and so on that is no more than the limit."""
    power = 10.0 ** math.floor(math.log10(limit))
    return next((power * factor for factor in (5, 2) if power * factor <= limit), power)


def frame(sheet: Sheet, inner: Bounds, inks: Inks, *, chequered: bool) -> Layer:
    """A border round `inner`, and two rules round the sheet."""
    parts = [Lines([ring_of(inner)], inks.ink, 0.35)]
    if chequered:
        parts = [Lines([ring_of(inner), ring_of(inner.grown(CHEQUER))], inks.ink, 0.25, inks.lit)]
        checks = []
        for start, end in pairwise(ring_of(inner).tolist()):
            if run := abs(end - start):
                stops = np.linspace(start, end, 2 * round(run / 22) + 2).reshape(-1, 2)
                checks += list(
                    np.hstack((stops, stops[:, ::-1] - 1j * CHEQUER * (end - start) / run))
                )
        parts.append(Lines(checks, fill=inks.ink))
    gap = 3.4 if chequered and inner == sheet.frame else 6.5
    rules = ((gap, 0.8), (gap + 1.2, 0.2))
    parts += [Lines([ring_of(sheet.frame.grown(by))], inks.ink, weight) for by, weight in rules]
    return Layer("Frame", parts)


def title(text: str, room: Bounds, inks: Inks, *, ornate: bool) -> Layer:
    if not text.split():
        return Layer("Title", [])
    type = inks.type(1, "bold", 0.07 if ornate else 0.02)
    room = room.grown(-PADDING)
    width = room.width - (min(44, room.width / 4) if ornate else 0)
    choices = [_broken(text, count) for count in (1, 2, 3, 4)]
    sizes = [
        min(
            LARGEST_TITLE * (1 if ornate else 0.7),
            room.height / (1.25 * len(lines) + 0.7),
            width / max(width_of(each, type) for each in lines),
        )
        for lines in choices
    ]
    # Another line is worth it only for much larger letters.
    size, lines = max(
        zip(sizes, choices, strict=True), key=lambda each: each[0] * 0.8 ** len(each[1])
    )
    type, middle = type._replace(size=size), complex(*room.centre)
    rises = (np.arange(len(lines)) - (len(lines) - 1) / 2) * 1.25 * size + CAPITAL * size / 2
    parts: list[Part] = [
        straight(line, type, middle + 1j * rise) for line, rise in zip(lines, rises, strict=True)
    ]
    if ornate:
        half = complex(
            max(width_of(each, type) for each in lines) / 2 + 0.45 * size,
            (0.625 * len(lines) + 0.22) * size,
        )
        parts[:0] = _scroll(
            middle, half, min(1.1 * size, (room.width - 2 * half.real) / 2 + 2), inks
        )
    return Layer("Title", parts)


def _broken(text: str, count: int) -> list[str]:
    """In at most that many lines, of about one length."""
    from textwrap import wrap

    widths = range(max(1, len(text) // count), len(text) + 1)
    options = (
        wrap(text, width, break_long_words=False, break_on_hyphens=False) for width in widths
    )
    return next(lines for lines in options if len(lines) <= count)


def _scroll(middle: complex, half: complex, tail: float, inks: Inks) -> Iterator[Lines]:
    """A banner whose forked ends fold behind it."""
    x, y, drop = half.real, half.imag, min(half.imag * 0.36, 4)
    fold = tail * 0.45
    end = (
        np.array(
            (
                x - fold - y * 1j,
                x + tail - y * 1j,
                x + tail * 0.55,
                x + tail + y * 1j,
                x - fold + y * 1j,
            )
        )
        + drop * 1j
    )
    crease = np.array((x + y * 1j, x - fold + (y + drop) * 1j, x - fold + y * 1j))
    for shape, fill in ((end, inks.hill), (crease, inks.ink)):
        yield Lines([middle + shape, middle - shape.conj()], inks.ink, 0.35, fill)
    yield Lines([rectangle(middle - half, 2 * half)], inks.ink, 0.45, inks.lit)
    rules = [middle + np.array((1.2 - x, x - 1.2)) + side * (y - 1.1) * 1j for side in (-1, 1)]
    yield Lines(rules, inks.accent, 0.2)


def compass(room: Bounds, inks: Inks, *, ornate: bool) -> Layer:
    reach = min(min(room.width, room.height) / 2 - 2, LARGEST_ROSE * (1.25 if ornate else 0.7))
    radius, centre = reach / 1.25, complex(*room.centre)
    ticks = np.exp(2j * np.pi * np.arange(64) / 64)
    parts: list[Part] = [
        Lines([circle(centre, radius * 0.76, 96)], inks.ink, 0.35, inks.lit),
        Lines([circle(centre, radius * share, 96) for share in (0.69, 0.42)], inks.ink, 0.15),
        Lines([centre + way * radius * np.array((0.69, 0.76)) for way in ticks], inks.ink, 0.15),
    ]
    points = ((8, 0.5, 0.58, 0.07), (4, 0.5, 0.76, 0.11), (4, 0, 1, 0.14))
    for count, turn, tip, waist in points if ornate else points[2:]:
        for number in range(count):
            way = -1j * radius * np.exp(2j * np.pi * (number + turn) / count)
            dark = inks.accent if count == 8 or (tip == 1 and number == 0) else inks.ink
            for side, fill in ((1j, dark), (-1j, inks.lit)):
                blade = centre + way * np.array((0, waist * (1 + side), tip))
                parts.append(Lines([blade], inks.ink, 0.18, fill))
    parts.append(Lines([circle(centre, radius * 0.045)], inks.ink, 0.18, inks.lit))
    type = inks.type(radius * 0.2, inks.bold)
    for letter, way in zip("NESW", (-1j, 1, 1j, -1), strict=True):
        parts.append(
            straight(letter, type, centre + way * radius * 1.14 + 0.5j * CAPITAL * type.size)
        )
    return Layer("Compass", parts)


def scale_bar(country: Country, inks: Inks, remarks: Sequence[str] = ()) -> Layer:
    """One bar in metres and one in miles or feet, from a common zero."""
    sheet, per_unit = country.sheet, country.metres_per_unit
    room = sheet.scale.grown(-PADDING)
    longest = min(room.width - 16, 80) * per_unit
    measures = (
        ("km", 1000) if longest >= 2000 else ("m", 1),
        ("miles", METRES_PER_MILE) if longest >= 2 * METRES_PER_MILE else ("feet", METRES_PER_FOOT),
    )
    steps = [round_below(longest / metres / 2.5) for _, metres in measures]
    counts = [
        int(longest / metres / step) for (_, metres), step in zip(measures, steps, strict=True)
    ]
    runs = [step * metres / per_unit for (_, metres), step in zip(measures, steps, strict=True)]
    width = max(run * count for run, count in zip(runs, counts, strict=True)) + 9
    ratio = float(f"{per_unit * 1000 / sheet.unit:.3g}")
    lines = [f"Scale 1:{ratio:,.0f}" if ratio >= 100 else f"Scale 1:{ratio:g}", *remarks]
    start = complex(room.centre[0] - width / 2, room.centre[1] - 2.2 * len(lines))
    type = inks.type(2.9 if inks.face == "serif" else 2.3)
    parts: list[Part] = []
    for (name, _), step, count, run, side in zip(
        measures, steps, counts, runs, (-1, 1), strict=True
    ):
        baseline = 1j * (-2.7 if side < 0 else 2.7 + CAPITAL * type.size)
        for number in range(count):
            block = rectangle(start + number * run, complex(run, 1.3 * side))
            parts.append(
                Lines([block], inks.ink, 0.2, inks.ink if (number + (side > 0)) % 2 else inks.lit)
            )
        numbers = [f"{number * step:,.10g}" for number in range(count + 1)]
        is_crowded = width_of(numbers[-1], type) + 1 > run
        for number in (0, count) if is_crowded else range(count + 1):
            parts.append(straight(numbers[number], type, start + number * run + baseline))
        after = count * run + width_of(numbers[-1], type) / 2 + 1.2
        parts.append(straight(name, type, start + after + baseline, 0))
    for number, line in enumerate(lines):
        parts.append(
            straight(line, type, complex(room.centre[0], start.imag + 11.5 + 4.4 * number))
        )
    return Layer("Scale", parts)


def legend(key: Key, room: Bounds, inks: Inks, *, boxed: bool) -> Layer:
    room, type = room.grown(-PADDING), inks.type(3.2 if inks.face == "serif" else 2.5)
    column = SAMPLE + 4 + max(width_of(name, type) for name, _ in key)

    def size(columns: int) -> complex:
        return complex(columns * column + 4, -(-len(key) // columns) * ROW + 6)

    def fit(columns: int) -> float:
        return min(1, room.width / size(columns).real, room.height / size(columns).imag)

    columns = max(
        range(1, len(key) + 1), key=lambda n: (fit(n), -abs(size(n).real / size(n).imag - 2))
    )
    scale, rows = fit(columns), -(-len(key) // columns)
    corner = complex(*room.centre) - size(columns) * scale / 2
    box = Bounds(corner.real, corner.imag, *_parts(corner + size(columns) * scale))
    parts: list[Part] = [*_plaque(box, inks)] if boxed else []
    stamps = []
    for number, (name, _) in enumerate(key):
        at = corner + complex(2 + number // rows * column, 3 + (number % rows + 0.5) * ROW) * scale
        stamps.append(Stamp(number, at + SAMPLE / 2 * scale, scale))
        baseline = at + complex(SAMPLE + 1, CAPITAL * type.size / 2) * scale
        parts.append(straight(name, type._replace(size=type.size * scale), baseline, 0))
    return Layer("Legend", [*parts, Stamps([symbol for _, symbol in key], stamps)])


def _parts(point: complex) -> tuple[float, float]:
    return point.real, point.imag


def _plaque(box: Bounds, inks: Inks) -> Iterator[Lines]:
    """With its corners scooped out."""

    def outline(bounds: Bounds, radius: float) -> Points:
        quarter = radius * np.exp(1j * np.linspace(np.pi / 2, 0, 7))
        ring = np.concatenate([at + quarter * 1j**n for n, at in enumerate(ring_of(bounds)[:4])])
        return np.append(ring, ring[0])

    yield Lines([outline(box, 2)], inks.ink, 0.45, inks.lit)
    yield Lines([outline(box.grown(-1), 2)], inks.accent, 0.18)


def sample_line(*strokes: Lines) -> Symbol:
    """For a legend: a short wavy line in each of these styles."""
    x = np.linspace(-4, 4, 17)
    return tuple(each._replace(lines=[x + 0.6j * np.sin(x * 0.9)]) for each in strokes)


def sample_area(style: Lines) -> Symbol:
    return (style._replace(lines=[rectangle(-3.5 - 1.8j, 7 + 3.6j)]),)
