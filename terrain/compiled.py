"""The decorator for sequential kernels. Importing this costs Numba's start-up, so do it on use."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

from terrain.progress import report

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first call and keep the result on disk.

    Never `fastmath`: it would let each CPU round in its own way.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return cast(F, njit(cache=True, **options)(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast(F, njit(**options)(function))


def inlined(function: F) -> F:
    """A step that only kernels call. It is compiled into them, and with no way in from Python,
    since each wrapper adds to the first run's wait."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, njit(error_model="numpy", forceinline=True, **options)(function))


class _Announcer(event.Listener):
    def on_start(self, started: event.Event) -> None:
        report("Compiling, which happens once")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())  # type: ignore[no-untyped-call]
