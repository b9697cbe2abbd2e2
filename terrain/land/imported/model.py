"""From a file's samples to a model: metres with no gaps, north up, on square cells."""

import math
from dataclasses import dataclass, replace

import numpy as np

from terrain.arrays import Floats
from terrain.errors import TerrainError
from terrain.land.imported import gaps
from terrain.land.imported.placement import Placement
from terrain.land.imported.points import NO_DATA
from terrain.land.imported.reading import Reading, Samples
from terrain.land.quadtree.grid import Axis, Grid, from_array, interpolate
from terrain.land.shaping.steered import SMALLEST_SKETCH, Control
from terrain.recipe.ground import HIGHEST_METRES, LARGEST_LATTICE
from terrain.recipe.look import LARGEST_SIZE
from terrain.strips import fill_in_strips
from terrain.wording import counted

FOOT = 0.3048
HIGH_NO_DATA, HIGHEST_PEAK = (32767, 65535), 9000  # they mark gaps if all else is below this
HUGE = 1e30  # past this, a float is a marker and no mistake
OCEAN_DEPTH, OCEAN_SHARE = 5.0, 0.01  # where it is a gap: metres, or less beside a low peak
LEAST_FLAT_SEA = 0.002  # of the cells
UNIT_OVERSHOOT = 0.02  # filters leave a heightmap from 0 to 1 a little outside that
TELLING_ROWS = 256
NOTED_STRETCH = 0.05  # of the width, between the middle latitude and the furthest
NOTED_TURN = 1.0  # degrees


@dataclass(frozen=True, eq=False)
class Model(Control):
    """A control grid from a file, with what is known of it."""

    placement: Placement | None = None
    step: float | None = None  # metres between the heights that the file can hold
    is_unit: bool = False  # it runs from 0 to 1, so --relief may scale it
    may_be_greys: bool = False
    is_painting: bool = False  # its values are those of `PAINTS`
    has_deep_greys: bool = False
    how: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def modelled(name: str, samples: Samples, reading: Reading, extent: float | None) -> Model:
    """`extent` is that of one of our own maps, whose cells are square whatever else it says."""
    in_metres = reading.read_as in ("metres", "feet") or samples.white is None
    if reading.read_as == "feet":
        samples.unit = FOOT
        samples.how.append("converted from feet")
    with np.errstate(over="ignore"):
        values = np.require(samples.values, np.float32, ("C", "W"))
    step = samples.step or (1 if _is_whole(values) else None)
    flat_sea = _mend(name, values, samples, in_metres=in_metres)
    if not in_metres or (reading.read_as == "relative" and samples.may_be_greys):
        values /= np.float32(samples.white or 65535)

    placement = samples.placement
    if placement is not None:
        values, placement = _north_up(name, values, placement, samples)
        if extent is None:
            extent = max(placement.width, placement.length)
            values = _squared(values, placement, flat_sea, samples)
    in_metres = in_metres and reading.read_as != "relative"
    is_unit = in_metres and not step and reading.read_as is None and _is_unit(values)
    return Model(
        values,
        in_metres,
        name,
        extent,
        flat_sea if in_metres else None,
        may_be_sketch=samples.white is not None or samples.may_be_greys,
        is_survey=samples.is_survey,
        placement=placement,
        step=step * abs(samples.unit) if step and in_metres else None,
        is_unit=is_unit,
        may_be_greys=samples.may_be_greys,
        has_deep_greys=(samples.white or 65535) > 255,
        is_painting=samples.is_painting,
        how=tuple(samples.how),
        doubts=tuple(samples.doubts),
    )


def levelled(model: Model, relief: float | None, sea_level: float | None) -> Model:
    """With 1 at `relief`, and then the water at 0."""
    values = model.values * np.float32(relief or 1) - np.float32(sea_level or 0)
    flat_sea = 0.0 if _has_flat(values, 0) else None
    if model.flat_sea is not None and model.flat_sea <= (sea_level or 0):
        flat_sea = float(np.float32(model.flat_sea) - np.float32(sea_level or 0))
    return replace(model, values=values, flat_sea=flat_sea)


