"""Other grids of samples over a map's world, for work that the map's own size does not suit."""

from dataclasses import replace
from fractions import Fraction

from terrain.land.quadtree.grid import Axis, Grid
from terrain.land.quadtree.window import Outline
from terrain.region import Region


def pitch(axis: Axis) -> Fraction:
    """From one sample to the next, in sides of the home square."""
    return Fraction(axis.span, axis.steps)


def metres_apart(other: Region, region: Region) -> list[Fraction]:
    """Between the rows, and the columns, of another grid, in the metres of a region's own map."""
    axes = zip(other.grid, region.grid, strict=True)
    return [region.exact_spacing * pitch(theirs) / pitch(own) for theirs, own in axes]


def survey(region: Region, cells: int, zoom: int) -> Region:
    """The first tile of a grid with `cells << zoom` cells along the world's longer side.

    It depends on the world alone, and repeats with it if that wraps. `part_of` reaches the rest.
    """
    _, rows, columns = region.world.outline or Outline()
    width, height = (max(1, cells * side // max(rows, columns)) + 1 for side in (columns, rows))
    recipe = replace(region.recipe, size=(width, height), tile=(zoom, 0, 0), scale=1)
    return Region.of(recipe, region.world)


def part_of(region: Region, rows: range, columns: range) -> Region:
    """Any rectangle of a region's endless grid, counted from the home square's corner."""
    axes = zip(region.grid, (rows, columns), strict=True)
    grid = Grid(*(axis._replace(first=part.start, samples=len(part)) for axis, part in axes))
    return Region(region.recipe, region.world, grid)
