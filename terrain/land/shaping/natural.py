"""Land from a seed alone: a raw field, given a shape, a sea level, plains and ranges.

Every number that scales it is measured once, on a coarse lattice of the home square, so the
result is the same in any window.
"""

from dataclasses import dataclass, replace

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.curves import quantile, smoothstep, soft_clip
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice, Rule, cached
from terrain.land.quadtree.window import Outline, Window
from terrain.land.shaping import creases
from terrain.land.shaping.methods import (
    MIDPOINTS,
    Spectrum,
    decay_of,
    detail_rule,
    raw_field,
    scaled,
    smooth_field,
)
from terrain.land.shaping.shapes import SHAPES, across, shaped
from terrain.land.surface import Surface, with_headroom
from terrain.recipe.ground import DEFAULT_RELIEF, NOISE_METHODS, Ground

PLAIN_LEVEL = 9  # where land without ranges is shaped
MEASURING_LEVEL = 7
CACHED_MARGINS = {6: 40, 7: 12}  # by level: the points round the home square that its maps read
USUAL_PLAINS = {"midpoint": 0.8, "perlin": 0.5, "simplex": 0.5}
USUAL_RIDGES = 0.7
# Ranges are the crests of a wave, which a smooth field bends. These are the crests that it has
# down and across the home square: whole numbers, so that it can wrap.
TRENDS = ((1, 2), (2, 1), (2, -1), (-1, 2), (2, 0), (0, 2))
BENDS = Spectrum(2, 1.35, 0.115)
RAREST = 4.5  # deviations; the bounds hold all but about one place in 100,000
SWELL_ONSET = 2  # from --ridges one over this, high ground is drawn fully inwards
DRY_MARGIN = 0.15  # of the field's range, between a land with no sea and the water
PLAINS_SHARE = 0.45  # of the map that lies below the uplands at --plains 1
HIGHEST_RISE = 1.6  # in heights of home's peak, which land far away never passes
SHELF_FALL = 0.5  # how fast the sea floor steepens beyond its shelf
DEEPEST_SEA = 0.45  # in heights of the peak
# A sliver of land is stretched to the whole relief, and its sea with it. A sea this many reliefs
# deep, with plains and without, is given a floor.
ABYSS = {True: 4, False: 6}
RAISED_FLOOR = 1.5  # in reliefs
RANGE_ONSET = 1.75  # ranges have their whole height from one over this of the way up
MOST_RANGE_SHARE = 0.95  # of the height that ranges may ever take
RANGE_SHARE = 0.9  # and that they take at --ridges 1
CONE_SHARE = 0.85  # of the height that a volcano's cone takes
CONE_NARROWING = 1.45  # more makes the cone narrower
CONE_SPREAD = 0.6  # how far high ground widens it, which makes it uneven
CONE_ONSET = 4  # the cone is whole from one over this of the way up
CREST_SHARPNESS = 1.9  # at 2, the ground between two ranges would fall to nothing
LOW_CREST = 0.55  # a crest's height over the lowest land
CREST_BY_LAND = 0.45  # and what the highest adds
SEA_SHOALING = 0.75  # how much of the ranges' share the sea loses in depth
CREST_HEADROOM = 0.3  # what creasing may add to the peak at --ridges 1
MOST_FLATTENING = 0.9  # of the lowlands' slope that --plains 1 takes away


def ridges_of(ground: Ground) -> float:
    if ground.ridges is None:
        return USUAL_RIDGES if ground.method == "midpoint" else 0
    return ground.ridges


