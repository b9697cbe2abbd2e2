"""L-systems as lines, plants, filled outlines or rows of bars."""

import cmath
import math
from functools import cache, partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from terrain.draw.scene import Bounds, Scene
from terrain.errors import TerrainError
from terrain.figures.figure import Frame
from terrain.figures.fractals.construction import (
    USUAL_SIDE,
    Construction,
    Fit,
    Points,
    Room,
    Step,
    add_shapes,
    centred,
    extent,
    seed_of,
    shades_of,
)
from terrain.figures.fractals.settings import Fractal
from terrain.progress import report
from terrain.recursion.chance import Chance
from terrain.recursion.lsystem import Choice, Rules, counts, turtle, words
from terrain.wording import counted, shortened

MOST_SEGMENTS = 2**22
MOST_SYMBOLS = 2**25  # in the words of all the depths together
USUAL_SEGMENTS, USUAL_DEEPEST = 20_000, 16  # with no --depth, the deepest within both
MOST_FILLED = 50_000  # segments; finer detail than that lies under the line
FILL_COLOURS = 5  # the depth at which the palette ends; deeper ones add too little to see
NESTED_SHADES = (0, 0.36, 0.62, 0.82, 1, 0.62, 0.36)  # through the palette, from the outside in
SHORTEST_ROUNDED = 3.0  # the corners of shorter steps are too small to see
THICKEST, THINNEST, SHARE_OF_STEP = 9.0, 1.3, 0.42  # a line's weight
TRUNK, TWIG, TAPER = 9.0, 1.0, 0.33  # a stem thickens as this power of the segments that it bears
FEWEST_SHADES = 256  # a curve of fewer segments has them cut up, so that its colours still flow
_SEGMENT = np.dtype([("start", complex), ("end", complex), ("follows", np.int32)])


def construct(settings: Fractal) -> Construction:
    assert settings.axiom and settings.rule
    rules: dict[str, list[Choice]] = {}
    for symbol, word, weight in settings.rule:
        rules.setdefault(symbol, []).append(Choice(word, weight))
    draws = settings.draws or "FG"
    if not draws.isalnum():
        raise TerrainError("--draws: only letters and digits can draw.")
    depth = _depth(settings, rules, draws)
    written = list(islice(words(settings.axiom, rules, Chance(seed_of(settings))), depth + 1))
    segments = [sum(map(word.count, set(draws))) for word in written]
    artist = _Artist(settings, written, draws)
    steps = [
        Step(f"Depth {level}", counted(count, "segment"), partial(artist.draw, level))
        for level, count in enumerate(segments)
    ]
    spelt = "; ".join(f"{symbol} = {' '.join(word)}" for symbol, word, _ in settings.rule)
    result = {"depth": depth, "segments": segments[-1], "symbols": len(written[-1])}
    rule = f"From {shortened(' '.join(settings.axiom), 40)}, by {shortened(spelt, 160)}"
    if settings.style == "nested":
        return Construction(steps, result, rule, lambda room: Frame(artist.nested(room), ""))
    return Construction(steps, result, rule)


def _depth(settings: Fractal, rules: Rules, draws: str) -> int:
    """The depth to draw. It is checked by counting, before any word is built."""
    assert settings.axiom
    wanted = USUAL_DEEPEST if settings.depth is None else settings.depth
    segments = list(islice(counts(settings.axiom, rules, draws), max(wanted, len(rules)) + 1))
    if not any(segments):
        raise TerrainError(f"nothing is drawn: no word has {' or '.join(draws)}. See --draws.")
    most, total = USUAL_SEGMENTS if settings.depth is None else MOST_SEGMENTS, 0
    for level, symbols in enumerate(islice(counts(settings.axiom, rules), wanted + 1)):
        total += symbols
        if segments[level] <= most and total <= MOST_SYMBOLS:
            continue
        if settings.depth is None:
            return level - 1
        excess = (
            f"{'up to ' * settings.takes_seed}{segments[level]:,} segments; the limit is {most:,}"
            if segments[level] > most
            else f"{total:,} symbols in all; the limit is {MOST_SYMBOLS:,}"
        )
        raise TerrainError(
            f"--depth {wanted}: depth {level} makes {excess}. The deepest that fits is {level - 1}."
        )
    return wanted


def _corners_cut(ends: Points) -> Points:
    """Chaikin's way: keep the middle half of each segment, and join those that met."""
    quarters = ends @ np.array([[0.75, 0.25], [0.25, 0.75]])
    meets = ends[1:, 0] == ends[:-1, 1]
    quarters[np.r_[True, ~meets], 0] = ends[np.r_[True, ~meets], 0]
    quarters[np.r_[~meets, True], 1] = ends[np.r_[~meets, True], 1]
    chain = quarters.ravel()
    kept = np.ones(len(chain) - 1, bool)
    kept[1::2] = meets
    return np.stack([chain[:-1], chain[1:]], axis=1)[kept]


