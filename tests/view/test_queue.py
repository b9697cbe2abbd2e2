"""The queue's bound, and the dropping of work that nobody waits for."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from terrain.progress import report
from terrain.view import patches
from terrain.view.queue import Busy, Dropped, RequestQueue


def play(story):
    """On a thread of its own: a browser test may have left this one an event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, story()).result()


async def stays():
    await asyncio.Event().wait()


async def has_gone():
    pass


async def let_others_run():
    for _ in range(5):
        await asyncio.sleep(0)


def test_a_full_queue_refuses_at_once_and_recovers():
    async def story():
        workers, gate = RequestQueue(1, 2, lambda: False), threading.Event()
        jobs = [asyncio.ensure_future(workers.run(gate.wait, stays)) for _ in range(2)]
        await let_others_run()
        try:
            with pytest.raises(Busy):
                await workers.run(int, stays)
        finally:
            gate.set()
        return [*await asyncio.gather(*jobs), await workers.run(int, stays)]

    assert play(story) == [True, True, 0]


def test_a_queued_job_whose_asker_has_gone_never_starts():
    started = []

    async def story():
        workers, gate = RequestQueue(1, 9, lambda: False), threading.Event()
        first = asyncio.ensure_future(workers.run(gate.wait, stays))
        stale = asyncio.ensure_future(workers.run(lambda: started.append("stale"), has_gone))
        fresh = asyncio.ensure_future(workers.run(lambda: started.append("fresh"), stays))
        await let_others_run()
        gate.set()
        return await asyncio.gather(first, stale, fresh, return_exceptions=True)

    assert isinstance(play(story)[1], Dropped)
    assert started == ["fresh"]


@pytest.mark.parametrize("cause", ["asker", "server"])
def test_a_running_job_ends_at_its_next_report_but_a_compile_may_finish(cause):
    steps, begun, gate = [], threading.Event(), threading.Event()

    def work():
        begun.set()
        gate.wait()
        report("Compiling")
        steps.append("compiled")
        report("Eroding", 0.5)
        steps.append("eroded")

    async def story():
        left = asyncio.Event()
        workers = RequestQueue(1, 1, lambda: cause == "server" and left.is_set())
        job = asyncio.ensure_future(workers.run(work, left.wait if cause == "asker" else stays))
        await asyncio.to_thread(begun.wait)
        left.set()
        await let_others_run()
        gate.set()
        with pytest.raises(Dropped):
            await job

    play(story)
    assert steps == ["compiled"]


def test_closing_the_connection_stops_the_work_behind_it(preview, monkeypatch):
    begun, ended = threading.Event(), threading.Event()

    def endless_scene(*_):
        begun.set()
        with pytest.raises(Dropped) as dropped:
            while not ended.wait(0.01):
                report("Eroding", 0.5)
        ended.set()
        raise dropped.value

    monkeypatch.setattr(patches, "scene", endless_scene)
    connection = HTTPConnection(urlsplit(preview.origin).netloc)
    connection.request("GET", "/api/scene")
    assert begun.wait(120)
    connection.close()
    assert ended.wait(120)
