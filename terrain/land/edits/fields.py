"""Kernels for a site: noise, a blur, and distances in metres from lines, outlines and masks."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel

Metres = NDArray[np.float64]
OCTAVE_GAIN = 0.58
TURN = 0.8, 0.6  # the cosine and sine by which each octave is turned, so that no grid shows
COLUMN_STEP, ROW_STEP = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)  # of the hash


@inlined
def _corner(column_word: np.uint64, row_word: np.uint64, x: float, y: float) -> float:
    word = column_word ^ row_word
    word = (word ^ word >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    # Processors turn 32-bit integers into floats in vectors, and 64-bit ones singly.
    east = np.int32(np.int32(word >> np.uint64(48)) - 32768)
    south = np.int32((np.int32(word >> np.uint64(32)) & 65535) - 32768)
    return float((east * x + south * y) / 32768)


@kernel
def gradient_noise(key: np.uint64, east: Metres, south: Metres, octaves: int) -> Floats:
    """Mostly from -1 to 1, at places that are measured in wavelengths. It uses those up."""
    noise, gain = np.zeros(east.size), 2.2
    for _ in range(octaves):
        for point in range(east.size):  # the inner loop, so that it runs on vectors
            x, y = east[point], south[point]
            x, y = x * TURN[0] - y * TURN[1] + 0.37, x * TURN[1] + y * TURN[0] + 0.61
            column, row = np.floor(x), np.floor(y)
            u, v = x - column, y - row
            across, down = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
            left = key + np.uint64(np.int32(column)) * COLUMN_STEP
            top = np.uint64(np.int32(row)) * ROW_STEP
            right, bottom = left + COLUMN_STEP, top + ROW_STEP
            upper = _corner(left, top, u, v)
            upper += (_corner(right, top, u - 1, v) - upper) * across
            lower = _corner(left, bottom, u, v - 1)
            lower += (_corner(right, bottom, u - 1, v - 1) - lower) * across
            noise[point] += (upper + (lower - upper) * down) * gain
            east[point], south[point] = x * 2, y * 2
        gain *= OCTAVE_GAIN
    return noise.astype(np.float32)


@kernel
def noise_on_grid(key: np.uint64, east: Metres, south: Metres, octaves: int) -> Floats:
    x, y = np.empty((len(south), len(east))), np.empty((len(south), len(east)))
    for i in range(len(south)):
        for j in range(len(east)):
            x[i, j], y[i, j] = east[j], south[i]
    return gradient_noise(key, x.ravel(), y.ravel(), octaves).reshape(x.shape)


@kernel
def blurred_apart(values: Floats, step: int) -> Floats:
    """A 1-2-1 blur both ways, of points `step` apart. The values at the edges go on beyond them."""
    rows, columns = values.shape
    blurred, row = np.empty_like(values), np.empty(columns + 2 * step, values.dtype)
    quarter, middle, ahead = np.float32(0.25), row[step:], row[2 * step :]
    for i in range(rows):
        south, north = min(i + step, rows - 1), max(i - step, 0)
        for j in range(columns):
            own = values[i, j]
            middle[j] = (values[south, j] + values[north, j] + (own + own)) * quarter
        for j in range(step):
            row[j], middle[columns + j] = middle[0], middle[columns - 1]
        for j in range(columns):
            blurred[i, j] = (ahead[j] + row[j] + (middle[j] + middle[j])) * quarter
    return blurred


@kernel
def from_line(
    east: Metres, south: Metres, line: Metres, values: Metres, reach: float
) -> tuple[Floats, Floats]:
    """Each point's distance from a line, up to `reach`, and the line's value there.

    That is a weighted mean, since the nearest vertex's would jump on the inside of a bend.
    """
    shape = south.size, east.size
    squares, weights, sums = np.full(shape, reach * reach), np.zeros(shape), np.zeros(shape)
    for k in range(len(line) - 1):
        x, y = line[k, 0], line[k, 1]
        right, down = line[k + 1, 0] - x, line[k + 1, 1] - y
        length = right * right + down * down + 1e-18
        left = np.searchsorted(east, x + min(right, 0.0) - reach)
        stop = np.searchsorted(east, x + max(right, 0.0) + reach)
        top = np.searchsorted(south, y + min(down, 0.0) - reach)
        start, rise = values[k], values[k + 1] - values[k]
        for i in range(top, np.searchsorted(south, y + max(down, 0.0) + reach)):
            for j in range(np.uintp(left), np.uintp(stop)):  # unsigned, so that it runs on vectors
                dx, dy = east[j] - x, south[i] - y
                along = min(max((dx * right + dy * down) / length, 0.0), 1.0)
                dx, dy = dx - along * right, dy - along * down
                square = dx * dx + dy * dy
                squares[i, j] = min(squares[i, j], square)
                near = max(reach * reach - square, 0.0) / (square + 0.1 * length)
                weights[i, j] += near * near * near
                sums[i, j] += near * near * near * (start + rise * along)
    return np.sqrt(squares).astype(np.float32), (sums / (weights + 1e-300)).astype(np.float32)


@kernel
def raise_to_lines(
    east: Metres, south: Metres, lines: Metres, values: Metres, reach: float, heights: Floats
) -> None:
    """Raise the heights to a roof on each line, which falls by 1 from its values over `reach`."""
    for number in range(len(lines)):
        line, x, y = lines[number], lines[number, :, 0], lines[number, :, 1]
        left, right = np.searchsorted(east, x.min() - reach), np.searchsorted(east, x.max() + reach)
        top, stop = np.searchsorted(south, y.min() - reach), np.searchsorted(south, y.max() + reach)
        distance, crest = from_line(east[left:right], south[top:stop], line, values[number], reach)
        for i in range(stop - top):
            for j in range(right - left):
                roof = crest[i, j] - distance[i, j] / np.float32(reach)
                heights[top + i, left + j] = max(heights[top + i, left + j], roof)


@kernel
def inside_polygon(east: Metres, south: Metres, ring: Metres) -> NDArray[np.bool_]:
    """By the even-odd rule. The ring's last corner repeats its first."""
    inside = np.zeros((south.size, east.size), np.bool_)
    for k in range(len(ring) - 1):
        (x, y), (end_x, end_y) = ring[k], ring[k + 1]
        for i in range(south.size):
            if (y > south[i]) != (end_y > south[i]):
                crossing = x + (end_x - x) * (south[i] - y) / (end_y - y)
                for j in range(np.searchsorted(east, crossing)):
                    inside[i, j] = not inside[i, j]
    return inside


