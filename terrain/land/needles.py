"""A note for a map so small that its peaks are needles."""

from collections.abc import Collection

from terrain.land.base import control_of
from terrain.recipe.ground import DEFAULT_RELIEF, Ground

NEEDLES = 0.3  # relief over extent at which half of the usual land is steeper than about 45 degrees


def notes_on_relief(ground: Ground, flags: Collection[str]) -> list[str]:
    """`flags` are the options given over the preset. A relief chosen for the extent gets none."""
    is_chosen = "relief" in flags or (ground.relief is not None and "extent" not in flags)
    relief = ground.relief or DEFAULT_RELIEF
    if is_chosen or ground.landscape is not None or relief < NEEDLES * ground.extent:
        return []
    if (control := control_of(ground)) and control.in_metres:
        return []
    suited = float(f"{DEFAULT_RELIEF * ground.extent / Ground.extent:.2g}")
    return [
        f"peaks of {relief:g} m on a map {ground.extent:g} m across are very steep; "
        f"--relief {suited:g} gives the usual slopes."
    ]
