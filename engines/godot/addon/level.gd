@tool
class_name GhostrunLevel
extends Node
## Runs the guards of a 2D or 3D level, and answers queries about the level. The level is everything
## under this node's parent.
##
## Lengths are in the scene's units: pixels in 2D and metres in 3D. A length left at 0 takes its
## default, which is given here in metres. In 2D a metre is 32 pixels.
##
## A position that you pass in may be a Vector2 or a Vector3. A position that you get back is a
## Vector2 on the floor plane, which in 3D is x and z. [method to_scene] converts it to a position
## in the scene.

## Emitted when the level starts running. By default that is just after the scene is ready.
signal started
## Emitted when the level cannot start. The reason is also logged.
signal failed(reason: String)
## Emitted before [signal started] for each guard node that the level creates for a file or a map.
## Add the guard's sprite or model here.
signal guard_added(guard: GhostrunGuard)
## Emitted when the player, a switch or a guard opens a door.
signal door_opened(id: String)
## Emitted when the player performs an action. [method get_deed] describes the dictionary.
signal acted(deed: Dictionary)
## Emitted the first time that the player is at an exit with every objective complete.
signal finished

const FloorPlane := preload("inner/floor_plane.gd")
const SceneReader := preload("inner/scene_reader.gd")
## The group of all levels in the tree, which [method of] searches.
const GROUP := &"ghostrun_levels"

## The Node2D or Node3D that the guards look for. Your game moves it.
@export var player: Node
## A level file to run instead of the scene's own walls and guards.
@export_file var level_file := ""
## Whether the level starts when the scene is ready. Turn it off to call [method start] yourself.
@export var starts_by_itself := true

@export_group("The scene as a level")
## The node that the player must reach.
@export var goal: Node
## How close to the goal the player must get. The default is 0.5 m.
@export_range(0.0, 10.0, 0.1, "or_greater") var goal_radius := 0.0
## The player's top speed, which the solver's verdict assumes. The default is 2.5 m/s.
@export_range(0.0, 20.0, 0.1, "or_greater") var player_speed := 0.0
## The player's speed while carrying a body. The default is the top speed.
@export_range(0.0, 20.0, 0.1, "or_greater") var carry_speed := 0.0
## The player's radius. The default is that of the circle that encloses the player's collision
## shapes, or 0.3 m if there are no shapes.
@export_range(0.0, 2.0, 0.01, "or_greater") var player_radius := 0.0
## In 3D, geometry no higher than this counts as floor.
@export_range(0.01, 1.0, 0.01, "suffix:m") var step_height := 0.1
## How close the player must be to take a guard down. 0 forbids take-downs.
@export_range(0.0, 5.0, 0.1, "or_greater") var takedown_radius := 0.0
## What happens to a body in a plan: it vanishes, it must be left in a hiding spot, or it may be
## left anywhere.
@export_enum("vanish", "hiding_spots", "anywhere") var bodies := "vanish"
## The physics layers of the static bodies that block both movement and sight.
@export_flags_2d_physics var walls := 1
## The physics layers of the static bodies that block only movement.
@export_flags_2d_physics var fences := 0
## The area that the player stays in. If it is empty, it is fitted around the walls and the goal.
@export var bounds := Rect2()
## More keys of the level format, such as "doors". A vector or a Rect2 is in the scene's
## coordinates.
@export var extra := {}

@export_group("Running")
## Settings for the guards' behaviour, such as {"notice_time": 1.0}. Lengths are in the map's own
## units.
@export var tuning := {}
## The work limit for hunting and pathfinding in each physics frame. 20,000 is about 0.3 ms.
@export_range(100, 200000, 100) var work := 20000
## A distance added to the player's reach for objects, bodies and exits.
@export_range(0.0, 2.0, 0.05, "or_greater") var slack := 0.0
## The radius of every [GhostrunWalker], also used by [method find_path]. The default is 0.3 m.
@export_range(0.0, 2.0, 0.01, "or_greater") var walker_radius := 0.0
## Whether to draw the guards' vision cones.
@export var shows_cones := true
## Only the cones that come within this distance of the player are drawn. The default is 20 m.
@export_range(0.0, 100.0, 1.0, "or_greater") var cone_distance := 0.0

