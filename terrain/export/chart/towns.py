"""The signs for towns, centred on their origin: little buildings, or plain marks."""

import numpy as np

from terrain.draw.layers import Lines, Symbol
from terrain.draw.polylines import circle, rectangle
from terrain.export.chart.inks import WHITE, Inks

RANKS = ("capital", "city", "town", "village", "hamlet")
# Each building's middle, foot, width, height and roof, from the back to the front.
_SKYLINES = {
    "capital": (
        *((-1.4, 1.9, 1.3, 2.9, 1.2), (1.4, 1.9, 1.3, 2.6, 1.2), (0, 1.9, 1.7, 4, 1.9)),
        *((0, 2.4, 5.6, 1.7, 0), (-2.9, 2.5, 1.2, 2.6, 1.4), (2.9, 2.5, 1.2, 2.6, 1.4)),
    ),
    "city": (
        *((-0.7, 1.5, 1.2, 2.9, 1.6), (0.8, 1.5, 1.6, 2, 1), (0, 1.9, 4.2, 1.3, 0)),
        *((-2.1, 2, 1, 2, 1.1), (2.1, 2, 1, 2, 1.1)),
    ),
    "town": ((0.1, 1.2, 1, 2.3, 1.5), (-1.2, 1.5, 1.6, 1.1, 0.9), (1.2, 1.6, 1.7, 1.2, 0.9)),
    "village": ((0.7, 0.8, 1.4, 1.1, 0.9), (-0.6, 1.2, 1.6, 1.1, 0.9)),
    "hamlet": ((0, 0.9, 1.5, 1, 0.9),),
}
_RADII = dict(zip(RANKS, (1.7, 1.45, 1.15, 0.85, 0.6), strict=True))


def buildings(inks: Inks, rank: str) -> Symbol:
    parts = []
    for middle, foot, width, height, roof in _SKYLINES[rank]:
        eaves = complex(middle, foot - height)
        parts.append(
            Lines([rectangle(eaves - width / 2, complex(width, height))], inks.ink, 0.17, inks.lit)
        )
        if roof:
            gable = eaves + np.array((-width / 2 - 0.18, -roof * 1j, width / 2 + 0.18))
            parts.append(Lines([gable], inks.ink, 0.17, inks.accent))
            parts.append(Lines([eaves + np.array((0.45j, 0.7j))], inks.ink, 0.28))
        else:  # a wall, with battlements and a gate
            teeth = eaves + np.arange(-width / 2, width / 2, 0.62)
            parts.append(Lines([rectangle(at, 0.3 - 0.3j) for at in teeth], fill=inks.ink))
            arch = complex(middle, foot - 0.6) + 0.42 * np.exp(-1j * np.linspace(0, np.pi, 7))
            parts.append(Lines([np.append(arch, arch[[-1, 0]] + 0.6j)], fill=inks.ink))
    return tuple(parts)


def mark(inks: Inks, rank: str) -> Symbol:
    radius = _RADII[rank]
    if rank == "capital":
        outer, inner = (rectangle(-half * (1 + 1j), 2 * half * (1 + 1j)) for half in (radius, 0.95))
    else:
        outer, inner = circle(0, radius), circle(0, radius * 0.52)
    dot = Lines([inner], fill=inks.accent if rank in RANKS[:2] else inks.ink)
    return (Lines([outer], inks.ink, 0.26, WHITE), dot)[: 1 + (rank in RANKS[:3])]


def summit(inks: Inks) -> Symbol:
    return (Lines([np.array((-0.9j, 0.85 + 0.6j, -0.85 + 0.6j))], fill=inks.ink),)
