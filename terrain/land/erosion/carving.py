"""Stream-power erosion, from a coarse lattice to the finest.

Coarse levels settle where the main rivers run, cheaply; each finer one adds tributaries. Heights
here have their base at 0 and their peak at 1.
"""

import math

import numpy as np

from terrain.land.canvas import Canvas
from terrain.land.curves import smoothstep
from terrain.land.erosion.geology import BROAD_CELLS, Geology
from terrain.land.erosion.sculpt import incise, slump, warped
from terrain.land.grid import linear_weights
from terrain.land.water.flow import drain
from terrain.land.water.lakes import spill_levels
from terrain.land.window import Floats
from terrain.progress import report
from terrain.recipe.ground import Ground

STEPS = (20, 16, 8, 6, 3, 2)  # by level, from the coarsest; any finer level takes the last
COARSEST_CELLS = 32
LEAST_SLOPE = 0.004  # heights of the peak across the home square
TRUNK_SHARE = 0.0004  # rivers that drain more of the map than this cut deeper still
BEYOND_EDGE = 0.15  # how far a river that leaves the map is taken to run on
LOWLAND_LIFT = 0.11  # so that lowlands are worn into low hills, not left blank
CREEP = 0.5  # the share of a blur that each step applies, as soil creeps downhill
WARP = 0.9  # cells; without it, rivers run straight along the grid


def carve(
    ground: Ground, canvas: Canvas, start: Floats, floor: Floats, home: Floats, peak: float
) -> Floats:
    """The eroded heights. None falls below `floor`; `home` is 1 inside the margin, else 0."""
    softness = 0.02 + 34 * ground.strength * ground.strength * ground.strength
    talus = np.float32(math.tan(math.radians(ground.steepness))) * ground.extent / peak
    uplift = _Uplift(canvas, start, home, ground.strength, softness)
    geology = Geology(canvas, uplift.shape, ground.valley_size)
    halvings = max(0, int(canvas.across / COARSEST_CELLS * 1.4).bit_length() - 1)

    heights = None
    for number in range(halvings + 1):
        report("Eroding", 0.6 * 3.0 ** (number - halvings))
        level = canvas.coarser(canvas.across / 2 ** (halvings - number))
        before, rock = level.fitted(start, linear_weights), geology.on(level)
        land, lowest = before > 0, level.fitted(floor, linear_weights).ravel()
        heights = before * np.float32(0.6) if heights is None else _refined(heights, level)
        least = np.float32(LEAST_SLOPE / level.across)
        resistance = (rock.hardness * rock.grain / np.float32(softness)).ravel()
        steepest = (
            (0.7 + 0.3 * rock.hardness) * rock.grain * np.float32(talus / level.across)
        ).ravel()
        # On a plain that sloped evenly, rivers would run dead straight.
        gentlest = (rock.grain * rock.grain * rock.grain * (least * 4)).ravel()
        exits, trunk = level.exits(before), np.float32(TRUNK_SHARE * level.across**2)
        steps = STEPS[min(number, len(STEPS) - 1)] if number < halvings or number > 3 else 6
        for step in range(steps):
            if step % 4 == 0:
                risen, chance = uplift.on(level, before).ravel(), level.chance(f"flow {step}")
            heights = np.maximum(heights, least) * land
            order, receiver, beside, slanted, area = drain(heights, exits, chance, wrap=level.wrap)
            power = (area + rock.hillside.ravel()) * (1 + np.minimum(area / trunk, 12))
            steady = incise(
                order,
                receiver,
                beside,
                slanted,
                risen,
                resistance / np.sqrt(power),
                steepest,
                lowest,
                gentlest,
                BEYOND_EDGE * level.across,
            ).reshape(level.shape)
            slump(steady, steepest.reshape(level.shape) * np.float32(1.7), level.wrap)
            is_last = number == halvings and step == steps - 1
            heights += (steady - heights) * np.float32(0.75 if is_last else 0.5)
            heights += (level.softened(heights) - heights) * np.float32(CREEP)
            if step % 4 == 3:
                uplift.correct(level, heights)
    assert heights is not None
    eroded: Floats = np.maximum(heights, least) * land
    return eroded


def _refined(heights: Floats, level: Canvas) -> Floats:
    rows, columns = np.indices(level.shape, np.float32, sparse=True)
    down, east = (level.noise(way, level.across / 3) * np.float32(WARP) for way in ("down", "east"))
    return warped(level.fitted(heights), rows + down, columns + east, level.wrap)


class _Uplift:
    """Where the rock would stand with no erosion. It is raised until the worn land has the
    large shapes and the peak of the land that it started from."""

    def __init__(
        self, canvas: Canvas, start: Floats, home: Floats, strength: float, softness: float
    ) -> None:
        self._broad = broad = canvas.coarser(BROAD_CELLS)
        middle = canvas.coarser(2 * BROAD_CELLS)
        land = broad.fitted(middle.softened(middle.fitted(np.maximum(start, 0), linear_weights)))
        land = np.maximum(land, 0) * (broad.fitted(start, linear_weights) > 0)
        # A basin with no uplift of its own would only fill, dead flat.
        order, receiver, *_ = drain(land, broad.exits(land), broad.chance("flow"), wrap=broad.wrap)
        filled = spill_levels(land.flatten(), order, receiver).reshape(land.shape)
        smooth = broad.softened(land + (filled - land) * np.float32(0.7), 5)
        self.shape = smooth * np.float32(0.85) + np.sqrt(smooth) * np.float32(LOWLAND_LIFT)
        self._goal = broad.softened(land, 10) + np.float32(0.02)
        self._home = home
        self._gain = np.ones_like(land)
        self._scale = np.float32(1 + softness / 2)
        self._own_detail = 1 - smoothstep(np.array(strength * 1.6, np.float32))

    def on(self, level: Canvas, before: Floats) -> Floats:
        smooth = np.maximum(level.fitted(self.shape), 0) * smoothstep(before * 70 + np.float32(0.3))
        shape = smooth + (np.maximum(before, 0) - smooth) * self._own_detail
        return (shape * level.fitted(self._gain) + np.float32(0.003)) * self._scale

    def correct(self, level: Canvas, heights: Floats) -> None:
        broad = self._broad
        peak = max((heights * level.fitted(self._home, linear_weights)).max(), np.float32(0.05))
        self._scale = min(self._scale / np.sqrt(peak), np.float32(40))
        reached = broad.softened(broad.fitted(level.softened(heights), linear_weights), 10)
        reached = np.maximum(reached, 0) * (self._goal.max() / max(reached.max(), np.float32(1e-3)))
        short = np.sqrt(self._goal / (reached + np.float32(0.02)))
        self._gain = np.clip(self._gain * short, 0.2, 2.5)
