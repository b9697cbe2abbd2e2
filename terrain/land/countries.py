"""The kinds of landscape. Every trait is a number, so that neighbouring kinds can blend."""

import math
from typing import Any, NamedTuple

import numpy as np

from terrain.land.shaping.shapes import SHAPES
from terrain.recipe.ground import Ground

USUAL_EXTENT = 25600
CONTINENTAL_RISE = 2.6  # usual summits, by which the largest square's are higher
VOLCANIC_EXTENTS = 8000, 64000  # metres
USUAL_SEA = 0.2  # of a map with no shape
INLAND = ("plateau", "arid")  # these have none
ISLAND_DROWNING = 0.6  # a shape's outline must still be known
STEERED_ROLLING = 0.4  # a plain that the user has drawn must stay one
# On the smallest map, a plateau must keep its top and soft hills must stay fit to walk on.
KEPT_TOP, STEEPER_CANYON, GENTLER_VALLEY, GENTLER_HILL = 0.7, 2.9, 0.8, 0.52


class Country(NamedTuple):
    """Heights and lengths are metres on a map 25.6 km across. A share is from 0 to 1."""

    # The rock, before rivers cut it.
    relief: Any
    summit: Any  # of the usual highest peak, once rivers have
    lowland: Any  # the share of the relief at which the lowest country stands
    plains: Any  # how much of the land is low
    ridges: Any  # how much of the high ground lies in long ranges
    spread: Any  # how far apart those lie; at 1, about half a map
    faulting: Any  # how far they are tilted blocks, with a straight front and an apron of gravel
    shore: Any  # how slowly the land rises from the sea
    beds: Any  # how boldly hard and soft beds crop out along the grain
    sinking: Any  # how far the basins between folded ranges have sunk
    hogbacks: Any  # how boldly those line them
    volcanism: Any  # how thickly cinder cones stand in its volcanic fields

    # The trunk valleys.
    perch: Any  # the share of the rock's height that they leave uncut
    catchment: Any  # root cells that must drain to a valley for it to be half as deep as it can be
    breadth: Any  # of a valley's side, in root cells, beyond what its depth needs
    wall: Any  # the slope of that side
    trough: Any  # from a V to a U
    drowning: Any  # the share of the sea that has risen into them
    lakes: Any  # how readily a stretch of valley holds a lake

    # The hillsides.
    hillslope: Any  # from a crest to the nearest gully
    dissection: Any  # how much each finer level of valleys steepens the land
    rolling: Any  # the slope that gullies give even a plain
    rounding: Any  # how fast soil creeps off the crests
    footing: (
        Any  # how far they stay steep right down to the stream, and do not ease out at the foot
    )
    gathering: Any  # how much more ground must drain to a gully's head than in soft hills
    talus: Any  # the slope at which they stop steepening
    strata: Any  # how far level beds break them into cliffs and benches
    crags: Any  # how much bare rock the steep ones show
    slabs: Any  # how readily a steep hillside is one smooth face; at 0.5, about half are
    shattering: Any  # how far frost pares their crests to an edge

    # The streams.
    rainfall: Any  # beside that of wet hills
    runoff: Any  # the same, of what reaches them
    floodplain: Any  # its width, beside the usual one
    retreat: Any  # how far a canyon's walls stand back from its gorge, as a share of the most


MOUNTAINS = Country(
    relief=2050, summit=1700, lowland=0.12, plains=0.76, ridges=0.85, spread=2.25, faulting=0,
    shore=0.35, beds=0.48, sinking=1, hogbacks=1, volcanism=0,
    perch=0.08, catchment=21, breadth=0.6, wall=0.52, trough=0.08, drowning=0.25, lakes=0.1,
    hillslope=42, dissection=0.4, rounding=0.07, talus=0.71, strata=0, crags=0.78,
    rolling=0.18, shattering=0.55, footing=0.94, gathering=1.8, slabs=-1,
    rainfall=1, runoff=1, floodplain=0.7, retreat=0,
)  # fmt: skip
HILLS = Country(
    relief=571, summit=540, lowland=0.6, plains=0.91, ridges=0.85, spread=1.5, faulting=0,
    shore=0.45, beds=0.9, sinking=1, hogbacks=1, volcanism=0,
    perch=0.1, catchment=5.7, breadth=0.5, wall=0.23, trough=0.1, drowning=0.3, lakes=0.06,
    hillslope=28, dissection=0.65, rounding=0.66, talus=0.44, strata=0, crags=0.1,
    rolling=0.13, shattering=0.3, footing=1, gathering=0.6, slabs=-1,
    rainfall=1, runoff=1, floodplain=0.85, retreat=0,
)  # fmt: skip
GLACIAL = Country(
    relief=2460, summit=2100, lowland=0.33, plains=0.25, ridges=0.63, spread=1.5, faulting=0,
    shore=0.12, beds=0.36, sinking=0.5, hogbacks=1, volcanism=0,
    perch=0.035, catchment=42, breadth=0.5, wall=0.59, trough=1, drowning=0.7, lakes=0.45,
    hillslope=78, dissection=0.12, rounding=0.02, talus=0.94, strata=0, crags=1,
    rolling=0.15, shattering=0.65, footing=0.91, gathering=2.2, slabs=1.4,
    rainfall=1.1, runoff=1.2, floodplain=0.7, retreat=0,
)  # fmt: skip
PLATEAU = Country(
    relief=1100, summit=1270, lowland=0.89, plains=0.7, ridges=0, spread=1, faulting=0,
    shore=0.05, beds=0.03, sinking=0, hogbacks=0, volcanism=1,
    perch=0.038, catchment=150, breadth=0, wall=0.39, trough=0, drowning=0.2, lakes=0,
    hillslope=28, dissection=0.5, rounding=0.05, talus=0.79, strata=1, crags=0.8,
    rolling=0.14, shattering=0, footing=0.68, gathering=1.8, slabs=-2,
    rainfall=0.4, runoff=0.08, floodplain=0.15, retreat=1,
)  # fmt: skip
ARID = Country(
    relief=1360, summit=1700, lowland=0.03, plains=0.1, ridges=1, spread=1.5, faulting=1,
    shore=0.3, beds=0.3, sinking=0, hogbacks=0, volcanism=0,
    perch=0.05, catchment=7, breadth=0.8, wall=0.55, trough=0, drowning=0.05, lakes=0,
    hillslope=50, dissection=0.4, rounding=0.13, talus=0.54, strata=0, crags=0.86,
    rolling=0.2, shattering=0.35, footing=0.71, gathering=0.95, slabs=0,
    rainfall=0.22, runoff=0.006, floodplain=0.65, retreat=0,
)  # fmt: skip

