"""The tree, the H tree and Pythagoras's tree."""

import cmath
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from terrain.draw.scene import Scene
from terrain.errors import TerrainError
from terrain.figures.fractals.construction import (
    USUAL_SIDE,
    Construction,
    Fit,
    Room,
    Step,
    add_shapes,
    extent,
    shades_of,
)
from terrain.figures.fractals.settings import Fractal
from terrain.figures.options import check_limit
from terrain.recursion.branching import Piece, h_tree, pythagoras, tree
from terrain.wording import counted

DEEPEST = 19  # a million pieces
TREE_ANGLES, TREE_RATIOS, PYTHAGORAS_ANGLE = (19.0, 34.0), (0.8, 0.7), 38.0
# For each: its usual depth and palette, what it is made of, and the width of a line of length 1.
_LOOKS = {
    "tree": (13, "forest", "segment", 0.14),
    "h-tree": (10, "sunset", "segment", 0.03),
    "pythagoras": (13, "forest", "square", 0),
}
THINNEST = 0.8
TAPER = {"tree": 1.1, "h-tree": 0.6, "pythagoras": 1}  # width goes as this power of length


def construct(settings: Fractal) -> Construction:
    name = settings.fractal or ""
    usual_depth, palette, noun, stoutness = _LOOKS[name]
    depth = usual_depth if settings.depth is None else settings.depth
    check_limit(f"--depth of {settings.fractal}", depth, DEEPEST)
    pieces, rule = _grown(settings, depth)
    columns = [("level", np.int8), ("corners", complex, 4 if noun == "square" else 2)]
    table = np.fromiter(pieces, np.dtype(columns))
    lengths = abs(table["corners"][:, 1] - table["corners"][:, 0])
    # Pieces are coloured by size, which is their depth when both forks are alike.
    smallness = np.log(lengths[0] / lengths)
    shares = smallness / max(1e-9, np.quantile(smallness, 0.9))
    if settings.colour_by:
        by_depth = table["level"] / max(1, depth)
        along = np.arange(len(table)) / len(table)
        shares = {"depth": by_depth, "position": along, "none": 0 * along}[settings.colour_by]
    colours = shades_of(settings, palette).many(shares)
    order = np.lexsort((shares, table["level"]))
    part = extent(table["corners"])

    def draw(level: int, room: Room) -> Scene:
        fit, shown = Fit(part, room), order[: 2 ** (level + 1) - 1]
        weights = (stoutness * fit.scale * lengths[shown] ** TAPER[name]).round(2)
        if stoutness:
            weights = weights.clip(THINNEST * math.sqrt(fit.side / USUAL_SIDE))
        scene, radii = fit.scene(), weights * (settings.weight or 1) / 2
        add_shapes(scene, fit(table["corners"][shown]), radii, colours[shown])
        return scene

    steps = [
        Step(f"Depth {level}", counted(2 ** (level + 1) - 1, noun), partial(draw, level))
        for level in range(depth + 1)
    ]
    return Construction(steps, {"depth": depth, f"{noun}s": len(table)}, rule)


def _grown(settings: Fractal, depth: int) -> tuple[Iterator[Piece], str]:
    """The pieces, and the rule in words."""
    angles, ratios = settings.angle, settings.ratio
    if settings.fractal == "tree":
        angles, ratios = angles or TREE_ANGLES, ratios or TREE_RATIOS
        left = cmath.rect(ratios[0], math.radians(angles[0]))
        right = cmath.rect(ratios[-1], -math.radians(angles[-1]))
        return tree(0, 1j, (left, right), depth), "Each branch bears two shorter ones"
    if len(ratios or ()) > 1:
        raise TerrainError(f"--ratio: {settings.fractal} takes one number.")
    if settings.fractal == "h-tree":
        fork = cmath.rect(
            ratios[0] if ratios else math.sqrt(0.5), math.radians((angles or [90])[0])
        )
        return h_tree(0, 1, fork, depth), "Each bar has a shorter one across each end"
    angle = math.radians((angles or [PYTHAGORAS_ANGLE])[0])
    if not 0 < angle < math.pi / 2:
        raise TerrainError("--angle: for pythagoras, give more than 0 and less than 90.")
    fork = cmath.rect(ratios[0] if ratios else math.cos(angle), angle)
    return pythagoras(0, 1, fork, depth), "Each square bears a triangle, and that bears two squares"
