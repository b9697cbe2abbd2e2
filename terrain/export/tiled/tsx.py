"""The tileset's description: what can be walked on, and the sets behind Tiled's terrain brush."""

import io
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from terrain.draw.palette import Palette
from terrain.draw.relief import Pixels
from terrain.export.tiled.marks import PLAIN, SPRITES, VARIANTS
from terrain.export.tiled.terrains import WATER, is_walkable
from terrain.export.tiled.tileset import Tileset, draw_tileset, terrain_colours
from terrain.formats.png import write_png_array

FORMAT_VERSION = "1.8"


def child(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})


def add_properties(parent: Element, **values: bool | int | float | str) -> None:
    properties = child(parent, "properties")
    for name, value in values.items():
        kind = {bool: "bool", int: "int", float: "float", str: "string"}[type(value)]
        text = str(value).lower() if isinstance(value, bool) else value
        child(properties, "property", name=name, type=kind, value=text)


def document(tag: str, size: tuple[int, int], **attributes: object) -> Element:
    head = {"version": FORMAT_VERSION, "tilewidth": size[0], "tileheight": size[1]}
    return Element(tag, {key: str(value) for key, value in (head | attributes).items()})


def as_xml(root: Element) -> bytes:
    indent(root, " ")
    data: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return data + b"\n"


def sheet_files(name: str, root: Element, sheet: Pixels) -> dict[str, bytes]:
    write_png_array(stream := io.BytesIO(), sheet)
    return {f"{name}.png": stream.getvalue(), f"{name}.tsx": as_xml(root)}


def sheet_xml(name: str, file: str, size: tuple[int, int], sheet: Pixels) -> Element:
    """The head of a tileset whose picture is `file`.png."""
    height, width, _ = sheet.shape
    columns = width // size[0]
    root = document(
        "tileset", size, name=name, tilecount=height // size[1] * columns, columns=columns
    )
    child(root, "image", source=f"{file}.png", width=width, height=height)
    return root


def add_edge_set(sets: Element, name: str, colour: str, first: int) -> None:
    """For the 15 square tiles from `first` on."""
    edges = child(sets, "wangset", name=f"{name.title()}s", type="edge", tile=-1)
    child(edges, "wangcolor", name=name, color=colour, tile=-1, probability=1)
    for sides in range(1, 16):
        clockwise = ",".join(f"{sides >> side & 1},0" for side in range(4))
        child(edges, "wangtile", tileid=first + sides - 1, wangid=clockwise)


def tileset_files(tileset: Tileset, palette: Palette, pixels: int) -> dict[str, bytes]:
    (terrains, corners), sheet = tileset, draw_tileset(tileset, palette, pixels)
    root = sheet_xml("terrain", "tileset", (pixels, pixels), sheet)
    kinds = [terrains[sorted(each)[1]].name for each in corners.tolist()]
    kinds += ["river"] * (tileset.first_sprite - tileset.first_river) + list(SPRITES)
    walkable = is_walkable(terrains, corners).tolist()
    for number, kind in enumerate(kinds):
        tile = child(root, "tile", id=number, type=kind)
        add_properties(tile, walkable=number < tileset.first_river and walkable[number])

    sets = child(root, "wangsets")
    colours = [f"#{bytes(each[PLAIN, :3]).hex()}" for each in terrain_colours(terrains, palette)]
    ground = child(sets, "wangset", name="Ground", type="corner", tile=-1)
    for number, (terrain, colour) in enumerate(zip(terrains, colours, strict=True)):
        icon = number * VARIANTS
        child(ground, "wangcolor", name=terrain.name, color=colour, tile=icon, probability=1)
    for number, (nw, ne, sw, se) in enumerate((corners + 1).tolist()):
        child(ground, "wangtile", tileid=number, wangid=f"0,{ne},0,{se},0,{sw},0,{nw}")
    add_edge_set(sets, "river", colours[WATER], tileset.first_river)
    return sheet_files("tileset", root, sheet)
