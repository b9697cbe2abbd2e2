"""After `--erode`, which keeps only the land's broadest shapes, an edit gets its heights back."""

import numpy as np

from terrain.land.curves import smoothstep
from terrain.land.edits.frame import REACH
from terrain.land.edits.site import PAST_RIM, Change, F, Site
from terrain.land.surface import Surface
from terrain.recipe.edits.edit import Edit
from terrain.recipe.edits.shaping import Crater, Mountain, Ridge

BLUR = {"crater": 0.04, "valley": 0.08}  # sizes; what is finer stays as erosion left it
USUAL_BLUR = 0.16
LEAST_ERODED = 12  # cells of erosion's lattice in an edit's size; a smaller one is put back whole


def restored(uneroded: Surface, lattice_cell: float, site: Site, edit: Edit) -> Change:
    wanted, worn = uneroded.heights(site.window), site.heights
    outside = site.outside(edit)
    weight = 1 - smoothstep(outside / F(0.7 * min(REACH[edit.kind], 0.6)) + F(0.1))
    if site.size < LEAST_ERODED * lattice_cell:
        heights = worn + (wanted - worn) * weight
    else:
        # A gain, unlike a sum, leaves the coast where it is.
        blur, floor = BLUR.get(edit.kind, USUAL_BLUR), F(0.001 * site.size)
        goal, reached = (site.broad(np.maximum(each, 0), blur) + floor for each in (wanted, worn))
        gained = np.where((wanted > 0) & (worn > 0), worn * (goal / reached), wanted)
        heights = worn + (gained - worn) * weight
    if isinstance(edit, Mountain | Ridge | Crater) and edit.height and (outside < 0).any():
        outside += F(PAST_RIM - 1.15) * isinstance(edit, Crater)
        near = smoothstep(F(0.3) - outside)
        top = np.unravel_index(np.where(outside < 0, heights, -np.inf).argmax(), heights.shape)
        gain = (F(edit.height) / max(heights[top], F(1e-3)) - 1) * np.minimum(near / near[top], 1)
        heights += np.maximum(heights, 0) * gain
    return Change(heights, 1 - weight if site.size < LEAST_ERODED * lattice_cell else None)
