"""The Mandelbrot set and its kin: the part of the plane to show, and the iterations it needs."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.draw.cores import on_every_core
from terrain.draw.scene import Field, PixelBox, Scene
from terrain.errors import TerrainError
from terrain.figures.figure import Frame
from terrain.figures.fractals.construction import Construction, Room, Step, centred, palette_of
from terrain.figures.fractals.escape_colours import Colours, basin_colours, escape_colours, shade
from terrain.figures.fractals.settings import Fractal
from terrain.recursion import escape
from terrain.recursion.escape import Reals, escape_counts, newton_counts
from terrain.wording import counted


class _Home(NamedTuple):
    """A fractal's whole view, and the place that a GIF dives to when it is given none."""

    formula: int | None  # None for Newton's method
    centre: complex
    width: float
    height: float
    palette: str
    sight: complex
    sight_zoom: float
    rule: str


HOMES = {
    "mandelbrot": _Home(
        escape.MANDELBROT,
        -0.7,
        3.2,
        2.55,
        "lagoon",
        -0.77568377 + 0.13646737j,
        5000,
        "z becomes z^2 + c, from 0; the set is each c for which z stays small",
    ),
    "julia": _Home(
        escape.JULIA,
        0,
        3.3,
        2.2,
        "sunset",
        0,
        200,
        "z becomes z^2 + c; the set is each z that stays small",
    ),
    "burning-ship": _Home(
        escape.BURNING_SHIP,
        -0.45 - 0.5j,
        3.5,
        2.75,
        "ember",
        -1.7622 - 0.033j,
        28,
        "x + yi becomes (|x| + |y|i)^2 + c",
    ),
    "newton": _Home(
        None,
        0,
        3.2,
        2.6,
        "spectrum",
        0,
        200,
        "Each point has the colour of the root that Newton's method finds from it",
    ),
}
USUAL_CONSTANT, USUAL_DEGREE = -0.8 + 0.156j, 5
FEWEST_ITERATIONS, MOST_CHOSEN_ITERATIONS = 1000, 128_000
LATE_SHARE = 0.005  # iterations are enough when so few samples need the second half of them
PROBE = 96  # samples across the survey that chooses the iterations and the colours
ESCAPE_STEPS, NEWTON_STEPS = (1, 2, 4, 8, 16, 32, 64), (3, 4, 6, 8, 12, 20, 40)  # iterations
USUAL_PIXELS = 2048
LARGEST_FINE = 2**22  # pixels; a larger picture, or a slow one, has 2 by 2 samples and not 3 by 3
FRAMES_A_DOUBLING, MOST_FILM_FRAMES, FRAME_SECONDS = 5, 120, 0.08
ROWS_AT_ONCE = 16


def construct(settings: Fractal) -> Construction:
    assert settings.fractal
    home = HOMES[settings.fractal]
    centre = home.centre if settings.centre is None else settings.centre
    view = Viewport(settings, complex(centre), settings.zoom or 1)
    if home.formula == escape.BURNING_SHIP and settings.centre is settings.zoom is None:
        view = Viewport(settings, home.sight, home.sight_zoom)  # the ship that gave it its name
    if view.zoom > view.deepest_zoom:
        raise TerrainError(
            f"--zoom {view.zoom:.3g} is past what 64-bit floats can tell apart; "
            f"the limit here, at this size, is {view.deepest_zoom:.2g}."
        )
    if view.zoom > 1:
        views = [
            view.on_the_way(share)
            for share in np.linspace(0, 1, 1 + math.ceil(math.log10(view.zoom)))[:-1].tolist()
        ]
        steps = [Step(each.zoomed, "", each.draw) for each in views]
    else:
        limits = NEWTON_STEPS if home.formula is None else ESCAPE_STEPS
        early = {n: replace(view, settings=replace(settings, iterations=n)) for n in limits}
        steps = [
            Step(counted(n, "iteration"), "", early[n].draw) for n in limits if n < view.iterations
        ]
    iterations = counted(view.iterations, "iteration")
    steps.append(Step(view.zoomed if view.zoom > 1 else iterations, "", view.draw))
    result = {
        "centre": [view.centre.real, view.centre.imag],
        "zoom": view.zoom,
        "iterations": view.iterations,
    }
    facts = [f"{view.zoomed} at {_spelt(view.centre)}"] * (view.zoom != 1 or centre != home.centre)
    if home.formula == escape.JULIA:
        result["constant"] = [view.constant.real, view.constant.imag]
        facts.insert(0, f"c = {_spelt(view.constant)}")
    if home.formula is None:
        result["degree"] = view.degree
        facts.insert(0, f"The roots of z^{view.degree} = 1")
    caption = "; ".join([*facts, iterations])
    return Construction(
        steps,
        result,
        home.rule,
        whole=lambda room: Frame(view.draw(room, fills=settings.pixels is not None), caption),
        film=partial(_dive, view),
    )


def _dive(view: "Viewport", room: Room) -> Iterator[Frame]:
    if view.zoom <= 1:
        centre = view.sight if view.settings.centre is None else view.centre
        view = replace(view, centre=centre, zoom=view.home.sight_zoom)
    count = min(MOST_FILM_FRAMES, math.ceil(FRAMES_A_DOUBLING * math.log2(view.zoom)))
    for i in range(count + 1):
        each = view.on_the_way(i / count)
        scene = each.draw(room, fills=view.settings.pixels is not None, samples=2)
        yield Frame(scene, each.zoomed, FRAME_SECONDS if i else 1)


