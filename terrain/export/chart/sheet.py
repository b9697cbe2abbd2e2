"""How a chart's parts share its paper.

Lengths are in units, which are millimetres on A3. On a larger sheet a unit grows by less than the
sheet does, so that the sheet shows more as well as showing it larger.
"""

from typing import NamedTuple

from terrain.draw.layers import Points
from terrain.draw.polylines import rectangle
from terrain.draw.scene import Bounds
from terrain.options.paper import Paper

MM_PER_INCH = 25.4
A3_WIDTH, GROWTH = 297, 0.4  # units across a sheet go as its width to this power
FEWEST_UNITS, MOST_UNITS = 230, 480
MARGIN = 14  # from the paper's edge to the inside of the frame
HEADER, FOOTER, COLUMN = 26, 46, 74  # the least room for title, key, or both at one side
NARROWEST_FOOTER = 300  # that holds the title too


class Sheet(NamedTuple):
    millimetres: tuple[float, float]
    page: Bounds
    map: Bounds
    title: Bounds
    legend: Bounds
    compass: Bounds
    scale: Bounds

    @property
    def frame(self) -> Bounds:
        return self.page.grown(-MARGIN)

    @property
    def unit(self) -> float:
        """Millimetres."""
        return self.millimetres[0] / self.page.width


def lay_out(paper: Paper, proportion: float) -> Sheet:
    """The arrangement with the largest map, which is `proportion` times as wide as it is tall."""
    width, height = (side * MM_PER_INCH for side in paper.inches)
    shorter = min(width, height)
    units = min(max(A3_WIDTH * (shorter / A3_WIDTH) ** GROWTH, FEWEST_UNITS), MOST_UNITS)
    sheets = [
        arrange(
            size, Bounds(0, 0, size[0] * units / shorter, size[1] * units / shorter), proportion
        )
        for size in [(width, height), (height, width)][: 1 + paper.may_turn]
        for arrange in (_in_bands, _with_column, _with_footer)
    ]
    return max(sheets, key=lambda sheet: round(sheet.map.width, 3))


def _in_bands(size: tuple[float, float], page: Bounds, proportion: float) -> Sheet:
    left, top, right, bottom = frame = page.grown(-MARGIN)
    width = min(frame.width, (frame.height - HEADER - FOOTER) * proportion)
    spare = frame.height - width / proportion - HEADER - FOOTER
    middle, north = frame.centre[0], top + HEADER + spare / 2
    south = north + width / proportion
    first, second = left + 0.44 * frame.width, left + 0.66 * frame.width
    return Sheet(
        size,
        page,
        map=Bounds(middle - width / 2, north, middle + width / 2, south),
        title=Bounds(left, top - 2, right, north - 2),
        legend=Bounds(left, south, first, bottom),
        compass=Bounds(first, south + 3, second, bottom + 2),
        scale=Bounds(second, south, right, bottom),
    )


def _with_column(size: tuple[float, float], page: Bounds, proportion: float) -> Sheet:
    left, top, right, _ = frame = page.grown(-MARGIN)
    width = min(frame.width - COLUMN, frame.height * proportion)
    middle, half = frame.centre[1], width / proportion / 2

    def part(start: float, stop: float) -> Bounds:
        return Bounds(left + width, top + start * frame.height, right, top + stop * frame.height)

    return Sheet(
        size,
        page,
        map=Bounds(left, middle - half, left + width, middle + half),
        title=part(0, 0.24),
        compass=part(0.24, 0.48),
        legend=part(0.48, 0.86),
        scale=part(0.86, 1),
    )


def _with_footer(size: tuple[float, float], page: Bounds, proportion: float) -> Sheet:
    left, top, _, bottom = frame = page.grown(-MARGIN)
    width = min(frame.width, (frame.height - FOOTER) * proportion)
    if frame.width < NARROWEST_FOOTER or frame.height - width / proportion > HEADER + FOOTER:
        return _in_bands(size, page, proportion)
    middle, south = frame.centre[0], top + width / proportion

    def part(start: float, stop: float) -> Bounds:
        return Bounds(left + start * frame.width, south + 3, left + stop * frame.width, bottom + 2)

    return Sheet(
        size,
        page,
        map=Bounds(middle - width / 2, top, middle + width / 2, south),
        legend=part(0, 0.32),
        title=part(0.32, 0.68),
        compass=part(0.68, 0.8),
        scale=part(0.8, 1),
    )


def corner_of(bounds: Bounds) -> complex:
    return complex(bounds.left, bounds.top)


def size_of(bounds: Bounds) -> complex:
    return complex(bounds.width, bounds.height)


def ring_of(bounds: Bounds) -> Points:
    return rectangle(corner_of(bounds), size_of(bounds))
