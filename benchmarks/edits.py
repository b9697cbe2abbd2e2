"""What edits cost, as a table of processor time: python benchmarks/edits.py"""

import itertools
import random
import time
from collections.abc import Callable

from towns import compare

import terrain
from terrain.cache import CACHE
from terrain.land.countries import COUNTRIES
from terrain.strips import on_one_thread

EXTENT, ROUNDS = 25600, 21
WORLDS = {"`--landscape hills`": {"landscape": "hills"}, "`--erode`": {"erode": True}, "plain": {}}
SETTLED = {"`--erode`": {"erode": True}} | {
    f"`--landscape {kind}`": {"landscape": kind} for kind in COUNTRIES
}
KINDS = "mountain", "ridge", "valley", "crater", "land", "sea", "lake", "beach", "river", "paint"
new_seeds = itertools.count(1000)  # a repeated recipe would reuse its world


def hundred_edits(east: float = 0) -> list[dict[str, object]]:
    """Ten of each shaping kind and of paint, from 0.4 to 1.6 km across, spread over one square."""
    luck, edits = random.Random(1), []
    for _ in range(10):
        for kind in KINDS:
            x, y = east + luck.uniform(0.05, 0.95) * EXTENT, luck.uniform(0.05, 0.95) * EXTENT
            radius = luck.uniform(200, 800)
            edit: dict[str, object] = {"kind": kind, "at": [x, y], "radius": radius}
            if kind in ("ridge", "valley", "river"):
                path = [[x, y], [x + luck.uniform(-2000, 2000), y + 1500]]
                edit = {"kind": kind, "path": path, "width": 20 if kind == "river" else radius}
            more = {"mountain": {"height": 400}, "ridge": {"height": 350}, "paint": {"trees": 0}}
            edits.append(edit | more.get(kind, {}))
    return edits


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def drawing(seed: int, **options: object) -> Callable[[], object]:
    return lambda: terrain.generate(seed=seed, **options).layer("map")


def row(work: str, pair: Callable[[], tuple[float, float]], limit: float) -> None:
    """The first round compiles, and is left out."""
    compare(work, [pair() for _ in range(ROUNDS + 1)][1:], limit)


def against_bare(world: dict[str, object], **more: object) -> Callable[[], tuple[float, float]]:
    """One seed with and without, since some worlds take far longer than others."""

    def cold(seed: int, **options: object) -> float:
        CACHE.clear()
        return seconds(drawing(seed, **world, **options))

    def pair() -> tuple[float, float]:
        seed = next(new_seeds)
        return cold(seed, **more), cold(seed)

    return pair


def moved_pad() -> tuple[float, float]:
    seed, mountain = next(new_seeds), "mountain at=700,600 radius=400 height=220"
    level = {"landscape": "hills", "shape": "island", "extent": 2048}
    first, again = (
        seconds(drawing(seed, **level, edit=[mountain, f"flatten at={east},1250 radius=60"]))
        for east in (1300, 1200)
    )
    return again, first


def main() -> None:
    print("| Work | Measured | Figure | Target | Holds |\n|---|---|---|---|---|")
    row("A 513 map after moving a pad, against the first time", moved_pad, 1 / 3)
    for name, world in WORLDS.items():
        whole = world | {"size": 1025}
        row(f"100 edits on a 1025 map, {name}", against_bare(whole, edit=hundred_edits()), 2)
    for name, world in SETTLED.items():
        both = against_bare(world | {"size": 1025}, edit=hundred_edits(), towns=30)
        row(f"100 edits and 30 towns, {name}", both, 2)
    tile = {"landscape": "hills", "size": 257, "tile": "2/1/1"}
    row(
        "A tile with 100 edits far from it", against_bare(tile, edit=hundred_edits(9 * EXTENT)), 1.1
    )


if __name__ == "__main__":
    with on_one_thread():
        main()
