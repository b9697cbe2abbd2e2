"""The one cache of worlds' stages and other large results, bounded in bytes."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from types import FunctionType, ModuleType
from typing import Any, TypeVar, TypeVarTuple, cast

import numpy as np

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
CAPACITY = 512 << 20  # bytes; a world eroded on the largest lattice fits, with its layers
ENTRY_BYTES = 2048  # charged for an entry's key and small objects
_SCALARS = {str, int, float, bool, type(None)}


class Index(dict[Hashable, Hashable]):
    """Keys of the cache, by what each entry covers. It holds no arrays, so is never searched."""


class Cache:
    """Drops what was used longest ago, but never the newest entry, however large.

    Threads that want one key share one build, and none waits for any other key. A build may ask
    for other keys. Values are shared, so nobody may change one.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.size = 0  # bytes; an array that several entries hold counts once
        self._entries: OrderedDict[Hashable, tuple[Any, dict[int, int]]] = OrderedDict()
        self._holders: dict[int, int] = {}  # entries, by the id of a buffer
        self._building: dict[Hashable, threading.Lock] = {}
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._entries

    def peek(self, key: Hashable) -> Any:
        """The value if it is there, and else None."""
        with self._lock:
            if entry := self._entries.get(key):
                self._entries.move_to_end(key)
            return entry[0] if entry else None

    def get(self, key: Hashable, build: Callable[[], T]) -> T:
        building = threading.Lock()
        while True:
            with self._lock:
                if entry := self._entries.get(key):
                    self._entries.move_to_end(key)
                    return cast(T, entry[0])
                if (other := self._building.get(key)) is None:
                    building.acquire()
                    self._building[key] = building
                    break
            with other:  # if that build fails or is abandoned, this thread takes it up
                pass
        try:
            value = build()
            self._store(key, value, _buffers(key, value))
            return value
        finally:
            with self._lock:
                del self._building[key]
            building.release()

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._holders.clear()
            self.size = 0

    def _store(self, key: Hashable, value: object, buffers: dict[int, int]) -> None:
        with self._lock:
            self._entries[key] = value, buffers
            self.size += ENTRY_BYTES
            for buffer, size in buffers.items():
                self.size += size * (buffer not in self._holders)
                self._holders[buffer] = self._holders.get(buffer, 0) + 1
            while self.size > self.capacity and len(self._entries) > 1:
                self._drop_oldest()

    def _drop_oldest(self) -> None:
        _, (_, buffers) = self._entries.popitem(last=False)
        self.size -= ENTRY_BYTES
        for buffer, size in buffers.items():
            self._holders[buffer] -= 1
            if not self._holders[buffer]:
                del self._holders[buffer]
                self.size -= size


def _buffers(*roots: object) -> dict[int, int]:
    """The size, by id, of each array and bytes object that the roots keep alive."""
    sizes, seen, pending = {}, set(), list(roots)
    for each in pending:
        if type(each) in _SCALARS or id(each) in seen:
            continue
        seen.add(id(each))
        if isinstance(each, np.ndarray) and isinstance(each.base, np.ndarray):
            pending.append(each.base)
        elif isinstance(each, (np.ndarray, bytes)):
            sizes[id(each)] = len(each) if isinstance(each, bytes) else each.nbytes
        elif isinstance(each, FunctionType):  # a lattice's arrays are in closures; globals are not
            pending += each.__closure__ or ()
        elif not isinstance(each, (Cache, Index, type, ModuleType)):
            pending += gc.get_referents(each)
    return sizes


CACHE = Cache(CAPACITY)


def memoized(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """`function(*arguments)`, through the cache. The arguments are the key, so must be hashable."""
    return CACHE.get((function, *arguments), lambda: function(*arguments))


def is_memoized(function: Callable[[*Arguments], object], *arguments: *Arguments) -> bool:
    return (function, *arguments) in CACHE
