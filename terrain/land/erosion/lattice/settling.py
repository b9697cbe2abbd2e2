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
POND_SHARE = 0.0008
RIM_HEIGHT, RIM_SLOPE = 0.1, 7.0
SCOURED_LAKES = 4
SCOUR_RADIUS, SCOUR_DEPTH = 0.045, 0.036


def sediment(canvas: Canvas, heights: Floats, drainage: Drainage, amount: float) -> Floats:
    """How deep sediment lies. Rivers raise their beds, but not above the valleys that hold them."""
    share = drainage.area.reshape(canvas.shape) / np.float32(canvas.across**2)
    depth = np.sqrt(share / (share + np.float32(0.001))) * np.float32(DEEPEST_FILL * amount)
    depth = np.minimum(depth, valley_depth(canvas, heights) * np.float32(0.55 + 0.45 * amount))
    depth *= smoothstep(share * np.float32(6000))
    slope = FLOODPLAIN_SLOPE / canvas.across * min(1, 4 * amount)
    # Floors tilt towards their rivers, which barely fall: long ones would bury the lowlands.
    least = np.float32(slope) / (1 + share * np.float32(10_000))
    surface = deposit(*drainage[:2], heights.ravel(), depth.ravel(), least.ravel(), 3 * slope)
    return np.maximum(surface.reshape(canvas.shape) - heights, 0) * (heights > 0)


def valley_depth(canvas: Canvas, heights: Floats) -> Floats:
    """How far each point lies below the ground around it."""
    broad = canvas.coarser(128)
    around = broad.softened(broad.fitted(heights, linear_weights), 4)
    return np.maximum(canvas.fitted(around, linear_weights) - heights, 0)


def weathered(canvas: Canvas, heights: Floats, buried: Floats, roughness: float) -> Floats:
    """Sediment lies smooth, and bare slopes are rough."""
    covered = np.minimum(canvas.softened(buried) * np.float32(2000), 1)
    heights = heights + buried
    heights += (canvas.softened(heights) - heights) * covered
    rubble = canvas.noise("crags", canvas.across / 5) * np.float32(0.32 * roughness)
    rough: Floats = heights + rubble * canvas.slope(heights) * (1 - covered) * np.minimum(
        heights * 30, 1
    )
    return rough


def scoured(canvas: Canvas, heights: Floats, drainage: Drainage, margin: int) -> Floats:
    """Deepen a few stretches of valley, as glaciers do, so that lakes fill them."""
    share = drainage.area.reshape(canvas.shape) / np.float32(canvas.across**2)
    in_valley = (share > 0.003) & (valley_depth(canvas, heights) > 0.018)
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
    depth *= np.maximum(1 + canvas.noise("lake shores", 70) * np.float32(0.3), 0)
    deepened: Floats = heights - np.minimum(depth, heights * np.float32(0.6))
    return deepened


def ponds(canvas: Canvas, heights: Floats) -> Mask:
    """Specks of sea with land all round. They silt up, or whole rivers would end in puddles."""
    largest = int(POND_SHARE * canvas.across**2)
    return small_waters(heights.ravel(), canvas.shape[1], canvas.wrap, largest).reshape(
        canvas.shape
    )


def guarded_basins(canvas: Canvas, heights: Floats, least_share: float) -> tuple[Floats, Floats]:
    """Erosion would fill or drain a closed basin. For each that covers this share of the map:
    its water level, and a floor that keeps its rim standing."""
    drainage = route_flow(heights, canvas.exits(heights), canvas.chance("flow"), wrap=canvas.wrap)
    levels = lake_surfaces(heights, drainage, least_share * canvas.across**2)
    if not levels.any():
        return levels, levels
    broad = canvas.coarser(128)
    rim = broad.dilate(
        broad.dilate(broad.fitted(levels + (levels > 0) * np.float32(RIM_HEIGHT), linear_weights))
    )
    for _ in range(32):
        wider = broad.dilate(rim) - np.float32(RIM_SLOPE / broad.across)
        rim = np.maximum(rim, broad.softened(wider))
    return levels, np.maximum(np.minimum(canvas.fitted(rim, linear_weights), heights), levels)
