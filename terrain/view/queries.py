"""From an address's query to a checked recipe. Nothing in a query can name a file."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

from terrain.applicability import idle_options
from terrain.conditions import REFUSED
from terrain.errors import TerrainError, quoted, suggest
from terrain.export.catalogue import find_export
from terrain.land.shaping.shapes import SHAPES
from terrain.layers.catalogue import MODULES, find_layer
from terrain.options.declare import Source, declared, settle
from terrain.options.kinds import Choice, InputFile, Kind, NameOrFile
from terrain.recipe import Recipe
from terrain.recipe.outputs import LAYERS
from terrain.request import Request, make_request
from terrain.view.edits import with_edits
from terrain.view.presets import NO_PRESET, Loaded, Presets
from terrain.view.uploads import HEIGHTS

T = TypeVar("T")


@cache
def open_kinds() -> dict[str, Kind[Any]]:
    """The options that a query may set, each with a kind that reads no file."""
    flags = {key: each.kind for key, each in declared(Recipe).items() if each.place == "flag"}
    kinds = {
        key: kind.names if isinstance(kind, NameOrFile) else kind for key, kind in flags.items()
    }
    # Only a kind that holds a path has a reason to anchor it.
    return {key: kind for key, kind in kinds.items() if type(kind).anchor is Kind.anchor}


@cache
def shown_layers() -> tuple[str, ...]:
    """The layers that lie on the ground; a picture with a size of its own cannot."""
    return tuple(name for name in MODULES if not find_layer(name).whole)


class Query:
    """A request's parameters. A route takes its own, and all that remain must be options."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.remaining: dict[str, str] = {}
        self.body = b""
        for key, text in pairs:
            if key in self.remaining:
                raise TerrainError(f"{quoted(key)} is given twice.")
            self.remaining[key] = text

    def take(self, key: str, kind: Kind[T], default: T) -> T:
        if key not in self.remaining:
            return default
        return kind.parse_at(key, self.remaining.pop(key))


Options = tuple[tuple[str, str], ...]


class Chosen(NamedTuple):
    """What is on screen."""

    request: Request
    layer: str
    layers: tuple[str, ...]  # those asked for, without one that is only being viewed
    start: Loaded
    options: Options


def choose(presets: Presets, query: Query) -> Chosen:
    layer = query.take("layer", Choice(*shown_layers()), "map")
    query.remaining.pop("revision", None)  # it tells the page's pictures apart
    start = presets.find(query.remaining.pop("preset", NO_PRESET))
    if (edits := query.remaining.pop("edits", None)) is not None:
        start = _edited(start, edits)
    token = query.remaining.pop("upload", None)
    upload = None if token is None else presets.uploads.find(token, HEIGHTS)
    return _choose(_steered(start, upload), layer, tuple(query.remaining.items()))


@lru_cache(maxsize=16)
def _edited(start: Loaded, edits: str) -> Loaded:
    return replace(start, preset=with_edits(start.preset, start.base.edit or (), edits))


@lru_cache(maxsize=4)
def _steered(start: Loaded, upload: InputFile | None) -> Loaded:
    if upload is None:
        return start
    sources = (*start.preset.sources, Source({"from": upload}, _as_flag))
    return replace(start, preset=replace(start.preset, sources=sources))


def settled(start: Loaded, options: Iterable[tuple[str, str]]) -> Recipe:
    """The options over the preset, not yet checked against one another."""
    return settle(Recipe, *start.preset.sources, *starmap(_source, options))


@lru_cache(maxsize=64)
def _choose(start: Loaded, layer: str, options: Options) -> Chosen:
    # Each overrides those before it as a flag overrides a preset, so switching erosion off
    # sets its sliders aside instead of being refused because of them.
    unchecked = settled(start, options)
    sources = [_giving_way(unchecked, dict(options)), *starmap(_source, options)]
    viewed = [layer] if layer in LAYERS and layer not in unchecked.layers else []
    # Last, so that leaving a layer sets aside the options that only it reads.
    sources.append(Source({"layers": (*unchecked.layers, *viewed)}, _as_flag))
    request = make_request(start.preset, *sources)
    for export in request.recipe.export:  # the page must not show a command that would fail
        find_export(export).check(request.recipe)
    return Chosen(request, layer, unchecked.layers, start, options)


def _giving_way(recipe: Recipe, given: Collection[str]) -> Source:
    """What replaces those of the preset's values that the user's shape would be refused for."""
    values: dict[str, object] = {}
    if "shape" in given:
        shape = SHAPES[recipe.shape]
        if "sea" not in given and recipe.sea is not None and recipe.sea < shape.least_sea:
            values["sea"] = shape.sea
        if "wrap" not in given and recipe.wrap and "wrap" in idle_options(recipe, REFUSED):
            values["wrap"] = False
    return Source(values, _as_flag)


def _source(key: str, text: str) -> Source:
    kinds = open_kinds()
    if key in declared(Recipe) and key not in kinds:
        raise TerrainError(f"{key} must come from a preset: run terrain view FILE.toml.")
    if key not in kinds:
        raise TerrainError(f"no option is named {quoted(key)}. {suggest(key, kinds)}")
    kinds[key].parse_at(_as_flag(key), text)
    return Source({key: text}, _as_flag)


def _as_flag(key: str) -> str:
    return f"--{key}"
