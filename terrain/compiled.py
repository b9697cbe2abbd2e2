"""The decorator for sequential kernels. Importing this costs Numba's start-up, so do it on use."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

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
    """A step of a kernel. It is compiled into them, and stays plain Python to any other caller."""
    return register_jitable(error_model="numpy", forceinline=True)(function)


class _Compiling(event.Listener):
    """Says so, and rests Python's collector, which would take a seventh of the time.

    Numba compiles on one thread at a time, and each kernel's steps within it.
    """

    def __init__(self) -> None:
        self._was_collecting: list[bool] = []

    def on_start(self, started: event.Event) -> None:
        self._was_collecting.append(gc.isenabled())
        gc.disable()
        report("Compiling, which happens once")

    def on_end(self, ended: event.Event) -> None:
        if self._was_collecting.pop():
            gc.enable()


event.register("numba:compile", _Compiling())  # type: ignore[no-untyped-call]
