"""Unreal's Landscape: a 16-bit PNG of whole components, and a weight map for each material."""

from typing import Any

from terrain.export.catalogue import Export
from terrain.export.engines import bundle
from terrain.export.scene.kit import write_kit
from terrain.formats.folder import Folder
from terrain.layers.picture import ALBEDO
from terrain.layers.splat import SPLAT, materials
from terrain.layers.surface import NORMAL_DX
from terrain.region import UINT16_MAX, Region, proportioned
from terrain.scenery.site import check_own_files

# Epic's recommended sizes, in quads, and the quads across a section of each.
SECTIONS = {126: 63, 252: 63, 504: 63, 1008: 63, 2016: 63, 4032: 63, 8128: 127}
CENTIMETRES = 100
LEVELS_PER_UNIT, MIDDLE_LEVEL = 128, 32768


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    cells = bundle.nearest_cells(region.recipe.size, SECTIONS)
    component = 2 * SECTIONS[cells]
    size = proportioned(region.recipe.size, cells, component)
    levels, low, high = bundle.heightmap(region, size)
    write_png = bundle.png_writer(folder, "unreal")
    write_png("height.png", levels)

    pictured = region.resized(proportioned(region.recipe.size, cells))
    write_png("normal.png", bundle.picture(NORMAL_DX, pictured, size))
    write_png("albedo.png", bundle.picture(ALBEDO, pictured, size))
    weights = bundle.picture(SPLAT, pictured, size)
    for channel, name in enumerate(materials(region)):
        write_png(f"weight-{name}.png", weights[..., channel])

    (width, length), (east, south) = bundle.sides(region), region.origin
    step = (high - low) / UINT16_MAX
    scale = (width / (size[0] - 1), length / (size[1] - 1), step * LEVELS_PER_UNIT)
    # The import panel places the landscape by its centre.
    centre = (east + width / 2, south + length / 2, low + step * MIDDLE_LEVEL)
    numbers = {
        "resolution": list(size),
        "section_quads": SECTIONS[cells],
        "components": [(side - 1) // component for side in size],
        "scale": bundle.rounded(*(CENTIMETRES * metres for metres in scale)),
        "location": bundle.rounded(*(CENTIMETRES * metres for metres in centre)),
        "materials": materials(region),
    }
    kit = write_kit(pictured, folder, "unreal")
    folder.write("unreal/IMPORT.md", bundle.filled("unreal.md", **numbers, **kit))
    return numbers | {
        "props": kit["props"],
        "notes": bundle.size_notes("Unreal", region, size),
    }


UNREAL = Export(_write, check_own_files)
