"""Where jobs run. Here it is this machine's own processes; `cluster` has the other kind."""

import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
# Windows has only this way to start a process, so every system gets it.
_SPAWN = multiprocessing.get_context("spawn")


class WorkerDied(Exception):
    """Costs the job that the worker had, and no other."""


class WorkersLost(Exception):
    """Nothing more can be run."""


class Workers(Protocol):
    @property
    def width(self) -> int:
        """How many jobs run at once."""

    def share(self, value: object) -> object:
        """A token for `submit`, by which the value reaches each worker only once."""

    def submit(self, work: Callable[[Any], T], token: object) -> Future[T]:
        """Call `work` with the value that the token stands for."""

    def finished(self, futures: Collection[Future[T]]) -> set[Future[T]]:
        """Wait until at least one is."""


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    with tempfile.TemporaryDirectory(prefix="terrain-", ignore_cleanup_errors=True) as scratch:
        workers = _LocalWorkers(count, scratch)
        try:
            yield workers
        finally:
            workers.stop()


class _LocalWorkers:
    """A thread pool in which each thread has a process do its work.

    ProcessPoolExecutor will not serve: when one of its processes dies, it fails every job.
    """

    def __init__(self, width: int, scratch: str) -> None:
        self.width, self._scratch = width, scratch
        self._threads = ThreadPoolExecutor(width)
        self._processes: dict[int, tuple[Any, Any]] = {}  # each thread's, and the pipe to it
        self._starting, self._stopped = threading.Lock(), False

    def share(self, value: object) -> object:
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as stream:
            pickle.dump(value, stream)
        return stream.name

    def submit(self, work: Callable[[Any], T], token: object) -> Future[T]:
        return self._threads.submit(self._call, work, token)

    def finished(self, futures: Collection[Future[T]]) -> set[Future[T]]:
        while True:  # on Windows, Ctrl-C cannot break into a wait that has no end
            if done := wait(futures, 0.2, FIRST_COMPLETED).done:
                return done

    def stop(self) -> None:
        with self._starting:
            self._stopped = True
        for process, _ in self._processes.values():
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process, pipe in self._processes.values():
            process.join()
            pipe.close()

    def _call(self, work: Callable[[Any], T], token: object) -> T:
        process, pipe = self._own_process()
        try:
            pipe.send((work, token))
            result: T = pipe.recv()
        except (EOFError, OSError):
            with self._starting:  # starting a process reaps the dead, and might take this status
                process.kill()
                process.join()
            raise WorkerDied(f"its worker died, with status {process.exitcode}.") from None
        return result

    def _own_process(self) -> tuple[Any, Any]:
        thread = threading.get_ident()
        with self._starting:
            if self._stopped:
                raise WorkersLost
            if thread not in self._processes or not self._processes[thread][0].is_alive():
                ours, theirs = _SPAWN.Pipe()
                process = _SPAWN.Process(target=_serve, args=(theirs, self._scratch), daemon=True)
                _start_deaf(process)
                theirs.close()  # so that the worker's death ends the pipe
                self._processes[thread] = process, ours
            return self._processes[thread]


def _start_deaf(process: Any) -> None:
    """A worker inherits this thread's mask, so Ctrl-C cannot reach it while it is still loading."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting that would clear the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    process.start()


def _serve(pipe: Any, scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    tempfile.tempdir = scratch
    threading.Thread(target=_end_with_parent, args=(scratch,), daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            work, token = pipe.recv()
            pipe.send(work(_shared(token)))
    _end_with_parent(scratch)


def _end_with_parent(scratch: str) -> None:
    """A parent that is killed cannot stop its workers or tidy up, so they do."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


@cache
def _shared(token: str) -> object:
    return pickle.loads(Path(token).read_bytes())
