"""Which command, if any, keeps its results in a folder."""

import json
from contextlib import suppress
from pathlib import Path

from terrain.errors import TerrainError

MANIFEST = "manifest.json"
RESULTS = {"tiles": "a tile set", "batch": "a batch"}  # by command


def ledger_folder(command: str) -> str:
    return f".terrain-{command}"


def is_occupied_by(command: str, folder: Path) -> bool:
    """A run that was killed may have left no manifest, and a copy may lack the hidden ledger."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        if json.loads((folder / MANIFEST).read_bytes())["generator"] == f"terrain {command}":
            return True
    return (folder / ledger_folder(command)).is_dir()


def refuse_folder_of(command: str, folder: Path) -> None:
    if is_occupied_by(command, folder):
        raise TerrainError(
            f"{folder} holds {RESULTS[command]}, whose files would be replaced; choose another -o."
        )
