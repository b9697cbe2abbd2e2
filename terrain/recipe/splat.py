"""The rules behind the splat layer, and the form in which a preset replaces them."""

import re
from typing import Any, NamedTuple

from terrain.errors import TerrainError
from terrain.options.kinds import Choice, Kind, Number
from terrain.options.tables import Interval, Tables

CHANNELS = 4
BEACH = 0.004  # where sand ends, as a share of the highest peak


class SplatRule(NamedTuple):
    """The first rule's material lies everywhere; each later one covers it where its ranges hold."""

    name: str
    height: tuple[float, ...] = (-1.0, 1.0)  # from the deepest sea to the highest peak
    slope: tuple[float, ...] = (0.0, 90.0)  # degrees
    water: str = "any"
    blend: float = 0.5


DEFAULT_SPLAT = (
    SplatRule("grass"),
    SplatRule("sand", height=(-1, BEACH), water="always"),
    SplatRule("rock", slope=(34, 90)),
    SplatRule("snow", height=(0.74, 1), slope=(0, 50), water="never"),
)


class MaterialName(Kind[str]):
    """It becomes part of a file's name, so it must suit every system."""

    allowed = "a name of up to 32 lower-case letters, digits and hyphens"

    def parse(self, value: object) -> str:
        if not isinstance(value, str) or not re.fullmatch("[a-z0-9-]{1,32}", value):
            raise self.refuse(value)
        return value


_KEYS: dict[str, Kind[Any]] = {
    "name": MaterialName(),
    "height": Interval(-1, 1),
    "slope": Interval(0, 90),
    "water": Choice("any", "always", "never", "only"),
    "blend": Number(0, 1),
}


class SplatRules(Tables[SplatRule]):
    make, columns, most = SplatRule, _KEYS, CHANNELS
    allowed = f"1 to {CHANNELS} [[splat]] tables, each with a name"

    def parse(self, value: object) -> tuple[SplatRule, ...]:
        rules = super().parse(value)
        if rules[0] != SplatRule(rules[0].name):
            raise TerrainError(
                f"the first rule, {rules[0].name}, lies under all the others; give it only a name."
            )
        return rules
