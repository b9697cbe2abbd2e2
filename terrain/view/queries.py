"""From an address's query to a checked recipe. Nothing in a query can name a file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from terrain.errors import TerrainError, quoted, suggest
from terrain.export.catalogue import find_export
from terrain.layers.catalogue import MODULES, find_layer
from terrain.options.declare import Source, declared, input_files, settle, spelling
from terrain.options.kinds import Choice, Kind, NameOrFile
from terrain.options.presets import TERRAIN_KIND, Preset, built_in_presets, load_preset
from terrain.recipe import Recipe
from terrain.recipe.outputs import LAYERS
from terrain.request import Request, make_request

T = TypeVar("T")
FIRST_SEED = 42
NO_PRESET = ""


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
        for key, text in pairs:
            if key in self.remaining:
                raise TerrainError(f"{quoted(key)} is given twice.")
            self.remaining[key] = text

    def take(self, key: str, kind: Kind[T], default: T) -> T:
        if key not in self.remaining:
            return default
        return kind.parse_at(key, self.remaining.pop(key))


class Chosen(NamedTuple):
    """What is on screen."""

    request: Request
    layer: str
    preset: str  # as it is typed after `terrain gen`
    base: Recipe  # the preset's own


class Presets:
    """The built-in terrain presets, and the one from the command line."""

    def __init__(self, given: str | None = None) -> None:
        built_in = {name: load_preset(name) for name in built_in_presets()}
        self._presets = {NO_PRESET: Preset(TERRAIN_KIND, TERRAIN_KIND, (), ())}
        self._presets |= {name: p for name, p in built_in.items() if p.kind == TERRAIN_KIND}
        self.opening = NO_PRESET
        if given is not None:
            self.opening = given.lower() if given.lower() in built_in else given
            self._presets[self.opening] = load_preset(given)
        self._loaded = cache(self._load)
        self._chosen = lru_cache(maxsize=64)(self._choose)
        self._loaded(self.opening)

    @property
    def names(self) -> list[str]:
        return list(self._presets)

    def choose(self, query: Query) -> Chosen:
        layer = query.take("layer", Choice(*shown_layers()), "map")
        name = query.remaining.pop("preset", NO_PRESET)
        if name not in self._presets:
            hint = suggest(name, filter(None, self._presets))
            raise TerrainError(f"preset: {quoted(name)} is not one of this preview's. {hint}")
        return self._chosen(name, layer, tuple(query.remaining.items()))

    def _choose(self, name: str, layer: str, options: tuple[tuple[str, str], ...]) -> Chosen:
        preset, base = self._loaded(name)
        # Each overrides those before it as a flag overrides a preset, so switching erosion off
        # sets its sliders aside instead of being refused because of them.
        sources = [_source(key, text) for key, text in options]
        layers = settle(Recipe, *preset.sources, *sources).layers
        if layer in LAYERS and layer not in layers:
            layers = (*layers, layer)
        # Last, so that leaving a layer sets aside the options that only it reads.
        sources.append(Source({"layers": layers}, _as_flag))
        request = make_request(preset, *sources)
        for export in request.recipe.export:  # the page must not show a command that would fail
            find_export(export).check(request.recipe)
        return Chosen(request, layer, name, base)

    def _load(self, name: str) -> tuple[Preset, Recipe]:
        """The preset with a seed, and with its files read once and for all."""
        preset = self._presets[name]
        preset = replace(preset, sources=(Source({"seed": FIRST_SEED}), *preset.sources))
        base = make_request(preset).recipe
        files = input_files(base)
        sources = tuple(
            replace(each, values={k: files.get(spelling(k), v) for k, v in each.values.items()})
            for each in preset.sources
        )
        return replace(preset, sources=sources), base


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
