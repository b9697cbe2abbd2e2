"""Each style's colours and type."""

from typing import NamedTuple

from terrain.draw.layers import Type
from terrain.draw.theme import Rgb

WHITE, BLACK = (255, 255, 255), (0, 0, 0)


class Inks(NamedTuple):
    paper: Rgb
    ink: Rgb
    halo: Rgb
    sea: Rgb
    lake: Rgb
    water: Rgb  # rivers and ripples
    water_names: Rgb
    road: Rgb
    accent: Rgb  # roofs, and the compass's north
    lit: Rgb = WHITE  # a mountain's faces
    shade: Rgb = WHITE
    hill: Rgb = WHITE
    leaf: Rgb = WHITE
    needle: Rgb = WHITE
    face: str = "serif"
    bold: str = "bold"

    def type(self, size: float, face: str = "", tracking: float = 0.0) -> Type:
        return Type(face or self.face, size, self.ink, tracking)


STYLES = {
    "fantasy": Inks(
        paper=(240, 226, 192),
        ink=(54, 38, 26),
        halo=(238, 226, 192),
        sea=(203, 212, 194),
        lake=(160, 190, 184),
        water=(52, 92, 108),
        water_names=(36, 72, 90),
        road=(132, 52, 32),
        accent=(164, 56, 38),
        lit=(244, 232, 202),
        shade=(172, 150, 118),
        hill=(224, 208, 162),
        leaf=(166, 178, 112),
        needle=(116, 144, 106),
    ),
    "ink": Inks(WHITE, BLACK, WHITE, WHITE, WHITE, BLACK, BLACK, BLACK, BLACK),
    "topographic": Inks(
        paper=WHITE,
        ink=(30, 30, 34),
        halo=(250, 250, 244),
        sea=(205, 230, 244),
        lake=(176, 216, 240),
        water=(36, 126, 190),
        water_names=(16, 92, 158),
        road=(214, 62, 44),
        accent=(214, 62, 44),
        leaf=(186, 218, 160),
        face="sans",
        bold="sans-bold",
    ),
}
