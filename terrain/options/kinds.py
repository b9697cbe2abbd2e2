"""Kinds of option value. Each reads the text of a flag as well as a TOML or Python value."""

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Generic, TypeVar

from terrain.errors import TerrainError, quoted, suggest

T = TypeVar("T")


class Kind(Generic[T]):
    metavar = "TEXT"
    allowed = "text"

    def parse(self, value: object) -> T:
        """The checked value, or a TerrainError that says what is allowed."""
        raise NotImplementedError

    def parse_at(self, place: str, value: object) -> T:
        """As `parse`, with a message that begins with the flag or key that gave the value."""
        try:
            return self.parse(value)
        except TerrainError as error:
            raise TerrainError(f"{place}: {error}") from None

    def dump(self, value: T) -> Any:
        """The value as a preset holds it; `parse` takes it back."""
        return value

    def anchor(self, value: object, folder: Path) -> object:
        """The value with any path in it taken as relative to `folder`."""
        return value

    def refuse(self, value: object) -> TerrainError:
        return TerrainError(f"{quoted(value)} is not allowed; give {self.allowed}.")


class Whole(Kind[int]):
    metavar = "N"

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.allowed = f"a whole number from {low} to {high}"

    def parse(self, value: object) -> int:
        number = value
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,100}\s*", value):
            number = int(value)
        if isinstance(number, bool) or not isinstance(number, Integral):
            raise self.refuse(value)
        if not self.low <= int(number) <= self.high:
            raise self.refuse(int(number))
        return int(number)


class Number(Kind[float]):
    metavar = "X"

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        self.allowed = f"a number from {low:.10g} to {high:.10g}"

    def parse(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, str | Real):
            raise self.refuse(value)
        try:
            number = float(value)
        except (ValueError, OverflowError):
            raise self.refuse(value) from None
        if not self.low <= number <= self.high:  # NaN fails too
            raise self.refuse(value)
        return number


class Switch(Kind[bool]):
    allowed = "true or false"

    def parse(self, value: object) -> bool:
        word = str(value).lower()
        if word not in ("true", "false"):
            raise self.refuse(value)
        return word == "true"


class Text(Kind[str]):
    def __init__(self, longest: int) -> None:
        self.longest = longest
        self.allowed = f"text of at most {longest} characters"

    def parse(self, value: object) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            raise self.refuse(value)
        if re.search("[\ud800-\udfff]", value):  # bytes that the terminal could not decode
            raise TerrainError(f"{quoted(value)} is not valid Unicode text.")
        return value


class Line(Text):
    """One line of text that can be drawn, and that XML can hold."""

    def parse(self, value: object) -> str:
        text = unicodedata.normalize("NFC", re.sub(r"\s", " ", super().parse(value)))
        for letter in text:
            if unicodedata.category(letter) == "Cc" or letter in "\ufffe\uffff":
                raise TerrainError(f"{quoted(letter)} is a control character; leave it out.")
        return text


class Choice(Kind[str]):
    metavar = "NAME"

    def __init__(self, *names: str) -> None:
        self.names = names
        self.allowed = f"one of {', '.join(names)}"

    def parse(self, value: object) -> str:
        if not isinstance(value, str):
            raise self.refuse(value)
        name = value.strip().lower()
        if name not in self.names:
            raise TerrainError(f"{quoted(value)} is not known. {suggest(name, self.names)}")
        return name


class Many(Kind[tuple[T, ...]]):
    """A list, written with commas in a flag."""

    def __init__(self, item: Kind[T], fewest: int, most: int, metavar: str = "A,B") -> None:
        self.item, self.fewest, self.most, self.metavar = item, fewest, most, metavar
        count = str(most) if fewest == most else f"{fewest} to {most}"
        self.allowed = f"{count} values with commas between ({metavar}), each {item.allowed}"

    def parse(self, value: object) -> tuple[T, ...]:
        items = value
        if isinstance(value, str):
            items = value.split(",") if value.strip() else []
        if hasattr(items, "ravel"):  # an array; declaring options must not load NumPy
            items = items.ravel().tolist()
        if not isinstance(items, list | tuple) or not self.fewest <= len(items) <= self.most:
            raise self.refuse(value)
        return tuple(self.item.parse(item) for item in items)

    def dump(self, value: tuple[T, ...]) -> list[Any]:
        return [self.item.dump(item) for item in value]


class Seed(Kind[int | str]):
    """Any integer or text. Text that spells an integer is that integer."""

    metavar = "SEED"
    allowed = "a whole number or text, of 1 to 1000 characters"

    def parse(self, value: object) -> int | str:
        if isinstance(value, Integral) and not isinstance(value, bool):
            if abs(int(value)) >= 10**1000:
                raise self.refuse(value)
            return int(value)
        if not isinstance(value, str) or not 0 < len(value.strip()) <= 1000:
            raise self.refuse(value)
        text = Text(1000).parse(value.strip())
        return int(text) if re.fullmatch(r"[-+]?[0-9]+", text) else text

    def dump(self, value: int | str) -> int | str:
        # TOML integers end at 64 bits, and JavaScript's at 53.
        return value if isinstance(value, int) and abs(value) < 2**53 else str(value)


