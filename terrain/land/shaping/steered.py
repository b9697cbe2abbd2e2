"""Land that follows the user's corners, grid of heights or sketch, and is refined from there."""

from dataclasses import dataclass, replace

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.curves import blurred, quantile, smoothstep, soft_clip
from terrain.land.flat_sea import FlatSea
from terrain.land.quadtree.grid import cubic_weights, from_array, linear_weights, stretched
from terrain.land.quadtree.offsets import Offsets
from terrain.land.quadtree.refine import Lattice, Rule, refine
from terrain.land.quadtree.window import Outline
from terrain.land.shaping import creases
from terrain.land.shaping.methods import (
    MIDPOINTS,
    Spectrum,
    decay_of,
    detail_rule,
    raw_field,
    scaled,
)
from terrain.land.shaping.natural import ridges_of
from terrain.land.surface import Surface, with_headroom
from terrain.recipe.ground import DEFAULT_RELIEF, Ground

SPARSE_CELLS = 2**creases.FIRST_LEVEL  # a grid with no more than this across lacks ranges
SKETCH_SHORE = 0.1  # the share of a picture's range of greys that lies under water
PAINTED_BUMPS = 0.01  # real ground is bumpier than this, as a share of its range
SMALLEST_SKETCH = 8  # samples; a narrower picture is a grid
LEAST_RELIEF = 0.25  # of its height, the least relief that a nearly level grid is given
TEXTBOOK_OFFSET = 0.5  # the first offsets' deviation at --roughness 1, in reliefs
HILLS_BETWEEN = 0.24  # the same, of the hills between far-apart heights
HIGHLAND_BLURS = 3  # of high ground, before it is creased
HIGHLAND_ONSET = 4  # ground counts as high from one over this of the peak
RIDGE_STRENGTH = 0.8  # of creasing, at --ridges 1
STROKE_BLURS = 6  # they hide a sketch's brush strokes
SKETCH_DECAY = 0.65  # of the usual decay; less gives a sketch a more ragged shore
SHORE_BLURS = 4  # the band in which the shore may wander
INLAND_BLURS = 60  # the band over which flat paint slopes down to it
SHORE_WANDER = 0.3  # the shore's deviation at --roughness 1, in widths of its band
LEAST_WANDER = 0.02  # added at any roughness
MOST_WANDER = 0.45  # under a half, so that open sea and deep inland stay so
COAST_HEIGHT = 0.25  # the share of its painted height that land has by the shore
INLAND_HEIGHT = 0.75  # and what it gains inland
SLOPE_BLURS = 3  # of the painted land and sea, each alone
LOWLAND_SLOPE = 0.25  # the share of the height that follows the paint evenly
UPLAND_CURVE = 0.75  # and by its square, which flattens the lowlands
PAINT_BUMPS = 0.07  # the deviation of a painted height, as a share of it
LEAST_DEPTH = 0.01  # of a sketch's sea, in reliefs
BEACH_RISE = 0.04  # in reliefs, across the shore's band
OFFSHORE_DEPTH = 2.4  # more deepens the sea, most of all near land
DRY_MARGIN = 0.03  # of a picture's range, between a land with no sea and the water


