"""Bakes a tile set into its folder, with its recipe and one manifest."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from terrain.applicability import notes_on_flags, notes_on_recipe
from terrain.export.catalogue import find_export
from terrain.export.occupant import MANIFEST
from terrain.export.recipe_file import recipe_files
from terrain.export.save import describe
from terrain.format_numbers import MANIFEST_FORMAT
from terrain.formats.atomic import refuse_overwriting
from terrain.jobs import web_map
from terrain.jobs.ledger import Ledger, Receipt, as_json, fingerprint
from terrain.jobs.pyramid import Block, check_blocks, joined
from terrain.jobs.run import Dispatcher, Job, Notes, Tally
from terrain.jobs.set_rivers import RIVERS, river_files
from terrain.jobs.stale import notes_on_tiles
from terrain.jobs.stamps import Stamps
from terrain.jobs.tile import TileSet, make_tile
from terrain.jobs.web_page import PAGE, is_our_page, web_page
from terrain.jobs.workers import Workers
from terrain.layers.catalogue import find_layer
from terrain.options.declare import Source, settle
from terrain.pipeline import world_of
from terrain.recipe.ground import Ground
from terrain.region import HOME_TILE
from terrain.request import Request

SAMPLES_PER_JOB = 2**19  # enough to make up for the trip to a worker and back
MOST_TILES_PER_JOB = 32
MOST_FAILURES = 100  # past this the fault is not one tile's: a full disk, say
SET_PAGE = "set"


@dataclass(frozen=True)
class Order:
    request: Request
    blocks: list[Block]
    web: bool = False
    url: str | None = None  # where the folder is served, if anyone has said

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.request.recipe, self.web)


def _carried_on(order: Order, ledger: Ledger) -> Order:
    """A seed that was picked for a folder, and an address that was given, stay with it."""
    request = order.request
    if request.seed_was_picked and (last := ledger.recall(SET_PAGE) or ledger.manifest()):
        place = Source(
            {"seed": last.get("seed", "")}, lambda key: f"{ledger.path / MANIFEST}, {key}"
        )
        request = replace(request, recipe=replace(request.recipe, seed=settle(Ground, place).seed))
    return replace(order, request=request, url=order.url or web_map.last_url(ledger.path))


@dataclass
class _Contents:
    """What the manifest says that only the tiles themselves can tell."""

    blocks: list[Block] = field(default_factory=list)
    patterns: set[str] = field(default_factory=set)
    mesh_error: float | None = None
    notes: Notes = field(default_factory=Notes)

    def add(self, address: str, receipt: Receipt) -> None:
        self.notes.add(f"tile {address}", receipt.notes)
        self.patterns |= {name.replace(address, "{z}/{x}/{y}", 1) for name in receipt.files}
        if receipt.mesh_error is not None:
            self.mesh_error = max(self.mesh_error or 0.0, receipt.mesh_error)


def bake(order: Order, path: Path, pool: AbstractContextManager[Workers]) -> tuple[Order, Tally]:
    """The order comes back with the seed and the address that the folder kept."""
    _check(order)
    ledger = Ledger(path, "tiles", order.request.inputs)
    with ledger.claiming((MANIFEST, "recipe.toml")):
        order = _carried_on(order, ledger)
        for name, data in recipe_files(order.request).items():
            if (target := path / name).is_file() and target.read_bytes() != data:
                refuse_overwriting([target], order.request.inputs)
        return order, _bake(order, ledger, pool)


def _bake(order: Order, ledger: Ledger, pool: AbstractContextManager[Workers]) -> Tally:
    recipe, set_notes = order.request.recipe, []
    last = ledger.recall(SET_PAGE) or {"fingerprint": None, "blocks": []}
    earlier = [Block(*block) for block in last["blocks"]]
    is_new = last["fingerprint"] != order.fingerprint
    contents = _Contents() if is_new else _Contents(earlier, mesh_error=last["mesh_error"])

    with pool as workers:
        tiles = TileSet(recipe, world_of(recipe), order.web)
        with ledger.writing():
            if is_new:  # the old manifest must not vouch for tiles while they change
                _record(order, tiles, contents, ledger)
            total = sum(block.tiles for block in order.blocks)
            run = Dispatcher(ledger, workers, total, "tiles", contents.add, MOST_FAILURES)
            tally = run.finish(_jobs(order, Stamps(tiles)), make_tile, tiles)
            if tally.is_complete:
                contents.blocks = joined(*order.blocks, *contents.blocks)
                written = _record(order, tiles, contents, ledger)
                set_notes = _notes_on_missing(order, tiles, written, ledger.path)
                set_notes += notes_on_tiles(
                    ledger.path, contents.blocks, contents.patterns, written
                )

    tally.failures = {f"tile {name}": why for name, why in sorted(tally.failures.items())}
    tally.notes = notes_on_flags(order.request.flags, [recipe]) + notes_on_recipe(recipe)
    tally.notes += contents.notes.lines() + set_notes
    if contents.mesh_error is not None:
        tally.notes.append(f"the largest error of any mesh is {contents.mesh_error:.4g} m.")
    return tally


def _record(order: Order, tiles: TileSet, contents: _Contents, ledger: Ledger) -> list[str]:
    """Writes the files that belong to the whole set, and returns their names."""
    manifest = as_json({"generator": ledger.generator, **_manifest(tiles, contents)})
    files = recipe_files(order.request)
    if order.web:
        files |= _web_files(order, tiles, contents.blocks, ledger.path)
    else:
        files |= river_files(tiles, contents.blocks)
    ledger.write(files | {MANIFEST: manifest})
    page = {"fingerprint": order.fingerprint, "seed": tiles.recipe.seed}
    ledger.remember(SET_PAGE, page | {"blocks": contents.blocks, "mesh_error": contents.mesh_error})
    return list(files)


def _notes_on_missing(order: Order, tiles: TileSet, written: list[str], path: Path) -> list[str]:
    if order.web and PAGE not in written:
        return [f"{path / PAGE} is your own page, and was kept; remove it to get ours."]
    if not order.web and tiles.world.has_rivers and RIVERS not in written:
        return [
            f"{RIVERS} is left out, since the set covers too much ground to trace; "
            "`terrain gen recipe.toml --tile Z/X/Y` writes one tile's."
        ]
    return []


def _check(order: Order) -> None:
    recipe = order.request.recipe
    check_blocks(order.blocks, recipe, web=order.web)
    for name, block in product(recipe.export, order.blocks):
        find_export(name).check(replace(recipe, tile=(block.zoom, block.west, block.north)))


def _jobs(order: Order, stamps: Stamps) -> Iterator[Job]:
    width, height = order.request.recipe.size
    length = max(1, min(MOST_TILES_PER_JOB, SAMPLES_PER_JOB // (width * height)))
    unedited = fingerprint(replace(order.request.recipe, edit=None), order.web)
    for block in order.blocks:
        for page, tiles in block.runs(length):
            pieces = {"/".join(map(str, tile)): tile for tile in tiles}
            yield Job(
                page, unedited, pieces, {name: stamps.of(each) for name, each in pieces.items()}
            )


def _manifest(tiles: TileSet, contents: _Contents) -> dict[str, Any]:
    home = tiles.region(HOME_TILE)
    head = describe(home)
    for key in ("tile", "origin"):
        del head[key]
    spacing = head.pop("metres_per_sample")
    ranges = [
        {
            "zoom": block.zoom,
            "x": [block.west, block.east],
            "y": [block.north, block.south],
            "metres_per_sample": spacing / 2**block.zoom,
        }
        for block in contents.blocks
    ]
    return head | {
        "format": MANIFEST_FORMAT,
        "shared_edges": not tiles.web,
        "files": sorted(contents.patterns),
        "layers": {name: find_layer(name).describe(home) for name in tiles.recipe.layers},
        **({} if contents.mesh_error is None else {"mesh_error": contents.mesh_error}),
        "tiles": ranges,
    }


def _web_files(order: Order, tiles: TileSet, blocks: list[Block], path: Path) -> dict[str, bytes]:
    url = order.url or web_map.USUAL_URL
    files = {
        f"{name}/{web_map.TILEJSON}": as_json(web_map.tilejson(order.request, name, blocks, url))
        for name in ((*tiles.layers, web_map.HEIGHTS) if blocks else ())
    }
    if is_our_page(path / PAGE) or not (path / PAGE).exists():
        files[PAGE] = web_page(order.request, tiles.layers, blocks, order.fingerprint[:8])
    return files
