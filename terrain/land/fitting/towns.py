"""A town, and the gentle ground that is made for it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.cones import under
from terrain.land.curves import smoothstep
from terrain.land.fitting.channels import RIVERSIDE
from terrain.land.fitting.lines import Array, Box, norm, shifted, touching
from terrain.land.fitting.site import Patch, Site, Survey
from terrain.land.fitting.stencils import dilated, distance_from, slopes, softened
from terrain.land.fitting.strokes import strokes
from terrain.recipe.edits.fitting import TOWN_RADII
from terrain.recipe.edits.fitting import Town as TownEdit

STEEPEST = 0.06  # the slope of a town's ground
LEVEL_CORE = 22.0  # metres round the middle that are quite level
SURE_CORE = 42.0  # and that are made fit to build on, whatever that takes
EARTHWORK = 5.0  # metres of cut or fill; ground that needs more is left alone
GREAT_EARTHWORK, ASKED_EARTHWORK = 0.012, 0.06  # more for each metre of radius: ours; the user's
FREEBOARD = 1.2  # metres above any water nearby
QUAY, QUAY_SLOPE = 1.3, 0.1  # metres of fill beside a river, and more for each metre from it
SKIRT = 34.0  # metres over which a town's ground blends into the land
WOBBLE = 0.3  # how far its outline strays from a circle, beside its radius
CELLS_PER_RADIUS, FINEST_CELL = 26, 4.0
DRY_MIDDLE = 20.0  # metres from the middle to any water, where that can be had
Lay = Callable[[Array, Array], Array]  # the height of the ground at some places


class Seat(NamedTuple):
    """Where a town is wanted."""

    east: float
    south: float
    radius: float
    setting: str | None  # what drew people here
    leeway: float  # metres that the middle may move, to dry and gentle ground
    rank: str
    edit: TownEdit | None = None

    @property
    def reach(self) -> Box:
        """What the town may change, known without looking at the land."""
        return Box(self.east, self.south, self.east, self.south).grown(
            self.leeway + outskirts(self.radius)
        )


@dataclass(frozen=True, eq=False)
class Town:
    seat: Seat
    middle: Array  # east, south and height
    target: Patch  # the ground that it is built on
    weight: Patch  # from 1 where that is the ground, to 0 where the land is untouched
    room: Patch  # over a half where streets and plots may go
    box: Box
    channels: Array
    repeat: "tuple[Town, float, float] | None" = None  # in a wrapped world: of which, and how far

    def moved(self, east: float, south: float) -> "Town":
        target, weight, room = (
            each.moved(east, south) for each in (self.target, self.weight, self.room)
        )
        middle, box = self.middle + np.array((east, south, 0)), self.box.moved(east, south)
        channels = shifted(self.channels, east, south)
        return Town(self.seat, middle, target, weight, room, box, channels, (self, east, south))


def outskirts(radius: float) -> float:
    """Metres from a town's middle to untouched land."""
    return radius * (1 + WOBBLE) + SKIRT + 5 * _cell(radius)


def seat_of(edit: TownEdit) -> Seat:
    radius = edit.radius or TOWN_RADII[edit.rank or "village"]
    rank = edit.rank or min(TOWN_RADII, key=lambda each: abs(TOWN_RADII[each] - radius))
    return Seat(*edit.at, radius, None, min(radius, SURE_CORE * 2), rank, edit)