def _telling(values: Floats) -> Floats:
    return values[:: len(values) // TELLING_ROWS + 1]


def _is_whole(values: Floats) -> bool:
    some = _telling(values)
    return all(
        np.array_equal(part, np.rint(part), equal_nan=True) for part in (some[:1], some)
    ) and bool((np.abs(some) > 1).any())


def _is_unit(values: Floats) -> bool:
    return all(
        part.min() >= -UNIT_OVERSHOOT and part.max() <= 1 + UNIT_OVERSHOOT
        for part in (_telling(values), values)
    ) and bool(values.max() > max(values.min(), 0))


def _has_flat(values: Floats, level: float) -> bool:
    """Whether a part of the grid, and not all, lies exactly at this level."""
    if min(values.shape) < SMALLEST_SKETCH:  # so few heights only steer the land
        return False
    stride = len(values) // TELLING_ROWS + 1
    is_level = (values[:-1:stride] == level) & (values[1::stride] == level)
    return bool(LEAST_FLAT_SEA <= (is_level[:, :-1] & is_level[:, 1:]).mean() < 1)


def _mend(name: str, values: Floats, samples: Samples, *, in_metres: bool) -> float | None:
    """Convert the unit and fill the gaps, in place. Returns the level of a flat sea, if any."""
    lowest, highest = float(values.min()), float(values.max())
    missing = None
    if in_metres and not (-9999 < lowest <= highest < min(HIGH_NO_DATA)):  # NaN fails too
        missing = _missing(name, values, samples)
    elif math.isnan(lowest):
        missing = np.isnan(values)
    if samples.unit != 1:
        values *= np.float32(samples.unit)
    flat_sea = 0.0 if in_metres and _has_flat(values, 0) else None
    if missing is None or not missing.any():
        return flat_sea
    if missing.all():
        raise TerrainError(f"{name} holds no heights, only gaps.")

    done = []
    if in_metres and samples.has_open_gaps and (sea := gaps.ocean(values, missing)).any():
        if flat_sea is None:
            flat_sea = float(np.float32(-min(OCEAN_DEPTH, OCEAN_SHARE * float(np.nanmax(values)))))
        values[sea] = flat_sea
        missing &= ~sea
        done.append(f"{counted(int(sea.sum()), 'sample')} beside low ground became sea")
    if count := int(np.count_nonzero(missing)):
        gaps.fill(values, missing)
        done.append(f"{counted(count, 'sample')} filled from the ground around")
    if samples.has_open_gaps:
        samples.doubts.append(f"{name} has gaps with no data: {', and '.join(done)}.")
    return flat_sea


def _missing(name: str, values: Floats, samples: Samples) -> gaps.Mask:
    """Declared gaps, and the usual markers of one. All are NaN afterwards."""
    lowest, highest = np.fmin.reduce(values, None), np.fmax.reduce(values, None)
    if lowest < -HUGE or highest > HUGE:
        values[(values < -HUGE) | (values > HUGE)] = np.nan
        return _missing(name, values, samples)
    is_spike = highest in HIGH_NO_DATA and not ((values > HIGHEST_PEAK) & (values < highest)).any()
    if lowest in NO_DATA or is_spike:
        values[values == (highest if is_spike else lowest)] = np.nan
        return _missing(name, values, samples)
    limit = HIGHEST_METRES / abs(samples.unit)
    if max(-lowest, highest) > limit:
        row, column = np.unravel_index((np.abs(values) > limit).argmax(), values.shape)
        raise TerrainError(
            f"{name}, row {row + 1}, column {column + 1}: {values[row, column]:g} is out of "
            f"range; keep within {HIGHEST_METRES} m of the sea, and mark a gap with -9999."
        )
    return np.isnan(values)


def _north_up(
    name: str, values: Floats, placement: Placement, samples: Samples
) -> tuple[Floats, Placement]:
    if abs(placement.across[1]) > abs(placement.across[0]):
        values = values.T
        placement = replace(
            placement,
            across=placement.down,
            down=placement.across,
            width=placement.length,
            length=placement.width,
        )
    rows, columns = placement.down[1] > 0, placement.across[0] < 0
    if rows or columns:
        values = values[:: -1 if rows else 1, :: -1 if columns else 1]
        placement = placement.mirrored(rows=rows, columns=columns)
        samples.how.append("turned north up")
    if abs(turn := math.degrees(math.atan2(*placement.across[::-1]))) > NOTED_TURN:
        samples.doubts.append(
            f"the rows of {name} lie {abs(turn):.0f} degrees off east, and so do the map's."
        )
    if placement.latitudes:
        samples.how.append("reprojected from degrees" + " (assumed)" * (placement.crs is None))
        middle = math.cos(math.radians(sum(placement.latitudes) / 2))
        stretch = max(abs(math.cos(math.radians(end)) / middle - 1) for end in placement.latitudes)
        if stretch > NOTED_STRETCH:
            samples.doubts.append(
                f"{name} spans so many degrees that widths at its north or south edge are "
                f"{stretch:.0%} out; --crop takes a part."
            )
    return np.ascontiguousarray(values), placement


def _squared(
    values: Floats, placement: Placement, flat_sea: float | None, samples: Samples
) -> Floats:
    """Resampled to the shorter side of its cells, unless that would take it past a limit."""
    spans = placement.length, placement.width
    if not all(0 < span < math.inf for span in spans):
        raise TerrainError("the file's cells have no size on the ground; check its projection.")
    limit = LARGEST_LATTICE if max(values.shape) <= LARGEST_LATTICE else LARGEST_SIZE
    cell = min(span / (side - 1) for span, side in zip(spans, values.shape, strict=True))
    cell = max(cell, max(spans) / (limit - 1))
    shape = tuple(max(1, round(span / cell)) + 1 for span in spans)
    if shape == values.shape:
        return values
    samples.how.append(f"resampled from {values.shape[1]}x{len(values)} to square cells")
    axes = (Axis(0, new, old - 1, new - 1) for old, new in zip(values.shape, shape, strict=True))
    grid, lattice = Grid(*axes), from_array(values, 0, wrap=False)

    def strip(start: int, stop: int) -> Floats:
        band = grid.band(start, stop)
        heights = interpolate(lattice, band)
        if flat_sea is None:
            return heights
        nearest = np.ix_(*(np.rint(axis.positions(0)).astype(np.intp) for axis in band))
        return np.where(values[nearest] == flat_sea, np.float32(flat_sea), heights)

    squared: Floats = fill_in_strips(strip, shape[0], shape[1], "Reading the model")
    return squared
