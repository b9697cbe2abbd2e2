"""The rock that a landscape is cut from: where it stands high, and how hard it is."""

from typing import NamedTuple

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.countries import Country, usual_sea
from terrain.land.curves import quantile, soft_clip
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.chance import Chance
from terrain.land.erosion.local.folds import HOGBACK_HALF_WIDTH, basins, phase_of, wavelength
from terrain.land.erosion.local.geology import COARSE_BLOCK, VALLEY_LEVEL, Geology, Traits
from terrain.land.erosion.local.stencils import F, smoothstep
from terrain.land.quadtree.window import Window
from terrain.land.shaping.methods import MIDPOINTS, Spectrum, decay_of, raw_field
from terrain.land.shaping.shapes import SHAPES, across, shaped
from terrain.land.surface import Surface
from terrain.recipe.ground import NOISE_METHODS

# Each seed has two sets of faults, none of them along the grid.
FAULT_SETS = ((4, 1), (-2, 3)), ((1, 4), (3, -2)), ((3, 2), (-1, 4)), ((2, 3), (4, -1))
FAULT_BENDING, FAULT_KINKS = F(0.16), F(0.008)  # of the way from one to the next
CRUSHED_WIDTH, CRUSHED_SLOPE = F(1.6), F(0.5)  # of the groove along one; cells, on each side
DEEPEST_GROOVE = F(0.35)  # of the rock's height
RAGGED_COAST = 0.92  # of the usual decay
SWELL = 0.5  # how far land is drawn into the home square
BENDING, FAULT_STRAIGHTNESS = F(0.15), F(0.1)  # of a range's line, in wavelengths
FRONT_STEEPNESS, BACK_STEEPNESS = F(7), F(3.4)  # of a tilted block, in heights for each wavelength
BLOCK_MIDDLE, BLOCK_WIDTH = F(0.27), F(0.68)  # wavelengths behind its front
CANYON_NOTCH = F(0.028)  # the same
PLAYA = F(0.05)  # the share of the way from range to range that no gravel reaches
RIB, RIB_WIDTH = F(0.3), F(0.22)  # of the relief, and of the way from one to the next
HOGBACK_SLOPE, HIGHEST_HOGBACK = F(0.4), F(0.21)  # the second is of the relief
UNBROKEN = 1.2  # cells that a hogback's crest is widened by for the roots, lest rivers slip through
RAGGED_FRONT = F(0.3)  # cells
APRON_HEIGHT = F(0.56)  # of the relief
PEDIMENT, FOOTHILLS = F(0.07), F(0.79)  # of that: the basin's own floor, and the rock under a range
BURIED = F(0.02)  # of the relief: the gravel over that floor
CRUSHED_WEAKNESS, SOFTEST = F(0.6), F(0.25)
HARD_BEDS_STAND = F(0.3)  # how much higher, for each unit of hardness
SEA_SLOPE, DEEPEST_SEA = F(0.35), 0.3  # of the relief
UPLAND = F(0.035)  # of the relief
BASIN_FLOOR = F(0.13)  # of the height of the lowest country elsewhere
SUMMIT_SHARE = F(0.9)  # of the height of a shape that has a summit of its own


class Rock(NamedTuple):
    heights: Floats  # metres, as if no river had cut it; the sea floor is below 0
    hardness: Floats  # near 1
    floor: Floats  # metres; between faulted ranges, no river runs lower
    apron: Floats  # metres above the basin's floor, to which gravel is banked against a range
    hogbacks: Floats  # metres that they add, once the valleys are cut


class Structure(NamedTuple):
    """Smooth fields with a deviation near 1, and the waves across and along the ranges."""

    massifs: Floats  # where the land has been lifted
    bends: Floats  # broad, and turn the grain
    kinks: Floats  # fine
    phase: Floats
    strike: Floats


def wave(phase: Floats) -> Floats:
    """1 at whole numbers, falling straight to 0 halfway between."""
    height: Floats = 1 - np.abs(phase - np.rint(phase)) * 2
    return height


