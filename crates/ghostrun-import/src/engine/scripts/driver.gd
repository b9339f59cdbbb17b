extends RefCounted
## Moves the game's player along a plan, by its input actions or else by moving its body.

const Snippets := preload("snippets.gd")
const Space := preload("space.gd")
## With input actions, the player steers for where the plan is this many seconds later.
const LOOK_AHEAD := 0.08
## A body slides along at most this many surfaces in one frame.
const MAX_SLIDES := 4

## The node that last stopped the player's body.
var obstacle := ""

var _player: Node
var _request: Dictionary
## From the player's origin to the point that the plan is about.
var _offset: Vector2
## The index of the step that the player's body is going to.
var _next := 0


func _init(player: Node, request: Dictionary) -> void:
	_player = player
	_request = request
	_offset = Vector2(request.player_offset[0], request.player_offset[1])


static func place_of(step: Dictionary) -> Vector2:
	return Vector2(step.at[0], step.at[1])


func place() -> Vector2:
	return Space.place_of(_player) + _offset


func teleport(to: Vector2) -> void:
	_player.global_position += Space.lifted(to - place(), _player)


## Returns where the plan has the player at [param time].
func planned(time: float) -> Vector2:
	var steps: Array = _request.steps
	var is_by := func(step: Dictionary, limit: float) -> bool: return step.t <= limit
	var index := steps.bsearch_custom(time, is_by)
	if index >= steps.size():
		return place_of(steps.back())
	var from: Dictionary = steps[index - 1]
	var fraction := inverse_lerp(from.t, steps[index].t, time)
	return place_of(from).lerp(place_of(steps[index]), fraction)


## Moves the player for the frame that starts at [param time].
func advance(time: float, delta: float) -> void:
	if _request.move_actions.is_empty():
		_move_body(time + delta, delta)
	else:
		_steer((planned(time + LOOK_AHEAD) - place()) / LOOK_AHEAD / _request.speed)
	if _player is CharacterBody2D or _player is CharacterBody3D:
		for index: int in _player.get_slide_collision_count():
			_note_obstacle(_player.get_slide_collision(index))


## Lets go of the input actions.
func release() -> void:
	if not _request.move_actions.is_empty():
		_steer(Vector2.ZERO)


## Holds the actions for left, right, up and down as a stick that is pushed to [param wish] would.
func _steer(wish: Vector2) -> void:
	var actions: Array = _request.move_actions
	var dead_zone := InputMap.action_get_deadzone(actions[0])
	var push := lerpf(dead_zone, 1.0, minf(wish.length(), 1.0)) if wish.length() > 0.05 else 0.0
	var stick := wish.normalized() * push
	var strengths := [-stick.x, stick.x, -stick.y, stick.y]
	for index: int in 4:
		Snippets.hold(actions[index], maxf(strengths[index], 0.0))


## Walks through the plan's corners in order, at no more than top speed and never ahead of the plan.
func _move_body(until: float, delta: float) -> void:
	var steps: Array = _request.steps
	var stride: float = _request.speed * delta
	while _next < steps.size() and steps[_next].t <= until:
		var corner := place_of(steps[_next])
		var way := (corner - place()).limit_length(stride)
		stride -= way.length()
		_slide(way)
		if place().distance_to(corner) > _request.tolerance:
			return
		_next += 1
	_slide((planned(until) - place()).limit_length(stride))


func _slide(way: Vector2) -> void:
	var motion: Variant = Space.lifted(way, _player)
	if not Space.is_a_body(_player):
		_player.global_position += motion
		return
	for _attempt: int in MAX_SLIDES:
		var collision: Variant = (
			null if motion.is_zero_approx() else _player.move_and_collide(motion)
		)
		if collision == null:
			return
		_note_obstacle(collision)
		motion = collision.get_remainder().slide(collision.get_normal())


func _note_obstacle(collision: RefCounted) -> void:
	var node := collision.get_collider() as Node
	var is_the_floor: bool = _player is Node3D and collision.get_normal().y > 0.7
	var scene := _player.get_tree().current_scene
	if node != null and node.is_inside_tree() and not is_the_floor:
		obstacle = str(scene.get_path_to(node))
