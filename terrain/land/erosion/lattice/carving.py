"""Stream-power erosion, from a coarse lattice to the finest.

Coarse levels settle where the main rivers run, cheaply; each finer one adds tributaries. Heights
here have their base at 0 and their peak at 1.
"""

import math

import numpy as np

from terrain.arrays import Floats
from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.erosion.lattice.geology import BROAD_CELLS, Geology, Rock
from terrain.land.erosion.lattice.sculpt import incise, slump, warped
from terrain.land.quadtree.grid import linear_weights
from terrain.land.water.flow import route_flow
from terrain.land.water.lakes import spill_heights
from terrain.progress import report
from terrain.recipe.ground import Ground

STEPS = (20, 16, 8, 6, 3, 2)  # by level, from the coarsest; any finer level takes the last
STEPS_PER_UPLIFT = 4
COARSEST_CELLS = 32
LEAST_SLOPE = 0.004  # heights of the peak across the home square
TRUNK_SHARE = 0.0004  # rivers that drain more of the map than this cut deeper still
BEYOND_EDGE = 0.15  # how far a river that leaves the map is taken to run on
LOWLAND_LIFT = 0.11  # so that lowlands are worn into low hills, not left blank
CREEP = 0.5  # the share of a blur that each step applies, as soil creeps downhill
WALL = 1.7  # ground this many times steeper than the talus angle slumps
WARP = 0.9  # cells; without it, rivers run straight along the grid
LEAST_ERODIBILITY = 0.02  # at --strength 0, where rivers barely mark the land
MOST_ERODIBILITY = 34  # added at --strength 1, by its cube; more cuts deeper valleys
ROUNDING_UP = 1.4  # rounds the number of levels to the nearest, not down
CARVING_SHARE = 0.6  # of erosion's time, for the progress bar
FIRST_GUESS = 0.6  # of the uneroded height, where the coarsest level starts
LAST_PACE = 0.75  # as PACE, in the very last step; more leaves crisper valleys
PACE = 0.5  # the share of the way to the steady state that a step goes
TALUS_FIXED = 0.7  # the share of the talus slope that any rock has
TALUS_BY_HARDNESS = 0.3  # and the share that grows with its hardness
PLAIN_SLOPE = 4  # the usual slope of a plain, in least slopes
MOST_TRUNK_GAIN = 12  # the most that a trunk's drained area is multiplied by, less one
CELLS_PER_WARP = 3  # between independent shifts
BASIN_FILL = 0.7  # the share of a hollow's depth that is filled before it rises
UPLIFT_BLURS = 5  # more leaves only the broadest shapes in the uplift
HIGHLAND_LIFT = 0.85  # the share of the uplift that follows the land's height
GOAL_BLURS = 10  # of the worn and the first land, before the two are compared
GOAL_FLOOR = 0.02  # added to both, so that low coasts ask for no great gain
DETAIL_FADE = 1.6  # from --strength one over this, the first land's own detail is gone
SHORE_RAMP = 70  # uplift is whole from about one over this of the peak
SHORE_UPLIFT = 0.3  # how far up that ramp the shore itself lies
LEAST_UPLIFT = 0.003  # so that all land keeps some slope
LEAST_PEAK = 0.05  # a lower peak asks for no more uplift than this one
MOST_UPLIFT = 40  # in heights of the peak
LEAST_GAIN = 0.2  # how far the uplift of one place may be lowered
MOST_GAIN = 2.5  # and raised


def carve(
    ground: Ground, canvas: Canvas, start: Floats, floor: Floats, margin: int, peak: float
) -> Floats:
    """The eroded heights, none below `floor`. `peak` is in metres."""
    erodibility = (
        LEAST_ERODIBILITY + MOST_ERODIBILITY * ground.strength * ground.strength * ground.strength
    )
    talus = talus_slope(ground, peak)
    uplift = _Uplift(canvas, start, margin, ground.strength, erodibility)
    geology = Geology(canvas, uplift.shape, ground.valley_size)
    finest = max(0, int(canvas.across / COARSEST_CELLS * ROUNDING_UP).bit_length() - 1)

    heights = np.empty(0, np.float32)
    for number in range(finest + 1):
        report("Eroding", CARVING_SHARE * 3.0 ** (number - finest))
        lattice = canvas.coarser(canvas.across / 2 ** (finest - number))
        before = lattice.fitted(start, linear_weights)
        heights = _refined(heights, lattice) if number else before * np.float32(FIRST_GUESS)
        streams = _Streams(lattice, before, floor, geology.on(lattice), erodibility, talus)
        steps = STEPS[min(number, len(STEPS) - 1)]
        for step in range(steps):
            if step % STEPS_PER_UPLIFT == 0:
                risen, chance = uplift.on(lattice, before), lattice.chance(f"flow {step}")
            pace = np.float32(LAST_PACE if (number, step) == (finest, steps - 1) else PACE)
            heights = streams.on_land(heights)
            heights += (streams.steady_state(heights, risen, chance) - heights) * pace
            heights += (lattice.softened(heights) - heights) * np.float32(CREEP)
            if (step + 1) % STEPS_PER_UPLIFT == 0:
                uplift.correct(lattice, heights)
    return streams.on_land(heights)


