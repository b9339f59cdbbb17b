class_name Player
extends CharacterBody3D
## Carries the controls to the rules, and what they say to the engine's physics.

const HEIGHT := 1.75
const CROUCHED_HEIGHT := 1.0
const BELOW_THE_CROWN := 0.15
## A plan keeps exactly his radius from the walls, so the capsule is a little slimmer.
const SLIMMER := 0.93
const AIMED_VIEW := 0.7
## How quickly the eye and the view settle, as a rate a second.
const EASING := 14.0
const STRIDE := 2.0

var camera := Camera3D.new()
var hands: Hands
var weapons: Weapons
## What the rules said of him in the last physics frame.
var state := {}
## The height at which he last stood, so that a jump does not put him out of reach.
var footing := 0.0

var _place: Place
var _rules: Rules
var _capsule := CapsuleShape3D.new()
var _collider := CollisionShape3D.new()
var _eye := HEIGHT - BELOW_THE_CROWN
var _stridden := 0.0


func _init(place: Place) -> void:
	_place = place
	_rules = place.main.rules
	var told := place.map.get_player()
	_rules.set_speeds(told.speed, told.carry_speed, told.crouch_speed)
	position = Vector3(told.start.x, 0.0, told.start.y)
	collision_layer = 0
	collision_mask = Masonry.SOLID
	wall_min_slide_angle = 0.0
	_capsule.radius = clampf(told.radius * SLIMMER, 0.08, CROUCHED_HEIGHT / 2.0)
	_collider.shape = _capsule
	_stand_at(HEIGHT)
	add_child(_collider)
	# It turns with the mouse in every drawn frame, and only its place is interpolated.
	camera.top_level = true
	camera.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	camera.near = 0.02
	camera.far = 200.0
	camera.fov = _rules.get_setting("field_of_view")
	add_child(camera)
	hands = Hands.new(place)
	weapons = Weapons.new(place)
	add_child(hands)
	camera.add_child(weapons)
	state = _rules.get_state()


func _ready() -> void:
	_process(0.0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_rules.turn(event.screen_relative)


func _physics_process(delta: float) -> void:
	var level := _place.level
	if not level.is_running():
		return
	var is_held := level.is_player_held()
	var held := PackedStringArray() if is_held else Controls.held()
	held.append_array(_stance())
	var outcome := _rules.step(delta, Vector2.ZERO if is_held else Controls.way(), held)
	velocity = outcome.velocity
	move_and_slide()
	footing = position.y if is_on_floor() else minf(footing, position.y)
	state = _rules.get_state()
	level.is_player_crouched = state.is_crouched
	_stand_at(CROUCHED_HEIGHT if state.is_crouched else HEIGHT)
	_tread(delta)
	for stroke: Dictionary in outcome.strokes:
		weapons.carry_out(stroke)


func _process(delta: float) -> void:
	var settled := 1.0 - exp(-EASING * delta)
	_eye = lerpf(_eye, _capsule.height - BELOW_THE_CROWN, settled)
	var view := _rules.get_setting("field_of_view") * (AIMED_VIEW if state.is_aiming else 1.0)
	camera.fov = lerpf(camera.fov, view, settled)
	camera.position = get_global_transform_interpolated().origin + Vector3.UP * _eye
	camera.rotation = _rules.get_look()


## His eye as the physics have it, looking along its -z.
func gaze() -> Transform3D:
	return Transform3D(Basis.from_euler(_rules.get_look()), position + Vector3.UP * _eye)


func _stance() -> PackedStringArray:
	var names := PackedStringArray()
	var has_no_headroom: bool = (
		state.is_crouched and test_move(transform, Vector3.UP * (HEIGHT - CROUCHED_HEIGHT))
	)
	var facts := {
		"ground": is_on_floor(),
		"ceiling": is_on_ceiling(),
		"body": _place.level.carried != null,
		"crouch": has_no_headroom,
	}
	for fact: String in facts:
		if facts[fact]:
			names.append(fact)
	return names


func _stand_at(height: float) -> void:
	if not is_equal_approx(_collider.position.y, height / 2.0):
		_capsule.height = height
		_collider.position.y = height / 2.0


func _tread(delta: float) -> void:
	_stridden += Vector2(velocity.x, velocity.z).length() * delta if is_on_floor() else 0.0
	if _stridden >= STRIDE:
		_stridden = 0.0
		_place.main.sounds.play("step", 1.0 if state.is_running else 0.3)
		if state.is_running:
			_place.make_noise(position, "footstep")
