"""The presets that the page offers. The user's own is read again when one of its files changes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.declare import Source, input_files, spelling
from terrain.options.kinds import InputFile
from terrain.options.presets import TERRAIN_KIND, Preset, built_in_presets, load_preset
from terrain.recipe import Recipe
from terrain.request import make_request
from terrain.view.uploads import RECIPES, Uploads, dropped_preset

FIRST_SEED = 42
NO_PRESET = ""


@dataclass(frozen=True, eq=False)
class Loaded:
    """A preset with a seed, and with its files in memory."""

    name: str  # as it is typed after `terrain gen`
    preset: Preset
    base: Recipe
    paths: list[Path]
    revision: str


class Presets:
    """The built-in terrain presets, the one from the command line, and those dropped."""

    def __init__(self, given: str | None = None) -> None:
        built_in = built_in_presets()
        self.names = [NO_PRESET, *(n for n in built_in if load_preset(n).kind == TERRAIN_KIND)]
        self.uploads = Uploads()
        self.opening = NO_PRESET
        self.own: str | None = None
        if given is not None and given.lower() in built_in:
            self.opening = given.lower()
        elif given is not None:
            self.opening = self.own = given
            self.names.append(given)
        self._loaded = {self.opening: _load(self.opening)}

    @property
    def revision(self) -> str:
        """It changes when the user's preset, or a file that it names, is saved."""
        if self.own is None:
            return ""
        loaded = self._loaded[self.own]
        return _revision(loaded.paths) or loaded.revision

    def find(self, name: str) -> Loaded:
        if name not in self.names and name.endswith(")"):
            return _load_dropped(self.uploads.find(name, RECIPES))
        if name not in self.names:
            hint = suggest(name, filter(None, self.names))
            raise TerrainError(f"preset: {quoted(name)} is not one of this preview's. {hint}")
        loaded = self._loaded.get(name)
        if loaded is None:
            loaded = self._loaded[name] = _load(name)
        elif name == self.own and loaded.revision != (revision := self.revision):
            # Stamped from before the reading, so that a save during it counts as a further edit.
            loaded = self._loaded[name] = replace(_load(name), revision=revision)
        return loaded


def _load(name: str) -> Loaded:
    preset = load_preset(name) if name else Preset(TERRAIN_KIND, TERRAIN_KIND, (), ())
    return _loaded(name, preset)


@lru_cache(maxsize=4)
def _load_dropped(file: InputFile) -> Loaded:
    return _loaded(*dropped_preset(file))


def _loaded(name: str, preset: Preset) -> Loaded:
    preset = replace(preset, sources=(Source({"seed": FIRST_SEED}), *preset.sources))
    request = make_request(preset)
    files = input_files(request.recipe)
    sources = tuple(
        replace(each, values={k: files.get(spelling(k), v) for k, v in each.values.items()})
        for each in preset.sources
    )
    paths = request.inputs
    return Loaded(name, replace(preset, sources=sources), request.recipe, paths, _revision(paths))


def _revision(paths: list[Path]) -> str:
    """A file that is missing, as one is while some editors save it, is not an edit."""
    with suppress(OSError):
        return str(hash(tuple((s.st_mtime_ns, s.st_size) for s in map(Path.stat, paths))))
    return ""
