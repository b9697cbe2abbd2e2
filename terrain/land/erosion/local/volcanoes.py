"""Volcanic fields: cinder cones, and the tongues of lava that have breached their craters.

Their height is a function of place, so finer levels can draw them sharp again. Lengths are in
cells of the valleys' level.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import kernel
from terrain.land.curves import soft_clip
from terrain.land.erosion.local.doubling import LINEAR, doubled
from terrain.land.erosion.local.geology import ROOT_LEVEL, VALLEY_LEVEL, Geology, Traits
from terrain.land.erosion.local.stamps import nearest, placed, span
from terrain.land.erosion.local.stencils import ONE, ZERO, F, blur, sine, smoothstep
from terrain.land.quadtree.window import Window
from terrain.land.water.reaches import Places

FIELD_LEVEL, FIELD_RARITY = 2, F(0.55)  # the second is deviations; at 0, half of the land has some
VENTS, STRAY = F(0.42), F(0.6)  # the share of a field's roots that have one; and root cells off it
LEAST_VOLCANISM = F(0.6)  # where kinds are mixed, cones would else stand on other kinds' slopes
SMALLEST_CONE, LARGEST_CONE = F(1.3), F(4)  # radii
CONE_SLOPE, HIGHEST_CONE, CONCAVITY = F(0.7), F(0.5), F(0.2)  # the second is of the relief
# Age is from 0 to 1. It lowers a cone, fills its crater and buries its flow.
SLUMPING, SILTING, YOUNG = F(0.45), F(0.6), F(0.6)
# In a cone's own height and radius: its crater's floor, that one's walls, and the breach's fall.
CRATER_FLOOR, CRATER_WALL, BREACH, ROUNDNESS = F(0.38), F(0.85), F(0.2), F(0.004)
ELONGATION, LUMPS = F(0.6), F(0.09)  # of an old cone, along its fissure; chance's part in any
LONGEST_FLOW, NARROWEST_FLOW, FLOW_WIDTH = F(2.75), F(1.3), F(0.65)  # root cells, cells and radii
FLOW_HEIGHT, FLOW_FRONT, UNDER_CONE = F(0.065), F(0.08), F(0.6)  # of the relief, its width, itself
LOBES, LOBE_LEVEL, LOBE_DECAY, LONGEST_LOBE = F(0.13), 6, 1.3, 0.45  # in a flow's widths
ROOT_MARGIN = 7  # root cells: a vent's drift and stray, and its flow's length and width
REDRAWN_LEVELS, REACH = 3, 2  # below the valleys'; and the points that `redrawn` reads
UNSEEN = F(0.006)  # of the relief; so slight a bump is not looked for in the parent


class Volcanics(NamedTuple):
    rise: Floats  # metres
    cover: Floats  # from 0 to 1


def volcanic_fields(geology: Geology, root: Window) -> Floats:
    """1 in the heart of one, and 0 outside."""
    heat = geology.field("volcanoes", root, FIELD_LEVEL, 1) - FIELD_RARITY
    share = (Traits(geology, root).volcanism - LEAST_VOLCANISM) / (1 - LEAST_VOLCANISM)
    return smoothstep(heat * 2) * np.maximum(share, 0)


def has_vent(geology: Geology, root: Window, fields: Floats) -> NDArray[np.bool_]:
    return geology.chance("vents").uniform(root) < fields * VENTS


def volcanics(geology: Geology, window: Window) -> Volcanics:
    """As they would stand if no river had cut the land."""
    root = window.covering(ROOT_LEVEL).grown(ROOT_MARGIN)
    at = np.nonzero(has_vent(geology, root, volcanic_fields(geology, root)))
    cones, lava = np.zeros((2, window.rows, window.columns), F)
    if not at[0].size:
        return Volcanics(cones, lava)
    size, age, bearing, length, *stray = (
        geology.chance(f"vent {each}").uniform(root)[at]
        for each in ("size", "age", "bearing", "flow", "south", "east")
    )
    vents = (np.stack(stray) - F(0.5)) * STRAY + Traits(geology, root).drift[:, at[0], at[1]]
    flows = np.stack((sine(bearing), sine(bearing + F(0.25))))
    flows *= (length * F(0.7) + F(0.3)) * LONGEST_FLOW
    radius = SMALLEST_CONE + (LARGEST_CONE - SMALLEST_CONE) * size * size * size
    relief, points = geology.typical.relief, F(1 << window.level - VALLEY_LEVEL)
    fall = min(F(geology.cell(VALLEY_LEVEL)) * CONE_SLOPE, relief * HIGHEST_CONE / LARGEST_CONE)
    forms = (
        radius * points,
        radius * fall * (1 - age * SLUMPING),
        CRATER_FLOOR + age * age * age * SILTING,
        (NARROWEST_FLOW + radius * FLOW_WIDTH) * points * (age < YOUNG),
    )
    places = placed(np.stack((vents, vents + flows), axis=-1), at, root, window)
    _erupt(places, np.column_stack(forms), cones, lava)

    lobes = geology.field("lava", window, LOBE_LEVEL, LOBE_DECAY)
    cones *= 1 + soft_clip(lobes * LUMPS, 0.5)
    lava += soft_clip(lobes * LOBES, LONGEST_LOBE) - F(LONGEST_LOBE)
    sheet = smoothstep(lava / max(FLOW_FRONT, F(0.5) / points))
    flow = sheet * (F(0.7) + lava * F(0.6)) * (relief * FLOW_HEIGHT)
    cover = np.maximum(sheet, smoothstep(cones / (fall * F(0.3))))
    return Volcanics(np.maximum(cones + flow * UNDER_CONE, flow), cover)


def is_redrawn(geology: Geology, level: int) -> bool:
    return bool(geology.typical.volcanism) and level <= VALLEY_LEVEL + REDRAWN_LEVELS


def standing(geology: Geology, parent: Window, window: Window, heights: Floats) -> Volcanics:
    """Those of a finer level. They cover it only where its parent's `heights` show them, since a
    canyon or an edit may have taken them away."""
    coarse, cover = volcanics(geology, parent)
    own, misfit = (each - blur(each, 1) for each in (coarse, heights - coarse))
    least = geology.typical.relief * UNSEEN
    fit = 1 - blur(misfit * misfit, 1) / (blur(own * own, 1) + least * least)
    cover = np.minimum(blur(cover, 1) * 2, 1) * smoothstep(fit * F(1.5))
    return Volcanics(volcanics(geology, window).rise, doubled(cover, LINEAR))


def redrawn(target: Floats, rise: Floats, cover: Floats) -> Floats:
    """The ground beneath them is smoothed, so that what doubling has blurred is sharp again."""
    beneath = target - rise
    return target + (blur(beneath, REACH) - beneath) * cover


@kernel
def _erupt(places: Places, forms: Floats, cones: Floats, lava: Floats) -> None:
    """Each line runs from a vent to its flow's end. `forms` has the cone's radius and height, its
    crater's floor, and the flow's half width. A crater opens towards the flow, so it is no pit."""
    rows, columns = cones.shape
    for vent in range(len(places)):
        y, x = places[vent, 0, 0], places[vent, 0, 1]
        end_y, end_x = places[vent, 1, 0], places[vent, 1, 1]
        radius, height, floor = forms[vent, 0], forms[vent, 1], forms[vent, 2]
        down, east, width = F(end_y - y), F(end_x - x), forms[vent, 3]
        inverse = ONE / (down * down + east * east)
        to_radii = np.sqrt(inverse) / radius
        reach = max(radius * (ONE + ELONGATION), width * F(2))
        top, bottom = span(y, end_y, reach, rows)
        left, right = span(x, end_x, reach, columns)
        for row in range(top, bottom):
            for column in range(left, right):
                dy, dx = F(row - y), F(column - x)
                ahead = (dy * down + dx * east) * to_radii
                aside = (dy * east - dx * down) * to_radii
                across, long = aside * aside + ROUNDNESS, ahead / (ONE + ELONGATION * floor)
                t = min(np.sqrt(long * long + across), ONE)
                behind, out = min(ahead, ZERO), max(ahead, ZERO)
                wall = np.sqrt(behind * behind + across) * (ONE + out + out) * CRATER_WALL
                cone = min((ONE - t) * (ONE - t * CONCAVITY), floor + wall - out * BREACH)
                cones[row, column] = max(cones[row, column], cone * height)
                distance, along = nearest(dy, dx, down, east, inverse)
                spread = width * (F(1.3) + along * F(0.7)) + F(1e-6)
                lava[row, column] = max(lava[row, column], ONE - distance / spread)
