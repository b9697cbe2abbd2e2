"""An option that a preset gives as a list of tables, such as [[biomes]]."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from terrain.errors import TerrainError, quoted, suggest
from terrain.options.kinds import Kind, Many, Number

Row = TypeVar("Row")


class Interval(Many[float]):
    def __init__(self, low: float, high: float) -> None:
        super().__init__(Number(low, high), 2, 2, "LOW,HIGH")

    def parse(self, value: object) -> tuple[float, ...]:
        low, high = super().parse(value)
        if low > high:
            raise TerrainError(f"the range {quoted(value)} must give its lower end first.")
        return low, high


class Tables(Kind[tuple[Row, ...]]):
    """Each table becomes a row with a name of its own."""

    make: Callable[..., Row]
    columns: Mapping[str, Kind[Any]]
    most: int
    required: tuple[str, ...] = ("name",)
    taken: tuple[str, ...] = ()  # names that no row may have

    def parse(self, value: object) -> tuple[Row, ...]:
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= self.most:
            raise self.refuse(value)
        tables = [self._checked(table) for table in value]
        names = [*self.taken, *(table["name"] for table in tables)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise TerrainError(f"the name {quoted(twice[0])} is taken; each needs its own.")
        return tuple(self.make(**table) for table in tables)

    def dump(self, value: tuple[Row, ...]) -> list[dict[str, Any]]:
        columns = self.columns.items()
        return [{key: kind.dump(getattr(row, key)) for key, kind in columns} for row in value]

    def _checked(self, table: object) -> dict[str, Any]:
        if not isinstance(table, dict):
            raise self.refuse(table)
        for key in map(str, table):
            if key not in self.columns:
                raise TerrainError(f"no key is named {quoted(key)}. {suggest(key, self.columns)}")
        if not table.keys() >= set(self.required):
            raise self.refuse(table)
        return {key: self.columns[key].parse(value) for key, value in table.items()}