def talus_slope(ground: Ground, peak: float) -> float:
    """--steepness, in heights of the peak across the home square."""
    return float(np.float32(math.tan(math.radians(ground.steepness)))) * ground.extent / peak


class _Streams:
    """What the stream-power law needs to know of one level's rock."""

    def __init__(
        self,
        lattice: Canvas,
        before: Floats,
        floor: Floats,
        rock: Rock,
        erodibility: float,
        talus: float,
    ) -> None:
        self._lattice, self._land, self._exits = lattice, before > 0, lattice.exits(before)
        self._floor = lattice.fitted(floor, linear_weights).ravel()
        self._least = np.float32(LEAST_SLOPE / lattice.across)
        self._hillside = rock.hillside.ravel()
        self._resistance = (rock.hardness * rock.grain / np.float32(erodibility)).ravel()
        self._steepest = (
            (TALUS_FIXED + TALUS_BY_HARDNESS * rock.hardness)
            * rock.grain
            * np.float32(talus / lattice.across)
        )
        # On a plain that sloped evenly, rivers would run dead straight.
        self._gentlest = (
            rock.grain * rock.grain * rock.grain * (self._least * PLAIN_SLOPE)
        ).ravel()

    def on_land(self, heights: Floats) -> Floats:
        """The coast does not move: land stays above 0, and the sea at it."""
        kept: Floats = np.maximum(heights, self._least) * self._land
        return kept

    def steady_state(self, heights: Floats, risen: Floats, chance: Floats) -> Floats:
        """The surface that today's rivers would leave, given time."""
        lattice = self._lattice
        order, receiver, beside, is_diagonal, area = route_flow(
            heights, self._exits, chance, wrap=lattice.wrap
        )
        trunk = np.minimum(area / np.float32(TRUNK_SHARE * lattice.across**2), MOST_TRUNK_GAIN) + 1
        area += self._hillside
        area *= trunk
        resistance = np.divide(self._resistance, np.sqrt(area, out=area), out=area)
        limits = self._steepest.ravel(), self._floor, self._gentlest, BEYOND_EDGE * lattice.across
        steady = incise(order, receiver, beside, is_diagonal, risen.ravel(), resistance, *limits)
        steady = steady.reshape(lattice.shape)
        slump(steady, self._steepest * np.float32(WALL), lattice.wrap)
        return steady


def _refined(heights: Floats, lattice: Canvas) -> Floats:
    rows, columns = np.indices(lattice.shape, np.float32, sparse=True)
    down, east = (
        lattice.noise(way, lattice.across / CELLS_PER_WARP) * np.float32(WARP)
        for way in ("down", "east")
    )
    return warped(lattice.fitted(heights), rows + down, columns + east, lattice.wrap)


class _Uplift:
    """Where the rock would stand with no erosion. It is raised until the worn land has the
    large shapes and the peak of the land that it started from."""

    def __init__(
        self, canvas: Canvas, start: Floats, margin: int, strength: float, erodibility: float
    ) -> None:
        self._broad = broad = canvas.coarser(BROAD_CELLS)
        middle = canvas.coarser(2 * BROAD_CELLS)
        land = broad.fitted(middle.softened(middle.fitted(np.maximum(start, 0), linear_weights)))
        land = np.maximum(land, 0) * (broad.fitted(start, linear_weights) > 0)
        # A basin with no uplift of its own would only fill, dead flat.
        order, receiver, *_ = route_flow(
            land, broad.exits(land), broad.chance("flow"), wrap=broad.wrap
        )
        filled = spill_heights(land.flatten(), order, receiver).reshape(land.shape)
        smooth = broad.softened(land + (filled - land) * np.float32(BASIN_FILL), UPLIFT_BLURS)
        self.shape = smooth * np.float32(HIGHLAND_LIFT) + np.sqrt(smooth) * np.float32(LOWLAND_LIFT)
        self._goal = broad.softened(land, GOAL_BLURS) + np.float32(GOAL_FLOOR)
        self._margin = margin / canvas.across
        self._gain = np.ones_like(land)
        self._scale = np.float32(1 + erodibility / 2)
        self._own_detail = 1 - smoothstep(np.array(strength * DETAIL_FADE, np.float32))

    def on(self, lattice: Canvas, before: Floats) -> Floats:
        smooth = np.maximum(lattice.fitted(self.shape), 0) * smoothstep(
            before * SHORE_RAMP + np.float32(SHORE_UPLIFT)
        )
        shape = smooth + (np.maximum(before, 0) - smooth) * self._own_detail
        return (shape * lattice.fitted(self._gain) + np.float32(LEAST_UPLIFT)) * self._scale

    def correct(self, lattice: Canvas, heights: Floats) -> None:
        broad = self._broad
        home = lattice.inside(round(self._margin * lattice.across))
        peak = heights[home].max(initial=np.float32(LEAST_PEAK))
        self._scale = min(self._scale / np.sqrt(peak), np.float32(MOST_UPLIFT))
        reached = broad.softened(
            broad.fitted(lattice.softened(heights), linear_weights), GOAL_BLURS
        )
        reached = np.maximum(reached, 0) * (self._goal.max() / max(reached.max(), np.float32(1e-3)))
        short = np.sqrt(self._goal / (reached + np.float32(GOAL_FLOOR)))
        self._gain = np.clip(self._gain * short, LEAST_GAIN, MOST_GAIN)
