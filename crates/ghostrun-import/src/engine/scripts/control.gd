extends RefCounted
## The control test of `ghostrun confirm`. It holds the player in front of one guard after another,
## and replies with whether the game's detection fires. If it never does, a plan's silence proves
## nothing.

const Detection := preload("detection.gd")
const Space := preload("space.gd")

var _tree: SceneTree
var _request: Dictionary
var _detection: Detection
## The index of the request's current probe, and when that probe ends.
var _probe := -1
var _probe_end := 0.0


func _init(tree: SceneTree, request: Dictionary) -> void:
	_tree = tree
	_request = request
	_detection = Detection.new(tree, request)


func step(time: float, _delta: float) -> Dictionary:
	if _probe < 0:
		_detection.listen(_tree)
	if time >= _probe_end:
		_probe += 1
	var scene := _tree.current_scene
	var player := scene.get_node_or_null(_request.player)
	if _probe >= _request.probes.size() or player == null or not _detection.first.is_empty():
		return interrupted(time, "")
	var probe: Dictionary = _request.probes[_probe]
	if time >= _probe_end:
		_probe_end = time + probe.seconds
	var eye := scene.get_node_or_null(probe.eye)
	if Space.is_spatial(eye):
		var ahead := Space.turned(Vector2(_request.ahead[0], _request.ahead[1]), eye).normalized()
		var place: Vector2 = Space.place_of(eye) + ahead.rotated(probe.angle) * probe.distance
		player.global_position += Space.lifted(place - Space.place_of(player), player)
	return {}


func interrupted(_time: float, _cause: String) -> Dictionary:
	return {"fired": not _detection.first.is_empty()}
