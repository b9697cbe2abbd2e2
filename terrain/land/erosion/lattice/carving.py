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


def carve(
    ground: Ground, canvas: Canvas, start: Floats, floor: Floats, margin: int, peak: float
) -> Floats:
    """The eroded heights, none below `floor`. `peak` is in metres."""
    erodibility = 0.02 + 34 * ground.strength * ground.strength * ground.strength
    talus = float(np.float32(math.tan(math.radians(ground.steepness)))) * ground.extent / peak
    uplift = _Uplift(canvas, start, margin, ground.strength, erodibility)
    geology = Geology(canvas, uplift.shape, ground.valley_size)
    finest = max(0, int(canvas.across / COARSEST_CELLS * 1.4).bit_length() - 1)

    heights = np.empty(0, np.float32)
    for number in range(finest + 1):
        report("Eroding", 0.6 * 3.0 ** (number - finest))
        level = canvas.coarser(canvas.across / 2 ** (finest - number))
        before = level.fitted(start, linear_weights)
        heights = _refined(heights, level) if number else before * np.float32(0.6)
        streams = _Streams(level, before, floor, geology.on(level), erodibility, talus)
        steps = STEPS[min(number, len(STEPS) - 1)]
        for step in range(steps):
            if step % STEPS_PER_UPLIFT == 0:
                risen, chance = uplift.on(level, before), level.chance(f"flow {step}")
            pace = np.float32(0.75 if (number, step) == (finest, steps - 1) else 0.5)
            heights = streams.on_land(heights)
            heights += (streams.steady_state(heights, risen, chance) - heights) * pace
            heights += (level.softened(heights) - heights) * np.float32(CREEP)
            if (step + 1) % STEPS_PER_UPLIFT == 0:
                uplift.correct(level, heights)
    return streams.on_land(heights)


class _Streams:
    """What the stream-power law needs to know of one level's rock."""

    def __init__(
        self,
        level: Canvas,
        before: Floats,
        floor: Floats,
        rock: Rock,
        erodibility: float,
        talus: float,
    ) -> None:
        self._level, self._land, self._exits = level, before > 0, level.exits(before)
        self._floor = level.fitted(floor, linear_weights).ravel()
        self._least = np.float32(LEAST_SLOPE / level.across)
        self._hillside = rock.hillside.ravel()
        self._resistance = (rock.hardness * rock.grain / np.float32(erodibility)).ravel()
        self._steepest = (0.7 + 0.3 * rock.hardness) * rock.grain * np.float32(talus / level.across)
        # On a plain that sloped evenly, rivers would run dead straight.
        self._gentlest = (rock.grain * rock.grain * rock.grain * (self._least * 4)).ravel()

    def on_land(self, heights: Floats) -> Floats:
        """The coast does not move: land stays above 0, and the sea at it."""
        kept: Floats = np.maximum(heights, self._least) * self._land
        return kept

    def steady_state(self, heights: Floats, risen: Floats, chance: Floats) -> Floats:
        """The surface that today's rivers would leave, given time."""
        level = self._level
        order, receiver, beside, is_diagonal, area = route_flow(
            heights, self._exits, chance, wrap=level.wrap
        )
        trunk = np.minimum(area / np.float32(TRUNK_SHARE * level.across**2), 12) + 1
        area += self._hillside
        area *= trunk
        give = np.divide(self._resistance, np.sqrt(area, out=area), out=area)
        limits = self._steepest.ravel(), self._floor, self._gentlest, BEYOND_EDGE * level.across
        steady = incise(order, receiver, beside, is_diagonal, risen.ravel(), give, *limits)
        steady = steady.reshape(level.shape)
        slump(steady, self._steepest * np.float32(WALL), level.wrap)
        return steady


def _refined(heights: Floats, level: Canvas) -> Floats:
    rows, columns = np.indices(level.shape, np.float32, sparse=True)
    down, east = (level.noise(way, level.across / 3) * np.float32(WARP) for way in ("down", "east"))
    return warped(level.fitted(heights), rows + down, columns + east, level.wrap)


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
        smooth = broad.softened(land + (filled - land) * np.float32(0.7), 5)
        self.shape = smooth * np.float32(0.85) + np.sqrt(smooth) * np.float32(LOWLAND_LIFT)
        self._goal = broad.softened(land, 10) + np.float32(0.02)
        self._margin = margin / canvas.across
        self._gain = np.ones_like(land)
        self._scale = np.float32(1 + erodibility / 2)
        self._own_detail = 1 - smoothstep(np.array(strength * 1.6, np.float32))

    def on(self, level: Canvas, before: Floats) -> Floats:
        smooth = np.maximum(level.fitted(self.shape), 0) * smoothstep(before * 70 + np.float32(0.3))
        shape = smooth + (np.maximum(before, 0) - smooth) * self._own_detail
        return (shape * level.fitted(self._gain) + np.float32(0.003)) * self._scale

    def correct(self, level: Canvas, heights: Floats) -> None:
        broad = self._broad
        home = level.inside(round(self._margin * level.across))
        peak = heights[home].max(initial=np.float32(0.05))
        self._scale = min(self._scale / np.sqrt(peak), np.float32(40))
        reached = broad.softened(broad.fitted(level.softened(heights), linear_weights), 10)
        reached = np.maximum(reached, 0) * (self._goal.max() / max(reached.max(), np.float32(1e-3)))
        short = np.sqrt(self._goal / (reached + np.float32(0.02)))
        self._gain = np.clip(self._gain * short, 0.2, 2.5)
