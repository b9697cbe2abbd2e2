"""`terrain.erode`: an array in, and an array out."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terrain.errors import TerrainError
from terrain.options.kinds import Number, Seed
from terrain.recipe.ground import HIGHEST_METRES, LARGEST_LATTICE

SMALLEST_SIDE = 4
DRY_MARGIN = 0.25  # of the relief, by which valleys may sink below the lowest ground with no sea


def erode(
    heights: ArrayLike,
    *,
    spacing: float = 30.0,
    seed: int | str = 0,
    amount: float = 0.02,
    mask: ArrayLike | None = None,
    sea_level: float | None = 0.0,
) -> NDArray[np.floating[Any]]:
    """The heights with valleys and gullies cut in, as a new array of the same shape.

    heights: metres, [row, column].
    spacing: metres between samples.
    seed: any whole number or text; it decides where the valleys run.
    amount: the root mean square of the change on land, as a share of the relief, up to 0.2.
    mask: an array of the same shape, from 0 (left exactly as it is) to 1 (fully eroded).
    sea_level: ground at or below it is left, and land stays above it. None means no sea.
    """
    given = _numbers("heights", heights)
    if given.ndim != 2 or not all(SMALLEST_SIDE <= n <= LARGEST_LATTICE for n in given.shape):
        raise TerrainError(
            f"heights has the shape {given.shape}; give rows and columns, {SMALLEST_SIDE} to "
            f"{LARGEST_LATTICE} of each."
        )
    if not (np.abs(given) <= HIGHEST_METRES).all():
        raise TerrainError(
            f"heights must be finite and within {HIGHEST_METRES} m of 0; "
            "terrain.generate(from_=heights).height fills gaps."
        )
    spacing = Number(1e-6, 1e8).parse_at("spacing", spacing)
    seed, amount = Seed().parse_at("seed", seed), Number(0, 0.2).parse_at("amount", amount)
    allowed = np.ones(given.shape) if mask is None else _numbers("mask", mask)
    if allowed.shape != given.shape or not ((allowed >= 0) & (allowed <= 1)).all():
        raise TerrainError(f"mask must have the shape {given.shape}, and run from 0 to 1.")
    base = float(given.min() - DRY_MARGIN * np.ptp(given))
    if sea_level is not None:
        sea = Number(-HIGHEST_METRES, HIGHEST_METRES).parse_at("sea_level", sea_level)
        if given.max() <= sea and np.ptp(given):
            raise TerrainError(
                f"all the heights lie under the sea at {sea:g}; give sea_level=None."
            )
        base = max(base, sea)
    from terrain.land.erosion.gullies import gullies

    land, shares = (np.ascontiguousarray(each, np.float32) for each in (given - base, allowed))
    eroded: NDArray[np.floating[Any]] = given - gullies(land, shares, spacing, seed, amount)
    return eroded


def _numbers(name: str, values: ArrayLike) -> NDArray[np.floating[Any]]:
    """float64 stays so, and all else becomes float32. Masked values become NaN."""
    try:
        array = np.ma.asarray(values if isinstance(values, np.ndarray) else np.asarray(values))
    except ValueError:
        raise TerrainError(f"every row of {name} needs the same count of numbers.") from None
    if array.dtype.kind not in "biuf":
        raise TerrainError(f"{name} holds {array.dtype} values; it must be an array of numbers.")
    dtype = np.float64 if array.dtype == np.float64 else np.float32
    return np.asarray(np.ma.filled(array.astype(dtype), np.nan))
