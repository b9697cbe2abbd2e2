"""The small drawings on the tiles, made for 16 pixels and in tones that a palette colours."""

import numpy as np
from numpy.typing import NDArray

DESIGN_PIXELS = 16
TONES = "#-.+*"  # darkest to lightest; the middle one is the palette's own colour
DARKEST, DARK, PLAIN, LIGHT, LIGHTEST = range(len(TONES))
TRUNK, SHADOW, CLEAR = range(len(TONES), len(TONES) + 3)
MASONRY = ((44, 34, 34, 255), (240, 228, 200, 255), (176, 166, 152, 255))  # outline, wall, stone
_SIGNS = TONES + "ts_owg"

# A drawing's rows, with spaces between them.
WAVE, RIPPLE = "_++__ +__++", "+++"
GRAIN, GLINT, DIMPLE = "-", "+", "-- _+"
TUFT, BLADES, FLOWER = "-_- _-_", "+_+ -_-", "_*_ *+* _-_"
CRACK, CHIP = "--__ __--", "++_ +.- _--"
MOUND = "____----____ __--++++--__ _-++++++.--_ -+++++...--- -++.....---- _.______---_"
KNOLL = "__---__ _-+++-_ -+++.-- -+..---"
PEAK = """
    ______#_______
    _____#*#______
    ____#**-#_____
    ____#*+-#_____
    ___#*++--#____
    ___#+++--#_#__
    __#+++.---#+#_
    _#+++..---++-#
    _#++.+.--++.-#
    #++...---+..--
    ++.....--...--
    _.__..__-_.__-
"""
CRAG = """
    ____#_____
    ___#*#____
    __#*+-#___
    __#++--#__
    _#++.--#__
    #++..---#_
    ++.....--#
    _._..__-_-
"""
DRIFT = """
    _____-______
    ____-*-_____
    ___-**--____
    __-***---___
    __-**.----__
    _-**..-----_
    -**....--_--
"""
DUNE = "____+++-____ __++++.---__ +++_____.---"
REEDS, POOL, STONE = "-_-_- -_-_- _---_", "_----_ -****- _----_", "+. .#"
BUSH = "_--_ -+.- _##_"
ACACIA = "_#####_ #+++.-# _##t##_ ___t___ ___t___"
CROWN = "__####__ _#++..#_ #+*+..-# #++...-# #...---# _#----#_ __#tt#__"
FIR = "___#___ __#+#__ __#+-#_ _#+.-#_ _#+.--# #+..--# ####### ___t___"
FROND = "_##__##_ #*+##++# #_#++#_# _#+##+#_ _##tt##_ ___tt___ ___tt___"
GROVE = """
    _____####_____
    ____#++..#____
    ___#+*+..-#___
    _####+...####_
    #++..#..#++..#
    #*+..-##+*+.-#
    #+...-##++..-#
    #..---##...--#
    _#---#tt#---#_
    __#t#____#t#__
    ___t______t___
"""
PALM = """
    __###__###__
    _#*++##+*+#_
    #+##++++##+#
    ##_#+##+#_##
    __#+#tt#+#__
    __##_tt_##__
    _____tt_____
    _##_tt__##__
    #+.#tt_#+.#_
    _##-----##__
"""
SPRITES = {
    "tree": """
        ________________
        ______####______
        ____##++++##____
        ___#++**++..#___
        __#++**+++...#__
        __#+++++.+..-#__
        _#.++.++....--#_
        _#.+++....-.--#_
        _#...+..-...--#_
        _#-......----##_
        __#--.--.----#__
        ___##------##___
        _____##tt##ss___
        ____sssttsssss__
        _____sttttsss___
        ________________
    """,
    "pine": """
        _______##_______
        ______#+.#______
        ______#+-#______
        _____#+..-#_____
        ____#++..--#____
        _____#+.--#_____
        ____#+...--#____
        ___#++....--#___
        ____#-+.---#____
        ___#++....--#___
        __#++...-.---#__
        __##--.-----##__
        ____###tt###s___
        ____sssttsssss__
        _____ssttssss___
        ________________
    """,
    "rock": """
        ________________
        ________________
        ________________
        ________________
        ________________
        ________________
        ______####______
        _____#**++#_____
        ____#*+++..#____
        ____#+++..-#____
        ___#++...--##___
        ___#.....-#*+#__
        ___#-..---#+-#s_
        ____#########ss_
        _____ssssssss___
        ________________
    """,
}

COTTAGE = "___ooo___ __o+..o__ _o++..-o_ o++...--o ooooooooo _owwwwgo_ _owowtgo_ _ooooooos"
HUT = "__ooo__ _o+.-o_ o++.--o ooooooo _owtgo_ _ooooos"
STEEPLE = "__o__ _o+o_ _o+o_ o+.-o ooooo owwgo owogo owwgo owwgo owtgo ooooo"
TOWER = "o_o_o ooooo owwgo owogo owwgo owwgo owwgo owwgo ooooo"
KEEP = "___o+.__ ___o+..- ___o____ __o+-o__ _o++.-o_ o++..--o oooooooo _owowgo_" + " _owwwgo_" * 3
WALL = "oo_oo_oo oooooooo wwwwwwwg wwwoowwg wwottowg wwottowg oooooooo"
# Each rank's buildings from the back to the front, with their columns and rows.
TOWNS = {
    "hamlet": [(COTTAGE, 4, 4)],
    "village": [(HUT, 8, 2), (COTTAGE, 1, 6)],
    "town": [(STEEPLE, 6, 0), (COTTAGE, 0, 7), (HUT, 9, 9)],
    "city": [(HUT, 2, 3), (STEEPLE, 8, 0), (WALL, 4, 9), (TOWER, 0, 7), (TOWER, 11, 7)],
    "capital": [(KEEP, 4, 0), (WALL, 4, 9), (TOWER, 0, 7), (TOWER, 11, 7)],
}

