"""What an engine's folder holds besides its heights: textures, props, their places, and water."""

import io

import numpy as np

from terrain.export.scene.gltf_ground import water_parts
from terrain.formats.folder import Folder
from terrain.formats.glb import write_glb
from terrain.formats.png import png_bytes
from terrain.region import Region
from terrain.scenery.colours import Array
from terrain.scenery.materials import materials_of
from terrain.scenery.models import prop_models
from terrain.scenery.site import Site

COLUMNS = "name,model,x,y,z,qx,qy,qz,qw,scale_x,scale_y,scale_z"
# Each engine's axes, as rows of east, up and south, and its units in a metre. Both are left-handed.
FRAMES = {
    "unity": (np.array([(1, 0, 0), (0, 1, 0), (0, 0, -1)]), 1),
    "unreal": (np.array([(1, 0, 0), (0, 0, 1), (0, 1, 0)]), 100),
}
# Unity's glTF importers mirror X where our frame mirrors Z, which leaves a model half a turn round.
HALF_TURN = np.array([(0, 0, 1, 0), (0, 0, 0, -1), (-1, 0, 0, 0), (0, 1, 0, 0)])


def write_kit(region: Region, folder: Folder, engine: str) -> dict[str, object]:
    """Returns what the instructions need. Props stand on this region's samples."""
    site, materials = Site(region), materials_of(region.recipe)
    for material in materials:
        if engine == "unreal":  # whose normal maps are green-down
            material = material._replace(normal=material.normal ^ np.array((0, 255, 0), np.uint8))
        for name, pixels in material.pictures().items():
            folder.write(f"{engine}/textures/{name}", png_bytes(pixels))

    models, props = prop_models(region.recipe), site.props
    for index in np.unique(props.model):
        with folder.open(f"{engine}/props/{models[index].name}.glb") as stream:
            write_glb(stream, models[index].levels(), (0, 0, 0))
    if water := [part for parts in water_parts(site).values() for part in parts]:
        with folder.open(f"{engine}/water.glb") as stream:
            write_glb(stream, water, (region.origin[0], 0, region.origin[1]))

    axes, unit = FRAMES[engine]
    rotation = props.rotation @ HALF_TURN if engine == "unity" else props.rotation
    place = (props.place + np.insert(region.origin, 1, 0)) @ axes.T * unit
    numbers = place, -rotation[:, :3] @ axes.T, rotation[:, 3:], props.scale @ np.abs(axes.T)
    folder.write(
        f"{engine}/props.csv",
        _table([models[each].name for each in props.model], np.hstack(numbers)),
    )
    repeats = ", ".join(f"{each.name} {each.metres:g}" for each in materials)
    thinning = f"\nNote: {site.notes()[0]}\n" if site.thinning else ""
    return {"props": len(props.model), "repeats": repeats, "thinning": thinning}


def _table(names: list[str], numbers: Array) -> str:
    text, row = io.StringIO(), "%d,%s" + ",%.3f" * 3 + ",%.5f" * 4 + ",%.3f" * 3 + "\n"
    text.write(COLUMNS + "\n")
    text.writelines(
        row % (number, name, *values)
        for number, (name, values) in enumerate(zip(names, numbers.tolist(), strict=True))
    )
    return text.getvalue()