def natural_surface(ground: Ground, outline: Outline | None) -> Surface:
    fields = _Fields(ground, outline or Outline())
    level = fields.base.level
    base, crests = fields.at(fields.home)
    profile = _Profile.measured(fields, base, crests)

    def heights(window: Window) -> Floats:
        return profile.heights(*fields.at(window), window)

    lattice = Lattice(level, heights)
    measured = profile.heights(base, crests, fields.home)
    if fields.ridges:
        rule, strength = detail_rule(ground, fields.period, 1), min(1, fields.ridges / USUAL_RIDGES)
        home = fields.outline.window(MEASURING_LEVEL)
        rough = creases.creased(lattice, rule, strength, range(level, MEASURING_LEVEL + 1))
        rough = cached(rough, home.grown(CACHED_MARGINS[MEASURING_LEVEL]))
        measured = rough.heights(home)
        lattice = creases.creased(rough, rule, strength, [creases.LAST_LEVEL])

    relief = ground.relief or DEFAULT_RELIEF
    metres = relief / float(measured.max())
    rule = detail_rule(ground, fields.period, relief)
    if ground.method in MIDPOINTS and not fields.ridges:
        scale = metres * profile.shore_slope() * fields.shape.freedom
        spectrum = replace(fields.spectrum, scale=scale)
        rule = Rule(MIDPOINTS[ground.method], Offsets(ground.seed, "land", fields.period), spectrum)
    lowest = float(measured.min()) * metres
    low, high = lowest, relief
    if not (ground.wrap or fields.shape.has_open_sea):
        low, high = (extreme * metres for extreme in profile.extremes())
    lattice = scaled(lattice, metres)
    if lowest < -relief * ABYSS[profile.plains > 0]:
        floor = relief * RAISED_FLOOR
        low, lowest = _shoaled(np.array([low, lowest], np.float32), floor).tolist()
        deep = lattice.heights
        lattice = Lattice(lattice.level, lambda window: _shoaled(deep(window), floor))
    bounds = with_headroom(min(low, lowest), max(high, relief))
    return Surface(lattice, rule, outline, lowest, relief, bounds)


def _shoaled(heights: Floats, floor: float) -> Floats:
    """The same land and coast, in a sea no deeper than `floor`."""
    return np.where(heights < 0, soft_clip(heights, floor), heights)


class _Fields:
    """The random fields: the base, and a wave whose crests become the ranges."""

    def __init__(self, ground: Ground, outline: Outline) -> None:
        self.ground, self.outline, self.shape = ground, outline, SHAPES[ground.shape]
        self.period = outline if ground.wrap else None
        self.ridges = ridges_of(ground)
        level = creases.FIRST_LEVEL if self.ridges else PLAIN_LEVEL
        # Wrapped noise is blended once, at its own level, and cannot be read at a coarser one.
        is_blended = ground.wrap and ground.method in NOISE_METHODS
        self.home = outline.window(level if is_blended else min(level, MEASURING_LEVEL))
        grain = self.shape.grain
        if ground.method in MIDPOINTS and ground.shape == "none":
            grain = 0  # the textbook's offsets shrink from the very first level
        self.spectrum = Spectrum(grain, decay_of(ground))
        self.base = raw_field(ground, self.period, self.spectrum, level)
        self.bends = smooth_field(ground, self.period, "bends", BENDS, level)
        if self.ridges:
            home = self.home.grown(CACHED_MARGINS[level])
            self.base, self.bends = cached(self.base, home), cached(self.bends, home)
        pick = Offsets(ground.seed, "trend").uniform(Window(0, 0, 0, 1, 1)).item()
        self.trend = TRENDS[int(pick * len(TRENDS))]

    def at(self, window: Window) -> tuple[Floats, Floats | None]:
        x, y = across(window, self.outline, wrap=self.ground.wrap)
        base = shaped(
            self.shape,
            self.base.heights(window),
            x,
            y,
            0 if self.period else min(1, SWELL_ONSET * self.ridges),
        )
        if not self.ridges:
            return base, None
        _, rows, columns = (self.period or Outline()).at(window.level)
        south = (window.row_numbers() * self.trend[0] % rows / rows).astype(np.float32)
        east = (window.column_numbers() * self.trend[1] % columns / columns).astype(np.float32)
        return base, south[:, None] + east + self.bends.heights(window)


