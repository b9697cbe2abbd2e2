"""scene.glb: the ground, the water and the props in one glTF file."""

import math
from typing import Any

import numpy as np

from terrain.export.catalogue import Export
from terrain.export.scene.gltf_ground import ground_parts, water_parts
from terrain.formats.folder import Folder
from terrain.formats.glb import Document
from terrain.region import Region
from terrain.scenery.models import prop_models
from terrain.scenery.site import Site, at_most, check_own_files

FILE = "scene.glb"
MOST_CELLS = 1024
FULL_TRIANGLES = 5_000_000  # props take their full models, nearest the start first, up to this
OWN_NODES = ("house", "bridge")  # few enough to be objects that can be picked and moved
EYE_HEIGHT = 1.7


def _write(region: Region, folder: Folder) -> dict[str, Any]:
    site, document = Site(at_most(region, MOST_CELLS)), Document()
    nodes = [
        document.add("nodes", name=name, mesh=document.mesh(name, parts))
        for name, parts in (ground_parts(site) | water_parts(site)).items()
        if parts
    ]
    nodes += [*_props(site, document), _camera(site, document)]
    east, south = region.origin
    root = document.add("nodes", name="Scene", translation=[east, 0, south], children=nodes)
    with folder.open(FILE) as stream:
        document.write(stream, [root])
    return {
        "file": FILE,
        "resolution": list(site.region.recipe.size),
        "props": len(site.props.model),
        "start": site.start._asdict(),
        "notes": site.notes(),
    }


def _props(site: Site, document: Document) -> list[int]:
    models, props, nodes = prop_models(site.region.recipe), site.props, []
    props = props.only(np.linalg.norm(props.place - site.start.place, axis=1).argsort())
    triangles = np.array([sum(len(part.triangles) for part in model.near) for model in models])
    is_near = triangles[props.model].cumsum() <= FULL_TRIANGLES
    for index, model in enumerate(models):
        is_own = props.model == index
        is_full = is_near | (model.kind in OWN_NODES)
        for name, parts, chosen in (
            (model.name, model.near, is_own & is_full),
            (f"{model.name}-far", model.far or model.near, is_own & ~is_full),
        ):
            if not chosen.any():
                continue
            mesh, (_, place, rotation, scale) = document.mesh(name, parts), props.only(chosen)
            if model.kind not in OWN_NODES:
                nodes.append(document.instances(name, mesh, place, rotation, scale))
                continue
            nodes += (
                document.add("nodes", name=name, mesh=mesh, translation=t, rotation=r, scale=s)
                for t, r, s in zip(place.tolist(), rotation.tolist(), scale.tolist(), strict=True)
            )
    return nodes


def _camera(site: Site, document: Document) -> int:
    (east, up, south), half_turn = site.start.place, math.radians(-site.start.bearing) / 2
    lens = {"yfov": 1.0, "znear": 0.2, "zfar": max(20_000, 6 * max(site.sides))}
    return document.add(
        "nodes",
        name="Start",
        camera=document.add("cameras", type="perspective", perspective=lens),
        translation=[east, up + EYE_HEIGHT, south],
        rotation=[0, math.sin(half_turn), 0, math.cos(half_turn)],
    )


SCENE = Export(_write, check_own_files)
