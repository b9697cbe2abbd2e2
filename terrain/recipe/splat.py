"""The rules behind the splat layer, and the form in which a preset replaces them."""

import re
from typing import Any, NamedTuple

from terrain.errors import TerrainError, quoted, suggest
from terrain.settings.kinds import Choice, Kind, Many, Number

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
    "height": Many(Number(-1, 1), 2, 2, "LOW,HIGH"),
    "slope": Many(Number(0, 90), 2, 2, "LOW,HIGH"),
    "water": Choice("any", "always", "never", "only"),
    "blend": Number(0, 1),
}


class SplatRules(Kind[tuple[SplatRule, ...]]):
    allowed = f"1 to {CHANNELS} [[splat]] tables, each with a name"

    def parse(self, value: object) -> tuple[SplatRule, ...]:
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= CHANNELS:
            raise self.refuse(value)
        rules = tuple(map(self._rule, value))
        if len({rule.name for rule in rules}) < len(rules):
            raise TerrainError("two rules have one name; each needs its own.")
        if rules[0] != SplatRule(rules[0].name):
            raise TerrainError(
                f"the first rule, {rules[0].name}, lies under all the others; give it only a name."
            )
        return rules

    def dump(self, value: tuple[SplatRule, ...]) -> list[dict[str, Any]]:
        return [{key: _KEYS[key].dump(getattr(rule, key)) for key in _KEYS} for rule in value]

    def _rule(self, table: object) -> SplatRule:
        if not isinstance(table, dict) or "name" not in table:
            raise self.refuse(table)
        if unknown := [str(key) for key in table if key not in _KEYS]:
            raise TerrainError(f"a rule has no {quoted(unknown[0])}. {suggest(unknown[0], _KEYS)}")
        rule = SplatRule(**{key: _KEYS[key].parse(value) for key, value in table.items()})
        if rule.height[0] > rule.height[1] or rule.slope[0] > rule.slope[1]:
            raise TerrainError(f"the ranges of {rule.name} must give their lower ends first.")
        return rule
