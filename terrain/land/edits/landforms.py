"""Mountains, ridges, valleys and craters. Distances are in the edit's own sizes."""

import numpy as np

from terrain.arrays import Floats
from terrain.land.curves import quantile, smoothstep, soft_clip
from terrain.land.edits.fields import Metres, raise_to_lines
from terrain.land.edits.frame import CRATER_RIM
from terrain.land.edits.gullies import gullied
from terrain.land.edits.site import Change, F, Site, curve_through, eased
from terrain.recipe.edits.shaping import Crater, Mountain, Ridge, Valley

FOOT = F(1.12)  # where a mountain's slope has run out, but for its spurs
SPURS, MOST_SPUR = F(0.4), 0.22  # how far its foot wanders
FLANK = F(0.62)  # from a crest down to the level of the foot
APRON = F(0.6)  # the height that the gentler slopes below the flanks would rise to
SPUR_COUNT, SPUR_VERTICES, SPURS_APART = 4, 6, 0.55
SPUR_TURN, SPUR_LENGTH = (0.6, 0.8), (0.6, 0.4)  # the least, and what chance may add
SPUR_ROOT, SPUR_FALL = 0.9, 0.72  # its height where it leaves a ridge, and the share that it loses
SPUR_BENDS, KNOLLS = 0.25, 0.14
SUMMIT_LIFT = F(0.25)  # keeps the summit where it was asked for
HIGHEST_BASE = F(0.55)  # of the summit's height; higher ground is brought down to this
MOUNTAIN_ROCK, CRATER_ROCK, VALLEY_ROCK = 7, 12, 5
SADDLES, RIDGE_ENDS = 0.24, 0.72  # how far a crest dips, and its height at each end
WANDER = 0.3  # of a crest or a valley's floor
VALLEY_FLOOR, VALLEY_DEPTH = F(0.12), 0.4
FLOOR_RISE, NOTCHES = F(0.45), F(0.7)  # shares of its depth
VALLEY_GRADE = 0.004
CRATER_DEPTH = 0.33  # if not given
CRATER_FLOOR, CRATER_APRON = F(0.35), F(0.95)


def mountain(site: Site, edit: Mountain) -> Change:
    """A summit, and spurs that run out from it."""
    summit, distance = site.local((edit.at,))[0], site.from_point(edit.at) / F(site.size)
    way = _turned(np.array((1.0, 0.0)), site.chance("first spur", 1)[0] * 4 - 2)
    runs = []
    for turn, length in site.chance("spurs", 2 * SPUR_COUNT).reshape(-1, 2).tolist():
        way = _turned(way, SPUR_TURN[0] + turn * SPUR_TURN[1])
        runs.append(way * (site.size * (SPUR_LENGTH[0] + length * SPUR_LENGTH[1])))
    crests = 1 - distance / FLANK
    _add_spurs(site, crests, summit[None], np.array(runs), np.ones(1))
    return _raised(site, distance, crests, edit.height)


def ridge(site: Site, edit: Ridge) -> Change:
    """A crest of peaks and saddles, with spurs to either side."""
    crest = winding(site, site.local(edit.path), site.size * WANDER, 2.5 * site.size)
    tops = 1 + site.noise("saddles", 1.5 * site.size, crest).clip(-1, 1) * SADDLES
    tops *= RIDGE_ENDS + (1 - RIDGE_ENDS) * smoothstep(_to_end(site, crest) / F(site.size))
    tops /= tops.max()
    distance, top = site.from_line(crest, 1.6 * site.size + 2 * site.cell, tops)
    distance /= F(site.size)
    crests = top - distance / FLANK
    apart = max(int(SPURS_APART * site.size / _step(site)), 2)
    starts = range(0, len(crest) - apart, apart) if site.size > 4 * site.cell else range(0)
    shift, turn, length = site.chance("spurs", 3 * len(starts)).reshape(-1, 3).T
    at, side = (
        np.array(starts, int) + (shift * apart).astype(int),
        np.arange(len(starts)) % 2 * 2 - 1,
    )
    ways = _turned((crest[at + 1] - crest[at]).T, (SPUR_TURN[0] + turn * SPUR_TURN[1]) * side)
    runs = ways * (site.size * (SPUR_LENGTH[0] + length * SPUR_LENGTH[1]))
    _add_spurs(site, crests, crest[at], runs.T, tops[at].astype(float) * SPUR_ROOT)
    return _raised(site, distance, crests, edit.height)


def _turned(way: Metres, half_tangent: Metres | float) -> Metres:
    """A unit vector, turned by the angle whose half has this tangent. That needs no sine."""
    cosine, sine = 1 - half_tangent * half_tangent, 2 * half_tangent
    x, y = way[0] * cosine - way[1] * sine, way[0] * sine + way[1] * cosine
    turned: Metres = np.array((x, y)) / (np.sqrt(x * x + y * y) + 1e-300)
    return turned


