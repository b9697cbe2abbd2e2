"""What every reader is asked, and what it hands back."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from terrain.errors import TerrainError
from terrain.land.imported.placement import Placement
from terrain.recipe.look import LARGEST_SIZE


class Reading(NamedTuple):
    """The options that say how to read a file."""

    read_as: str | None = None
    band: int | None = None
    crop: tuple[int, ...] | None = None
    thin: int | None = None

    def part(self, name: str, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """The rows and columns to keep. It needs only a header, so a refusal costs no work."""
        if len(shape) != 2 or min(shape) < 2:
            raise TerrainError(
                f"{name} is {'x'.join(map(str, shape[::-1])) or 'one number'}; a grid needs "
                f"rows and columns, 2 to {LARGEST_SIZE} of each."
            )
        left, top, width, height = self.crop or (0, 0, *shape[::-1])
        if top + height > shape[0] or left + width > shape[1]:
            raise TerrainError(
                f"--crop {left},{top},{width},{height} runs past {name}, which is "
                f"{shape[1]}x{shape[0]}; give COLUMN,ROW,WIDTH,HEIGHT in its samples."
            )
        step = self.thin or 1
        if min(width, height) <= step:
            flags = " and ".join(["--crop"] * bool(self.crop) + ["--thin"] * bool(self.thin))
            raise TerrainError(f"{flags} would leave under 2 samples of {name} along a side.")
        if max(width, height) > LARGEST_SIZE * step:
            raise TerrainError(
                f"{name} is {shape[1]}x{shape[0]}, and a grid has 2 to {LARGEST_SIZE} samples a "
                f"side; give --thin {math.ceil(max(width, height) / LARGEST_SIZE)}, or "
                "--crop COLUMN,ROW,WIDTH,HEIGHT."
            )
        return slice(top, top + height, step), slice(left, left + width, step)

    def check_band(self, name: str, count: int) -> None:
        if self.band and self.band > count:
            raise TerrainError(f"--band {self.band}: {name} has only {count}.")

    def check_kind(self, name: str, *kinds: str) -> None:
        """Refuse a --read-as that is meant for another kind of file. Any may state its unit."""
        allowed = (*kinds, "metres", "feet", "relative")
        if self.read_as not in (None, *allowed):
            raise TerrainError(
                f"--read-as {self.read_as} does not suit {name}; give {', '.join(allowed)}."
            )


@dataclass
class Samples:
    """A file's numbers, cropped and thinned, with NaN in any gap that it declares."""

    values: NDArray[Any]
    shape: tuple[int, ...]  # of the whole file
    white: float | None = None  # if they are greys and not heights, the value of white
    unit: float = 1.0  # metres
    step: float | None = None  # between the values that the file can hold, if it is not 1
    placement: Placement | None = None
    is_painting: bool = False
    may_be_greys: bool = False  # they are taken for heights unless --relief or --sea is given
    is_survey: bool = False  # however few they are, they do not merely steer the land
    has_open_gaps: bool = True  # false where a gap is only the space between scattered points
    how: list[str] = field(default_factory=list)  # phrases for the note on what was read
    doubts: list[str] = field(default_factory=list)  # sentences on what was guessed or changed


def cut(name: str, values: NDArray[Any], reading: Reading, white: float | None = None) -> Samples:
    return Samples(values[reading.part(name, values.shape)], values.shape, white)