def random_seed() -> int:
    """Short enough to read out and type again."""
    return int.from_bytes(os.urandom(4)) % 1_000_000


class Size(Kind[tuple[int, int]]):
    """Width and height, or one number for a square."""

    metavar = "N|WxH"

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high
        self.allowed = f"N or WxH, each from {low} to {high}"

    def parse(self, value: object) -> tuple[int, int]:
        sides = re.split("[xX\u00d7]", value) if isinstance(value, str) else value
        if not (isinstance(sides, list | tuple) or hasattr(sides, "ravel")):
            sides = [sides]
        try:
            checked = Many(Whole(self.low, self.high), 1, 2).parse(sides)
        except TerrainError:
            raise self.refuse(value) from None
        return checked[0], checked[-1]

    def dump(self, value: tuple[int, int]) -> int | str:
        width, height = value
        return width if width == height else f"{width}x{height}"


class Tint(Kind[tuple[int, int, int]]):
    metavar = "COLOUR"
    allowed = 'a colour as "#rrggbb" or a CSS name'

    def parse(self, value: object) -> tuple[int, int, int]:
        try:
            text = Text(40).parse(value).strip()
            if re.fullmatch("#[0-9a-fA-F]{6}", text):  # the usual case need not wait for Pillow
                red, green, blue = bytes.fromhex(text[1:])
            else:
                from PIL.ImageColor import getrgb

                red, green, blue = getrgb(text)[:3]
        except ValueError:
            raise self.refuse(value) from None
        if max(red, green, blue) > 255:
            raise self.refuse(value)
        return red, green, blue

    def dump(self, value: tuple[int, int, int]) -> str:
        return "#" + bytes(value).hex()


@dataclass(frozen=True)
class InputFile:
    """A file that an option names, read whole: settings then need no disk, and travel as one."""

    name: str
    data: bytes = field(repr=False, hash=False)  # hashing it would take as long as reading it
    path: Path = field(compare=False)
    companions: tuple["InputFile", ...] = ()

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def text(self) -> str:
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise TerrainError(f"{self.name} is not UTF-8 text; save it as UTF-8.") from None


class File(Kind[InputFile]):
    metavar = "FILE"

    def __init__(self, *suffixes: str, largest: int = 2**20, companions: Mapping[str, str] = {}):
        """With no suffixes, any will do. `companions` names, by a file's stem, another that is
        read too if it lies beside it."""
        self.suffixes, self.largest, self.companions = suffixes, largest, companions
        self.allowed = f"a file ending in {', '.join(suffixes)}"

    def parse(self, value: object) -> InputFile:
        if isinstance(value, InputFile):
            return value
        if not isinstance(value, str | os.PathLike):
            raise self.refuse(value)
        path = Path(value)
        if self.suffixes and path.suffix.lower() not in self.suffixes:
            raise self.refuse(path.name)
        wanted = self.companions.get(path.stem.lower())
        beside = [path.with_name(name) for name in (wanted, wanted.upper())] if wanted else []
        companions = tuple(self._read(other) for other in beside if other.is_file())[:1]
        return self._read(path, companions)

    def _read(self, path: Path, companions: tuple[InputFile, ...] = ()) -> InputFile:
        try:
            if path.stat().st_size > self.largest:
                raise TerrainError(f"{path} is over the limit of {self.largest >> 20} MB.")
            if not path.is_file():
                raise TerrainError(f"{path} is not a file.")
            return InputFile(path.name, path.read_bytes(), path.resolve(), companions)
        except OSError as error:
            raise TerrainError(f"cannot read {path}: {error.strerror}.") from None

    def dump(self, value: InputFile) -> str:
        return str(value.path)

    def anchor(self, value: object, folder: Path) -> object:
        # Presets written on Windows use backslashes.
        return folder / value.replace("\\", "/") if isinstance(value, str) else value


class NameOrFile(Kind[str | InputFile]):
    """A built-in's name, or the user's own file."""

    metavar = "NAME|FILE"

    def __init__(self, names: Choice, file: File) -> None:
        self.names, self.file = names, file
        self.allowed = f"{names.allowed}, or {file.allowed}"

    def parse(self, value: object) -> str | InputFile:
        return self.names.parse(value) if self._is_name(value) else self.file.parse(value)

    def dump(self, value: str | InputFile) -> str:
        return value if isinstance(value, str) else self.file.dump(value)

    def anchor(self, value: object, folder: Path) -> object:
        return value if self._is_name(value) else self.file.anchor(value, folder)

    @staticmethod
    def _is_name(value: object) -> bool:
        return isinstance(value, str) and "." not in value
