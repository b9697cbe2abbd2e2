"""The layouts of our own files. Each states its number as `format`; one with none is format 1.

A number rises only when an earlier release would misread the file.
"""

from terrain.errors import TerrainError, quoted

RECIPE_FORMAT = 1
DESCRIPTION_FORMAT = 1  # terrain.json
MANIFEST_FORMAT = 1  # of a batch or a tile set
CELLS_FORMAT = 1  # cells.json


class NewerFormat(TerrainError):
    """Told apart from damage, which some readers pass over."""


def check_format(number: object, latest: int, place: str) -> None:
    if type(number) is not int or not 1 <= number <= latest:
        raise NewerFormat(
            f"{place}: this release reads up to format {latest}, not {quoted(number)}; "
            "a newer release may."
        )
