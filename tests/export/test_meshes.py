import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import terrain
from terrain.export.mesh import tin


def parts_of(path):
    """Each part in its place in the world."""
    scene = trimesh.load_scene(path, process=False, split_objects=True, group_material=False)
    nodes = ((node, *scene.graph[node]) for node in scene.graph.nodes_geometry)
    return {node: scene.geometry[name].copy().apply_transform(at) for node, at, name in nodes}


def heights_at(corners, places):
    """By brute force. `corners` are each triangle's (x, y, height), and `places` are (x, y)."""
    planes = np.linalg.inv(np.concatenate((corners[..., :2], np.ones_like(corners[..., :1])), -1))
    weights = np.einsum("pk,tkc->ptc", np.insert(np.array(places, float), 2, 1, axis=1), planes)
    holder = weights.min(axis=-1).argmax(axis=-1)
    chosen = weights[np.arange(len(places)), holder]
    assert chosen.min() > -1e-4
    return (chosen * corners[holder, :, 2]).sum(axis=-1)


def true_error(mesh, made):
    rows, columns = np.indices(made.heights.shape).reshape(2, -1)
    places = np.column_stack((columns, rows)) * made.about["metres_per_sample"]
    places += list(made.about["origin"].values())
    return np.abs(heights_at(mesh.triangles[..., [0, 2, 1]], places) - made.heights.ravel()).max()


@pytest.fixture(scope="module")
def tiles(saved):
    return [saved(size=33, tile=(3, x, 2), export="glb,obj", lods=3) for x in (4, 5)]


@pytest.fixture(scope="module")
def bowl(saved, grid_file):
    distance = np.hypot(*(np.indices((129, 129)) - 64))
    heights = 500 - 12 * np.abs(distance - 30)
    return saved(from_=grid_file(heights), size=129, rivers=True, lattice=129, export="glb")


@pytest.mark.parametrize("name", ["terrain.glb", "terrain.obj", "godot/terrain.glb"])
def test_the_marker_has_x_east_and_z_south_and_faces_up(marker, name):
    parts = parts_of(marker.saved.folder / name)
    water = parts.pop("Water")
    [ground] = parts.values()
    corners = ground.triangles[..., [0, 2, 1]]
    marker.check(lambda *place: heights_at(corners, [place])[0], 2)
    assert water.bounds.tolist() == [[0, 0, 0], [marker.width, 0, marker.length]]
    assert min(ground.face_normals[:, 1].min(), water.face_normals[:, 1].min()) > 0


@pytest.mark.parametrize("name", ["terrain.glb", "terrain.obj"])
def test_each_vertex_has_its_own_colour(saved, name):
    made = saved(size=(40, 25), extent=39, export="glb,obj")
    ground = parts_of(made.folder / name)["Terrain"]
    material = ground.visual.material
    picture = np.asarray(material.baseColorTexture if name.endswith("glb") else material.image)
    u, v = ground.visual.uv.T  # trimesh counts v from the bottom
    columns, _, rows = np.rint(ground.vertices).astype(int).T
    albedo = terrain.generate(seed=7, size=(40, 25), extent=39).layer("albedo")
    assert (
        picture[((1 - v) * 25).astype(int), (u * 40).astype(int)] == albedo[rows, columns]
    ).all()


def test_the_normal_map_restores_the_true_normals(saved):
    made = saved(size=33, extent=6400, export="glb", triangles=60)
    ground = trimesh.load_scene(made.folder / "terrain.glb", process=False).geometry["Terrain"]
    places = np.indices((33, 33)).reshape(2, -1).T[:, ::-1] * 200
    flat = ground.triangles[..., [0, 2]]
    normal = trimesh.unitize(
        np.column_stack(
            [
                heights_at(np.dstack((flat, n[ground.faces])), places)
                for n in ground.vertex_normals.T
            ]
        )
    )
    tangent = trimesh.unitize(np.cross(normal, (0, 0, 1)))
    red, green, blue = (
        (np.asarray(ground.visual.material.normalTexture) / 127.5 - 1).reshape(-1, 3).T
    )
    shaded = (red * tangent.T + green * np.cross(normal, tangent).T + blue * normal.T).T
    east, north, up = (
        terrain.generate(seed=7, size=33, extent=6400).layer("normal").reshape(-1, 3).T
    )
    assert np.abs(shaded - np.column_stack((east, up, -north))).max() < 0.01


def test_the_stl_is_a_solid_with_the_marker_on_top(marker):
    solid, about = trimesh.load(marker.saved.folder / "terrain.stl"), marker.saved.about
    assert solid.is_volume
    assert solid.bounds[:, :2].tolist() == [[0, 0], [150, 75]]
    scale, floor = (about["exports"]["stl"][key] for key in ("millimetres_per_metre", "floor"))
    top = solid.triangles[solid.face_normals[:, 2] > 1e-6] / scale
    marker.check(lambda x, south: heights_at(top, [(x, marker.length - south)])[0] + floor, 0.6)


