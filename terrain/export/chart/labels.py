"""Each name takes the clearest of its places that no earlier one touches, or is left out."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from terrain.draw.layers import Inscription, Layer, Points, Type
from terrain.draw.polylines import along, evenly, length, normals, relaxed
from terrain.draw.scene import Bounds
from terrain.draw.typefaces import Boxes, able, letter_boxes, straight, touching, width_of
from terrain.export.chart.rasters import Raster

Option = tuple[Inscription, float]  # a place for a name, and what counts against it
GAP = 0.45  # units between two names, at least
CAPITAL = 0.66  # a capital letter's height, in ems
CLUTTER_COST = 4  # of a name that is wholly over other line work
MOST_BEND = 0.42  # radians from one letter to the next
MOST_TRIED = 24  # places along one line


class Labels:
    def __init__(self, bounds: Bounds, clutter: Raster) -> None:
        self.bounds, self.clutter = bounds.grown(-1), clutter
        self.placed: dict[str, list[Inscription]] = {}
        self.left_out: dict[str, list[str]] = {}
        self._boxes: Boxes = np.empty((0, 4))

    def reserve(self, boxes: Iterable[tuple[float, ...]] | Boxes) -> None:
        self._boxes = np.vstack((self._boxes, np.reshape(list(boxes), (-1, 4))))

    def place(self, kind: str, options: Iterable[Option]) -> Inscription | None:
        best, least = None, np.inf
        for inscription, cost in options:
            if cost >= least:
                continue
            boxes = letter_boxes(inscription)
            centres = (boxes[:, 0] + boxes[:, 2] + 1j * (boxes[:, 1] + boxes[:, 3])) / 2
            probes = centres + inscription.type.size * 0.3j * np.array((-1, 0, 1))[:, None]
            cost += CLUTTER_COST * float(self.clutter.at(probes).mean())
            if cost < least and self.is_free(boxes):
                best, least = inscription, cost
        if best:
            self.placed.setdefault(kind, []).append(best)
            self.reserve(letter_boxes(best))
        return best

    def layers(self) -> list[Layer]:
        return [Layer(f"{kind.title()} names", names) for kind, names in self.placed.items()]

    def has_room(self, box: Bounds) -> bool:
        return self.is_free(np.array([box]))

    def is_free(self, boxes: Boxes) -> bool:
        low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
        inside = (low >= self.bounds[:2]).all() and (high <= self.bounds[2:]).all()
        near = self._boxes[touching(self._boxes, np.hstack((low, high))[None], GAP)]
        return bool(inside and not touching(boxes, near, GAP).any())


def beside(text: str, type: Type, sign: Bounds) -> Iterator[Option]:
    """Round a sign: best to its right, then above and below, then a little farther off."""
    for farther in (0, 1.6, 3.6):
        left, top, right, bottom = sign.grown(GAP + 0.15 + farther)
        (x, y), size = sign.centre, type.size
        level, over, under = y + size * CAPITAL / 2, top - size * 0.25, bottom + size * 0.87
        places = (
            *((right, level, 0), (x, under, 0.5), (x, over, 0.5), (left, level, 1)),
            *((right, top + size / 4, 0), (right, bottom + size / 2, 0)),
            *((left, top + size / 4, 1), (left, bottom + size / 2, 1)),
        )
        for rank, (across, down, align) in enumerate(places):
            yield straight(text, type, complex(across, down), align), rank * 0.05 + farther * 0.35


def across(
    text: str, type: Type, centre: complex, reach: float, arch: float = 0
) -> Iterator[Option]:
    """Level or gently arched, within reach of a point."""
    for x, y in sorted(product(np.linspace(-1, 1, 7), repeat=2), key=lambda at: np.hypot(*at)):
        label = straight(text, type, centre + complex(x, y) * reach + 0.5j * CAPITAL * type.size)
        if arch:
            (start, end), t = label.baseline, np.linspace(0, 1, 25)
            baseline = start + (end - start) * (t * 1.02 - 4j * arch * (t * (1 - t) - 0.125))
            label = label._replace(baseline=baseline)
        yield label, float(np.hypot(x, y)) * 0.3


def following(
    text: str, type: Type, line: Points, offsets: tuple[float, ...], best_at: float = 0.5
) -> Iterator[Option]:
    """Along a line, upright, with the letters' middles that far above it."""
    type, size = able(text, type), type.size
    width, true = width_of(text, type), evenly(line, size / 2)
    line, total = relaxed(true, 14), length(true)
    span = width + 1.5 * size
    if length(line) < span:
        return
    starts = np.linspace(0, length(line) - span, min(MOST_TRIED, int(total / size) + 1))
    for start in starts.tolist():
        part = along(line, start + np.linspace(0, span, max(4, round(2 * span / size))))
        part = relaxed(part if part[-1].real > part[0].real else part[::-1], 3)
        headings = np.unwrap(np.angle(np.diff(part)))
        bend = np.abs(np.diff(headings))
        if 2 * bend.max() > MOST_BEND or np.abs(headings).max() > 1.85:
            continue
        cost = bend.sum() * 0.45 + abs((start + span / 2) / total - best_at) * 0.7
        cost += 0.25 * abs(headings.mean())
        for rank, offset in enumerate(offsets):
            baseline = part + normals(part) * (offset - CAPITAL * size / 2)
            if (slack := length(baseline) - width) > 0.2:
                baseline = along(baseline, np.linspace(slack / 2, width + slack, len(part)))
                yield Inscription(text, type, baseline), float(cost) + 0.1 * rank


def lengthened(line: Points, least: float) -> Points:
    """Carried straight on at both ends, to that length."""
    more, way = max(0, least - length(line)) / 2, np.exp(1j * np.angle(line[-1] - line[0]))
    return np.concatenate(([line[0] - more * way], line, [line[-1] + more * way]))
