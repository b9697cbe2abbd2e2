"""Sizes of paper."""

import re
from typing import NamedTuple

from terrain.options.kinds import Kind

_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1}
_SHORTEST_INCHES, _LONGEST_INCHES = 1, 200
_NAMED = {
    "a0": "841x1189mm",
    "a1": "594x841mm",
    "a2": "420x594mm",
    "a3": "297x420mm",
    "a4": "210x297mm",
    "a5": "148x210mm",
    "a6": "105x148mm",
    "letter": "8.5x11in",
    "legal": "8.5x14in",
    "tabloid": "11x17in",
}


class Paper(NamedTuple):
    name: str
    inches: tuple[float, float]

    @property
    def may_turn(self) -> bool:
        """A plain name, such as A3, does not say which way up the sheet lies."""
        return self.name.lower() in _NAMED


class PaperSize(Kind[Paper]):
    metavar = "PAPER"
    allowed = (
        "A0 to A6, letter, legal or tabloid, with -landscape if you like, "
        f"or a size such as 50x70cm or 24x36in, of {_SHORTEST_INCHES} to {_LONGEST_INCHES} inches"
    )

    def parse(self, value: object) -> Paper:
        name = str(value).strip()
        sheet, _, turned = name.lower().replace(" ", "-").partition("-")
        match = re.fullmatch(r"(\d+\.?\d*)x(\d+\.?\d*)(mm|cm|in)", _NAMED.get(sheet, sheet))
        if not match or turned not in ("", "portrait", "landscape"):
            raise self.refuse(value)
        sides = [float(side) / _PER_INCH[match[3]] for side in match.groups()[:2]]
        if min(sides) < _SHORTEST_INCHES or max(sides) > _LONGEST_INCHES:
            raise self.refuse(value)
        width, height = sorted(sides, reverse=turned == "landscape") if turned else sides
        return Paper(name, (width, height))

    def dump(self, value: Paper) -> str:
        return value.name
