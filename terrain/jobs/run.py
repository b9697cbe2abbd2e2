"""Brings a folder up to date: skips what is done, and has workers make the rest.

Workers are sent all that they read and send back all that they make, so they share no disk.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from terrain.errors import TerrainError
from terrain.jobs.ledger import Ledger, Receipt, digest
from terrain.jobs.workers import WorkerDied, Workers, WorkersLost
from terrain.progress import report
from terrain.strips import on_one_thread


class Made(NamedTuple):
    files: dict[str, bytes]  # by their paths in the run's folder
    notes: list[str]
    mesh_error: float | None = None  # the largest, in metres, if the files do not say


class Job(NamedTuple):
    """Pieces that go to one worker together: one picture, or a few tiles."""

    page: str  # of the ledger
    fingerprint: str
    pieces: Mapping[str, Any]  # what `make` is given for each, by name
    stamps: Mapping[str, str] = {}  # by name: a piece is done again when its stamp changes


@dataclass
class Tally:
    made: int = 0
    skipped: int = 0
    failures: dict[str, str] = field(default_factory=dict)  # the reason, by the piece's name
    notes: list[str] = field(default_factory=list)
    stopped: str = ""  # why the run ended early, if it did

    @property
    def is_complete(self) -> bool:
        return not (self.failures or self.stopped)


Make = Callable[[Any, Any], Made]  # takes what all jobs share, and one piece
Results = dict[str, tuple[dict[str, bytes], Receipt] | str]  # text is a failure's reason


@dataclass
class Dispatcher:
    ledger: Ledger
    workers: Workers
    total: int
    noun: str
    on_done: Callable[[str, Receipt], None]  # for each piece, whether made or skipped
    most_failures: int | None = None
    tally: Tally = field(default_factory=Tally)
    _pending: dict[Future[Results], tuple[Job, dict[str, Receipt]]] = field(default_factory=dict)

    def finish(self, jobs: Iterable[Job], make: Make, shared: object = None) -> Tally:
        """Only a few jobs are in hand at a time, so memory does not grow with their number."""
        try:
            token = self.workers.share(shared)
            for job in jobs:
                receipts = self._receipts(job)
                if left := self._left(job, receipts):
                    future = self.workers.submit(partial(_make_each, make, left), token)
                    self._pending[future] = job._replace(pieces=left), receipts
                while len(self._pending) > 2 * self.workers.width:
                    self._collect()
            while self._pending:
                self._collect()
        except WorkersLost as error:
            self.tally.stopped = str(error)
        return self.tally

    def _receipts(self, job: Job) -> dict[str, Receipt]:
        fingerprint, receipts = self.ledger.recall(job.page) or ("", {})
        if fingerprint != job.fingerprint:
            return {}
        return {name: Receipt(*receipt) for name, receipt in receipts.items()}

    def _left(self, job: Job, receipts: dict[str, Receipt]) -> dict[str, Any]:
        left = {}
        for name, piece in job.pieces.items():
            is_current = name in receipts and receipts[name].stamp == job.stamps.get(name, "")
            if is_current and self.ledger.holds(receipts[name]):
                self.tally.skipped += 1
                self.on_done(name, receipts[name])
            else:
                left[name] = piece
        self._report()
        return left

    def _collect(self) -> None:
        for future in self.workers.finished(self._pending):
            job, receipts = self._pending.pop(future)
            try:
                results = future.result()
            except Exception as error:
                results = dict.fromkeys(job.pieces, _reason(error))
            self._store(job, receipts, results)
            self._report()
        if self.most_failures and len(self.tally.failures) >= self.most_failures:
            raise WorkersLost(f"{len(self.tally.failures)} {self.noun} failed")

    def _store(self, job: Job, receipts: dict[str, Receipt], results: Results) -> None:
        stored = {}
        for name, result in results.items():
            if isinstance(result, str):
                self.tally.failures[name] = result
                continue
            try:
                self.ledger.write(result[0])
                stored[name] = result[1]._replace(stamp=job.stamps.get(name, ""))
            except TerrainError as error:
                self.tally.failures[name] = str(error)
        try:
            if stored:
                self.ledger.remember(job.page, [job.fingerprint, receipts | stored])
        except TerrainError as error:
            self.tally.failures |= dict.fromkeys(stored, str(error))
            return
        for name, receipt in stored.items():
            self.tally.made += 1
            self.on_done(name, receipt)

    def _report(self) -> None:
        done = self.tally.made + self.tally.skipped + len(self.tally.failures)
        report(f"{done:,} of {self.total:,} {self.noun}", done / self.total)


def _make_each(make: Make, pieces: Mapping[str, Any], shared: object) -> Results:
    """Runs on a worker."""
    results: Results = {}
    for name, piece in pieces.items():
        try:
            with on_one_thread():
                files, notes, mesh_error = make(shared, piece)
            digests = {path: digest(data) for path, data in files.items()}
            results[name] = files, Receipt(digests, notes, mesh_error)
        except Exception as error:
            results[name] = _reason(error)
    return results


def _reason(error: Exception) -> str:
    if isinstance(error, TerrainError | WorkerDied):
        return str(error)
    if isinstance(error, MemoryError):
        return "there is not enough memory; try a smaller --size or fewer --jobs."
    if type(error).__name__ == "KilledWorker":  # Dask's, which may not be installed
        return "each worker that tried it died."
    return f"{type(error).__name__}: {error}"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """For a worker's use of the writers, which need a disk."""
    with tempfile.TemporaryDirectory(prefix="terrain-") as path:
        yield Path(path)


class Notes:
    """Notes that differ only in their numbers are told once, with a count."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[str, str]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, name: str, notes: Iterable[str]) -> None:
        for note in notes:
            kind = "".join(filter(str.isalpha, note))
            self._first[kind] = min(self._first.get(kind, (name, note)), (name, note))
            self._counts[kind] += 1

    def lines(self) -> list[str]:
        return sorted(
            f"{name}{f' and {more:,} more' if (more := self._counts[kind] - 1) else ''}: {note}"
            for kind, (name, note) in self._first.items()
        )
