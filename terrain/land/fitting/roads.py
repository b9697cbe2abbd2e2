"""One road: its way found, its line and profile fitted, and its bridges and banks measured."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from terrain.compiled import inlined, kernel
from terrain.errors import TerrainError
from terrain.land.erosion.local.stencils import ease
from terrain.land.fitting.alignment import aligned, returning, worst_overlap
from terrain.land.fitting.contours import slide_to_contour
from terrain.land.fitting.earthworks import ABUTMENT, KERB, SHOULDER, Road, Works
from terrain.land.fitting.going import CAUSEWAY, THOROUGH, Effort, Errand, Going, Way
from terrain.land.fitting.lines import (
    Array,
    Box,
    chainage,
    close_to,
    distances,
    joined,
    nearest,
    points_in,
    runs_of,
    segments_of,
    smoothed,
    touching,
    widened,
)
from terrain.land.fitting.profile import Profile
from terrain.land.fitting.site import COARSER, FINEST_CELL, Site, Survey, on_coarse_points
from terrain.recipe.edits.fitting import Road as RoadEdit

# A way is sought at these shares of the grade in turn, since rounding its bends shortens it.
SLACKS = (0.82, 0.66, 0.95, 0.5)
EASY_CUT, DEEPEST_CUT = 7.0, 25.0  # metres, on top of a share of a cell
CUT_PER_CELL = 0.3
HIGHEST_BANK = 9.0  # metres, on top of that share; a higher one becomes a viaduct
HEADROOM = 1.3  # metres from a river's water to the deck
LONGEST_BRIDGE = 500.0  # metres over standing water, on top of four cells
SHORTEST_BANK = 8.0  # metres; two bridges that are closer become one
LEAST_REACH, REACH_PER_METRE, FARTHEST_REACH = 9.0, 3.0, 45.0  # of a bank, and for its height
SWAY, WIDEST_SWAY, SWAY_CELLS, SWAY_SLOPE = (
    0.6,
    12.0,
    7,
    0.12,
)  # cells, metres, cells; and where it ends
CELLS_PER_ROAD, MOST_CELLS = 64, 1200  # along a road edit's corridor
DETOUR, LEAST_DETOUR = 0.5, 300.0  # how far a road edit may stray: beside its longest leg, metres


class Draft(NamedTuple):
    road: Road
    way: Way
    ground: Array  # under each vertex
    miss: float  # metres by which it fails to meet a pad, another road, itself or its own ends
    cut: float  # metres, at the deepest cutting or the highest pier
    afloat: float  # metres of its longest bridge over standing water
    cell: float  # of the survey, which cannot tell the ground more closely than this allows

    @property
    def is_easy(self) -> bool:
        return self.miss < 0.05 and self.cut < EASY_CUT + CUT_PER_CELL * self.cell

    @property
    def deepest_cut(self) -> float:
        return DEEPEST_CUT + CUT_PER_CELL * self.cell

    @property
    def is_sound(self) -> bool:
        return self.miss < 0.25 and self.cut < self.deepest_cut


def farthest_reach(cell: float) -> float:
    return FARTHEST_REACH + cell


def best_draft(draft_at: Callable[[float, Effort], Draft | None], effort: Effort) -> Draft | None:
    """The first that is easy to build, as the way is sought at ever gentler grades. Only the
    first search is made with this effort, and the rest with more. Failing that, the best."""
    drafts: list[Draft] = []
    for slack in SLACKS:
        if (draft := draft_at(slack, effort.second if drafts else effort)) is None:
            break
        drafts.append(draft)
        if draft.is_easy or (len(drafts) >= effort.tries and any(d.is_sound for d in drafts)):
            break
    return best_of(drafts)


def best_of(drafts: list[Draft]) -> Draft | None:
    return min(drafts, key=lambda each: each.cut + 100 * each.miss, default=None)


def drafted(
    survey: Survey, works: Works, way: Way, ends: Array, width: float, grade: float, via: Array,
    effort: Effort,
) -> Draft:  # fmt: skip
    """`ends` are the heights at which the road must start and stop."""
    cell, half_bed = survey.ground.cell, width / 2 + SHOULDER
    farthest = farthest_reach(cell)
    box = Box.round(way.points).grown(half_bed + farthest + 3 * cell)
    works, channels = works.near(box), survey.channels.near(box)
    beds = touching(joined(road.segments for road in works.roads), box)
    slid = partial(_slid, survey, ends, grade) if effort.is_haul else None
    obstacles = joined((channels, beds))
    plan = aligned(way.points, cell, half_bed, obstacles, via, partial(_sway, survey), slid)
    along, channels = chainage(plan), close_to(plan, channels, half_bed + farthest + 2 * cell)
    step, (east, south) = float(along[1]), plan.T.copy()

    ground, water = works.lay(survey.ground, east, south), survey.water[survey.ground.cells(plan)]
    river = nearest(plan, channels, ABUTMENT + half_bed / 2 + step / 2)
    over_river, is_afloat = np.isfinite(river.clearance), ground < water
    lowest = np.where(over_river, river.place[:, 2] + HEADROOM, 0)
    lowest = np.maximum(lowest, water + np.where(is_afloat, CAUSEWAY, CAUSEWAY / 2))

    fixed = _meetings(plan, works, beds, half_bed + step)
    fixed[[0, -1]] = np.where(np.isfinite(fixed[[0, -1]]), fixed[[0, -1]], ends)
    in_town = np.zeros(len(plan), bool)
    for town in works.towns:
        if len(inside := points_in(town.box, east, south)):
            in_town[inside] |= town.weight.at(east[inside], south[inside]) > 0.99

    def profiled() -> Array:
        profile = Profile(plan, along, grade)
        profile.pin(fixed)
        profile.demand(lowest, np.full(len(plan), np.inf))
        profile.pin(np.where(in_town & ~over_river, ground, np.inf))
        return profile.fitted(np.maximum(ground, lowest))

    heights = profiled()
    if overlap := worst_overlap(line := np.column_stack((plan, heights)), 2 * half_bed, step):
        _pin_own_crossings(line, along, half_bed, fixed)
        heights = profiled()
        overlap = worst_overlap(line := np.column_stack((plan, heights)), 2 * half_bed, step)

    is_high = heights - ground > HIGHEST_BANK + CUT_PER_CELL * cell
    spans = over_river | is_afloat | widened(widened(is_high))
    for start, stop in runs_of(~spans):
        spans[start:stop] = start > 0 and stop < len(plan) and (stop - start) * step < SHORTEST_BANK
    bridged = spans[1:] | spans[:-1]

    depth = np.abs(heights - ground)
    sidelong = survey.ground.slopes_at(plan) * (half_bed + cell / 4)
    reach = LEAST_REACH + cell / 2 + REACH_PER_METRE * smoothed(depth + sidelong, 4)
    reach = np.minimum(np.maximum(reach[1:], reach[:-1]), farthest)
    road = Road(line, width, grade, bridged, reach, channels)
    is_fixed = np.isfinite(fixed)
    miss = float(np.abs(heights[is_fixed] - fixed[is_fixed]).max(initial=0))
    return Draft(
        road,
        way,
        ground,
        max(miss, overlap - 2 * half_bed * grade),
        float((depth * np.where(spans, 0.5 * ~is_afloat, 1)).max()),
        max(((stop - start) * step for start, stop in runs_of(is_afloat)), default=0),
        cell,
    )


def _slid(survey: Survey, ends: Array, grade: float, line: Array) -> Array:
    """It keeps within its bounds, which the next square relies on."""
    (west, north, cell, ground), box = survey.ground, Box.round(line)
    slide_to_contour(line, ends, grade, float(west), float(north), float(cell), ground)
    return line.clip(box[:2], box[2:])


def _sway(survey: Survey, places: Array) -> Array:
    """On level ground nothing bends a way, and it would look ruled."""
    return _drifts(places, survey.ground.slopes_at(places), survey.ground.cell)


@kernel
def _drifts(places: Array, slopes: Array, cell: float) -> Array:
    drifts = np.empty(len(places))
    for at in range(len(places)):
        east, south = places[at, 0], places[at, 1]
        # Two waves, whose crests fall at no regular distance along a line.
        one = _wave((east * 0.83 + south * 0.31) / (SWAY_CELLS * cell))
        other = _wave((south * 0.61 - east * 0.27) / (SWAY_CELLS * cell))
        freedom = 1 - ease(slopes[at] / SWAY_SLOPE)
        drifts[at] = (one - other) * freedom * min(SWAY * cell, WIDEST_SWAY)
    return drifts


@inlined
def _wave(halves: float) -> np.floating:
    return ease(abs(halves - 2 * np.floor(halves / 2) - 1))


def _meetings(plan: Array, works: Works, beds: Array, margin: float) -> Array:
    """The height of the road or pad that each vertex lies on, and else infinity."""
    fixed = nearest(plan, beds, margin / 2).place[:, 2].copy()
    for pad in works.pads:
        if len(near := points_in(pad.box.grown(margin), plan[:, 0], plan[:, 1])):
            fixed[near[pad.outside(*plan[near].T) < KERB + margin / 2]] = pad.height
    return fixed


def _pin_own_crossings(line: Array, along: Array, half_bed: float, fixed: Array) -> None:
    """Where a road comes back over itself, hold both parts to one height."""
    step = float(along[1])
    segments, apart = segments_of(line, half_bed), int(3 * half_bed / step) + 3
    is_over = np.zeros(len(line), bool)
    is_near = returning(line, 2 * (half_bed + step), step, apart)
    for run in np.unique(np.flatnonzero(is_near[apart + 1 :]) // apart).tolist():
        first = (run + 1) * apart + 1
        later = line[first : first + apart]
        found = nearest(later, segments[: first - apart], half_bed)
        is_over[first : first + apart] = found.clearance < np.inf
    for start, stop in runs_of(is_over):
        earlier = line[: start - apart + 1]
        beside = distances(earlier[:, None], line[start:stop]).min(axis=1) < 2 * half_bed
        height = (line[start, 2] + line[int(beside.argmax()), 2]) / 2
        own = np.arange(start, stop)
        if step > half_bed:  # the slope to the next vertex would begin on the other part's bed
            own, beside = np.arange(start - 1, min(stop + 1, len(line))), widened(beside)
        for part in (own, np.flatnonzero(beside)):
            fixed[part] = np.where(fixed[part] < np.inf, fixed[part], height)


def corridor(site_extent: float, edit: RoadEdit) -> Box:
    """Where a road edit may go."""
    path = np.array(edit.path)
    longest = float(distances(path[1:], path[:-1]).max())
    return Box.round(path).grown(DETOUR * longest + min(LEAST_DETOUR, site_extent / 4))


def road_level(site: Site, edit: RoadEdit) -> int:
    span = corridor(site.ground.extent, edit).span
    cell = min(span / CELLS_PER_ROAD, site.cell(site.level))
    return site.level_for(max(cell, span / MOST_CELLS, FINEST_CELL, 1.1 * edit.width))


def road_reach(site: Site, edit: RoadEdit) -> Box:
    """What the road may change, known without looking at the land."""
    cell = site.cell(road_level(site, edit))
    margin = farthest_reach(cell) + 2 * edit.width + 3 * COARSER * cell
    return corridor(site.ground.extent, edit).grown(margin)


def plan_road(site: Site, edit: RoadEdit, works: Works) -> Road:
    level, box = road_level(site, edit), corridor(site.ground.extent, edit)
    survey = site.survey(on_coarse_points(site.window(level, road_reach(site, edit))))
    draft = through(site, survey, works, np.array(edit.path), edit.width, edit.grade, box)
    cell = survey.ground.cell
    if draft is None or not draft.is_sound:
        stops = works.lay(survey.ground, *np.array(edit.path).T)
        raise TerrainError(
            f"{edit.origin}: no way between its places, from {stops.min():.0f} to "
            f"{stops.max():.0f} m high, keeps a grade of {edit.grade:g}; allow a steeper grade, or "
            "add places to its path that lead it the long way round."
        )
    if draft.afloat > LONGEST_BRIDGE + 4 * cell:
        raise TerrainError(
            f"{edit.origin}: it would need a bridge of {draft.afloat:.0f} m, and the limit here is "
            f"{LONGEST_BRIDGE + 4 * cell:.0f} m; keep its path on land."
        )
    return replace(draft.road, edit=edit)


def through(
    site: Site, survey: Survey, works: Works, path: Array, width: float, grade: float, box: Box,
    first_effort: Effort = THOROUGH,
) -> Draft | None:  # fmt: skip
    """A road by way of each place in turn."""
    going, cell = Going(site, survey, works), survey.ground.cell
    water = survey.water[survey.ground.cells(path)]
    heights = np.maximum(works.lay(survey.ground, *path.T), water + CAUSEWAY)
    rivers = nearest(path, survey.channels.segments, ABUTMENT)
    heights = np.where(rivers.clearance < np.inf, rivers.place[:, 2] + HEADROOM, heights)
    met = _meetings(path, works, joined(road.segments for road in works.roads), 0)
    stops = np.column_stack((path, np.where(met < np.inf, met, heights), np.zeros(len(path))))

    def draft_at(slack: float, effort: Effort) -> Draft | None:
        legs, fresh = [path[:1]], going.copy() if len(path) > 2 else going
        for start, end in zip(stops[:-1, None], stops[1:, None], strict=True):
            points = np.vstack((start[:, :2], end[:, :2]))
            if distances(start, end)[0] > 3 * cell or len(path) == 2:
                way = fresh.way(Errand(start, end, end[0], box), grade * slack, effort)
                if way is None:
                    return None
                points = way.points
                if len(path) > 2:
                    fresh.avoid(segments_of(np.column_stack((points, points[:, 0])), 0))
            legs.append(points[1:])
        whole = Way(np.vstack(legs), 0, 0, 0)
        return drafted(survey, works, whole, stops[[0, -1], 2], width, grade, path[1:-1], effort)

    return best_draft(draft_at, first_effort)
