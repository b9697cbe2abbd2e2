"""Progress on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from terrain.progress import watched_by

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.4  # quick work shows no bar, and so does not wait for Rich to load


@contextmanager
def showing_progress() -> Iterator[None]:
    """Keep one line of standard error up to date with the work reported inside."""
    quiet_until = time.monotonic() + QUIET_SECONDS
    bar: Progress | None = None

    def watch(task: str, share: float | None) -> None:
        nonlocal bar
        if bar is None and (share is None or time.monotonic() >= quiet_until):
            bar = stack.enter_context(_new_bar())
        if bar is None:
            return
        if bar.tasks and (bar.tasks[0].total is None) != (share is None):
            bar.remove_task(bar.task_ids[0])  # an update cannot take a total away
        if bar.tasks:
            bar.update(bar.task_ids[0], description=task, completed=share)
        else:
            bar.update(bar.add_task(task, total=None if share is None else 1), completed=share)

    with ExitStack() as stack, watched_by(watch if sys.stderr.isatty() else None):
        yield


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(24), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
