class_name Enemy
extends Area3D
## The look of a guard, and what comes of his blows and of those at him.

## The height of his middle, his radius, and the places of his lamp and his key.
const BUILDS := {
	&"stoker": [0.95, 0.42, Vector3(0.0, 1.59, -0.15), Vector3(0.0, 1.1, 0.33)],
	&"tick": [0.55, 0.42, Vector3(0.0, 0.72, -0.26), Vector3(0.0, 0.72, 0.2)],
	&"eye": [2.2, 0.25, Vector3(0.0, 2.2, -0.2), Vector3.INF],
}
const CALM: Array[StringName] = [&"idle", &"patrol", &"return"]
const HOSTILE: Array[StringName] = [&"chase", &"attack"]
## Farther off than this he is not animated.
const IN_VIEW := 25.0

var guard: GhostrunGuard
var kind := &""

var _dungeon: Dungeon
var _model: Node3D
var _lamp: MeshInstance3D
var _key: Node3D
var _sign: Label3D
var _lunge := 0.0


func _init(dungeon: Dungeon, its_guard: GhostrunGuard) -> void:
	_dungeon = dungeon
	guard = its_guard
	var told := dungeon.main.rules.get_enemy(guard.index)
	kind = told.kind
	guard.pace = told.pace
	_build(BUILDS[kind])
	guard.state_changed.connect(_on_state_changed)
	guard.noticed.connect(_on_noticed)
	guard.attacked.connect(_on_attacked)
	guard.found_body.connect(
		func(_whose: GhostrunGuard) -> void: _cry("A sentry has found a body.")
	)


func _physics_process(delta: float) -> void:
	if global_position.distance_to(_dungeon.player.position) > IN_VIEW:
		return
	var is_waiting_below := is_hostile() and not Rules.can_reach(_dungeon.player.footing)
	_sign.text = "..." if is_waiting_below else "!" if is_hostile() else "?"
	_sign.visible = guard.state not in CALM or guard.meter > 0.0
	_sign.modulate = Palette.FLAME.lerp(Palette.ALARM, 1.0 if is_hostile() else guard.meter)
	_lunge = move_toward(_lunge, 0.0, 3.0 * delta)
	if _key != null:
		var beat := 2.0 if guard.state == &"idle" else 7.0 if guard.state in CALM else 14.0
		_key.rotation.z += beat * delta / 2.0
		_model.rotation.z = 0.005 * beat * sin(2.0 * _key.rotation.z)
		_model.rotation.x = 0.15 if is_waiting_below else -0.45 * _lunge


func is_hostile() -> bool:
	return guard.state in HOSTILE


func suffer(weapon: String) -> void:
	_dungeon.main.sounds.play_at("clang", global_position)
	if _dungeon.main.rules.hit(guard.index, weapon):
		guard.take_down()
	elif kind != &"eye" and not is_hostile():
		# He turns to where it came from, even from beyond earshot.
		var from := _dungeon.player.position
		_dungeon.level.make_noise(from, 1.2 * from.distance_to(global_position))


## A body is not shown while it is carried.
func show_body(is_in_the_open: bool) -> void:
	visible = is_in_the_open and _dungeon.level.leaves_bodies() and _dungeon.level.carried != guard


func _build(build: Array) -> void:
	position.y = build[0]
	collision_layer = Weapons.HITTABLE
	collision_mask = 0
	monitoring = false
	add_to_group(Place.HITTABLE)
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = build[1]
	collider.shape.height = 2.0 * (build[1] if kind == &"eye" else build[0])
	add_child(collider)
	_model = (
		Models.stoker() if kind == &"stoker" else Models.tick() if kind == &"tick" else Models.eye()
	)
	_model.position.y = -position.y
	add_child(_model)
	_lamp = Models.glow(build[2], 0.15 if kind == &"eye" else 0.08, Palette.FLAME)
	_model.add_child(_lamp)
	if build[3].is_finite():
		_key = Models.winding_key()
		_key.position = build[3]
		_model.add_child(_key)
	_sign = Models.label("", build[2].y + 0.65 - position.y)
	_sign.pixel_size *= 2.5
	add_child(_sign)


func _on_state_changed(state: StringName) -> void:
	if state == &"suspicious":
		_dungeon.main.sounds.play_at("query", global_position)
	elif state == &"down":
		_fall()


func _fall() -> void:
	_dungeon.main.sounds.play_at("wind_down", global_position)
	set_physics_process(false)
	remove_from_group(Place.HITTABLE)
	collision_layer = 0
	_lamp.visible = false
	_sign.visible = false
	if kind != &"eye":
		_model.rotation = Vector3(-PI / 2.0, 0.0, 0.0)
		_model.position = Vector3(0.0, 0.3 - position.y, position.y)
		show_body(true)


func _on_noticed(intruder: StringName) -> void:
	if intruder == &"player":
		_dungeon.main.rules.be_seen()
	_cry("" if intruder == &"player" else "Moth has been seen.")


func _cry(notice: String) -> void:
	_dungeon.main.sounds.play_at("alarm", global_position)
	if not notice.is_empty():
		_dungeon.main.hud.notify(notice)


func _on_attacked(intruder: StringName) -> void:
	if intruder == &"companion":
		_dungeon.main.rules.suffer_as_the_companion(guard.index)
	if intruder == &"companion" or _dungeon.strike(guard):
		_lunge = 1.0