## The map that is running. To run your own map, set this before the scene is ready, or pass the map
## to [method start].
var map: GhostrunMap
## The guards, in the map's order. The entry of a freed guard is null.
var guards: Array[GhostrunGuard] = []
## Set this to true while the player crouches.
var is_player_crouched := false
## The guard whose body the player is carrying, or null.
var carried: GhostrunGuard

## The native simulation of the guards, the companion and the player's actions. Null while stopped.
var _run: _GhostrunRun
## The native navigation mesh and crowd. It is built on first use, by _get_navigation().
var _navigation: _GhostrunNavigation
var _cones: GhostrunSketch
## The reader that built the map from the scene. Null if the map came from a file or from the game.
var _scene_reader: SceneReader
var _is_3d := false
## The nodes that this level added to the tree, which it removes when it stops.
var _created_nodes: Array[Node] = []
## The ids of the doors for which door_opened has been emitted.
var _open_doors := PackedStringArray()
var _is_finished := false


## Returns the level that [param node] belongs to, or null. That is the innermost level whose parent
## is an ancestor of the node.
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
	# A high value runs late, so the level reads the player's position after the player has moved.
	process_physics_priority = 100


func _ready() -> void:
	if starts_by_itself and not Engine.is_editor_hint():
		# Wait until the end of this frame, when CSG shapes get their faces and tiles their scenes.
		_start_unless_running.call_deferred()


func _physics_process(delta: float) -> void:
	if not is_running() or not is_instance_valid(player):
		return
	var run := _run
	var events := run.step(delta, work, FloorPlane.position_of(player), is_player_crouched)
	if _navigation != null:
		_navigation.step(delta, work)
	_update_guards()
	# A signal handler may restart the level. The rest of this frame is then out of date, so each
	# step first checks that the run is still the same.
	for event in events:
		if run == _run and event.guard < guards.size() and is_instance_valid(guards[event.guard]):
			guards[event.guard]._handle_event(event.kind, event.detail)
	if run == _run:
		_update_doors()
	if run == _run and not _is_finished and carried == null and run.is_player_at_an_exit():
		_is_finished = get_errand().is_empty()
		if _is_finished:
			finished.emit()


## Starts the map [param given] from time 0, so `start(map)` resets every guard. With no argument,
## it loads [member level_file], or else reads the scene as it is now. It does not move the player.
func start(given: GhostrunMap = null) -> void:
	_stop()
	_load_map(given)
	var result: Variant = _begin_run()
	if result is String:
		push_error("ghostrun: " + result)
		failed.emit(result)
		return
	for warning: String in (
		_scene_reader.warnings if _scene_reader != null and given == null else []
	):
		push_warning("ghostrun: " + warning)
	_run = result
	_is_3d = player is Node3D
	_attach_guards(_scene_reader.guards if _scene_reader != null else [])
	_cones = GhostrunSketch.new(_floor_height())
	_created_nodes.append(_cones)
	add_child(_cones, false, INTERNAL_MODE_BACK)
	_update_guards()
	started.emit()


## Returns whether the level has started successfully.
func is_running() -> bool:
	return _run != null


## Returns the seconds since the level started. The times in a plan use the same clock.
func get_time() -> float:
	return _run.get_time() if is_running() else 0.0


## Converts a position on the floor plane to a scene position: the same Vector2 in 2D, and a Vector3
## at floor height in 3D.
func to_scene(place: Vector2) -> Variant:
	return Vector3(place.x, _floor_height(), place.y) if _is_3d else place


## Searches, on another thread, for a plan that beats the level from its start. Await the call to
## get the answer.
func solve(options := {}) -> Dictionary:
	if not is_running():
		return {"verdict": "error", "reason": "the level is not running"}
	var task := map.solve(options)
	while not task.is_done():
		await Engine.get_main_loop().process_frame
	return task.get_result()