def plan_town(site: Site, seat: Seat, survey: Survey, lay: Lay) -> Town:
    """`lay` is the surveyed ground, with any pads on it."""
    channels = survey.channels.near(seat.reach)
    east, south = _middle(seat, survey, lay, channels)
    cell = _cell(seat.radius)
    ground, water, riverside = _close_survey(
        east, south, cell, math.floor(outskirts(seat.radius) / cell), survey, lay, channels
    )
    heights, centre = ground.values, (len(ground.values) // 2,) * 2
    away = norm(ground.east - east, ground.south[:, None] - south).astype(np.float32)
    is_dry = heights > water
    floor = np.maximum(dilated(water, 2), riverside) + np.float32(FREEBOARD)

    level = np.float32(max(softened(heights, 2)[centre], floor[away <= LEVEL_CORE].max()))
    cone = np.maximum(away - np.float32(LEVEL_CORE + cell), 0) * np.float32(STEEPEST)
    wanted = np.clip(softened(np.maximum(heights, floor), 3), level - cone, level + cone)
    rise = np.float32(STEEPEST * cell)
    target = softened((under(wanted, rise) - under(-wanted, rise)) / 2, 2)
    target = np.maximum(np.clip(target, level - cone, level + cone), np.float32(FREEBOARD))

    lumps = site.chance("outline", seat[:2])(36).reshape(6, 6).astype(np.float32)
    spacing = len(heights) * cell / 5
    wobble = Patch(ground.west, ground.north, spacing, lumps).at(ground.east, ground.south[:, None])
    edge = seat.radius * (1 + WOBBLE * np.clip(5 * (wobble - 0.5), -1, 1))
    allowed = EARTHWORK + (ASKED_EARTHWORK if seat.edit else GREAT_EARTHWORK) * seat.radius
    fill = target - heights
    depth = np.abs(fill)
    # Deep fill beside a river would leave it in a gorge.
    from_river = softened(distance_from(riverside > 0, cell), 3)
    quay = from_river * np.float32(QUAY_SLOPE) + np.float32(QUAY)
    is_easy = ((softened(depth) < allowed) & (softened(fill) < quay)) | (away < SURE_CORE)
    is_safe = target > floor - np.float32(FREEBOARD * 0.7)  # from flooding
    is_fit = softened((is_easy & is_dry & (away < edge)).astype(np.float32), 2) > 0.5
    is_fit = (is_fit & ~dilated(~is_safe)) | (away <= LEVEL_CORE)

    # The skirt gives way to water, and where it would cut into a cliff or under a river.
    beyond = distance_from(is_fit, cell) - np.float32(cell)
    beyond /= np.clip(beyond + from_river + RIVERSIDE, np.float32(cell), np.float32(SKIRT))
    easing = np.float32(1.5 * allowed) / (depth + np.float32(1e-3))
    weight = smoothstep(1 - beyond) * np.clip(easing, smoothstep(1 - 2 * beyond), 1)
    heed = smoothstep(1 - distance_from(is_dry | is_fit, 1) / 2)
    heed *= smoothstep(distance_from(~is_safe & is_dry, cell) / np.float32(SKIRT / 2))
    weight *= np.maximum(heed, smoothstep(1 - 4 * beyond))
    weight *= np.maximum(quay / np.maximum(fill, quay), smoothstep(1 - 1.5 * beyond))
    room = is_fit & ~dilated(~is_dry & (away > LEVEL_CORE))
    box = Box(east, south, east, south).grown(outskirts(seat.radius))
    middle = np.array((east, south, level), float)
    held = ground.holding
    return Town(seat, middle, held(target), held(weight), held(room), box, touching(channels, box))


def _cell(radius: float) -> float:
    return max(radius / CELLS_PER_RADIUS, FINEST_CELL)


def _close_survey(
    east: float, south: float, cell: float, cells: int, survey: Survey, lay: Lay, channels: Array
) -> tuple[Patch, Floats, Floats]:
    """Round a place: the ground, the standing water's height, and that of any river close by."""
    shape = (2 * cells + 1,) * 2
    frame = Patch(east - cells * cell, south - cells * cell, cell, np.zeros(shape, np.float32))
    rows, columns = survey.ground.rows_at(frame.south), survey.ground.columns_at(frame.east)
    riverside, rivers = frame.values.copy(), strokes(channels, frame.east, frame.south)
    riverside[rivers.samples] = np.maximum(rivers.height, 1e-3)
    ground = frame.holding(lay(frame.east, frame.south[:, None]))
    return ground, survey.water[rows[:, None], columns], riverside


def _middle(seat: Seat, survey: Survey, lay: Lay, channels: Array) -> tuple[float, float]:
    """The user's own place if it is dry, and else the best close by."""
    cell = max(seat.leeway / 14, FINEST_CELL)
    cells = math.floor(seat.leeway / cell)
    ground, water, riverside = _close_survey(*seat[:2], cell, cells, survey, lay, channels)
    is_wet = (ground.values <= water) | (riverside > 0)
    if seat.edit is not None and is_wet.all():
        raise TerrainError(
            f"{seat.edit.origin}: it lies in the water, with no dry land within "
            f"{seat.leeway:.0f} m; move it, or add a land edit there."
        )
    shore = distance_from(is_wet, cell)
    away = norm(ground.east - seat.east, ground.south[:, None] - seat.south) / seat.leeway
    wanted = DRY_MIDDLE if seat.edit is None else cell
    cost = np.maximum(wanted - shore, 0) + away * away
    if seat.edit is None:
        cost += softened(slopes(ground.values, ground.cell), 3) / STEEPEST
    row, column = divmod(int(cost.argmin()), len(cost))
    return seat.east + (column - cells) * cell, seat.south + (row - cells) * cell
