"""Erosion wears an edit down, or loses it. These forms give it its heights back."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import smoothstep
from terrain.land.edits.frame import REACH, has_summit
from terrain.land.edits.site import Change, F, Site
from terrain.land.surface import Surface
from terrain.recipe.edits.edit import Edit

BLUR = {"crater": 0.04, "valley": 0.08}  # sizes; what is finer stays as erosion left it
USUAL_BLUR = 0.16
LEAST_ERODED = 12  # cells of erosion's lattice in an edit's size; a smaller one is put back whole
FADE, WIDEST_FADE = 0.7, 0.6  # of the edit's reach, and the most reach that counts
SUMMIT_ZONE = {"mountain": -0.65, "ridge": -0.5, "crater": -0.45}  # as `Site.outside` counts
SHOULDER = F(0.5)  # of a summit's height; lower ground is not lifted with it
# Nor is a crater's floor, which lies so many sizes within its rim's zone. No other edit reaches in
# as far. The second is a share of the rim's height.
CRATER_FLOOR, HIGHEST_FLOOR = -0.8, F(0.95)
WORN = 0.7, 1.3  # of its height; a summit outside these belongs to another edit


def restored(uneroded: Surface, lattice_cell: float, site: Site, edit: Edit) -> Change:
    """After `--erode`, which keeps only the land's broadest shapes."""
    wanted, worn, outside = uneroded.heights(site.window), site.heights, site.outside(edit)
    weight = 1 - smoothstep(outside / F(FADE * min(REACH[edit.kind], WIDEST_FADE)) + F(0.1))
    if site.size < LEAST_ERODED * lattice_cell:
        return Change(worn + (wanted - worn) * weight, 1 - weight)
    # A gain, unlike a sum, leaves the coast where it is.
    blur, floor = BLUR.get(edit.kind, USUAL_BLUR), F(0.001 * site.size)
    goal, reached = (site.broad(np.maximum(each, 0), blur) + floor for each in (wanted, worn))
    gained = np.where((wanted > 0) & (worn > 0), worn * (goal / reached), wanted)
    heights: Floats = worn + (gained - worn) * weight
    if has_summit(edit):
        beyond = outside - F(SUMMIT_ZONE[edit.kind])
        heights = _lifted(heights, beyond, _top(wanted, beyond))
    return Change(heights)


def summit_regained(site: Site, edit: Edit) -> Change:
    """After a landscape's finer levels, which round it off."""
    beyond, height = site.outside(edit) - F(SUMMIT_ZONE[edit.kind]), F(vars(edit)["height"])
    is_own = WORN[0] * height < _top(site.heights, beyond) < WORN[1] * height
    return Change(_lifted(site.heights, beyond, height) if is_own else site.heights)


def _top(heights: Floats, beyond: Floats) -> F:
    return F(heights[beyond <= max(beyond.min(), 0)].max())


def _lifted(heights: Floats, beyond: Floats, height: F) -> Floats:
    """With the top of the summit's zone at this height. `beyond` is in sizes from that zone."""
    if (top := _top(heights, beyond)) <= 0:
        return heights
    foot = min(heights[beyond < CRATER_FLOOR].max(initial=top * SHOULDER) / top, HIGHEST_FLOOR)
    share = ((heights / top - foot) / (1 - foot)).clip(0, 1) * smoothstep(1 - beyond * 2)
    lifted: Floats = heights + max(height - top, -top * (1 - foot) * F(0.8)) * share
    return lifted
