"""A few threads and a short queue. Work that nobody waits for any longer is dropped."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from terrain.progress import watched_by

T = TypeVar("T")


class Busy(Exception):
    """The queue is full."""


class Dropped(Exception):
    """Whoever asked has gone, or the server is stopping."""


class RequestQueue:
    def __init__(self, threads: int, most_jobs: int, stopping: Callable[[], bool]) -> None:
        self._pool = ThreadPoolExecutor(threads)
        self._room = most_jobs  # only the event loop's thread touches it
        self._stopping = stopping

    async def run(self, work: Callable[[], T], until_gone: Callable[[], Awaitable[None]]) -> T:
        """Once `until_gone` returns, the work ends at its next report of progress."""
        if not self._room:
            raise Busy
        gone = asyncio.ensure_future(until_gone())

        def check(task: str, share: float | None) -> None:
            # A report with no share may come from the compiler, whose work is worth keeping.
            if share is not None and (gone.done() or self._stopping()):
                raise Dropped

        def job() -> T:
            check("Starting", 0)
            with watched_by(check):
                return work()

        self._room -= 1
        try:
            return await asyncio.wrap_future(self._pool.submit(job))
        finally:
            self._room += 1
            gone.cancel()
