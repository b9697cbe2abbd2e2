extends SceneTree
# Godot 3: stands the player at each view in res://views.json, and saves what the eye sees.


func _initialize():
	var world = load("res://main.tscn").instance()
	root.add_child(world)
	var player = world.get_node("Player")
	yield(self, "idle_frame")
	player.set_physics_process(false)
	for view in load("res://scripts/version.gd").json("res://views.json").views:
		player.translation = Vector3(view.place[0], view.place[1], view.place[2])
		player.rotation_degrees = Vector3(0, -view.bearing, 0)
		player.get_node("Eye").rotation_degrees = Vector3(view.pitch, 0, 0)
		world.follow()
		player.force_update_transform()
		player.get_node("Eye").force_update_transform()
		yield(VisualServer, "frame_post_draw")
		var image = root.get_texture().get_data()
		image.flip_y()
		image.convert(Image.FORMAT_RGB8)
		image.save_png(view.file)
		printerr(view.file, " ", OS.get_ticks_msec())
	quit()
