"""Renders a GLB inside Blender: blender -b -P blender_render.py -- MODEL.glb PICTURE.png"""

import sys

import bpy
import numpy as np
from mathutils import Vector

np.bool = bool  # Blender 3.4's glTF importer uses this name, which its NumPy lacks
model, picture = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
bpy.context.view_layer.update()
scene = bpy.context.scene

meshes = [each for each in bpy.data.objects if each.type == "MESH"]
corners = np.array(
    [each.matrix_world @ Vector(corner) for each in meshes for corner in each.bound_box]
)
side, (x, y, _) = np.ptp(corners, axis=0).max(), (corners.min(axis=0) + corners.max(axis=0)) / 2


def add(data, direction):
    """An object that looks back along the direction."""
    added = bpy.data.objects.new(data.name, data)
    added.rotation_euler = direction.to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(added)
    return added


away = Vector((0.25, -1.05, 0.62)) * float(side)
scene.camera = add(bpy.data.cameras.new("camera"), away)
scene.camera.location = Vector((x, y - 0.05 * side, 0)) + away
lens = scene.camera.data
lens.lens, lens.clip_start, lens.clip_end = 48, side / 1000, side * 10
sun = add(bpy.data.lights.new("sun", "SUN"), Vector((-0.85, -0.15, 0.5))).data
sun.energy, sun.color = 4.2, (1, 0.96, 0.88)
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.36, 0.44, 0.56)

scene.render.engine = "CYCLES"
scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 16, 2, False
scene.view_settings.view_transform = "Standard"
scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 1400, 788, picture
bpy.ops.render.render(write_still=True)
