"""Compiled painting on every core. Kernels release the interpreter's lock, so all can help."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from terrain.strips import usable_cores


def on_every_core(work: Callable[[int, int], None], rows: int, rows_at_once: int) -> None:
    """`work(start, stop)` for each run of rows; a core that comes free takes the next run."""
    starts = range(0, rows, rows_at_once)
    work(0, 0)  # any compiling happens here, where it can be announced
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(lambda start: work(start, min(rows, start + rows_at_once)), starts))
