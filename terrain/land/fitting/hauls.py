"""A square's roads on a coarse survey, of which there may be hundreds of kilometres.

The coarse route tells how hard a road will be, so no fine search is made for one that cannot be
built, and a hard one gets its best chance at once.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from terrain.land.fitting.going import HARD_HAUL, LONG_HAUL, Errand, Going, Route, Way
from terrain.land.fitting.lines import Array, distances
from terrain.land.fitting.roads import Draft, best_of
from terrain.land.fitting.site import Patch

Drafter = Callable[[Way | None, float], Draft | None]  # given the road's grade
ROUTE_SLACK = 0.74  # of the grade; see SLACKS
TRIES = (ROUTE_SLACK, LONG_HAUL), (0.62, HARD_HAUL)
# A route's deepest cutting, in cells of the survey. From the first, most hasty ways are too deep
# to build; from the second, a way is sought only as a last resort; from the third, nearly all fail.
ROUGH_CUT, DOUBTFUL_CUT, HOPELESS_CUT = 0.4, 1.8, 2.8
HOPELESS_COST = 5.5  # of a short cut's route, for each metre allowed; hardly any such way pays
SOUNDINGS, ROAD_PER_RISE = 24, 10.0
FAIR_CUT = 0.6  # of the deepest allowed; a deeper one is worth the second try


def toil(ground: Patch, start: Array, end: Array) -> float:
    """Metres of road, at a guess, from the length and the ups and downs of the straight line."""
    shares = np.arange(SOUNDINGS + 1)[:, None] / SOUNDINGS
    heights = ground.values[ground.cells(start + (end - start) * shares)]
    return float(distances(start, end)) + ROAD_PER_RISE * math.fsum(np.abs(np.diff(heights)))


def haul(going: Going, errand: Errand, draft_of: Drafter, grades: Sequence[float]) -> Draft | None:
    """At the first of the grades that is sound. Several are a last resort: a break in the cliffs is
    then sought with more patience, and the last grade is always drafted."""
    route, best, is_last_resort = None, None, len(grades) > 1
    hopeless = (HOPELESS_CUT if is_last_resort else DOUBTFUL_CUT) * going.ground.cell
    for grade in grades:
        if best and (steeper := draft_of(best.way, grade)) and steeper.is_sound:
            return steeper
        is_forced = is_last_resort and grade == grades[-1]
        if route and route.cut(grade) > hopeless and not is_forced:
            continue
        effort = HARD_HAUL if is_last_resort and route is None else LONG_HAUL
        route = going.route(errand, grade * ROUTE_SLACK, effort.coarse)
        if route is None or route.cost > HOPELESS_COST * errand.longest:
            return None
        if (cut := route.cut(grade)) <= hopeless or is_forced:
            best = _followed(going, errand, draft_of, route, grade, cut)
            if best is None or best.is_sound:
                break
    return best


def _followed(
    going: Going, errand: Errand, draft_of: Drafter, route: Route, grade: float, cut: float
) -> Draft | None:
    drafts: list[Draft] = []
    is_rough = cut > ROUGH_CUT * going.ground.cell
    for slack, effort in TRIES[is_rough:]:
        if (draft := draft_of(going.along(route, errand, grade * slack, effort), grade)) is None:
            break
        drafts.append(draft)
        if draft.is_sound and draft.cut < draft.deepest_cut * FAIR_CUT:
            break
    return best_of(drafts)