## Makes a noise. A guard hears it if the path to it around the walls is no longer than
## [param earshot].
func make_noise(place: Variant, earshot: float) -> void:
	if is_running():
		_run.make_noise(FloorPlane.project(place), earshot)


## Returns the action that the level's rules allow at the player's position, or an empty dictionary.
## Its "action" is "takedown", "drop", "hide" or "lift" with a "guard", or "use" with an "object"
## and a "verb".
func get_deed() -> Dictionary:
	return _with_guard_node(_run.get_deed()) if is_running() else {}


## Performs and returns the action that [method get_deed] describes. Using a passage moves the
## player.
func act() -> Dictionary:
	var action := _with_guard_node(_run.act()) if is_running() else {}
	if action.is_empty():
		return action
	carried = guards[_run.get_carried()] if _run.get_carried() >= 0 else null
	if "emerges" in action:
		FloorPlane.move(player, action.emerges)
		player.reset_physics_interpolation()
	if action.action == "takedown":
		action.guard._set_state(&"down")
	for spot: Variant in _scene_reader.hiding_spots if _scene_reader != null else []:
		if is_instance_valid(spot) and action.get("spot") == spot._area_name:
			spot.body_hidden.emit(action.guard)
	_update_doors()
	acted.emit(action)
	return action


## Returns whether the player is still busy with a timed take-down or a passage. Keep the player
## still while this is true.
func is_player_held() -> bool:
	return is_running() and _run.is_player_held()


## Returns, in words, what the player must still do before leaving, or an empty string.
func get_errand() -> String:
	return _run.get_errand() if is_running() else ""


## Returns whether a guard who is taken down leaves a body.
func leaves_bodies() -> bool:
	return is_running() and _run.leaves_bodies()


## Returns whether the laser with this id is on at this moment.
func is_laser_on(id: String) -> bool:
	return is_running() and _run.is_laser_on(id)


## Returns the shortest path, as "points". If "reaches_target" is false, the path ends as close to
## the target as possible. The dictionary is empty if the level is not running.
func find_path(from: Variant, to: Variant) -> Dictionary:
	var navigation := _get_navigation()
	return (
		navigation.find_path(FloorPlane.project(from), FloorPlane.project(to))
		if navigation != null
		else {}
	)


## Returns a path that seeks or avoids being seen by [param people], or an empty array. Each person
## is a dictionary with "at" and "facing" on the floor plane, "wish_to_be_seen" from -1 (avoid this
## person's view) to 1 (seek it), and the "distance" to keep from this person.
func find_social_path(from: Variant, to: Variant, people: Array) -> PackedVector2Array:
	var navigation := _get_navigation()
	if navigation == null:
		return []
	return navigation.find_social_path(FloorPlane.project(from), FloorPlane.project(to), people)


## Blocks a polygon on the floor plane for walkers and [method find_path], but not for guards.
## Returns the obstacle's id, or -1 on failure.
func add_obstacle(outline: PackedVector2Array) -> int:
	var navigation := _get_navigation()
	return navigation.add_obstacle(outline) if navigation != null else -1


## Removes an obstacle, given the id that [method add_obstacle] returned.
func remove_obstacle(id: int) -> void:
	if _navigation != null:
		_navigation.remove_obstacle(id)


func _start_unless_running() -> void:
	if not is_running() and is_inside_tree():
		start(map)


## Sets the map to [param given], or else to that of the level file, or else to that of the scene.
func _load_map(given: GhostrunMap) -> void:
	if given != null:
		# Restarting the scene's own map keeps the reader, which knows the scene's guard nodes.
		if _scene_reader != null and given != _scene_reader.map:
			_scene_reader = null
		map = given
	elif level_file.is_empty():
		_scene_reader = SceneReader.new(self)
		map = _scene_reader.map
	else:
		_scene_reader = null
		map = GhostrunMap.from_file(level_file)


