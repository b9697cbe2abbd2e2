"""A landscape: its levels, each made from the one above, and the streams that they share."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from terrain.arrays import Floats
from terrain.land.base import control_of, unrounded_land
from terrain.land.erosion.local import streams
from terrain.land.erosion.local.bedrock import DEEPEST_SEA, Bedrock
from terrain.land.erosion.local.blocks import Blocks, build_side_by_side
from terrain.land.erosion.local.channels import network_window
from terrain.land.erosion.local.geology import (
    COARSE_BLOCK,
    FINER_BLOCKS,
    ROOT_BLOCK,
    ROOT_LEVEL,
    VALLEY_LEVEL,
    Geology,
)
from terrain.land.erosion.local.levels import (
    FIRST_MARGIN,
    Reader,
    doubled_window,
    first_level,
    next_level,
    parent_of,
)
from terrain.land.erosion.local.schedules import growth
from terrain.land.erosion.local.sharpening import sharpened
from terrain.land.erosion.local.stencils import F
from terrain.land.erosion.local.surveyed import surveyed_level
from terrain.land.erosion.local.trunks import fetch_setting, route_trunks
from terrain.land.erosion.local.valleys import MARGIN as VALLEY_MARGIN
from terrain.land.erosion.local.valleys import cut_first_valleys, fetch_roots, sea_rise
from terrain.land.erosion.local.volcanoes import volcanics
from terrain.land.quadtree.refine import Lattice, Rule, cubic
from terrain.land.quadtree.window import Outline, Window
from terrain.land.shaping.methods import Spectrum
from terrain.land.surface import Surface, with_headroom
from terrain.recipe.ground import Ground
from terrain.strips import strips_of

FINEST_CELL = 0.5  # metres; below this, float32 heights are too coarse to say which way is down
GRAVEL = 0.006  # the roughness of finer levels, as a share of a cell
PEAK_LEVELS = 2  # below the first, the peak is measured against --relief
PEAK_TRIES, PEAK_MISS = 3, 0.02  # the second is the share of the relief that is close enough
SURVEYED_STRENGTH = 0.6  # a detailed model is worn this much less
TALLEST = 1.85  # of the usual summit, or home's; hardly any peak of the endless plane is higher
BAND_CELLS = 2**22  # a larger window is read in bands, so that its blocks fit in the cache
# Points of the root level and of the streams that a map of the home square goes on to read. One
# piece costs less than the square and then four sides, each with its margins.
ROOTS_AROUND_HOME, STREAMS_AROUND_HOME = 58, 72
HEIGHTS, AREA, SEDIMENT = range(3)


def landscape_of(ground: Ground, outline: Outline | None) -> "Landscape":
    if (control := control_of(ground)) is None:
        return Landscape(ground, outline, None, False)
    return Landscape(
        ground, outline, unrounded_land(ground, outline), control.is_detailed(ground.sketch)
    )


def _whole_blocks(points: int) -> int:
    return -(-points // COARSE_BLOCK) * COARSE_BLOCK


def _around_home(geology: Geology) -> int:
    """The points of the first level that those streams read."""
    return STREAMS_AROUND_HOME + _whole_blocks(streams.margin(geology))


def _first_blocks(bedrock: Bedrock) -> Blocks:
    """In three stages, so that threads repeat the margin of only one at a time."""
    geology = bedrock.geology
    route, prepare = partial(route_trunks, bedrock), partial(fetch_setting, geology)
    roots = Blocks(ROOT_LEVEL, ROOT_BLOCK, route, prepare)
    rock_around_home = _around_home(geology) + _whole_blocks(FIRST_MARGIN) + VALLEY_MARGIN
    # The trunks are nearly all margin, so one thread routes them while another makes the rock.
    build_side_by_side(
        (roots, geology.home.window(ROOT_LEVEL).grown(ROOTS_AROUND_HOME)),
        (bedrock.blocks, geology.home.window(VALLEY_LEVEL).grown(rock_around_home)),
    )
    cut = partial(cut_first_valleys, bedrock, roots, sea_rise(bedrock, roots))
    valleys = Blocks(geology.first, COARSE_BLOCK, cut, partial(fetch_roots, roots))
    wear = partial(first_level, geology, valleys.read)
    return Blocks(
        geology.first, COARSE_BLOCK, wear, lambda at: valleys.fetch(at.grown(FIRST_MARGIN))
    )


class Landscape:
    def __init__(
        self,
        ground: Ground,
        outline: Outline | None,
        steered: Surface | None,
        is_detailed: bool,
        setting: type[Geology] = Geology,
    ) -> None:
        """`steered` is the user's own ground. If it is detailed, its forms are kept as they are."""
        if steered is not None:
            outline = steered.home
            ground = replace(ground, relief=max(steered.highest - max(steered.lowest, 0), 0.01))
        if is_detailed:
            ground = replace(ground, strength=ground.strength * SURVEYED_STRENGTH)
        self.geology = geology = setting(ground, outline or Outline())
        self.first = geology.first
        self._base_level, self._scale, self._is_surveyed = F(0), F(1), is_detailed
        if steered is not None and is_detailed:
            self._ground = surveyed_level(geology, steered, self.first)
        else:
            bedrock = Bedrock(geology, steered)
            self._ground, self._base_level = _first_blocks(bedrock).read, bedrock.base_level
        square = geology.home.window(self.first)
        self._ground(square.grown(_around_home(geology)))
        self._stack_levels()

        home = self.plane(HEIGHTS, square)
        lowest = float(home.min())
        highest = float(self._peak(home, square)) + growth(geology) * (not is_detailed)
        is_free = not is_detailed and ground.corners is None
        if is_free and ground.relief is not None and self._scale_to(ground.relief):
            lowest = float(self.plane(HEIGHTS, square).min())
            highest = ground.relief + float(self._base_level)
        self.surface = self._surface(outline, lowest, highest, steered is None)
        if steered is not None and is_detailed:
            self.surface = replace(self.surface, flat_sea=steered.flat_sea)

    def reworked(self, geology: Geology, first_level: Reader) -> "Landscape":
        """Grown from an edited first level. Nothing is measured again."""
        other, old = copy(self), self.surface
        other.geology, other._ground, other._scale = geology, first_level, F(1)
        other._stack_levels()
        surface = other._surface(old.outline, old.lowest, old.highest, False)
        other.surface = replace(surface, bounds=old.bounds)
        return other

    def planes(self, window: Window) -> Floats:
        """All those of the first level."""
        return self._first_level(window)

    def plane(self, number: int, window: Window) -> Floats:
        """HEIGHTS, AREA or SEDIMENT, at any level from the first to the finest."""
        if window.level == self.first:
            return np.array(self._first_level(window)[number])
        read = partial(self._levels[window.level].read, planes=slice(number, number + 1))
        bands = strips_of(window.rows, window.columns, BAND_CELLS)
        if len(bands) == 1:
            return read(window).reshape(window.rows, window.columns)
        values = np.empty((window.rows, window.columns), F)
        for start, stop in bands:
            values[start:stop] = read(window.band(start, stop))[0]
        return values

    def _peak(self, heights: Floats, window: Window) -> F:
        """Volcanoes do not count, so that a plateau's beds keep their heights and colours."""
        if self.geology.typical.volcanism:
            heights = heights - volcanics(self.geology, window).rise * self._scale
        return F(heights.max())

    def _scale_to(self, relief: float) -> bool:
        """Make that home's peak, if it has one. Finer levels add to a crest whatever the first
        one's scale, so the peak is measured again."""
        window = self.geology.home.window(min(self.first + PEAK_LEVELS, self.finest))
        for _ in range(PEAK_TRIES):
            peak = self._peak(self.plane(HEIGHTS, window), window) - self._base_level
            if peak <= 0 or abs(peak - relief) < PEAK_MISS * relief:
                break
            self._scale *= F(relief / peak)
            self._stack_levels()
        return bool(peak > 0)

    def _stack_levels(self) -> None:
        geology = self.geology
        find = partial(streams.find_streams, geology, self._first_level)
        self.network = Blocks(self.first, COARSE_BLOCK, find, self._prepare_streams)
        self._levels: dict[int, Blocks] = {}
        above: Reader = self._first_level
        while not self._levels or geology.cell(max(self._levels)) > FINEST_CELL:
            level = self.first + 1 + len(self._levels)
            side, is_centred = FINER_BLOCKS[min(len(self._levels), len(FINER_BLOCKS) - 1)]
            build = partial(next_level, geology, above, self.network)
            self._levels[level] = Blocks(level, side, build, self._prepare, is_centred=is_centred)
            above = self._levels[level].read
        self.finest = max(self._levels)

    def _first_level(self, window: Window) -> Floats:
        planes = self._ground(window)
        if self._scale != 1:
            planes[HEIGHTS] = (planes[HEIGHTS] - self._base_level) * self._scale + self._base_level
        return planes

    def _halved(self, window: Window) -> Floats:
        return self.plane(HEIGHTS, doubled_window(window))[::2, ::2]

    def _prepare(self, window: Window) -> None:
        parent = parent_of(self.geology, window)
        if parent.level in self._levels:
            self._levels[parent.level].fetch(parent)
        self.network.fetch(network_window(doubled_window(parent), self.first))

    def _prepare_streams(self, window: Window) -> None:
        self._ground(window.grown(streams.margin(self.geology)))

    def _surface(
        self, outline: Outline | None, lowest: float, highest: float, is_endless: bool
    ) -> Surface:
        geology = self.geology
        *mipmaps, finest = (
            Lattice(level, partial(self.plane, HEIGHTS)) for level in (self.first, *self._levels)
        )
        # The first level has no lake beds, so only the coarsest maps show it.
        if not self._is_surveyed:
            mipmaps[0] = Lattice(self.first - 1, self._halved)
        gravel = Spectrum(self.finest, 1, GRAVEL * geology.cell(self.finest))
        low, high = lowest, highest
        if is_endless:
            relief = float(max(each.relief for each in geology.countries) * self._scale)
            summit = float(max(each.summit for each in geology.countries) * self._scale)
            low, high = min(low, -DEEPEST_SEA * relief), TALLEST * max(high, summit)
        rule = Rule(cubic, geology.chance("gravel"), gravel)
        rainfall = Lattice(geology.regions.level, geology.rainfall)
        bounds = with_headroom(low, high)
        surface = Surface(finest, rule, outline, lowest, highest, bounds, tuple(mipmaps), rainfall)
        return replace(surface, sharpened=sharpened)
