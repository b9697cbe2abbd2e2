"""Small recipes, and digests of what they make. It uses only the public interface.

Run it to record the recipes that goldens.json lacks; it never changes one that is there.
"""

import hashlib
import json
import re
import tempfile
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

import terrain

HERE = Path(__file__).parent
RECORD = HERE / "goldens.json"
SHAPES = "island archipelago continent volcano atoll coast"
PRESETS = "alien alpine archipelago arctic atlas atoll canyon continent desert texture volcano"
LANDSCAPES = "mountains hills glacial plateau arid mixed"
GRIDS = "ring.csv rough.npy rough.tiff rough.exr square.raw rough.png height-rgb.png"
SKETCHES = "sketch.png sketch.bmp painted.png"
LAYERS = "map normal normal-dx slope ao albedo splat water flow sediment moisture temperature biome"
ERODED = "erode=True, lattice=129"
FILES = "export='scatter,tiled', scatter_spacing=400, tiled_size=48, layers='water,sediment'"

# The arguments of `generate`. The seed is 7 and the size 65 unless they say otherwise.
HEIGHTS = [
    "seed=42, size=513",
    "seed=42, size=513, erode=True",
    "seed=5, size=257, shape='island', extent=2048, relief=150, towns=4",
    "seed=1, size=257, shape='volcano', terraces=3",
    "seed=1, size=100, corners=(0, 300, -100, 50)",
    "seed='Ünïcode', size=(300, 200), tile=(3, -2, 5), roughness=0.8",
    "seed=-7, size=129, method='classic'",
    "seed=2**70, size=129, method='diamond-square', wrap=True",
    "method='diamond-square', ridges=0.5",
    "method='classic', shape='island', plains=0.4",
    *(f"shape='{shape}'" for shape in SHAPES.split()),
    *(f"'{name}', lattice=129, erode=True" for name in PRESETS.split()),
    *(f"'{name}'" for name in ("classic", "island", "retro")),
    "sea=0, relief=300, extent=4000",
    "sea=0.8, plains=0, ridges=1, roughness=0.1",
    "ridges=0",
    "wrap=True, size=(80, 45)",
    "wrap=True, shape='island', tile=(1, 3, -1)",
    "corners=(900, 300, 100, 50), relief=500, method='classic'",
    "size=2",
    "size=(7, 65), shape='continent'",
    "size=(101, 37)",
    "tile=(0, 10**9, -(10**9))",
    "tile=(30, 10**9, 3)",
    "tile=(12, 2000, 2100), method='classic', size=50",
    "tile=(2, 5, 1), shape='atoll'",
    *(
        f"{ERODED}, {more}"
        for more in (
            "strength=0.1",
            "strength=1",
            "valley_size=0",
            "steepness=10",
            "sediment=1",
            "sediment=0, roughness=1",
            "streams=1",
            "rivers=False",
            "sea=0",
            "terraces=4",
            "wrap=True, size=(80, 45)",
            "corners=(-100, 900, 30, 250)",
            "shape='volcano'",
            "shape='island', tile=(1, 2, 1)",
            "tile=(9, 250, 260)",
            "from_='basin.npy'",
            "from_='sketch.png'",
        )
    ),
    "seed=5, size=257, rivers=True, lattice=257",
    "rivers=True, lattice=129, wrap=True, streams=0.2, tile=(1, 10**9, 1)",
    *(f"from_='{name}'" for name in (*GRIDS.split(), *SKETCHES.split())),
    "from_='sketch.png', sea=0.5, ridges=0, wrap=True",
    "from_='sketch.png', sketch=False, sea=0.3",
    "from_='rough.png', sketch=True, relief=400",
    "from_='ring.csv', method='classic', size=(90, 31)",
    *(f"landscape='{kind}', size=257" for kind in LANDSCAPES.split()),
    "landscape='mixed', tile=(9, 10**9, -3)",
    "landscape='hills', shape='island', extent=2048, size=(200, 140)",
    "landscape='mountains', from_='rough.npy', size=300",
]
SHAPING = [
    "mountain at=900,900 radius=400 height=330",
    "ridge path=2000,600/3300,900 width=500 height=280",
    "valley path=2200,1700/3500,1800 width=400",
    "crater at=800,2200 radius=220",
    "sea at=3300,3400 radius=600",
    "lake at=900,3300 radius=200",
    "river path=1200,1300/1800,2200/2800,3100 width=14",
]
EDITED = [
    "'level', seed=2, size=257",
    *(
        f"extent=4096, relief=200, size=257, {land}, edit={SHAPING}"
        for land in ("sea=0.1", ERODED, "landscape='hills'")
    ),
    "landscape='hills', shape='island', extent=2048, size=257, towns=3",
]
EVERYTHING = [
    f"{FILES}, shape='island', contours=True, lattice=129, rivers=True",
    f"{FILES}, {ERODED}, size=129, palette='biome'",
    f"{FILES}, {ERODED}, size=(100, 61), shape='coast', palette='retro', wind=40, latitude=10",
    f"{FILES}, {ERODED}, wrap=True, tile=(1, 10**9, -3), streams=0.9",
    f"{FILES}, erode=True, lattice=257, seed=5, tile=(2, 1, 2), extent=30001",
    f"{FILES}, {ERODED}, from_='basin.npy', size=200",
    f"{FILES}, tile=(1, -(10**9), 77), size=33",
]
# Their last bits depend on the compiler that built `noise`, or on the JPEG decoder.
APPROXIMATE = [
    "method='perlin'",
    "method='simplex', shape='island'",
    "method='perlin', wrap=True, ridges=0.5",
    "method='simplex', tile=(1, 10**9, 5)",
    "from_='sketch.jpg'",
]


def made(arguments):
    preset, options = eval(f"(lambda *preset, **options: (preset, options))({arguments})")
    if "from_" in options:
        options["from_"] = HERE / "inputs" / options["from_"]
    return terrain.generate(*preset, **{"seed": 7, "size": 65} | options)


def digest(values):
    if not isinstance(values, bytes):
        values = np.asarray(values)
        values = values.astype(values.dtype.newbyteorder("<")).tobytes()
    return hashlib.sha256(values).hexdigest()[:16]


def measured(arguments):
    world = made(arguments)
    if arguments in APPROXIMATE:
        return {"samples": world.height[::16, ::16].round().astype(int).ravel().tolist()}
    found = {"height": digest(world.height)}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        paths = world.save(folder, layers=None if arguments in EVERYTHING else [])
        about = json.loads(Path(folder, "terrain.json").read_text())
        found["range"] = [about["height_min"], about["height_max"]]
        for path in paths:
            if path.name in ("height.png", "water.png", "sediment.png"):
                with Image.open(path) as picture:
                    found[path.name] = digest(picture)
            elif path.suffix in (".csv", ".geojson", ".tmx") and "inputs" not in path.parts:
                found[path.name] = digest(re.sub(rb'"crs":.*?}},', b"", path.read_bytes()))
    if arguments in EVERYTHING:
        found |= {name: digest(world.layer(name)) for name in LAYERS.split()}
    return found


def recorded():
    return json.loads(RECORD.read_text("utf-8"))


if __name__ == "__main__":
    known = recorded()
    lines = (
        f"{json.dumps(each)}: {json.dumps(known.get(each) or measured(each))}"
        for each in (*HEIGHTS, *EDITED, *EVERYTHING, *APPROXIMATE)
    )
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
