class_name Player
extends CharacterBody3D
## The first-person player. It passes the input to the rules, and applies the velocity and the
## weapon events that the rules return. Lengths are in metres.

const HEIGHT := 1.75
const CROUCHED_HEIGHT := 1.0
## How far the eyes are below the top of the capsule.
const EYE_BELOW_TOP := 0.15
## A plan may touch the walls with the player's full radius, so the capsule is a little thinner.
const RADIUS_FACTOR := 0.93
## The multiplier on the field of view while the player aims.
const AIMED_FOV_FACTOR := 0.7
## The rate of the exponential smoothing of the eye height and the field of view, per second.
const SMOOTHING_RATE := 14.0
## The distance between footsteps.
const STRIDE := 2.0

var camera := Camera3D.new()
var interactor: Interactor
var weapons: Weapons
## The result of Rules.get_state() in the last physics frame.
var state := {}
## The height at which the player last stood. Guards' reach is tested against this, so that jumping
## does not dodge an attack.
var standing_height := 0.0

var _location: Location
var _rules: Rules
var _capsule := CapsuleShape3D.new()
var _collider := CollisionShape3D.new()
var _eye_height := HEIGHT - EYE_BELOW_TOP
var _distance_since_footstep := 0.0


func _init(location: Location) -> void:
	_location = location
	_rules = location.main.rules
	var info := location.map.get_player()
	_rules.set_speeds(info.speed, info.carry_speed, info.crouch_speed)
	position = Vector3(info.start.x, 0.0, info.start.y)
	collision_layer = 0
	collision_mask = LevelGeometry.SOLID_LAYER
	wall_min_slide_angle = 0.0
	_capsule.radius = clampf(info.radius * RADIUS_FACTOR, 0.08, CROUCHED_HEIGHT / 2.0)
	_collider.shape = _capsule
	_set_height(HEIGHT)
	add_child(_collider)
	# The camera turns with the mouse in every drawn frame. Only its position is interpolated, which
	# _process() does.
	camera.top_level = true
	camera.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	camera.near = 0.02
	camera.far = 200.0
	camera.fov = _rules.get_setting("field_of_view")
	add_child(camera)
	interactor = Interactor.new(location)
	weapons = Weapons.new(location)
	add_child(interactor)
	camera.add_child(weapons)
	state = _rules.get_state()


func _ready() -> void:
	_process(0.0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_rules.turn(event.screen_relative)


func _physics_process(delta: float) -> void:
	var level := _location.level
	if not level.is_running():
		return
	var is_busy := level.is_player_held()
	var held := PackedStringArray() if is_busy else Controls.held()
	held.append_array(_conditions())
	var outcome := _rules.step(delta, Vector2.ZERO if is_busy else Controls.movement(), held)
	velocity = outcome.velocity
	move_and_slide()
	standing_height = position.y if is_on_floor() else minf(standing_height, position.y)
	state = _rules.get_state()
	level.is_player_crouched = state.is_crouched
	_set_height(CROUCHED_HEIGHT if state.is_crouched else HEIGHT)
	_update_footsteps(delta)
	for event: Dictionary in outcome.strokes:
		weapons.carry_out(event)


func _process(delta: float) -> void:
	var blend := 1.0 - exp(-SMOOTHING_RATE * delta)
	_eye_height = lerpf(_eye_height, _capsule.height - EYE_BELOW_TOP, blend)
	var fov := _rules.get_setting("field_of_view") * (AIMED_FOV_FACTOR if state.is_aiming else 1.0)
	camera.fov = lerpf(camera.fov, fov, blend)
	camera.position = get_global_transform_interpolated().origin + Vector3.UP * _eye_height
	camera.rotation = _rules.get_look()


## Returns the transform of the player's eyes, which look along -z. Unlike the camera's transform,
## it is not interpolated.
func eye_transform() -> Transform3D:
	return Transform3D(Basis.from_euler(_rules.get_look()), position + Vector3.UP * _eye_height)


## Returns the physical conditions that Rules.step() takes together with the pressed actions. A
## player with no room to stand up counts as pressing "crouch".
func _conditions() -> PackedStringArray:
	var names := PackedStringArray()
	var has_no_headroom: bool = (
		state.is_crouched and test_move(transform, Vector3.UP * (HEIGHT - CROUCHED_HEIGHT))
	)
	var conditions := {
		"ground": is_on_floor(),
		"ceiling": is_on_ceiling(),
		"body": _location.level.carried != null,
		"crouch": has_no_headroom,
	}
	for condition: String in conditions:
		if conditions[condition]:
			names.append(condition)
	return names


func _set_height(height: float) -> void:
	if not is_equal_approx(_collider.position.y, height / 2.0):
		_capsule.height = height
		_collider.position.y = height / 2.0


## Plays a footstep after each stride. Guards hear only running footsteps.
func _update_footsteps(delta: float) -> void:
	_distance_since_footstep += (
		Vector2(velocity.x, velocity.z).length() * delta if is_on_floor() else 0.0
	)
	if _distance_since_footstep >= STRIDE:
		_distance_since_footstep = 0.0
		_location.main.sounds.play("step", 1.0 if state.is_running else 0.3)
		if state.is_running:
			_location.make_noise(position, "footstep")