def _spelt(point: complex) -> str:
    return f"{point.real:.15g} {'-' if point.imag < 0 else '+'} {abs(point.imag):.15g}i"


@dataclass(frozen=True)
class Viewport:
    settings: Fractal
    centre: complex
    zoom: float

    @property
    def home(self) -> _Home:
        return HOMES[self.settings.fractal or ""]

    @property
    def constant(self) -> complex:
        return USUAL_CONSTANT if self.settings.constant is None else self.settings.constant

    @property
    def degree(self) -> int:
        return self.settings.degree or USUAL_DEGREE

    @property
    def zoomed(self) -> str:
        return f"Zoom {float(f'{self.zoom:.3g}'):,.15g}"

    @property
    def sight(self) -> complex:
        """A point on the fractal itself, so that there is detail all the way down."""
        if self.home.formula == escape.JULIA:  # the fixed point that spirals wind into
            inner, outer = ((1 + sign * (1 - 4 * self.constant) ** 0.5) / 2 for sign in (-1, 1))
            return complex(inner if abs(inner) > 0.5 else outer)
        if self.home.formula is None:  # the first step from here lands on zero
            return complex((-1 / (self.degree - 1) + 0j) ** (1 / self.degree))
        return self.home.sight

    @property
    def deepest_zoom(self) -> float:
        """At which neighbouring pixels are two floats apart. Rounded down, to be typed again."""
        (width, height), home = self.settings.pixels or (USUAL_PIXELS,) * 2, self.home
        pitch = max(home.width / width, home.height / height)
        zoom = pitch / (2 * sys.float_info.epsilon * max(1, abs(self.centre)))
        unit = 10.0 ** (math.floor(math.log10(zoom)) - 1)
        return zoom // unit * unit

    def on_the_way(self, share: float) -> "Viewport":
        """From the whole view at 0 to this one at 1, with this centre in sight throughout."""
        zoom = self.zoom**share
        centre = self.centre + (self.home.centre - self.centre) * (1 - share) / zoom
        return replace(self, centre=centre, zoom=zoom)

    def counts(self, xs: Reals, ys: Reals, limit: int) -> tuple[Reals, NDArray[np.uint8]]:
        """The counts and the basins at offsets right and down from the centre."""
        formula = self.home.formula
        # The ship is always shown with y running down, or it would be capsized.
        xs, ys = (
            self.centre.real + xs,
            self.centre.imag + (ys if formula == escape.BURNING_SHIP else -ys),
        )
        if formula is None:
            return newton_counts(self.degree, xs, ys, limit)
        counts = escape_counts(formula, self.constant, xs, ys, limit)
        return counts, np.zeros(counts.shape, np.uint8)

    @cached_property
    def _survey(self) -> tuple[int, Reals]:
        """Enough iterations, and the counts of the samples that escape within them."""
        across = np.linspace(-0.5, 0.5, PROBE) / self.zoom
        limit = self.settings.iterations or FEWEST_ITERATIONS
        while True:
            counts, _ = self.counts(across * self.home.width, across * self.home.height, limit)
            escaped = counts[counts != escape.INSIDE]
            enough = len(escaped) and (escaped > limit / 2).sum() <= LATE_SHARE * len(escaped)
            if self.settings.iterations or enough or limit >= MOST_CHOSEN_ITERATIONS:
                return limit, escaped
            limit *= 2

    @property
    def iterations(self) -> int:
        return self._survey[0]

    @cached_property
    def colours(self) -> Colours:
        palette = palette_of(self.settings, self.home.palette)
        if self.home.formula is None:
            return basin_colours(palette, self._survey[1], self.degree)
        return escape_colours(palette, self._survey[1])

    def samples_for(self, size: tuple[int, int]) -> int:
        """Along each side of a pixel."""
        is_quick = self.home.formula is not None and self.iterations <= 2 * FEWEST_ITERATIONS
        return 3 if is_quick and size[0] * size[1] <= LARGEST_FINE else 2

    def draw(self, room: Room, fills: bool = False, samples: int = 0) -> Scene:
        scale = min(room[0] / self.home.width, room[1] / self.home.height)
        edges = (
            centred(*room) if fills else centred(self.home.width * scale, self.home.height * scale)
        )
        scene = Scene()
        scene.field(edges, Field(partial(self.paint, samples)))
        return scene

    def paint(self, samples: int, size: tuple[int, int], window: PixelBox) -> NDArray[np.uint8]:
        (width, height), (left, top, right, bottom) = size, window
        samples = samples or self.samples_for(size)
        pitch = max(self.home.width / width, self.home.height / height) / self.zoom / samples
        pixels, colours = np.empty((bottom - top, right - left, 3), np.uint8), self.colours

        def offsets(start: int, stop: int, side: int) -> Reals:
            """With one more sample at the end, for the slope."""
            return (
                np.arange(start * samples, stop * samples + 1) + 0.5 - side * samples / 2
            ) * pitch

        def paint(start: int, stop: int) -> None:
            xs, ys = offsets(left, right, width), offsets(top + start, top + stop, height)
            across = self.home.width / self.zoom / pitch
            counts, basins = self.counts(xs, ys, self.iterations)
            shade(pixels[start:stop], counts, basins, samples, across, *colours)

        on_every_core(paint, len(pixels), ROWS_AT_ONCE)
        return pixels
