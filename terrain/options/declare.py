"""Declare an option once; its flag, preset key, keyword and preview control follow from that.

Settings are frozen dataclasses whose fields come from `option`. Checks across fields go in
`__post_init__`.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.kinds import InputFile, Kind

T = TypeVar("T")


class Option(NamedTuple):
    field: str
    default: Any
    kind: Kind[Any]
    help: str
    group: str  # the heading in --help
    place: str  # "flag", "argument" (positional) or "preset" (no flag)

    @property
    def key(self) -> str:
        return spelling(self.field)


def option(default: T, kind: Kind[Any], help: str, group: str = "", place: str = "flag") -> T:
    return field(default=default, metadata={"option": (kind, help, group, place)})


def spelling(name: str) -> str:
    """The one spelling of a key: `Valley_Size` is `valley-size`, and `from_` is `from`."""
    return name.lower().rstrip("_").replace("_", "-")


def declared(settings: type) -> Mapping[str, Option]:
    """A settings class's options by key, in the order declared."""
    return _declared(settings)


@cache
def _declared(settings: type) -> Mapping[str, Option]:
    known = (f for f in fields(settings) if f.metadata)
    options = (Option(f.name, f.default, *f.metadata["option"]) for f in known)
    return {each.key: each for each in options}


@dataclass(frozen=True)
class Source:
    """Unchecked values from one place: the command line, a call, or one preset file."""

    values: Mapping[str, object]
    locate: Callable[[str], str] = str  # names a key's place in a message
    folder: Path | None = None  # what its paths are relative to


class Growing(Kind[tuple[T, ...]]):
    """A list that each source adds to, where others override. Its flag may be repeated."""

    def grown(self, before: tuple[T, ...], source: Source, key: str) -> tuple[T, ...]:
        """With the source's items added. Item 3's `radius` is at `locate(f"{key} 3 radius")`."""
        raise NotImplementedError

    def as_flag(self, item: T) -> str:
        raise NotImplementedError

    def read_from(self, item: T) -> list[Path]:
        """The file that held the item, if it had one of its own."""
        return []

    def parse(self, value: object) -> tuple[T, ...]:
        return self.grown((), Source({"item": value}), "item")


def settle(settings: type[T], *sources: Source) -> T:
    """Checked settings. Later sources override earlier ones, and None means "not given"."""
    options = declared(settings)
    values: dict[str, Any] = {}
    for source in sources:
        for key, value in source.values.items():
            known = options.get(spelling(key))
            if known is None:
                hint = suggest(spelling(key), options)
                raise TerrainError(
                    f"{source.locate(key)}: no option is named {quoted(key)}. {hint}"
                )
            if value is None:
                continue
            if isinstance(known.kind, Growing):
                if grown := known.kind.grown(values.get(known.field, ()), source, key):
                    values[known.field] = grown
                continue
            if source.folder is not None:
                value = known.kind.anchor(value, source.folder)
            try:
                values[known.field] = known.kind.parse(value)
            except TerrainError as error:
                raise TerrainError(f"{source.locate(key)}: {error}") from None
    return settings(**values)


def dumped(settings: object) -> dict[str, Any]:
    """Settings as a preset holds them."""
    pairs = ((each, getattr(settings, each.field)) for each in declared(type(settings)).values())
    return {each.key: each.kind.dump(value) for each, value in pairs if value is not None}


def input_files(settings: object) -> dict[str, InputFile]:
    """The files that the settings name, by key."""
    pairs = ((key, getattr(settings, each.field)) for key, each in declared(type(settings)).items())
    return {key: value for key, value in pairs if isinstance(value, InputFile)}


def item_files(settings: object) -> Iterator[tuple[str, int, str, InputFile]]:
    """The files that a list's items name: the list's key, the item's index, its key, the file."""
    for key, _, items in _lists(settings):
        for index, item in enumerate(items):
            yield from ((key, index, *named) for named in input_files(item).items())


def input_paths(settings: object) -> list[Path]:
    """Every file that was read for the settings, and so must not be overwritten."""
    files = [*input_files(settings).values(), *(file for *_, file in item_files(settings))]
    paths = [each.path for file in files for each in (file, *file.companions)]
    for _, kind, items in _lists(settings):
        paths += dict.fromkeys(path for item in items for path in kind.read_from(item))
    return paths


def _lists(settings: object) -> Iterator[tuple[str, Growing[Any], tuple[Any, ...]]]:
    for key, each in declared(type(settings)).items():
        if isinstance(each.kind, Growing):
            yield key, each.kind, getattr(settings, each.field) or ()
