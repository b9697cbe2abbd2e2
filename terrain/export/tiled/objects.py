"""A Tiled map's objects: trees and rocks, and the names of places."""

from itertools import count
from xml.etree.ElementTree import Element

from terrain.export.cells.board import Mask, places_of
from terrain.export.tiled.layout import Layout
from terrain.export.tiled.tsx import add_properties, child
from terrain.features.catalogue import find_features
from terrain.region import Region

MOST_CROWDED = 2  # squares of the scatter's spacing to a tile
PINE_BELOW = 9  # degrees Celsius: a biome that is never warmer grows pines
NAMED = ("river", "lake", "peak", "range", "sea", "place")


def add_scatter(
    objects: Element, region: Region, layout: Layout, free: Mask, ids: "count[int]"
) -> None:
    """A tile is far larger than a tree, so each free one takes a single point."""
    from terrain.features.scatter import scattered, spacing_of
    from terrain.layers.climate import biome_table

    board, (width, height), origin = layout.board, layout.works.size, complex(*region.origin)
    cold = {each.name for each in biome_table(region.recipe) if each.temperature[1] < PINE_BELOW}
    # Thinning first, by a number that is random already, keeps open country open.
    share = (spacing_of(region.recipe) / board.across) ** 2 * MOST_CROWDED
    is_orthogonal = layout.head["orientation"] == "orthogonal"
    for point in scattered(region, region.bounds):
        if point.turn >= 360 * share:
            continue
        at = layout.to_pixels(place := complex(point.east, point.south) - origin)
        x, y = round(at.real), round(at.imag)
        if is_orthogonal:
            x, y = (
                min(max(0, x), board.columns * width - 1),
                min(max(0, y), board.rows * height - 1),
            )
        if not free[cell := (y // height, x // width) if is_orthogonal else board.nearest(place)]:
            continue
        free[cell], number = False, next(ids)
        if point.kind == "tree" and not layout.is_fertile[cell]:
            continue
        if layout.head["orientation"] != "isometric":
            x -= width // 2  # an object is placed by its bottom left corner
            y += height // 4  # and a sprite's foot is a little above that
        sprite = "pine" if point.kind == "tree" and point.biome in cold else point.kind
        gid = 1 + layout.first(sprite)
        child(
            objects,
            "object",
            id=number,
            type=point.kind,
            gid=gid,
            x=x,
            y=y,
            width=width,
            height=height,
        )


def add_names(objects: Element, region: Region, layout: Layout, ids: "count[int]") -> None:
    """A point for each. A town's is the middle of its tile."""

    def add(name: str, kind: str, place: complex) -> Element:
        at = layout.to_pixels(complex(place))
        x, y = round(at.real, 2), round(at.imag, 2)
        return child(objects, "object", id=next(ids), name=name, type=kind, x=x, y=y)

    board, centres = layout.board, layout.board.centres()
    for cell, town in layout.towns:
        found = add(town.properties["name"], "town", centres[cell])
        add_properties(
            found, rank=town.properties["rank"], population=town.properties["population"]
        )
        child(found, "point")
    for kind in NAMED:
        named = set()
        for feature in sorted(find_features(kind, region), key=lambda each: -len(each.parts[0])):
            places, name = places_of(region, feature.parts[0]), feature.properties.get("name")
            places = places[board.within(*board.locate(places))]
            if name and name not in named and len(places):
                named.add(name)
                child(
                    add(name, kind, places.mean() if kind == "lake" else places[len(places) // 2]),
                    "point",
                )
