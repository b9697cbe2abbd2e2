extends SceneTree
# Drops the player from 5 m, lets it land, holds the forward key, and prints where it was.


func _initialize():
	var world = load("res://main.tscn").instance()
	root.add_child(world)
	var player = world.get_node("Player")
	player.translation.y += 5.0
	for stage in [["falling", 20], ["landed", 120], ["walked", 180]]:
		if stage[0] == "walked":
			Input.action_press("ui_up")
		for _frame in range(stage[1]):
			yield(self, "physics_frame")
		var at = player.translation
		print("STAGE ", to_json([stage[0], [at.x, at.y, at.z], player.is_on_floor()]))
	quit()
