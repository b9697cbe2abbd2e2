"""One step of erosion, as a stencil that reads two points each way and never makes a pit.

The loops run over the flattened arrays, which lets them vectorise. Rows then run into each other,
but only within the margin that the caller cuts away.
"""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.compiled import inlined, kernel
from terrain.land.erosion.local.stencils import ONE, ZERO, F

SWEEP_REACH = 2  # points
HALF = F(0.5)
ROWS_AT_ONCE = 4
UNHATCH = F(0.02)  # damps a chequer; more would turn valleys along the rows and columns
# A quarter is fair on a plane, but draws gullies to the rows and columns. Much more turns whole
# hillsides to face the corners.
CORNER_SHARE = F(0.34)
NO_FLOW = F(1e-30)
MOST_AREA = F(1e8)  # cells; on a level sea bed, more would overflow when divided by NO_FLOW
UNBOUNDED = F(1e30)
SIDE_WEIGHT, CORNER_WEIGHT = F(0.2), F(0.05)  # the mean of the neighbours that favours no bearing

# The rows of `laws`, one value for each point. Slopes are in metres for each cell.
TARGET, HILLSIDE, INCISION, CREEP, BASE = range(5)


class Rates(NamedTuple):
    """Of one sweep."""

    pace: float = 0  # of erosion and creep
    pull: float = 0  # towards the target
    crest_pull: float = 0  # so much harder on ground above it, for each unit of pace
    concavity: float = 0  # slopes ease as the root of the drained area at 0, and as the area at 1


@inlined
def _weight(fall: F) -> F:
    """Water is shared among lower neighbours by the fourth power of the slope."""
    fall = max(fall, ZERO)
    fall *= fall
    return fall * fall


@inlined
def _rows(values: Floats, start: int, width: int) -> tuple[Floats, Floats, Floats]:
    """Views in which [i + 1] is north of, at, and south of the point `start + i`."""
    return values[start - width - 1 :], values[start - 1 :], values[start + width - 1 :]


@kernel
def _survey(
    heights: Floats, area: Floats, width: int, start: int, stop: int, share: Floats, lowest: Floats
) -> None:
    """For each point: its lowest neighbour's height, and its area for each unit of weight."""
    north, level, south = _rows(heights, start, width)
    area, share, lowest = area[start:], share[start:], lowest[start:]
    for i in range(stop - start):
        own = level[i + 1]
        n, s, w, e = north[i + 1], south[i + 1], level[i], level[i + 2]
        nw, ne, sw, se = north[i], north[i + 2], south[i], south[i + 2]
        sides = (_weight(own - n) + _weight(own - s)) + (_weight(own - w) + _weight(own - e))
        corners = (_weight(own - nw) + _weight(own - se)) + (_weight(own - ne) + _weight(own - sw))
        share[i] = min(area[i], MOST_AREA) / (sides + corners * CORNER_SHARE + NO_FLOW)
        lowest[i] = min(min(min(n, s), min(w, e)), min(min(nw, ne), min(sw, se)))


@inlined
def _donor(own: F, height: F, lowest: F) -> F:
    return height if (lowest == own) & (height > own) else UNBOUNDED


