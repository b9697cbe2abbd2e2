"""Unity's Terrain: a square RAW with the south row first, and pictures whose side is 2^n."""

from typing import Any

from terrain.export.catalogue import Export
from terrain.export.engines import bundle
from terrain.export.scene.kit import write_kit
from terrain.formats.folder import Folder
from terrain.layers.picture import ALBEDO
from terrain.layers.splat import SPLAT, materials
from terrain.layers.surface import NORMAL
from terrain.region import UINT16_MAX, Region, proportioned
from terrain.scenery.site import check_own_files

CELLS = [2**power for power in range(5, 13)]
WIDEST, TALLEST = 100_000, 10_000  # metres that the Inspector accepts


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    cells = bundle.nearest_cells(region.recipe.size, CELLS)
    square = cells + 1, cells + 1
    levels, low, high = bundle.heightmap(region, square)
    folder.write("unity/height.raw", levels[::-1].astype("<u2").tobytes())

    # Slopes need square cells, so an oblong's pictures are made in its own shape and stretched.
    pictured = region.resized(proportioned(region.recipe.size, cells - 1))
    write_png = bundle.png_writer(folder, "unity")
    for name, layer in (("splat", SPLAT), ("normal", NORMAL), ("albedo", ALBEDO)):
        write_png(f"{name}.png", bundle.picture(layer, pictured, (cells, cells)))

    (width, length), (east, south) = bundle.sides(region), region.origin
    height = (high - low) * (UINT16_MAX + 1) / UINT16_MAX  # Unity divides by 65536
    numbers = {
        "resolution": cells + 1,
        "terrain_size": bundle.rounded(width, height, length),
        "position": bundle.rounded(east, low, -south - length),
        "texture_resolution": cells,
        "materials": materials(region),
    }
    tile_size = bundle.rounded(width, length)
    kit = write_kit(region.resized(proportioned(region.recipe.size, cells)), folder, "unity")
    folder.write(
        "unity/IMPORT.md", bundle.filled("unity.md", tile_size=tile_size, **numbers, **kit)
    )
    notes = bundle.size_notes("Unity", region, square)
    if max(width, length) > WIDEST or height > TALLEST:
        notes.append(
            f"Unity's terrains end at {WIDEST} m across and {TALLEST} m high; divide the size "
            "and the position in unity/IMPORT.md by one number to fit."
        )
    return numbers | {"props": kit["props"], "notes": notes}


UNITY = Export(_write, check_own_files)
