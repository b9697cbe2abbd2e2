"""Rebuilds every picture in the README and docs: python scripts/pictures.py [GROUP ...]

It needs the extra "test", and chromium, tmxrasterizer and blender on PATH.
"""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Mapping
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import figure_pictures
import scene_pictures
import view_screenshot
import walk_pictures
from PIL import Image, ImageDraw, ImageFont

import terrain
from terrain.cli.app import main
from terrain.options.presets import TERRAIN_KIND, built_in_presets, load_preset
from terrain.recipe.ground import LANDSCAPES, METHODS, SHAPES

ROOT = Path(__file__).resolve().parent.parent
GAP = 6


def run(command: str) -> None:
    if main(shlex.split(command)):
        sys.exit(f"Failed: terrain {command}")


def keep(name: str, picture: Image.Image, width: int = 1200) -> None:
    picture = picture.convert("RGB")
    picture.thumbnail((width, width), Image.Resampling.LANCZOS)
    picture.save(ROOT / "docs" / "images" / f"{name}.webp", quality=82, method=6)


def sheet(pictures: Mapping[str, Image.Image], columns: int, side: int) -> Image.Image:
    rows, pitch = -(-len(pictures) // columns), side + GAP
    whole = Image.new("RGB", (columns * pitch - GAP, rows * pitch - GAP), "white")
    pen, font = ImageDraw.Draw(whole), ImageFont.load_default(15)
    for number, (label, picture) in enumerate(pictures.items()):
        left, top = number % columns * pitch, number // columns * pitch
        if picture.mode == "I;16":
            picture = picture.point(lambda level: level / 257)
        whole.paste(
            picture.convert("RGB").resize((side, side), Image.Resampling.LANCZOS), (left, top)
        )
        pen.text(
            (left + 7, top + side - 24), label, "white", font, stroke_width=2, stroke_fill="#222"
        )
    return whole


def drawn(preset: str | None = None, **options: object) -> Image.Image:
    return terrain.generate(preset, **options).image()


def landscapes() -> None:
    readme = (ROOT / "README.md").read_text("utf-8")
    run(re.search(r"^terrain (.* -o hero)", readme, re.MULTILINE)[1])
    keep("hero", Image.open("hero/render.png").crop((0, 50, 1600, 950)), 1400)
    steps = {}
    for command, width in re.findall(r"^terrain (.* -o (\d+k?m)\.png)", readme, re.MULTILINE):
        run(command)
        steps[re.sub(r"(k?m)", r" \1", width)] = Image.open(f"{width}.png").convert("RGB")
    tiles = [(0, 0, 0), *re.findall(r"--tile (\d+)/(\d+)/(\d+) -o \d+k?m", readme)]
    for picture, (outer, inner) in zip(steps.values(), pairwise(tiles), strict=False):
        (zoom, x, y), (closer, *place) = map(int, outer), map(int, inner)
        side = picture.width / 2 ** (closer - zoom)
        left, top = (at * side - own * picture.width for at, own in zip(place, (x, y), strict=True))
        ImageDraw.Draw(picture).rectangle((left, top, left + side, top + side), None, "#e8402a", 4)
    keep("zoom", sheet(steps, len(steps), 280), 1710)
    presets = "ranges", "downs", "fjords", "gorge", "basins", "frontier"
    kinds = {kind: drawn(name, seed=4) for kind, name in zip(LANDSCAPES, presets, strict=True)}
    keep("landscapes", sheet(kinds, 3, 400))
    vast = {"extent": 500_000, "size": 769}
    continents = {
        "hills, 500 km": drawn(seed=3, landscape="hills", **vast),
        "mountains, 500 km": drawn(seed=2, landscape="mountains", **vast),
        "--tile 3/1/4, 62 km": drawn(seed=2, landscape="mountains", tile="3/1/4", **vast),
    }
    keep("continents", sheet(continents, 3, 500))


def maps() -> None:
    run("palettes -o palettes.png")
    keep("palettes", Image.open("palettes.png"))
    keep("default", drawn(seed=42))

    names = [name for name in built_in_presets() if load_preset(name).kind == TERRAIN_KIND]
    keep("presets", sheet({name: drawn(name, seed=2) for name in names}, 8, 200), 1642)
    keep("shapes", sheet({name: drawn(seed=2, shape=name) for name in SHAPES[1:]}, 6, 200))
    keep("methods", sheet({name: drawn(seed=4, method=name) for name in METHODS}, 5, 240))
    pair = {"plain": drawn(seed=5, size=1025), "--erode": drawn(seed=5, size=1025, erode=True)}
    keep("erosion", sheet(pair, 2, 600))

    path = ROOT / "docs" / "examples" / "sketch.png"
    steps = {"--from": {}, "--from --erode": {"erode": True}}
    made = {label: drawn(seed=3, from_=path, **more) for label, more in steps.items()}
    keep("sketch", sheet({"sketch.png": Image.open(path), **made}, 3, 400))
    climates = {"--wind 270": {}, "--wind 90": {"wind": 90}, "--latitude 12": {"latitude": 12}}
    made = {
        label: drawn(seed=4, erode=True, palette="biome", **more)
        for label, more in climates.items()
    }
    keep("climate", sheet(made, 3, 400))


def exports() -> None:
    layers = "albedo", "normal", "slope", "ao", "splat"
    run(f"gen --seed 42 --shape island --erode --layers {','.join(layers)} --export glb -o island")
    keep(
        "layers",
        sheet({name: Image.open(f"island/{name}.png") for name in ("map", *layers)}, 3, 280),
    )

    script, picture = ROOT / "scripts" / "blender_render.py", Path("blender.png").resolve()
    subprocess.run(
        ["blender", "-b", "-P", script, "--", "island/terrain.glb", picture],
        check=True,
        capture_output=True,
    )
    keep("blender", Image.open(picture).crop((0, 110, 1400, 788)), 900)


def towns() -> None:
    island = {"seed": 3, "landscape": "hills", "shape": "island", "extent": 4096, "towns": 8}
    whole = terrain.generate(**island, size=1025)
    greatest = max(whole.features("town"), key=lambda town: town["properties"]["population"])
    east, north, _ = greatest["geometry"]["coordinates"]
    close = drawn(**island, size=4097).crop((east - 300, -north - 300, east + 300, -north + 300))
    keep(
        "towns", sheet({"--towns 8": whole.image(), greatest["properties"]["name"]: close}, 2, 600)
    )


def edits() -> None:
    run("gen level --size 1025 --layers render --camera 160,30 -o level")
    keep("level", Image.open("level/render.png").crop((0, 30, 1600, 930)))
    options = tomllib.loads((ROOT / "presets" / "level.toml").read_text("utf-8"))
    steps = {"the island": 0, "land, mountain": 2, "sea, beach": 4, "flatten, town, road": 7}
    made = {
        label: drawn(**options | {"edit": options["edit"][:count]})
        for label, count in steps.items()
    }
    keep("level-steps", sheet(made, 4, 300))

    bay, line = "sea at=4000,4200 radius=1700", "path=700,900/2000,1700/3300,3300"
    kinds = {
        "no edit": [],
        "mountain": ["mountain at=2048,2048 radius=1300 height=520"],
        "ridge": [f"ridge {line} width=1400 height=380"],
        "valley": ["valley path=3500,300/2400,1300/1500,2500 width=1100"],
        "crater": ["crater at=2048,2048 radius=700 height=260"],
        "sea": [bay],
        "sea, land": [bay, "land at=3400,3500 radius=420"],
        "sea, beach": [bay, "beach at=2900,3000 radius=450"],
        "lake": ["lake at=2048,2048 radius=600"],
        "sea, river": [bay, f"river {line} width=30"],
    }
    world = {"seed": 9, "landscape": "hills", "extent": 4096, "sea": 0, "palette": "biome"}
    keep("edits", sheet({k: drawn(**world, edit=v) for k, v in kinds.items()}, 5, 280), 1424)


def tutorial() -> None:
    page = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
    for command in re.findall(r"^terrain (gen .* -o (?:first|mine))$", page, re.MULTILINE):
        run(command)
    steps = {"seed 3": drawn("first/recipe.toml", seed=3, size=1025)}
    steps["with a mountain and villages"] = drawn("mine/recipe.toml", size=1025)
    keep("tutorial", sheet(steps, 2, 500))


def tiled(folder: str) -> Image.Image:
    command = ["tmxrasterizer", "--hide-layer", "Names", f"{folder}/tiled/map.tmx", "tiled.png"]
    subprocess.run(command, check=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})
    drawn = Image.open("tiled.png").convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn)