def _add_spurs(site: Site, crests: Floats, roots: Metres, runs: Metres, tops: Metres) -> None:
    """Raise the crests, in place. Heights are shares of the summit's."""
    along = np.arange(SPUR_VERTICES) / (SPUR_VERTICES - 1)
    luck = np.array([site.chance(f"spur {n}", 2 * len(along)) for n in range(len(runs))])
    bends, knolls = (luck.reshape(-1, 2, len(along)).swapaxes(0, 1) - 0.5) * (along > 0)
    aside = (np.cumsum(bends, axis=1) * SPUR_BENDS)[..., None] * (runs[:, None, ::-1] * (1, -1))
    lines = np.ascontiguousarray(roots[:, None] + runs[:, None] * along[:, None] + aside)
    heights = tops[:, None] * (1 - along * SPUR_FALL + knolls * KNOLLS)
    raise_to_lines(site.east, site.south, lines, heights, float(FLANK) * site.size, crests)


def _raised(site: Site, distance: Floats, crests: Floats, height: float) -> Change:
    spurs = soft_clip(site.noise("foot", 0.8 * site.size, octaves=3) * SPURS, MOST_SPUR)
    rise = np.maximum(1 - distance / (FOOT + spurs), 0)
    cone = np.maximum(crests, rise * APRON) * smoothstep(rise * 4)
    if not cone.any():  # too small for this lattice
        return Change(site.heights)
    relief = gullied(site, cone, MOUNTAIN_ROCK) * (1 + cone * cone * SUMMIT_LIFT)
    relief *= (cone.max() if site.size < 2 * site.cell else 1) / max(relief.max(), F(1e-9))
    buried = smoothstep(rise * F(1.7))
    under = np.minimum(site.broad(site.heights, 0.3), F(height) * HIGHEST_BASE)
    base = site.heights + (under - site.heights) * buried
    return Change(base + (F(height) - base) * relief, 1 - buried)


def valley(site: Site, edit: Valley) -> Change:
    line = winding(site, site.local(edit.path), site.size * WANDER, 3.5 * site.size)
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
    spurs = soft_clip(site.noise("spurs", 0.9 * site.size, octaves=3) * SPURS, MOST_SPUR)
    side = ((distance / F(site.size) - VALLEY_FLOOR) / (F(0.95) + spurs)).clip(0, 1)
    wall = smoothstep(side) * F(0.6) + side * (2 - side) * F(0.4)
    # Gullies notch the sides, and leave low rises on a floor that slopes to its middle.
    slope = np.minimum(distance / F(site.size), 1)
    worn = gullied(site, slope, VALLEY_ROCK)
    wall -= np.minimum(np.maximum(slope - worn, 0), wall) * smoothstep((1 - side) * 3) * NOTCHES
    floor += worn * np.maximum(site.broad(site.heights, 0.5) - floor, 0) * FLOOR_RISE
    above = np.maximum(site.heights - floor, 0) * (1 - wall)
    return Change(site.heights - above, 1 - (1 - wall) * smoothstep(above / F(site.cell)))


def crater(site: Site, edit: Crater) -> Change:
    distance = site.from_point(edit.at) / F(site.size)
    distance *= 1 + site.noise("rim", 0.8 * site.size, octaves=3) * F(0.05)
    on_rim = np.abs(distance - 1) <= max(0.1, site.cell / site.size)
    around = site.broad(site.heights, 0.3)
    ground = float(quantile(around[on_rim], 0.5))
    top = edit.height or max(ground, 0) + CRATER_RIM * site.size
    bottom = top - (edit.depth or min(CRATER_DEPTH * site.size, 0.85 * top))

    crown = F(top) - F(top - bottom) * (
        1 + site.noise("crown", site.size, octaves=3).clip(-1, 1)
    ) * F(0.09)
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


def winding(site: Site, path: Metres, swing: float, wave: float) -> Metres:
    """The path as a curve that swings from side to side, and still ends where it was told to."""
    line = curve_through(path, _step(site), wave / 3)
    ways = np.column_stack([site.noise(way, wave, line) for way in ("east", "south")])
    line += ways.clip(-1.2, 1.2) * swing * smoothstep(_to_end(site, line) * F(3 / wave))[:, None]
    return eased(line, 2)


def _to_end(site: Site, line: Metres) -> Floats:
    """Metres from each vertex to the nearer end."""
    steps = np.arange(len(line), dtype=F)
    return np.minimum(steps, steps[::-1]) * F(_step(site))


def downhill(line: Metres, ground: Metres) -> tuple[Metres, Metres]:
    """A line and its heights, from the higher end, whichever way it was drawn."""
    return (line[::-1], ground[::-1]) if ground[0] < ground[-1] else (line, ground)


def _step(site: Site) -> float:
    return 1.5 * site.cell
