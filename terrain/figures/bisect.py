"""Bisection: the curve, and under it the brackets closing on the root."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from terrain.draw.lettering import text_width
from terrain.draw.scene import Point, Scene
from terrain.figures.figure import Figure, Frame
from terrain.figures.page import room_aspect
from terrain.figures.settings import Bisect
from terrain.recursion.bisection import Halving, find_root
from terrain.recursion.formula import Function, read_formula
from terrain.wording import counted, shortened

DEFAULT_FUNCTION, DEFAULT_ENDS = "x^3 - 2x - 5", (2.0, 3.0)
WIDTH, HEIGHT, PITCH = 720, 340, 28
SLIDE_HEIGHT, TABLE_WIDTH, TABLE_HEIGHT = 250, 250, 330
MOST_BRACKETS, SAMPLES = 8, 720


def make(settings: Bisect) -> Figure:
    text = DEFAULT_FUNCTION if settings.expr is None else settings.expr.strip()
    f = read_formula(text)
    low, high = sorted(end for end in (settings.a, settings.b) if end is not None) or DEFAULT_ENDS
    root, steps = find_root(f, low, high, settings.tolerance)
    drawn = steps[:MOST_BRACKETS]
    outcome = f"f({root:.11g}) = {f(root):.3g}, after {counted(len(steps), 'halving')}"
    graph = _Graph(f, low, high, room_aspect(settings))

    def film() -> Iterator[Frame]:
        for count, step in enumerate(drawn, 1):
            sign = "below" if step.value < 0 else "above" if step.value else "exactly"
            yield Frame(graph.draw(drawn[:count]), f"Halving {count}: f is {sign} zero", 1.3)
        yield Frame(graph.draw(drawn, root), outcome)

    return Figure(
        settings,
        {"root": root, "value": f(root), "steps": [step._asdict() for step in steps]},
        f"Root {root!r}: f is {f(root):.3g} there, after {counted(len(steps), 'halving')}.",
        f"Bisection of f(x) = {shortened(text, 60)}",
        lambda: Frame(graph.draw(drawn, root), outcome),
        film,
        f"The first {len(drawn)} of {len(steps)} brackets are drawn." if drawn != steps else "",
    )


def _graph_size(aspect: float | None) -> tuple[float, float]:
    """On a slide, lower and wider, so that the graph and its table together fill the room."""
    if aspect is None or aspect < 1:
        return WIDTH, HEIGHT
    whole = aspect * (SLIDE_HEIGHT + TABLE_HEIGHT)
    return min(max(WIDTH, whole - TABLE_WIDTH), 2 * WIDTH), SLIDE_HEIGHT


class _Graph:
    def __init__(self, f: Function, low: float, high: float, aspect: float | None) -> None:
        self.f, self.low, self.high = f, low, high
        self.width, self.height = _graph_size(aspect)
        xs = [low + (high - low) * i / SAMPLES for i in range(SAMPLES + 1)]
        self.samples = [(x, f(x)) for x in xs]
        # Scaled to nearly all of the curve, so that a spike does not flatten the rest.
        ys = sorted(y for _, y in self.samples if not math.isnan(y))
        usual = ys[len(ys) // 25], ys[-1 - len(ys) // 25]
        reach = usual[1] - usual[0]
        kept = [y for y in ys if usual[0] - reach <= y <= usual[1] + reach]
        bottom, top = (max(-1e300, min(y, 1e300)) for y in (min(0, *kept), max(0, *kept)))
        room = (top - bottom) / 14 if top - bottom > 1e-300 else 1
        self.bottom, self.top = bottom - room, top + room
        self.axes = self._axes()

    def _at(self, x: float, y: float = 0) -> Point:
        down = (self.top - max(self.bottom, min(y, self.top))) / (self.top - self.bottom)
        return (x - self.low) / (self.high - self.low) * self.width, down * self.height

    def _axes(self) -> Scene:
        scene = Scene()
        for y, text in _ticks(self.bottom, self.top, 7):
            down = self._at(self.low, y)[1]
            scene.line([(0, down), (self.width, down)], "rule", 1)
            scene.label(text, (-12, down), 15, "muted", "end")
        ticks = _ticks(self.low, self.high, 10)
        crowded = any(text_width(text, 15) > self.width / 11 for _, text in ticks)
        for x, text in _ticks(self.low, self.high, 4) if crowded else ticks:
            across = self._at(x)[0]
            scene.line([(across, 0), (across, self.height)], "rule", 1)
            scene.label(text, (across, self.height + 17), 15, "muted")
        zero = self._at(self.low)[1]
        scene.line([(0, self.height), (0, 0)], "muted")
        scene.arrow([(0, zero), (self.width + 22, zero)], "muted", 1.5)
        scene.label("x", (self.width + 34, zero), 17, "muted")
        scene.label("f(x)", (0, -16), 17, "muted")
        for seen, run in groupby(self.samples, lambda xy: self.bottom <= xy[1] <= self.top):
            if seen:
                scene.line([self._at(x, y) for x, y in run], "blue", 3)
        return scene

    def draw(self, steps: Sequence[Halving], root: float | None = None) -> Scene:
        scene, first = Scene(), self.height + 76.0
        if steps and root is None:
            left, right = self._at(steps[-1].low)[0], self._at(steps[-1].high)[0]
            scene.box(
                ((left + right) / 2, self.height / 2),
                right - left,
                self.height,
                "pale blue",
                radius=0,
            )
        scene.place(self.axes)
        middles = [f"{step.middle:.{_digits(self.low, self.high) + 6}g}" for step in steps]
        column = self.width + 60 + max([110, *(text_width(text, 15) for text in middles)])
        for text, x in (("middle", self.width + 34), ("f(middle)", column)) if steps else ():
            scene.label(text, (x, first - PITCH), 15, align="start", bold=True)
        for i, step in enumerate(steps):
            y = first + i * PITCH
            left, middle, right = (self._at(x)[0] for x in (step.low, step.middle, step.high))
            scene.label(str(i + 1), (-12, y), 15, align="end", bold=True)
            scene.line([(0, y), (self.width, y)], "rule", 1)
            scene.box(((left + right) / 2, y), right - left, 16, "pale blue", "blue", radius=2)
            scene.line([(middle, y - 9), (middle, y + 9)], "orange", 2.5)
            scene.label(middles[i], (self.width + 34, y), 15, align="start")
            scene.label(f"{step.value:+.4g}", (column, y), 15, "muted", "start")
            if self.bottom <= step.value <= self.top:
                scene.dashes(
                    self._at(step.middle), self._at(step.middle, step.value), "orange", 1.5
                )
                scene.disc(self._at(step.middle, step.value), 4.5, "orange", "paper")
        if root is not None:
            x, y = self._at(root)
            scene.disc((x, y), 7.5, "green", "paper")
            rising = self.f(self.low) < self.f(self.high)
            on_right = x < self.width / 2
            at = (x + (14 if on_right else -14), y + (18 if rising == on_right else -18))
            scene.label("root", at, 17, "green", "start" if on_right else "end", bold=True)
        return scene


def _digits(low: float, high: float) -> int:
    """The leading digits that all numbers in the range share."""
    return max(0, math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))))


def _ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    power = 10.0 ** math.floor(math.log10(max(1e-305, (high - low) / most)))
    step = next(power * m for m in (1, 2, 5, 10, 20) if (high - low) / (power * m) <= most + 1e-9)
    values = (
        i * step for i in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    )
    return [(value, f"{value:.{_digits(low, high) + 4}g}") for value in values]
