import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from terrain.cache import ENTRY_BYTES, Cache

BLOCK = 100_000
PATIENCE = 60  # seconds; only a failing test waits


def block():
    return np.zeros(BLOCK, np.uint8)


def test_it_drops_what_was_used_longest_ago():
    cache = Cache(3 * (BLOCK + ENTRY_BYTES))
    for key in "abcad":
        cache.get(key, block)
    assert [key for key in "abcd" if key in cache] == ["a", "c", "d"]
    assert cache.size == cache.capacity


def test_a_peek_builds_nothing_and_counts_as_a_use():
    cache = Cache(2 * (BLOCK + ENTRY_BYTES))
    first, _ = cache.get("a", block), cache.get("b", block)
    assert cache.peek("a") is first
    assert cache.peek("c") is None
    cache.get("d", block)
    assert [key for key in "abcd" if key in cache] == ["a", "d"]


def test_an_entry_over_the_capacity_stays_until_the_next():
    cache = Cache(BLOCK // 2)
    assert cache.get("large", block) is cache.get("large", block)
    cache.get("small", int)
    assert ("large" in cache, cache.size) == (False, ENTRY_BYTES)


@pytest.mark.parametrize(
    "holder",
    [lambda a: a[:1], lambda a: lambda: a, lambda a: partial(len, a), lambda a: {"in": (a, a)}],
)
def test_an_array_counts_once_however_it_is_held(holder):
    cache, shared = Cache(10 * BLOCK), block()
    cache.get("first", lambda: holder(shared))
    assert cache.size == BLOCK + ENTRY_BYTES
    cache.get("second", lambda: shared)
    assert cache.size == BLOCK + 2 * ENTRY_BYTES


def test_a_file_in_a_key_counts():
    cache = Cache(10 * BLOCK)
    cache.get(("file", bytes(BLOCK)), int)
    assert cache.size == BLOCK + ENTRY_BYTES


def test_racing_threads_share_one_build_of_each_key_even_when_builds_nest():
    cache, builds, start = Cache(BLOCK * 100), [], threading.Barrier(8)

    def fibonacci(n):
        def build():
            builds.append(n)
            threading.Event().wait(0.001)  # lets the others in
            return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

        return cache.get(n, build)

    def race(n):
        start.wait(PATIENCE)
        return fibonacci(n)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(race, [20, 19] * 4)) == [6765, 4181] * 4
    assert sorted(builds) == list(range(21))


def test_a_build_holds_up_only_its_own_key_and_if_abandoned_is_taken_up():
    cache, begun, gate = Cache(BLOCK), threading.Event(), threading.Event()
    cache.get("hit", lambda: 1)

    def abandoned():
        begun.set()
        assert gate.wait(PATIENCE)
        raise InterruptedError

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(cache.get, "slow", abandoned)
        assert begun.wait(PATIENCE)
        second = pool.submit(cache.get, "slow", lambda: 3)
        assert (cache.get("hit", pytest.fail), cache.get("miss", lambda: 2)) == (1, 2)
        assert not second.done()
        gate.set()
        assert isinstance(first.exception(), InterruptedError)
        assert second.result() == 3
