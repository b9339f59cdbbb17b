@tool
class_name GhostrunWalker
extends "inner/component.gd"
## Walks its parent around the level's obstacles, avoiding other walkers. Guards ignore walkers.

## Emitted when the walker reaches its target, or stops beside walkers that got there first.
signal arrived
## Emitted when no path exists and the walker is as close to its target as it can get. It continues
## if a path opens.
signal barred

## The walking speed, in scene units per second. 0 means 1.4 m/s, or 45 pixels per second in 2D.
@export_range(0.0, 10.0, 0.1, "or_greater") var speed := 0.0

var _crowd: _GhostrunNavigation
## The walker's id in the crowd, or -1 if it has not joined one.
var _id := -1
## The waypoints that are still to be reached, in order.
var _waypoints: Array[Vector2] = []
## Whether the crowd has been given the first waypoint as this walker's target.
var _is_target_set := false
## Whether the walker was blocked in the previous frame, so that the signal is emitted only once.
var _was_blocked := false


func _physics_process(_delta: float) -> void:
	if not _is_in_a_running_level() or not _join_crowd():
		return
	FloorPlane.walk(body, _crowd.get_place(_id))
	var state := _crowd.get_state(_id)
	if _is_target_set and state == &"standing":
		_waypoints.pop_front()
		_is_target_set = false
		if _waypoints.is_empty():
			arrived.emit()
	if not _is_target_set and not _waypoints.is_empty():
		_crowd.send(_id, _waypoints[0], FloorPlane.length_or_default(speed, 1.4, body))
		_is_target_set = true
	elif state == &"barred" and not _was_blocked:
		barred.emit()
	_was_blocked = state == &"barred"


func _exit_tree() -> void:
	if _id >= 0:
		_crowd.remove_walker(_id)
	_crowd = null
	_id = -1


## Walks to [param place] by the shortest path. You may call this in every frame, to follow a moving
## target.
func go_to(place: Variant) -> void:
	follow([FloorPlane.project(place)])


## Walks to each of these positions on the floor plane in turn, such as the points of a social path.
func follow(places: PackedVector2Array) -> void:
	if Array(places) == _waypoints and not places.is_empty():
		return
	_waypoints.assign(places)
	_is_target_set = false
	if _id >= 0 and places.is_empty():
		_crowd.halt(_id)


## Stops the walker where it is.
func halt() -> void:
	follow([])


## Returns whether the walker still has a waypoint to reach.
func is_walking() -> bool:
	return not _waypoints.is_empty()


## Joins the level's crowd, which is new after each restart. Returns whether the walker is in it.
func _join_crowd() -> bool:
	var crowd := level._get_navigation()
	if crowd != null and crowd != _crowd:
		_crowd = crowd
		_id = crowd.add_walker(
			FloorPlane.position_of(body), FloorPlane.length_or_default(speed, 1.4, body)
		)
		_is_target_set = false
	return crowd != null and _id >= 0