def _ranges(structure: Structure, country: Traits) -> tuple[Floats, Floats]:
    """The height of the folds or tilted blocks, from 0 to 1, and of the gravel round a block."""
    massifs, _, kinks, phase, strike = structure
    behind = phase + kinks * F(0.008)  # wavelengths from a block's front
    behind -= np.floor(behind)
    canyon = wave(strike * 2 + kinks * F(0.22))  # 1 where one notches the front
    front = (behind - smoothstep(canyon * 2 - 1) * CANYON_NOTCH) * FRONT_STEEPNESS
    back = ((BLOCK_WIDTH + (kinks * 2 + massifs) * F(0.04) - behind) * BACK_STEEPNESS).clip(0, 1)
    block = front.clip(0, 1) * back * (back * F(0.7) + F(0.3))
    fold = smoothstep(wave(phase + kinks * F(0.03)) * F(0.9) + F(0.08))
    uplift, foot = smoothstep(massifs * F(0.26) + F(0.62)), wave(behind - BLOCK_MIDDLE)
    ranges = (fold + (block - fold) * country.faulting) * uplift
    foot = np.maximum(foot - PLAYA, 0) / (1 - PLAYA)
    return ranges, foot * np.sqrt(uplift) * APRON_HEIGHT


def _hardness(structure: Structure, country: Traits, spread: float) -> tuple[Floats, Floats]:
    """Two sets of beds, which show only in some districts. The hardest also stand up as ribs,
    whose heights come second, in reliefs."""
    massifs, bends, kinks, phase, _ = structure
    # Whole multiples, since the phase starts again at each range.
    thick = wave(phase * round(3 * spread) + kinks * F(0.07))
    thin = wave(phase * round(7 * spread) + massifs * F(0.3))
    district = smoothstep(bends * F(0.6) + F(0.4)) * country.beds
    hardness = 1 + (thick + thin * F(0.7) - F(0.85)) * district
    ribs = np.maximum(thick - (1 - RIB_WIDTH), 0) * district * district
    return np.maximum(hardness + kinks * F(0.08), SOFTEST), ribs * (RIB / RIB_WIDTH)


