"""Keeps a folder to one run at a time."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from locket import LockError, lock_file

from terrain.errors import TerrainError
from terrain.formats.atomic import PARTIAL_SUFFIX, reporting_write_errors

LOCK = ".terrain-lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Refuses a folder that is in use. One that is made for the run, and stays empty, is removed.

    The system drops the lock of a run that is killed, so the lock's file alone blocks nobody.
    """
    file = folder / LOCK
    with ExitStack() as tidy:
        with reporting_write_errors(folder):
            for above in (*reversed(folder.parents), folder):
                if not above.exists():
                    tidy.callback(_tried, above.rmdir)
            folder.mkdir(parents=True, exist_ok=True)
            last_run_was_killed = file.exists()
            lock = lock_file(file.resolve(), timeout=0)
            try:
                lock.acquire()
            except LockError:
                raise TerrainError(
                    f"another run is writing to {folder}; wait for it, or choose another -o."
                ) from None
            tidy.callback(_tried, file.unlink)  # Windows removes no file that is still open
            tidy.callback(lock.release)
            if last_run_was_killed:
                remove_partials(folder)
        yield


def remove_partials(folder: Path) -> None:
    """Clears away half-written files, but not in a subfolder that another run has locked."""
    for place, inner, names in os.walk(folder):
        inner[:] = [name for name in inner if not os.path.lexists(Path(place, name, LOCK))]
        for name in names:
            if name.startswith(".") and name.endswith(PARTIAL_SUFFIX):
                Path(place, name).unlink(missing_ok=True)


def _tried(remove: Callable[[], None]) -> None:
    with suppress(OSError):
        remove()
