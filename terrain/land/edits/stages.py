"""The stages at which shaping edits enter a world. Each imports what it needs, Numba included."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from terrain.cache import memoized
from terrain.land.base import model_of
from terrain.land.quadtree.window import Outline
from terrain.land.surface import Surface
from terrain.land.water.waters import Waters
from terrain.recipe.ground import Ground

if TYPE_CHECKING:
    from terrain.land.edits.overlay import Overlay
    from terrain.land.erosion.local.landscape import Landscape
    from terrain.land.water.network import Network

AFTER_EROSION = ("beach", "lake")  # which would leave nothing of them


def is_painting(ground: Ground) -> bool:
    """Whether the landscape follows a sketch in colours."""
    model = model_of(ground) if ground.landscape and not ground.wrap else None
    return model is not None and model.is_painting and not model.is_detailed(ground.sketch)


def with_painted_edits(ground: Ground, outline: Outline | None) -> Ground:
    """A painting's beaches, rivers and lakes become the first edits."""
    if not is_painting(ground):
        return ground
    from terrain.land.edits.sketched import sketch_of

    painted = memoized(sketch_of, ground.without("edit"), outline or Outline()).edits
    return replace(ground, edit=(*painted, *(ground.edit or ())) or None)


def unedited_landscape(ground: Ground, outline: Outline | None) -> "Landscape":
    from terrain.land.erosion.local.landscape import landscape_of

    if not is_painting(ground):
        return landscape_of(ground, outline)
    from terrain.land.edits.sketched import sketched_landscape

    return sketched_landscape(ground, outline or Outline())


def shaped(ground: Ground, outline: Outline | None, surface: Surface) -> "Overlay":
    """The edits on uneroded land."""
    from terrain.land.edits.forms import formed
    from terrain.land.edits.frame import Frame, in_order
    from terrain.land.edits.overlay import Overlay

    waiting = AFTER_EROSION if ground.erode else ()
    steps = [(edit, formed) for edit in in_order(ground.edit or ()) if edit.kind not in waiting]
    return Overlay(Frame.of(ground, outline, surface.home), surface, steps, ground.roughness)


def reshaped(ground: Ground, before: "Overlay", eroded: Surface) -> "Overlay":
    """The edits again, on what `--erode` made of them."""
    from terrain.land.edits.forms import formed
    from terrain.land.edits.frame import in_order
    from terrain.land.edits.overlay import Overlay, Step
    from terrain.land.edits.restoring import restored

    again = partial(restored, before.surface, before.frame.cell(eroded.lattice.level))
    steps: list[Step] = [
        (edit, formed if edit.kind in (*AFTER_EROSION, "river") else again)
        for edit in in_order(ground.edit or ())
    ]
    return Overlay(before.frame, eroded, steps, ground.roughness)


def shaped_landscape(
    ground: Ground, outline: Outline | None, base: "Landscape"
) -> tuple["Landscape", "Overlay"]:
    """The landscape that grows from the edited first level, and the edits that lie on top of it."""
    from terrain.land.edits.forms import Form, formed
    from terrain.land.edits.frame import Frame, has_summit, in_order, is_fine, widened
    from terrain.land.edits.landscape import EditedGeology, FirstLevel, keep_streams_open
    from terrain.land.edits.overlay import Overlay, Step
    from terrain.land.edits.restoring import summit_regained
    from terrain.land.edits.shores import beach
    from terrain.land.erosion.local.waters import LandscapeWaters

    frame, edits = Frame.of(ground, outline, base.geology.home), in_order(ground.edit or ())
    first = FirstLevel(
        frame,
        base,
        edits,
        ground.without("edit"),
        lambda other: memoized(unedited_landscape, other, outline),
    )
    landscape = (
        base.reworked(EditedGeology(base.geology, first), first.planes) if first.edits else base
    )
    under = replace(
        landscape.surface, bounds=widened(base.surface.bounds, edits), unedited=base.surface
    )
    coarse = (edit for edit in edits if not is_fine(frame, base.first, edit))
    steps: list[Step] = [(edit, summit_regained) for edit in coarse if has_summit(edit)]
    for edit in edits:
        if is_fine(frame, base.first, edit):
            is_eroded = edit.kind == "beach" and edit in first.edits
            form: Form = partial(beach, is_eroded=True) if is_eroded else formed
            steps.append((edit, form))
    guard = partial(keep_streams_open, LandscapeWaters(landscape, 1))
    return landscape, Overlay(frame, under, steps, ground.roughness, guard)


def network_with(ground: Ground, surface: Surface, edits: "Overlay | None") -> "Network":
    """The home square's rivers, the drawn ones among them."""
    from terrain.land.water.network import find_network

    if edits is None:
        return find_network(ground, surface)
    from terrain.land.edits.waters import burn_rivers

    return find_network(ground, surface, partial(burn_rivers, edits))


def with_drawn(waters: Waters, ground: Ground, edits: "Overlay | None") -> Waters:
    if edits is None or not ground.has_drawn_water:
        return waters
    from terrain.land.edits.waters import DrawnWaters

    return DrawnWaters(waters, ground.has_rivers, edits)