class Bedrock:
    """From the seed, or else from the user's own `steered` surface."""

    def __init__(self, geology: Geology, steered: Surface | None) -> None:
        self.geology, self.steered, ground = geology, steered, geology.ground
        self._shape = SHAPES[ground.shape]
        self.blocks = Blocks(VALLEY_LEVEL, COARSE_BLOCK, self._planes, is_centred=False)
        self.sea_share = 0.0  # of the home square, where that is ours to decide
        if steered is not None:
            self.has_sea, self.base_level = steered.lowest <= 0, F(max(0, steered.lowest))
            return
        sea = usual_sea(ground) if ground.sea is None else ground.sea
        if sea < self._shape.least_sea:
            raise TerrainError(
                f"--sea {sea:g} leaves too little water around --shape {ground.shape}; "
                f"give at least {self._shape.least_sea:g}."
            )
        base = self._base(geology.home.window(VALLEY_LEVEL))
        # The rest of the sea's share is drowned valleys.
        open_sea = sea - float(geology.typical.drowning) * min(sea, 1 - sea)
        self._shore, self._top = quantile(base, max(open_sea, self._shape.least_sea)), base.max()
        self.sea_share, self.has_sea, self.base_level = sea, sea > 0, F(0)

    def at(self, window: Window) -> Rock:
        if window.level == self.blocks.level:
            return Rock(*self.blocks.read(window))
        return self._rock(window)

    def _planes(self, window: Window) -> Floats:
        return np.stack(self._rock(window))

    def _rock(self, window: Window) -> Rock:
        country = Traits(self.geology, window)
        structure = self._structure(window, country)
        hardness, ribs = _hardness(structure, country, self.geology.spread)
        crushed = self._crushed(window, structure, country)
        hardness *= 1 - crushed * CRUSHED_WEAKNESS
        if self.steered is not None:
            return Rock(self.steered.heights(window), hardness, *np.zeros((3, *hardness.shape), F))

        rise = (self._base(window) - self._shore) / max(self._top - self._shore, F(1e-6))
        if not self.has_sea:
            rise = soft_clip(rise - F(0.5), 0.5) + F(0.9)
        land = np.maximum(rise, 0)
        inland = land / (land + country.shore) * (1 + country.shore)
        ranges, apron = _ranges(structure, country)
        swell = smoothstep(structure.massifs * F(0.16) + soft_clip(land, 1.2) * F(0.45) + F(0.3))
        high = swell + (ranges - swell) * country.ridges
        high *= 1 - country.plains * (1 - high)

        heights = country.lowland + (1 - country.lowland) * high
        sunk = basins(country.folds.past_front + structure.kinks * RAGGED_FRONT) * country.sinking
        heights += (country.lowland * BASIN_FLOOR - heights) * sunk
        heights = (heights + ribs * (1 - sunk)) * inland
        cell = F(self.geology.cell(VALLEY_LEVEL)) / country.relief
        groove = np.minimum(cell * (CRUSHED_WIDTH * CRUSHED_SLOPE), heights * DEEPEST_GROOVE)
        heights -= groove * crushed * ((1 - country.faulting) * (1 - country.strata))
        hogbacks = country.folds.hogbacks(UNBROKEN * (window.level < VALLEY_LEVEL))
        hogbacks *= np.minimum(cell * (HOGBACK_HALF_WIDTH * HOGBACK_SLOPE), HIGHEST_HOGBACK)
        hogbacks *= smoothstep(land * 12) * country.hogbacks
        heights *= 1 + (hardness - 1) * country.beds * HARD_BEDS_STAND
        if (summit := self._shape.summit) is not None:
            x, y = across(window, self.geology.home, wrap=self.geology.ground.wrap)
            cone = summit(np.sqrt(x * x + y * y)) * smoothstep(land * 4)
            heights += (cone - heights) * SUMMIT_SHARE
            hogbacks *= 0
        apron *= inland * country.faulting
        heights += apron * (PEDIMENT + smoothstep(ranges * 3) * FOOTHILLS)
        heights += soft_clip(np.minimum(rise, 0) * SEA_SLOPE, DEEPEST_SEA)
        floor = apron * PEDIMENT + (country.lowland + BURIED) * inland * country.faulting
        metres = (each * country.relief for each in (floor, apron, hogbacks))
        return Rock(heights * country.relief, hardness, *metres)

    def uncut(self, heights: Floats, base: Floats, country: Traits) -> Floats:
        """The rock's heights, raised in a hollow so that its rivers still run in valleys."""
        upland = np.minimum(base * F(0.5), country.relief * UPLAND) * (1 - country.perch)
        is_raised = (1 - country.faulting) * (self.steered is None)
        least = base * F(0.9) + (base * F(0.1) + upland) * is_raised
        return np.where(heights > 0, np.maximum(heights, least), heights)

    def boldness(self, country: Traits | Country) -> Floats:
        """Of the cliffs and benches. The user's own heights are not stepped."""
        boldness: Floats = country.strata * (self.steered is None)
        return boldness

    def _structure(self, window: Window, country: Traits) -> Structure:
        geology, finer = self.geology, self.geology.more_ranges
        massifs = soft_clip(geology.field("massifs", window, 1 + finer, 0.9), 2.5)
        bends, kinks = geology.bends(window), geology.field("kinks", window, 3 + finer, 0.9)
        bending = BENDING - country.faulting * FAULT_STRAIGHTNESS
        down, east = geology.grain
        phase = geology.phase(window) + bends * (bending / geology.spread)
        strike = phase_of((2 * east, -2 * down), window, geology.period)
        return Structure(massifs, bends, kinks, phase, strike + massifs * F(0.3) + bends * F(0.5))

    def _crushed(self, window: Window, structure: Structure, country: Traits) -> Floats:
        """1 along a fault. Each set shows only in some districts."""
        geology, crushed = self.geology, np.zeros_like(structure.kinks)
        width = max(CRUSHED_WIDTH, F(0.9 * 2.0 ** (VALLEY_LEVEL - window.level)))
        sets, times = geology.one_of("faults", FAULT_SETS), 1 + geology.more_ranges
        districts = country.dip, country.folds.facies
        for (down, east), way, district in zip(sets, (1, -1), districts, strict=True):
            faults = down * times, east * times
            phase = phase_of(faults, window, geology.period) + structure.kinks * FAULT_KINKS
            phase += structure.bends * (FAULT_BENDING * way)
            aside = np.abs(phase - np.rint(phase)) * wavelength(
                faults, VALLEY_LEVEL, geology.period
            )
            own = (1 - aside / width) * smoothstep(district * F(0.9) + F(0.3))
            crushed = np.maximum(crushed, own)
        return crushed

    def _base(self, window: Window) -> Floats:
        ground, period = self.geology.ground, self.geology.period
        main = 0 if ground.shape == "none" else self._shape.grain
        spectrum = Spectrum(main, decay_of(ground) * RAGGED_COAST)
        if ground.method in (*MIDPOINTS, *NOISE_METHODS):
            field = raw_field(ground, period, spectrum, window.level).heights(window)
        else:
            field = Chance(ground.seed, "land", period).field(spectrum, window)
        x, y = across(window, self.geology.home, wrap=ground.wrap)
        return shaped(self._shape, field, x, y, 0 if period else SWELL)
