"""Measures `--landscape`, and prints its table of docs/speed.md. It needs what run.py needs."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import count
from statistics import mean

import peers
from run import gen, heights, new_seeds, on_cores, peak_megabytes, row, timed, versus

import terrain

KIND = "mountains"
FAR = 10**6
# Prints the megabytes in use after each quarter of a line of tiles.
IN_A_LINE = f"""
import terrain
for x in range(1000):
    terrain.generate(landscape="{KIND}", seed=1, size=257, tile=(7, {FAR} + x, {FAR})).height
    if x % 250 == 249:
        print(int(open("/proc/self/statm").read().split()[1]) * 4096 / 1e6)
"""


def tile(seed: int, x: int) -> object:
    return terrain.generate(landscape=KIND, seed=seed, size=257, tile=(7, x, FAR)).height


def main(folder: str) -> None:
    print("| Work | Measured | Figure | Target | Holds |\n|---|---|---|---|---|")
    step = peers.fastscape_step(terrain.generate(seed=1, size=1025, sea=0).height, 25.0)
    whole, first, unit = timed(
        5,
        (1, heights(landscape=KIND, size=1025)),
        (1, lambda: tile(next(new_seeds), FAR)),
        (1, step),
    )
    row("A 1025 map of a new seed, against one fastscapelib step", *versus(whole, unit), 1.5)
    row("A first 257 tile at zoom 7, far from home, against that step", *versus(first, unit), 2)
    columns, times = count(FAR), []
    with on_cores(1):
        for _ in range(9):
            start = time.perf_counter()
            tile(0, next(columns))
            times.append(time.perf_counter() - start)
    row("The tile next to it, as the mean of eight in a line", *versus(mean(times[1:]), unit), 0.15)
    one, two = timed(15, *((cores, heights(landscape=KIND, size=2049)) for cores in (1, 2)))
    row("A 2049 map on one core, against two", *versus(one, two), 1.6, least=True)

    peak = peak_megabytes(*gen(folder, "--landscape", KIND, "--size", "4097"))
    row("Peak memory of `terrain gen` at 4097", "", peak, 1000, " MB")
    used = [
        float(each) for each in subprocess.check_output([sys.executable, "-c", IN_A_LINE]).split()
    ]
    measured = f"{used[-1]:.0f} MB against {used[0]:.0f} MB"
    row("Memory after 1000 tiles in a line, against 250", measured, used[-1] / used[0], 1.1)

    command, seconds = gen(folder, "--landscape", KIND, "--size", "129"), []
    for _ in range(2):
        start = time.perf_counter()
        cold = os.environ | {"NUMBA_CACHE_DIR": f"{folder}-kernels"}
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=cold)
        seconds.append(time.perf_counter() - start)
    row("The one-time compile", "", seconds[0] - seconds[1], 15, " s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(f"{scratch}/map")
