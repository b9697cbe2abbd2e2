"""Fibonacci numbers and the golden ratio: the spiral of squares, and the ratios closing in."""

import math
from collections.abc import Callable, Iterable

from terrain.draw.lettering import fitted
from terrain.draw.scene import Bounds, Scene
from terrain.draw.theme import ACCENTS, PALE
from terrain.figures.figure import Frame
from terrain.recursion.fibonacci import iterative
from terrain.wording import counted

GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
MOST_SQUARES, MOST_RATIOS = 16, 14
SPIRAL_SIDE = 900
Pictures = tuple[Callable[[], Frame], Callable[[], Iterable[Frame]], str]  # still, film and note


def spiral(n: int) -> Pictures:
    sides = [iterative(k).value for k in range(1, min(n, MOST_SQUARES) + 1)]
    unit = min(240, SPIRAL_SIDE / sum(sides[-2:]))

    def frame(count: int) -> Frame:
        scene, arcs, x, y = Scene(), [], 0.0, 0.0
        for i, side in enumerate(sides[:count]):
            # Turned so that the last square stands at the left.
            radius, angle = side * unit, (len(sides) - i + 1) * math.pi / 2
            middle = angle + math.pi / 4
            centre = (
                x - radius * math.cos(angle + math.pi / 2),
                y - radius * math.sin(angle + math.pi / 2),
            )
            turns = [angle + math.pi / 2 * (1 - step / 48) for step in range(49)]
            arcs += [
                (centre[0] + radius * math.cos(t), centre[1] + radius * math.sin(t)) for t in turns
            ]
            x, y = arcs[-1]
            reach = radius / math.sqrt(2)
            at = (centre[0] + reach * math.cos(middle), centre[1] + reach * math.sin(middle))
            accent = ACCENTS[i % len(ACCENTS)]
            scene.box(
                at, radius, radius, PALE[accent], "paper", radius=0, weight=min(2, radius / 8)
            )
            if radius > 14:
                size = fitted(str(side), min(56, max(10, radius * 0.42)), radius * 0.55, bold=True)
                scene.label(str(side), at, size, accent, bold=True)
        scene.line(arcs, "ink", 2.5)
        last = f", up to f({count}) = {sides[count - 1]}"
        return Frame(scene, f"{counted(count, 'square')} with Fibonacci sides{last}", 0.7)

    return _pictures(frame, len(sides), n, "squares")


def ratios(n: int) -> Pictures:
    pairs = [
        (iterative(k + 1).value, iterative(k).value) for k in range(1, min(n, MOST_RATIOS + 1))
    ]
    pitch = max(72, 560 / len(pairs))
    width, height = pitch * len(pairs), 400

    def y_of(ratio: float) -> float:
        return (2.1 - ratio) / 1.2 * height

    def frame(count: int) -> Frame:
        scene = Scene()
        scene.reserve(Bounds(0, 0, width, height + 56))
        for tick in (1, 1.25, 1.5, 1.75, 2):
            scene.line([(0, y_of(tick)), (width, y_of(tick))], "rule", 1)
            scene.label(f"{tick:.2f}", (-10, y_of(tick)), 15, "muted", "end")
        golden = y_of(GOLDEN_RATIO)
        scene.dashes((0, golden), (width, golden), "orange", 2)
        scene.label("golden ratio", (width + 12, golden - 10), 16, "orange", "start")
        scene.label(f"{GOLDEN_RATIO:.6f}", (width + 12, golden + 11), 16, "orange", "start")
        points = [((i + 0.5) * pitch, y_of(a / b)) for i, (a, b) in enumerate(pairs[:count])]
        scene.line(points, "blue", 2.5)
        for (x, y), (a, b) in zip(points, pairs, strict=False):
            scene.disc((x, y), 6, "blue", "paper")
            scene.label(f"{a}/{b}", (x, height + 18), 15)
            scene.label(f"{a / b:.5f}", (x, height + 42), 14, "muted")
        a, b = pairs[count - 1]
        off = f"{abs(a / b - GOLDEN_RATIO):.7f}".rstrip("0")
        return Frame(scene, f"f({count + 1}) / f({count}) = {a}/{b}, which is {off} away", 0.8)

    return _pictures(frame, len(pairs), n - 1, "ratios")


def _pictures(frame: Callable[[int], Frame], drawn: int, wanted: int, what: str) -> Pictures:
    note = f"Abridged: the first {drawn} of {wanted:,} {what}." if drawn < wanted else ""
    return lambda: frame(drawn), lambda: map(frame, range(1, drawn + 1)), note
