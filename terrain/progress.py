"""How long work tells whoever is watching. Nobody watches unless a command asks to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(task: str, share: float | None = None) -> None:
    """Say what is being done, and the share of it that is finished if that is known."""
    if watcher := _watcher.get():
        watcher(task, share)


@contextmanager
def watched_by(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
