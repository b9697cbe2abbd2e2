"""The stages at which shaping edits enter a world."""


from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from terrain.land.edits.forms import formed
from terrain.land.edits.frame import Frame, in_order, widened
from terrain.land.edits.overlay import Overlay, Step
from terrain.land.quadtree.window import Outline
from terrain.land.surface import Surface
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.erosion.local.landscape import Landscape

AFTER_EROSION = ("beach", "lake")  # which would leave nothing of them


def shaped(ground: Ground, outline: Outline | None, surface: Surface) -> Overlay:
    """The edits on uneroded land."""
    edits = [e for e in in_order(ground.edit or ()) if not (ground.erode and e.kind in AFTER_EROSION)]
    frame = Frame.of(ground, outline, surface.home)
    return Overlay(frame, surface, [(edit, formed) for edit in edits], ground.roughness)


def reshaped(ground: Ground, before: Overlay, eroded: Surface) -> Overlay:
    """The edits again, on what `--erode` made of them."""
    from terrain.land.edits.restoring import restored

    cell = before.frame.cell(eroded.lattice.level)
    again = partial(restored, before.surface, cell)
    steps: list[Step] = [
        (edit, formed if edit.kind in (*AFTER_EROSION, "river") else again)
        for edit in in_order(ground.edit or ())
    ]
    return Overlay(before.frame, eroded, steps, ground.roughness)


def shaped_landscape(ground: Ground, outline: Outline | None, base: "Landscape") -> tuple["Landscape", Overlay]:
    from terrain.land.edits import landscape as edited
    from terrain.land.erosion.local.waters import LandscapeWaters

    frame, edits = Frame.of(ground, outline, base.geology.home), in_order(ground.edit or ())
    landscape = edited.edited_landscape(frame, base, edits, outline)
    steps: list[Step] = [(edit, formed) for edit in edits if edited.is_fine(frame, base.first, edit)]
    guard = partial(edited.keep_streams_open, LandscapeWaters(landscape, 1))
    under = replace(landscape.surface, bounds=widened(base.surface.bounds, edits))
    return landscape, Overlay(frame, under, steps, ground.roughness, guard)