## Returns a new simulation of the map, or a String that says why there cannot be one.
func _begin_run() -> Variant:
	if _scene_reader != null and not _scene_reader.error.is_empty():
		return _scene_reader.error
	if not is_instance_valid(player) or not FloorPlane.is_spatial(player):
		return "give the GhostrunLevel a player, which is a Node2D or a Node3D"
	return _GhostrunRun.begin(map, tuning, slack)


func _stop() -> void:
	_run = null
	_navigation = null
	carried = null
	_is_finished = false
	_open_doors = []
	for guard in guards:
		if is_instance_valid(guard):
			guard._detach()
	guards = []
	for node in _created_nodes:
		if is_instance_valid(node):
			node.get_parent().remove_child(node)
			node.queue_free()
	_created_nodes = []


## Binds each guard of the map to a node. The first guards use [param scene_guards], in order, and
## any others get new nodes.
func _attach_guards(scene_guards: Array) -> void:
	var added: Array[GhostrunGuard] = []
	for info in map.get_guards():
		var index := guards.size()
		var is_new := index >= scene_guards.size()
		if not is_new and not is_instance_valid(scene_guards[index]):
			# This guard's node was freed after the scene was read.
			guards.append(null)
			_run.remove(index)
			continue
		var guard: GhostrunGuard = GhostrunGuard.new() if is_new else scene_guards[index]
		guard._attach(self, index, info)
		guards.append(guard)
		if is_new:
			var body: Node = Node3D.new() if _is_3d else Node2D.new()
			body.add_child(guard)
			body.position = to_scene(info.at)
			_created_nodes.append(body)
			add_child(body)
			added.append(guard)
	for guard in added:
		guard_added.emit(guard)


## Removes the guard with this index from the simulation, because the guard's node is being freed.
func _remove_guard(guard: int) -> void:
	_run.remove(guard)
	carried = null if carried == guards[guard] else carried
	guards[guard] = null


## Copies the guards' poses from the simulation to their nodes, and redraws the cones.
func _update_guards() -> void:
	var poses := _run.get_poses()
	for index in poses.size():
		if is_instance_valid(guards[index]):
			# A pose holds the position in x and y, the angle in z and the meter in w.
			var pose := poses[index]
			var at := (
				FloorPlane.position_of(player)
				if guards[index] == carried
				else Vector2(pose.x, pose.y)
			)
			guards[index]._set_pose(at, pose.z, pose.w)
	if shows_cones:
		_cones._show_cones(_run, FloorPlane.length_or_default(cone_distance, 20.0, player))
	else:
		_cones.clear()


## Tells the navigation mesh and the game about each door that has opened since the last call.
func _update_doors() -> void:
	for id in _run.get_open_doors():
		if id not in _open_doors:
			_open_doors.append(id)
			if _navigation != null:
				_navigation.open_door(id)
			door_opened.emit(id)


## Replaces the guard's index in an action with the guard's node.
func _with_guard_node(action: Dictionary) -> Dictionary:
	if "guard" in action:
		action.guard = guards[action.guard]
	return action


## Returns the floor's y coordinate in 3D, and null in 2D.
func _floor_height() -> Variant:
	if not _is_3d:
		return null
	return map.get_floor() if map != null and map.get_floor() != null else 0.0


## Returns the navigation mesh, and builds it on first use. Null if the level is not running or the
## mesh cannot be built.
func _get_navigation() -> _GhostrunNavigation:
	if _navigation == null and is_running():
		var metre := 1.0 if _is_3d else FloorPlane.PIXELS_PER_METRE
		var radius := walker_radius if walker_radius > 0.0 else 0.3 * metre
		var result: Variant = _GhostrunNavigation.begin(map, radius, metre)
		if result is String:
			push_error("ghostrun: " + result)
		else:
			_navigation = result
			for id in _open_doors:
				_navigation.open_door(id)
	return _navigation