def _inward(ends: Points) -> complex:
    """What takes a loop's farthest point to its nearest; 0 if it does not go round the origin."""
    starts, along = ends[:, 0], ends[:, 1] - ends[:, 0]
    nearest = starts + along * (-starts / along).real.clip(0, 1)
    turned = np.angle(ends[:, 1] * starts.conj()).sum()
    inward = nearest[abs(nearest).argmin()] / starts[abs(starts).argmax()]
    return complex(inward) if abs(turned) > math.pi else 0


class _Artist:
    def __init__(self, settings: Fractal, written: list[str], draws: str) -> None:
        self.settings, self.written, self.draws = settings, written, draws
        self.depth, self.branches = len(written) - 1, "[" in written[-1]
        self.shades = shades_of(settings, "forest" if self.branches else "sunset")
        self.colour_by = settings.colour_by or ("depth" if self.branches else "position")
        self.weight = settings.weight or 1
        self.walk = cache(self._walk)
        last = self.walk(self.depth)[0]
        if not len(last) and self.depth:
            raise TerrainError(f"--depth {self.depth}: nothing is drawn at this depth.")
        self.part = extent(last) if len(last) else centred(1, 1)
        self.middle = last.mean() if len(last) else 0j
        self.is_flat = self.part.height < 1e-9 * self.part.width and "f" in written[-1]
        if settings.style == "rounded" and self.branches:
            raise TerrainError("--style rounded is for a curve with no branches; leave it out.")
        self.is_filled = settings.style in ("filled", "nested")
        if self.is_filled and not self._is_closed(self.depth):
            raise TerrainError(
                f"--style {settings.style}: this curve does not close; give --style outline."
            )

    def _walk(self, level: int) -> tuple[Points, NDArray[np.int32]]:
        """Each segment's two ends, and which segment it follows."""
        report("Following the turtle", level / (self.depth + 1))
        angle, heading = (self.settings.angle or (90,))[0], self.settings.heading or 0
        table = np.fromiter(turtle(self.written[level], angle, heading, self.draws), _SEGMENT)
        ends = np.stack([table["start"], table["end"]], axis=1)
        if self.settings.align and len(ends) and abs(chord := ends[-1, 1] - ends[0, 0]) > 1e-6:
            ends *= cmath.rect(1, math.radians(heading)) / chord
        return ends, table["follows"].copy()

    def _is_closed(self, level: int) -> bool:
        ends = self.walk(level)[0]
        unbroken = len(ends) > 2 and bool((ends[1:, 0] == ends[:-1, 1]).all())
        return unbroken and abs(ends[-1, 1] - ends[0, 0]) < 1e-3 * abs(ends[0, 1] - ends[0, 0])

    def _placed(self, level: int) -> Points:
        """An earlier depth is enlarged to lie where the last one does."""
        ends = self.walk(level)[0]
        if level == self.depth or not len(ends):
            return ends
        own, part = extent(ends), self.part
        if self.settings.align and part.grown(1e-9) == Bounds.around([own, part.grown(1e-9)]):
            return ends
        sides = ((part.width, own.width), (part.height, own.height))
        scale = min(whole / side for whole, side in sides if side > 1e-9)
        shift = self.middle - ends.mean() * scale
        x = min(max(shift.real, part.left - own.left * scale), part.right - own.right * scale)
        y = min(max(shift.imag, part.top - own.top * scale), part.bottom - own.bottom * scale)
        return ends * scale + complex(x, y)

    def draw(self, level: int, room: Room) -> Scene:
        if self.is_flat:
            return self._bars(level, room)
        fit = Fit(self.part, room)
        scene, ends = fit.scene(), fit(self._placed(level))
        if not len(ends):  # the turtle has not moved yet
            scene.disc((0, 0), THICKEST * fit.side / USUAL_SIDE, self.shades.one(0))
        elif self.branches:
            self._plant(scene, ends, self.walk(level)[1], fit.side)
        elif self.is_filled and self._is_closed(level):
            self._filled(scene, level, fit)
        elif self.colour_by == "depth":  # each earlier curve, finer, over the next
            for each in range(level, -1, -1):
                share = 1 - each / max(1, self.depth)
                self._line(scene, fit(self._placed(each)), fit, share, 1 if each == level else 0.45)
        else:
            self._line(scene, ends, fit, 0 if self.colour_by == "none" else None)
        return scene

    def _line(
        self, scene: Scene, ends: Points, fit: Fit, share: float | None, thinned: float = 1
    ) -> None:
        """In the colour at `share` or, with none, through the palette from end to end."""
        if not len(ends):
            return
        step, unit = abs(ends[0, 1] - ends[0, 0]), math.sqrt(fit.side / USUAL_SIDE)
        rounded = self.settings.style == "rounded" and step >= SHORTEST_ROUNDED
        share_of_step = SHARE_OF_STEP * (0.75 if rounded else 1)  # so that gaps show at the corners
        # A hairline would vanish, but a curve that fills the plane must leave gaps.
        least = min(THINNEST * unit, 0.3 * fit.side**2 / (step * len(ends)))
        weight = min(THICKEST * unit, max(share_of_step * step, least))
        if rounded:
            ends = _corners_cut(_corners_cut(_corners_cut(ends)))
        if share is None and (cuts := FEWEST_SHADES // len(ends)) > 1:
            stops = np.linspace(ends[:, 0], ends[:, 1], cuts + 1, axis=1)
            ends = np.stack([stops[:, :-1], stops[:, 1:]], axis=2).reshape(-1, 2)
        along = (np.arange(len(ends)) + 0.5) / len(ends)
        if len(ends) > 2 and abs(ends[0, 0] - ends[-1, 1]) < 1e-3 * step:  # a loop has no seam
            along = 1 - abs(2 * along - 1)
        colours = self.shades.many(along if share is None else np.full(len(ends), share))
        add_shapes(scene, ends, weight * self.weight * thinned / 2, colours)

    def _filled(self, scene: Scene, level: int, fit: Fit) -> None:
        """By depth, each outline lies on the next, so what a depth adds shows in its colour."""
        levels = [k for k in range(level + 1) if len(self.walk(k)[0]) <= MOST_FILLED]
        levels = list(filter(self._is_closed, levels))
        by_depth = self.colour_by == "depth"
        for each in reversed(levels if by_depth else levels[-1:]):
            corners = fit(self._placed(each)[:, 0])
            shade = self.shades.one(min(1, each / FILL_COLOURS) if by_depth else 0.5)
            scene.polygon(zip(corners.real.tolist(), corners.imag.tolist(), strict=True), shade)
        if self.colour_by == "position":
            self._line(scene, fit(self._placed(level)), fit, None)
        elif level not in levels:
            self._line(scene, fit(self._placed(level)), fit, 1 if by_depth else 0.5, 0.2)

    def nested(self, room: Room) -> Scene:
        """Filled, with smaller copies inside. Each is turned to touch the last from within."""
        fit = Fit(self.part, room)
        fine = max(k for k in range(self.depth + 1) if len(self.walk(k)[0]) <= MOST_FILLED)
        level = fine if self._is_closed(fine) else self.depth
        ends = fit(self._placed(level))
        scene, middle = fit.scene(), ends.mean()
        inward = _inward(ends - middle)
        for copy in range(len(NESTED_SHADES) if inward else 1):
            corners = middle + (ends[:, 0] - middle) * inward**copy
            shade = self.shades.one(NESTED_SHADES[copy] * (self.colour_by != "none"))
            scene.polygon(zip(corners.real.tolist(), corners.imag.tolist(), strict=True), shade)
        if level < self.depth:
            self._line(scene, fit(self._placed(self.depth)), fit, 0, 0.2)
        return scene

    def _plant(self, scene: Scene, ends: Points, follows: NDArray[np.int32], side: float) -> None:
        """Stems thicken with what they bear."""
        parents, borne = follows.tolist(), [1] * (len(ends) + 1)  # the last is the ground's
        for i in range(len(ends) - 1, -1, -1):
            borne[parents[i]] += borne[i]
        load = np.array(borne[:-1], np.float32)
        load = 2 ** (np.round(np.log2(load) * 4) / 4)  # few sizes, so that an SVG can join them
        unit = math.sqrt(side / USUAL_SIDE)
        weights = np.maximum(TRUNK * (load / load.max()) ** TAPER * unit**2, TWIG * unit)
        shares = 1 - np.log(load) / math.log(load.max() + 1)
        if self.colour_by == "position":
            shares = np.arange(len(ends)) / len(ends)
        order = np.argsort(load, kind="stable")
        colours = self.shades.many(shares[order] * (self.colour_by != "none"))
        add_shapes(scene, ends[order], weights[order] * self.weight / 2, colours)

    def _bars(self, level: int, room: Room) -> Scene:
        """Dust on a line would not show, so each depth is a row of bars under the last."""
        width = room[0]
        pitch = min(room[1], max(0.62 * width, 0.7 * room[1])) / (self.depth + 1)
        scene = Scene()
        scene.reserve(whole := centred(width, pitch * (self.depth + 1)))
        for each in range(level + 1):
            xs = (self._placed(each).real - self.part.centre[0]) * width / self.part.width
            top, bottom = (1j * (whole.top + (each + share) * pitch) for share in (0.14, 0.86))
            corners = xs[:, [0, 1, 1, 0]] + np.array([top, top, bottom, bottom])
            shares = {
                "position": xs.mean(1) / width + 0.5,
                "depth": np.full(len(xs), each / max(1, self.depth)),
            }
            add_shapes(
                scene, corners, 0, self.shades.many(shares.get(self.colour_by, np.zeros(len(xs))))
            )
        return scene
