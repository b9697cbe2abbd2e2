"""Gives each preset of a batch a folder, which is that preset's for good."""

import os
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

from terrain.formats.atomic import safe_name
from terrain.jobs.ledger import Ledger
from terrain.jobs.lineup import Series
from terrain.jobs.pictures import THUMBNAILS
from terrain.options.presets import built_in_presets, typed_path

OWNERS_PAGE = ".owners"  # no preset's page has a dot in its name
UNKNOWN = ""


def in_own_folders(lineup: list[Series], ledger: Ledger) -> list[Series]:
    """A second preset of one name gets NAME-2. The owners are recorded before any work."""
    owners = _recorded_owners(ledger)
    spellings = {_as_windows_sees(folder): folder for folder in (*owners, THUMBNAILS)}

    def may_have(series: Series, identity: str) -> bool:
        if _as_windows_sees(series.folder) not in spellings:
            return True
        owner = owners.get(series.folder)
        if owner is None or owner == identity:
            return owner == identity
        # The preset or the batch may have moved. Then the work there shows whose it is.
        return _is_gone(owner, ledger.path) and _has_work_of(series, ledger)

    placed = []
    for series in lineup:
        if series.pictures:
            stem, identity = safe_name(series.name), _identity(series.reference, ledger.path)
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            series = next(each for each in map(series.moved, names) if may_have(each, identity))
            owners[series.folder] = identity
            spellings[_as_windows_sees(series.folder)] = series.folder
        placed.append(series)
    ledger.remember(OWNERS_PAGE, owners)
    return placed


def _recorded_owners(ledger: Ledger) -> dict[str, str]:
    """Where the ledger does not say, the manifest knows the owners of the last run's folders."""
    thumbnails = (ledger.path / THUMBNAILS).glob("[!.]*")
    owners = dict.fromkeys((path.name.removesuffix(".jpg") for path in thumbnails), UNKNOWN)
    with suppress(LookupError, TypeError, AttributeError):  # there is none, or it was edited
        for preset in ledger.manifest()["presets"]:
            for picture in preset["pictures"][:1]:
                owners[picture["folder"].split("/")[0]] = _identity(preset["source"], ledger.path)
    return owners | dict(ledger.recall(OWNERS_PAGE) or {})


def _identity(reference: str, batch: Path) -> str:
    """A built-in's name, or the way from the batch to the file, so that both may move together."""
    if reference in built_in_presets():
        return reference
    file = typed_path(reference).resolve()
    if file.anchor != batch.resolve().anchor:  # on Windows, no way leads to another drive
        return file.as_posix()
    return Path(os.path.relpath(file, batch.resolve())).as_posix()


def _is_gone(owner: str, batch: Path) -> bool:
    return owner == UNKNOWN or not (owner in built_in_presets() or os.path.lexists(batch / owner))


def _has_work_of(series: Series, ledger: Ledger) -> bool:
    pages = ((picture, ledger.recall(picture.folder)) for picture in series.pictures)
    return any(page and page[0] == picture.fingerprint for picture, page in pages)


def _as_windows_sees(name: str) -> str:
    return unicodedata.normalize("NFKC", name).upper().casefold()
