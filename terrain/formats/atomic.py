"""Writing so that a file appears whole or not at all, and never over an input."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from terrain.errors import TerrainError

PARTIAL_SUFFIX = ".terrain-part"
LONGEST_NAME = 255  # bytes, on most file systems
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A stream to a hidden file, which takes the place of `path` only if all goes well."""
    partial = partial_beside(path)
    with reporting_write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as stream:
                yield stream
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def partial_beside(path: Path) -> Path:
    return path.with_name(f".{os.urandom(6).hex()}{PARTIAL_SUFFIX}")


@contextmanager
def reporting_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TerrainError(f"cannot write {path}: {error.strerror or error}.") from None


def write_whole(path: Path, data: bytes) -> None:
    with whole_file(path) as stream:
        stream.write(data)


def refuse_overwriting(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    present = [path for path in inputs if path.exists()]
    for target in targets:
        with reporting_write_errors(target):
            if target.exists() and any(target.samefile(path) for path in present):
                raise TerrainError(f"{target} is an input of this run; choose another -o.")


def safe_name(text: str) -> str:
    """A user's text as one file name that every system takes and that stays in its folder."""
    name = re.sub(r"[^\w-]+", "_", text)[:48].strip("_") or "_"
    return name + "_" if _WINDOWS_DEVICES.match(name) else name


def joined_name(*parts: str) -> str:
    """Safe names with hyphens between. If that is too long, a checksum stands for its end."""
    whole = "-".join(parts).encode()
    if len(whole) > LONGEST_NAME:
        checksum = b"_%08x" % crc32(whole)
        whole = whole[: LONGEST_NAME - len(checksum)] + checksum
    return whole.decode(errors="ignore")  # the cut may fall inside a letter


def seed_folder(seed: int | str) -> str:
    """Seeds that differ only in case, or in what a file name cannot hold, still get one each."""
    text = str(seed)
    name = safe_name(text)
    is_plain = name == text == text.lower() and text.isascii()
    return name if is_plain else f"{name}_{crc32(text.encode()):08x}"
