"""`terrain batch`, and what `terrain tiles` has in common with it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from terrain.cli.flags import from_flags, with_flags
from terrain.cli.terminal import showing_progress
from terrain.errors import TerrainError
from terrain.jobs.ranges import Seeds
from terrain.options.declare import Source
from terrain.options.kinds import Kind, Whole
from terrain.recipe import Recipe
from terrain.wording import counted

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from terrain.jobs.run import Tally
    from terrain.jobs.workers import Workers

T = TypeVar("T")
SOME_FAILED = 1
JOBS = Whole(1, 256)
JobsFlag = Annotated[
    str | None,
    typer.Option("--jobs", metavar="N", help="Worker processes; one for each core if not given"),
]
SchedulerFlag = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead"),
]


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel="Terrain")(batch)


@with_flags(Recipe, without=("seed",))
def batch(
    presets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PRESET|FILE|DIR", help="What to render; every built-in if not given"
        ),
    ] = None,
    seeds: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Such as 1-20,42; the preset's own or 42 if not given"),
    ] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to fill")
    ] = Path("outputs", "batch"),
    jobs: JobsFlag = None,
    scheduler: SchedulerFlag = None,
    **flags: object,
) -> None:
    """Render many presets and seeds, with a gallery to choose from."""
    from terrain.jobs.batch import render_batch
    from terrain.jobs.gallery import GALLERY
    from terrain.jobs.lineup import MOST_PICTURES, line_up
    from terrain.jobs.presets import find_presets

    pool = worker_pool(jobs, scheduler)
    seed_list = parsed("--seeds", Seeds(MOST_PICTURES), seeds)
    lineup = line_up(find_presets(presets or []), seed_list, recipe_flags(flags))
    with showing_progress():
        tally = render_batch(lineup, output, pool)
    sum_up(tally, "picture", output, f"Open {output / GALLERY}")


def parsed(flag: str, kind: Kind[T], text: str | None) -> T | None:
    return None if text is None else kind.parse_at(flag, text)


def recipe_flags(flags: dict[str, object]) -> Source:
    return from_flags(Recipe, {key: value for key, value in flags.items() if value is not None})


def worker_pool(jobs: str | None, scheduler: str | None) -> "AbstractContextManager[Workers]":
    """No worker starts, and no connection is made, until the result is entered."""
    if scheduler is None:
        from terrain.jobs.workers import local_workers
        from terrain.strips import usable_cores

        return local_workers(parsed("--jobs", JOBS, jobs) or usable_cores())
    if jobs is not None:
        raise TerrainError("--jobs cannot be used with --scheduler, whose workers set the pace.")
    from terrain.jobs.cluster import cluster_workers

    return cluster_workers(scheduler)


def sum_up(tally: "Tally", noun: str, path: Path, last_word: str) -> None:
    if tally.made or tally.skipped:
        skipped = f"; {tally.skipped:,} already up to date" if tally.skipped else ""
        print(f"Wrote {counted(tally.made, noun)} to {path}{skipped}")
    for note in tally.notes:
        print(f"Note: {note}")
    if tally.made or tally.skipped:
        print(last_word)
    if tally.failures:
        print(f"{len(tally.failures):,} failed:", file=sys.stderr)
        for name, reason in tally.failures.items():
            print(f"  {name}: {reason}", file=sys.stderr)
    if tally.stopped:
        print(f"Stopped: {tally.stopped}. Run it again to carry on.", file=sys.stderr)
    if not tally.is_complete:
        raise typer.Exit(SOME_FAILED)