@dataclass(frozen=True, eq=False)
class Control:
    """Heights that the map must follow. They span it from corner to corner."""

    values: Floats
    in_metres: bool
    name: str
    extent: float | None = None  # where the file says how wide it is
    flat_sea: float | None = None  # the one height that it gives a sea with no bed
    may_be_sketch: bool = True  # false for measurements, however smooth
    is_survey: bool = False  # it gains no hills or ranges, however few its heights

    @property
    def is_sparse(self) -> bool:
        return max(self.values.shape) <= SPARSE_CELLS + 1 and not self.is_survey

    def is_sketch(self, wanted: bool | None) -> bool:
        if self.in_metres or wanted is not None:
            return not self.in_metres and bool(wanted)
        step = max(1, max(self.values.shape) // SPARSE_CELLS)
        coarse = self.values[::step, ::step]
        if min(coarse.shape) < SMALLEST_SKETCH or not self.may_be_sketch:
            return False
        inner = coarse[1:-1, 1:-1]
        bumps = np.abs(inner - blurred(coarse))[inner > coarse.min()]
        return not bumps.size or bool(quantile(bumps, 0.5) < PAINTED_BUMPS / 2 * np.ptp(coarse))

    def is_detailed(self, sketch: bool | None) -> bool:
        return not self.is_sparse and not self.is_sketch(sketch)


def steered_surface(ground: Ground, control: Control, proportions: Outline) -> Surface:
    values = control.values if control.in_metres else _picture_in_metres(ground, control)
    if ground.wrap:
        values = _tiling(values, control)
    if control.is_sketch(ground.sketch):
        return _from_sketch(ground, values, proportions)

    outline = _outline_for(values.shape, proportions)
    weights = linear_weights if ground.method == "classic" else cubic_weights
    shape = (outline.rows + 1, outline.columns + 1)
    root = from_array(
        stretched(values, shape, wrap=ground.wrap, weights=weights), outline.level, wrap=ground.wrap
    )
    height = relief_of(values)
    if ground.corners is not None and ground.relief is not None:
        height = ground.relief
    surface = _refining(ground, root, outline, height, values)
    if control.is_sparse:
        surface = _with_body(ground, surface, values, height)
    if control.flat_sea is None:
        return surface
    land = (values != control.flat_sea).astype(np.float32)
    land = stretched(land, shape, wrap=ground.wrap, weights=linear_weights)
    sea = FlatSea(control.flat_sea, from_array(land, outline.level, wrap=ground.wrap))
    return replace(surface, flat_sea=sea)


def relief_of(metres: Floats) -> float:
    """What the detail between given heights is scaled to."""
    least = LEAST_RELIEF * float(np.abs(metres).max())
    return max(float(np.ptp(metres)), least) or DEFAULT_RELIEF


def kept(heights: Floats, values: Floats, *, wrap: bool) -> Floats:
    """The heights, bent smoothly so that they pass through the evenly spaced values."""
    down, across = (
        (new - 1) // (old - 1) for new, old in zip(heights.shape, values.shape, strict=True)
    )
    rows, columns = heights.shape
    heights = heights + stretched(values - heights[::down, ::across], (rows, columns), wrap=wrap)
    heights[::down, ::across] = values
    return heights


def _outline_for(shape: tuple[int, ...], proportions: Outline) -> Outline:
    """The grid's own cells, split along one axis if the map would stretch them."""
    rows, columns = shape[0] - 1, shape[1] - 1
    while 2 * (rows * proportions.columns) ** 2 < (columns * proportions.rows) ** 2:
        rows *= 2
    while 2 * (columns * proportions.rows) ** 2 < (rows * proportions.columns) ** 2:
        columns *= 2
    return Outline((max(rows, columns) - 1).bit_length(), rows, columns)


def _refining(
    ground: Ground, root: Lattice, outline: Outline, height: float, values: Floats
) -> Surface:
    period = outline if ground.wrap else None
    rule = detail_rule(ground, period, height)
    if ground.method in MIDPOINTS:
        spectrum = Spectrum(0, decay_of(ground), TEXTBOOK_OFFSET * ground.roughness * height)
        rule = Rule(MIDPOINTS[ground.method], Offsets(ground.seed, "land", period), spectrum)
    lowest, highest = float(values.min()), float(values.max())
    return Surface(root, rule, outline, lowest, highest, with_headroom(lowest, highest))


def _with_body(ground: Ground, surface: Surface, values: Floats, height: float) -> Surface:
    """Fill the space between a few far-apart heights with hills and ranges."""
    outline, ridges = surface.home, ridges_of(ground)
    period = outline if ground.wrap else None
    level = max(creases.LAST_LEVEL, outline.level)
    first = creases.FIRST_LEVEL if ridges and outline.level <= creases.FIRST_LEVEL else level
    heights = surface.heights(outline.window(first))
    if ground.method not in MIDPOINTS:
        # The field passes through zero at the given heights, so it only acts between them.
        field = raw_field(ground, period, Spectrum(1, decay_of(ground)), first)
        between = kept(field.heights(outline.window(first)), 0 * values, wrap=ground.wrap)
        heights += between * np.float32(HILLS_BETWEEN * ground.roughness * height)
    if first < level:
        heights = kept(_ridged(ground, heights, outline), values, wrap=ground.wrap)
    rule = detail_rule(ground, period, height) if ridges else surface.rule
    return replace(surface, rule=rule).with_home(heights, level, wrap=ground.wrap)


def _ridged(ground: Ground, heights: Floats, outline: Outline) -> Floats:
    """Crests and spurs, from heights at their first level to heights at their last."""
    floor = max(np.float32(0), heights.min())
    peak = max(float(np.abs(heights - floor).max()), 1e-3)
    # Broad highlands must slope one way or another, or crests grow on them like a honeycomb.
    heights = heights + (
        _softened(heights, HIGHLAND_BLURS, wrap=ground.wrap) - heights
    ) * smoothstep((heights - floor) * np.float32(HIGHLAND_ONSET / peak))
    lattice = from_array(
        (heights - floor) / np.float32(peak), creases.FIRST_LEVEL, wrap=ground.wrap
    )
    rule = detail_rule(ground, outline if ground.wrap else None, 1)
    ridged = creases.creased(lattice, rule, RIDGE_STRENGTH * ridges_of(ground))
    return scaled(ridged, peak).heights(outline.window(creases.LAST_LEVEL)) + floor


def _from_sketch(ground: Ground, values: Floats, outline: Outline) -> Surface:
    """Soften the brush strokes, roughen them with the method's own field, and raise ranges."""
    period, wrap = outline if ground.wrap else None, ground.wrap
    relief, level = float(values.max()), creases.LAST_LEVEL
    window, fine = outline.window(creases.FIRST_LEVEL), outline.window(level)
    painted = stretched(values, (fine.rows, fine.columns), wrap=wrap, weights=linear_weights)
    painted = _softened(painted, STROKE_BLURS, wrap=wrap)[::4, ::4]
    spectrum = Spectrum(3, decay_of(ground) * SKETCH_DECAY)
    field = raw_field(ground, period, spectrum, creases.FIRST_LEVEL).heights(window)

    # The shore wanders about the painted one, and flat paint slopes down towards it.
    is_land = (painted > 0).astype(np.float32)
    near, far = (
        _softened(is_land, SHORE_BLURS, wrap=wrap),
        _softened(is_land, INLAND_BLURS, wrap=wrap),
    )
    shore = (near - 0.5) + soft_clip(
        field * np.float32(SHORE_WANDER * ground.roughness + LEAST_WANDER), MOST_WANDER
    )
    inland = smoothstep(shore * 2) * (COAST_HEIGHT + INLAND_HEIGHT * smoothstep(far * 2 - 1))
    slopes = _softened(np.maximum(painted, 0), SLOPE_BLURS, wrap=wrap) / np.float32(relief)
    land = (
        slopes
        * (LOWLAND_SLOPE + UPLAND_CURVE * slopes)
        * inland
        * (1 + field * np.float32(PAINT_BUMPS))
    )
    depth = np.maximum(
        -_softened(np.minimum(painted, 0), SLOPE_BLURS, wrap=wrap), np.float32(LEAST_DEPTH * relief)
    )
    heights = np.where(
        shore > 0,
        (land + shore * np.float32(BEACH_RISE)) * np.float32(relief),
        depth * shore * (OFFSHORE_DEPTH - 2 * far),
    )
    rule = detail_rule(ground, period, relief)
    if ridges_of(ground):
        heights = _ridged(ground, heights, outline)
    else:
        heights = refine(from_array(heights, window.level, wrap=wrap), rule, outline.window(level))
    if ground.sea is not None:
        heights = heights - _shore(heights, ground.sea)
    heights = heights * np.float32(relief / max(float(heights.max()), 1e-6))
    surface = Surface(from_array(heights, level, wrap=wrap), rule, outline, 0, 0, (0, 0))
    return surface.with_home(heights, level, wrap=wrap)


def _softened(values: Floats, passes: int, *, wrap: bool) -> Floats:
    rows, columns = values.shape
    values = from_array(values, 0, wrap=wrap).heights(
        Outline(0, rows - 1, columns - 1).window(0).grown(passes)
    )
    for _ in range(passes):
        values = blurred(values)
    return values


def _picture_in_metres(ground: Ground, control: Control) -> Floats:
    values = control.values
    darkest, lightest = values.min(), values.max()
    if darkest == lightest:
        raise TerrainError(
            f"{control.name} is one flat colour; paint the land lighter than the sea."
        )
    shore = darkest + (lightest - darkest) * np.float32(SKETCH_SHORE)
    if ground.sea is not None and not control.is_sketch(ground.sketch):
        shore = _shore(values, ground.sea)
        if shore == lightest:
            raise TerrainError(
                f"--sea {ground.sea:g} would drown all of {control.name}; give less."
            )
    metres: Floats = (values - shore) * np.float32(
        (ground.relief or DEFAULT_RELIEF) / float(lightest - shore)
    )
    return metres


def _shore(values: Floats, sea: float) -> np.float32:
    return quantile(values, sea) if sea else values.min() - np.ptp(values) * np.float32(DRY_MARGIN)


def _tiling(values: Floats, control: Control) -> Floats:
    """A picture is tilted until its opposite edges meet; metres must meet already."""
    if control.in_metres:
        if (values[0] != values[-1]).any() or (values[:, 0] != values[:, -1]).any():
            raise TerrainError(f"--wrap needs the opposite edges of {control.name} to be equal.")
        return values
    for _ in range(2):
        ramp = (np.arange(len(values), dtype=np.float32) / (len(values) - 1) - 0.5)[:, None]
        values = values - (values[-1] - values[0]) * (ramp * 4 * ramp * ramp)
        values[-1] = values[0]
        values = values.T
    return values
