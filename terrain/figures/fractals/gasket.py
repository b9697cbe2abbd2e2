"""The Apollonian gasket."""

import math
from functools import partial

import numpy as np

from terrain.draw.scene import Scene
from terrain.errors import TerrainError
from terrain.figures.fractals.construction import (
    Construction,
    Fit,
    Room,
    Step,
    add_shapes,
    centred,
    shades_of,
)
from terrain.figures.fractals.settings import Fractal
from terrain.figures.options import check_limit
from terrain.recursion.apollonian import first_circles, gasket
from terrain.wording import counted

DEEPEST = 11
USUAL_RATIOS = (0.85, 0.62)
# With no depth, gaps are filled down to this radius, and so many levels are shown as steps first.
SMALLEST, USUAL_STEPS = 1 / 5000, 5
PALEST = 1 / 90  # the radius at which the palette ends
RIM = 0.004
SEAM, SEAM_SHARE = 0.002, 0.08  # of paper round each disc, and at most this share of its radius


def construct(settings: Fractal) -> Construction:
    ratios, depth = settings.ratio or USUAL_RATIOS, settings.depth
    check_limit("--depth of apollonian", depth or 0, DEEPEST)
    first = first_circles(ratios[0], ratios[-1])
    if first is None:
        raise TerrainError("--ratio: no circle goes round three so unequal; give larger ratios.")
    found = gasket(first, math.inf, SMALLEST) if depth is None else gasket(first, depth, 0)
    circles = sorted(found, key=lambda circle: circle.bend)
    bends, centres, levels = (np.array(column) for column in zip(*circles[1:], strict=True))
    shares = {
        None: np.log(bends / bends[0]) / math.log(1 / PALEST / bends[0]),
        "depth": levels / (depth or USUAL_STEPS + 1),
        "position": (1 + centres.real * 0.6 - centres.imag * 0.8) / 2,
        "none": 0 * bends,
    }
    radii = 1 / bends - np.minimum(SEAM, SEAM_SHARE / bends)
    shades = shades_of(settings, "spectrum")
    colours = shades.many(shares[settings.colour_by])

    def draw(level: float, room: Room) -> Scene:
        fit, shown = Fit(centred(2 + 4 * RIM, 2 + 4 * RIM), room), levels <= level
        scene, across = fit.scene(), (2 + RIM) * fit.scale
        scene.box(
            (0, 0), across, across, None, shades.one(0), radius=across, weight=RIM * fit.scale
        )
        add_shapes(scene, fit(centres[shown, None]), fit.scale * radii[shown], colours[shown])
        return scene

    def step(heading: str, level: float) -> Step:
        return Step(
            heading, counted(1 + int((levels <= level).sum()), "circle"), partial(draw, level)
        )

    steps = [step(f"Depth {k}", k) for k in range(USUAL_STEPS if depth is None else depth + 1)]
    if depth is None:
        steps.append(step("Every gap filled", math.inf))
    result = {"depth": depth, "circles": len(circles), "bends": [c.bend for c in circles[:20]]}
    return Construction(steps, result, "Each gap takes the circle that touches its three sides")
