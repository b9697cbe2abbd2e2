"""Fields sampled over a chart's map, and the lines traced on them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from terrain.draw.layers import Points
from terrain.draw.polylines import area, relaxed, thinned
from terrain.draw.scene import Bounds

Values = NDArray[Any]
TOLERANCE = 0.02  # units by which a traced line may be straightened


class Raster(NamedTuple):
    """Samples whose outermost lie on the bounds."""

    values: Values
    bounds: Bounds

    @classmethod
    def blank(cls, bounds: Bounds, density: float) -> "Raster":
        shape = (round(side * density) + 2 for side in (bounds.height, bounds.width))
        return cls(np.zeros(tuple(shape), np.float32), bounds)

    @property
    def pitch(self) -> complex:
        rows, columns = self.values.shape[:2]
        return complex(self.bounds.width / (columns - 1), self.bounds.height / (rows - 1))

    @property
    def step(self) -> float:
        return max(self.pitch.real, self.pitch.imag)

    def holding(self, values: Values) -> "Raster":
        return Raster(values, self.bounds)

    def samples(self, points: Any) -> tuple[Values, Values]:
        """The fractional row and column of each point."""
        rows = (np.imag(points) - self.bounds.top) / self.pitch.imag
        return rows, (np.real(points) - self.bounds.left) / self.pitch.real

    def at(self, points: Any) -> Any:
        """The nearest sample to each point."""
        rows, columns = (
            np.minimum(np.maximum(at + 0.5, 0), side - 1).astype(int)
            for at, side in zip(self.samples(points), self.values.shape, strict=False)
        )
        return self.values[rows, columns]

    def points(self) -> Points:
        rows, columns = np.arange(len(self.values))[:, None], np.arange(self.values.shape[1])
        x, y = (
            self.bounds.left + columns * self.pitch.real,
            self.bounds.top + rows * self.pitch.imag,
        )
        return np.asarray(x + 1j * y)

    def padded(self, units: float, **how: Any) -> "Raster":
        count = max(1, round(units / self.step))
        x, y, (left, top, right, bottom) = (
            count * self.pitch.real,
            count * self.pitch.imag,
            self.bounds,
        )
        return Raster(
            np.pad(self.values, count, **how), Bounds(left - x, top - y, right + x, bottom + y)
        )

    def blurred(self, units: float) -> "Raster":
        """Nearly a Gaussian blur of that deviation."""
        values, reach = self.values.astype(np.float32), max(1, round(units / self.step))
        for _ in range(6):  # three box blurs each way
            sums = np.pad(values, ((reach + 1, reach), (0, 0)), "edge").cumsum(axis=0, dtype=float)
            values = ((sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)).T
        return self.holding(values.astype(np.float32))

    def distances(self, limit: float) -> "Raster":
        """Units to the nearest true sample, up to the limit."""
        reach = int(limit / self.step) + 1
        squares = np.where(self.values, np.float32(0), np.float32(reach * reach))
        for _ in range(2):
            source, squares = squares, squares.copy()
            for shift in range(1, reach):
                np.minimum(squares[shift:], source[:-shift] + shift * shift, out=squares[shift:])
                np.minimum(squares[:-shift], source[shift:] + shift * shift, out=squares[:-shift])
            squares = np.ascontiguousarray(squares.T)
        return self.holding(np.minimum(np.sqrt(squares) * np.float32(self.step), limit))

    def stroked(self, lines: Iterable[Points], weight: float) -> "Raster":
        """1 under the lines, and 0 elsewhere."""
        pen = ImageDraw.Draw(image := Image.new("L", self.values.shape[1::-1]))
        for line in lines:
            rows, columns = self.samples(line)
            flat = np.rint(np.column_stack((columns, rows))).clip(-1e6, 1e6).ravel().tolist()
            pen.line(flat, 1, max(1, round(weight / self.step)))
        return self.holding(np.asarray(image, np.float32))

    def contours(self, level: float, smallest: float = 0) -> list[Points]:
        """Without the rings of less than the smallest area."""
        points = self.points()
        tracer = contour_generator(
            points[0].real, points[:, 0].imag, self.values, line_type="Separate"
        )
        traced: Any = tracer.lines(level)
        lines = (np.ascontiguousarray(line).view(complex)[:, 0] for line in traced)
        kept = (line for line in lines if line[0] != line[-1] or area(line) >= smallest)
        return [thinned(relaxed(line, 1), TOLERANCE) for line in kept]

    def rings(self, smallest: float) -> list[Points]:
        """Round all that is above 0. Where that meets the edge, they close beyond it."""
        wider = self.padded(2, mode="edge").padded(0, constant_values=-1)
        return wider.contours(0, smallest)


def resized(values: Values, shape: tuple[int, ...]) -> Values:
    """Smoothly, to that many rows and columns."""
    if values.ndim == 3:
        return np.dstack([resized(each, shape) for each in np.moveaxis(values, 2, 0)])
    image = Image.fromarray(np.ascontiguousarray(values, np.float32))
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BICUBIC))
