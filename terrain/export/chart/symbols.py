"""The drawn symbols of land. Each stands on its origin and is lit from the left.

A shape's numbers are its drawing. `luck`, a row of numbers from 0 to 1, makes it one of a kind.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terrain.draw.layers import Lines, Points, Symbol
from terrain.draw.polylines import along, circle, evenly, length, relaxed, ribbon
from terrain.export.chart.inks import WHITE, Inks

LUCK = 48  # numbers that one symbol may use


def _stroke(points: Points, weight: float, swell: float = 0.5) -> Points:
    """A pen stroke that is thickest this share of the way along, and fine at its ends."""
    line = evenly(points, length(points) / 20)
    return ribbon(line, weight * np.interp(np.linspace(0, 1, 21), (0, swell, 1), (0.2, 1, 0.2)))


def _pen(inks: Inks, *strokes: Points) -> Symbol:
    return tuple(Lines([each], fill=inks.ink) for each in strokes)


def mountain(inks: Inks, luck: Points, snowy: bool = False) -> Symbol:
    top = complex((luck[0] - 0.5) * 1.8, -6.2 - 1.3 * luck[1])
    down = np.linspace(0, 1, 7)

    def flank(foot: float, luck: Points) -> Points:
        """Hollow, with a shoulder somewhere on it."""
        line = top.real + (foot - top.real) * down**1.22 + 1j * top.imag * (1 - down)
        line[1:-1] += (luck[:5] - 0.5) * 0.55
        shoulder = 2 + int(luck[5] * 3)
        line[shoulder] += np.sign(foot) * 0.35 - 1.15j * luck[6]
        return np.asarray(line)

    left, right = flank(-5.4, luck[2:9]), flank(5.4, luck[9:16])
    ridge = top + down * (0.3 + luck[16] - top) + 0.25j * down
    ridge[1:] += (luck[17:23] * 0.6 + 0.15) * (-1, 0.7, -0.8, 1, -0.5, 1) * (down[1:] + 0.3)
    skyline = np.concatenate((left[::-1], right[1:]))
    foot = np.array((2.5 + 0.55j, -2 + 0.6j))
    faces = [
        Lines([np.concatenate((skyline, foot))], fill=inks.lit),
        Lines([np.concatenate((right, foot[:1], ridge[::-1]))], fill=inks.shade),
    ]
    if snowy:
        edge = np.linspace(right[3], left[3], 8)[1:-1] + 0.55j * np.array((-1, 1, -1, 1, -1, 1))
        faces.append(Lines([np.concatenate((left[3::-1], right[1:4], edge))], fill=WHITE))
        faces.append(Lines([np.concatenate((right[3:4], edge, left[3:4]))], inks.ink, 0.08))
    shares = np.linspace(0.5 if snowy else 0.12, 0.93, 6 if snowy else 11)
    starts = along(right, shares * length(right))
    ends = along(ridge, np.minimum(shares + 0.26, 1) * length(ridge))
    ends += (starts - ends) * (0.1 + 0.5 * luck[24 : 24 + len(shares)] * shares)
    scars = along(left, np.array((0.5, 0.72)) * length(left)) + 0.7 + luck[36:38]
    return (
        *faces,
        Lines(list(np.column_stack((starts, ends))), inks.ink, 0.11),
        Lines([at + np.array((0, -0.25 + 0.6j, -0.8 + 1.1j)) for at in scars], inks.ink, 0.09),
        Lines([skyline[2:-2]], inks.ink, 0.26),
        *_pen(inks, _stroke(left, 0.36, 0.3), _stroke(right, 0.44, 0.3), _stroke(ridge, 0.24, 0.2)),
    )


def snowy_mountain(inks: Inks, luck: Points) -> Symbol:
    return mountain(inks, luck, snowy=True)


def hill(inks: Inks, luck: Points) -> Symbol:
    x = np.linspace(-1, 1, 15)
    rise = np.cos((x + (luck[0] - 0.5) * 0.5 * (1 - x * x)) * np.pi / 2).clip(0) ** 1.3
    line = 3 * x - 1j * rise * (1.5 + 0.7 * luck[1])
    hatching = [np.array((at + 0.15j, at - 0.4 - 0.62j * at.imag)) for at in line[8:13]]
    return (
        Lines([line], fill=inks.hill),
        Lines(hatching, inks.ink, 0.09),
        *_pen(inks, _stroke(line, 0.27, 0.6)),
    )


def tree(inks: Inks, luck: Points) -> Symbol:
    turn = np.linspace(0, 2 * np.pi, 37)
    lobes = 0.8 + 0.22 * np.abs(np.sin(3 * turn + 6 * luck[0]))
    crown = lobes * (np.cos(turn) + 1j * np.sin(turn) * (0.86 + 0.16 * luck[1])) - 1.4j
    shadow = 0.62 * np.exp(1j * np.linspace(-0.5, 1.9, 8)) - 1.4j
    return (
        Lines([np.array((0, -0.7j))], inks.ink, 0.22),
        Lines([crown], inks.ink, 0.14, inks.leaf),
        *_pen(inks, _stroke(shadow, 0.17)),
    )


def pine(inks: Inks, luck: Points) -> Symbol:
    half = np.array((-3j, 0.42 - 1.95j, 0.22 - 1.98j, 0.66 - 1.15j, 0.38 - 1.2j, 0.88 - 0.42j))
    half = half.real + 1j * half.imag * (0.88 + 0.22 * luck[0])
    outline = np.concatenate((half, -half[:0:-1].conj()))
    return (
        Lines([np.array((0, -0.7j))], inks.ink, 0.2),
        Lines([outline], inks.ink, 0.13, inks.needle),
        Lines([np.append(half, 0.35 + half[-1].imag * 1j)], fill=inks.ink),
    )


def palm(inks: Inks, luck: Points) -> Symbol:
    top, t = complex(luck[0] - 0.5, -2.1), np.linspace(0, 1, 7)
    ways = np.exp(-1j * np.array((0.1, 3.04, 0.75, 2.4, 1.5)))
    fronds = [_stroke(top + 1.35 * way * t + 0.55j * t * t, 0.46) for way in ways]
    return (
        Lines([top.real * t * t + 1j * top.imag * t], inks.ink, 0.2),
        *(Lines([frond], inks.ink, 0.1, inks.needle) for frond in fronds),
    )


def acacia(inks: Inks, luck: Points) -> Symbol:
    crown = circle(0, 1, 16)
    crown = crown.real * (1.2 + 0.3 * luck[0]) + 1j * np.minimum(crown.imag * 0.55, 0.18) - 1.5j
    boughs = [np.array((0, -0.6j, side - 1.4j)) for side in (-0.6, 0.5)]
    return Lines(boughs, inks.ink, 0.15), Lines([crown], inks.ink, 0.13, inks.leaf)


def dune(inks: Inks, luck: Points) -> Symbol:
    crest = complex(luck[0] - 0.2, -1 - 0.4 * luck[1])
    back = relaxed(evenly(np.array((-3, -1.3 - 0.3j, crest, 1.7 - 0.3j, 3)), 0.3), 2)
    lip = relaxed(evenly(crest + np.array((0.15j, -0.35 + 0.6j, 0.4 + 1.3j)), 0.2), 3)
    grains = crest + 0.5 + luck[2:8] * 1.4 + 1j * (0.85 + 0.6 * luck[8:14])
    dots = [np.array((at, at + 0.02)) for at in grains]
    return *_pen(inks, _stroke(back, 0.18), _stroke(lip, 0.13)), Lines(dots, inks.ink, 0.13)


def tuft(inks: Inks, luck: Points) -> Symbol:
    blades = [
        np.array((x, 1.9 * x - (0.85 - abs(x)) * (0.7 + luck[0] / 2) * 1j))
        for x in (-0.25, 0, 0.25)
    ]
    return (Lines(blades, inks.ink, 0.09),)


def reeds(inks: Inks, luck: Points) -> Symbol:
    blades = [np.array((x, 1.7 * x - (1.25 - abs(x)) * 1j)) for x in np.linspace(-0.5, 0.5, 5)]
    pools = [np.array((-1.4, 1.4)), np.array((-0.9, 0.5)) + luck[0] + 0.45j]
    return Lines(blades, inks.ink, 0.1), Lines(pools, inks.water, 0.12)


class Kind(NamedTuple):
    draw: Callable[[Inks, Points], Symbol]
    legend: str
    half_width: float
    height: float
    variants: int = 4


KINDS = {
    "mountain": Kind(mountain, "Mountains", 5, 6.8, 14),
    "snowy mountain": Kind(snowy_mountain, "Snowy peaks", 5, 6.8, 8),
    "hill": Kind(hill, "Hills", 2.8, 1.9, 6),
    "tree": Kind(tree, "Forest", 1, 2.3, 6),
    "pine": Kind(pine, "Pine forest", 0.9, 2.9),
    "palm": Kind(palm, "Jungle", 1.2, 2.9),
    "acacia": Kind(acacia, "Savanna", 1.3, 2),
    "dune": Kind(dune, "Desert", 2.8, 1.3),
    "reeds": Kind(reeds, "Marsh", 1.4, 1.2),
    "tuft": Kind(tuft, "Grassland", 0.5, 0.9),
}
