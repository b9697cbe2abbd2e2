extends CharacterBody3D
# WASD or the arrows walk, Shift runs, Space jumps and F flies. A click takes the mouse, to look
# round with, and Escape frees it.

const Version = preload("res://scripts/version.gd")
const GRAVITY = 14.0
const SWIMMING_DEPTH = 1.3  # metres of sea at which the player floats
const TURN = 0.0025  # radians for a pixel

@export var walking_speed = 4.5
@export var flying_speed = 40.0
@export var jump_speed = 5.0

var limits = Vector2(INF, INF)  # metres east and south at which the ground ends
var is_flying = false
var _motion = Vector3.ZERO

@onready var _eye = get_node("Eye")


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		Input.set_mouse_mode(Input.MOUSE_MODE_CAPTURED)
	elif event is InputEventMouseMotion and Input.get_mouse_mode() == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-event.relative.x * TURN)
		_eye.rotation.x = clamp(_eye.rotation.x - event.relative.y * TURN, -1.5, 1.5)
	elif event.is_action_pressed("ui_cancel"):
		Input.set_mouse_mode(Input.MOUSE_MODE_VISIBLE)
	elif event is InputEventKey and event.is_pressed() and not event.is_echo():
		if event.physical_keycode == KEY_F:
			is_flying = not is_flying


func _physics_process(delta: float) -> void:
	var aside = _held(KEY_D, "ui_right") - _held(KEY_A, "ui_left")
	var back = _held(KEY_S, "ui_down") - _held(KEY_W, "ui_up")
	var wish = Vector3(aside, 0, back).normalized() * (1.0 + _held(KEY_SHIFT, ""))
	if is_flying:
		_motion = _eye.global_transform.basis * wish * flying_speed
	else:
		var fall = _motion.y - GRAVITY * delta
		if is_on_floor():
			fall = jump_speed if _held(KEY_SPACE, "ui_accept") > 0.0 else -GRAVITY * delta
		if global_transform.origin.y < -SWIMMING_DEPTH:
			fall = max(fall, 0.0)
		_motion = global_transform.basis * wish * walking_speed + Vector3.UP * fall
	_motion = Version.slide(self, _motion)
	var place = global_transform.origin
	var inside = Vector3(clamp(place.x, 0.5, limits.x - 0.5), place.y, 0)
	inside.z = clamp(place.z, 0.5, limits.y - 0.5)
	if inside != place:
		global_transform = Transform3D(global_transform.basis, inside)


func _held(key, action: String) -> float:
	var is_held = Input.is_physical_key_pressed(key)
	return 1.0 if is_held or (action != "" and Input.is_action_pressed(action)) else 0.0
