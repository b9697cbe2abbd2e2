"""Measures the fractals against their targets, and prints rows for docs/speed.md.

Like run.py, this needs Linux. Other work on the machine can only lower the gain from two cores.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from run import TERRAIN, on_cores, peak_megabytes, row, versus

from terrain.figures.catalogue import make_figure
from terrain.figures.fractals.escapes import HOMES, Viewport
from terrain.figures.fractals.settings import Fractal

ROUNDS = 12


def seconds(cores: int, work: Callable[[], object]) -> float:
    """Processor time on one core, and time by the clock on more."""
    clock = time.process_time if cores == 1 else time.perf_counter
    with on_cores(cores):
        start = clock()
        work()
        return clock() - start


def mandelbrot() -> None:
    """Ours is the finished PNG. Pillow's is only its counts, of the same samples."""
    settings, home = Fractal(fractal="mandelbrot"), HOMES["mandelbrot"]
    view = Viewport(settings, home.centre, 1)
    edges = make_figure("fractal", settings).still().scene.bounds
    pixels = round(2 * edges.width), round(2 * edges.height)  # a PNG has two to a unit
    samples = tuple(side * view.samples_for(pixels) for side in pixels)
    half = complex(home.width, home.height) / 2
    low, high = home.centre - half, home.centre + half

    def ours() -> bytes:
        return make_figure("fractal", settings).encode(".png")

    def pillows() -> Image.Image:
        extent = (low.real, low.imag, high.real, high.imag)
        return Image.effect_mandelbrot(samples, extent, view.iterations)

    rounds = [(seconds(1, ours), seconds(2, ours)) for _ in range(ROUNDS)]
    one, two = map(min, zip(*rounds, strict=True))
    pillow = seconds(1, pillows)
    same = f"{samples[0]} by {samples[1]} samples, {view.iterations} iterations"
    work = f"The default Mandelbrot PNG on one core, against Pillow's `effect_mandelbrot` ({same})"
    row(work, *versus(one, pillow), 1)
    row("The same PNG on one core, against two", *versus(one, two), 1.7, least=True)


def memory(arguments: str, name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        peak = peak_megabytes(TERRAIN, "fractal", *arguments.split(), "-o", str(Path(folder, name)))
    row(f"Peak memory of `terrain fractal {arguments} -o {name}`", "", peak, 1000, " MB")


if __name__ == "__main__":
    mandelbrot()
    for name in ("dragon.png", "dragon.svg", "dragon.pdf"):
        memory("dragon --depth 20", name)
    if "--posters" in sys.argv:
        for fractal in ("mandelbrot", "fern", "gosper"):
            memory(f"{fractal} --size 16384", "poster.png")
