"""Writes terrain/keywords.py from the recipe's declarations, since editors read only source."""

from pathlib import Path

from terrain.options.declare import Growing, declared
from terrain.options.kinds import (
    Choice,
    File,
    Many,
    NameOrFile,
    Number,
    Seed,
    Size,
    Switch,
    Text,
    Whole,
)
from terrain.options.paper import PaperSize
from terrain.recipe import Recipe
from terrain.recipe.elevation_file import ElevationFile
from terrain.recipe.look import ContourInterval, Direction, TileAddress
from terrain.recipe.tileset_file import TerrainTable

TARGET = Path(__file__).parent.parent / "terrain/keywords.py"
HEAD = '''"""The keywords of `generate`, for editors. Written by scripts/keywords.py."""

# ruff: noqa: E501
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypedDict

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from PIL.Image import Image


class Options(TypedDict, total=False):
'''


def type_of(kind):
    """What a caller would naturally give. A flag's text is taken too."""
    match kind:
        case Switch():
            return "bool"
        case Whole():
            return "SupportsIndex"
        case Number():
            return "SupportsFloat"
        case Choice() | Text() | PaperSize():
            return "str"
        case Seed():
            return "SupportsIndex | str"
        case Many(item=Choice()):
            return "Sequence[str]"
        case Many() | TileAddress():
            return "str | Sequence[SupportsFloat] | NDArray[Any]"
        case Size():
            return "str | SupportsIndex | Sequence[SupportsIndex] | NDArray[Any]"
        case Direction():
            return "str | SupportsFloat | Sequence[SupportsFloat]"
        case ContourInterval():
            return "str | SupportsFloat"
        case ElevationFile():
            return "str | PathLike[str] | ArrayLike | Image"
        case TerrainTable():
            return "str | Mapping[str, str]"
        case NameOrFile() | File():
            return "str | PathLike[str]"
        case Growing():
            return "str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]]"
    return "Any"


def source():
    lines = []
    for each in declared(Recipe).values():
        hint = f"{type_of(each.kind)} | None"
        hint = f'"{hint}"' if "Array" in hint else hint  # those are imported only for checkers
        lines += [f"    {each.field}: {hint}\n", f'    """{each.help}."""\n']
    return HEAD + "".join(lines)


if __name__ == "__main__":
    TARGET.write_text(source(), "utf-8")
