"""Notes that name what earlier runs left in a batch or a tile set."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from terrain.export.stale import naming, stale_in_map
from terrain.jobs import web_map
from terrain.jobs.ledger import Receipt
from terrain.jobs.pictures import THUMBNAILS, BatchItem
from terrain.jobs.pyramid import Block
from terrain.jobs.set_rivers import RIVERS
from terrain.jobs.web_page import PAGE, is_our_page
from terrain.recipe.outputs import EXPORTS, LAYERS
from terrain.request import Request

_NUMBERED = re.compile(r"(-?[0-9]{1,10})(.*)", re.DOTALL)


def notes_on_batch(
    path: Path, pictures: list[BatchItem], receipts: Mapping[str, Receipt], sheets: list[str]
) -> list[str]:
    thumbnails = path / THUMBNAILS
    earlier = (file.relative_to(thumbnails).with_suffix("") for file in thumbnails.rglob("*.jpg"))
    unshown = {folder.as_posix() for folder in earlier if (path / folder).is_dir()} - set(receipts)
    files = [
        f"{picture.folder}/{name}"
        for picture in pictures
        if picture.folder in receipts
        for name in _stale_beside(picture, receipts[picture.folder], path)
    ]
    files += sorted({file.name for file in path.glob("contact-sheet*.png")} - set(sheets))
    return naming(
        f"the gallery shows only this run; earlier pictures are still in {path}", sorted(unshown)
    ) + naming(f"{path} also holds files of an earlier run; the manifest leaves them out", files)


def _stale_beside(picture: BatchItem, receipt: Receipt, batch: Path) -> list[str]:
    written = {name.removeprefix(f"{picture.folder}/") for name in receipt.files}
    folder = batch / picture.folder
    if isinstance(picture.subject, Request):
        return stale_in_map(folder, written)
    return sorted({file.name for file in folder.glob(f"{Path(picture.path).stem}*.*")} - written)


def notes_on_tiles(
    path: Path, blocks: list[Block], patterns: Collection[str], written: Collection[str]
) -> list[str]:
    """`patterns` are the manifest's paths of one tile's files, and `written` the set's own."""
    singles = [RIVERS, *[PAGE] * is_our_page(path / PAGE)]

    def stale() -> Iterator[str]:
        for kind in sorted({"map", "height", *LAYERS, *EXPORTS}):
            lead = f"{kind}/{{z}}/{{x}}/{{y}}"
            endings = {
                each[len(lead) :].split("/")[0] for each in patterns if each.startswith(lead)
            }
            if endings:
                singles.append(f"{kind}/{web_map.TILEJSON}")
                yield from _stale_tiles(path / kind, blocks, endings)
            elif any(_numbered(path / kind)):
                yield f"{kind}/"
        yield from (name for name in singles if name not in written and (path / name).exists())

    return naming(
        f"{path} also holds files or tiles of an earlier recipe or an unfinished run; "
        "the manifest leaves them out",
        stale(),
    )


def _stale_tiles(folder: Path, blocks: list[Block], endings: set[str]) -> Iterator[str]:
    """A whole zoom or column is named once, and not looked into."""
    for zoom, _, at_zoom in _numbered(folder):
        if not (level := [block for block in blocks if block.zoom == zoom]):
            yield f"{folder.name}/{at_zoom.name}/"
            continue
        for x, _, column in _numbered(at_zoom):
            place = f"{folder.name}/{at_zoom.name}/{column.name}/"
            if not (here := [block for block in level if block.west <= x <= block.east]):
                yield place
                continue
            for y, ending, file in _numbered(column):
                if ending not in endings or not any(b.north <= y <= b.south for b in here):
                    yield place + file.name


def _numbered(folder: Path) -> Iterable[tuple[int, str, Path]]:
    """The entries whose names start with a number: that number, the rest of the name, the path."""
    entries = folder.iterdir() if folder.is_dir() else ()
    matches = ((_NUMBERED.fullmatch(entry.name), entry) for entry in entries)
    return sorted((int(match[1]), match[2], entry) for match, entry in matches if match)
