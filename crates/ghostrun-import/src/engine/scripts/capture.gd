extends RefCounted
## The job of `ghostrun capture`. It waits for the scene to settle, and then either surveys the
## scene or, if the request names the guards, goes on recording them.

const Solids := preload("solids.gd")
const Space := preload("space.gd")
const Survey := preload("survey.gd")
const Tracks := preload("tracks.gd")
## The scene has settled once nothing fixed has appeared or vanished for this many seconds.
const QUIET_TIME := 0.5
## A scene that has not settled this many seconds after its warm-up never will.
const MAX_SETTLING_TIME := 20.0
## Changes to solids and to the guards' senses are looked for once in this many seconds.
const WATCH_INTERVAL := 0.25
## The player waits this far from the scene, in pixels or in metres, while guards are recorded.
const FAR_AWAY := Vector2(1e5, 1e5)

var _tree: SceneTree
var _request: Dictionary
var _solids: Solids
var _tracks: Tracks
var _next_watch := 0.0
## The last change to something fixed, and when it happened.
var _last_change := {}
var _last_change_time := 0.0
var _has_settled := false
## The place of each fixed solid when the scene settled, by its path.
var _layout := {}
## A number for the pose of each node when the scene settled, by its path.
var _poses := {}
## The first change to each solid after the scene settled, by its path.
var _changes := {}
## The path of the first node that looks like a guard and came after the scene settled.
var _newcomer: Variant = null
## The first pose of each of the request's lasers, and the lasers that have moved since.
var _laser_poses := {}
var _moved_lasers := {}


func _init(tree: SceneTree, request: Dictionary) -> void:
	_tree = tree
	_request = request
	_solids = Solids.new(tree)
	_tracks = Tracks.new(tree.current_scene, request)
	tree.node_added.connect(_note_newcomer)


func step(time: float, _delta: float) -> Dictionary:
	_put_player_away()
	_tracks.record()
	if time >= _next_watch:
		_next_watch += WATCH_INTERVAL
		_watch(time)
	if not _has_settled and time >= maxf(_request.warm_up, _last_change_time + QUIET_TIME):
		_has_settled = true
		_layout = _places_of_solids()
		_poses = _poses_of_nodes()
		if _request.seconds == null:
			var survey := Survey.new(_tree.current_scene).describe()
			return survey.merged({"layout": _layout, "poses": _poses})
	elif not _has_settled and time > _request.warm_up + MAX_SETTLING_TIME:
		return {"failure": "unsettled", "path": _last_change.path, "time": time}
	if _has_settled and time >= _request.seconds:
		return {
			"rate": Engine.physics_ticks_per_second,
			"tracks": _tracks.recordings(),
			"layout": _layout,
			"poses": _poses,
			"changes": _changes.values(),
			"newcomer": _newcomer,
			"moved_lasers": _moved_lasers.keys(),
			"time_scale": Engine.time_scale,
		}
	return {}


func interrupted(time: float, cause: String) -> Dictionary:
	return {"failure": "interrupted", "cause": cause, "time": time}


## Guards must keep to their routines, so the player is taken out of physics and out of sight.
func _put_player_away() -> void:
	if _request.player != null:
		var player := _tree.current_scene.get_node_or_null(_request.player)
		if Space.is_spatial(player):
			player.process_mode = Node.PROCESS_MODE_DISABLED
			player.global_position = Space.lifted(FAR_AWAY, player)


func _watch(time: float) -> void:
	for change: Dictionary in _solids.changes():
		if _has_settled and not change.path in _changes:
			_changes[change.path] = change.merged({"time": time})
		elif change.is_fixed and change.change != "changes":
			_last_change = change
			_last_change_time = time
	if _has_settled:
		_tracks.note_changes()
		_watch_lasers()


func _watch_lasers() -> void:
	for path: String in _request.lasers:
		var laser := _tree.current_scene.get_node_or_null(path)
		if Space.is_spatial(laser):
			var parts := [laser] + Space.subtree(laser).filter(Space.is_an_area)
			var pose := parts.map(_pose_of)
			if _laser_poses.get_or_add(path, pose) != pose:
				_moved_lasers[path] = true


## A body that appears is among the changes to solids, but a guard need not be a body.
func _note_newcomer(node: Node) -> void:
	if not _has_settled or _newcomer != null or Space.is_a_body(node):
		return
	var scene := _tree.current_scene
	for guard: Dictionary in _request.guards if scene != null else []:
		var known := scene.get_node_or_null(guard.node)
		if known == null or known == node:
			continue
		var has_its_script: bool = node.get_script() and node.get_script() == known.get_script()
		if has_its_script or node.scene_file_path and node.scene_file_path == known.scene_file_path:
			_newcomer = str(scene.get_path_to(node))


func _poses_of_nodes() -> Dictionary:
	var poses := {}
	for node: Node in Space.subtree(_tree.current_scene).filter(Space.is_spatial):
		poses[str(_tree.current_scene.get_path_to(node))] = _pose_of(node)
	return poses


## Returns a number that changes when the node moves or turns.
func _pose_of(node: Node) -> int:
	var in_steps := func(number: float) -> int: return roundi(number * 100.0)
	return hash(Space.columns(node.global_transform).map(in_steps))


func _places_of_solids() -> Dictionary:
	var places := {}
	for node: Node in Space.subtree(_tree.current_scene):
		var path := str(_tree.current_scene.get_path_to(node))
		if node is TileMapLayer:
			var has_physics: bool = node.tile_set and node.tile_set.get_physics_layers_count() > 0
			places[path] = hash(node.tile_map_data) if has_physics else 0
		elif Space.is_a_body(node):
			places[path] = hash(Space.place_of(node).snappedf(0.01))
	return places
