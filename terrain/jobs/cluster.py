"""Workers on a Dask cluster. Dask places the jobs, and reruns those of a worker that dies."""

import logging
import pickle
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, TypeVar

from terrain import __version__
from terrain.errors import TerrainError, quoted
from terrain.jobs.workers import Workers, WorkersLost
from terrain.progress import report

T = TypeVar("T")
DISTRIBUTION = "fractal-terrain"
CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
COUNT_EVERY_SECONDS = 1


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise TerrainError(
            '--scheduler needs Dask: install the extra "cluster", or pip install distributed.'
        ) from None
    if not address.strip():  # Dask would start a cluster of its own
        raise TerrainError("--scheduler: give an address such as tcp://127.0.0.1:8786.")
    # Each fault is reported once, by us, in place of Dask's tracebacks.
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
    connect: Any = Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise TerrainError(
            f"--scheduler: cannot reach a Dask scheduler at {quoted(address)}: "
            f"{str(error).splitlines()[0].rstrip('.')}."
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # see `share`
        _check_releases(client)
        yield _ClusterWorkers(client)


def _check_releases(client: Any) -> None:
    """Another release might draw other bytes. The scheduler needs one too, to read the jobs."""
    found = client.run(version, DISTRIBUTION, on_error="return")
    try:
        found["the scheduler"] = client.run_on_scheduler(version, DISTRIBUTION)
    except ImportError:
        found["the scheduler"] = None
    for machine, release in found.items():
        if release != __version__ and not isinstance(release, OSError):  # that one has just left
            has = f"has {release}" if isinstance(release, str) else "has none"
            raise TerrainError(
                f"--scheduler: install {DISTRIBUTION} {__version__} on {machine}, which {has}."
            )


class _ClusterWorkers:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._threads: int = sum(client.nthreads().values())
        self._counted = self._last_staffed = time.monotonic()

    @property
    def width(self) -> int:
        return max(1, self._threads)

    def share(self, value: object) -> object:
        # Scattered data is lost with the workers that hold it; a task is kept by the scheduler.
        with self._while_connected():
            return self._client.submit(pickle.loads, pickle.dumps(value), pure=False)

    def submit(self, work: Callable[[Any], T], token: object) -> Future[T]:
        with self._while_connected():
            future: Future[T] = self._executor.submit(work, token)
        return future

    def finished(self, futures: Collection[Future[T]]) -> set[Future[T]]:
        while True:
            done = wait(futures, COUNT_EVERY_SECONDS, FIRST_COMPLETED).done
            if time.monotonic() - self._counted >= COUNT_EVERY_SECONDS:
                self._count()
            if any(future.cancelled() for future in done):
                raise WorkersLost("the scheduler has gone")
            if done:
                return done

    def _count(self) -> None:
        """Workers come and go while a cluster runs."""
        had_none = not self._threads
        with self._while_connected():
            self._threads = sum(self._client.nthreads().values())
        self._counted = time.monotonic()
        if self._threads or not had_none:
            self._last_staffed = self._counted
        elif self._counted - self._last_staffed > NO_WORKER_SECONDS:
            raise WorkersLost(f"the cluster had no worker for {NO_WORKER_SECONDS} seconds")
        else:
            report("Waiting for a worker to join the cluster")

    @contextmanager
    def _while_connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError) or self._client.status != "running":
                raise WorkersLost("the scheduler has gone") from None
            raise
