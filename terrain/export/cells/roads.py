"""Roads and towns on a board."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrain.export.cells.board import Board, Cell, Links, places_of
from terrain.features.catalogue import find_features
from terrain.features.feature import Feature
from terrain.region import Region

Costs = NDArray[np.float64]  # of building in each cell; 0 is open water
CORRIDOR = 2  # cells by which a road or town may leave its true place
OFF_COURSE, SHARED = 1.2, 0.5  # times the cost: off the true road, and on one that is laid already
STEP_AWAY = 1.5  # the cost of moving a town or junction by one cell
CAUSEWAY = 12  # the cost of open water, where the true road has no way round it


class Settled(NamedTuple):
    roads: Links
    towns: list[tuple[Cell, Feature]]  # largest first


def towns_on(region: Region, board: Board) -> list[tuple[Cell, Feature]]:
    """Largest first."""
    towns = sorted(find_features("town", region), key=lambda town: -town.properties["population"])
    return [(board.nearest(places_of(region, town.parts[0])[0]), town) for town in towns]


def settle(region: Region, board: Board, costs: Costs) -> Settled:
    """A road beside water is often in the same cell as the water, and hairpins fill whole cells.
    So each is laid again, near its true course, from junction to junction. Where it leaves the
    board it stays exactly, and so meets the next board's."""
    (true, termini), roads = _traced(region, board), np.zeros(board.shape, np.intp)
    found = towns_on(region, board)
    stops = {cell for cell, _ in found}
    exits = set()
    for row, column in np.argwhere(true).tolist():
        linked = list(board.linked(true, cell := (row, column)))
        stops |= {cell} if len(linked) != 2 else set()
        for other in linked:
            if not board.holds(other):
                board.link(roads, cell, other)
                exits.add(cell)
    moved = {cell: _ashore(board, cell, costs) for cell in stops} | {cell: cell for cell in exits}
    towns = [(_ashore(board, cell, costs), town) for cell, town in found]

    for stretch in _stretches(board, true, set(moved)):
        corridor = _around(board, stretch, CORRIDOR)

        def cost(cell: Cell, corridor: set[Cell] = corridor) -> float:
            share = SHARED if roads[cell] else 1 if true[cell] else OFF_COURSE
            return (cell in corridor) * share * float(costs[cell] or CAUSEWAY)

        for step in pairwise(_cheapest(board, {moved[stretch[0]]}, {moved[stretch[-1]]}, cost)):
            board.link(roads, *step)
    ends = {moved[cell] for cell in termini & moved.keys() if int(true[cell]).bit_count() == 1}
    _trim(board, roads, moved.values(), ends | exits | {cell for cell, _ in towns})
    _join_towns(board, roads, [cell for cell, _ in towns], costs)
    return Settled(roads, towns)


def _traced(region: Region, board: Board) -> tuple[Links, set[Cell]]:
    """Every side that a road crosses, and the cells in which one ends without meeting another."""
    links, found = (
        np.zeros(board.shape, np.intp),
        find_features("road", region, board.bounds(region)),
    )
    lines = [places_of(region, road.parts[0]) for road in found]
    for line in lines:
        for _, _, cell, onward in board.crossings(line[:-1], line[1:]):
            board.link(links, cell, onward)
    vertices = Counter(place for line in lines for place in set(line.round().tolist()))
    ends = (place for line in lines for place in line[[0, -1]].round().tolist())
    return links, {board.nearest(place) for place in ends if vertices[place] == 1}


def _stretches(board: Board, links: Links, stops: set[Cell]) -> Iterator[list[Cell]]:
    """The cells from each stop to the next, once."""
    done = set()
    for stop in sorted(stops):
        for first in filter(board.holds, board.linked(links, stop)):
            if (stop, first) not in done:
                way = [stop, first]
                while way[-1] not in stops:
                    way.append(
                        next(each for each in board.linked(links, way[-1]) if each != way[-2])
                    )
                done.add((way[-1], way[-2]))
                yield way


def _around(board: Board, cells: Iterable[Cell], steps: int) -> set[Cell]:
    found = set(cells)
    for _ in range(steps):
        found |= {other for cell in found for other in board.neighbours(cell)}
    return found


def _ashore(board: Board, cell: Cell, costs: Costs) -> Cell:
    """The best ground nearby."""
    rings = enumerate(_around(board, [cell], steps) for steps in range(CORRIDOR + 1))
    dry = [
        (costs[each] + STEP_AWAY * steps, each)
        for steps, ring in rings
        for each in ring
        if costs[each]
    ]
    return min(dry)[1] if dry else cell


def _trim(board: Board, roads: Links, junctions: Iterable[Cell], kept: set[Cell]) -> None:
    """Roads that now part before their old junction would leave a dead end to it."""
    for cell in junctions:
        while cell not in kept and int(roads[cell]).bit_count() == 1:
            other = next(board.linked(roads, cell))
            roads[cell] = 0
            roads[other] &= ~(1 << board.side_towards(other, cell))
            cell = other


def _join_towns(board: Board, roads: Links, towns: list[Cell], costs: Costs) -> None:
    """Add the cheapest track between towns that share land but no road."""
    waiting = list(towns)
    while waiting:
        own = _network(board, roads, waiting[:1])
        others = _network(board, roads, [each for each in waiting if each not in own])
        track = _cheapest(board, own, others, lambda cell: float(costs[cell])) if others else []
        for step in pairwise(track):
            board.link(roads, *step)
        if not track:
            waiting = [each for each in waiting if each not in own]


def _network(board: Board, roads: Links, starts: list[Cell]) -> set[Cell]:
    found, frontier = set(starts), list(starts)
    for cell in frontier:
        onward = [
            each for each in board.linked(roads, cell) if board.holds(each) and each not in found
        ]
        found.update(onward)
        frontier += onward
    return found


def _cheapest(
    board: Board, starts: set[Cell], goals: set[Cell], cost: Callable[[Cell], float]
) -> list[Cell]:
    """Dijkstra's search. A cell that costs 0 is closed."""
    came_from: dict[Cell, Cell] = {}
    frontier = [(0.0, cell, cell) for cell in sorted(starts)]
    while frontier:
        spent, cell, before = heapq.heappop(frontier)
        if cell in came_from:
            continue
        came_from[cell] = before
        if cell in goals:
            track = [cell]
            while track[-1] not in starts:
                track.append(came_from[track[-1]])
            return track
        for other in board.neighbours(cell):
            if other not in came_from and ((more := cost(other)) or other in goals):
                heapq.heappush(frontier, (spent + more, other, cell))
    return []
