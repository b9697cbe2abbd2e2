"""Small shaping functions made of + - * / and sqrt, which every machine rounds alike."""

import numpy as np

from terrain.arrays import Floats


def smoothstep(x: Floats) -> Floats:
    """0 up to 0, 1 from 1, and an S between."""
    x = np.asarray(x).clip(0, 1)
    curve = x * x
    x *= -2  # in place, which halves the time
    x += 3
    curve *= x
    return curve


def soft_clip(x: Floats, limit: float) -> Floats:
    """Near x while it is small, and never past the limit on either side."""
    share = x / np.float32(limit)
    bounded: Floats = x / np.sqrt(1 + share * share)
    return bounded


def blurred(values: Floats) -> Floats:
    """A 1-2-1 blur both ways. It uses up a margin of one point."""
    values = (values[:-2] + values[2:]) + values[1:-1] * 2
    return ((values[:, :-2] + values[:, 2:]) + values[:, 1:-1] * 2) * np.float32(1 / 16)


def quantile(values: Floats, share: float) -> np.float32:
    """One of the values themselves, so that no interpolation can round differently."""
    rank = min(values.size - 1, int(share * values.size))
    return np.float32(np.partition(values.ravel(), rank)[rank])
