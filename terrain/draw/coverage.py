"""A batch as pixels, each covered by its distance from the shape. Importing this loads Numba."""

from math import ceil, floor, inf, sqrt

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from terrain.compiled import inlined, kernel
from terrain.draw.batch import Batch
from terrain.draw.cores import on_every_core
from terrain.draw.scene import PixelBox
from terrain.strips import usable_cores

Corners = NDArray[np.complex128]


def painted(
    batch: Batch, scale: float, origin: complex, window: PixelBox, samples: int
) -> Image.Image:
    """A window of the picture in which a point lies at `point * scale + origin`."""
    left, top, right, bottom = (edge * samples for edge in window)
    pixels = np.zeros((bottom - top, right - left, 4), np.uint8)
    shapes = (batch.corners, batch.radii, batch.colours)

    def paint(start: int, stop: int) -> None:
        shift = origin * samples - complex(left + 0.5, top + start + 0.5)
        _paint(pixels[start:stop], *shapes, float(scale * samples), shift)

    on_every_core(paint, len(pixels), ceil(len(pixels) / usable_cores()))
    return Image.fromarray(pixels).reduce(samples)


@kernel
def _paint(
    pixels: NDArray[np.uint8],
    corners: Corners,
    radii: NDArray[np.float32],
    colours: NDArray[np.uint8],
    scale: float,
    shift: complex,
) -> None:
    height, width, _ = pixels.shape
    count = corners.shape[1]
    shape = np.empty(count, np.complex128)
    for i in range(len(radii)):
        radius, top, bottom = radii[i] * scale, inf, -inf
        for k in range(count):
            shape[k] = corners[i, k] * scale + shift
            top, bottom = min(top, shape[k].imag), max(bottom, shape[k].imag)
        reach = radius + 0.5
        for y in range(max(0, ceil(top - reach)), min(height, floor(bottom + reach) + 1)):
            left, right = _span(shape, y - reach, y + reach)
            for x in range(max(0, ceil(left - reach)), min(width, floor(right + reach) + 1)):
                distance = _distance(shape, complex(x, y))
                cover = min(1.0, reach - distance)
                if count <= 2 and radius < 0.5:  # its far side is in this pixel too
                    cover = min(cover, 2 * radius if count == 2 else 4 * radius * radius)
                if cover > 0:
                    # The larger cover, not the sum: strokes overlap at every joint.
                    alpha = max(pixels[y, x, 3] / 255, cover)
                    for channel in range(3):
                        under = float(pixels[y, x, channel])
                        over = float(colours[i, channel])
                        pixels[y, x, channel] = int(under + (over - under) * cover / alpha + 0.5)
                    pixels[y, x, 3] = int(alpha * 255 + 0.5)


@inlined
def _span(shape: Corners, top: float, bottom: float) -> tuple[float, float]:
    """How far left and right the outline goes between two heights."""
    left, right = 1e9, -1e9
    for k in range(len(shape)):
        a, b = shape[k - 1], shape[k]
        if min(a.imag, b.imag) > bottom or max(a.imag, b.imag) < top:
            continue
        first, second = a.real, b.real
        if a.imag != b.imag:
            slant = (b.real - a.real) / (b.imag - a.imag)
            first += (min(max(a.imag, top), bottom) - a.imag) * slant
            second += (min(max(b.imag, top), bottom) - b.imag) * slant
        left, right = min(left, first, second), max(right, first, second)
    return left, right


@inlined
def _distance(shape: Corners, point: complex) -> float:
    """From the outline; below zero inside a polygon."""
    nearest, sides = inf, 0
    for k in range(len(shape) if len(shape) > 2 else 1):
        edge, away = shape[k] - shape[k - 1], point - shape[k - 1]
        turned = away * edge.conjugate()
        share = min(1.0, max(0.0, turned.real / (edge.real**2 + edge.imag**2 + 1e-30)))
        gap = away - share * edge
        nearest = min(nearest, gap.real**2 + gap.imag**2)
        sides += int(turned.imag > 0) - int(turned.imag < 0)
    return -sqrt(nearest) if abs(sides) == len(shape) > 2 else sqrt(nearest)
