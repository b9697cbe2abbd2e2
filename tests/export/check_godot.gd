# Drops a ray on the imported scene at each place in places.json, and prints what Godot finds.
extends SceneTree

var world
var frames = 0


func _initialize():
	world = load("res://land/terrain-godot3.tscn").instance()
	root.add_child(world)


func _iteration(_delta):
	frames += 1
	if frames < 3:  # the collision shapes need a step to enter the space
		return
	quit()  # at the end of this frame, whatever happens in it
	var file = File.new()
	file.open("res://places.json", File.READ)
	var picture = Image.new()
	picture.load("res://land/height.exr")
	picture.lock()
	var found = {"rays": [], "pixels": [], "seen": [], "size": [picture.get_width(), picture.get_height()]}
	var camera = world.get_node("Camera")
	for place in parse_json(file.get_as_text()):
		var hit = world.get_world().direct_space_state.intersect_ray(
			Vector3(place.x, 2000, place.z), Vector3(place.x, -2000, place.z)
		)
		found.rays.append(hit.position.y)
		found.pixels.append(picture.get_pixel(place.column, place.row).r)
		var view = camera.global_transform.xform_inv(hit.position)
		var slope = tan(deg2rad(camera.fov / 2))
		found.seen.append(-view.z < camera.far and Vector2(view.x, view.y).length() < -view.z * slope)
	found.sun = world.get_node("Sun").global_transform.basis.z.y
	print("FOUND ", to_json(found))