@dataclass(frozen=True)
class _Profile:
    """Turns the fields at a point into a height, with the sea at 0 and peaks near 1."""

    fields: _Fields
    plains: float
    shore: np.float32
    foot: np.float32  # where the ground begins to rise from the plains
    top: np.float32
    crest: np.float32
    peak: np.float32 = np.float32(1)

    @classmethod
    def measured(cls, fields: _Fields, base: Floats, crests: Floats | None) -> "_Profile":
        ground, shape = fields.ground, fields.shape
        sea = shape.sea if ground.sea is None else ground.sea
        if sea < shape.least_sea:
            raise TerrainError(
                f"--sea {sea:g} leaves too little water around --shape {ground.shape}; "
                f"give at least {shape.least_sea:g}."
            )
        top = base.max()
        # With no sea, leave room for the dips that finer levels add.
        shore = (
            quantile(base, sea) if sea else base.min() - (top - base.min()) * np.float32(DRY_MARGIN)
        )
        if shore == top:  # a narrow map has so few points that its highest may be the quantile
            shore = base[base < top].max()
        # A crest runs through the highest ground, so every map has a range.
        crest = np.float32(0) if crests is None else crests.flat[base.argmax()]
        plains = USUAL_PLAINS.get(ground.method, 0) if ground.plains is None else ground.plains
        foot = max(shore, quantile(base, PLAINS_SHARE * plains))
        profile = cls(fields, plains, shore, foot, top, crest)
        return replace(profile, peak=profile.heights(base, crests, fields.home).max())

    def heights(self, base: Floats, crests: Floats | None, window: Window | None) -> Floats:
        rise = (base - self.shore) / (self.top - self.shore)
        land, depth = np.maximum(rise, 0), np.maximum(-rise, 0)
        upland = np.maximum(base - self.foot, 0) / (self.top - self.foot)
        if self.plains:
            land, upland = soft_clip(land, HIGHEST_RISE), soft_clip(upland, HIGHEST_RISE)
            flat = np.float32(self._flatness)
            land = land * flat + (1 - flat) * upland * upland
            depth = soft_clip(
                depth * (flat + (1 - flat) * SHELF_FALL * np.minimum(depth, 1)), DEEPEST_SEA
            )
        summit, inland = self.fields.shape.summit, smoothstep(upland * np.float32(RANGE_ONSET))
        share = np.float32(min(MOST_RANGE_SHARE, self.fields.ridges * RANGE_SHARE))
        if summit is not None and window is not None:
            x, y = across(window, self.fields.outline, wrap=self.fields.ground.wrap)
            share = np.float32(CONE_SHARE)
            land = land * (1 - share) + share * summit(
                np.sqrt(x * x + y * y)
                * (CONE_NARROWING - CONE_SPREAD * np.minimum(np.abs(rise), 1))
            ) * smoothstep(rise * CONE_ONSET)
        elif crests is not None:
            phase = crests - self.crest
            near = np.float32(1) - np.abs(phase - np.rint(phase)) * np.float32(CREST_SHARPNESS)
            land = land * (1 - share) + share * near * near * inland * (
                LOW_CREST + CREST_BY_LAND * land
            )
        heights: Floats = (land - depth * (1 - share * np.float32(SEA_SHOALING))) / self.peak
        return heights

    def shore_slope(self) -> float:
        """The height that one unit of the base field adds at the coast."""
        return self._flatness / float((self.top - self.shore) * self.peak)

    def extremes(self) -> tuple[float, float]:
        """The lowest and highest heights that the endless plane is likely ever to reach."""
        reach = RAREST * self.fields.spectrum.deviation()
        base = np.array([-reach, reach], np.float32)
        crests = np.full(2, self.crest) if self.fields.ridges else None
        low, high = self.heights(base, crests, None).tolist()
        return low, high * (1 + CREST_HEADROOM * self.fields.ridges)

    @property
    def _flatness(self) -> float:
        return 1 - MOST_FLATTENING * self.plains