@pytest.mark.parametrize(
    "options", [{"size": 2}, {"size": (3, 40), "wrap": True}, {"tile": "9/3/-1"}]
)
def test_any_stl_is_watertight(saved, options):
    assert trimesh.load(
        saved(export="stl", **{"size": 20} | options).folder / "terrain.stl"
    ).is_volume


@pytest.mark.parametrize("tile", [None, (1, 1, 0)])
@pytest.mark.parametrize("limit", [{"mesh_error": 25}, {"triangles": 301}, {"mesh_error": 0}])
def test_limits_hold_and_the_reported_error_is_the_true_one(saved, limit, tile):
    made = saved(size=(37, 22), export="glb", tile=tile, lods=2, **limit)
    report = made.about["exports"]["glb"]
    for level in (report, *report["lods"]):
        ground = parts_of(made.folder / level["file"])["Terrain"]
        assert level["triangles"] == len(ground.faces)
        assert level["error"] == pytest.approx(true_error(ground, made), abs=0.01)
    assert report["error"] <= limit.get("mesh_error", np.inf) + 1e-3
    if "triangles" in limit:
        assert 280 < report["triangles"] <= 301
    assert report["lods"][0]["triangles"] < 0.6 * report["triangles"]


def test_the_terminal_says_what_was_achieved(run):
    out = run("gen", "--size", 33, "--export", "stl", "--triangles", 50, "--mesh-error", 0.01).out
    assert "largest error of" in out
    assert "--mesh-error 0.01 needs over 50 triangles" in out


@given(st.integers(2, 14), st.integers(2, 14), st.integers(0, 200), st.integers(0, 99))
def test_a_joinable_mesh_covers_the_map_once_and_keeps_its_edge(rows, columns, spare, seed):
    heights = np.random.default_rng(seed).normal(size=(rows, columns)).astype("f")
    budget = tin.fewest_to_join((rows, columns)) + spare
    mesh = tin.triangulate_to_join(heights, 0, budget)
    (r0, r1, r2), (c0, c1, c2) = mesh.rows[mesh.triangles].T, mesh.columns[mesh.triangles].T
    twice_areas = (r1 - r0) * (c2 - c0) - (r2 - r0) * (c1 - c0)
    assert twice_areas.min() > 0
    assert twice_areas.sum() == 2 * (rows - 1) * (columns - 1)
    assert len(mesh.rim()) == 2 * (rows + columns - 2)
    assert len(mesh.triangles) <= budget


def test_neighbours_share_their_edge_at_any_two_levels(tiles):
    border, edges = tiles[1].about["origin"]["east"], []
    for made in tiles:
        for name in ("terrain.glb", "terrain-lod1.glb", "terrain-lod2.glb"):
            ground = parts_of(made.folder / name)["Terrain"]
            edges.append(sorted(ground.vertices[ground.vertices[:, 0] == border].tolist()))
    assert len(edges[0]) == 33
    assert all(edge == edges[0] for edge in edges)


def test_a_skirt_faces_out_and_reaches_below_a_coarser_neighbour(tiles):
    skirt = parts_of(tiles[0].folder / "terrain-lod2.glb")["Skirt"]
    outwards = (skirt.triangles_center - skirt.bounds.mean(axis=0)) * skirt.face_normals
    assert outwards.sum(axis=1).min() > 0
    assert skirt.bounds[0, 1] < terrain.generate(seed=7, size=33).height.min()


def test_a_lake_is_a_level_sheet_inside_its_rim(bowl):
    water = parts_of(bowl.folder / "terrain.glb")["Water"]
    lake = water.submesh([water.triangles_center[:, 1] > 0], append=True)
    radius = 30 * bowl.about["metres_per_sample"]
    assert np.ptp(lake.vertices[:, 1]) < 0.02
    assert lake.vertices[0, 1] == pytest.approx(490, abs=25)
    assert lake.area == pytest.approx(np.pi * radius**2, rel=0.15)


def test_the_khronos_validator_finds_no_fault(needs, marker, tiles, bowl, saved):
    found = shutil.which("node") and subprocess.run(["node", "-e", "require('gltf-validator')"])
    needs(found and found.returncode == 0, "Node.js with gltf-validator on NODE_PATH")
    large = saved(size=270, export="glb", mesh_error=0)  # past 16-bit indices
    maps = (marker.saved, *tiles, bowl, large, saved(size=2, sea=0, export="glb"))
    files = [path for made in maps for path in made.folder.rglob("*.glb")]
    script = Path(__file__).with_name("validate_gltf.js")
    assert json.loads(subprocess.check_output(["node", script, *files])) == []


def test_meshes_past_their_limits_are_refused(refused):
    assert "8193" in refused("gen", "--size", 9000, "--export", "obj")
    assert "2054" in refused("gen", "--tile", "1/0/0", "--triangles", 100, "--export", "glb")
