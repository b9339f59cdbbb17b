@tool
class_name GhostrunLevel
extends Node
## Runs the guards of all that is under its parent, in 2D or 3D, and answers questions about it.
##
## Lengths are in the scene's pixels or metres. One that is left at 0 has the default that is given
## here in metres, of 32 pixels each in 2D. A place that you give may be a Vector2 or a Vector3. One
## that you get is along the ground, and [method to_scene] puts it on the floor.

## It runs. That is just after the scene is ready.
signal started
## It cannot run. The reason is also logged.
signal failed(reason: String)
## A guard of a file or a map has been given a node, before the level starts. Give him a look here.
signal guard_added(guard: GhostrunGuard)
## By the player, a switch or a guard.
signal door_opened(id: String)
## The player has done this. See [method get_deed].
signal acted(deed: Dictionary)
## The player is at an exit for the first time with nothing left to do.
signal finished

const Ground := preload("inner/ground.gd")
const Survey := preload("inner/survey.gd")
const GROUP := &"ghostrun_levels"

## The Node2D or Node3D that guards look for. You move it.
@export var player: Node
## A level file to run in place of the scene's own walls and guards.
@export_file var level_file := ""
## Turn it off to call [method start] yourself.
@export var starts_by_itself := true

@export_group("The scene as a level")
## Where the player must get to.
@export var goal: Node
## The default is 0.5 m.
@export_range(0.0, 10.0, 0.1, "or_greater") var goal_radius := 0.0
## His top speed, which a verdict counts on. The default is 2.5 m a second.
@export_range(0.0, 20.0, 0.1, "or_greater") var player_speed := 0.0
## With a body. The default is his top speed.
@export_range(0.0, 20.0, 0.1, "or_greater") var carry_speed := 0.0
## The default is that of the circle that holds his collision shapes, or else 0.3 m.
@export_range(0.0, 2.0, 0.01, "or_greater") var player_radius := 0.0
## In 3D, what is no higher than this is floor.
@export_range(0.01, 1.0, 0.01, "suffix:m") var step_height := 0.1
## The reach of a take-down. 0 forbids them.
@export_range(0.0, 5.0, 0.1, "or_greater") var takedown_radius := 0.0
## Where a plan may leave a body.
@export_enum("vanish", "hiding_spots", "anywhere") var bodies := "vanish"
## The physics layers of the static bodies that stop movement and sight.
@export_flags_2d_physics var walls := 1
## Those of the ones that stop only movement.
@export_flags_2d_physics var fences := 0
## The ground that the player stays on. With no size, it is drawn round the walls and the goal.
@export var bounds := Rect2()
## Further keys of the level format, such as doors. A vector or a Rect2 is a place in the scene.
@export var extra := {}

@export_group("Running")
## How guards behave, such as {"notice_time": 1.0}. Its lengths are in the map's own units.
@export var tuning := {}
## What hunting and finding ways may do in a physics frame. 20,000 is about 0.3 ms.
@export_range(100, 200000, 100) var work := 20000
## How much farther than the level says the player reaches objects, bodies and exits.
@export_range(0.0, 2.0, 0.05, "or_greater") var slack := 0.0
## Of every [GhostrunWalker], and for [method find_path]. The default is 0.3 m.
@export_range(0.0, 2.0, 0.01, "or_greater") var walker_radius := 0.0
## Draws what the guards see.
@export var shows_cones := true
## Only the cones that come this near to the player are drawn. The default is 20 m.
@export_range(0.0, 100.0, 1.0, "or_greater") var cone_distance := 0.0

## What runs. Set it before the scene is ready, or give it to [method start], to run a map of yours.
var map: GhostrunMap
## In the map's order. One that has been freed is null.
var guards: Array[GhostrunGuard] = []
## Set this while he crouches.
var is_player_crouched := false
## The guard whose body he holds, or null.
var carried: GhostrunGuard

var _run: _GhostrunRun
var _navigation: _GhostrunNavigation
var _cones: GhostrunSketch
## Of the scene, while that is what runs.
var _survey: Survey
var _is_3d := false
var _made: Array[Node] = []
var _open_doors := PackedStringArray()
var _is_finished := false


## The nearest level whose parent is above [param node], or null.
static func of(node: Node) -> GhostrunLevel:
	var nearest: GhostrunLevel = null
	for level: GhostrunLevel in (
		node.get_tree().get_nodes_in_group(GROUP) if node.is_inside_tree() else []
	):
		var is_nearer := nearest == null or nearest.get_parent().is_ancestor_of(level)
		if level.get_parent().is_ancestor_of(node) and is_nearer:
			nearest = level
	return nearest


