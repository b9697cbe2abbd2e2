"""A landscape's setting: its scale, its sources of chance, and which country lies where."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from terrain.arrays import Floats
from terrain.land.countries import USUAL_EXTENT, Country, countries_of
from terrain.land.curves import soft_clip
from terrain.land.erosion.local.blocks import Blocks
from terrain.land.erosion.local.chance import Chance
from terrain.land.erosion.local.folds import (
    FRONT_WIDTH,
    GRAINS,
    Folds,
    basins,
    phase_of,
    wavelength,
)
from terrain.land.erosion.local.stencils import F, blur, enlarged, smoothstep
from terrain.land.erosion.local.strata import COLUMNS, Column
from terrain.land.quadtree.window import Outline, Window
from terrain.land.shaping.methods import Spectrum
from terrain.recipe.ground import Ground

ROOT_LEVEL, VALLEY_LEVEL = 5, 7  # where trunk rivers are routed, and where their valleys are cut
ROOT_BLOCK, COARSE_BLOCK = 32, 16  # points a side
# Of the levels below the first, and whether the origin lies in the middle of one. The last holds
# for all the rest. They nest, so that a map of the home square reads few points in vain.
FINER_BLOCKS = (16, True), (16, True), (32, False), (64, True)
BLUR_GAIN = 2.55  # restores the deviation of white noise, times the root of the blurs
CREST_WIDTH, WIDEST_HILLSIDE = 32, 400  # metres
MOST_VAST = 4  # with more, a continent looks flat from above
MORE_RANGES = 3, 12  # a map this many times the usual extent has one more of each
CRESTS_ASIDE = -0.3, -0.2, 0.2, 0.3  # wavelengths from the middle of the home square
FRONT_BENDING = F(0.086)  # of a basin's line, in wavelengths
NO_BASINS = np.array(-9, F)  # as a share of plains; the user's own land has none of ours
BELT_EDGE = F(3.5)  # steepens the change from one belt of rock to the next
BORDER_SHARPNESS = 1.6  # between the regions of a mixed landscape
VIGOUR_RANGE = 0.62, 1.5  # from smooth upland to badland, beside a country's usual dissection
VIGOUR_CONTRAST, VIGOUR_DECAY = F(0.55), 1.02
DRIFT, FARTHEST_DRIFT = F(0.85), 1  # root cells
Choice = TypeVar("Choice")


class Geology:
    def __init__(self, ground: Ground, home: Outline) -> None:
        self.ground, self.home = ground, home
        self.first = max(VALLEY_LEVEL, home.level)  # the level at which the streams are fixed
        self.period = home if ground.wrap else None
        self.countries = countries_of(ground)
        self.typical = Country(
            *(F(sum(each) / len(each)) for each in zip(*self.countries, strict=True))
        )
        self.more_ranges = sum(ground.extent > times * USUAL_EXTENT for times in MORE_RANGES)
        down, east = self.one_of("grain", GRAINS)
        self.grain = down * (1 + self.more_ranges), east * (1 + self.more_ranges)
        # A wrapped world must hold whole ranges. Quarters keep the period whole at every level.
        self.spread = 1 if ground.wrap else round(float(self.typical.spread) * 4) / 4
        self._shift = F(self.one_of("crest", CRESTS_ASIDE) - sum(self.grain) / self.spread / 2)
        # A wrapped field cannot be coarser than its period's own level.
        self.regions = Blocks(max(ROOT_LEVEL, home.level), 4 * ROOT_BLOCK, self._regions)
        self.beds = Blocks(self.regions.level, 4 * ROOT_BLOCK, self._beds)

    @property
    def has_basins(self) -> bool:
        """Whether any of its kinds has fans and playas."""
        return any(each.faulting for each in self.countries)

    @cached_property
    def column(self) -> Column:
        """The level beds of its plateaus."""
        return self.one_of("column", COLUMNS)

    def cell(self, level: int) -> float:
        """Metres."""
        return self.ground.extent / self.home.cells_across(level)

    def coarseness(self, level: int) -> F:
        """Near 0 at a level that shows how soil rounds a crest, and near 1 at one that cannot."""
        square = self.cell(level) * self.cell(level)
        return F(square / (square + CREST_WIDTH * CREST_WIDTH))

    def vastness(self, level: int) -> F:
        """1 at a level that shows single hillsides, and more where a cell holds whole mountains.
        Such a level raises their crests less, or a continent's would stand 11 km high."""
        cells = self.cell(level) / WIDEST_HILLSIDE
        return F(min(max(cells * cells, 1), MOST_VAST))

    def chance(self, stream: str) -> Chance:
        return Chance(self.ground.seed, f"landscape {stream}", self.period)

    def one_of(self, stream: str, choices: Sequence[Choice]) -> Choice:
        """The same for the whole plane."""
        pick = self.chance(stream).uniform(Window(VALLEY_LEVEL, 0, 0, 1, 1)).item()
        return choices[int(pick * len(choices))]

    def noise(self, stream: str, window: Window, blurs: int) -> Floats:
        """Gaussian, with a deviation near 1, and smooth over about `blurs` cells."""
        outer = window.grown(blurs)
        smooth = blur(self.chance(stream).normal(outer), blurs)
        return outer.cut(smooth, window) * F(BLUR_GAIN * math.sqrt(blurs))

    def broad_noise(self, stream: str, window: Window, coarser: int) -> Floats:
        """The same, but of a level this much coarser."""
        coarse = window.covering(max(window.level - coarser, self.home.level))
        return enlarged(self.noise(stream, coarse, 1), coarse, window)

    def field(self, stream: str, window: Window, main: int, decay: float) -> Floats:
        """Fractal, with its largest features at the level `main`."""
        return self.chance(stream).field(Spectrum(main, decay), window)

    def near_corners(self, window: Window, reach: int) -> Floats:
        """1 at the corners that the user has set, and 0 from a little over `reach` cells away."""
        if self.ground.corners is None:
            return np.zeros((), F)
        _, rows, columns = self.home.at(window.level)
        south, east = (
            smoothstep(F(1.4) - np.minimum(abs(numbers), abs(numbers - last)).astype(F) / reach)
            for numbers, last in ((window.row_numbers(), rows), (window.column_numbers(), columns))
        )
        return south[:, None] * east

    def rainfall(self, window: Window) -> Floats:
        return np.full((window.rows, window.columns), Traits(self, window).rainfall, F)

    def drawn_rivers(self, window: Window) -> Floats:
        """The cells that each point of the first level counts as draining, where an edit says."""
        return np.zeros((), F)

    def phase(self, window: Window) -> Floats:
        """Whole numbers along the ranges, before they bend. One crosses the home square."""
        return phase_of(self.grain, window, self.period, self.spread) + self._shift

    def bends(self, window: Window) -> Floats:
        """A broad field that turns the grain."""
        return self.field("bends", window, 1 + self.more_ranges, 1.6)

    def _beds(self, inner: Window) -> Floats:
        """The belts of texture, the dip, the massive rock, and then the planes of `Folds`."""
        window = inner.grown(1)
        plains = NO_BASINS if self.ground.is_steered else Traits(self, window).plains
        folds = Folds.of(
            self.phase(window) + self.bends(window) * (FRONT_BENDING / self.spread),
            self.field("basins", window, self.more_ranges, 1.7) / self.spread,
            plains,
            self.field("facies", window, 2 + self.more_ranges, 1),
            wavelength(self.grain, VALLEY_LEVEL, self.period) * self.spread,
            F(2.0 ** (VALLEY_LEVEL - window.level)),
        )
        soft = np.minimum(folds.past_front / FRONT_WIDTH + 1, 1)  # a basin's valleys are small
        belts = np.maximum(self.field("texture", window, 2, 1.1), soft)
        dip, massive = self.field("dip", window, 2, 1.3), self.field("massive", window, 2, 0.6)
        return window.cut(np.stack((belts, dip, massive, *folds)), inner)

    def _regions(self, window: Window) -> Floats:
        """The vigour of erosion, and then each country's share."""
        least, most = VIGOUR_RANGE
        vigour = self.field("vigour", window, 1, VIGOUR_DECAY) * VIGOUR_CONTRAST
        planes = [smoothstep(vigour + F(0.5)) * F(most - least) + F(least)]
        if len(self.countries) > 1:
            claims = [self.field(f"region {n}", window, 1, 1.5) for n in range(len(self.countries))]
            weights = smoothstep(
                (np.stack(claims) - np.max(claims, axis=0)) * F(BORDER_SHARPNESS) + 1
            )
            planes += list(weights / sum(weights))
        return np.stack(planes)