@kernel
def from_zero(values: Floats, cell: float) -> Floats:
    """The distance from the line where the values pass 0, with their sign; vast if there is none.

    Each point hands the nearest crossing that it knows to its neighbours, in four sweeps.
    """
    rows, columns = values.shape
    nearest = np.full((rows, columns, 2), 1e9)
    for i in range(rows):
        for j in range(columns):
            for y, x in ((min(i + 1, rows - 1), j), (i, min(j + 1, columns - 1))):
                if (values[i, j] > 0) != (values[y, x] > 0):
                    share = values[i, j] / (values[i, j] - values[y, x])
                    nearest[i, j, 0], nearest[i, j, 1] = i + (y - i) * share, j + (x - j) * share
    squares = np.full((rows, columns), 1e19)
    for down, right in ((1, 1), (-1, -1), (1, -1), (-1, 1)):
        for i in range(rows):
            row = i if down > 0 else rows - 1 - i
            for j in range(columns):
                column = j if right > 0 else columns - 1 - j
                y, x = min(max(row - down, 0), rows - 1), min(max(column - right, 0), columns - 1)
                for a, b in ((row, column), (y, column), (row, x), (y, x)):
                    dy, dx = nearest[a, b, 0] - row, nearest[a, b, 1] - column
                    if dy * dy + dx * dx < squares[row, column]:
                        squares[row, column] = dy * dy + dx * dx
                        nearest[row, column, 0] = nearest[a, b, 0]
                        nearest[row, column, 1] = nearest[a, b, 1]
    signed: Floats = (np.sqrt(squares) * np.where(values > 0, cell, -cell)).astype(np.float32)
    return signed
