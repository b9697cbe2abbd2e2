"""The small drawings on the tiles, made for 16 pixels and in tones that a palette colours."""

import numpy as np
from numpy.typing import NDArray

DESIGN_PIXELS = 16
TONES = "#-.+*"  # darkest to lightest; the middle one is the palette's own colour
DARKEST, DARK, PLAIN, LIGHT, LIGHTEST = range(len(TONES))
TRUNK, SHADOW, CLEAR = range(len(TONES), len(TONES) + 3)
_SIGNS = TONES + "ts_"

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
    return tones


def drawn(drawing: str, pixels: int) -> NDArray[np.uint8]:
    """Its tones, scaled for tiles of that many pixels."""
    tones = np.array([[_SIGNS.index(sign) for sign in row] for row in drawing.split()], np.uint8)
    for axis, side in enumerate(tones.shape):
        count = max(1, side * pixels // DESIGN_PIXELS)
        tones = tones.take((2 * np.arange(count) + 1) * side // (2 * count), axis)
    return tones