class Traits:
    """The country in a window. A trait is one number, or an array where kinds are mixed."""

    def __init__(self, geology: Geology, window: Window) -> None:
        self._geology, self._window = geology, window
        self._coarse = window.covering(geology.regions.level)

    def __getattr__(self, name: str) -> Floats:
        values = [getattr(each, name) for each in self._geology.countries]
        trait: Floats = values[0]
        if len(values) > 1:
            shares = zip(self._regions[1:], values, strict=True)
            trait = self._enlarged(np.asarray(sum(share * value for share, value in shares)))
        setattr(self, name, trait)
        return trait

    @cached_property
    def vigour(self) -> Floats:
        return self._enlarged(self._regions[0])

    @cached_property
    def texture(self) -> Floats:
        """Belts of rock with sharp borders: 1 where its valleys are small and close, -1 where they
        are few and large."""
        belts = self._enlarged(self._beds[0])
        return smoothstep(belts * BELT_EDGE - 1) - smoothstep(-belts * BELT_EDGE - 1)

    @cached_property
    def dip(self) -> Floats:
        """How far the beds lie off the level, with a deviation near 1."""
        return self._enlarged(self._beds[1])

    @cached_property
    def massive(self) -> Floats:
        """How few joints the rock has for water to work at, with a deviation near 1."""
        return self._enlarged(self._beds[2])

    @cached_property
    def folds(self) -> Folds:
        return Folds(*map(self._enlarged, self._beds[3:]))

    @cached_property
    def basins(self) -> Floats:
        return basins(self.folds.past_front)

    @cached_property
    def drift(self) -> Floats:
        """Cells south and east that the root level's points stray in level beds, where a gorge's
        long walls would show the grid's bearings."""
        ways = [self._geology.noise(f"drift {way}", self._window, 2) for way in ("south", "east")]
        return soft_clip(np.stack(ways) * DRIFT, FARTHEST_DRIFT) * self.strata

    def stacked(self, *names: str) -> Floats:
        """For a kernel: [trait, row, column], with a single row if all rows are alike."""
        rows = self._window.rows if len(self._geology.countries) > 1 else 1
        stack = np.empty((len(names), rows, self._window.columns), F)
        for number, name in enumerate(names):
            stack[number] = getattr(self, name)
        return stack

    @cached_property
    def _regions(self) -> Floats:
        return self._geology.regions.read(self._coarse)

    @cached_property
    def _beds(self) -> Floats:
        return self._geology.beds.read(self._coarse)

    def _enlarged(self, values: Floats) -> Floats:
        return enlarged(values, self._coarse, self._window)
