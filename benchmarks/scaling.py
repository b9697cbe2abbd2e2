"""How tile sets and batches scale: in memory, with more tiles, and with more jobs.

Run it on an idle machine: python benchmarks/scaling.py [--quick]
It needs psutil, which the extra "cluster" brings.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

MEGABYTE = 10**6
MOST_MEGABYTES, MOST_GROWTH, LEAST_SPEED_UP = 500, 11, 1.6
WORLD = "tiles --seed 42 --size 257"


def started(command: str, folder: str) -> psutil.Popen:
    words = [sys.executable, "-m", "terrain", *command.split(), "-o", folder]
    return psutil.Popen(words, stdout=subprocess.DEVNULL)


def check(process: psutil.Popen, command: str) -> None:
    if process.wait():
        raise SystemExit(f"terrain {command} failed")


def seconds(command: str, repeats: int) -> float:
    """The best time of the whole process, each time into an empty folder."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            check(started(command, folder), command)
            times.append(time.perf_counter() - start)
    return min(times)


def megabytes(command: str) -> float:
    """The most memory that the command, or any one of its workers, held."""
    most = 0
    with tempfile.TemporaryDirectory() as folder:
        process = started(command, folder)
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                most = max(most, *map(peak_of, [process, *process.children(recursive=True)]))
            time.sleep(0.05)
        check(process, command)
    return most / MEGABYTE


def peak_of(process: psutil.Process) -> int:
    """Linux and Windows keep the peak; elsewhere this is a sample of the present."""
    if psutil.LINUX:
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].partition("kB")[0] or 0) * 1024
    memory = process.memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))


def row(work: str, figure: str, target: str, holds: bool) -> bool:
    print(f"| {work} | {figure} | {target} | {'yes' if holds else '**no**'} |", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="far less work, to try the script")
    quick = parser.parse_args().quick
    zoom, columns, seeds, repeats = (3, 1, 4, 1) if quick else (6, 6, 24, 3)
    print("| Work | Measured | Target | Holds |\n|---|---|---|---|")
    results = []

    side = 256 * 2**zoom + 1
    for options, kind in (("", "plain"), ("--erode --layers normal", "eroded, with normals")):
        peak = megabytes(f"{WORLD} --zoom {zoom} {options}")
        work = f"A {side}-square world as {4**zoom} tiles, {kind}: the largest process"
        results.append(
            row(work, f"{peak:.0f} MB", f"under {MOST_MEGABYTES} MB", peak < MOST_MEGABYTES)
        )

    few, many = (
        seconds(f"{WORLD} --zoom {zoom} --x 1-{count} --jobs 1", repeats)
        for count in (columns, 10 * columns)
    )
    work = f"{10 * columns * 2**zoom} tiles against {columns * 2**zoom}, `--jobs 1`"
    figure = f"{many:.1f} s / {few:.1f} s = {many / few:.1f}"
    results.append(row(work, figure, f"at most {MOST_GROWTH}", many / few <= MOST_GROWTH))

    for preset, count in (("alpine", seeds), ("classic", 30 * seeds)):  # slow maps, and quick
        one, two = (
            seconds(f"batch {preset} --seeds 1-{count} --size 513 --jobs {jobs}", repeats)
            for jobs in (1, 2)
        )
        work = f"{count} seeds of `{preset}` at 513, `--jobs 1` against `--jobs 2`"
        figure = f"{one:.1f} s / {two:.1f} s = {one / two:.2f}"
        results.append(row(work, figure, f"at least {LEAST_SPEED_UP}", one / two >= LEAST_SPEED_UP))
    return 0 if quick or all(results) else 1


if __name__ == "__main__":
    raise SystemExit(main())
