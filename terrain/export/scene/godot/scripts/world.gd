@tool
extends Node3D
# Builds the scene from data/, in the editor too, and keeps its detail round the player.

const Version = preload("res://scripts/version.gd")
const Data = preload("res://scripts/data.gd")
const Ground = preload("res://scripts/ground.gd")
const Props = preload("res://scripts/props.gd")
const Water = preload("res://scripts/water.gd")
const STRIDE = 8.0  # metres that the player moves before the detail is chosen again

var data
var _parts = []
var _chosen_at = Vector3(INF, INF, INF)


func _ready() -> void:
	data = Data.new()
	for part in [Ground.new(), Props.new(), Water.new()]:
		add_child(part)
		part.build(data)
		_parts.append(part)
	if not Engine.is_editor_hint():  # the editor would save the picture into the scene
		Version.set_panorama(get_node("Sky").environment, data.image("textures/sky.png"))
		get_node("Player").limits = Vector2(data.world.land.box[2], data.world.land.box[3])
	follow()


func _process(_delta: float) -> void:
	follow()


func follow() -> void:
	var eye = get_node("Player/Eye").global_transform.origin
	data.set_eye(eye)
	if eye.distance_to(_chosen_at) > STRIDE:
		_chosen_at = eye
		for part in _parts:
			part.follow(eye)