COUNTRIES = {
    "mountains": (MOUNTAINS,),
    "hills": (HILLS,),
    "glacial": (GLACIAL,),
    "plateau": (PLATEAU,),
    "arid": (ARID,),
    "mixed": (MOUNTAINS, HILLS, GLACIAL, PLATEAU, ARID),
}


def usual_sea(ground: Ground) -> float:
    """The share under water, if --sea is not given."""
    if ground.shape != "none":
        return SHAPES[ground.shape].sea
    return 0 if ground.landscape in INLAND else USUAL_SEA


def usual_relief(ground: Ground) -> float:
    """About the metres up to the highest peak, if --relief is not given."""
    return float(f"{_summit(ground) * _tallness(ground):.3g}")


def _summit(ground: Ground) -> float:
    """Metres, before any scaling. Valleys of many sizes lift a continent's crests."""
    tallest = max(COUNTRIES[str(ground.landscape)], key=lambda each: each.summit)
    share = continental_forms(ground) * continental_forms(ground) * (1 - tallest.strata)
    return float(tallest.summit * (1 + CONTINENTAL_RISE * share * share))


def _has_cones(ground: Ground) -> bool:
    """Not where they would be far smaller or larger than real ones, nor on the user's own land."""
    return VOLCANIC_EXTENTS[0] <= ground.extent <= VOLCANIC_EXTENTS[1] and not ground.is_steered


def _tallness(ground: Ground) -> float:
    """A small map is a steep model of its country, and a large one only holds more of it."""
    size = ground.extent / USUAL_EXTENT
    root = math.sqrt(size)
    return math.sqrt(size * root) if size < 1 else 1


def continental_share(extent: float) -> float:
    """0 up to the usual extent, and towards 1 for a square that holds whole ranges and plains."""
    size = min(USUAL_EXTENT / extent, 1)
    return 1 - math.sqrt(size * math.sqrt(size))


def continental_forms(ground: Ground) -> float:
    """The same, but the user's own land has its uplands and plains already."""
    return 0 if ground.is_steered else continental_share(ground.extent)


def power_of(ground: Ground) -> float:
    """--strength, beside its default."""
    return ground.strength / 0.7


def countries_of(ground: Ground) -> list[Country]:
    """The recipe's kinds, at its scale and bent by its options."""
    kinds = COUNTRIES[str(ground.landscape)]
    tall = (ground.relief or usual_relief(ground)) / _summit(ground)
    low = min(1, (ground.relief or math.inf) / usual_relief(ground))
    low *= STEERED_ROLLING if ground.is_steered else 1
    short = min(1, math.sqrt(ground.extent / USUAL_EXTENT))
    small = 1 - short
    wide = min(1, math.sqrt(math.sqrt(USUAL_EXTENT / ground.extent)))  # less gives more lowland
    # Each of these is 1 at the option's default.
    power, size = power_of(ground), (0.5 + ground.valley_size) ** 2
    steep = float(np.float32(math.tan(math.radians(ground.steepness))))
    changed = (
        each._replace(
            relief=each.relief * tall,
            summit=each.summit * tall,
            drowning=each.drowning * short * (ISLAND_DROWNING if ground.shape != "none" else 1),
            lowland=each.lowland
            * (1 - small * (1 - each.strata * KEPT_TOP) / 2)
            * (wide + (1 - wide) * each.strata / 2),
            plains=1 - (1 - each.plains) * wide * wide if ground.plains is None else ground.plains,
            shore=each.shore * (3 - 2 * short),
            hogbacks=each.hogbacks * short * (not ground.is_steered),
            volcanism=each.volcanism * _has_cones(ground),
            rounding=each.rounding * (0.3 + 0.7 * short),
            ridges=each.ridges if ground.ridges is None else ground.ridges,
            perch=each.perch / power if power > 1 else 1 - (1 - each.perch) * power,
            catchment=each.catchment * size,
            breadth=each.breadth * size,
            wall=each.wall
            * steep
            * (1 - continental_forms(ground) * (1 - each.strata))
            * (1 + (each.strata * STEEPER_CANYON - each.rounding * GENTLER_VALLEY) * small),
            hillslope=each.hillslope * short * size,
            dissection=each.dissection * power * (0.35 + 0.65 * short),
            rolling=each.rolling * power * (0.1 + 0.9 * short) * low,
            talus=each.talus * steep * (1 - each.rounding * small * GENTLER_HILL),
            crags=each.crags * ground.roughness * 2,
            floodplain=each.floodplain * ground.sediment * 2 * wide,
            retreat=each.retreat * min(size, 1) * wide * wide * (0.4 + 0.6 * short),
        )
        for each in kinds
    )
    return [Country(*map(np.float32, each)) for each in changed]