def in_a_row(*pictures: Image.Image, height: int = 900) -> Image.Image:
    widths = [round(each.width * height / each.height) for each in pictures]
    whole, left = Image.new("RGB", (sum(widths) + GAP * (len(widths) - 1), height), "white"), 0
    for picture, width in zip(pictures, widths, strict=True):
        whole.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (left, 0))
        left += width + GAP
    return whole


def tabletop() -> None:
    run("gen overworld --seed 42 -o world")
    keep("tiled", tiled("world").crop((420, 240, 1444, 1040)))
    run("gen hex-board --seed 7 -o board")
    keep("cells", in_a_row(Image.open("board/cells.png"), tiled("board")), 1800)
    run("gen campaign --seed 7 --title 'The Sundered Realm' -o realm")
    run("gen campaign --seed 7 --chart-style topographic -o sheet")
    run("gen campaign --seed 3 --latitude 14 --chart-style ink --grid hex --cells 24 -o ink")
    charts = [Image.open(f"{folder}/chart.png") for folder in ("realm", "sheet", "ink")]
    keep("charts", in_a_row(*charts), 1800)
    keep("chart-close", charts[0].crop((500, 1250, 1900, 2150)))


GROUPS = {
    "landscapes": landscapes,
    "edits": edits,
    "tutorial": tutorial,
    "maps": maps,
    "exports": exports,
    "tabletop": tabletop,
    "towns": towns,
    "figures": figure_pictures.rebuild,
    "scenes": scene_pictures.main,
    "view": view_screenshot.main,
    "walk": walk_pictures.main,
}

if __name__ == "__main__":
    for group in sys.argv[1:] or GROUPS:
        with TemporaryDirectory() as scratch, chdir(scratch):
            GROUPS[group]()
