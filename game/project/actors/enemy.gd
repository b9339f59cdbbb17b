class_name Enemy
extends Area3D
## A sentry's model and hit box. It shows the state of a GhostrunGuard, which does the thinking and
## moving, and passes attacks on to the game's rules.

## For each kind of sentry: the height of the hit box's middle, its radius, and the positions of the
## lamp and the winding key, all in metres. An eye has no key.
const LAYOUTS := {
	&"stoker":
	{
		"middle": 0.95,
		"radius": 0.42,
		"lamp": Vector3(0.0, 1.59, -0.15),
		"key": Vector3(0.0, 1.1, 0.33)
	},
	&"tick":
	{
		"middle": 0.55,
		"radius": 0.42,
		"lamp": Vector3(0.0, 0.72, -0.26),
		"key": Vector3(0.0, 0.72, 0.2)
	},
	&"eye": {"middle": 2.2, "radius": 0.25, "lamp": Vector3(0.0, 2.2, -0.2)},
}
const CALM_STATES: Array[StringName] = [&"idle", &"patrol", &"return"]
const HOSTILE_STATES: Array[StringName] = [&"chase", &"attack"]
## A sentry farther than this from the player is not animated, in metres.
const ANIMATION_DISTANCE := 25.0

var guard: GhostrunGuard
## &"stoker", &"tick" or &"eye".
var kind := &""

var _dungeon: Dungeon
var _model: Node3D
var _lamp: MeshInstance3D
var _key: Node3D
## The "?" or "!" above the sentry's head.
var _alert_label: Label3D
## How far the sentry leans forward: 1 just after an attack, and then falling to 0.
var _lunge := 0.0


func _init(dungeon: Dungeon, driving_guard: GhostrunGuard) -> void:
	_dungeon = dungeon
	guard = driving_guard
	var stats := dungeon.main.rules.get_enemy(guard.index)
	kind = stats.kind
	guard.pace = stats.pace
	_build(LAYOUTS[kind])
	guard.state_changed.connect(_on_state_changed)
	guard.noticed.connect(_on_noticed)
	guard.attacked.connect(_on_attacked)
	guard.found_body.connect(
		func(_fallen: GhostrunGuard) -> void: _raise_alarm("A sentry has found a body.")
	)


func _physics_process(delta: float) -> void:
	if global_position.distance_to(_dungeon.player.position) > ANIMATION_DISTANCE:
		return
	var is_waiting_below := is_hostile() and not Rules.can_reach(_dungeon.player.standing_height)
	_alert_label.text = "..." if is_waiting_below else "!" if is_hostile() else "?"
	_alert_label.visible = guard.state not in CALM_STATES or guard.meter > 0.0
	_alert_label.modulate = Palette.FLAME.lerp(Palette.ALARM, 1.0 if is_hostile() else guard.meter)
	_lunge = move_toward(_lunge, 0.0, 3.0 * delta)
	if _key != null:
		var winding_rate := (
			2.0 if guard.state == &"idle" else 7.0 if guard.state in CALM_STATES else 14.0
		)
		_key.rotation.z += winding_rate * delta / 2.0
		_model.rotation.z = 0.005 * winding_rate * sin(2.0 * _key.rotation.z)
		_model.rotation.x = 0.15 if is_waiting_below else -0.45 * _lunge


func is_hostile() -> bool:
	return guard.state in HOSTILE_STATES


## Applies a hit from [param weapon], and takes the guard down if no health is left.
func take_hit(weapon: String) -> void:
	_dungeon.main.sounds.play_at("clang", global_position)
	if _dungeon.main.rules.hit(guard.index, weapon):
		guard.take_down()
	elif kind != &"eye" and not is_hostile():
		# Make a noise that is loud enough to reach this guard, who then turns towards the player
		# even from beyond the weapon's usual earshot.
		var from := _dungeon.player.position
		_dungeon.level.make_noise(from, 1.2 * from.distance_to(global_position))


## Shows the fallen sentry, unless the body is hidden, is being carried, or vanishes in this level.
func show_body(is_in_the_open: bool) -> void:
	visible = is_in_the_open and _dungeon.level.leaves_bodies() and _dungeon.level.carried != guard


func _build(layout: Dictionary) -> void:
	position.y = layout.middle
	collision_layer = Weapons.HITTABLE_LAYER
	collision_mask = 0
	monitoring = false
	add_to_group(Location.HITTABLE_GROUP)
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = layout.radius
	collider.shape.height = 2.0 * (layout.radius if kind == &"eye" else layout.middle)
	add_child(collider)
	_model = (
		Models.stoker() if kind == &"stoker" else Models.tick() if kind == &"tick" else Models.eye()
	)
	_model.position.y = -position.y
	add_child(_model)
	_lamp = Models.glow(layout.lamp, 0.15 if kind == &"eye" else 0.08, Palette.FLAME)
	_model.add_child(_lamp)
	if "key" in layout:
		_key = Models.winding_key()
		_key.position = layout.key
		_model.add_child(_key)
	_alert_label = Models.label("", layout.lamp.y + 0.65 - position.y)
	_alert_label.pixel_size *= 2.5
	add_child(_alert_label)


func _on_state_changed(state: StringName) -> void:
	if state == &"suspicious":
		_dungeon.main.sounds.play_at("query", global_position)
	elif state == &"down":
		_fall()


## Turns the sentry off, and lays its model on the floor.
func _fall() -> void:
	_dungeon.main.sounds.play_at("wind_down", global_position)
	set_physics_process(false)
	remove_from_group(Location.HITTABLE_GROUP)
	collision_layer = 0
	_lamp.visible = false
	_alert_label.visible = false
	if kind != &"eye":
		_model.rotation = Vector3(-PI / 2.0, 0.0, 0.0)
		_model.position = Vector3(0.0, 0.3 - position.y, position.y)
		show_body(true)


func _on_noticed(intruder: StringName) -> void:
	if intruder == &"player":
		_dungeon.main.rules.be_seen()
	_raise_alarm("" if intruder == &"player" else "Moth has been seen.")


## Plays the alarm, and shows [param notice] unless that is empty.
func _raise_alarm(notice: String) -> void:
	_dungeon.main.sounds.play_at("alarm", global_position)
	if not notice.is_empty():
		_dungeon.main.hud.notify(notice)


func _on_attacked(intruder: StringName) -> void:
	if intruder == &"companion":
		_dungeon.main.rules.suffer_as_the_companion(guard.index)
	if intruder == &"companion" or _dungeon.attack_player(guard):
		_lunge = 1.0
