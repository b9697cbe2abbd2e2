"""What a folder of results remembers, so that a later run does only what is left.

A piece is done if its receipt has today's fingerprint and its files still have the receipt's
digests. So nothing rests on the order of writes, and a run may be killed at any moment.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from terrain import __version__
from terrain.cache import memoized
from terrain.errors import TerrainError
from terrain.export.occupant import (
    MANIFEST,
    RESULTS,
    is_occupied_by,
    ledger_folder,
    refuse_folder_of,
)
from terrain.format_numbers import MANIFEST_FORMAT, check_format
from terrain.formats.atomic import reporting_write_errors
from terrain.formats.folder import new_files
from terrain.formats.lock import locked, remove_partials
from terrain.options.declare import dumped, input_files, item_files


class Receipt(NamedTuple):
    files: dict[str, str]  # the SHA-256 of each, by its path in the folder
    notes: list[str]
    mesh_error: float | None
    stamp: str = ""  # for what bears on this piece and not on all


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(settings: object, *more: object) -> str:
    """Changes with all that can change a result. Files count by their bytes, not their place."""
    values = dumped(settings)
    if values.get("version") == 1:  # as for a file: a record without a version is of version 1
        del values["version"]
    for key, file in input_files(settings).items():
        values[key] = [(f.name, memoized(digest, f.data)) for f in (file, *file.companions)]
    for key, index, inner, file in item_files(settings):
        values[key][index][inner] = memoized(digest, file.data)
    return _seal([__version__, values, *more])


def as_json(value: object) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"


class Ledger:
    """The only writer of a run's folder. Its pages are JSON files in a hidden folder there."""

    def __init__(self, path: Path, command: str, inputs: Iterable[Path]) -> None:
        self.path, self.generator = path, f"terrain {command}"
        self._pages, self._inputs = ledger_folder(command), tuple(dict.fromkeys(inputs))
        self._command = command

    @property
    def has_run_before(self) -> bool:
        with reporting_write_errors(self.path):
            return is_occupied_by(self._command, self.path)

    @contextmanager
    def claiming(self, names: Iterable[str]) -> Iterator[None]:
        """Keeps other runs out. Read the folder only inside this, or what is read may not hold."""
        with reporting_write_errors(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise TerrainError(f"{self.path} is a file; give -o a folder.")
            if self.path.suffix.lower() == ".png" and not self.path.exists():
                raise TerrainError(f"{self.generator} writes many files; give -o a folder.")
        with locked(self.path):
            self.manifest()  # refuses one of a later release
            if not self.has_run_before:
                self._refuse_others_files(names)
            yield

    def _refuse_others_files(self, names: Iterable[str]) -> None:
        """Names such as index.html are common, so write them only where we did before."""
        for command in RESULTS:
            refuse_folder_of(command, self.path)
        for name in names:
            if (self.path / name).exists():
                raise TerrainError(
                    f"{self.path / name} was not written by {self.generator}, which would "
                    "overwrite it; choose another -o."
                )

    def manifest(self) -> Any:
        """The last run's, if there is one. A copy of a folder may lack the hidden pages."""
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["generator"] != self.generator:
                return None
        except (OSError, ValueError, LookupError, TypeError):
            return None
        check_format(manifest.get("format", 1), MANIFEST_FORMAT, str(self.path / MANIFEST))
        return manifest

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Clears away the half-written files of a run that was killed."""
        unfinished = self.path / self._pages / ".unfinished"
        with reporting_write_errors(self.path):
            if unfinished.exists():
                remove_partials(self.path)
            unfinished.parent.mkdir(parents=True, exist_ok=True)
            unfinished.touch()
        yield
        unfinished.unlink(missing_ok=True)

    def write(self, files: Mapping[str, bytes]) -> None:
        with new_files(self.path, self._inputs) as folder:
            for name, data in files.items():
                folder.write(name, data)

    def holds(self, receipt: Receipt) -> bool:
        try:
            for name, expected in receipt.files.items():
                with (self.path / name).open("rb") as stream:
                    if hashlib.file_digest(stream, "sha256").hexdigest() != expected:
                        return False
        except OSError:
            return False
        return True

    def remember(self, page: str, value: object) -> None:
        sealed = json.dumps([_seal(value), value], sort_keys=True)
        self.write({f"{self._pages}/{page}.json": sealed.encode()})

    def recall(self, page: str) -> Any:
        """None if the page is missing or damaged: that costs only the work of doing it again."""
        with suppress(OSError, ValueError, TypeError):
            seal, value = json.loads((self.path / self._pages / f"{page}.json").read_bytes())
            if seal == _seal(value):
                return value
        return None


def _seal(value: object) -> str:
    return digest(json.dumps(value, sort_keys=True).encode())
