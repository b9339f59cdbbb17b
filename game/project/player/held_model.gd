class_name HeldModel
extends Node3D
## What is in his hands, posed from what the rules say that they do.

## Small and near, so that it never pokes into a wall.
const SIZE := 0.2
const AT_THE_HIP := Vector3(0.24, -0.22, -0.52)
const AT_THE_EYE := Vector3(0.0, -0.088, -0.42)
const EASING := 16.0

var _rifle := Models.rifle()
var _knife := Models.knife()
var _burden := Models.burden()
var _flash := Models.glow(Vector3(0.0, 0.02, -0.72), 0.07, Palette.FLAME)
var _recoil := 0.0


func _init() -> void:
	scale = Vector3.ONE * SIZE
	_rifle.position = AT_THE_HIP
	_rifle.add_child(_flash)
	for part: Node3D in [_rifle, _knife, _burden]:
		add_child(part)
	for mesh: GeometryInstance3D in find_children("*", "GeometryInstance3D", true, false):
		mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


func kick() -> void:
	_recoil = 1.0


func pose(state: Dictionary, is_carrying: bool, delta: float) -> void:
	var swing := sin(PI * state.progress)
	var place := AT_THE_EYE if state.is_aiming else AT_THE_HIP
	var turn := Vector3(-0.35, 0.8, 0.0) if state.is_running else Vector3.ZERO
	match state.activity:
		&"reloading":
			turn = Vector3(0.5, 0.3, 0.7) * swing
			place.y -= 0.12 * swing
		&"inspecting":
			turn = Vector3(0.2 * swing, 1.1 * swing, 0.5 * sin(TAU * state.progress))
			place += Vector3(-0.12, 0.08, -0.1) * swing
		&"slashing", &"throwing":
			place.y -= 0.4
	place.z += 0.05 * _recoil
	var settled := 1.0 - exp(-EASING * delta)
	_rifle.position = _rifle.position.lerp(place, settled)
	_rifle.rotation = _rifle.rotation.lerp(turn, settled)
	_rifle.visible = not is_carrying
	_burden.visible = is_carrying
	_flash.visible = _recoil > 0.5
	_recoil *= 1.0 - settled
	_knife.visible = state.activity == &"slashing"
	if _knife.visible:
		_knife.position = Vector3(0.45 - 0.9 * state.progress, -0.3 + 0.18 * swing, -0.5)
		_knife.rotation = Vector3(0.2, -0.6 + 1.8 * state.progress, 1.2)
