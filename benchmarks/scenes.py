"""A whole Godot project against release 0.1.0's `--export godot`, for docs/speed.md."""

import io
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "3f14cdb"
MAP = "gen", "island", "--seed", "3", "--extent", "2048", "--size", "2049"
MOST_MEGABYTES = 100


def cost(source: Path, export: str, folder: Path) -> tuple[float, float]:
    """Seconds of the clock, and of the processor."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "terrain", *MAP, "--export", export, "-o", folder]
    environment = os.environ | {"PYTHONPATH": str(source)}
    subprocess.run(command, cwd=source, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2])


def main(rounds: int = 3) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(scratch / "release", filter="data")
        works = (
            (ROOT, "godot-project", scratch / "new"),
            (scratch / "release", "godot", scratch / "old"),
        )
        # They take turns. The first round compiles, and does not count.
        costs = [[cost(*work) for work in works] for _ in range(rounds + 1)][1:]
        megabytes = (
            sum(path.stat().st_size for path in scratch.glob("new/godot-project/**/*")) / 1e6
        )
    print("| Measure | Project | Release's bundle | Target | Holds |\n|---|---|---|---|---|")
    for index, measure in enumerate(("Seconds", "Processor seconds")):
        ours, theirs = (median(each[side][index] for each in costs) for side in (0, 1))
        print(f"| {measure} | {ours:.1f} | {theirs:.1f} | no more | {_said(ours <= theirs)} |")
    holds = _said(megabytes < MOST_MEGABYTES)
    print(f"| Megabytes | {megabytes:.0f} | | under {MOST_MEGABYTES} | {holds} |")


def _said(holds: bool) -> str:
    return "yes" if holds else "**no**"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
