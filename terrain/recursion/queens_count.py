"""Counts the placings of N queens with compiled bitmasks. Importing this loads Numba."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from terrain.compiled import kernel
from terrain.progress import report


class Count(NamedTuple):
    solutions: int
    unique: int
    placed: int


def count_queens(n: int) -> Count:
    if n == 1:
        return Count(1, 1, 1)
    # Every solution has a mirror image, so search only those that start towards the left.
    starts = [(a, b) for a in range(n) for b in range(n) if (a, b) < (n - 1 - a, n - 1 - b)]
    starts = [(a, b) for a, b in starts if abs(a - b) > 1]
    _count_from(3, 0, 2)  # compile here, where it can be announced
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts: list[tuple[int, int, int, int]] = []
        for count in pool.map(lambda start: _count_from(n, *start), starts):
            counts.append(count)
            report("Counting", len(counts) / len(starts))
    solutions, half_turn, quarter_turn, placed = (sum(c[i] for c in counts) for i in range(4))
    # Burnside's lemma over the square's 8 symmetries; no solution is its own mirror image.
    unique = 2 * (solutions + half_turn + 2 * quarter_turn) // 8
    return Count(2 * solutions, unique, placed + len(starts) + (n + 1) // 2)


@kernel
def _count_from(n: int, first: int, second: int) -> tuple[int, int, int, int]:
    """The solutions with these first two queens, how many of them a half turn and a quarter turn
    leave unchanged, and the queens placed. Each queen is one bit: that of its column."""
    every, last = (1 << n) - 1, n - 1
    queens = np.zeros(n, np.int64)
    saved = np.zeros((n, 4), np.int64)
    a, b = 1 << first, 1 << second
    queens[0], queens[1] = a, b
    columns, rising, falling = a | b, a >> 2 | b >> 1, a << 2 | b << 1
    safe, row = every & ~(columns | rising | falling), 2
    solutions = half_turn = quarter_turn = placed = 0
    while safe or row > 2:
        if not safe:
            row -= 1
            safe, columns = saved[row, 0], saved[row, 1]
            rising, falling = saved[row, 2], saved[row, 3]
            continue
        queen = safe & -safe
        safe ^= queen
        queens[row] = queen
        placed += 1
        if row == last:
            solutions += 1
            half = quarter = True
            for at in range(n):
                half = half and queens[at] * queens[last - at] == 1 << last
            for at in range(n if half else 0):
                for column in range(n):
                    if queens[at] == 1 << column and queens[column] != 1 << (last - at):
                        quarter = False
            half_turn += half
            quarter_turn += half and quarter
            continue
        below = every & ~(columns | queen | (rising | queen) >> 1 | (falling | queen) << 1)
        if below:
            saved[row, 0], saved[row, 1] = safe, columns
            saved[row, 2], saved[row, 3] = rising, falling
            columns, rising, falling = (
                columns | queen,
                (rising | queen) >> 1,
                (falling | queen) << 1,
            )
            safe, row = below, row + 1
    return solutions, half_turn, quarter_turn, placed
