"""What every family of fractals hands back, and the pieces that they share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.draw.batch import Batch
from terrain.draw.palette import Palette
from terrain.draw.scene import Bounds, Scene
from terrain.figures.figure import Frame
from terrain.figures.fractals.kinds import OWN_PALETTES, PALETTE_FOLDER
from terrain.figures.fractals.settings import Fractal
from terrain.figures.options import DEFAULT_SEED
from terrain.figures.shades import Shades
from terrain.formats.palettes import load_palette
from terrain.options.palette_option import PALETTE

Points = NDArray[np.complex128]
Room = tuple[float, float]  # a width and a height
USUAL_SIDE = 800  # the weights of lines are given for a drawing of this size


class Step(NamedTuple):
    heading: str
    detail: str
    draw: Callable[[Room], Scene]  # about the origin, and as large as the room allows


@dataclass(frozen=True)
class Construction:
    steps: Sequence[Step]
    result: dict[str, Any]
    rule: str  # how one step leads to the next, for a caption
    # These stand in for the last step, for a step on a slide, and for the steps of a GIF.
    whole: Callable[[Room], Frame] | None = None
    slide: Callable[[int, Room], Scene] | None = None
    film: Callable[[Room], Iterable[Frame]] | None = None


def palette_of(settings: Fractal, usual: str) -> Palette:
    choice = settings.palette or usual
    is_own = choice in OWN_PALETTES
    return load_palette(PALETTE.file.parse(PALETTE_FOLDER / f"{choice}.toml") if is_own else choice)


def shades_of(settings: Fractal, usual: str) -> Shades:
    return Shades(palette_of(settings, usual), settings.theme, glowing=settings.theme == "dark")


def seed_of(settings: Fractal) -> int | str:
    return DEFAULT_SEED if settings.seed is None else settings.seed


def extent(points: Points) -> Bounds:
    xs, ys = points.real, points.imag
    return Bounds(float(xs.min()), float(ys.min()), float(xs.max()), float(ys.max()))


def centred(width: float, height: float) -> Bounds:
    return Bounds(-width / 2, -height / 2, width / 2, height / 2)


class Fit:
    """A part of the plane, in which y runs up, set in the middle of a room."""

    def __init__(self, part: Bounds, room: Room) -> None:
        self.scale = 1 / max(part.width / room[0], part.height / room[1], 1e-12)
        self.middle = complex(*part.centre)
        self.edges = centred(part.width * self.scale, part.height * self.scale)
        self.side = max(self.edges.width, self.edges.height)

    def __call__(self, points: Points) -> Points:
        return np.asarray(np.conj(points - self.middle) * self.scale, np.complex128)

    def scene(self) -> Scene:
        scene = Scene()
        scene.reserve(self.edges)
        return scene


def add_shapes(scene: Scene, corners: Points, radii: Any, colours: NDArray[np.uint8]) -> None:
    """`radii` is one for all, or one for each."""
    each = np.broadcast_to(radii, len(corners)).astype(np.float32)
    scene.batch(Batch(np.ascontiguousarray(corners), each, np.ascontiguousarray(colours)))
