extends RefCounted
## Records where the guards are and which way they look, once in each physics frame.

const Space := preload("space.gd")
const Values := preload("values.gd")
## A part has left its guard once its distance from him changes by this much, in pixels and metres.
const PLAY_2D := 8.0
const PLAY_3D := 0.25
## The calls by which a script reads the computer's clock.
const CLOCKS: Array[String] = ["Time.get_ticks_", "Time.get_unix_time_from_system"]

var _scene: Node
## The direction in which a node looks when it is not rotated.
var _ahead: Vector2
## For each guard: the request's {"node", "eyes", "property"}, and what has been recorded.
var _tracks: Array[Dictionary] = []
var _frames := 0


func _init(scene: Node, request: Dictionary) -> void:
	_scene = scene
	_ahead = Vector2(request.ahead[0], request.ahead[1])
	for guard: Dictionary in request.guards:
		var recorded := {"first_frame": 0, "places": [], "held": [], "changed": []}
		recorded.merge({"clock": null, "loose_part": null, "is_mirrored": false, "sleeps": false})
		recorded.bearings = guard.eyes.map(func(_eye: String) -> Array: return [])
		_tracks.append(
			{"guard": guard, "recorded": recorded, "nodes": [], "values": {}, "arms": {}}
		)


## Records one frame. A guard's track runs from when he appears until he or an eye of his is gone.
func record() -> void:
	for track: Dictionary in _tracks:
		var recorded: Dictionary = track.recorded
		if recorded.places.is_empty():
			track.nodes = ([track.guard.node] + track.guard.eyes).map(_scene.get_node_or_null)
			recorded.first_frame = _frames
			recorded.clock = _script_with_a_clock(track.nodes[0])
		if track.nodes.all(_is_present):
			recorded.places.append(Space.numbers([track.nodes[0].global_position]))
			for eye: int in recorded.bearings.size():
				recorded.bearings[eye].append(Space.turned(_ahead, track.nodes[eye + 1]).angle())
			if track.guard.property != null:
				recorded.held.append(_plain(track.nodes[0].get(track.guard.property)))
	_frames += 1


## Notes which of the guards' variables and areas differ from when this was first called.
func note_changes() -> void:
	for track: Dictionary in _tracks:
		if track.nodes.is_empty() or not _is_present(track.nodes[0]):
			continue
		_note_oddities(track)
		var values := _senses_of(track.nodes[0])
		track.values.merge(values)
		for key: String in values:
			if not _is_same(values[key], track.values[key]) and not key in track.recorded.changed:
				track.recorded.changed.append(key)


func recordings() -> Array:
	return _tracks.map(func(track: Dictionary) -> Dictionary: return track.recorded)


## Notes what a place and a facing cannot show: that the guard is switched off, that his eye is
## mirrored, or that a part of him moves by itself.
func _note_oddities(track: Dictionary) -> void:
	var guard: Node = track.nodes[0]
	if not guard.can_process():
		track.recorded.sleeps = true
	for part: Node in Space.subtree(guard).filter(Space.is_spatial):
		var is_an_eye: bool = part in track.nodes
		if not (is_an_eye or Space.is_an_area(part) or Space.is_a_body(part)):
			continue
		var pose: Variant = part.global_basis if part is Node3D else part.global_transform
		var arm := Vector2(
			Space.place_of(part).distance_to(Space.place_of(guard)), signf(pose.determinant())
		)
		var first: Vector2 = track.arms.get_or_add(part.get_instance_id(), arm)
		if absf(arm.x - first.x) > (PLAY_3D if part is Node3D else PLAY_2D):
			track.recorded.loose_part = part.name
		if is_an_eye and arm.y != first.y:
			track.recorded.is_mirrored = true


## Returns the file name of a script of the guard's that reads the computer's clock, or null.
func _script_with_a_clock(guard: Node) -> Variant:
	for node: Node in Space.subtree(guard) if guard != null else []:
		for script: Script in Values.scripts_of(node):
			if CLOCKS.any(func(call: String) -> bool: return call in script.source_code):
				return script.resource_path.get_file()
	return null


func _is_present(node: Variant) -> bool:
	return Space.is_spatial(node) and node.is_inside_tree()


## A direction is held as an angle or as a vector.
func _plain(value: Variant) -> Variant:
	if value is Vector2 or value is Vector3 or value is Vector2i or value is Vector3i:
		return {"point": Space.numbers([value])}
	return value if value is float or value is int or value is String else null


func _is_same(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and (is_equal_approx(a, b) if a is float else a == b)


## Returns the guard's variables as ".name", and the state of each area by the area's path.
func _senses_of(guard: Node) -> Dictionary:
	var values := {}
	for node: Node in Space.subtree(guard):
		for name: String in Values.variables_of(node) + ["flip_h", "flip_v"]:
			var value: Variant = node.get(name)
			if (value is bool or _plain(value) != null) and not "." + name in values:
				values["." + name] = value
		if Space.is_an_area(node):
			var state := [node.monitoring, node.can_process()]
			state.append(snappedf(Space.turned(_ahead, node).length(), 0.01))
			for id: int in node.get_shape_owners():
				var holder: Object = node.shape_owner_get_owner(id)
				state.append([node.is_shape_owner_disabled(id), hash(holder.get("polygon"))])
			values[str(_scene.get_path_to(node))] = state
	return values
