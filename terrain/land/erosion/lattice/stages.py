"""From an uneroded surface to the eroded lattice of its home square."""

from dataclasses import dataclass, replace

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.erosion.lattice.carving import LEAST_SLOPE, carve, talus_slope
from terrain.land.erosion.lattice.settling import (
    guarded_basins,
    ponds,
    scoured,
    sediment,
    weathered,
)
from terrain.land.erosion.lattice.shores import aprons
from terrain.land.quadtree.refine import Lattice
from terrain.land.quadtree.window import Window
from terrain.land.shaping.methods import detail_rule
from terrain.land.shaping.shapes import SHAPES
from terrain.land.surface import Surface, with_headroom
from terrain.land.water.flow import route_flow
from terrain.progress import report
from terrain.recipe.ground import Ground

MARGIN = 1 / 16  # eroded too and then cut away, so that the map's edges look like its middle
BASIN_SHARE = 0.01  # of the map; a closed basin this large in a user's file becomes a lake
CRATER_HEIGHT, CRATER_SHARE = 0.5, 0.0005  # a basin this high and large is a volcano's crater
FINE_DETAIL = 0.7  # beside that of uneroded land
CORNER_EASING = 4  # a corner's height is eased in over one over this of each side
BASE_DROP = 0.02  # of the relief: how far the base lies below a land with no sea
EFFECT_ONSET = 5  # below --strength one over this, the uneroded land shows through


@dataclass(frozen=True, eq=False)
class Eroded:
    heights: Floats
    sediment: Floats  # metres deep


def eroded_surface(ground: Ground, before: Surface, eroded: Eroded) -> Surface:
    """Finer maps and tiles refine the eroded lattice as they would a control grid."""
    level, heights = before.lattice_level(ground.lattice), eroded.heights
    if ground.corners is not None:
        heights = _with_corners(heights, ground.corners)
    height = float(heights.max() - max(0, heights.min()))
    rule = detail_rule(ground, before.outline if ground.wrap else None, height, FINE_DETAIL)
    surface = replace(before, rule=rule).with_home(heights, level, wrap=ground.wrap)
    if ground.wrap or not SHAPES[ground.shape].has_open_sea:
        return surface

    def in_open_sea(window: Window) -> Floats:
        home = before.home.window(level)
        shared = home.overlap(window)
        values = np.empty((window.rows, window.columns), np.float32)
        if shared != window:
            values[:] = before.heights(window)
        if shared is not None:
            window.cut(values, shared)[:] = home.cut(heights, shared)
        return values

    return replace(
        surface,
        lattice=Lattice(level, in_open_sea),
        bounds=with_headroom(min(before.bounds[0], surface.lowest), surface.highest),
    )


def _with_corners(heights: Floats, corners: tuple[float, ...]) -> Floats:
    """Ease the ground near each corner back to the height that was asked for."""
    heights = heights.copy()
    down, across = (
        smoothstep(1 - np.arange(n, dtype=np.float32) / np.float32(n / CORNER_EASING))
        for n in heights.shape
    )
    views = heights, heights[:, ::-1], heights[::-1], heights[::-1, ::-1]
    for view, corner in zip(views, np.array(corners, np.float32), strict=True):
        view += (corner - view[0, 0]) * down[:, None] * across
        view[0, 0] = corner
    return heights


def erode(ground: Ground, surface: Surface) -> Eroded:
    level = surface.lattice_level(ground.lattice)
    across, window = surface.home.cells_across(level), surface.home.window(level)
    margin = 0 if ground.wrap or SHAPES[ground.shape].has_open_sea else round(across * MARGIN)
    before = surface.heights(window.grown(margin))
    if ground.wrap:
        before = before[:-1, :-1]
    canvas = Canvas(ground.seed, (len(before), before.shape[1]), across, ground.wrap)
    inside = canvas.inside(margin)

    # With no sea, rivers wear towards a base a little below the lowest ground.
    lowest, highest = float(before[inside].min()), float(before[inside].max())
    base = np.float32(max(0, lowest - BASE_DROP * (highest - lowest)))
    peak = np.float32(highest - float(base))
    if peak <= 0:
        return Eroded(canvas.closed(before[inside].copy()), canvas.closed(0 * before[inside]))
    start = (before - base) / peak
    start[ponds(canvas, start)] = LEAST_SLOPE / across
    basins = floor = np.zeros(canvas.shape, np.float32)
    if ground.from_ is not None:
        basins, floor = guarded_basins(canvas, start, BASIN_SHARE)
    elif ground.shape == "volcano":
        basins, floor = guarded_basins(canvas, np.maximum(start, CRATER_HEIGHT), CRATER_SHARE)
        floor = np.minimum(floor, start)

    heights = carve(ground, canvas, np.maximum(start, basins), floor, margin, float(peak))
    report("Eroding", 0.8)
    drainage = route_flow(heights, canvas.exits(start), canvas.chance("flow"), wrap=canvas.wrap)
    buried = sediment(canvas, heights, drainage, ground.sediment)
    heights = weathered(canvas, heights, buried, ground.roughness)
    if ground.from_ is None:
        heights = scoured(canvas, heights, drainage, margin)

    effect = smoothstep(np.array(ground.strength * EFFECT_ONSET, np.float32))
    scale = 1 / max(heights[inside].max(), np.float32(1e-6))
    heights = np.maximum(heights * scale, np.maximum(floor, np.float32(LEAST_SLOPE / across)))
    worn = (start > 0) & (basins <= start)
    after = np.where(worn, (start + (heights - start) * effect) * peak + base, before)
    if (kept := (start > 0) & ~worn).any():
        talus = talus_slope(ground, 1) / across
        after += aprons(canvas, after - before, kept, talus)
    buried *= worn * (scale * effect * peak)
    return Eroded(canvas.closed(after[inside].copy()), canvas.closed(buried[inside].copy()))
