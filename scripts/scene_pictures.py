"""Rebuild the pictures of scenes: Godot 3 draws each project under Xvfb, from 1.7 m up.

The views are found in the land, so they follow it when it changes.
"""

import json
import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import terrain
from terrain.scenery.habitat import Habitat, blurred
from terrain.scenery.site import Site, at_most

HERE = Path(__file__).parent
IMAGES = HERE.parent / "docs" / "images"
SIZE, SHOWN = (960, 540), (640, 360)  # drawing larger smooths the leaves too, as MSAA does not
ISLAND = {"shape": "island", "extent": 2048, "size": 1025}
MOUNTAINS = {"extent": 2048, "size": 1025, "relief": 420, "streams": 0.8, "rain": 0.7}
TROPICS = {"shape": "island", "extent": 1024, "size": 513, "latitude": 8, "rain": 0.9}
SCENES = [
    ({"seed": 3, "landscape": "hills", "towns": 2, **ISLAND}, ("town", "wood")),
    ({"seed": 5, "landscape": "mountains", "towns": 3, **MOUNTAINS}, ("river", "summit")),
    ({"seed": 2, "landscape": "hills", **TROPICS}, ("beach", "summit")),
]


def find_views(region):
    """By name: a place on the ground, a bearing, and a pitch."""
    site = Site(region)
    habitat = Habitat.of(coarse := at_most(region, 512))
    heights, step = coarse.heights(), coarse.spacing
    is_free = (heights > 0.5) & (habitat.wet < 0.5)
    for down, across in np.ndindex(2, 2):
        east, south = (site.props.place[:, ::2] / step + (across, down)).astype(int).T
        is_free[south.clip(0, len(heights) - 1), east.clip(0, heights.shape[1] - 1)] = False
    is_free[:40] = is_free[-40:] = is_free[:, :40] = is_free[:, -40:] = False

    def around(values, times):
        values = values.astype(np.float32)
        for _ in range(times):
            values = blurred(np.pad(values, 2, "edge"))
        return values

    def best(score, towards, turn=0, pitch=0, climb=0):
        """It faces up the slope of `towards`, and then turns. It stands on the highest ground
        within `climb` samples."""
        at = np.unravel_index(np.where(is_free, score, -np.inf).argmax(), score.shape)
        south, east = (each[at] for each in np.gradient(towards))
        bearing = math.degrees(math.atan2(east, -south)) + turn
        # On a crest, the coarse heights would put the eye under the ground.
        top, left = (round(each * step / region.spacing) - climb for each in at)
        near = region.heights()[top : top + 2 * climb + 1, left : left + 2 * climb + 1]
        z, x = np.add((top, left), np.unravel_index(near.argmax(), near.shape)) * region.spacing
        return (x, float(near.max()), z), bearing, pitch

    woods, land, wet = around(habitat.wood, 60), around(heights > 0, 40), around(habitat.wet, 8)
    level = -habitat.slope / 30
    return {
        "town": (*site.start, 2),
        "wood": best(level + 3 * woods - 3 * around(habitat.wood, 2), woods, 15, 7),
        "beach": best(3 * level - heights + 2 * woods - 3 * np.abs(land - 0.55), land, 105, 3),
        "river": best(
            around(level, 30) * 3 + 3 * wet - habitat.wood + (heights > 6) + woods * 2.5, wet, 55, 2
        ),
        "summit": best(
            heights * (1 - around(habitat.wood, 6)) * (habitat.slope > 14),
            -around(heights, 3),
            0,
            -12,
            climb=2,
        ),
    }


def photograph(options, names, size=SIZE):
    world = terrain.generate(export="godot3-project", **options)
    views = find_views(world._region)
    with tempfile.TemporaryDirectory() as scratch:
        world.save(scratch)
        project = Path(scratch, "godot3-project")
        shots = [
            dict(zip(("place", "bearing", "pitch"), views[name], strict=True))
            | {"file": str(project / f"{name}.png")}
            for name in names
        ]
        (project / "views.json").write_text(json.dumps({"views": shots}, default=float))
        (project / "override.cfg").write_text("[rendering]\nquality/filters/msaa=0\n")
        godot = ["godot3", "--path", project, "--audio-driver", "Dummy"]
        godot += ["--resolution", "{}x{}".format(*size), "-s", HERE.resolve() / "scene_shots.gd"]
        screen = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24"]
        subprocess.run([*screen, "timeout", "1500", *godot], check=True)
        return [Image.open(shot["file"]).resize(SHOWN, Image.LANCZOS) for shot in shots]


def sheet(pictures, across=2, gap=4):
    (width, height), down = pictures[0].size, math.ceil(len(pictures) / across)
    whole = Image.new("RGB", (across * (width + gap) - gap, down * (height + gap) - gap), "white")
    for number, picture in enumerate(pictures):
        whole.paste(picture, (number % across * (width + gap), number // across * (height + gap)))
    return whole


def main():
    pictures = [picture for scene in SCENES for picture in photograph(*scene)]
    sheet(pictures).save(IMAGES / "scenes.webp", quality=80)


if __name__ == "__main__":
    main()
