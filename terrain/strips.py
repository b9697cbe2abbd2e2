"""Work on a large grid in strips of rows: each stays in the cache, and threads share them out."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeVar

from terrain.progress import report

T = TypeVar("T")
STRIP_CELLS = 2**18
FEWEST_ROWS = 16  # a strip reads a few rows beyond itself, which would swamp a thinner one
MOST_THREADS = 4  # more only queue for the interpreter's lock
_inside_strip = threading.local()


def strip_rows(columns: int) -> int:
    return max(FEWEST_ROWS, STRIP_CELLS // columns)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_strips(work: Callable[[int, int], T], rows: int, columns: int, task: str) -> Iterator[T]:
    """`work(start, stop)` for each strip, in order. The strips never depend on the threads."""
    step = strip_rows(columns)
    strips = [(start, min(start + step, rows)) for start in range(0, rows, step)]
    threads = min(usable_cores(), MOST_THREADS, len(strips) // 2)
    if threads < 2 or getattr(_inside_strip, "busy", False):
        results = (work(*strip) for strip in strips)
    else:
        results = _threaded(work, strips, threads)
    for done, result in enumerate(results, 1):
        report(task, done / len(strips))
        yield result


def _threaded(
    work: Callable[[int, int], T], strips: list[tuple[int, int]], threads: int
) -> Iterator[T]:
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[T]] = deque()
    with ThreadPoolExecutor(
        threads, initializer=setattr, initargs=(_inside_strip, "busy", 1)
    ) as pool:
        for strip in strips:
            pending.append(pool.submit(work, *strip))
            if len(pending) > 2 * threads:  # finished strips must not pile up in memory
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