@kernel
def _wear(
    heights: Floats,
    share: Floats,
    lowest: Floats,
    laws: Floats,
    width: int,
    start: int,
    stop: int,
    rates: tuple[F, F, F, F, F, F],
    worn: Floats,
    area: Floats,
) -> None:
    pace, pull, crest_pull, concavity, head_area, least_drop = rates
    crest_pull *= pace
    north, level, south = _rows(heights, start, width)
    share_n, share_l, share_s = _rows(share, start, width)
    low_n, low_l, low_s = _rows(lowest, start, width)
    target, hillside = laws[TARGET][start:], laws[HILLSIDE][start:]
    incision, creep, base = laws[INCISION][start:], laws[CREEP][start:], laws[BASE][start:]
    worn, area = worn[start:], area[start:]
    for i in range(stop - start):
        own = level[i + 1]
        n, s, w, e = north[i + 1], south[i + 1], level[i], level[i + 2]
        nw, ne, sw, se = north[i], north[i + 2], south[i], south[i + 2]
        sides = (_weight(n - own) * share_n[i + 1] + _weight(s - own) * share_s[i + 1]) + (
            _weight(w - own) * share_l[i] + _weight(e - own) * share_l[i + 2]
        )
        corners = (_weight(nw - own) * share_n[i] + _weight(se - own) * share_s[i + 2]) + (
            _weight(ne - own) * share_n[i + 2] + _weight(sw - own) * share_s[i]
        )
        drained = ONE + sides + corners * CORNER_SHARE
        area[i] = drained

        down, across = max(own - min(n, s), ZERO), max(own - min(w, e), ZERO)
        one, other = max(own - min(nw, se), ZERO), max(own - min(ne, sw), ZERO)
        slope = np.sqrt(max(down * down + across * across, (one * one + other * other) * HALF))
        soil = head_area / (head_area + drained)
        short = target[i] - own
        short += min(short, ZERO) * crest_pull
        steady = hillside[i] * (np.sqrt(soil) * (ONE - concavity) + soil * concavity)
        beside = (n - own) + (s - own) + (w - own) + (e - own)
        aslant = (nw - own) + (se - own) + (ne - own) + (sw - own)
        creeping = creep[i] * soil * (beside * SIDE_WEIGHT + aslant * CORNER_WEIGHT)
        wearing = incision[i] * ((steady - slope) + (beside + beside - aslant) * UNHATCH)
        wanted = own + (pace * (wearing + creeping) + pull * short)

        # The guard: a point and its lowest neighbour each stay on their own side of their mean.
        donor = min(
            min(
                min(_donor(own, n, low_n[i + 1]), _donor(own, s, low_s[i + 1])),
                min(_donor(own, w, low_l[i]), _donor(own, e, low_l[i + 2])),
            ),
            min(
                min(_donor(own, nw, low_n[i]), _donor(own, se, low_s[i + 2])),
                min(_donor(own, ne, low_n[i + 2]), _donor(own, sw, low_s[i])),
            ),
        )
        receiver = low_l[i + 1]
        ceiling = max((own + donor) * HALF - least_drop, own) if receiver < own else own
        # The sea stays sea. If creep filled its edge, finer levels would lay the shore on the grid.
        ceiling = ceiling if own > 0 else min(ceiling, max(own, min(target[i], own * HALF)))
        floor = min(max((own + receiver) * HALF + least_drop, base[i]), own)
        worn[i] = min(max(wanted, floor), ceiling)


@kernel
def _sweep_in_step(
    both: tuple[Floats, Floats], area: Floats, laws: Floats, width: int, steps: Floats,
    head_area: F, least_drop: F,
) -> None:  # fmt: skip
    """Each sweep follows two rows behind the last, so that all of them work in the cache."""
    size, row, stretch = area.size, width + 1, ROWS_AT_ONCE * width
    share, lowest = np.empty_like(area), np.empty_like(area)
    for front in range(0, size + len(steps) * SWEEP_REACH * row, stretch):
        for number in range(len(steps)):
            heights, worn = both[number % 2], both[1 - number % 2]
            spoilt = (SWEEP_REACH * number + 1) * row  # at each end, by the sweeps before
            start = front - SWEEP_REACH * number * row
            first, last = max(start, spoilt), min(start + stretch, size - spoilt)
            _survey(heights, area, width, first, last, share, lowest)
            first, last = max(start - row, spoilt + row), last - row
            step = steps[number]
            rates = step[0], step[1], step[2], step[3], head_area, least_drop
            _wear(heights, share, lowest, laws, width, first, last, rates, worn, area)


def sweep(
    heights: Floats,
    area: Floats,
    laws: Floats,
    steps: list[Rates],
    head_area: F,
    least_drop: F,
) -> None:
    """Change the heights and drained areas, by a sweep for each of the `steps`.

    Ground that drains less than `head_area` cells is hillside, and the rest is gully.
    """
    own, spare = heights.reshape(-1), heights.flatten()
    both = (spare, own) if len(steps) % 2 else (own, spare)  # the last sweep writes its own
    flat = both, area.reshape(-1), laws.reshape(len(laws), -1)
    _sweep_in_step(*flat, heights.shape[1], np.array(steps, F), F(head_area), F(least_drop))
