"""What follows the cutting: sediment in the valleys, rubble on the slopes, hollows for lakes."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.erosion.lattice.sculpt import deposit, small_waters
from terrain.land.quadtree.grid import linear_weights
from terrain.land.water.flow import Drainage, Mask, route_flow
from terrain.land.water.lakes import lake_surfaces

DEEPEST_FILL = 0.1  # of the peak's height, with the most sediment
FLOODPLAIN_SLOPE = 0.17  # heights of the peak across the home square
POND_SHARE = 0.0008  # of the map; enclosed sea smaller than this silts up
RIM_HEIGHT = 0.1  # of the peak, kept above a basin's lake
RIM_SLOPE = 7.0  # of its outer side, in heights of the peak across the home square
SCOURED_LAKES = 4
SCOUR_RADIUS, SCOUR_DEPTH = 0.045, 0.036  # of the map's side, and of the peak
HALF_FILL_SHARE = 0.001  # of the map; a river that drains this fills 0.7 of the most
VALLEY_FILL = 0.55  # of a valley's depth, which the least sediment may fill
MORE_VALLEY_FILL = 0.45  # and what the most adds to that
FILL_ONSET = 6000  # streams that drain under one over this of the map leave less
TILT_ONSET = 4  # floors have their whole slope from --sediment one over this
RIVER_FLATTENING = 10_000  # a river that drains one over this has half the floor's slope
STEEPEST_FILL = 3  # floodplain slopes by which sediment may be steeper than its bed
BROAD_CELLS = 128  # across the canvas on which valleys and rims are measured
VALLEY_BLURS = 4  # more measures a valley against ground farther off
COVER_ONSET = 2000  # sediment one over this of the peak deep hides the rock
CELLS_PER_CRAG = 5  # between independent bumps
RUBBLE = 0.32  # their deviation at --roughness 1, in falls across a cell
SHORE_FADE = 30  # rubble fades below one over this of the peak, so the coast stays
SCOURED_SHARE = 0.003  # of the map, the least that drains through a scoured lake
SCOURED_VALLEY = 0.018  # of the peak, the least depth of its valley
SHORE_BUMPS = 70  # across the home square
SHORE_RAGGEDNESS = 0.3  # the deviation that they give a hollow's depth
MOST_SCOURED = 0.6  # of its height that ground may lose, so that it stays land
RIM_CELLS = 32  # broad cells that a rim's outer slope may run


def sediment(canvas: Canvas, heights: Floats, drainage: Drainage, amount: float) -> Floats:
    """How deep sediment lies. Rivers raise their beds, but not above the valleys that hold them."""
    share = drainage.area.reshape(canvas.shape) / np.float32(canvas.across**2)
    depth = np.sqrt(share / (share + np.float32(HALF_FILL_SHARE))) * np.float32(
        DEEPEST_FILL * amount
    )
    depth = np.minimum(
        depth, valley_depth(canvas, heights) * np.float32(VALLEY_FILL + MORE_VALLEY_FILL * amount)
    )
    depth *= smoothstep(share * np.float32(FILL_ONSET))
    slope = FLOODPLAIN_SLOPE / canvas.across * min(1, TILT_ONSET * amount)
    # Floors tilt towards their rivers, which barely fall: long ones would bury the lowlands.
    least = np.float32(slope) / (1 + share * np.float32(RIVER_FLATTENING))
    surface = deposit(
        *drainage[:2], heights.ravel(), depth.ravel(), least.ravel(), STEEPEST_FILL * slope
    )
    return np.maximum(surface.reshape(canvas.shape) - heights, 0) * (heights > 0)


def valley_depth(canvas: Canvas, heights: Floats) -> Floats:
    """How far each point lies below the ground around it."""
    broad = canvas.coarser(BROAD_CELLS)
    around = broad.softened(broad.fitted(heights, linear_weights), VALLEY_BLURS)
    return np.maximum(canvas.fitted(around, linear_weights) - heights, 0)


def weathered(canvas: Canvas, heights: Floats, buried: Floats, roughness: float) -> Floats:
    """Sediment lies smooth, and bare slopes are rough."""
    covered = np.minimum(canvas.softened(buried) * np.float32(COVER_ONSET), 1)
    heights = heights + buried
    heights += (canvas.softened(heights) - heights) * covered
    rubble = canvas.noise("crags", canvas.across / CELLS_PER_CRAG) * np.float32(RUBBLE * roughness)
    rough: Floats = heights + rubble * canvas.slope(heights) * (1 - covered) * np.minimum(
        heights * SHORE_FADE, 1
    )
    return rough


def scoured(canvas: Canvas, heights: Floats, drainage: Drainage, margin: int) -> Floats:
    """Deepen a few stretches of valley, as glaciers do, so that lakes fill them."""
    share = drainage.area.reshape(canvas.shape) / np.float32(canvas.across**2)
    in_valley = (share > SCOURED_SHARE) & (valley_depth(canvas, heights) > SCOURED_VALLEY)
    rows, columns = (places + margin for places in np.nonzero(in_valley[canvas.inside(margin)]))
    picks = np.argsort(canvas.chance("lakes")[rows, columns], kind="stable")[:SCOURED_LAKES]
    radius = SCOUR_RADIUS * canvas.across
    reach = np.arange(-int(radius), int(radius) + 1)
    squares = (reach * reach / (radius * radius)).astype(np.float32)
    bowl = np.maximum(1 - squares[:, None] - squares, 0)
    depth = np.zeros_like(heights)
    for pick in picks:
        down, across = rows[pick] + reach, columns[pick] + reach
        if not canvas.wrap:
            down, across = down.clip(0, len(heights) - 1), across.clip(0, heights.shape[1] - 1)
        place = np.ix_(down % heights.shape[0], across % heights.shape[1])
        depth[place] = np.maximum(depth[place], bowl * bowl * np.float32(SCOUR_DEPTH))
    depth *= np.maximum(
        1 + canvas.noise("lake shores", SHORE_BUMPS) * np.float32(SHORE_RAGGEDNESS), 0
    )
    deepened: Floats = heights - np.minimum(depth, heights * np.float32(MOST_SCOURED))
    return deepened


def ponds(canvas: Canvas, heights: Floats) -> Mask:
    """Specks of sea with land all round. They silt up, or whole rivers would end in puddles."""
    largest = int(POND_SHARE * canvas.across**2)
    return small_waters(heights.ravel(), canvas.shape[1], canvas.wrap, largest).reshape(
        canvas.shape
    )


def guarded_basins(canvas: Canvas, heights: Floats, least_share: float) -> tuple[Floats, Floats]:
    """Erosion would fill or drain a closed basin. For each that covers this share of the map:
    its lake's height, and a floor that keeps its rim standing."""
    drainage = route_flow(heights, canvas.exits(heights), canvas.chance("flow"), wrap=canvas.wrap)
    lakes = lake_surfaces(heights, drainage, least_share * canvas.across**2)
    if not lakes.any():
        return lakes, lakes
    broad = canvas.coarser(BROAD_CELLS)
    rim = broad.dilate(
        broad.dilate(broad.fitted(lakes + (lakes > 0) * np.float32(RIM_HEIGHT), linear_weights))
    )
    for _ in range(RIM_CELLS):
        wider = broad.dilate(rim) - np.float32(RIM_SLOPE / broad.across)
        rim = np.maximum(rim, broad.softened(wider))
    return lakes, np.maximum(np.minimum(canvas.fitted(rim, linear_weights), heights), lakes)
