@tool
extends Node3D
# The ground in chunks. They share a few flat grids, which the shader lifts to the heights.

const Version = preload("res://scripts/version.gd")
const STEPS = [1, 2, 4, 8]  # cells between the vertices of each level of detail
const FINEST_WITHIN = 1.5  # chunks from the eye; each level reaches twice as far as the last
const LARGEST_TEXTURE = 2048

var _grids = []
var _chunks = []  # each a MeshInstance3D and the box round it


func build(data) -> void:
	for step in STEPS:
		_grids.append(_grid(int(data.world.chunk), step))
	var shared = {"canopy": data.vector(data.world.canopy)}
	for part in ["albedo", "normal", "roughness", "height"]:
		shared[part + "_maps"] = _layers(data, part)
	for each in data.world.materials:
		shared[each.name + "_metres"] = each.metres
	for land in [data.world.land, data.world.wide]:
		var material = data.material("ground", data.uniforms(land))
		for key in shared:
			material.set_shader_parameter(key, shared[key])
		material.set_shader_parameter("is_hollow", land.name == "wide")
		_add_chunks(land, int(data.world.chunk), material)
	_add_collision(data, data.world.land, int(data.world.chunk))


func follow(eye: Vector3) -> void:
	for chunk in _chunks:
		var box = chunk[1]
		var gap = (eye - box.position - box.size / 2.0).abs() - box.size / 2.0
		var away = max(gap.x, max(gap.y, gap.z)) / box.size.x
		var level = 0
		while level < STEPS.size() - 1 and away > FINEST_WITHIN * STEPS[level]:
			level += 1
		if chunk[0].mesh != _grids[level]:
			chunk[0].mesh = _grids[level]


func _add_chunks(land: Dictionary, cells: int, material: Material) -> void:
	var cell = Vector3(land.box[2] / (land.samples[0] - 1), 0, land.box[3] / (land.samples[1] - 1))
	for chunk in land.chunks:
		var corner = Vector3(land.box[0] + chunk[0] * cell.x, 0, land.box[1] + chunk[1] * cell.z)
		var low = Vector3(0, chunk[2] - STEPS[-1] * cell.x, 0)
		var size = cell * cells + Vector3(0, chunk[3], 0) - low
		var instance = MeshInstance3D.new()
		instance.material_override = material
		instance.transform = Transform3D(Basis(), corner)
		instance.mesh = _grids[-1]
		instance.set_custom_aabb(AABB(low, size))
		if land.name == "wide":
			instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		add_child(instance)
		_chunks.append([instance, AABB(corner + low, size)])


func _add_collision(data, land: Dictionary, cells: int) -> void:
	var heights = data.heights(land)
	for chunk in land.chunks:
		var width = int(min(cells + 1, land.samples[0] - chunk[0]))
		var depth = int(min(cells + 1, land.samples[1] - chunk[1]))
		var piece = Version.cut(heights, int(chunk[0]), int(chunk[1]), width, depth)
		var shape = HeightMapShape3D.new()
		shape.map_width = width
		shape.map_depth = depth
		shape.map_data = data.unpack(piece.get_data(), TYPE_PACKED_FLOAT32_ARRAY, 1)
		var middle = Vector3(chunk[0] + (width - 1) / 2.0, 0, chunk[1] + (depth - 1) / 2.0)
		var collider = CollisionShape3D.new()
		collider.shape = shape
		var body = StaticBody3D.new()
		body.transform = Transform3D(Basis().scaled(Vector3.ONE * land.unit), middle * land.unit)
		body.add_child(collider)
		add_child(body)


# X and Z count cells. An outer ring with Y at -step hangs down, to hide the gap to a coarser chunk.
func _grid(cells: int, step: int) -> ArrayMesh:
	var vertices = PackedVector3Array()
	var indices = PackedInt32Array()
	var side = int(cells / float(step)) + 3
	for row in range(side):
		for column in range(side):
			var is_skirt = min(row, column) == 0 or max(row, column) == side - 1
			var x = clamp((column - 1) * step, 0, cells)
			var z = clamp((row - 1) * step, 0, cells)
			vertices.append(Vector3(x, -step if is_skirt else 0, z))
			if max(row, column) < side - 1:
				for offset in [0, 1, side, 1, side + 1, side]:
					indices.append(row * side + column + offset)
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = vertices
	arrays[Mesh.ARRAY_INDEX] = indices
	var mesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


# The layers of an array must be alike, whatever pictures have been put in textures/.
func _layers(data, part: String):
	var images = []
	var side = 1
	for each in data.world.materials:
		images.append(data.image("textures/%s-%s.png" % [each.name, part]))
		side = int(clamp(images[-1].get_width(), side, LARGEST_TEXTURE))
	for image in images:
		image.convert(Image.FORMAT_RGBA8)
		image.resize(side, side)
		image.generate_mipmaps()
	return Version.texture_array(images)
