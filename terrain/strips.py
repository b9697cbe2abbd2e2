"""Work on a large grid in strips of rows: each stays in the cache, and threads share them out."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from terrain.progress import report, watched_by

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
STRIP_CELLS = 2**18
SHARE_CELLS = 2**21, 2**24  # the least and the most
FEWEST_ROWS = 16  # a strip reads a few rows beyond itself, which would swamp a thinner one
MOST_THREADS = 4  # more only queue for the interpreter's lock
_one_thread = ContextVar("one_thread", default=False)

# Once glibc has freed one block this large, it keeps smaller ones for reuse. Otherwise every
# strip's arrays come as fresh pages from the system, which triples the time of a first map.
np.empty(30 << 20, np.uint8)


def strips_of(rows: int, columns: int, cells: int) -> list[tuple[int, int]]:
    """The start and stop of equal runs of rows, each of about that many cells."""
    count = max(1, min(round(rows * columns / cells), rows // FEWEST_ROWS))
    return [(rows * number // count, rows * (number + 1) // count) for number in range(count)]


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
    return _mapped(work, strips_of(rows, columns, STRIP_CELLS), task)


def for_shares(work: Callable[[int, int], None], rows: int, columns: int, task: str) -> None:
    """Like `for_strips`, but in the few large parts that suit work with a cost to start."""
    cells = min(max(rows * columns // free_threads(), SHARE_CELLS[0]), SHARE_CELLS[1])
    deque(_mapped(work, strips_of(rows, columns, cells), task), maxlen=0)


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


def free_threads() -> int:
    return 1 if _one_thread.get() else min(usable_cores(), MOST_THREADS)


def _mapped(work: Callable[[int, int], T], spans: list[tuple[int, int]], task: str) -> Iterator[T]:
    return map_parts([partial(work, *span) for span in spans], task)


def map_parts(parts: Sequence[Callable[[], T]], task: str) -> Iterator[T]:
    """The result of each part of some work, in order."""
    strips = [partial(copy_context().run, partial(_work_on, part)) for part in parts]
    threads = min(free_threads(), len(strips))
    results = _threaded(strips, threads) if threads > 1 else (strip() for strip in strips)
    for done, result in enumerate(results, 1):
        report(task, done / len(strips))
        yield result


def _work_on(part: Callable[[], T]) -> T:
    """Runs in a context of its own, so what it sets ends with it."""
    np.setbufsize(512)  # NumPy copies rows shorter than its buffer before it works on them
    with on_one_thread(), watched_by(None):
        return part()


def _threaded(strips: list[partial[T]], threads: int) -> Iterator[T]:
    """The thread that asked is one of them: it takes up a strip whenever it would have to wait."""
    from concurrent.futures import Future, wait

    helpers = _helpers(threads - 1, os.getpid())
    pending: deque[tuple[Future[T], partial[T]]] = deque()

    def oldest() -> T:
        for place, (result, strip) in enumerate(list(pending)):
            if pending[0][0].done():
                break
            if result.cancel():
                pending[place] = Future(), strip
                pending[place][0].set_result(strip())
        return pending.popleft()[0].result()

    try:
        for strip in strips:
            pending.append((helpers.submit(strip), strip))
            if len(pending) > 2 * threads:  # finished strips must not pile up in memory
                yield oldest()
        while pending:
            yield oldest()
    finally:
        wait([result for result, _ in pending if not result.cancel()])


@cache
def _helpers(count: int, process: int) -> "Executor":
    """Kept, since starting threads for each stage is slow. A forked process needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(count, "terrain")