func _init() -> void:
	add_to_group(GROUP)
	# After the player has moved.
	process_physics_priority = 100


func _ready() -> void:
	if starts_by_itself and not Engine.is_editor_hint():
		# CSG shapes get their faces, and tiles their scenes, at the end of this frame.
		_start_unless_running.call_deferred()


func _physics_process(delta: float) -> void:
	if not is_running() or not is_instance_valid(player):
		return
	var run := _run
	var events := run.step(delta, work, Ground.place_of(player), is_player_crouched)
	if _navigation != null:
		_navigation.step(delta, work)
	_place_the_guards()
	for event in events:
		if run == _run and event.guard < guards.size() and is_instance_valid(guards[event.guard]):
			guards[event.guard]._hear_of(event.kind, event.detail)
	if run == _run:
		_look_at_the_doors()
	if run == _run and not _is_finished and carried == null and run.is_player_at_an_exit():
		_is_finished = get_errand().is_empty()
		if _is_finished:
			finished.emit()


## Runs [param given] from time 0, so `start(map)` puts every guard back. With none it runs the
## file, or else the scene as it is now. It does not move the player.
func start(given: GhostrunMap = null) -> void:
	_stop()
	if _survey == null or given == null or given != _survey.map:
		_survey = Survey.new(self) if given == null and level_file.is_empty() else null
	map = given if given != null else _survey.map if _survey else GhostrunMap.from_file(level_file)
	var begun: Variant = "give the GhostrunLevel a player, which is a Node2D or a Node3D"
	if _survey != null and not _survey.error.is_empty():
		begun = _survey.error
	elif is_instance_valid(player) and Ground.has_a_place(player):
		begun = _GhostrunRun.begin(map, tuning, slack)
	if begun is String:
		push_error("ghostrun: " + begun)
		failed.emit(begun)
		return
	for warning: String in _survey.warnings if _survey != null and given == null else []:
		push_warning("ghostrun: " + warning)
	_run = begun
	_is_3d = player is Node3D
	_enlist(_survey.guards if _survey != null else [])
	_cones = GhostrunSketch.new(_floor())
	_made.append(_cones)
	add_child(_cones, false, INTERNAL_MODE_BACK)
	_place_the_guards()
	started.emit()


## Whether it has started, and not failed.
func is_running() -> bool:
	return _run != null


## The seconds since it started, which are those of a plan.
func get_time() -> float:
	return _run.get_time() if is_running() else 0.0


## A Vector2 in 2D, and in 3D a Vector3 on the floor.
func to_scene(place: Vector2) -> Variant:
	return Vector3(place.x, _floor(), place.y) if _is_3d else place


## Asks whether the level can be beaten from its start, on another thread. Await it for the answer.
func solve(options := {}) -> Dictionary:
	if not is_running():
		return {"verdict": "error", "reason": "the level is not running"}
	var task := map.solve(options)
	while not task.is_done():
		await Engine.get_main_loop().process_frame
	return task.get_result()


## Guards hear it if the way round the walls is no longer than [param earshot].
func make_noise(place: Variant, earshot: float) -> void:
	if is_running():
		_run.make_noise(Ground.flat(place), earshot)


## What the level's rules let the player do where he is, or an empty dictionary. Its "action" is
## "takedown", "drop", "hide" or "lift" with a "guard", or "use" with an "object" and a "verb".
func get_deed() -> Dictionary:
	return _with_its_guard(_run.get_deed()) if is_running() else {}


## Does that, and gives it. A passage moves the player.
func act() -> Dictionary:
	var deed := _with_its_guard(_run.act()) if is_running() else {}
	if deed.is_empty():
		return deed
	carried = guards[_run.get_carried()] if _run.get_carried() >= 0 else null
	if "emerges" in deed:
		Ground.move(player, deed.emerges)
		player.reset_physics_interpolation()
	if deed.action == "takedown":
		deed.guard._become(&"down")
	for spot: Variant in _survey.hiding_spots if _survey != null else []:
		if is_instance_valid(spot) and deed.get("spot") == spot._label:
			spot.body_hidden.emit(deed.guard)
	_look_at_the_doors()
	acted.emit(deed)
	return deed


## Whether a take-down or a passage still holds him up. Keep him still while it does.
func is_player_held() -> bool:
	return is_running() and _run.is_player_held()


