"""The `cells` export: cells.json, cells.csv and cells.png."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from terrain.export.catalogue import Export
from terrain.export.cells.board import Board
from terrain.export.cells.game import Game, set_out
from terrain.export.cells.survey import check_types, type_table
from terrain.format_numbers import CELLS_FORMAT
from terrain.formats.folder import Folder
from terrain.layers.climate import biome_table
from terrain.region import Region

ROAD_COST = 0.5
MOST_STRETCH = 1.06  # that passes without a note
ORIENTATIONS = {"square": None, "hex": "pointy", "hex-flat": "flat"}
OFFSETS = {"square": None, "hex": "odd-r", "hex-flat": "odd-q"}
_DECIMALS = {"height": 1, "lowest": 1, "highest": 1, "slope": 1, "moisture": 3, "temperature": 1}


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    from terrain.export.cells.picture import cells_png

    game = set_out(region, board := Board.of(region))
    cells = list(_cells(region, game))
    head = {
        "grid": "square" if board.grid == "square" else "hex",
        "orientation": ORIENTATIONS[board.grid],
        "offset": OFFSETS[board.grid],
        "columns": board.columns,
        "rows": board.rows,
        "metres_per_column": board.across,
        "metres_per_row": board.down,
    }
    types = [
        {"name": each.name, "cost": each.cost or None, "colour": "#" + bytes(each.colour).hex()}
        for each in type_table(region.recipe)
    ]
    whole = {"format": CELLS_FORMAT, **head, "sides": board.sides, "types": types}
    rows = ",\n".join(json.dumps(cell, separators=(",", ":")) for cell in cells)
    folder.write("cells.json", f'{json.dumps(whole)[:-1]}, "cells": [\n{rows}\n]}}\n')
    folder.write("cells.csv", _csv(cells))
    folder.write("cells.png", cells_png(game, type_table(region.recipe)))
    return {"file": "cells.json", **head, "notes": notes_on_board(region)}


def _cells(region: Region, game: Game) -> Iterator[dict[str, Any]]:
    """Row by row from the north-west."""
    board, table, biomes = game.board, type_table(region.recipe), biome_table(region.recipe)
    centres = board.centres() + complex(*region.origin)
    towns = {cell: town.properties for cell, town in reversed(game.towns)}
    measures = {
        name: getattr(game.survey, name).round(places) for name, places in _DECIMALS.items()
    }
    measures["water"] = np.minimum(game.survey.sea + game.survey.lake, 1).round(3)
    for row, column in np.ndindex(board.shape):
        cell = row, column
        kind, town = table[game.types[cell]], towns.get(cell, {})
        yield {
            "column": column,
            "row": row,
            **(dict(zip("qr", board.axial(cell), strict=True)) if board.grid != "square" else {}),
            "east": round(float(centres[cell].real), 3),
            "south": round(float(centres[cell].imag), 3),
            "type": kind.name,
            "biome": biomes[game.survey.biome[cell]].name,
            **{name: float(values[cell]) for name, values in measures.items()},
            "cost": min(kind.cost or ROAD_COST, ROAD_COST)
            if game.roads[cell]
            else kind.cost or None,
            "town": town.get("name"),
            "town_rank": town.get("rank"),
            "rivers": _sides(board, game.rivers[cell]),
            "roads": _sides(board, game.roads[cell]),
        }


def _sides(board: Board, links: Any) -> list[str]:
    return [name for side, name in enumerate(board.sides) if links >> side & 1] if links else []


def _csv(cells: list[dict[str, Any]]) -> str:
    writer = csv.writer(stream := io.StringIO(), lineterminator="\n")
    writer.writerow(cells[0])
    for cell in cells:
        writer.writerow(
            " ".join(each) if isinstance(each, list) else each for each in cell.values()
        )
    return stream.getvalue()


def notes_on_board(region: Region) -> list[str]:
    board, cells = Board.of(region), region.recipe.cells
    if not (cells and cells[1]) or 1 / MOST_STRETCH < board.stretch < MOST_STRETCH:
        return []
    width = region.recipe.size[0]
    height = round((region.recipe.size[1] - 1) / board.stretch) + 1
    return [
        f"--cells {board.columns}x{board.rows} covers this map with cells "
        f"{board.stretch:.2f} times as tall as regular ones; --size {width}x{max(height, 2)}, "
        "or one number for --cells, keeps them regular."
    ]


CELLS = Export(_write, check_types)
