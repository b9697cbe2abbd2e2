"""Work on a large grid in strips of rows: each stays in the cache, and threads share them out."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from terrain.progress import report, watched_by

T = TypeVar("T")
STRIP_CELLS = 2**18
FEWEST_ROWS = 16  # a strip reads a few rows beyond itself, which would swamp a thinner one
MOST_THREADS = 4  # more only queue for the interpreter's lock
_one_thread = ContextVar("one_thread", default=False)

# Once glibc has freed one block this large, it keeps smaller ones for reuse. Otherwise every
# strip's arrays come as fresh pages from the system, which triples the time of a first map.
np.empty(30 << 20, np.uint8)


def strip_rows(columns: int) -> int:
    return max(FEWEST_ROWS, STRIP_CELLS // columns)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def on_one_thread() -> Iterator[None]:
    """For work that is already one of several running side by side."""
    token = _one_thread.set(True)
    try:
        yield
    finally:
        _one_thread.reset(token)


def map_strips(work: Callable[[int, int], T], rows: int, columns: int, task: str) -> Iterator[T]:
    """`work(start, stop)` for each strip, in order. The strips never depend on the threads."""
    step = math.ceil(rows / max(1, round(rows / strip_rows(columns))))
    strips = [
        partial(copy_context().run, partial(_work_on, work, start, min(start + step, rows)))
        for start in range(0, rows, step)
    ]
    threads = 1 if _one_thread.get() else min(usable_cores(), MOST_THREADS, len(strips) // 2)
    results = _threaded(strips, threads) if threads > 1 else (strip() for strip in strips)
    for done, result in enumerate(results, 1):
        report(task, done / len(strips))
        yield result


def for_strips(work: Callable[[int, int], None], rows: int, columns: int, task: str) -> None:
    deque(map_strips(work, rows, columns, task), maxlen=0)


def fill_in_strips(
    work: Callable[[int, int], NDArray[Any]], rows: int, columns: int, task: str
) -> NDArray[Any]:
    """One array from the strips that `work` returns."""
    whole, filled = np.empty(0), 0
    for strip in map_strips(work, rows, columns, task):
        if not filled:
            whole = np.empty((rows, *strip.shape[1:]), strip.dtype)
        whole[filled : filled + len(strip)] = strip
        filled += len(strip)
    return whole


def _work_on(work: Callable[[int, int], T], start: int, stop: int) -> T:
    """Runs in a context of its own, so what it sets ends with it."""
    np.setbufsize(512)  # NumPy copies rows shorter than its buffer before it works on them
    with on_one_thread(), watched_by(None):
        return work(start, stop)


def _threaded(strips: list[partial[T]], threads: int) -> Iterator[T]:
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[T]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for strip in strips:
            pending.append(pool.submit(strip))
            if len(pending) > 2 * threads:  # finished strips must not pile up in memory
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
