"""Mountains, ridges, valleys and craters. Distances are in the edit's own sizes."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import quantile, smoothstep, soft_clip
from terrain.land.edits.fields import Metres
from terrain.land.edits.frame import CRATER_RIM
from terrain.land.edits.gullies import gullied
from terrain.land.edits.site import Change, F, Site, curve_through, eased
from terrain.recipe.edits.shaping import Crater, Mountain, Ridge, Valley

FOOT = F(1.12)  # where a mountain's slope has run out, but for its spurs
SPURS, MOST_SPUR = F(0.3), 0.2  # how far its foot wanders
CONCAVITY = F(0.45)  # from a cone to a horn
HIGHEST_BASE = F(0.55)  # of the summit's height; higher ground is brought down to this
MOUNTAIN_ROCK, CRATER_ROCK, VALLEY_ROCK = 6.5, 16, 9
SADDLES, RIDGE_ENDS = 0.16, 0.72  # how far a crest dips, and its height at each end
WANDER = 0.22  # of a crest or a valley's floor
VALLEY_FLOOR, VALLEY_DEPTH = F(0.12), 0.4
VALLEY_GRADE = 0.004
CRATER_DEPTH = 0.33  # if not given
CRATER_FLOOR, CRATER_APRON = F(0.35), F(0.95)


def mountain(site: Site, edit: Mountain) -> Change:
    distance = site.from_point(edit.at) / F(site.size)
    return _raised(site, distance, F(1), edit.height)


def ridge(site: Site, edit: Ridge) -> Change:
    crest = winding(site, edit.path, site.size * WANDER, 3 * site.size)
    to_end = np.minimum(np.arange(len(crest)), np.arange(len(crest))[::-1]) * _step(site) / site.size
    tops = (1 + site.noise("saddles", 1.5 * site.size, crest).clip(-1, 1) * SADDLES) * (
        RIDGE_ENDS + (1 - RIDGE_ENDS) * smoothstep(to_end.astype(F))
    )
    distance, top = site.from_line(crest, 1.6 * site.size + 2 * site.cell, tops / tops.max())
    return _raised(site, distance / F(site.size), top, edit.height)


def _raised(site: Site, distance: Floats, top: Floats | F, height: float) -> Change:
    spurs = soft_clip(site.noise("spurs", 0.8 * site.size) * SPURS, MOST_SPUR)
    rise = np.maximum(1 - distance / (FOOT + spurs), 0)
    cone = (rise + (rise * rise - rise) * CONCAVITY) * smoothstep(rise * 4 + F(0.25)) * top
    if not cone.any():  # too small for this lattice
        return Change(site.heights)
    relief = gullied(site, cone, MOUNTAIN_ROCK)
    relief += (cone - relief) * smoothstep(rise * 4 - F(2.8)) * F(0.5)  # keeps the summit in place
    relief *= cone.max() / relief.max() if site.size < 2 * site.cell else 1 / relief.max()
    buried = smoothstep(rise * F(1.7))
    under = np.minimum(site.broad(site.heights, 0.3), F(height) * HIGHEST_BASE)
    base = site.heights + (under - site.heights) * buried
    return Change(base + (F(height) - base) * relief, 1 - buried)


def valley(site: Site, edit: Valley) -> Change:
    line = winding(site, edit.path, site.size * WANDER, 3.5 * site.size)
    line, ground = downhill(line, site.along(site.broad(site.heights, 0.2), line))
    outlet = max(float(site.along(site.heights, line).min()), 0)
    to_end = np.arange(len(line))[::-1] * _step(site)
    if edit.height is not None:
        end = min(outlet, edit.height)
        floors = end + (edit.height - end) * to_end / to_end[0]
    elif edit.depth is not None:
        floors = np.minimum.accumulate(ground - edit.depth)
    else:  # as deep as it can be and still drain
        floors = np.minimum.accumulate(ground - VALLEY_DEPTH * site.size)
        floors = np.maximum(floors, outlet + to_end * VALLEY_GRADE)
    distance, floor = site.from_line(line, 1.7 * site.size + 2 * site.cell, eased(floors, 8))
    spurs = soft_clip(site.noise("spurs", 0.9 * site.size) * SPURS, MOST_SPUR)
    side = ((distance / F(site.size) - VALLEY_FLOOR) / (F(0.95) + spurs)).clip(0, 1)
    wall = smoothstep(side) * F(0.6) + side * (2 - side) * F(0.4)
    # Gullies notch the sides, but leave the floor and the land beyond.
    notch = np.maximum(wall - gullied(site, side, VALLEY_ROCK) * F(1.15), 0)
    wall -= notch * smoothstep((1 - side) * 3) * F(0.7)
    above = np.maximum(site.heights - floor, 0) * (wall < 1)
    return Change(site.heights - above * (1 - wall), 1 - (1 - wall) * smoothstep(above / F(site.cell)))


def crater(site: Site, edit: Crater) -> Change:
    distance = site.from_point(edit.at) / F(site.size)
    distance *= 1 + site.noise("rim", 0.8 * site.size) * F(0.05)
    on_rim = np.abs(distance - 1) <= max(0.1, site.cell / site.size)
    around = site.broad(site.heights, 0.3)
    ground = float(quantile(around[on_rim], 0.5))
    top = edit.height or max(ground, 0) + CRATER_RIM * site.size
    bottom = top - (edit.depth or min(CRATER_DEPTH * site.size, 0.85 * top))

    crown = F(top) - F(top - bottom) * (1 + site.noise("crown", site.size).clip(-1, 1)) * F(0.09)
    inner = ((distance - CRATER_FLOOR) / (1 - CRATER_FLOOR)).clip(0, 1)
    outer = (1 - (distance - 1) / CRATER_APRON).clip(0, 1)
    slopes = np.minimum(inner * np.sqrt(inner), outer * outer)
    worn = gullied(site, slopes, CRATER_ROCK)
    worn += (slopes - worn) * smoothstep(slopes * 3 - 2)  # the rim stays whole
    buried = smoothstep(outer * F(1.5))
    base = site.heights + (np.minimum(around, crown) - site.heights) * buried
    base = np.where(distance < 1, F(bottom) + distance * F(0.01 * site.size), base)
    heights = base + (crown - base) * worn
    heights += (F(top) - heights[on_rim].max()) * worn
    return Change(heights, 1 - buried)


def winding(site: Site, path: tuple[tuple[float, float], ...], swing: float, wave: float) -> Metres:
    """The path as a curve that swings from side to side, and still ends where it was told to."""
    line = curve_through(site.local(path), _step(site), site.size)
    ways = np.column_stack([site.noise(way, wave, line) for way in ("east", "south")])
    to_end = np.minimum(np.arange(len(line)), np.arange(len(line))[::-1]) * (_step(site) / wave * 3)
    line += ways.clip(-1.2, 1.2) * swing * smoothstep(to_end.astype(F))[:, None]
    return eased(line, 1)


def downhill(line: Metres, ground: Metres) -> tuple[Metres, Metres]:
    """A line and its heights, from the higher end, whichever way it was drawn."""
    return (line[::-1], ground[::-1]) if ground[0] < ground[-1] else (line, ground)


def _step(site: Site) -> float:
    return 1.5 * site.cell