## What he must still do before he may leave, in words, or nothing.
func get_errand() -> String:
	return _run.get_errand() if is_running() else ""


## Whether a body stays when its guard is down.
func leaves_bodies() -> bool:
	return is_running() and _run.leaves_bodies()


## Whether the laser with this id is on at this moment.
func is_laser_on(id: String) -> bool:
	return is_running() and _run.is_laser_on(id)


## The shortest way, as "points". Unless it "reaches_target", it ends as near as can be.
func find_path(from: Variant, to: Variant) -> Dictionary:
	var navigation := _get_navigation()
	return navigation.find_path(Ground.flat(from), Ground.flat(to)) if navigation != null else {}


## A way that seeks or avoids the eyes of [param people], or none. Each has "at" and "facing" along
## the ground, a "wish_to_be_seen" by him from -1 to 1, and the "distance" to keep from him.
func find_social_path(from: Variant, to: Variant, people: Array) -> PackedVector2Array:
	var navigation := _get_navigation()
	if navigation == null:
		return []
	return navigation.find_social_path(Ground.flat(from), Ground.flat(to), people)


## Bars this outline along the ground to walkers and [method find_path], but not to guards.
func add_obstacle(outline: PackedVector2Array) -> int:
	var navigation := _get_navigation()
	return navigation.add_obstacle(outline) if navigation != null else -1


## By the id that [method add_obstacle] gave.
func remove_obstacle(id: int) -> void:
	if _navigation != null:
		_navigation.remove_obstacle(id)


func _start_unless_running() -> void:
	if not is_running() and is_inside_tree():
		start(map)


func _stop() -> void:
	_run = null
	_navigation = null
	carried = null
	_is_finished = false
	_open_doors = []
	for guard in guards:
		if is_instance_valid(guard):
			guard._discharge()
	guards = []
	for node in _made:
		if is_instance_valid(node):
			node.get_parent().remove_child(node)
			node.queue_free()
	_made = []


## Each guard of the map that is not among [param own] is given a node.
func _enlist(own: Array) -> void:
	var added: Array[GhostrunGuard] = []
	for told in map.get_guards():
		var index := guards.size()
		var is_new := index >= own.size()
		if not is_new and not is_instance_valid(own[index]):
			guards.append(null)
			_run.remove(index)
			continue
		var guard: GhostrunGuard = GhostrunGuard.new() if is_new else own[index]
		guard._enlist(self, index, told)
		guards.append(guard)
		if is_new:
			var body: Node = Node3D.new() if _is_3d else Node2D.new()
			body.add_child(guard)
			body.position = to_scene(told.at)
			_made.append(body)
			add_child(body)
			added.append(guard)
	for guard in added:
		guard_added.emit(guard)


func _remove(guard: int) -> void:
	_run.remove(guard)
	carried = null if carried == guards[guard] else carried
	guards[guard] = null


func _place_the_guards() -> void:
	var poses := _run.get_poses()
	for index in poses.size():
		if is_instance_valid(guards[index]):
			var pose := poses[index]
			var at := (
				Ground.place_of(player) if guards[index] == carried else Vector2(pose.x, pose.y)
			)
			guards[index]._stand(at, pose.z, pose.w)
	if shows_cones:
		_cones._show_cones(_run, Ground.or_metres(cone_distance, 20.0, player))
	else:
		_cones.clear()


func _look_at_the_doors() -> void:
	for id in _run.get_open_doors():
		if id not in _open_doors:
			_open_doors.append(id)
			if _navigation != null:
				_navigation.open_door(id)
			door_opened.emit(id)


func _with_its_guard(deed: Dictionary) -> Dictionary:
	if "guard" in deed:
		deed.guard = guards[deed.guard]
	return deed


## Null in 2D.
func _floor() -> Variant:
	if not _is_3d:
		return null
	return map.get_floor() if map != null and map.get_floor() != null else 0.0


func _get_navigation() -> _GhostrunNavigation:
	if _navigation == null and is_running():
		var metre := 1.0 if _is_3d else Ground.PIXELS_IN_A_METRE
		var radius := walker_radius if walker_radius > 0.0 else 0.3 * metre
		var begun: Variant = _GhostrunNavigation.begin(map, radius, metre)
		if begun is String:
			push_error("ghostrun: " + begun)
		else:
			_navigation = begun
			for id in _open_doors:
				_navigation.open_door(id)
	return _navigation
