"""Steps of hard rock: flat treads and steep risers, for mesas and canyons."""

from dataclasses import replace

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.quadtree.refine import Lattice, refined
from terrain.land.quadtree.window import Window
from terrain.land.surface import Surface

FINEST_LEVEL = 10  # on a coarser lattice the risers would show its grid
TREAD_SLOPE = 0.22  # the share of the former slope that a tread keeps, so that it still drains
RISER = 0.42  # the share of each step's ground that its riser covers
RISER_TOP = 0.85  # how far through its step a riser ends


def terraced(surface: Surface, steps: int) -> Surface:
    """The curve only ever rises and holds 0 and the peak, so coasts and valleys stay."""
    fine = refined(surface.lattice, surface.rule, max(FINEST_LEVEL, surface.lattice.level))
    if surface.overlays:
        fine = Lattice(fine.level, surface.heights)
    floor = np.float32(max(0, surface.lowest))
    step = np.float32(max(surface.highest - float(floor), 1e-3) / steps)

    def heights(window: Window) -> Floats:
        before = fine.heights(window)
        count = (before - floor) / step
        whole = np.floor(count)
        within = count - whole
        riser = smoothstep((within - np.float32(RISER_TOP - RISER)) / np.float32(RISER))
        after = floor + (whole + TREAD_SLOPE * within + (1 - TREAD_SLOPE) * riser) * step
        return np.where(count > 0, after, before)

    low, high = surface.bounds
    return replace(
        surface,
        overlays=(),
        unedited=surface.unedited and terraced(surface.unedited, steps),
        flat_sea=None if surface.overlays else surface.flat_sea,
        lattice=Lattice(fine.level, heights),
        bounds=(low, high + float(step) / 4),
    )
