"""Measures towns, roads and pads against their targets, and prints rows for docs/speed.md.

Times are processor time on one thread.
"""

import statistics
import tempfile
import time

import numpy as np
from run import row

import terrain
from terrain.cache import CACHE
from terrain.strips import on_one_thread

SEEDS = range(1, 10)
ISLAND = {"landscape": "hills", "shape": "island"}


def seconds(folder: bool = False, **options: object) -> float:
    """To draw the map, or to write its whole folder."""
    with on_one_thread(), tempfile.TemporaryDirectory() as scratch:
        start = time.process_time()
        terrain.generate(**options).save(scratch if folder else f"{scratch}/map.png")
        return time.process_time() - start


def cold(**options: object) -> float:
    CACHE.clear()
    return seconds(**options)


def dry_places(count: int, **options: object) -> list[list[float]]:
    """Inland, and well below the peaks."""
    made = terrain.generate(**options, size=129)
    is_fit = (made.height > 0.1 * made.height.max()) & (made.height < 0.5 * made.height.max())
    places = np.argwhere(is_fit)[:, ::-1] * made.metres_per_sample
    return np.random.default_rng(0).permutation(places)[:count].tolist()


def many_edits(**options: object) -> list[dict[str, object]]:
    """40 pads, 30 roads of 400 m, 25 hills and 5 villages."""
    at = dry_places(100, **options)
    return [
        *({"kind": "flatten", "at": each, "radius": 40} for each in at[:40]),
        *(
            {"kind": "road", "path": [[x, y], [x + 320, y + 240]], "grade": 0.15}
            for x, y in at[40:70]
        ),
        *({"kind": "mountain", "at": each, "radius": 500, "height": 260} for each in at[70:95]),
        *({"kind": "town", "at": each} for each in at[95:]),
    ]


def compare(work: str, pairs: list[tuple[float, float]], most: float) -> None:
    ours, theirs = (statistics.median(each) for each in zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    row(work, f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms", ratio, round(most, 2))


def moving() -> None:
    pairs = {"flatten": [], "road": []}
    for seed in SEEDS:
        options = ISLAND | {"seed": seed, "extent": 2048}
        start, end = dry_places(2, **options)
        pad, road = (
            {"kind": "flatten", "at": start, "radius": 60},
            {"kind": "road", "path": [start, end]},
        )
        first = cold(**options, edit=[pad, road])
        aside = [start[0] + 30, start[1]]
        pairs["road"].append((seconds(**options, edit=[pad, road | {"path": [aside, end]}]), first))
        pairs["flatten"].append((seconds(**options, edit=[pad | {"at": aside}, road]), first))
    compare("A 513 landscape after moving a road, against its first drawing", pairs["road"], 1 / 3)
    compare("The same after moving the pad under the road", pairs["flatten"], 1 / 3)


def crowded(name: str, **land: object) -> None:
    towns, both, folders = [], [], []
    for seed in SEEDS:
        options = land | {"seed": seed}
        edits, options = many_edits(**options), options | {"size": 1025}
        bare = cold(**options)
        towns.append((cold(**options, towns=30), bare))
        both.append((cold(**options, towns=30, edit=edits), bare))
        folders.append(
            (cold(**options, towns=30, edit=edits, folder=True), cold(**options, folder=True))
        )
    compare(f"{name} at 1025 with 30 towns, against none", towns, 2)
    compare("The same with 100 edits too", both, 2)
    compare("The same as a folder, with features.geojson", folders, 2)


def far_edits() -> None:
    pairs = []
    for seed in SEEDS:
        options = {"landscape": "hills", "seed": seed}
        edits = [each for each in many_edits(**options) if each["kind"] != "mountain"]
        options |= {"size": 257, "tile": (2, 12, 12)}
        pairs.append((cold(**options, edit=edits), cold(**options)))
    compare("A 257 tile far from 75 pads, roads and towns, against none", pairs, 1.1)


if __name__ == "__main__":
    seconds(**ISLAND, seed=0, extent=2048, towns=3, folder=True)  # loads the kernels
    moving()
    crowded("A landscape island", **ISLAND)
    far_edits()
