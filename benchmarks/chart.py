"""Prints the table of charts in docs/speed.md: the least processor time of whole commands."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3
CHART = ("--export", "chart", "--paper", "A2", "--chart-style")


def processor_seconds(*flags: str) -> float:
    command = [sys.executable, "-m", "terrain", "gen", "continent", "--seed", "7", *flags]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    print("| Style | Chart | Plain map | Ratio, at most 5 | SVG, at most 10 MB |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        works = {"plain": (), **{style: (*CHART, style) for style in ("fantasy", "topographic")}}
        rounds = [
            [processor_seconds(*flags, "-o", f"{folder}/{name}") for name, flags in works.items()]
            for _ in range(ROUNDS)
        ]
        plain, *charts = map(min, zip(*rounds, strict=True))
        for style, seconds in zip(list(works)[1:], charts, strict=True):
            size = Path(folder, style, "chart.svg").stat().st_size / 1e6
            times = f"{seconds:.1f} s | {plain:.1f} s | {seconds / plain:.1f}"
            print(f"| {style} | {times} | {size:.1f} MB |")
