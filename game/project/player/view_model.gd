class_name ViewModel
extends Node3D
## The first-person view model: the rifle, the knife or a carried body. Its pose follows the
## player's state in the rules.

## The model is small and close to the camera, so that it never pokes into a wall.
const MODEL_SCALE := 0.2
const HIP_POSITION := Vector3(0.24, -0.22, -0.52)
const AIMED_POSITION := Vector3(0.0, -0.088, -0.42)
## The rate of the exponential smoothing of the rifle's pose, per second.
const SMOOTHING_RATE := 16.0

var _rifle := Models.rifle()
var _knife := Models.knife()
var _carried_body := Models.carried_body()
var _flash := Models.glow(Vector3(0.0, 0.02, -0.72), 0.07, Palette.FLAME)
## 1 just after a shot, and then decaying to 0.
var _recoil := 0.0


func _init() -> void:
	scale = Vector3.ONE * MODEL_SCALE
	_rifle.position = HIP_POSITION
	_rifle.add_child(_flash)
	for part: Node3D in [_rifle, _knife, _carried_body]:
		add_child(part)
	for mesh: GeometryInstance3D in find_children("*", "GeometryInstance3D", true, false):
		mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF


## Starts the recoil and the muzzle flash of a shot.
func kick() -> void:
	_recoil = 1.0


## Moves the model towards the pose for [param state], which is from Rules.get_state().
func pose(state: Dictionary, is_carrying: bool, delta: float) -> void:
	var swing := sin(PI * state.progress)
	var target_position := AIMED_POSITION if state.is_aiming else HIP_POSITION
	var target_rotation := Vector3(-0.35, 0.8, 0.0) if state.is_running else Vector3.ZERO
	match state.activity:
		&"reloading":
			target_rotation = Vector3(0.5, 0.3, 0.7) * swing
			target_position.y -= 0.12 * swing
		&"inspecting":
			target_rotation = Vector3(0.2 * swing, 1.1 * swing, 0.5 * sin(TAU * state.progress))
			target_position += Vector3(-0.12, 0.08, -0.1) * swing
		&"slashing", &"throwing":
			target_position.y -= 0.4
	target_position.z += 0.05 * _recoil
	var blend := 1.0 - exp(-SMOOTHING_RATE * delta)
	_rifle.position = _rifle.position.lerp(target_position, blend)
	_rifle.rotation = _rifle.rotation.lerp(target_rotation, blend)
	_rifle.visible = not is_carrying
	_carried_body.visible = is_carrying
	_flash.visible = _recoil > 0.5
	_recoil *= 1.0 - blend
	_knife.visible = state.activity == &"slashing"
	if _knife.visible:
		_knife.position = Vector3(0.45 - 0.9 * state.progress, -0.3 + 0.18 * swing, -0.5)
		_knife.rotation = Vector3(0.2, -0.6 + 1.8 * state.progress, 1.2)
