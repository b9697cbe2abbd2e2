"""Parts of some work, shared among threads."""

import threading
from functools import partial

import pytest

from terrain import strips


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(strips, "usable_cores", lambda: 3)


def test_each_part_runs_once_and_results_keep_their_order():
    ran = []

    def part(number):
        ran.append(number)
        return number

    assert list(strips.map_parts([partial(part, n) for n in range(200)], "")) == list(range(200))
    assert sorted(ran) == list(range(200))


def test_the_asking_thread_works_beside_its_helpers():
    together = threading.Barrier(3, timeout=60)

    def part():
        together.wait()
        return threading.current_thread()

    assert threading.current_thread() in set(strips.map_parts([part] * 3, ""))


def test_an_error_reaches_the_asker_only_once_no_part_is_running():
    failed, running = threading.Event(), []

    def fail():
        failed.set()
        raise ValueError("the first part")

    def linger():
        running.append(1)
        failed.wait(60)
        threading.Event().wait(0.05)
        running.pop()

    with pytest.raises(ValueError, match="the first part"):
        list(strips.map_parts([fail, *[linger] * 50], ""))
    assert not running
