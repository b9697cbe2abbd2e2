@tool
extends Node3D
# Rivers and lakes are one mesh. The sea is a plane that keeps up with the player.

const SEA_SIDE = 12000.0  # metres, at least

var _sea = null


func build(data) -> void:
	if data.world.rivers != null:
		var mesh = ArrayMesh.new()
		data.add_surface(mesh, data.world.rivers, _material(data, false))
		_add(mesh)
	if data.world.sea:
		var plane = PlaneMesh.new()
		var box = data.world.wide.box
		plane.size = Vector2.ONE * max(SEA_SIDE, 2.0 * max(box[2], box[3]))
		plane.subdivide_width = 63
		plane.subdivide_depth = 63
		plane.material = _material(data, true)
		_sea = _add(plane)


func follow(eye: Vector3) -> void:
	if _sea != null:
		_sea.transform = Transform3D(Basis(), Vector3(eye.x, 0, eye.z))


func _add(mesh: Mesh) -> MeshInstance3D:
	var instance = MeshInstance3D.new()
	instance.mesh = mesh
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)
	return instance


func _material(data, is_sea: bool) -> Material:
	var colours = data.world.water
	var values = data.uniforms(data.world.land)
	values["wide_heights"] = data.uniforms(data.world.wide)["heights"]
	values["wide_unit"] = data.world.wide.unit
	values["ripples"] = data.texture("textures/ripples.png", true)
	values["is_sea"] = is_sea
	values["shallow"] = data.vector(colours.shallow if is_sea else colours.fresh)
	values["deep"] = data.vector(colours.deep) if is_sea else values["shallow"] * 0.3
	return data.material("water", values)
