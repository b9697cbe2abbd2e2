"""A table of numbers is a grid of heights or a list of points, and may be numbered."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terrain.errors import TerrainError
from terrain.formats.tables import Table
from terrain.land.imported.points import gridded, is_lattice
from terrain.land.imported.reading import Reading, Samples, cut
from terrain.options.kinds import InputFile
from terrain.recipe.look import LARGEST_SIZE

AXES = (
    r"x|e|east(ing)?|(?P<degrees>lon|long|lng|longitude)",
    r"y|n|north(ing)?|lat|latitude",
    r"z|h|height|elev|elevation|ele|alt|altitude|value",
)
INDEX_NAMES = ("", "unnamed: 0", "index")
SHORTEST_COUNT = {0: 3, 1: 5}  # by its first number; a shorter one may well be heights
FEWEST_SCATTERED = 12  # rows of three; fewer are a narrow grid
RELATED = 0.6  # neighbouring columns of ground are more correlated than this


def read_table(file: InputFile, reading: Reading) -> Samples:
    reading.check_kind(file.name, "grid", "points")
    reading.check_band(file.name, 1)
    table, as_grid = Table(file), reading.read_as == "grid"
    if not as_grid and (named := _named_axes(table.header)):
        in_degrees = any(match.groupdict().get("degrees") for _, match in named)
        points = table.numbers([column for column, _ in named])
        return gridded(file, points, reading, in_degrees=in_degrees)

    if not as_grid and [name.lower() for name in table.header] in (["x", "y"], ["lon", "lat"]):
        raise TerrainError(f"{file.name} has places but no heights; add a column z.")

    labels = []
    if not as_grid and _has_numbered_header(table):
        table.take_header()
        labels.append("first row")
    width = len(table.first_row)
    is_indexed = len(table.header) == width and table.header[0].lower() in INDEX_NAMES
    as_points = reading.read_as == "points" or (file.suffix == ".xyz" and not as_grid)
    most = LARGEST_SIZE * (reading.thin or 1) + 1
    may_be_long = as_points or width - is_indexed == 3 or reading.crop
    if not may_be_long and table.has_more_rows_than(most):
        raise TerrainError(
            f"{file.name} has over {most - 1} rows, and a grid has 2 to {LARGEST_SIZE}; give "
            "--thin or --crop. A list of points needs three columns, or x, y and z as headings."
        )
    if is_indexed and not as_grid:
        values = table.numbers(range(1, width))
        labels.append("first column")
    else:
        values = table.numbers(range(3) if as_points else None)
    if not as_points and not as_grid:
        values = _without_counts(values, labels)

    if as_points or (not as_grid and _are_points(values)):
        samples = gridded(file, values[:, :3], reading)
        if not as_points:
            samples.doubts.append(
                f"{file.name} was read as x, y, z points; --read-as grid reads rows of heights."
            )
        return samples
    samples = cut(file.name, values, reading)
    if labels:
        samples.doubts.append(
            f"the {' and '.join(labels)} of {file.name} only number the others, and were left "
            "out; --read-as grid keeps every number."
            if len(labels) > 1
            else f"the {labels[0]} of {file.name} only numbers the others, and was left out; "
            "--read-as grid keeps every number."
        )
    if not as_grid and values.shape[1] in (3, 4) and len(values) >= FEWEST_SCATTERED:
        samples.doubts.append(
            f"{file.name} was read as rows of heights; if each is x, y, z, give --read-as points."
        )
    return samples


def _named_axes(header: list[str]) -> list[tuple[int, re.Match[str]]]:
    """The columns headed x, y and z or the like, perhaps with a unit, if all three are there."""
    names = [re.sub(r"^(point_|//|#\s*)|[\s_]*[(\[_ ].*", "", each.lower()) for each in header]
    found = [
        [
            (column, match)
            for column, name in enumerate(names)
            if (match := re.fullmatch(axis, name))
        ]
        for axis in AXES
    ]
    is_alphabet = len(names) > 4 and all(len(name) <= 2 for name in names) and "a" in names
    return [each[0] for each in found] if all(found) and not is_alphabet else []


def _has_numbered_header(table: Table) -> bool:
    """As pandas saves one: an empty corner above the index, and then the columns' numbers."""
    corner, *others = table.first_row
    return corner.lower() in INDEX_NAMES and others in (
        [str(number) for number in range(first, first + len(others))] for first in (0, 1)
    )


def _without_counts(values: NDArray[Any], labels: list[str]) -> NDArray[Any]:
    if "first row" not in labels and _is_count(values):
        values = values[1:]
        labels.insert(0, "first row")
    if "first column" not in labels and _is_count(values.T):
        values = values[:, 1:]
        labels.append("first column")
    return values


def _is_count(rows: NDArray[Any]) -> bool:
    """Whether the first row runs 0, 1, 2 and so on, and is no part of the slope below it."""
    first, shortest = rows[0], SHORTEST_COUNT.get(rows[0, 0])
    if shortest is None or len(first) < shortest or len(rows) < 3:
        return False
    is_slope = np.abs(first - 2 * rows[1] + rows[2]).max() <= 1
    return np.array_equal(first, first[0] + np.arange(len(first))) and not is_slope


def _are_points(values: NDArray[Any]) -> bool:
    if values.shape[1] != 3 or len(values) < 4:
        return False
    x, y = values[:, 0], values[:, 1]
    if not np.ptp(x) or not np.ptp(y):
        return False
    if is_lattice(x, y):
        return True
    return len(values) >= FEWEST_SCATTERED and bool(abs(np.corrcoef(x, y)[0, 1]) < RELATED)
