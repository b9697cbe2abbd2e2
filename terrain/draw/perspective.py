"""A block of terrain in perspective, with cast shadows, drawn without a GPU. It needs Numba."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.compiled import kernel
from terrain.draw.relief import Floats, Pixels

PICTURE = (1000, 1600)  # rows and columns
SUPERSAMPLING = 2
DISTANCE = 2.4  # from the camera to the block's middle, in sides of the block
SKY = np.array([(150, 183, 216), (232, 236, 238)], np.float32)  # at the top and the bottom
SOIL = np.array((112, 92, 74), np.float32)
HAZE = 0.3


def draw_block(
    ground: Floats, top: Floats, colours: Floats, water: Floats, camera: tuple[float, ...]
) -> Pixels:
    """`ground` and `top`, the surface with its water, are in cells; `water` colours the sides."""
    rows, columns = top.shape
    side = max(rows, columns) - 1
    base = np.float32(ground.min() - 0.02 * side)
    heights, colours = _with_walls(ground, top, colours, water, base)
    south, east = (
        np.pad(np.arange(n, dtype=np.float32) - (n - 1) / 2, 4, "edge") / side for n in top.shape
    )
    x, y, depth = _projected(east[None, :], south[:, None], (heights - base) / side, camera)

    shape = PICTURE[0] * SUPERSAMPLING, PICTURE[1] * SUPERSAMPLING
    zoom = 0.95 * min(shape[0] / np.ptp(y), shape[1] / np.ptp(x))
    x, y = (
        (at - (at.min() + at.max()) / 2) * zoom + size / 2
        for at, size in ((x, shape[1]), (y, shape[0]))
    )
    haze = ((depth - depth.min()) / np.ptp(depth))[..., None] ** 2 * np.float32(HAZE)
    colours += (SKY.mean(axis=0) - colours) * haze

    down = np.linspace(0, 1, shape[0], dtype=np.float32)[:, None, None]
    picture = (SKY[0] + (SKY[1] - SKY[0]) * down).repeat(shape[1], axis=1)
    x, y, depth = (np.ascontiguousarray(each, np.float32) for each in (x, y, depth))
    _rasterise(x, y, depth, colours, picture, np.full(shape, np.inf, np.float32))
    parts = [
        picture[i::SUPERSAMPLING, j::SUPERSAMPLING]
        for i in range(SUPERSAMPLING)
        for j in range(SUPERSAMPLING)
    ]
    pixels: Pixels = np.rint(sum(parts[1:], parts[0]) / len(parts)).clip(0, 255).astype(np.uint8)
    return pixels


def sunshine(heights: Floats, sun: tuple[float, ...]) -> Floats:
    """The share of the sun that each point sees past the ground around; heights are in cells."""
    bearing, altitude = map(math.radians, sun)
    rise = _horizons(
        heights,
        -math.cos(bearing),
        math.sin(bearing),
        0.8 * math.tan(altitude),
        float(heights.max()),
    )
    return np.clip((altitude - np.arctan(rise)) / math.radians(5) + 0.5, 0, 1).astype(np.float32)


def _with_walls(
    ground: Floats, top: Floats, colours: Floats, water: Floats, base: np.float32
) -> tuple[Floats, Floats]:
    """Four rings of further vertices, straight below the edge, make walls of water and soil."""
    bottom = np.full_like(top, base)
    rings = (top, water), (ground, water * 0.55), (ground, SOIL), (bottom, SOIL * 0.6)
    for width, (level, paint) in enumerate(rings, 1):
        inner_heights, inner_colours = top, colours
        top = np.pad(level, width, "edge")
        colours = np.full((*top.shape, 3), paint * 0.9, np.float32)
        colours[:, [0, -1]] *= 0.8
        top[1:-1, 1:-1], colours[1:-1, 1:-1] = inner_heights, inner_colours
    return top, colours


def _projected(
    east: Floats, south: Floats, up: Floats, camera: tuple[float, ...]
) -> tuple[NDArray[Any], ...]:
    bearing, altitude = map(math.radians, camera)
    nearer = east * math.sin(bearing) - south * math.cos(bearing)
    right = -east * math.cos(bearing) - south * math.sin(bearing)
    distance = DISTANCE * max(1, float(up.max()))
    depth = distance - nearer * math.cos(altitude) - up * math.sin(altitude)
    return right / depth, (nearer * math.sin(altitude) - up * math.cos(altitude)) / depth, depth


@kernel
def _horizons(heights: Floats, south: float, east: float, least: float, peak: float) -> Floats:
    """The steepest rise from each point to the ground in one direction, if above `least`."""
    rows, columns = heights.shape
    rises = np.empty((rows, columns), np.float32)
    for i in range(rows):
        for j in range(columns):
            rise, away = least * 0.5, 1.5
            while heights[i, j] + max(rise, least) * away < peak:
                y, x = i + south * away, j + east * away
                if not (0 <= y < rows - 1 and 0 <= x < columns - 1):
                    break
                row, column = int(y), int(x)
                upper = heights[row, column] + (heights[row, column + 1] - heights[row, column]) * (
                    x - column
                )
                lower = heights[row + 1, column] + (
                    heights[row + 1, column + 1] - heights[row + 1, column]
                ) * (x - column)
                rise = max(rise, (upper + (lower - upper) * (y - row) - heights[i, j]) / away)
                away = away * 1.06 + 0.7
            rises[i, j] = rise
    return rises


@kernel
def _rasterise(
    x: Floats, y: Floats, depth: Floats, colours: Floats, picture: Floats, nearest: Floats
) -> None:
    """Two triangles for each cell of the grid, with the colours of their corners blended."""
    for i in range(x.shape[0] - 1):
        for j in range(x.shape[1] - 1):
            for half in range(2):
                a, b, c = (i + half, j + half), (i + 1, j), (i, j + 1)
                bx, by, cx, cy = x[b] - x[a], y[b] - y[a], x[c] - x[a], y[c] - y[a]
                area = bx * cy - cx * by
                if area == 0:
                    continue
                for row in range(
                    int(np.ceil(min(y[a], y[b], y[c]))), int(max(y[a], y[b], y[c])) + 1
                ):
                    for column in range(
                        int(np.ceil(min(x[a], x[b], x[c]))), int(max(x[a], x[b], x[c])) + 1
                    ):
                        px, py = column - x[a], row - y[a]
                        u, v = (px * cy - cx * py) / area, (bx * py - px * by) / area
                        if min(u, v, 1 - u - v) < -1e-4:
                            continue
                        away = depth[a] + u * (depth[b] - depth[a]) + v * (depth[c] - depth[a])
                        if away < nearest[row, column]:
                            nearest[row, column] = away
                            for k in range(3):
                                own = colours[a[0], a[1], k]
                                picture[row, column, k] = (
                                    own
                                    + u * (colours[i + 1, j, k] - own)
                                    + v * (colours[i, j + 1, k] - own)
                                )
