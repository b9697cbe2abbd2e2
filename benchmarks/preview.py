"""How soon the preview answers, through a real server: python benchmarks/preview.py"""

import time
from collections.abc import Iterable
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlsplit

from terrain.view.server import Preview

WARM_UP = 3


def preview_times(repeats: int = 30) -> dict[str, float]:
    """Median milliseconds from sending a request to holding its last byte.

    Every draft is of a new seed and every tile is of a new place, so no answer is a repeat.
    """
    numbers = range(WARM_UP + repeats)
    cases = {
        "draft": (f"/api/scene?samples=257&draft=true&seed={n}" for n in numbers),
        "257 tile, zoom 1": (f"/api/tile?seed=1&tile=1/{n}/0" for n in numbers),
        "257 tile, zoom 16": (f"/api/tile?seed=1&tile=16/{n * 4099}/7" for n in numbers),
        "eroded draft": (f"/api/scene?samples=257&draft=true&erode=true&seed={n}" for n in numbers),
    }
    with Preview().in_background() as preview:
        connection = HTTPConnection(urlsplit(preview.origin).netloc)
        times = {name: _median_time(connection, paths) for name, paths in cases.items()}
        connection.close()
    return times


def _median_time(connection: HTTPConnection, paths: Iterable[str]) -> float:
    times = []
    for path in paths:
        start = time.perf_counter()
        connection.request("GET", path)
        response = connection.getresponse()
        body = response.read()
        times.append(1000 * (time.perf_counter() - start))
        if response.status != 200:
            raise RuntimeError(f"{path}: {body.decode()}")
    return median(times[WARM_UP:])


if __name__ == "__main__":
    for name, milliseconds in preview_times().items():
        print(f"{name:20}{milliseconds:7.1f} ms")
