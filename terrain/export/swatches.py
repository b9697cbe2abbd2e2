"""A sheet that shows palettes side by side, each on the same island."""

from collections.abc import Callable, Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from terrain.formats.palettes import load_palette
from terrain.layers.picture import MAP
from terrain.options.kinds import InputFile
from terrain.recipe import Recipe
from terrain.region import Region

SIDE, BAR, LABEL, GAP = 257, 16, 26, 12
MOST_COLUMNS = 6
PAPER, INK = (246, 244, 239), (40, 44, 52)


def swatch_sheet(
    palettes: Mapping[str, str | InputFile], region_of: Callable[[Recipe], Region]
) -> Image.Image:
    """Under each map, a bar runs from the deepest sea to the highest peak."""
    columns = min(MOST_COLUMNS, len(palettes))
    rows = -(-len(palettes) // columns)
    width, height = SIDE + GAP, SIDE + BAR + LABEL + GAP
    sheet = Image.new("RGB", (columns * width + GAP, rows * height + GAP), PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(16)
    shares = np.concatenate((np.linspace(-1, 0, SIDE // 3), np.linspace(1e-6, 1, SIDE - SIDE // 3)))
    for number, (name, choice) in enumerate(palettes.items()):
        left, top = GAP + number % columns * width, GAP + number // columns * height
        recipe = Recipe(seed=1, shape="island", size=(SIDE, SIDE), palette=choice)
        bar = np.rint(load_palette(choice).at(shares)).astype(np.uint8)
        sheet.paste(Image.fromarray(MAP.of(region_of(recipe))), (left, top))
        sheet.paste(Image.fromarray(bar[None].repeat(BAR - 3, axis=0)), (left, top + SIDE + 3))
        pen.text((left, top + SIDE + BAR + 4), name[:28], INK, font)
    return sheet
