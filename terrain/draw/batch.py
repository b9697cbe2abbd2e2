"""Shapes by the million, held in arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.draw.theme import Rgb

MOST_JOINED = 2000  # XML readers limit the length of an attribute


class Run(NamedTuple):
    """Shapes of one colour and radius. Each outline is x, y, x, y and so on."""

    colour: Rgb
    radius: float
    outlines: list[list[float]]


@dataclass(frozen=True, eq=False)
class Batch:
    """Discs have one corner and strokes two, grown by a radius. More make a convex polygon."""

    corners: NDArray[np.complex128]  # [shape, corner], as x + yi
    radii: NDArray[np.float32]
    colours: NDArray[np.uint8]  # [shape, channel]

    @property
    def corner_count(self) -> int:
        return int(self.corners.shape[1])

    def runs(self, x: float, y: float) -> Iterator[Run]:
        """The shapes in order, moved, for a vector file. Strokes that meet become one line."""
        changed = (self.radii[1:] != self.radii[:-1]) | (self.colours[1:] != self.colours[:-1]).any(
            1
        )
        changed[MOST_JOINED - 1 :: MOST_JOINED] = True
        for start, stop in pairwise([0, *np.flatnonzero(changed) + 1, len(self.radii)]):
            outlines: list[list[float]] = []
            for shape in (self.corners[start:stop] + complex(x, y)).view(np.float64).tolist():
                if self.corner_count == 2 and outlines and outlines[-1][-2:] == shape[:2]:
                    outlines[-1] += shape[2:]
                else:
                    outlines.append(shape)
            red, green, blue = self.colours[start].tolist()
            yield Run((red, green, blue), float(self.radii[start]), outlines)
