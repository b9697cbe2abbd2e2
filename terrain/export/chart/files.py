"""The `chart` export: one sheet as SVG, PDF and PNG."""

from typing import Any

from terrain.draw.layers import Layer
from terrain.draw.pdf import pdf
from terrain.draw.pdf_layers import page_rows
from terrain.draw.scene import Scene, View
from terrain.draw.svg import svg
from terrain.draw.typefaces import able
from terrain.errors import TerrainError
from terrain.export.catalogue import Export
from terrain.export.cells.files import notes_on_board
from terrain.export.chart import fantasy, topographic
from terrain.export.chart.country import Country
from terrain.export.chart.inks import STYLES
from terrain.export.chart.labels import Labels
from terrain.export.chart.sheet import MM_PER_INCH, Sheet, lay_out
from terrain.export.chart.towns import RANKS
from terrain.export.stale import naming
from terrain.formats.folder import Folder
from terrain.formats.print_png import print_png
from terrain.options.paper import PaperSize
from terrain.recipe import Recipe
from terrain.region import Region

USUAL_PAPER, USUAL_DPI = PaperSize().parse("A3"), 150
MOST_PIXELS, LONGEST_SIDE = 600_000_000, 32_000
LONGEST_SHEET = 8  # times its width
STEPS_PER_MM = 100  # to which a vector file's page is measured


def draw_chart(region: Region) -> tuple[Sheet, str, list[Layer], Labels]:
    """The sheet, its title, its layers from the bottom up, and the names on it."""
    recipe, (rows, columns) = region.recipe, region.shape
    sheet = lay_out(recipe.paper or USUAL_PAPER, (columns - 1) / (rows - 1))
    style = recipe.chart_style or "fantasy"
    is_survey = style == "topographic"
    country = Country(region, sheet, topographic.DETAIL if is_survey else fantasy.DETAIL)
    draw = topographic.topographic if is_survey else fantasy.fantasy
    title = _own_title(country) if recipe.title is None else recipe.title
    layers, labels = draw(country, STYLES[style], title)
    return sheet, title, [layer for layer in layers if layer.parts], labels


def _own_title(country: Country) -> str:
    """After the greatest town, or else the greatest range, peak or sea."""
    towns = sorted(country.found("town"), key=lambda town: RANKS.index(town.properties["rank"]))
    if towns:
        return f"The Lands of {towns[0].name}"
    others = (each.name for kind in ("range", "peak", "sea") for each in country.found(kind))
    return next(others, "Uncharted Lands")


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    recipe, scene = region.recipe, Scene()
    sheet, title, layers, labels = draw_chart(region)
    for layer in layers:
        scene.layer(sheet.page, layer)
    across, down = (round(side * STEPS_PER_MM) for side in sheet.millimetres)
    view = View(
        across, down, sheet.unit * STEPS_PER_MM, 0, 0, "light", False, STEPS_PER_MM * MM_PER_INCH
    )
    folder.write("chart.svg", svg(scene, view, title))
    folder.write("chart.pdf", page := pdf([scene], view, title))
    dpi = recipe.dpi or USUAL_DPI
    width, height = (round(side / MM_PER_INCH * dpi) for side in sheet.millimetres)
    with page_rows(page, width, height) as rows:
        folder.write("chart.png", print_png(width, height, dpi, rows))

    names = {kind: [each.text for each in found] for kind, found in labels.placed.items()}
    unnamed = labels.left_out.get("town", [])
    return {
        "files": ["chart.svg", "chart.pdf", "chart.png"],
        "style": recipe.chart_style or "fantasy",
        "title": title,
        "paper_mm": [round(side, 2) for side in sheet.millimetres],
        "map_mm": [round(edge * sheet.unit, 3) for edge in sheet.map],
        "dpi": dpi,
        "names": {kind: texts for kind, texts in names.items() if kind != "contour"},
        "left_out": labels.left_out,
        "notes": naming(
            "the chart has no room to name these towns, as a larger --paper may", unnamed
        )
        + (notes_on_board(region) if recipe.cells else []),
    }


def _check(recipe: Recipe) -> None:
    able(recipe.title or "", STYLES["fantasy"].type(1))
    paper, dpi = recipe.paper or USUAL_PAPER, recipe.dpi or USUAL_DPI
    short, long = sorted(paper.inches)
    if long > LONGEST_SHEET * short:
        raise TerrainError(
            f"--paper {paper.name}: a chart is at most {LONGEST_SHEET} times as long as wide."
        )
    most = int(min((MOST_PIXELS / short / long) ** 0.5, LONGEST_SIDE / long))
    if dpi > most:
        raise TerrainError(
            f"--dpi {dpi} makes chart.png too large; on {paper.name} the most is {most}."
        )


CHART = Export(_write, _check)
