"""Progress on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from terrain.progress import watched_by

QUIET_SECONDS = 0.4  # quick work shows no bar
BAR_WIDTH = 24


@contextmanager
def showing_progress() -> Iterator[None]:
    """Keep one line of standard error up to date with the work reported inside."""
    on_terminal = sys.stderr.isatty()
    next_draw = time.monotonic() + QUIET_SECONDS
    shown = ""

    def draw(line: str) -> None:
        nonlocal shown
        if line or shown:
            print(f"\r{line:{len(shown)}}\r", end="", file=sys.stderr, flush=True)
        shown = line

    def watch(task: str, share: float | None) -> None:
        nonlocal next_draw
        if share is None:
            draw(f"{task}...")
        elif time.monotonic() >= next_draw:
            next_draw = time.monotonic() + 0.1
            draw(f"[{'#' * int(share * BAR_WIDTH):.<{BAR_WIDTH}}] {share:4.0%} {task}")

    try:
        with watched_by(watch if on_terminal else None):
            yield
    finally:
        draw("")
