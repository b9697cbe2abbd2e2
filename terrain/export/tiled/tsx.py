"""The tileset's description: what can be walked on, and the sets behind Tiled's terrain brush."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from terrain.draw.palette import Palette
from terrain.export.tiled import tileset
from terrain.export.tiled.marks import PLAIN, SPRITES, VARIANTS
from terrain.export.tiled.terrains import TERRAINS, WATER, is_walkable
from terrain.export.tiled.tileset import COLUMNS, CORNERS, FIRST_RIVER, FIRST_SPRITE, TILE_COUNT

FORMAT_VERSION = "1.8"


def child(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})


def add_properties(parent: Element, **values: bool | float | str) -> None:
    properties = child(parent, "properties")
    for name, value in values.items():
        kind = {bool: "bool", float: "float", str: "string"}[type(value)]
        text = str(value).lower() if isinstance(value, bool) else value
        child(properties, "property", name=name, type=kind, value=text)


def document(tag: str, pixels: int, **attributes: object) -> Element:
    head = {"version": FORMAT_VERSION, "tilewidth": pixels, "tileheight": pixels}
    return Element(tag, {key: str(value) for key, value in (head | attributes).items()})


def as_xml(root: Element) -> bytes:
    indent(root, " ")
    data: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return data + b"\n"


def tileset_xml(palette: Palette, pixels: int, picture: str) -> bytes:
    root = document("tileset", pixels, name="terrain", tilecount=TILE_COUNT, columns=COLUMNS)
    width, height = COLUMNS * pixels, TILE_COUNT // COLUMNS * pixels
    child(root, "image", source=picture, width=width, height=height)
    kinds = [TERRAINS[sorted(corners)[1]].name for corners in CORNERS.tolist()]
    kinds += ["river"] * (FIRST_SPRITE - FIRST_RIVER) + list(SPRITES)
    walkable = is_walkable(CORNERS).tolist()
    for number, kind in enumerate(kinds):
        tile = child(root, "tile", id=number, type=kind)
        add_properties(tile, walkable=number < FIRST_RIVER and walkable[number])

    sets = child(root, "wangsets")
    colours = [f"#{bytes(each[PLAIN, :3]).hex()}" for each in tileset.terrain_colours(palette)]
    ground = child(sets, "wangset", name="Ground", type="corner", tile=-1)
    for number, (terrain, colour) in enumerate(zip(TERRAINS, colours, strict=True)):
        icon = number * VARIANTS
        child(ground, "wangcolor", name=terrain.name, color=colour, tile=icon, probability=1)
    for number, (nw, ne, sw, se) in enumerate((CORNERS + 1).tolist()):
        child(ground, "wangtile", tileid=number, wangid=f"0,{ne},0,{se},0,{sw},0,{nw}")

    rivers = child(sets, "wangset", name="Rivers", type="edge", tile=-1)
    child(rivers, "wangcolor", name="river", color=colours[WATER], tile=-1, probability=1)
    for sides in range(1, 16):
        clockwise = ",".join(f"{sides >> side & 1},0" for side in range(4))
        child(rivers, "wangtile", tileid=FIRST_RIVER + sides - 1, wangid=clockwise)
    return as_xml(root)
