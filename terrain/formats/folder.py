"""A folder of results. Its files appear together when all are written, or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from terrain.errors import TerrainError
from terrain.formats.atomic import partial_beside, refuse_overwriting, reporting_write_errors


class Folder:
    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path, self.inputs = path, tuple(inputs)
        self.names: list[str] = []  # relative, with forward slashes, in the order written
        self._partials: dict[Path, Path] = {}
        self._made: list[Path] = []

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        target = self.path / name
        refuse_overwriting([target], self.inputs)
        if name not in self.names:
            self.names.append(name)
        with reporting_write_errors(target):
            if target.is_dir():
                raise TerrainError(f"cannot write {target}: a folder has that name.")
            self._made += [above for above in reversed(target.parents) if not above.exists()]
            target.parent.mkdir(parents=True, exist_ok=True)
            with self._partials.setdefault(target, partial_beside(target)).open("w+b") as stream:
                yield stream

    def write(self, name: str, data: bytes | str) -> None:
        """A file that already holds these bytes is left alone, so a recipe may replay in place."""
        data = data.encode() if isinstance(data, str) else data
        target = self.path / name
        with suppress(OSError):
            if target.stat().st_size == len(data) and target.read_bytes() == data:
                self.names += [name] * (name not in self.names)
                return
        with self.open(name) as stream:
            stream.write(data)


@contextmanager
def new_files(path: str | os.PathLike[str], inputs: Iterable[Path] = ()) -> Iterator[Folder]:
    """Files take their places in the order written, so the last one vouches for the rest."""
    folder = Folder(Path(path), inputs)
    try:
        yield folder
        try:
            _put_in_place(folder._partials)
        except KeyboardInterrupt:  # stopping halfway would mix the files of two runs
            _put_in_place({name: part for name, part in folder._partials.items() if part.exists()})
            raise
    except BaseException:
        for partial in folder._partials.values():
            with suppress(OSError):
                partial.unlink()
        for made in reversed(folder._made):
            with suppress(OSError):
                made.rmdir()
        raise


def _put_in_place(partials: dict[Path, Path]) -> None:
    for target, partial in partials.items():
        with reporting_write_errors(target):
            partial.replace(target)
