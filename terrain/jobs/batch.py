"""Renders a batch into its folder, with a manifest, contact sheets and a gallery."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from terrain.applicability import notes_on_flags
from terrain.cache import CACHE
from terrain.export.occupant import MANIFEST
from terrain.format_numbers import MANIFEST_FORMAT
from terrain.jobs.gallery import GALLERY, gallery_page
from terrain.jobs.ledger import Ledger, Receipt, as_json
from terrain.jobs.lineup import Series
from terrain.jobs.owners import in_own_folders
from terrain.jobs.pictures import THUMBNAILS, BatchItem, make_picture
from terrain.jobs.run import Dispatcher, Job, Made, Notes, Tally
from terrain.jobs.sheet import contact_sheets, sheet_name
from terrain.jobs.stale import notes_on_batch
from terrain.jobs.workers import Workers
from terrain.options.kinds import Seed
from terrain.request import Request


def render_batch(lineup: list[Series], path: Path, pool: AbstractContextManager[Workers]) -> Tally:
    inputs = [file for each in lineup for p in each.pictures[:1] for file in p.subject.inputs]
    ledger = Ledger(path, "batch", inputs)
    # With nothing to draw there is no new gallery, but an old one must name the failures.
    if not (any(series.pictures for series in lineup) or ledger.has_run_before):
        return Tally(failures=_faults(lineup))
    with ledger.claiming((GALLERY, MANIFEST, sheet_name(1), THUMBNAILS)), pool as workers:
        return _render(lineup, ledger, workers)


def _faults(lineup: list[Series]) -> dict[str, str]:
    return {series.reference: series.fault for series in lineup if series.fault}


def _render(lineup: list[Series], ledger: Ledger, workers: Workers) -> Tally:
    receipts: dict[str, Receipt] = {}
    with ledger.writing():
        lineup = in_own_folders(lineup, ledger)
        pictures = [picture for series in lineup for picture in series.pictures]
        requests = [each.subject for each in pictures if isinstance(each.subject, Request)]
        jobs = (Job(each.folder, each.fingerprint, {each.folder: each}) for each in pictures)
        run = Dispatcher(ledger, workers, len(pictures), "pictures", receipts.__setitem__)
        tally = run.finish(jobs, _make_and_forget)
        presets = [_described(series, receipts, tally) for series in lineup]
        sheets = []
        for name, data in contact_sheets(presets, ledger.path) if pictures else ():
            ledger.write({name: data})
            sheets.append(name)
        manifest = {
            "format": MANIFEST_FORMAT,
            "version": max((each.recipe.version for each in requests), default=1),
            "generator": ledger.generator,
            "contact_sheets": sheets,
            "presets": presets,
        }
        ledger.write({MANIFEST: as_json(manifest), GALLERY: gallery_page(manifest)})

    notes = Notes()
    for name, receipt in receipts.items():
        notes.add(name, receipt.notes)
    flags = {key for each in requests for key in each.flags}
    tally.notes = notes_on_flags(flags, [each.recipe for each in requests]) + notes.lines()
    tally.notes += notes_on_batch(ledger.path, pictures, receipts, sheets)
    failed = (each.folder for each in pictures if each.folder in tally.failures)
    tally.failures = _faults(lineup) | {name: tally.failures[name] for name in failed}
    return tally


def _make_and_forget(shared: None, picture: BatchItem) -> Made:
    """Pictures seldom share a world, and each worker would fill a cache of its own with them."""
    try:
        return make_picture(shared, picture)
    finally:
        CACHE.clear()


def _described(series: Series, receipts: dict[str, Receipt], tally: Tally) -> dict[str, Any]:
    """A preset's entry in the manifest."""

    def entry(picture: BatchItem) -> dict[str, Any]:
        head = {
            "seed": None if picture.seed is None else Seed().dump(picture.seed),
            "folder": picture.folder,
            "command": picture.command,
        }
        if (receipt := receipts.get(picture.folder)) is None:
            return head | {"error": tally.failures.get(picture.folder, "the run stopped first.")}
        files = dict(sorted(receipt.files.items()))
        del files[picture.thumbnail]
        shown = {"picture": picture.path, "thumbnail": picture.thumbnail}
        return head | shown | {"files": files, "notes": receipt.notes}

    return {
        "name": series.name,
        "source": series.reference,
        "description": series.description,
        "pictures": [entry(picture) for picture in series.pictures],
        **({"error": series.fault} if series.fault else {}),
    }
