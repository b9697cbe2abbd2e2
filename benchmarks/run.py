"""Measures terrain and its peers in one run, and prints two tables of docs/speed.md.

That page says how to install the peers. This needs Linux, to hold work to one core, and an
otherwise idle machine.
"""

import compileall
import io
import itertools
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import peers
from PIL import Image
from preview import preview_times

import terrain

TERRAIN = str(Path(sys.executable).with_name("terrain"))
OCTAVES = 11  # from the largest features down to two samples at 4097, as ours has
new_seeds = itertools.count(1000)  # a repeated recipe would reuse its world


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(usual)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, usual)


def timed(rounds: int, *works: tuple[int, Callable[[], object]]) -> list[float]:
    """Median seconds of each (cores, work). They take turns, so a slow spell hits all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for record, (cores, work) in zip(times, works, strict=True):
            with on_cores(cores):
                start = time.perf_counter()
                work()
                record.append(time.perf_counter() - start)
    return [median(record[1:]) for record in times]


def heights(**options: object) -> Callable[[], object]:
    return lambda: terrain.generate(seed=next(new_seeds), **options).height


def process(*command: str) -> Callable[[], object]:
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def gen(folder: str, *flags: str) -> tuple[str, ...]:
    return TERRAIN, "gen", "--seed", "42", *flags, "-o", folder


def peak_megabytes(*command: str) -> float:
    """Asked from a small parent, since a child's peak starts from its parent's."""
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, *command])) * 1024 / 1e6


def row(
    work: str, measured: str, figure: float, limit: float, unit: str = "", least: bool = False
) -> None:
    holds = figure >= limit if least else figure <= limit
    shown = f"{figure:.0f}" if figure >= 10 else f"{figure:.2f}"
    target = f"{'at least' if least else 'at most'} {limit:g}{unit}"
    print(
        f"| {work} | {measured} | {shown}{unit} | {target} | {'yes' if holds else '**no**'} |",
        flush=True,
    )


def versus(ours: float, theirs: float) -> tuple[str, float]:
    places = 1 if ours < 0.05 else 0
    return f"{ours * 1e3:.{places}f} ms against {theirs * 1e3:.{places}f} ms", ours / theirs


def targets(folder: str) -> None:
    print("| Work | Measured | Figure | Target | Holds |\n|---|---|---|---|---|")
    generator = np.random.default_rng(1)
    one, two, normal = timed(
        15,
        (1, heights(size=4097)),
        (2, heights(size=4097)),
        (1, lambda: generator.standard_normal((4097, 4097), np.float32)),
    )
    row("4097 heights on one core, against NumPy's `standard_normal`", *versus(one, normal), 0.6)
    row("The same on one core, against two", *versus(one, two), 1.5, least=True)

    process(*gen(folder, "--size", "4097"))()
    heightmap = Image.fromarray(np.asarray(Image.open(Path(folder, "height.png"))))
    ours, pillow = timed(
        5,
        (2, process(*gen(folder, "--size", "4097"))),
        (2, lambda: heightmap.save(io.BytesIO(), "PNG", compress_level=1)),
    )
    row("`terrain gen --size 4097`, against Pillow saving its heightmap", *versus(ours, pillow), 1)
    ours, imports = timed(
        25,
        (2, process(*gen(folder, "--size", "513"))),
        (2, process(sys.executable, "-c", "import numpy, PIL.Image, typer")),
    )
    row(
        "`terrain gen --size 513`, against importing NumPy, Pillow and Typer",
        *versus(ours, imports),
        1.8,
    )

    for side in 8193, 16385:
        peak = peak_megabytes(*gen(folder, "--size", str(side)))
        row(
            f"Peak memory of `terrain gen --size {side}`",
            "",
            peak,
            round(6 * side**2 / 1e6 + 150),
            " MB",
        )
    large, small = timed(3, (1, heights(size=16385)), (1, heights(size=2049)))
    large, small = large / 16385**2 * 1e9, small / 2049**2 * 1e9
    row(
        "Time per sample at 16385, against 2049",
        f"{large:.1f} ns against {small:.1f} ns",
        large / small,
        1.3,
    )

    def tile(*address: int) -> Callable[[], object]:
        return lambda: terrain.generate(seed=1, size=257, tile=address).height

    far, home = timed(50, (1, tile(16, 10**9, 10**9)), (1, tile(0, 0, 0)))
    row("A 257 tile at zoom 16, 10^9 tiles away, against the home tile", *versus(far, home), 2)

    uneroded = terrain.generate(seed=1, size=1025, sea=0).height
    if step := peer(peers.fastscape_step, uneroded, 25.0):
        ours, theirs = timed(7, (1, heights(size=1025, erode=True)), (1, step))
        row("Eroded 1025 on one core, against one fastscapelib step", *versus(ours, theirs), 3)
    large, small = timed(3, *((1, heights(size=n, lattice=n, erode=True)) for n in (2049, 513)))
    large, small = large / 2049**2 * 1e9, small / 513**2 * 1e9
    row(
        "Erosion per cell at `--lattice 2049`, against 513",
        f"{large:.0f} ns against {small:.0f} ns",
        large / small,
        1.5,
    )
    for lattice in "1025", "4097":
        peak = peak_megabytes(*gen(folder, "--size", "4097", "--erode", "--lattice", lattice))
        row(f"Peak memory of an eroded 4097 map at `--lattice {lattice}`", "", peak, 2000, " MB")

    preview = preview_times()
    row("The preview's uneroded draft", "", preview["draft"], 100, " ms")
    slowest = max(preview["257 tile, zoom 1"], preview["257 tile, zoom 16"])
    row("The preview's 257 tile, the slower of zoom 1 and 16", "", slowest, 25, " ms")


def peer(make: Callable[..., peers.Work], *arguments: object) -> peers.Work | None:
    try:
        return make(*arguments)
    except ImportError as error:
        print(f"Skipped {make.__name__}: {error}", file=sys.stderr)
        return None


def side_by_side() -> None:
    print("\n| Program, on one core | Work | Side | ns per sample |\n|---|---|---|---|")
    octaves = f"{OCTAVES} octaves of"
    uneroded = terrain.generate(seed=1, size=1025, sea=0).height

    def with_biomes() -> object:
        return terrain.generate(seed=next(new_seeds), size=513, lattice=513, erode=True).layer(
            "biome"
        )

    for name, what, side, work in (
        ("terrain", "heights with coasts, plains and ranges", 4097, heights(size=4097)),
        (
            "pyfastnoisesimd",
            f"{octaves} value noise",
            4097,
            peer(peers.fast_noise_simd, 4097, OCTAVES),
        ),
        (
            "pyfastnoiselite",
            f"{octaves} value noise",
            2049,
            peer(peers.fast_noise_lite, 2049, OCTAVES),
        ),
        (
            "noise",
            f"{octaves} Perlin noise, one call a sample",
            1025,
            peer(peers.noise_package, 1025, OCTAVES),
        ),
        ("terrain", "finished erosion, rivers and lakes", 1025, heights(size=1025, erode=True)),
        (
            "fastscapelib",
            "one step; its own example takes 50",
            1025,
            peer(peers.fastscape_step, uneroded, 25.0),
        ),
        ("terrain", "erosion, rivers, climate and biomes", 513, with_biomes),
        (
            "worldengine",
            "plates, erosion, rivers, climate and biomes",
            257,
            peer(peers.world_engine, 257),
        ),
    ):
        if work is not None:
            (seconds,) = timed(3, (1, work))
            print(f"| {name} | {what} | {side} | {seconds / side**2 * 1e9:,.1f} |", flush=True)


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if "model name" in line), "")
    vectors = "AVX-512" if any("avx512f" in line for line in lines) else "no AVX-512"
    return (
        f"{model or platform.machine()}, {len(os.sched_getaffinity(0))} cores, {vectors}; "
        f"Python {platform.python_version()}, NumPy {np.__version__}"
    )


if __name__ == "__main__":
    print(machine(), end="\n\n")
    compileall.compile_dir(terrain.__path__[0], quiet=1)  # as an install does, and a clone may not
    with tempfile.TemporaryDirectory() as scratch:
        targets(scratch)
    side_by_side()