# By terrain: the marks on its plain tiles, each with its column and row. The first set also lies
# on the transitions, which cut through it, so it holds nothing large.
TEXTURES = {
    "deep-water": ([], [(WAVE, 3, 4)], [(RIPPLE, 9, 11)], []),
    "water": ([(RIPPLE, 9, 12)], [(WAVE, 2, 3), (RIPPLE, 10, 10)], [(WAVE, 8, 7)], []),
    "sand": (
        [(GRAIN, 3, 4), (GLINT, 11, 2), (GRAIN, 12, 11), (GLINT, 6, 13)],
        [(DIMPLE, 4, 9), (GRAIN, 11, 4), (GLINT, 13, 13)],
        [(GRAIN, 2, 12), (GRAIN, 8, 6), (GLINT, 4, 2)],
        [(CHIP, 9, 7), (GRAIN, 3, 3)],
    ),
    "grass": (
        [(TUFT, 2, 3), (GLINT, 11, 11)],
        [(BLADES, 9, 3), (TUFT, 4, 11)],
        [(TUFT, 10, 9), (GLINT, 4, 6)],
        [(FLOWER, 4, 7), (GLINT, 12, 3)],
    ),
    "hills": (
        [(TUFT, 10, 3), (BLADES, 3, 10)],
        [(MOUND, 2, 6)],
        [(KNOLL, 1, 2), (KNOLL, 8, 10)],
        [(KNOLL, 6, 5), (TUFT, 2, 12)],
    ),
    "rock": (
        [(CRACK, 2, 3), (CHIP, 10, 9), (GRAIN, 4, 12)],
        [(PEAK, 1, 2)],
        [(CRAG, 1, 1), (CHIP, 11, 11)],
        [(CRAG, 5, 7), (CRACK, 2, 2)],
    ),
    "snow": (
        [(GRAIN, 4, 4), (CRACK, 9, 11)],
        [(DRIFT, 2, 4)],
        [(DRIFT, 3, 8), (GRAIN, 3, 2)],
        [(CRACK, 3, 6)],
    ),
    "marsh": (
        [(REEDS, 2, 3), (RIPPLE, 9, 11)],
        [(POOL, 2, 9), (REEDS, 9, 3)],
        [(POOL, 8, 3), (REEDS, 3, 10)],
        [(REEDS, 8, 9), (TUFT, 3, 3)],
    ),
    "desert": (
        [(GRAIN, 4, 3), (RIPPLE, 9, 10)],
        [(DUNE, 2, 4), (GRAIN, 5, 12)],
        [(DUNE, 3, 10)],
        [(DIMPLE, 10, 4), (GRAIN, 3, 11)],
    ),
    "steppe": (
        [(TUFT, 3, 10), (GLINT, 11, 4)],
        [(BLADES, 9, 9), (GRAIN, 3, 3)],
        [(TUFT, 9, 3), (GRAIN, 5, 12)],
        [(BUSH, 4, 5)],
    ),
    "savanna": (
        [(BLADES, 3, 3), (TUFT, 10, 11)],
        [(ACACIA, 4, 5)],
        [(BUSH, 9, 8), (GLINT, 3, 4)],
        [(TUFT, 3, 10), (BLADES, 10, 4)],
    ),
    "tundra": (
        [(GRAIN, 3, 5), (RIPPLE, 9, 12)],
        [(STONE, 4, 9), (TUFT, 10, 3)],
        [(STONE, 11, 6), (GLINT, 3, 12)],
        [(CRACK, 5, 4), (GLINT, 11, 11)],
    ),
    **{
        wood: (
            [(TUFT, 3, 3), (BUSH, 9, 9), (GRAIN, 3, 12)],
            [(tree, 0, 0), (tree, 8, 2), (tree, 3, 8)],
            [(tree, 5, 0), (tree, 0, 7), (tree, 8, 8)],
            [(tree, 8, 0), (tree, 0, 3), (tree, 6, 8)],
        )
        for wood, tree in (("forest", CROWN), ("taiga", FIR), ("jungle", FROND))
    },
}
VARIANTS = 4


def texture(terrain: str, variant: int, pixels: int) -> NDArray[np.uint8]:
    tones = np.full((pixels, pixels), PLAIN, np.uint8)
    for drawing, column, row in TEXTURES[terrain][variant]:
        mark = drawn(drawing, pixels)
        top, left = row * pixels // DESIGN_PIXELS, column * pixels // DESIGN_PIXELS
        np.copyto(
            tones[top : top + len(mark), left : left + mark.shape[1]], mark, where=mark != CLEAR
        )
    return np.where(tones == TRUNK, np.uint8(DARKEST), tones)


def drawn(drawing: str, pixels: int) -> NDArray[np.uint8]:
    """Its tones, scaled for tiles of that many pixels."""
    tones = np.array([[_SIGNS.index(sign) for sign in row] for row in drawing.split()], np.uint8)
    for axis, side in enumerate(tones.shape):
        count = max(1, side * pixels // DESIGN_PIXELS)
        tones = tones.take((2 * np.arange(count) + 1) * side // (2 * count), axis)
    return tones
