"""The fractals by name."""

from math import log
from typing import NamedTuple

L_SYSTEM, BRANCHING, GASKET, CHAOS, ESCAPE, COAST = (
    "curves",
    "branches",
    "gasket",
    "chaos",
    "escapes",
    "coast",
)  # each is a module here


class Known(NamedTuple):
    family: str
    title: str
    takes: str  # its options, beyond those of every fractal
    on_sheet: int | None = -1  # the step that looks best when it is small; None for the whole
    dimension: float | None = None  # of the fractal as it is built in
    preset: str | None = None  # the file that defines it


_RULES = "axiom rule angle heading draws align depth colour_by style weight seed"
_MAPS = "maps depth colour_by seed"
_FORKS = "angle ratio depth colour_by weight"
_PLANE = "centre zoom iterations"
OWN_CURVE = Known(L_SYSTEM, "L-system", _RULES)
OWN_MAPS = Known(CHAOS, "Iterated function system", _MAPS)
KNOWN = {
    "koch": Known(L_SYSTEM, "Koch snowflake", _RULES, None, log(4, 3), "koch"),
    "dragon": Known(L_SYSTEM, "Dragon curve", _RULES, 11, 2, "dragon"),
    "hilbert": Known(L_SYSTEM, "Hilbert curve", _RULES, 4, 2, "hilbert"),
    "peano": Known(L_SYSTEM, "Peano curve", _RULES, 3, 2, "peano"),
    "gosper": Known(L_SYSTEM, "Gosper curve", _RULES, 3, 2, "gosper"),
    "levy": Known(L_SYSTEM, "Levy C curve", _RULES, 12, 2, "levy"),
    "cantor": Known(L_SYSTEM, "Cantor set", _RULES, -1, log(2, 3), "cantor"),
    "plant": Known(L_SYSTEM, "Fractal plant", _RULES, preset="plant"),
    "bush": Known(L_SYSTEM, "Random bush", _RULES, preset="bush"),
    "tree": Known(BRANCHING, "Fractal tree", _FORKS),
    "pythagoras": Known(BRANCHING, "Pythagoras tree", "angle ratio depth colour_by"),
    "h-tree": Known(BRANCHING, "H tree", _FORKS, 8, 2),
    "apollonian": Known(GASKET, "Apollonian gasket", "ratio depth colour_by", dimension=1.305688),
    "fern": Known(CHAOS, "Barnsley fern", _MAPS, preset="fern"),
    "sierpinski": Known(CHAOS, "Chaos game", _MAPS, -1, log(3, 2), "chaos-game"),
    "mandelbrot": Known(ESCAPE, "Mandelbrot set", _PLANE, dimension=2),
    "julia": Known(ESCAPE, "Julia set", f"{_PLANE} constant"),
    "burning-ship": Known(ESCAPE, "Burning ship", _PLANE),
    "newton": Known(ESCAPE, "Newton fractal", f"{_PLANE} degree"),
    "coast": Known(COAST, "A coastline's dimension", "depth roughness seed", 4),
}
