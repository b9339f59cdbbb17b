extends RefCounted
## The job of `ghostrun confirm`. It plays a plan, and replies with how that ended.

const Detection := preload("detection.gd")
const Driver := preload("driver.gd")
const Snippets := preload("snippets.gd")
const Space := preload("space.gd")
const Tracks := preload("tracks.gd")
## The player is stuck once he is as far behind the plan as he walks in this many seconds.
const MAX_LAG := 1.0
## A game may end the level this many seconds before the plan does, if the player touches the goal.
const GOAL_SLACK := 0.5
## An area reports a body late, so the player stays at the plan's end for this many frames.
const LAST_FRAMES := 4

var _tree: SceneTree
var _request: Dictionary
var _player: Node
var _detection: Detection
var _driver: Driver
var _tracks: Tracks
## The compiled code for each of the mapping's actions.
var _actions := {}
## The index of the next step whose actions are to be done.
var _next := 0
## The player's last place, and the farthest that the player has been from the plan.
var _place := Vector2.ZERO
var _deviation := 0.0
## Where the game put the player before the plan did.
var _own_start := Vector2.ZERO
var _has_touched_a_goal := false
## For how many frames the player has been at the plan's end.
var _frames_at_the_end := 0


func _init(tree: SceneTree, request: Dictionary) -> void:
	_tree = tree
	_request = request
	_detection = Detection.new(tree, request)
	_tracks = Tracks.new(tree.current_scene, request)


func step(time: float, delta: float) -> Dictionary:
	if _driver == null:
		var failure := _begin()
		if not failure.is_empty():
			return failure
	var is_there := is_instance_valid(_player) and _player.is_inside_tree()
	if not _detection.first.is_empty() or not is_there:
		return interrupted(time, "the game removed the player")
	_tracks.record()
	_place = _driver.place()
	var steps: Array = _request.steps
	while _next < steps.size() and steps[_next].t <= time and _is_ready_for(steps[_next]):
		_do_actions(steps[_next])
		_next += 1
	var deviation := _place.distance_to(_driver.planned(time))
	# The game itself carries the player through a passage.
	if _next < steps.size() and steps[_next].is_carried and time < steps[_next].t:
		_driver.release()
		return {}
	_deviation = maxf(_deviation, deviation)
	if _frames_at_the_end > 0 or _next == steps.size() and deviation <= _request.tolerance:
		_frames_at_the_end += 1
		if _frames_at_the_end > LAST_FRAMES:
			return _ending("finished", time - LAST_FRAMES * delta)
	elif deviation > _request.speed * MAX_LAG or time > steps.back().t + 2.0 * MAX_LAG:
		return _ending("blocked", time).merged({"by": _driver.obstacle})
	_driver.advance(time, delta)
	return {}


func interrupted(time: float, cause: String) -> Dictionary:
	_detection.poll()
	if not _detection.first.is_empty():
		return _ending("detected", time).merged(_detection.first)
	var last: Dictionary = _request.steps.back()
	var reach: float = (
		_request.speed * GOAL_SLACK
		if _has_touched_a_goal
		else _request.radius + 2.0 * _request.tolerance
	)
	var is_at_the_goal: bool = (
		time > last.t - GOAL_SLACK and _place.distance_to(Driver.place_of(last)) <= reach
	)
	return _ending("finished" if is_at_the_goal else "interrupted", time).merged({"cause": cause})


## Finds what the request names. Returns a failure, or an empty dictionary.
func _begin() -> Dictionary:
	var scene := _tree.current_scene
	_player = scene.get_node_or_null(_request.player)
	if not Space.is_spatial(_player):
		return {"failure": "no_node", "path": _request.player}
	for action: String in _request.move_actions:
		if not InputMap.has_action(action):
			return {"failure": "no_input_action", "name": action}
	for key: String in _request.actions:
		_actions[key] = Snippets.compile(_request.actions[key], _tree)
		if _actions[key] == null:
			return {"failure": "bad_snippet", "key": key}
	_detection.listen(_tree)
	if _detection.missing_sign() >= 0:
		return {"failure": "no_sign", "sign": _detection.missing_sign()}
	for goal: Node in _request.goals.map(scene.get_node_or_null):
		for area: Node in Space.subtree(goal).filter(Space.is_an_area) if goal != null else []:
			area.body_entered.connect(_note_touch)
			area.area_entered.connect(_note_touch)
	_driver = Driver.new(_player, _request)
	_own_start = _driver.place()
	_driver.teleport(Driver.place_of(_request.steps[0]))
	return {}


func _note_touch(node: Node) -> void:
	if is_instance_valid(_player) and (node == _player or _player.is_ancestor_of(node)):
		_has_touched_a_goal = true


## A player who is behind the plan does an action when he gets to its place.
func _is_ready_for(planned: Dictionary) -> bool:
	var distance := _place.distance_to(Driver.place_of(planned))
	return planned.actions.is_empty() or distance <= 2.0 * _request.tolerance


func _do_actions(planned: Dictionary) -> void:
	for action: Dictionary in planned.actions:
		if action.key in _actions:
			var scene := _tree.current_scene
			var target := scene.get_node_or_null(action.target) if action.target != null else null
			var place := Space.lifted(Driver.place_of(action), _player) as Variant
			_actions[action.key].run(_player, target, place)


func _ending(ending: String, time: float) -> Dictionary:
	return {
		"ending": ending,
		"time": time,
		"at": [_place.x, _place.y],
		"own_start": [_own_start.x, _own_start.y],
		"deviation": _deviation,
		"rate": Engine.physics_ticks_per_second,
		"tracks": _tracks.recordings(),
	}
