"""Fills a grid's gaps from around them, and tells which are the ocean."""

import numpy as np
from numpy.typing import NDArray

from terrain.arrays import Floats

Mask = NDArray[np.bool_]
SWEEPS = 4, 64  # the fewest and the most at each level
SWEEP_BUDGET = 2**24  # points times sweeps, which decides between those
# A gap is the ocean if it is large, and enough of its rim is as low as a shore.
LEAST_OPEN_SEA, LEAST_INLAND_SEA = 0.001, 0.02  # of the grid, if it reaches the edge and if not
SHORE_SHARE, HIGHEST_SHORE = 0.15, 60.0  # of the highest peak, and in metres
LOW_RIM = 0.4


def fill(values: Floats, gaps: Mask) -> None:
    """Stretch a membrane across the gaps, in place: Laplace's equation, from coarse to fine."""
    if not gaps.any():
        return
    box = _around(gaps)
    values, gaps = values[box], gaps[box]
    values[gaps] = 0
    counts = _block_sums(~gaps, np.uint8)
    coarse = _block_sums(values, np.float32)
    coarse /= np.maximum(counts, 1)
    fill(coarse, counts == 0)
    for part in _quarters():
        rows, columns = values[part].shape
        np.copyto(values[part], coarse[:rows, :columns], where=gaps[part])
    _relax(values, gaps)


def ocean(values: Floats, gaps: Mask) -> Mask:
    """`values` has NaN in the gaps."""
    lengths, labels, count = _connected(gaps)
    starts = np.flatnonzero(_run_starts(gaps))
    (rows, columns), ends = gaps.shape, starts + lengths - 1
    at_edge = (starts < columns) | (ends >= (rows - 1) * columns)
    at_edge |= (starts % columns == 0) | (ends % columns == columns - 1)
    least = np.where(np.bincount(labels, at_edge, count), LEAST_OPEN_SEA, LEAST_INLAND_SEA)
    is_large = np.bincount(labels, lengths, count) >= least * gaps.size
    if not is_large.any():
        return np.zeros_like(gaps)

    shore = min(SHORE_SHARE * float(np.nanmax(values)), HIGHEST_SHORE)
    rim, low = np.zeros(count), np.zeros(count)
    for down, across in (0, 1), (0, -1), (1, 0), (-1, 0):
        beside = np.zeros_like(gaps)
        own, other = _shifted(gaps.shape, down, across), _shifted(gaps.shape, -down, -across)
        beside[own] = gaps[own] & ~gaps[other]
        row, column = np.nonzero(beside)
        owners = labels[np.searchsorted(starts, row * columns + column, "right") - 1]
        rim += np.bincount(owners, minlength=count)
        # A rim far below the sea is a sea bed, which an ordinary fill carries on.
        low += np.bincount(owners, np.abs(values[row + down, column + across]) <= shore, count)
    found = np.zeros_like(gaps)
    found[gaps] = np.repeat((is_large & (low >= LOW_RIM * rim))[labels], lengths)
    return found


def _around(gaps: Mask) -> tuple[slice, ...]:
    """The box that holds the gaps and their rim."""
    spans = (np.flatnonzero(gaps.any(axis)) for axis in (1, 0))
    return tuple(slice(max(span[0] - 1, 0), span[-1] + 2) for span in spans)


def _quarters() -> list[tuple[slice, slice]]:
    return [np.s_[row::2, column::2] for row in (0, 1) for column in (0, 1)]


def _block_sums(values: Floats | Mask, dtype: type) -> Floats:
    sums: Floats = np.zeros(values[::2, ::2].shape, dtype)
    for part in _quarters():
        rows, columns = values[part].shape
        sums[:rows, :columns] += values[part]
    return sums


def _relax(values: Floats, gaps: Mask) -> None:
    around = np.pad(values, 1, "edge")
    flat, width = around.ravel(), around.shape[1]
    north = np.flatnonzero(np.pad(gaps, 1))
    north -= width  # each neighbour is then at the same places in a later view
    for _ in range(int(np.clip(SWEEP_BUDGET // north.size, *SWEEPS))):
        total = flat.take(north)
        for offset in width - 1, width, width + 1, 2 * width:
            total += flat[offset:].take(north)
        total /= np.float32(5)
        flat[width:][north] = total
        around[[0, -1]], around[:, [0, -1]] = around[[1, -2]], around[:, [1, -2]]
    values[:] = around[1:-1, 1:-1]


def _shifted(shape: tuple[int, ...], *steps: int) -> tuple[slice, ...]:
    """The points that have a neighbour this many rows and columns on."""
    pairs = zip(shape, steps, strict=True)
    return tuple(slice(max(-step, 0), side - max(step, 0)) for side, step in pairs)


def _run_starts(mask: Mask) -> Mask:
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    return starts


def _connected(gaps: Mask) -> tuple[NDArray[np.intp], NDArray[np.intp], int]:
    """For each run of gap along a row: its length, and a label that the runs of one gap share."""
    starts = np.flatnonzero(_run_starts(gaps))
    lengths = np.flatnonzero(_run_starts(gaps[:, ::-1])[:, ::-1]) - starts + 1
    contacts = np.flatnonzero(_run_starts(gaps[:-1] & gaps[1:]))
    upper, lower = (
        np.searchsorted(starts, places, "right") - 1
        for places in (contacts, contacts + gaps.shape[1])
    )
    labels = np.arange(starts.size)
    while (labels[upper] != labels[lower]).any():
        pair = labels[upper], labels[lower]
        np.minimum.at(labels, np.maximum(*pair), np.minimum(*pair))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return lengths, labels, starts.size
