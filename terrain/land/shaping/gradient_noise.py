"""Perlin and simplex fields from the `noise` package, kept within what it handles safely.

Its `base` argument reads outside its table, so a seed picks a place instead. It computes in
float32 and repeats every 256 units, so coordinates are reduced here first. Its last bits depend
on the compiler that built it.
"""

import math

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Window

REPEAT = 256
FINEST_LEVEL = 8  # octaves stop at cells of this level; the quadtree adds what is finer
SKEW, UNSKEW = (math.sqrt(3) - 1) / 2, (3 - math.sqrt(3)) / 6
DEVIATIONS = {"perlin": 0.17, "simplex": 0.29}  # of the raw noise
FREQUENCIES = {"perlin": 1.5, "simplex": 0.9375}  # units to a main cell, for features of one size
OCTAVE_DECAY = 1.2  # more weakens each finer octave


def gradient_noise(method: str, seed: int | str, main: int, decay: float, level: int) -> Lattice:
    try:
        from noise import pnoise2, snoise2
    except ImportError:
        raise TerrainError(
            f"--method {method} needs the noise package, which builds with a C compiler: "
            "run `pip install noise`, or use --method midpoint."
        ) from None
    east, south = Offsets(seed, "noise").uniform(Window(0, 0, 0, 1, 2))[0].astype(float) * REPEAT
    octaves, persistence = FINEST_LEVEL - main, 2 ** (-OCTAVE_DECAY * decay)
    function = pnoise2 if method == "perlin" else snoise2

    def heights(window: Window) -> Floats:
        units = FREQUENCIES[method] * 2.0 ** (main - window.level)
        x, y = np.meshgrid(window.column_numbers() * units, window.row_numbers() * units)
        if method == "perlin":
            x, y = (x % REPEAT + east) % REPEAT, (y % REPEAT + south) % REPEAT
        else:  # the simplex lattice repeats along its own, skewed axes
            skew = (x + y) * SKEW
            x, y = (x + skew + east) % REPEAT, (y + skew + south) % REPEAT
            x, y = x - (x + y) * UNSKEW, y - (x + y) * UNSKEW
        places = zip(x.ravel().tolist(), y.ravel().tolist(), strict=True)
        values = np.array([function(*place, octaves, persistence) for place in places], np.float32)
        return values.reshape(x.shape) / np.float32(DEVIATIONS[method])

    return Lattice(level, heights)
