@tool
extends Node3D
# Props as MultiMeshes: large groups of far models, and patches of full ones round the player.
# The shader shows each prop in just one of the two.

const Version = preload("res://scripts/version.gd")
const FULL_WITHIN = 110.0  # metres
const SPARE = 12.0  # metres; more than the world's STRIDE
# Which of the two tufts, how many, the metres across the square that they fill, and their size.
const MEADOWS = [[0, 9000, 26.0, 0.8], [0, 16000, 90.0, 1.15], [1, 1100, 60.0, 0.9]]

var _data
var _near = []
var _materials = {}
var _patches = {}


func build(data) -> void:
	_data = data
	var far = []
	for model in data.world.models:
		_near.append(_mesh(model, "near"))
		far.append(_mesh(model, "far"))
	for group in data.world.far:
		if far[int(group[0])].get_surface_count() > 0:
			var instance = _instances(far[int(group[0])], data.floats(group[1]))
			instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
			add_child(instance)
	for meadow in MEADOWS:
		_add_meadow(int(data.world.tufts[meadow[0]]), meadow[1], meadow[2], meadow[3])


func follow(eye: Vector3) -> void:
	var side = _data.world.patch
	var reach = FULL_WITHIN + SPARE
	var wanted = {}
	for x in range(int(floor((eye.x - reach) / side)), int(ceil((eye.x + reach) / side))):
		for z in range(int(floor((eye.z - reach) / side)), int(ceil((eye.z + reach) / side))):
			var key = "%d,%d" % [x, z]
			if _data.world.near.has(key):
				wanted[key] = _patches[key] if _patches.has(key) else _patch(key)
	for key in _patches:
		if not wanted.has(key):
			_patches[key].queue_free()
	_patches = wanted


func _patch(key: String) -> Node:
	var body = StaticBody3D.new()
	var faces = PackedVector3Array()
	for group in _data.world.near[key]:
		var rows = _data.floats(group[1])
		body.add_child(_instances(_near[int(group[0])], rows))
		var span = _data.world.models[int(group[0])].solid
		if span[1] > 0:
			var solid = _data.unpack(_data.bytes(span), TYPE_PACKED_VECTOR3_ARRAY, 3)
			for at in range(0, rows.size(), 12):
				faces.append_array(Version.moved(solid, _transform(rows, at)))
	if faces.size() > 0:
		var shape = ConcavePolygonShape3D.new()
		shape.set_faces(faces)
		shape.set("backface_collision", true)  # by name, since Godot 3 lacks the property
		var collider = CollisionShape3D.new()
		collider.shape = shape
		body.add_child(collider)
	add_child(body)
	return body


func _transform(rows: PackedFloat32Array, at: int) -> Transform3D:
	var columns = []
	for column in range(at, at + 4):
		columns.append(Vector3(rows[column], rows[column + 4], rows[column + 8]))
	return Transform3D(columns[0], columns[1], columns[2], columns[3])


func _instances(mesh: Mesh, rows: PackedFloat32Array) -> MultiMeshInstance3D:
	var multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = mesh
	multimesh.instance_count = int(rows.size() / 12.0)
	Version.set_transforms(multimesh, rows)
	var instance = MultiMeshInstance3D.new()
	instance.multimesh = multimesh
	return instance


func _mesh(model: Dictionary, detail: String) -> ArrayMesh:
	var mesh = ArrayMesh.new()
	for surface in model[detail]:
		var key = str([surface.picture, surface.cutoff, detail, model.sways])
		if not _materials.has(key):
			var values = {
				"picture": _data.texture(surface.picture, true),
				"cutoff": surface.cutoff,
				"is_far": detail == "far",
				"full_within": FULL_WITHIN,
				"sway": 1.0 if model.sways else 0.0,
			}
			_materials[key] = _data.material("prop", values)
		_data.add_surface(mesh, surface, _materials[key])
	return mesh


# Every tuft starts at the origin, and the shader carries it to a place near the eye.
func _add_meadow(model: int, count: int, across: float, size: float) -> void:
	var rows = PackedFloat32Array()
	for _tuft in range(count):
		rows.append_array(PackedFloat32Array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]))
	var values = _data.uniforms(_data.world.land)
	values["picture"] = _data.texture(_data.world.models[model].near[0].picture, true)
	values["across"] = across
	values["size"] = size
	values["rarity"] = 0.62 if model == int(_data.world.tufts[1]) else 0.0
	var instance = _instances(_near[model], rows)
	instance.material_override = _data.material("tuft", values)
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var sides = values["sides"]
	instance.set_custom_aabb(AABB(Vector3(0, -1e4, 0), Vector3(sides.x, 1e5, sides.y)))
	add_child(instance)
